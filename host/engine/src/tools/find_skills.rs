//! `find_skills`: a search among the skills that don't fit in the prompt.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::tool_names::FIND_SKILLS;
use calzone_core::{Result, ToolSpec, limits};
use serde_json::{Value, json};

use super::spec::{spec, string_up_to};
use crate::gate::{CallContext, Callers, Lane, NeededAccess, Needs, Passed, Prepared, Tool};

pub struct FindSkills;

#[async_trait]
impl Tool for FindSkills {
    fn spec(&self) -> ToolSpec {
        let properties = json!({ "query": string_up_to(limits::SEARCH_CHARS) });
        spec(FIND_SKILLS, "Search the skills by a few words.", &["query"], properties)
    }

    fn needs(&self) -> Needs {
        Needs { access: NeededAccess::Nothing, callers: Callers::SkillStarters, lane: Lane::Other }
    }

    async fn prepare(&self, context: Arc<CallContext>, arguments: Value) -> Result<Prepared> {
        let found = context.caller.find_skills(&context.registry(), arguments["query"].as_str().unwrap_or_default());
        Ok(Prepared::without_effect(async { Ok(Passed::Value(found.into())) }))
    }
}
