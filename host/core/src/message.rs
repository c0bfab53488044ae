use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::CallId;

/// What a model answered. The request is never journaled: it follows from the entries before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Answer {
    /// The model that answered, as `provider:model`.
    pub model: String,
    pub parts: Vec<Part>,
    pub usage: Usage,
    /// What the opaque items are valid for, in the provider's terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Value>,
}

impl Answer {
    pub fn text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text, .. } => Some(&**text),
            Part::Reasoning { .. } | Part::Call { .. } => None,
        });
        texts.collect()
    }
}

/// One part of an answer. `opaque` is the provider's own item, which is sent back unchanged, to the same model only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Part {
    Text {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
    Reasoning {
        text: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
    /// A placeholder for a tool call. The `call` entries that follow the answer fill the placeholders in order.
    Call {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    /// All input tokens, cached or not.
    pub input_tokens: u64,
    pub output_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write_tokens: u64,
    /// The cost at the prices of that moment. Absent if the model had no known price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dollars: Option<f64>,
    /// How long the run has worked since its last entry that has a usage.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub ms: u64,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// How much of its model's window a conversation takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Fullness)]
pub struct ContextUsage {
    pub tokens: u64,
    pub window: u64,
}

/// What the host tells a model in the conversation, because the system prompt must not change if it is to be cached. An
/// absent field has not changed since the model was last told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Briefing {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The user's standing instructions. An empty text means that the user has removed them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// The list of what is in `/memories`. An empty text means that memories have been switched off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memories: Option<String>,
}

impl Briefing {
    /// The text of `memories` while there are none.
    pub const NO_MEMORIES: &str = "nothing yet.";

    /// Returns true if the briefing holds the standing instructions or the name of a memory.
    pub fn is_private(&self) -> bool {
        let mut told = [&self.instructions, &self.memories].into_iter().flatten();
        told.any(|it| !it.is_empty() && it != Self::NO_MEMORIES)
    }

    /// Keeps only what differs from what the model was already `told`. Returns nothing if nothing differs.
    pub fn beyond(self, told: &Self) -> Option<Self> {
        let news = |now: Option<String>, told: &Option<String>| now.filter(|it| it != told.as_deref().unwrap_or(""));
        let news = Self {
            date: news(self.date, &told.date),
            instructions: news(self.instructions, &told.instructions),
            memories: news(self.memories, &told.memories),
        };
        (news != Self::default()).then_some(news)
    }

    pub fn take_in(&mut self, news: &Self) {
        let Self { date, instructions, memories } = news.clone();
        self.date = date.or(self.date.take());
        self.instructions = instructions.or(self.instructions.take());
        self.memories = memories.or(self.memories.take());
    }
}

/// One turn of a conversation, as a provider is given it.
#[derive(Clone, Debug)]
pub enum Message {
    User(String),
    /// A file from the user.
    File(Enclosure),
    /// An answer together with its calls and their results, so that they can never be separated.
    Assistant(Arc<Answer>, Vec<Exchange>),
}

#[derive(Clone, Debug)]
pub struct Enclosure {
    /// The text that tells the model which file this is.
    pub label: String,
    /// A picture or a PDF, with its media type.
    pub media: Option<(String, Arc<[u8]>)>,
    /// The file's text, for a model that can't take `media`. Absent for a picture or a scan.
    pub text: Option<String>,
    pub path: String,
    /// How many pictures `media` counts as.
    pub pages: u32,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub call: CallId,
    pub tool: String,
    pub arguments: Value,
    pub result: String,
    pub failed: bool,
    /// The pictures among the result's files, each with its media type.
    pub pictures: Vec<(String, Arc<[u8]>)>,
}

/// A tool as it is offered to a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: Value,
}
