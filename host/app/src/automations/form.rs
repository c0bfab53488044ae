//! An automation is checked when it is saved, since nobody is there when it runs.

use calzone_core::manifest::key_matches;
use calzone_core::{Access, AutomationForm, Ceiling, Code, Remedy, Result, Trigger, check_depth, err, limits, text};
use calzone_engine::{check_input, may_read_attachments};
use calzone_models::Models;
use calzone_registry::{Plugin, Registry, Skill, find_grant, plugin_of};
use serde_json::json;

use super::Automations;
use super::schedule::Schedule;

const NAME_CHARS: usize = 80;

impl Automations {
    /// Checks the form, and returns it with its defaults filled in.
    pub(crate) async fn checked_form(&self, mut form: AutomationForm) -> Result<AutomationForm> {
        let registry = self.registry.current();
        check_task(&registry, &mut form).await?;
        check_trigger(&mut form.trigger, form.prompt.is_some())?;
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

/// Checks what the automation does: a prompt, or a skill with its input.
async fn check_task(registry: &Registry, form: &mut AutomationForm) -> Result<()> {
    form.prompt = form.prompt.take().filter(|prompt| !prompt.trim().is_empty());
    let is_webhook = matches!(form.trigger, Trigger::Webhook { .. });
    match (&form.prompt, &form.skill, &form.input) {
        (Some(prompt), None, None) if prompt.len() > limits::PROMPT.bytes() => {
            return Err(err!(Limit, "The prompt is over the limit of {}.", limits::PROMPT));
        }
        (Some(_), None, None) => {}
        (None, None, None) if matches!(form.trigger, Trigger::Webhook { fixed_prompt: Some(true), .. }) => {
            return invalid("With a fixed prompt it needs a prompt, or a skill.");
        }
        (None, None, None) if is_webhook => {}
        (None, Some(id), input) => {
            let input = input.clone().unwrap_or_else(|| json!({}));
            check_depth(&json!({ "input": input }))?;
            form.input = Some(match registry.skill(id)? {
                Skill::Component(_, spec)
                    if input["description"].is_string() && spec.schema["properties"].get("description").is_none() =>
                {
                    let error = err!(Invalid, "The skill {id} takes no words.");
                    return Err(error.hint("Give its input as JSON that fits its schema."));
                }
                Skill::Component(_, spec) => check_input(id, spec, input).await?,
                _ if input.is_object() => input,
                _ => return invalid("A skill's input is a JSON object."),
            });
            if is_webhook {
                may_read_attachments(registry, id)
                    .map_err(|it| it.within(Code::Conflict, "A webhook's payload is an attachment."))?;
            }
        }
        _ => return invalid("Give either a prompt, or a skill with its input."),
    }
    Ok(())
}

/// Checks when the automation runs: on a schedule, or for a delivery.
fn check_trigger(trigger: &mut Trigger, has_prompt: bool) -> Result<()> {
    match trigger {
        Trigger::Cron { cron, timezone, .. } => {
            *cron = cron.split_whitespace().collect::<Vec<_>>().join(" ");
            *timezone = Some(Schedule::new(cron, timezone.as_deref())?.zone());
        }
        Trigger::Webhook { fixed_prompt, per_minute: 1..=limits::MOST_DELIVERIES_PER_MINUTE } => {
            *fixed_prompt = has_prompt.then_some(*fixed_prompt != Some(false));
        }
        Trigger::Webhook { .. } => {
            return invalid(&format!("per_minute is from 1 to {}.", limits::MOST_DELIVERIES_PER_MINUTE));
        }
    }
    Ok(())
}

/// Refuses unknown names in a limit. A mistyped name would open nothing, but every run would fail because of it.
fn check_ceiling(registry: &Registry, ceiling: &Ceiling, target: Option<&str>) -> Result<()> {
    let Ceiling { folders, tools, skills, .. } = ceiling;
    for (name, access) in folders {
        if find_grant(&registry.config, name)?.folder.access < *access {
            return Err(err!(Invalid, "{name} is granted read-only, and a limit grants nothing.")
                .remedy("First grant it for writing.", Remedy::GrantFolder(Access::Write)));
        }
    }
    skills.iter().flatten().try_for_each(|id| registry.skill(id).map(drop))?;
    for skill in target.into_iter().chain(skills.iter().flatten().map(String::as_str)) {
        let declared = registry.specialists.get(skill).map(|it| it.depends_on()).unwrap_or_default();
        if let Some(owner) =
            declared.into_iter().find(|id| tools.as_ref().is_some_and(|all| all.iter().all(|it| plugin_of(it) != *id)))
        {
            let what = format!("The skill {skill} needs the tools of {owner}, which the limit leaves out.");
            return Err(Code::Invalid.because(what).hint(format!("Add {owner}__* to the limit's tools.")));
        }
    }
    // A server's tools are known only while it is connected.
    let is_known = |name: &&String| {
        let has_it = |plugin: &Plugin| plugin.tools().any(|(tool, _)| key_matches(name, &tool));
        let is_owners =
            registry.server(plugin_of(name)).is_some() || registry.plugin(plugin_of(name)).is_ok_and(|it| has_it(it));
        (name.contains("__") && is_owners) || registry.is_grantable_builtin(name)
    };
    tools.iter().flatten().find(|name| !is_known(name)).map_or(Ok(()), |name| {
        let error = err!(NotFound, "No plugin or MCP server has a tool {}.", text::line(name, 200));
        Err(error.hint("Write ID__TOOL or ID__*. Tools for files and scripts need no naming."))
    })
}
