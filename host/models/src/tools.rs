//! The tools that a model is offered. Most runs are offered the same, so they share one copy and one encoding.

use std::ops::Deref;
use std::sync::{Arc, OnceLock, Weak};

use calzone_core::ToolSpec;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::wire::definition;

const REMEMBERED: usize = 16;

#[derive(Clone, Default)]
pub struct Tools(Arc<Shared>);

#[derive(Default)]
struct Shared {
    specs: Vec<ToolSpec>,
    functions: OnceLock<String>,
}

impl Tools {
    pub fn new(specs: Vec<ToolSpec>) -> Self {
        static RECENT: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock();
        Self(recent.iter().filter_map(Weak::upgrade).find(|it| it.specs == specs).unwrap_or_else(|| {
            let shared = Arc::new(Shared { specs, functions: OnceLock::new() });
            recent.retain(|it| it.strong_count() > 0);
            recent.truncate(REMEMBERED - 1);
            recent.insert(0, Arc::downgrade(&shared));
            shared
        }))
    }

    /// Returns the JSON for the `tools` field of Chat Completions, which Ollama takes too.
    pub(crate) fn as_functions(&self) -> &str {
        self.0.functions.get_or_init(|| {
            let function = |spec| {
                let it = definition(spec);
                let function = json!({ "name": it.name, "description": it.description, "parameters": it.parameters });
                json!({ "type": "function", "function": function })
            };
            self.iter().map(function).collect::<Value>().to_string()
        })
    }
}

impl Deref for Tools {
    type Target = [ToolSpec];

    fn deref(&self) -> &[ToolSpec] {
        &self.0.specs
    }
}
