//! Where a rehearsal departs from a real run: scripted results, no network, no waiting, and a replay at every result.

use std::collections::HashSet;

use calzone_core::{CallId, Code, Need, Result, text};
use parking_lot::Mutex;
use serde_json::Value;

use super::case::{ScriptedResponse, ScriptedResult};
use crate::gate::{Passage, Passed};
use crate::registry::plugin_of;
use crate::tools::{MODEL, TASK, is_builtin, own_name};

/// Each replay starts from the top, so their cost grows with the square of this.
const MOST_REPLAYS: usize = 200;

#[derive(Default)]
pub struct Stage(pub(super) Mutex<Script>);

#[derive(Default)]
pub(super) struct Script {
    /// Those that no call has taken yet.
    pub results: Vec<ScriptedResult>,
    pub http: Vec<ScriptedResponse>,
    pub replayed: HashSet<(CallId, u32)>,
    /// What the test did not provide for.
    pub gaps: Vec<String>,
}

impl Stage {
    /// True once for each result of a program, which is then dropped and must get here again.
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

pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

impl Passage {
    /// Absent for a call that is to pass the gate as ever. One that the plugin may not make always does, and is refused there.
    pub(crate) fn scripted(&self, arguments: &Value) -> Option<Result<Passed>> {
        let (stage, who) = (self.engine().stage.as_ref()?, &self.caller.plugin()?.who);
        let tool = &*self.call.tool;
        let name = if tool == TASK { arguments["subagent_type"].as_str()? } else { tool };
        let is_own = own_name(name).is_some() || plugin_of(name) == who.id;
        let need = match tool {
            MODEL => Some(Need::Model),
            _ if is_own || is_builtin(name) => None,
            TASK => Some(Need::Skill { name: name.to_owned() }),
            _ => Some(Need::Tool { name: name.to_owned() }),
        };
        if self.call.program.is_some() || need.is_some_and(|need| !self.engine().registry().declares(who, &need)) {
            return None;
        }
        let (script, written) = (&mut *stage.0.lock(), arguments.to_string());
        let is_for_it = |it: &ScriptedResult| {
            let is_named = it.tool == name
                || (is_own && own_name(&it.tool).is_some_and(|own| name.rsplit("__").next() == Some(own)));
            is_named && written.contains(Value::from(&*it.when).to_string().trim_matches('"'))
        };
        match script.results.iter().position(is_for_it) {
            Some(index) => Some(self.ask_first(name, None).unwrap_or_else(|| {
                let ScriptedResult { value, error, .. } = script.results.remove(index);
                error.map_or(Ok(Passed::Value(value)), |error| Err(Code::Failed.because(error)))
            })),
            None if tool == "sleep" => Some(Ok(Passed::Value(Value::Null))),
            None if tool == MODEL => {
                script.gaps.push(format!(
                    "It asked the model, and nothing under `results` answers that: {}",
                    text::line(&written, 300)
                ));
                Some(Err(Code::Failed.because("The test has no result for this call to the model.")))
            }
            None => None,
        }
    }
}
