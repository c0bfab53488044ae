//! Where `plugin test` departs from a real run: scripted results, no network, no waiting, and a replay at every result.

use std::collections::HashSet;

use calzone_core::CallId;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

/// Replays are capped because each starts from the top, so their cost grows quadratically.
const MOST_REPLAYS: usize = 200;

#[derive(Default)]
pub struct TestDoubles(pub Mutex<Script>);

#[derive(Default)]
pub struct Script {
    /// The scripted results that no call has used yet.
    pub results: Vec<ScriptedResult>,
    pub http: Vec<ScriptedResponse>,
    pub replayed: HashSet<(CallId, u32)>,
    /// A message for each call or request that the test had no answer for.
    pub gaps: Vec<String>,
}

impl TestDoubles {
    /// Returns true once for each result of a program. The program is then dropped, and must replay up to that result.
    pub fn replays_at(&self, program: CallId, call: u32) -> bool {
        let replayed = &mut self.0.lock().replayed;
        replayed.len() < MOST_REPLAYS && replayed.insert((program, call))
    }

    pub fn response(&self, url: &str) -> (u16, String) {
        let script = &mut *self.0.lock();
        let Some(response) = script.http.iter().find(|it| url.starts_with(&it.url)) else {
            script.gaps.push(format!("It requested {url}, and nothing under `http` answers that."));
            return (502, String::new());
        };
        (response.status.unwrap_or(200), as_text(&response.body))
    }
}

pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A result that a test supplies in place of one real call.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptedResult {
    pub tool: String,
    /// The result applies only to a call whose arguments contain this text.
    #[serde(default)]
    pub when: String,
    #[serde(default)]
    pub value: Value,
    pub error: Option<String>,
}

/// A response that a test supplies for every request whose URL starts with `url`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptedResponse {
    pub url: String,
    pub status: Option<u16>,
    /// A string is sent as it is, and any other value as JSON.
    #[serde(default)]
    pub body: Value,
}
