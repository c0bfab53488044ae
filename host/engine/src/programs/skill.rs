//! `task`: a component skill.

use calzone_core::{Code, Mode, Need, Outcome, Result, SkillSpec, parse_json, schema};
use calzone_sandbox::guest::{Output, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use super::replay::Replay;
use crate::Engine;
use crate::gate::{Asking, Passage, Passed};
use crate::registry::skill_id;
use crate::standing::Link;
use crate::tools::{check_against, own_name, typed};

#[derive(Deserialize)]
struct Arguments {
    subagent_type: String,
    description: Option<String>,
    input: Option<Value>,
    response_schema: Option<Value>,
}

impl Arguments {
    /// A skill takes JSON. Words reach it as its `description`.
    fn input(&self) -> Value {
        let written = self.description.as_deref().unwrap_or_default();
        let as_json = || parse_json(written).ok().filter(Value::is_object);
        self.input.clone().or_else(as_json).unwrap_or_else(|| json!({ "description": written }))
    }
}

pub async fn run(passage: &Passage, arguments: Value) -> Result<Passed> {
    let (engine, arguments) = (passage.engine(), typed::<Arguments>(arguments)?);
    let own = passage
        .caller
        .plugin()
        .zip(own_name(&arguments.subagent_type))
        .map(|(link, name)| skill_id(&link.who.id, name));
    let (id, input) = (own.as_ref().unwrap_or(&arguments.subagent_type), arguments.input());
    let form = arguments.response_schema.as_ref().map(schema::flatten).transpose()?;
    // Once it has begun, it is its pin that counts, whatever has been installed or removed since.
    let guest = match &passage.call.program {
        Some(program) => passage.begin(program.pin.component, None).await?,
        None => {
            let registry = engine.registry();
            let (plugin, skill) = registry.skill(id)?;
            let (is_own, need) = (passage.caller.owns(plugin), Need::Skill { name: id.clone() });
            let is_off = passage.caller.mode(id, &registry) == Some(Mode::Off);
            if is_off || (!is_own && !passage.caller.reach(&registry).skills.has(id)) {
                passage.note(need, true);
                let why = if is_off { "switched off" } else { "not in this caller's reach" };
                return Err(Code::Denied.because(format!("The skill {id} is {why}.")));
            }
            check_input(id, skill, input.clone()).await?;
            if let Some(asked) = passage.ask_first(id, Some(&Asking { plugin, asks: false, lends: false })) {
                return asked;
            }
            if !is_own && passage.call.parent.is_some() {
                passage.note(need, false);
            }
            passage
                .begin(
                    plugin.component(),
                    Some(Link { who: plugin.who.clone(), component: plugin.component(), skill: Some(id.clone()) }),
                )
                .await?
        }
    };
    let Some((replay, program)) = Replay::of(&passage.drive, passage.id) else {
        return Ok(Passed::Journaled);
    };
    let name = id.rsplit("__").next().unwrap_or_default().to_owned();
    let mut exit = engine.runtime()?.run_skill(&guest, name, input.to_string(), program, &passage.drive.share).await;
    replay.verify(&mut exit);
    let outcome = match exit.returned {
        Err(Stop::Dropped) => return Ok(Passed::Journaled),
        Err(Stop::Diverged(error)) => return Ok(Passed::Fatal(error)),
        Ok(Ok(output)) => result(engine, output, form).await.unwrap_or_else(Outcome::Error),
        Ok(Err(error)) | Err(Stop::Trapped(error)) => Outcome::Error(error),
    };
    passage.drive.interpreters.forget(passage.id);
    passage.finish(outcome, &exit.log, false).await;
    Ok(Passed::Journaled)
}

async fn result(engine: &Engine, output: Output, form: Option<Value>) -> Result<Outcome> {
    if let Some(form) = form {
        check_against(&form, "the skill's result", parse_json(&output.json)?).await?;
    }
    engine.stash_output(output).await
}

pub async fn check_input(id: &str, skill: &SkillSpec, input: Value) -> Result<Value> {
    let form = calzone_core::text::clip(&skill.schema["properties"].to_string(), 2000);
    check_against(&skill.schema, id, input)
        .await
        .map_err(|error| error.hint(format!("Its input has these properties: {form}")))
}
