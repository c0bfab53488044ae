//! What the user does to runs: start, write to, retry and cancel them.
//!
//! Each method returns only once its entries are on disk.

use std::sync::Arc;

use calzone_core::tool_names::TASK;
use calzone_core::{
    Attachment, AttachmentId, Code, End, Event, Payload, Principal, RequestKey, Result, Task, ThreadId, check_depth,
    err, limits,
};
use calzone_models::Models;
use calzone_registry::{Readiness, Skill};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::Engine;
use super::attachments::{may_read_attachments, uploads_named, with_unique_names};
use crate::gate::Toolbox;
use crate::schemas::check_input;
use crate::threads::{OpenThread, ThreadWriter};
use crate::tools::Loaded;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Sent {
    /// True if a run was under way. That run reads the message at its next step.
    pub queued: bool,
    /// The titles of the approvals that must be decided before the run reads the message.
    pub waiting_for: Vec<String>,
}

/// The optional parts of a request that sends a message or starts a skill.
pub struct Extras {
    pub model: Option<String>,
    pub attachments: Vec<AttachmentId>,
    pub key: Option<RequestKey>,
}

impl Engine {
    pub async fn start_prompt(&self, prompt: String, extras: Extras) -> Result<ThreadId> {
        self.receipts.once(extras.key, self.open_with_prompt(prompt, extras)).await
    }

    async fn open_with_prompt(&self, prompt: String, extras: Extras) -> Result<ThreadId> {
        if let Some((skill, task)) = self.skill_that_runs_apart(&prompt).await {
            return self.open_with_skill(skill, json!({ "description": task }), extras).await;
        }
        let key = extras.key;
        let (model, attachments) = self.checked(Some(&prompt), extras).await?;
        let skill = self.skill_named_by(&prompt).await?;
        let thread = self.threads.open_new();
        let attachments = with_unique_names(attachments, &[]);
        let names = || attachments.iter().map(|it| &*it.file.name).collect::<Vec<_>>().join(", ");
        let title = if prompt.trim().is_empty() { names() } else { prompt.clone() };
        thread.write(|writer| {
            writer.put_title(&title, true);
            writer.put_receipt(key, &thread.id);
            writer.put(None, Principal::User, Event::Message { text: prompt, attachments });
            skill.into_iter().for_each(|event| writer.put(None, Principal::User, event));
            writer.start_run(Task::Agent, model);
        });
        thread.synced().await.map(|()| thread.id.clone())
    }

    pub async fn start_skill(&self, skill: String, input: Value, extras: Extras) -> Result<ThreadId> {
        self.receipts.once(extras.key, self.open_with_skill(&skill, input, extras)).await
    }

    async fn open_with_skill(&self, skill: &str, input: Value, extras: Extras) -> Result<ThreadId> {
        let key = extras.key;
        let (model, attachments) = self.checked(None, extras).await?;
        let registry = self.registry.current();
        if !attachments.is_empty() {
            may_read_attachments(&registry, skill)?;
        }
        registry.skill(skill)?.admit(skill, &Principal::User)?;
        let input = match registry.skill(skill)? {
            Skill::Component(_, spec) => check_input(skill, spec, input).await?,
            // A server that is down is tried again once the task needs it.
            found
                if let Readiness::Unavailable(error) = registry.readiness(skill, found)
                    && error.code != Code::Unavailable =>
            {
                return Err(error.within(Code::Conflict, format!("The skill {skill} can't run.")));
            }
            _ if !input.is_object() => return Err(err!(Invalid, "A skill's input is a JSON object.")),
            _ => input,
        };
        let words = input.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
        let is_told_in_words = registry.specialists.contains_key(skill) && words.clone().next().is_some();
        // A bundled component's id is a verb, so its title reads "Tidy Downloads".
        let is_a_verb = matches!(registry.skill(skill)?, Skill::Component(plugin, _) if plugin.who.is_bundled());
        let name = match () {
            () if is_told_in_words => format!("{skill}:"),
            () if is_a_verb => skill[..1].to_uppercase() + &skill[1..],
            () => skill.to_owned(),
        };
        let words = words.filter_map(|it| if is_a_verb { it.strip_prefix("/local/") } else { Some(it) });
        let title = std::iter::once(&*name).chain(words).collect::<Vec<_>>().join(" ");
        let (thread, arguments) = self.open_for_call(json!({ "subagent_type": skill, "input": input })).await?;
        thread.write(|writer| {
            writer.put_title(&title, true);
            writer.put_receipt(key, &thread.id);
            if !attachments.is_empty() {
                writer.put(None, Principal::User, Event::Attached { attachments: with_unique_names(attachments, &[]) });
            }
            writer.run_call(Principal::User, TASK.to_owned(), arguments, model);
        });
        thread.synced().await.map(|()| thread.id.clone())
    }

    pub(super) async fn open_for_call(&self, arguments: Value) -> Result<(Arc<OpenThread>, Payload)> {
        check_depth(&arguments)?;
        let arguments = self.services.payloads.stash_or_refuse(arguments).await?;
        Ok((self.threads.open_new(), arguments))
    }

    pub async fn send(&self, id: ThreadId, prompt: String, extras: Extras) -> Result<Sent> {
        self.receipts.once(extras.key, self.write_message(&id, prompt, extras)).await
    }

