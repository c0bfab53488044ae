//! Gives a call the result that a plugin's test has scripted for it.

use calzone_core::tool_names::{MODEL, TASK, own_name};
use calzone_core::{Code, Need, Result, err, text};
use calzone_registry::plugin_of;
use serde_json::Value;

use super::asking::Asking;
use super::context::CallContext;
use super::tool::Passed;
use crate::test_doubles::ScriptedResult;

impl CallContext {
    /// Returns nothing if the call is to pass the gate as usual. A forbidden call always does, and is refused there.
    pub fn scripted(&self, arguments: &Value) -> Option<Result<Passed>> {
        let doubles = self.services().doubles.as_ref()?;
        let who = &self.caller.plugin()?.who;
        let tool = &*self.call.tool;
        let name = if tool == TASK { arguments["subagent_type"].as_str()? } else { tool };
        let is_own = own_name(name).is_some() || plugin_of(name) == who.id;
        let need = match tool {
            MODEL => Some(Need::Model),
            _ if is_own || self.registry().builtins.contains_key(name) => None,
            TASK => Some(Need::Skill { name: name.to_owned() }),
            _ => Some(Need::Tool { name: name.to_owned() }),
        };
        if self.call.program.is_some() || need.is_some_and(|need| !self.registry().declares(who, &need)) {
            return None;
        }
        let script = &mut *doubles.0.lock();
        let written = arguments.to_string();
        let is_for_it = |it: &ScriptedResult| {
            let is_named = it.tool == name
                || (is_own && own_name(&it.tool).is_some_and(|own| name.rsplit("__").next() == Some(own)));
            is_named && written.contains(Value::from(&*it.when).to_string().trim_matches('"'))
        };
        match script.results.iter().position(is_for_it) {
            Some(_)
                if let Some(approval) =
                    self.approval_for(&Asking { name: Some(name.to_owned()), ..Asking::default() }) =>
            {
                Some(Ok(approval.into()))
            }
            Some(index) => {
                let ScriptedResult { value, error, .. } = script.results.remove(index);
                Some(error.map_or(Ok(Passed::Value(value)), |error| Err(Code::Failed.because(error))))
            }
            None if tool == "sleep" => Some(Ok(Passed::Value(Value::Null))),
            None if tool == MODEL => {
                let asked = text::line(&written, 300);
                script.gaps.push(format!("It asked the model, and nothing under `results` answers that: {asked}"));
                Some(Err(err!(Failed, "The test has no result for this call to the model.")))
            }
            None => None,
        }
    }
}
