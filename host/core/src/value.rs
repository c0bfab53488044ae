use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{Code, Digest, Error, Result, limits};

/// A JSON value in the journal. A large one is stored once, as a blob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Payload {
    Json(Value),
    Blob { digest: Digest, size: u64 },
}

impl Payload {
    pub(crate) fn blob(&self) -> Option<Digest> {
        match self {
            Self::Json(_) => None,
            Self::Blob { digest, .. } => Some(*digest),
        }
    }

    /// About the length of its JSON.
    pub fn size(&self) -> u64 {
        match self {
            Self::Json(value) => Self::size_of(value),
            Self::Blob { size, .. } => *size,
        }
    }

    /// About the length of a value's JSON, without writing it out.
    pub fn size_of(value: &Value) -> u64 {
        let field = |(key, value): (&String, &Value)| key.len() as u64 + Self::size_of(value);
        4 + match value {
            Value::String(text) => text.len() as u64,
            Value::Array(items) => items.iter().map(Self::size_of).sum(),
            Value::Object(fields) => fields.iter().map(field).sum(),
            _ => 4,
        }
    }

    /// The same for the same value.
    pub fn fingerprint(&self) -> Digest {
        match self {
            Self::Json(value) => fingerprint(value),
            Self::Blob { digest, .. } => *digest,
        }
    }
}

/// Bytes that a tool returned beside its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FileRef {
    pub name: String,
    pub media_type: String,
    pub blob: Digest,
    pub size: u64,
}

/// How a call ended, exactly as its caller was told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok {
        value: Payload,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        files: Vec<FileRef>,
    },
    Error(Error),
}

/// Reads JSON that came from outside. Blank text is `{}`.
pub fn parse_json(text: &str) -> Result<Value> {
    let text = if text.trim().is_empty() { "{}" } else { text };
    let invalid = |error| Code::Invalid.because(format!("The JSON is malformed: {error}."));
    let value = serde_json::from_str(text).map_err(invalid)?;
    check_depth(&value)?;
    Ok(value)
}

pub fn check_depth(value: &Value) -> Result<()> {
    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    if depth(value) <= limits::JSON_DEPTH {
        return Ok(());
    }
    let limit = limits::JSON_DEPTH;
    Err(Code::Limit.because(format!("The JSON is nested deeper than the limit of {limit} levels.")))
}

/// A hash of a value that the order of its keys doesn't change.
pub(crate) fn fingerprint(value: &Value) -> Digest {
    let mut sorted = value.clone();
    sorted.sort_all_objects();
    Digest::of(sorted.to_string())
}
