//! An automation is checked when it is saved, since nobody is there when it runs.

use std::sync::Arc;

use calzone_core::{AutomationForm, AutomationKind, Ceiling, Code, Result, check_depth, limits, text};
use calzone_models::Models;
use serde_json::json;

use super::schedule::Schedule;
use crate::Engine;
use crate::grants::find_grant;
use crate::programs::component::check_input;
use crate::registry::{Registry, plugin_of};
use crate::runs::may_read_attachments;
use crate::skills::Skill;

const NAME_CHARS: usize = 80;

impl Engine {
    /// With its defaults filled in.
    pub(crate) async fn checked_form(self: &Arc<Self>, mut form: AutomationForm) -> Result<AutomationForm> {
        let invalid = |message: &str| Err(Code::Invalid.because(message));
        self.look_at_disk().await;
        let registry = self.registry();
        form.prompt = form.prompt.filter(|prompt| !prompt.trim().is_empty());
        match (&form.prompt, &form.skill, &form.input) {
            (Some(prompt), None, None) if prompt.len() > limits::PROMPT.bytes() => {
                return Err(Code::Limit.because(format!("The prompt is over the limit of {}.", limits::PROMPT)));
            }
            (Some(_), None, None) => {}
            // Every delivery then has to bring one.
            (None, None, None) if form.kind == AutomationKind::Webhook && form.fixed_prompt != Some(true) => {}
            (None, Some(id), input) => {
                let input = input.clone().unwrap_or_else(|| json!({}));
                check_depth(&json!({ "input": input }))?;
                form.input = Some(match registry.skill(id)? {
                    Skill::Component(_, spec) => check_input(id, spec, input).await?,
                    _ if input.is_object() => input,
                    _ => return invalid("A skill's input is a JSON object."),
                });
                if form.kind == AutomationKind::Webhook {
                    may_read_attachments(&registry, id).map_err(|mut error| {
                        error.message += " A webhook's payload is one.";
                        error
                    })?;
                }
            }
            _ => return invalid("Give either a prompt, or a skill with its input."),
        }
        match form.kind {
            AutomationKind::Cron if form.fixed_prompt == Some(true) || form.per_minute.is_some() => {
                return invalid("Only a webhook takes fixed_prompt and per_minute.");
            }
            AutomationKind::Cron => {
                let cron = form.cron.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
                form.timezone = Some(Schedule::new(&cron, form.timezone.as_deref())?.zone());
                (form.cron, form.overlap) = (Some(cron), form.overlap.or(Some(false)));
            }
            AutomationKind::Webhook if form.cron.is_some() || form.timezone.is_some() || form.overlap == Some(true) => {
                return invalid("Only a schedule takes cron, timezone and overlap.");
            }
            AutomationKind::Webhook => {
                form.fixed_prompt.get_or_insert(false);
                if !(1..=limits::MOST_DELIVERIES_PER_MINUTE)
                    .contains(form.per_minute.get_or_insert(limits::DELIVERIES_PER_MINUTE))
                {
                    return invalid(&format!("per_minute is from 1 to {}.", limits::MOST_DELIVERIES_PER_MINUTE));
                }
            }
        }
        form.model.iter().try_for_each(|model| Models::check(model))?;
        form.budget.iter().try_for_each(|budget| budget.check())?;
        form.reach.iter().try_for_each(|ceiling| check_ceiling(&registry, ceiling))?;
        let name = [&form.name, &form.prompt, &form.skill].into_iter().flatten().find(|it| !it.trim().is_empty());
        form.name = Some(text::line(name.map_or("Webhook", |it| it), NAME_CHARS));
        Ok(AutomationForm { enabled: Some(form.is_enabled()), quiet: form.quiet.or(Some(false)), ..form })
    }
}

/// A mistyped name would open nothing, but every run would fail for it.
fn check_ceiling(registry: &Registry, Ceiling { folders, tools, skills, .. }: &Ceiling) -> Result<()> {
    folders.keys().try_for_each(|name| find_grant(&registry.permits, name).map(drop))?;
    skills.iter().flatten().try_for_each(|id| registry.skill(id).map(drop))?;
    let is_known = |name: &&String| {
        let owner = plugin_of(name);
        name.contains("__") && (registry.server(owner).is_some() || registry.plugin(owner).is_ok())
    };
    tools.iter().flatten().find(|name| !is_known(name)).map_or(Ok(()), |name| {
        let error = Code::NotFound.because(format!("No plugin or MCP server has a tool {}.", text::line(name, 200)));
        Err(error.hint("Write ID__TOOL or ID__*. The built-in tools need no naming."))
    })
}
