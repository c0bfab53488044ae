//! A component skill.

use calzone_core::{Outcome, Result, SkillSpec, parse_json};
use calzone_sandbox::guest::{Output, Stop};
use serde_json::Value;

use super::replay::Replay;
use super::task::Task;
use crate::Engine;
use crate::gate::{Passage, Passed};
use crate::registry::Plugin;
use crate::standing::Link;
use crate::tools::check_against;

/// `new` is its plugin and its id, at its first start. After that it is its pin that counts.
pub async fn run(passage: &Passage, task: &Task, new: Option<(&Plugin, &str)>) -> Result<Passed> {
    let link = new.map(|(plugin, id)| Link {
        who: plugin.who.clone(),
        component: Some(plugin.component()),
        skill: Some(id.to_owned()),
    });
    let (engine, guest) =
        (passage.engine(), passage.begin(link.as_ref().and_then(|it| it.component).unwrap_or_default(), link).await?);
    let Some((replay, program)) = Replay::of(&passage.drive, passage.id) else {
        return Ok(Passed::Journaled);
    };
    let name = task.subagent_type.rsplit("__").next().unwrap_or_default().to_owned();
    let mut exit =
        engine.runtime()?.run_skill(&guest, name, task.input().to_string(), program, &passage.drive.share).await;
    replay.verify(&mut exit);
    let outcome = match exit.returned {
        Err(Stop::Dropped) => return Ok(Passed::Journaled),
        Err(Stop::Diverged(error)) => return Ok(Passed::Fatal(error)),
        Ok(Ok(output)) => result(engine, output, task.response_schema.as_ref()).await.unwrap_or_else(Outcome::Error),
        Ok(Err(error)) | Err(Stop::Trapped(error)) => Outcome::Error(error),
    };
    passage.finish(outcome, &exit.log, false).await;
    Ok(Passed::Journaled)
}

async fn result(engine: &Engine, output: Output, form: Option<&Value>) -> Result<Outcome> {
    if let Some(form) = form {
        check_against(form, "the skill's result", parse_json(&output.json)?).await?;
    }
    engine.stash_output(output).await
}

pub async fn check_input(id: &str, skill: &SkillSpec, input: Value) -> Result<Value> {
    let form = calzone_core::text::clip(&skill.schema["properties"].to_string(), 2000);
    check_against(&skill.schema, id, input)
        .await
        .map_err(|error| error.hint(format!("Its input has these properties: {form}")))
}
