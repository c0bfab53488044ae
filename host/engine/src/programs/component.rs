//! Runs a skill that is a WebAssembly component.

use calzone_core::{Outcome, Result, parse_json};
use calzone_registry::{Link, Plugin};
use calzone_sandbox::guest::{Output, Stop};
use serde_json::Value;

use super::replay::Replay;
use super::{Assignment, begin_guest};
use crate::gate::{CallContext, Passed};
use crate::payloads::Payloads;
use crate::schemas::check_against;

/// `new` holds the skill's plugin and id at its first start. Later starts use the pin in the journal instead.
pub async fn run(context: &CallContext, task: &Assignment, new: Option<(&Plugin, &str)>) -> Result<Passed> {
    let link = new.map(|(plugin, id)| Link {
        who: plugin.who.clone(),
        component: Some(plugin.component()),
        skill: Some(id.to_owned()),
    });
    let guest = begin_guest(context, link.as_ref().and_then(|it| it.component).unwrap_or_default(), link).await?;
    let Some((replay, program)) = Replay::of(&context.active, context.id) else { return Ok(Passed::Waiting) };
    let name = task.subagent_type.rsplit("__").next().unwrap_or_default().to_owned();
    let runtime = context.services().guests.runtime()?;
    let mut exit = runtime.run_skill(&guest, name, task.input().to_string(), program, &context.active.share).await;
    replay.verify(&mut exit);
    let outcome = match exit.returned {
        Err(Stop::Dropped) => return Ok(Passed::Waiting),
        Err(Stop::Diverged(error)) => return Ok(Passed::Fatal(error)),
        Ok(Ok(output)) => {
            result(context.payloads(), output, task.response_schema.as_ref()).await.unwrap_or_else(Outcome::Error)
        }
        Ok(Err(error)) | Err(Stop::Trapped(error)) => Outcome::Error(error),
    };
    Ok(Passed::ended(outcome, exit.log))
}

async fn result(payloads: &Payloads, output: Output, form: Option<&Value>) -> Result<Outcome> {
    if let Some(form) = form {
        check_against(form, "the skill's result", parse_json(&output.json)?).await?;
    }
    payloads.stash_output(output).await
}