    async fn write_message(&self, id: &ThreadId, prompt: String, extras: Extras) -> Result<Sent> {
        let key = extras.key;
        let (model, attachments) = self.checked(Some(&prompt), extras).await?;
        let skill = self.skill_named_by(&prompt).await?;
        if let Some((skill, _)) = self.skill_that_runs_apart(&prompt).await {
            let hint = "It runs apart from any conversation, so start a new thread with it.";
            self.registry.current().skill(skill)?.admit(skill, &Principal::Agent).map_err(|error| error.hint(hint))?;
        }
        let thread = self.threads.open(id).await?;
        let sent = thread.write(|writer| {
            if !writer.is_in_inbox() {
                return Err(err!(Conflict, "That thread is not in the inbox, so it takes no messages."));
            }
            if writer.run.is_some() && writer.conversation.unheard.len() >= limits::QUEUED_MESSAGES {
                let error = err!(Limit, "The thread is at its limit of {} queued messages.", limits::QUEUED_MESSAGES);
                return Err(error.hint("Decide what it waits for, or cancel its run."));
            }
            if model.is_some() {
                choose_model(writer, model);
            }
            let mut approvals: Vec<_> = writer.run.iter().flat_map(|run| run.approvals.values()).collect();
            approvals.sort_by_key(|approval| approval.call);
            let sent = Sent {
                queued: writer.run.is_some(),
                waiting_for: approvals.iter().map(|it| it.card.title.clone()).collect(),
            };
            let attachments = with_unique_names(attachments, &writer.access.attached_files);
            writer.put_receipt(key, &sent);
            writer.put(None, Principal::User, Event::Message { text: prompt, attachments });
            skill.into_iter().for_each(|event| writer.put(None, Principal::User, event));
            if !sent.queued {
                writer.start_run(Task::Agent, None);
            }
            Ok(sent)
        })?;
        thread.synced().await.map(|()| sent)
    }

    /// Sets the thread's model. `None` puts the thread back on the default model.
    pub async fn set_model(&self, id: &ThreadId, model: Option<String>) -> Result<()> {
        model.iter().try_for_each(|model| Models::check(model))?;
        let thread = self.threads.open(id).await?;
        thread.write(|writer| writer.is_in_inbox().then(|| choose_model(writer, model)));
        thread.synced().await
    }

    /// Continues the agent or the skill from its last step. A run that is waiting out an outage tries again at once.
    pub async fn retry(&self, id: &ThreadId, model: Option<String>) -> Result<()> {
        model.iter().try_for_each(|model| Models::check(model))?;
        let thread = self.threads.open(id).await?;
        thread.write(|writer| {
            if writer.run.as_ref().is_some_and(|run| run.rests_until.is_some() || (run.needs_model && model.is_some()))
            {
                choose_model(writer, model.or(writer.model.clone()));
                return Ok(());
            }
            if !writer.is_in_inbox() || !matches!(writer.ended, Some(End::Failed { .. } | End::Cancelled)) {
                return Err(err!(Conflict, "Only a thread whose run failed or was cancelled can be retried."));
            }
            match writer.user_call.clone() {
                Some(_) if writer.was_undone => {
                    let error = err!(Conflict, "Its changes were undone, so the skill can't go on from where it was.");
                    return Err(error.hint("Start it again in a new thread."));
                }
                Some((who, tool, arguments)) => {
                    writer.start_attempt(Task::Call, model, true);
                    let text = "Trying again. What was done before is not done again.".into();
                    writer.put_for_run(Event::Notice { text });
                    writer.put_call(who, tool, arguments);
                }
                None => writer.start_run(Task::Agent, model),
            }
            Ok(())
        })?;
        thread.synced().await
    }

    /// Cancels the thread's run, if it has one, and declines any open request to erase the thread.
    pub async fn cancel(&self, id: &ThreadId) -> Result<()> {
        let thread = self.threads.open(id).await?;
        thread.write(|writer| writer.decline_erasure());
        thread.cancel().await
    }

    /// Returns the id and the task of the skill that a message starts with, if that skill can't be loaded.
    async fn skill_that_runs_apart<'a>(&self, message: &'a str) -> Option<(&'a str, &'a str)> {
        let (id, task) = Loaded::named_in(message)?;
        self.registry.refresh().await;
        let registry = self.registry.current();
        registry.specialists.get(id).filter(|it| !registry.is_loadable(it)).map(|_| (id, task))
    }

    /// Returns the entries that load the skill which a message starts with, if it starts with one.
    pub async fn skill_named_by(&self, message: &str) -> Result<Vec<Event>> {
        let registry = self.registry.current();
        let loaded = Loaded::by_message(message, &registry, |agent| self.tools.offered_to(agent)).await?;
        Ok(loaded.into_iter().flat_map(|it| it.into_events(&registry, true)).collect())
    }

    async fn checked(&self, prompt: Option<&str>, extras: Extras) -> Result<(Option<String>, Vec<Attachment>)> {
        let Extras { model, attachments, .. } = extras;
        if prompt.is_some_and(|it| it.trim().is_empty()) && attachments.is_empty() {
            return Err(err!(Invalid, "The prompt is empty.").hint("Say what should be done."));
        }
        if prompt.is_some_and(|it| it.len() > limits::PROMPT.bytes()) {
            let error = err!(Limit, "The prompt is over the limit of {}.", limits::PROMPT);
            return Err(error.hint("Attach the text as a file."));
        }
        model.iter().try_for_each(|model| Models::check(model))?;
        Ok((model, uploads_named(&self.data.store, attachments).await?))
    }
}

/// Sets the thread's model, and wakes a run that waits for a model or for its provider to come back.
fn choose_model(writer: &mut ThreadWriter<'_>, model: Option<String>) {
    let waits = writer.run.as_ref().is_some_and(|run| run.needs_model || run.rests_until.is_some());
    if model != writer.model {
        writer.put(None, Principal::User, Event::ModelChosen { model });
    }
    if waits {
        writer.put_for_run(Event::Resumed);
    }
}
