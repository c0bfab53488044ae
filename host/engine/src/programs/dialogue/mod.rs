//! One step of a conversation with a model, as the main agent and a specialist both take it.
//!
//! A step ends with an answer, or else with an entry after which the driver starts it again: a
//! summary, a budget's card or a sleep.

mod briefing;
mod messages;
mod prompt;
mod summary;
mod tool_list;

use std::sync::Arc;

use calzone_core::{Briefing, CallId, ContextUsage, Error, Event, Measure, Payload, Result};
use calzone_models::{Fault, Listener, Memo, Progress, Reply, Request, Tools};
use calzone_registry::Caller;
use serde_json::json;

use self::messages::MessageWriter;
pub use self::messages::enclosure;
use crate::active_run::ActiveRun;
use crate::gate::Toolbox;
use crate::state::{Conversation, Turn};
use crate::threads::ThreadWriter;
use crate::transcript::{Basis, LEAST_BUDGET, Transcript, size};

pub struct Dialogue<'a> {
    pub active: &'a ActiveRun,
    /// The specialist's call, or `None` for the main agent.
    pub within: Option<CallId>,
    /// The caller on whose behalf the model's calls are made.
    pub caller: &'a Caller,
    pub model: &'a str,
    pub tools: &'a dyn Toolbox,
}

pub struct Answered {
    pub reply: Reply,
    briefing: Option<Briefing>,
    context: ContextUsage,
    heard: usize,
    /// Each call's tool and arguments, and the error if the model wrote a call that can't be run at all.
    calls: Vec<(String, Payload, Option<Error>)>,
}

