//! What the user does to runs: start, write to, retry and cancel them.
//!
//! Each returns only when what it did is on disk.

use std::sync::Arc;

use calzone_core::{
    Attachment, AttachmentId, Code, End, Event, Payload, Principal, RequestKey, Result, Task, ThreadId, check_depth,
    limits, text,
};
use calzone_models::Models;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::Engine;
use crate::attachments::named_apart;
use crate::open_thread::{OpenThread, Pen};
use crate::programs::component::check_input;
use crate::registry::Registry;
use crate::skills::{Readiness, Skill};
use crate::standing::Caller;
use crate::tools::TASK;

const TITLE_CHARS: usize = 80;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Sent {
    /// A run was under way, which takes the message in at its next step.
    pub queued: bool,
    /// The titles of the approvals that come before that step.
    pub waiting_for: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct CallOutput {
    pub ok: bool,
    pub output: String,
    /// Present if it changed any of the user's files. Its changes and their undo go by this id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<ThreadId>,
    /// The end of what a plugin printed and logged.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

/// What may come with a message, or with the start of a skill.
pub struct Extras {
    pub model: Option<String>,
    pub attachments: Vec<AttachmentId>,
    pub key: Option<RequestKey>,
}

impl Engine {
    pub async fn start_prompt(self: &Arc<Self>, prompt: String, extras: Extras) -> Result<ThreadId> {
        self.once(extras.key, async move |engine| engine.open_with_prompt(prompt, extras).await).await
    }

    async fn open_with_prompt(self: &Arc<Self>, prompt: String, extras: Extras) -> Result<ThreadId> {
        let (key, (model, attachments)) = (extras.key, self.checked(Some(&prompt), extras).await?);
        let (thread, attachments) = (self.open_new(), named_apart(attachments, &[]));
        let names = || attachments.iter().map(|it| &*it.file.name).collect::<Vec<_>>().join(", ");
        let first = if prompt.trim().is_empty() { opened(&names(), true) } else { opened(&prompt, true) };
        thread.write(|pen| {
            pen.put(None, Principal::User, first);
            pen.put_receipt(key, &thread.id);
            pen.put(None, Principal::User, Event::Message { text: prompt, attachments });
            pen.start_run(Task::Agent, model);
        });
        thread.synced().await.map(|()| thread.id.clone())
    }

    pub async fn start_skill(self: &Arc<Self>, skill: String, input: Value, extras: Extras) -> Result<ThreadId> {
        self.once(extras.key, async move |engine| engine.open_with_skill(&skill, input, extras).await).await
    }

    async fn open_with_skill(self: &Arc<Self>, skill: &str, input: Value, extras: Extras) -> Result<ThreadId> {
        let (key, (model, attachments)) = (extras.key, self.checked(None, extras).await?);
        self.look_at_disk().await;
        let registry = self.registry();
        if !attachments.is_empty() {
            may_read_attachments(&registry, skill)?;
        }
        registry.skill(skill)?.admit(skill, &Principal::User)?;
        let input = match registry.skill(skill)? {
            Skill::Component(_, spec) => check_input(skill, spec, input).await?,
            // A server that is down is tried again once the task needs it.
            found
                if let Readiness::Unavailable(error) = self.readiness(&registry, skill, found)
                    && error.code != Code::Unavailable =>
            {
                return Err(calzone_core::Error {
                    code: Code::Conflict,
                    message: format!("The skill {skill} can't run. {}", error.message),
                    ..error
                });
            }
            _ if !input.is_object() => return Err(Code::Invalid.because("A skill's input is a JSON object.")),
            _ => input,
        };
        let words = input.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
        let name = if registry.specialists.contains_key(skill) && words.clone().next().is_some() {
            format!("{skill}:")
        } else {
            skill.to_owned()
        };
        let title = std::iter::once(&*name).chain(words).collect::<Vec<_>>().join(" ");
        let (thread, arguments) = self.open_for_call(json!({ "subagent_type": skill, "input": input })).await?;
        thread.write(|pen| {
            pen.put(None, Principal::User, opened(&title, true));
            pen.put_receipt(key, &thread.id);
            if !attachments.is_empty() {
                pen.put(None, Principal::User, Event::Attached { attachments: named_apart(attachments, &[]) });
            }
            run_call(pen, Principal::User, TASK.to_owned(), arguments, model);
        });
        thread.synced().await.map(|()| thread.id.clone())
    }

    /// The user's own call through the gate. It is cancelled if the caller stops waiting.
    pub async fn call(self: &Arc<Self>, tool: &str, arguments: Value) -> Result<CallOutput> {
        self.call_as(Principal::User, false, tool, arguments).await.map(|(output, _)| output)
    }

    /// What a client of `calzone mcp serve` is offered.
    pub fn client_tools(&self) -> Vec<calzone_core::ToolSpec> {
        outside_any_thread(Principal::Client).tools(&self.registry())
    }

    /// Such a client's call. Only one that needs approval, and so has not begun, becomes a thread in the inbox.
    pub async fn client_call(self: &Arc<Self>, tool: &str, arguments: Value) -> Result<CallOutput> {
        match self.call_as(Principal::Client, false, tool, arguments.clone()).await? {
            (_, Some(Code::NeedsApproval)) => {
                self.call_as(Principal::Client, true, tool, arguments).await.map(|(output, _)| output)
            }
            (output, _) => Ok(output),
        }
    }

    async fn call_as(
        self: &Arc<Self>,
        who: Principal,
        listed: bool,
        tool: &str,
        arguments: Value,
    ) -> Result<(CallOutput, Option<Code>)> {
        if !crate::tools::is_builtin(tool) && self.registry().tool(tool).is_err() {
            self.look_at_disk().await;
        }
        // That a server is down is the call's result, and no fault of the request.
        self.callee(&outside_any_thread(who.clone()), tool)
            .await
            .err()
            .filter(|it| it.code != Code::Unavailable)
            .map_or(Ok(()), Err)?;
        let title = if listed { format!("{tool}, for an MCP client") } else { tool.to_owned() };
        let thread = self.start_call(who, &title, listed, tool, arguments, None).await?;
        let (_waiting, gone) = tokio::sync::oneshot::channel::<()>();
        let watched = thread.clone();
        tokio::spawn(async move {
            let _ = gone.await;
            // A later run in this thread is the user's own.
            if watched.read(|state| state.first_end.is_none()) {
                let _ = cancel(&watched).await;
            }
        });
        let mut changes = thread.changes();
        let end = loop {
            thread.synced_to(0).await?;
            match thread.read(|state| state.first_end.clone()) {
                Some(end) => break end,
                None => drop(changes.changed().await),
            }
        };
        thread.synced().await?;
        let log = thread.read(|state| state.last_log.clone());
        let code = if let End::Failed { error } = &end { Some(error.code) } else { None };
        let (ok, output) = match end {
            End::Done { .. } => {
                let outcome = thread.read(|state| state.conversation.user_call_outcome())?;
                (true, self.for_reader(&outcome, limits::REPLY_CHARS).await?)
            }
            End::Failed { error } => (false, error.to_string()),
            End::Cancelled => (false, "The call was cancelled.".into()),
        };
        let thread = thread.read(|state| state.has_changed_files).then(|| thread.id.clone());
        Ok((CallOutput { ok, output, thread, log }, code))
    }

    pub(crate) async fn start_call(
        self: &Arc<Self>,
        who: Principal,
        title: &str,
        listed: bool,
        tool: &str,
        arguments: Value,
        model: Option<String>,
    ) -> Result<Arc<OpenThread>> {
        let (thread, arguments) = self.open_for_call(arguments).await?;
        thread.write(|pen| {
            pen.put(None, Principal::User, opened(title, listed));
            run_call(pen, who, tool.to_owned(), arguments, model);
        });
        Ok(thread)
    }

    async fn open_for_call(self: &Arc<Self>, arguments: Value) -> Result<(Arc<OpenThread>, Payload)> {
        check_depth(&arguments)?;
        let arguments = self.stash_now(arguments).await?;
        Ok((self.open_new(), arguments))
    }

    pub async fn send(self: &Arc<Self>, id: ThreadId, prompt: String, extras: Extras) -> Result<Sent> {
        self.once(extras.key, async move |engine| engine.write_message(&id, prompt, extras).await).await
    }

    async fn write_message(self: &Arc<Self>, id: &ThreadId, prompt: String, extras: Extras) -> Result<Sent> {
        let (key, (model, attachments)) = (extras.key, self.checked(Some(&prompt), extras).await?);
        let thread = self.open(id).await?;
        let sent = thread.write(|pen| {
            if !pen.listed {
                return Err(Code::Conflict.because("That thread is not in the inbox, so it takes no messages."));
            }
            if pen.run.is_some() && pen.conversation.unheard.len() >= limits::QUEUED_MESSAGES {
                let error = Code::Limit
                    .because(format!("The thread is at its limit of {} queued messages.", limits::QUEUED_MESSAGES));
                return Err(error.hint("Decide what it waits for, or cancel its run."));
            }
            if model.is_some() {
                choose_model(pen, model);
            }
            let mut approvals: Vec<_> = pen.run.iter().flat_map(|run| run.approvals.values()).collect();
            approvals.sort_by_key(|approval| approval.call);
            let sent = Sent {
                queued: pen.run.is_some(),
                waiting_for: approvals.iter().map(|it| it.card.title.clone()).collect(),
            };
            let attachments = named_apart(attachments, &pen.access.attached_files);
            pen.put_receipt(key, &sent);
            pen.put(None, Principal::User, Event::Message { text: prompt, attachments });
            if !sent.queued {
                pen.start_run(Task::Agent, None);
            }
            Ok(sent)
        })?;
        thread.synced().await.map(|()| sent)
    }

    /// Without a model, the thread goes back to the default.
    pub async fn set_model(self: &Arc<Self>, id: &ThreadId, model: Option<String>) -> Result<()> {
        model.iter().try_for_each(|model| Models::check(model))?;
        let thread = self.open(id).await?;
        thread.write(|pen| pen.listed.then(|| choose_model(pen, model)));
        thread.synced().await
    }

    /// The agent or the skill goes on from its last step. A run that sleeps through an outage tries at once.
    pub async fn retry(self: &Arc<Self>, id: &ThreadId, model: Option<String>) -> Result<()> {
        model.iter().try_for_each(|model| Models::check(model))?;
        let thread = self.open(id).await?;
        thread.write(|pen| {
            if pen.run.as_ref().is_some_and(|run| run.rests_until.is_some() || (run.needs_model && model.is_some())) {
                choose_model(pen, model.or(pen.model.clone()));
                return Ok(());
            }
            if !pen.listed || !matches!(pen.ended, Some(End::Failed { .. } | End::Cancelled)) {
                return Err(Code::Conflict.because("Only a thread whose run failed or was cancelled can be retried."));
            }
            match pen.user_call.clone() {
                Some(_) if pen.was_undone => {
                    let error =
                        Code::Conflict.because("Its changes were undone, so the skill can't go on from where it was.");
                    return Err(error.hint("Start it again in a new thread."));
                }
                Some((who, tool, arguments)) => {
                    pen.start_attempt(Task::Call, model, true);
                    pen.put_for_run(Event::Notice {
                        text: "Trying again. What was done before is not done again.".into(),
                    });
                    put_call(pen, who, tool, arguments);
                }
                None => pen.start_run(Task::Agent, model),
            }
            Ok(())
        })?;
        thread.synced().await
    }

    /// Does nothing to a thread whose run has ended, but keep it if it asks whether it may be erased.
    pub async fn cancel(self: &Arc<Self>, id: &ThreadId) -> Result<()> {
        let thread = self.open(id).await?;
        thread.write(crate::upkeep::keep_thread);
        cancel(&thread).await
    }

    async fn checked(
        &self,
        prompt: Option<&str>,
        Extras { model, attachments, .. }: Extras,
    ) -> Result<(Option<String>, Vec<Attachment>)> {
        if prompt.is_some_and(|it| it.trim().is_empty()) && attachments.is_empty() {
            return Err(Code::Invalid.because("The prompt is empty.").hint("Say what should be done."));
        }
        if prompt.is_some_and(|it| it.len() > limits::PROMPT.bytes()) {
            let error = Code::Limit.because(format!("The prompt is over the limit of {}.", limits::PROMPT));
            return Err(error.hint("Attach the text as a file."));
        }
        model.iter().try_for_each(|model| Models::check(model))?;
        Ok((model, self.uploads(attachments).await?))
    }
}

pub fn may_read_attachments(registry: &Registry, id: &str) -> Result<()> {
    let skill = registry.skill(id)?;
    let reach = match skill {
        Skill::Component(plugin, _) => registry.reach_of(&plugin.who, Some(id), &[]),
        Skill::Specialist(it) => registry.reach_of_specialist(it, &[]),
    };
    let error = Code::Conflict.because(format!("The skill {id} may not read attachments."));
    match skill.owner() {
        _ if reach.attachments => Ok(()),
        owner if owner.is_bundled() => Err(error.hint("Its file says `folders: none`. Start it without them.")),
        owner => Err(error.hint(format!("Allow it with: calzone plugin allow {} --attachments", owner.id))),
    }
}

/// It also wakes a run that waits for a model, or for a provider to come back.
fn choose_model(pen: &mut Pen<'_>, model: Option<String>) {
    let waits = pen.run.as_ref().is_some_and(|run| run.needs_model || run.rests_until.is_some());
    if model != pen.model {
        pen.put(None, Principal::User, Event::ModelChosen { model });
    }
    if waits {
        pen.put_for_run(Event::Resumed);
    }
}

pub fn opened(title: &str, listed: bool) -> Event {
    Event::Opened { title: text::line(title, TITLE_CHARS), listed }
}

fn outside_any_thread(who: Principal) -> Caller {
    Caller::at_top(&ThreadId::random(), &crate::state::State::default(), who)
}

pub fn run_call(pen: &mut Pen<'_>, who: Principal, tool: String, arguments: Payload, model: Option<String>) {
    pen.start_run(Task::Call, model);
    put_call(pen, who, tool, arguments);
}

fn put_call(pen: &mut Pen<'_>, who: Principal, tool: String, arguments: Payload) {
    let call = pen.next_call();
    pen.put(None, who, Event::Call { call, tool, arguments, hash: None, fault: None });
}

async fn cancel(thread: &Arc<OpenThread>) -> Result<()> {
    let quiet = thread.between_changes().await;
    thread.write(|pen| pen.end_run(End::Cancelled));
    drop(quiet);
    thread.synced().await
}
