use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::CallId;

/// What a model answered. The request is never journaled: it follows from the entries before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Answer {
    /// `provider:model`.
    pub model: String,
    pub parts: Vec<Part>,
    pub usage: Usage,
}

impl Answer {
    pub fn text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text } => Some(&**text),
            Part::Reasoning { .. } | Part::Call { .. } => None,
        });
        texts.collect()
    }
}

/// `opaque` is the provider's own item, which goes back unchanged to the same model and no other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Part {
    Text {
        text: String,
    },
    Reasoning {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
    /// The place of a tool call. The `call` entries that follow the answer fill these in order.
    Call {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

/// One turn of a conversation, as a provider is given it.
#[derive(Clone, Debug)]
pub enum Message {
    User(String),
    /// An answer with each of its calls and that call's result, so that none is ever parted.
    Assistant(Arc<Answer>, Vec<Exchange>),
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub call: CallId,
    pub tool: String,
    pub arguments: Value,
    pub result: String,
    pub failed: bool,
    /// Those among the result's files, each with its media type.
    pub pictures: Vec<(String, Arc<[u8]>)>,
}

/// A tool as a model is offered it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: Value,
}
