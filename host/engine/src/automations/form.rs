//! An automation is checked when it is saved, since nobody is there when it runs.

use std::sync::Arc;

use calzone_core::manifest::key_matches;
use calzone_core::{AutomationForm, AutomationKind, Ceiling, Code, Result, check_depth, limits, text};
use calzone_models::Models;
use serde_json::json;

use super::schedule::Schedule;
use crate::Engine;
use crate::grants::find_grant;
use crate::programs::component::check_input;
use crate::registry::{Plugin, Registry, plugin_of};
use crate::runs::may_read_attachments;
use crate::skills::Skill;

const NAME_CHARS: usize = 80;

impl Engine {
    /// With its defaults filled in.
    pub(crate) async fn checked_form(self: &Arc<Self>, mut form: AutomationForm) -> Result<AutomationForm> {
        self.look_at_disk().await;
        let registry = self.registry();
        check_task(&registry, &mut form).await?;
        check_trigger(&mut form)?;
        form.model.iter().try_for_each(|model| Models::check(model))?;
        form.budget.iter().try_for_each(|budget| budget.check())?;
        form.reach.iter().try_for_each(|ceiling| check_ceiling(&registry, ceiling, form.skill.as_deref()))?;
        let name = [&form.name, &form.prompt, &form.skill].into_iter().flatten().find(|it| !it.trim().is_empty());
        form.name = Some(text::line(name.map_or("Webhook", |it| it), NAME_CHARS));
        Ok(AutomationForm { enabled: Some(form.is_enabled()), quiet: form.quiet.or(Some(false)), ..form })
    }
}

fn invalid(message: &str) -> Result<()> {
    Err(Code::Invalid.because(message))
}

/// What it does: a prompt, or a skill with its input.
async fn check_task(registry: &Registry, form: &mut AutomationForm) -> Result<()> {
    form.prompt = form.prompt.take().filter(|prompt| !prompt.trim().is_empty());
    match (&form.prompt, &form.skill, &form.input) {
        (Some(prompt), None, None) if prompt.len() > limits::PROMPT.bytes() => {
            return Err(Code::Limit.because(format!("The prompt is over the limit of {}.", limits::PROMPT)));
        }
        (Some(_), None, None) => {}
        (None, None, None) if form.fixed_prompt == Some(true) => {
            return invalid("With a fixed prompt it needs a prompt, or a skill.");
        }
        (None, None, None) if form.kind == AutomationKind::Webhook => {}
        (None, Some(id), input) => {
            let input = input.clone().unwrap_or_else(|| json!({}));
            check_depth(&json!({ "input": input }))?;
            form.input = Some(match registry.skill(id)? {
                Skill::Component(_, spec)
                    if input["description"].is_string() && spec.schema["properties"].get("description").is_none() =>
                {
                    let error = Code::Invalid.because(format!("The skill {id} takes no words."));
                    return Err(
                        error.hint("Give its input as JSON, with --input. `calzone skill list --json` has its schema.")
                    );
                }
                Skill::Component(_, spec) => check_input(id, spec, input).await?,
                _ if input.is_object() => input,
                _ => return invalid("A skill's input is a JSON object."),
            });
            if form.kind == AutomationKind::Webhook {
                may_read_attachments(registry, id).map_err(|mut error| {
                    error.message += " A webhook's payload is one.";
                    error.hint = error.hint.map(|it| {
                        it.replace("Start it without them.", "Give the webhook a prompt that hands over to it.")
                    });
                    error
                })?;
            }
        }
        _ => return invalid("Give either a prompt, or a skill with its input."),
    }
    Ok(())
}

/// When it does that: on a schedule, or for a delivery.
fn check_trigger(form: &mut AutomationForm) -> Result<()> {
    match form.kind {
        AutomationKind::Cron if form.fixed_prompt == Some(true) || form.per_minute.is_some() => {
            return invalid("Only a webhook takes fixed_prompt and per_minute.");
        }
        AutomationKind::Cron => {
            let cron = form.cron.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
            form.timezone = Some(Schedule::new(&cron, form.timezone.as_deref())?.zone());
            (form.cron, form.overlap) = (Some(cron), form.overlap.or(Some(false)));
        }
        AutomationKind::Webhook if form.cron.is_some() || form.timezone.is_some() || form.overlap == Some(true) => {
            return invalid("Only a schedule takes cron, timezone and overlap.");
        }
        AutomationKind::Webhook => {
            form.fixed_prompt = form.prompt.as_ref().map(|_| form.fixed_prompt != Some(false));
            if !(1..=limits::MOST_DELIVERIES_PER_MINUTE)
                .contains(form.per_minute.get_or_insert(limits::DELIVERIES_PER_MINUTE))
            {
                return invalid(&format!("per_minute is from 1 to {}.", limits::MOST_DELIVERIES_PER_MINUTE));
            }
        }
    }
    Ok(())
}

/// A mistyped name would open nothing, but every run would fail for it.
fn check_ceiling(registry: &Registry, ceiling: &Ceiling, target: Option<&str>) -> Result<()> {
    let Ceiling { folders, tools, skills, .. } = ceiling;
    for (name, access) in folders {
        if find_grant(&registry.permits, name)?.folder.access < *access {
            return Err(Code::Invalid
                .because(format!("{name} is granted read-only, and a limit grants nothing."))
                .hint("Grant it with --write first."));
        }
    }
    skills.iter().flatten().try_for_each(|id| registry.skill(id).map(drop))?;
    for skill in target.into_iter().chain(skills.iter().flatten().map(String::as_str)) {
        let declared = registry.specialists.get(skill).map(|it| it.depends_on()).unwrap_or_default();
        if let Some(owner) =
            declared.into_iter().find(|id| tools.as_ref().is_some_and(|all| all.iter().all(|it| plugin_of(it) != *id)))
        {
            let what = format!("The skill {skill} needs the tools of {owner}, which the limit leaves out.");
            return Err(Code::Invalid.because(what).hint(format!("Add {owner}__* to the limit's tools, with --tool.")));
        }
    }
    // A server's tools are known only while it is connected.
    let is_known = |name: &&String| {
        let has_it = |plugin: &Plugin| plugin.tools().any(|(tool, _)| key_matches(name, &tool));
        name.contains("__")
            && (registry.server(plugin_of(name)).is_some()
                || registry.plugin(plugin_of(name)).is_ok_and(|it| has_it(it)))
    };
    tools.iter().flatten().find(|name| !is_known(name)).map_or(Ok(()), |name| {
        let error = Code::NotFound.because(format!("No plugin or MCP server has a tool {}.", text::line(name, 200)));
        Err(error.hint("Write ID__TOOL or ID__*. The built-in tools need no naming."))
    })
}