impl Dialogue<'_> {
    pub async fn step(&self, transcript: &mut Transcript, listener: Listener<'_>) -> Result<Option<Answered>> {
        if self.active.asks_for_more(&Measure::ALL)? {
            return Ok(None);
        }
        let has_failed = tokio::sync::Notify::new();
        let chosen = self.active.chosen_model();
        let mut listener = |progress: Progress<'_>| {
            if matches!(progress, Progress::Retrying { .. }) {
                has_failed.notify_one();
            }
            self.active.charge_for_waste(&progress);
            listener(progress);
        };
        loop {
            // A model that fails is not waited for once the user has chosen another.
            let attempt = tokio::select! {
                attempt = self.attempt(transcript, &mut listener) => attempt,
                _ = async { tokio::join!(has_failed.notified(), self.active.until_model_changes_from(&chosen)) } => return Ok(None),
            };
            match attempt {
                Ok(answered) => return Ok(answered),
                Err(Fault::TooLong(error, stated)) => transcript.was_too_long(error, stated)?,
                Err(Fault::Passing(..)) if self.active.chosen_model() != chosen => return Ok(None),
                Err(fault) => return self.active.sleep_through(fault).map(|()| None),
            }
        }
    }

    async fn attempt(&self, transcript: &mut Transcript, listener: Listener<'_>) -> Result<Option<Answered>, Fault> {
        let services = &self.active.services;
        let models = self.active.registry().models.clone();
        let facts = models.facts(self.model).await?;
        if self.active.asks_about_price(self.model, &facts.price)? {
            return Ok(None);
        }
        let writer = self.catch_up(transcript, facts.window()).await?;
        let (unheard, heard, told, turns) =
            self.read(|it| (it.unheard.clone(), it.heard + it.unheard.len(), it.told.clone(), it.turns.len()))?;
        let briefing = briefing::briefing(services, self.caller, &told, !unheard.is_empty()).await?.beyond(&told);
        // Queued messages can't be summarised yet, so together they get the token budget of one.
        let shared = self.writer(writer.token_budget / unheard.len().max(1));
        let pending: Vec<Turn> = briefing.clone().map(Turn::Briefing).into_iter().chain(unheard).collect();
        for (number, turn) in (turns..).zip(pending) {
            transcript.messages.extend(shared.messages(number, turn).await?);
        }
        let tokens = transcript.estimate(self.read(|it| it.context)?);
        if let Some(turns) = transcript.due_for_a_summary(tokens) {
            return self.summarise(transcript, &writer, turns, listener).await.map(|()| None);
        }

        self.active.thread.synced().await?;
        transcript.sent = tokens;
        let Transcript { system, tools, messages, memo, .. } = &*transcript;
        let attempts = self.active.attempts();
        let request =
            Request { system, tools, messages, memo, schema: None, ticket: &self.active.ticket, attempts, tokens };
        let mut reply = models.answer(self.model, &request, listener).await?;
        let mut calls = Vec::new();
        for (tool, arguments) in std::mem::take(&mut reply.calls) {
            let fault = arguments.as_ref().err().cloned();
            calls.push((tool, services.payloads.stash(arguments.unwrap_or_else(|_| json!({}))).await?, fault));
        }
        let written = size::of_text(&reply.answer.text()) + calls.iter().map(|(_, it, _)| it.size() / 4).sum::<u64>();
        let context = transcript.was_answered(reply.answer.usage.tokens(), written);
        Ok(Some(Answered { reply, briefing, context, heard, calls }))
    }

    /// Reads the conversation. It fails once the specialist has been stopped, but then nobody sees the error.
    fn read<T>(&self, look: impl FnOnce(&Conversation) -> T) -> Result<T> {
        let seen = self.active.thread.read(|state| state.conversation_in(self.within).map(look));
        seen.ok_or_else(|| Error::internal("The conversation has ended."))
    }

    fn writer(&self, token_budget: usize) -> MessageWriter<'_> {
        let services = &self.active.services;
        let tree = Arc::new(services.registry.tree(self.caller, false));
        MessageWriter { services, tree, token_budget, within: self.within }
    }

    /// Writes the answer and its calls.
    pub fn record(&self, writer: &mut ThreadWriter<'_>, Answered { reply, briefing, context, heard, calls }: Answered) {
        if self.within.is_some_and(|call| writer.open_call(call).is_none()) {
            return;
        }
        let mut answer = reply.answer;
        let who = &self.caller.principal;
        answer.usage = self.active.charged(answer.usage, true);
        let answer = Arc::new(answer);
        let event = match self.within {
            Some(call) => Event::SpecialistAnswer { call, answer, briefing, context: Some(context) },
            None => Event::Answer { heard, answer, briefing, context: Some(context) },
        };
        writer.put(self.within, who.clone(), event);
        if reply.cut_off && self.within.is_none() {
            let text = "The model ran out of output tokens, so its answer is cut off.".into();
            writer.put_for_run(Event::Notice { text });
        }
        warn_of_unseen(writer, self.model, &reply.unseen);
        for (tool, arguments, fault) in calls {
            let call = writer.next_call();
            writer.put(self.within, who.clone(), Event::Call { call, tool, arguments, hash: None, fault });
        }
    }

    /// Brings a transcript up to the journal's last turn. `known` is the model's window according to its known facts.
    pub(super) async fn catch_up(&self, it: &mut Transcript, known: u64) -> Result<MessageWriter<'_>> {
        let (summarised, journaled) = self.read(|it| (it.summarised.clone(), it.true_window.clone()))?;
        if it.basis.model != self.model {
            // The user may have set a window since, because the model now has a larger one.
            let holds = |(model, _): &(String, u64)| {
                model == self.model && !self.active.registry().models.has_own_window(model)
            };
            it.stated_window = journaled.filter(holds).map(|(_, it)| it);
            it.guessed_window = None;
            it.halvings = 0;
        }
        let window = [it.stated_window, it.guessed_window].into_iter().flatten().fold(known, u64::min);
        let writer = self.writer((window as usize >> it.halvings).max(LEAST_BUDGET));
        let token_budget = writer.token_budget;
        let found_tools = self.read(|it| it.found_tools.len())?;
        let basis =
            Basis { model: self.model.to_owned(), window, token_budget, summaries: summarised.len(), found_tools };
        if it.basis != basis {
            let offered = self.tools.offered_to(self.caller);
            let found = self.read(|it| it.found_tools.clone())?;
            let (system, tools) =
                prompt::compose(it.role.as_deref(), self.caller, &self.active.registry(), offered, window, &found);
            it.system = system;
            it.system.shrink_to_fit();
            it.tools = Tools::new(tools);
            it.messages = Vec::new();
            it.memo = Memo::default();
            it.turns = Vec::new();
            it.basis = Basis::default();
            it.tokens = size::of_text(&it.system) + it.tools.iter().map(size::of_tool).sum::<u64>();
            it.settle(self.head(&writer, it.opening.clone(), &summarised).await?);
            it.first = summarised.last().copied().unwrap_or(0);
            it.basis = basis;
        }
        it.messages.truncate(it.settled);
        let next = it.first + it.turns.len();
        for (number, turn) in (next..).zip(self.read(|it| it.turns[next..].to_vec())?) {
            let start = it.settled;
            let tokens = it.settle(writer.messages(number, turn).await?);
            it.turns.push((start, tokens));
        }
        Ok(writer)
    }
}

pub fn warn_of_unseen(writer: &mut ThreadWriter<'_>, model: &str, unseen: &[String]) {
    if !unseen.is_empty() {
        let why = "it takes no pictures or scans, or none so large or so many";
        writer.put_for_run(Event::Notice { text: format!("{model} was not shown {}: {why}.", unseen.join(", ")) });
    }
}

impl Answered {
    pub fn is_last(&self) -> bool {
        self.calls.is_empty()
    }
}
