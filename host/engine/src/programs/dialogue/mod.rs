//! One step of a conversation with a model, as the main agent and a specialist both take it.
//!
//! A step ends with an answer, or else with an entry after which the driver starts it again: a
//! summary, a budget's card or a sleep.

mod briefing;
mod messages;
mod size;
mod summary;
mod transcript;

use std::sync::Arc;

use calzone_core::{Briefing, CallId, Error, Event, Fullness, Measure, Payload, Result};
use calzone_models::{Fault, Listener, Progress, Reply, Request};
use serde_json::json;

pub use self::briefing::folder_list;
use self::messages::Writer;
pub use self::messages::enclosure;
pub use self::transcript::Transcript;
use crate::driver::Drive;
use crate::open_thread::Pen;
use crate::standing::Caller;
use crate::state::{Conversation, Turn};

pub struct Dialogue<'a> {
    pub drive: &'a Drive,
    /// The specialist's call.
    pub within: Option<CallId>,
    /// Whose calls the model's are.
    pub caller: &'a Caller,
    pub model: &'a str,
}

pub struct Answered {
    pub reply: Reply,
    briefing: Option<Briefing>,
    context: Fullness,
    heard: usize,
    /// Each call's tool and arguments, and why it can't be run at all.
    calls: Vec<(String, Payload, Option<Error>)>,
}

impl Dialogue<'_> {
    pub async fn step(&self, transcript: &mut Transcript, listener: Listener<'_>) -> Result<Option<Answered>> {
        if self.drive.asks_for_more(&Measure::ALL)? {
            return Ok(None);
        }
        let (has_failed, chosen) = (tokio::sync::Notify::new(), self.drive.chosen_model());
        let mut listener = |progress: Progress<'_>| {
            if matches!(progress, Progress::Retrying { .. }) {
                has_failed.notify_one();
            }
            self.drive.charge_for_retry(&progress);
            listener(progress);
        };
        loop {
            // A model that fails is not waited for once the user has chosen another.
            let attempt = tokio::select! {
                attempt = self.attempt(transcript, &mut listener) => attempt,
                _ = async { tokio::join!(has_failed.notified(), self.drive.until_another_than(&chosen)) } => return Ok(None),
            };
            match attempt {
                Ok(answered) => return Ok(answered),
                Err(Fault::TooLong(error, stated)) => transcript.was_too_long(error, stated)?,
                Err(Fault::Passing(..)) if self.drive.chosen_model() != chosen => return Ok(None),
                Err(fault) => return self.drive.sleep_through(fault).map(|()| None),
            }
        }
    }

    async fn attempt(&self, transcript: &mut Transcript, listener: Listener<'_>) -> Result<Option<Answered>, Fault> {
        let (engine, models) = (&self.drive.engine, self.drive.engine.models());
        let writer = self.catch_up(transcript, models.facts(self.model).await?.window()).await?;
        let (unheard, heard, told, turns) =
            self.look(|it| (it.unheard.clone(), it.heard + it.unheard.len(), it.told.clone(), it.turns.len()))?;
        let briefing = engine.briefing(self.caller, &told, !unheard.is_empty()).await?.beyond(&told);
        // Messages that have queued up can't be summarised yet, so they share the room of one.
        let shared = self.writer(writer.room / unheard.len().max(1));
        let pending: Vec<Turn> = briefing.clone().map(Turn::Briefing).into_iter().chain(unheard).collect();
        for (number, turn) in (turns..).zip(pending) {
            transcript.messages.extend(shared.messages(number, turn).await?);
        }
        let tokens = transcript.estimate(self.look(|it| it.context)?);
        if let Some(turns) = transcript.due_for_a_summary(tokens) {
            return self.summarise(transcript, &writer, turns, listener).await.map(|()| None);
        }

        self.drive.thread.synced().await?;
        transcript.sent = tokens;
        let Transcript { system, tools, messages, memo, .. } = &*transcript;
        let (seat, attempts) = (&self.drive.seat, self.drive.attempts());
        let request = Request { system, tools, messages, memo, schema: None, seat, attempts };
        let mut reply = models.answer(self.model, &request, listener).await?;
        let mut calls = Vec::new();
        for (tool, arguments) in std::mem::take(&mut reply.calls) {
            let fault = arguments.as_ref().err().cloned();
            calls.push((tool, engine.stash(arguments.unwrap_or_else(|_| json!({}))).await?, fault));
        }
        let written = size::of_text(&reply.answer.text()) + calls.iter().map(|(_, it, _)| it.size() / 4).sum::<u64>();
        let context = transcript.was_answered(reply.answer.usage.tokens(), written);
        Ok(Some(Answered { reply, briefing, context, heard, calls }))
    }

    /// An error once the specialist has been stopped, when nobody hears of it any more.
    fn look<T>(&self, look: impl FnOnce(&Conversation) -> T) -> Result<T> {
        let seen = self.drive.thread.read(|state| state.conversation_in(self.within).map(look));
        seen.ok_or_else(|| Error::internal("The conversation has ended."))
    }

    fn writer(&self, room: usize) -> Writer<'_> {
        let engine = &self.drive.engine;
        Writer { engine, tree: Arc::new(engine.tree(self.caller, false)), room, within: self.within }
    }

    /// Writes the answer and its calls.
    pub fn record(&self, pen: &mut Pen<'_>, Answered { reply, briefing, context, heard, calls }: Answered) {
        if self.within.is_some_and(|call| pen.open_call(call).is_none()) {
            return;
        }
        let (mut answer, context, who) = (reply.answer, Some(context), &self.caller.principal);
        answer.usage = self.drive.charged(answer.usage, true);
        self.drive.warn_if_unpriced(pen, self.model, &answer.usage);
        let answer = Arc::new(answer);
        let event = match self.within {
            Some(call) => Event::SpecialistAnswer { call, answer, briefing, context },
            None => Event::Answer { heard, answer, briefing, context },
        };
        pen.put(self.within, who.clone(), event);
        if reply.cut_off && self.within.is_none() {
            pen.put_for_run(Event::Notice {
                text: "The model ran out of output tokens, so its answer is cut off.".into(),
            });
        }
        warn_of_unseen(pen, self.model, &reply.unseen);
        for (tool, arguments, fault) in calls {
            let call = pen.next_call();
            pen.put(self.within, who.clone(), Event::Call { call, tool, arguments, hash: None, fault });
        }
    }
}

pub fn warn_of_unseen(pen: &mut Pen<'_>, model: &str, unseen: &[String]) {
    if !unseen.is_empty() {
        let why = "it takes no pictures or scans, or none so large or so many";
        pen.put_for_run(Event::Notice { text: format!("{model} was not shown {}: {why}.", unseen.join(", ")) });
    }
}

impl Answered {
    pub fn is_last(&self) -> bool {
        self.calls.is_empty()
    }
}
