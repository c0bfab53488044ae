use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::bindings::types::Output;
use crate::{File, Result};

/// The path of a file. As a tool's argument it lends the tool that one file, read-only, if the caller may read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FilePath(pub String);

impl Deref for FilePath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<Path> for FilePath {
    fn as_ref(&self) -> &Path {
        self.0.as_ref()
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl JsonSchema for FilePath {
    fn schema_name() -> Cow<'static, str> {
        "FilePath".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "path" })
    }
}

/// A value with files beside it, for results that JSON would carry badly.
pub struct WithFiles<T> {
    /// The JSON part of the result.
    pub value: T,
    /// The bytes.
    pub files: Vec<File>,
}

/// What a tool or skill may return: anything `Serialize`, or [`WithFiles`].
pub trait Reply {
    #[doc(hidden)]
    fn into_output(self) -> Result<Output>;
}

impl<T: Serialize> Reply for T {
    fn into_output(self) -> Result<Output> {
        WithFiles { value: self, files: Vec::new() }.into_output()
    }
}

impl<T: Serialize> Reply for WithFiles<T> {
    fn into_output(self) -> Result<Output> {
        Ok(Output { json: serde_json::to_string(&self.value)?, files: self.files })
    }
}
