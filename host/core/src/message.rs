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

/// `opaque` is the provider's own item, which goes back unchanged to the same model and no other.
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
    /// The place of a tool call. The `call` entries that follow the answer fill these in order.
    Call {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        opaque: Option<Value>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    /// All of them, cached or not.
    pub input_tokens: u64,
    pub output_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_tokens: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write_tokens: u64,
    /// At the prices of that moment. Absent for a model that had none.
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

/// What the host tells a model in the conversation, and not in the system prompt, which must stay as
/// it is to be cached. What is absent has not changed since the model was last told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Briefing {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The user's standing instructions. Empty once they have none any more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// What is in `/memories`. Empty once they are switched off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memories: Option<String>,
}

impl Briefing {
    /// The list of the memories while there are none.
    pub const NO_MEMORIES: &str = "nothing yet.";

    /// Whether it tells the standing instructions, or the name of a memory.
    pub fn is_private(&self) -> bool {
        let mut told = [&self.instructions, &self.memories].into_iter().flatten();
        told.any(|it| !it.is_empty() && it != Self::NO_MEMORIES)
    }

    /// What in it is news to a model that was `told` this. Absent if nothing is.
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
    /// An answer with each of its calls and that call's result, so that none is ever parted.
    Assistant(Arc<Answer>, Vec<Exchange>),
}

#[derive(Clone, Debug)]
pub struct Enclosure {
    /// Says which file this is.
    pub label: String,
    /// A picture or a PDF, with its media type.
    pub media: Option<(String, Arc<[u8]>)>,
    /// For a model that can't take that. Absent for a picture or a scan.
    pub text: Option<String>,
    pub path: String,
    /// How many pictures `media` comes to.
    pub pages: u32,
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
