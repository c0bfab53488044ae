//! `task`: finds the skill, and checks that its caller may start it.

use calzone_core::{Code, Mode, Need, Result, parse_json, schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{component, specialist};
use crate::gate::{Passage, Passed};
use crate::registry::skill_id;
use crate::skills::Skill;
use crate::tools::{own_name, typed};

#[derive(Deserialize)]
pub struct Task {
    pub subagent_type: String,
    description: Option<String>,
    input: Option<Value>,
    pub response_schema: Option<Value>,
}

impl Task {
    /// A component takes JSON. Words reach it as its `description`.
    pub fn input(&self) -> Value {
        let written = self.description.as_deref().unwrap_or_default();
        let as_json = || parse_json(written).ok().filter(Value::is_object);
        self.input.clone().or_else(as_json).unwrap_or_else(|| json!({ "description": written }))
    }

    /// A specialist takes words. JSON reaches it as text.
    pub fn words(&self) -> String {
        let mut input = self.input.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        let key = ["description", "prompt"].into_iter().find(|key| input.get(*key).is_some_and(Value::is_string));
        let inside = key.and_then(|key| input.shift_remove(key)?.as_str().map(str::to_owned));
        let rest = (!input.is_empty()).then(|| Value::Object(input).to_string());
        let parts: Vec<String> =
            [self.description.clone(), inside, rest].into_iter().flatten().filter(|it| !it.trim().is_empty()).collect();
        if parts.is_empty() { "Do what your instructions say.".to_owned() } else { parts.join("\n\n") }
    }
}

pub async fn run(passage: &Passage, arguments: Value) -> Result<Passed> {
    let mut task = typed::<Task>(arguments)?;
    task.response_schema = task.response_schema.as_ref().map(schema::flatten).transpose()?;
    // Once it has begun, what has been installed or removed since decides nothing about what kind it is.
    if let Some(link) = &passage.call.specialist {
        return specialist::step(passage, &task, link).await;
    } else if passage.call.program.is_some() {
        return component::run(passage, &task, None).await;
    }

    passage.engine().look_at_disk().await;
    let (registry, caller) = (passage.engine().registry(), &passage.caller);
    let own = caller.plugin().zip(own_name(&task.subagent_type)).map(|(link, name)| skill_id(&link.who.id, name));
    let id = own.as_ref().unwrap_or(&task.subagent_type);
    let skill = if own.is_some() { registry.component_skill(id) } else { registry.skill(id) }?;
    let is_own = matches!(skill, Skill::Component(plugin, _) if caller.owns(plugin));
    let is_off = caller.mode(id, &registry) == Some(Mode::Off);
    if is_off || (!is_own && !caller.reach(&registry).skills.has(id)) {
        passage.note(Need::Skill { name: id.clone() }, true);
        let why = if is_off { "switched off" } else { "not in this caller's reach" };
        return Err(Code::Denied.because(format!("The skill {id} is {why}.")));
    }
    skill.admit(id, &caller.principal)?;
    if matches!(skill, Skill::Specialist(_)) {
        specialist::may_use_the_model(passage)?;
    }
    let asked = match skill {
        Skill::Component(plugin, spec) => {
            component::check_input(id, spec, task.input()).await?;
            passage.needs_consent(id, Some(&passage.asking(plugin)))
        }
        Skill::Specialist(it) => specialist::approval_to_start(passage, &registry, it)?,
    };
    if let Some(approval) = asked {
        return passage.ask(approval);
    }
    if !is_own && passage.call.parent.is_some() {
        passage.note(Need::Skill { name: id.clone() }, false);
    }
    match skill {
        Skill::Component(plugin, _) => component::run(passage, &task, Some((plugin, id))).await,
        Skill::Specialist(it) => specialist::begin(passage, it),
    }
}
