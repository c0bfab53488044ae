//! `sleep`: a program waits, and its run parks meanwhile.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use calzone_core::{Error, Event, Result, ToolSpec, limits};
use serde_json::{Value, json};

use super::spec::spec;
use crate::gate::{CallContext, Callers, Lane, NeededAccess, Needs, Passed, Prepared, Tool};

pub struct Sleep;

#[async_trait]
impl Tool for Sleep {
    fn spec(&self) -> ToolSpec {
        let ms = json!({ "type": "number", "minimum": 0, "maximum": limits::SLEEP.as_millis() });
        spec("sleep", "Wait.", &["ms"], json!({ "ms": ms }))
    }

    fn needs(&self) -> Needs {
        Needs { access: NeededAccess::Nothing, callers: Callers::Programs, lane: Lane::Wait }
    }

    async fn prepare(&self, context: Arc<CallContext>, arguments: Value) -> Result<Prepared> {
        let time = Duration::from_millis(arguments["ms"].as_f64().unwrap_or_default().ceil() as u64);
        let until = context.call.asked_at.checked_add(time).map_err(Error::internal)?;
        Ok(Prepared::without_effect(async move {
            context.put(Event::Timer { call: context.id, until });
            Ok(Passed::Waiting)
        }))
    }
}
