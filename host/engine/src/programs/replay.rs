//! The host of a guest program. Running live and replaying are the same thing here: the journal
//! answers what it can, and the rest is appended to it.
//!
//! Results are delivered in the order of their entries. A guest's state follows from the results
//! that it was given, so it makes the same calls again, and races are won as they were.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::tool_names::{is_program, own_name};
use calzone_core::{CallId, Digest, Event, Payload, Principal, Result, err, limits, parse_json, text};
use calzone_sandbox::guest::{Delivery, Exit, Program, ProgramHost, Stop};
use parking_lot::Mutex;
use serde_json::json;

use crate::active_run::ActiveRun;
use crate::state::{Run, Settled, State};
use crate::threads::ThreadWriter;

pub struct Replay {
    active: Arc<ActiveRun>,
    program: CallId,
    principal: Principal,
    cursor: Mutex<Cursor>,
}

#[derive(Default)]
struct Cursor {
    started: usize,
    /// How many of the program's results have been delivered in order.
    delivered: usize,
    /// Results past `delivered` that the guest already has, because it waited for one particular timer.
    taken_early: HashSet<CallId>,
}

enum Next {
    Result(u32, Settled),
    NothingOpen,
    Wait,
}

impl Replay {
    /// Returns nothing if the program was stopped before it began.
    pub fn of(active: &Arc<ActiveRun>, id: CallId) -> Option<(Arc<Self>, Program)> {
        let (pin, began, caller) = active.thread.read(|state| {
            let call = state.call(id)?;
            call.program.as_ref().map(|program| (program.pin.clone(), program.began, call.principal.clone()))
        })?;
        let principal = pin.plugin.as_ref().map_or(caller, |plugin| Principal::Plugin(plugin.id.clone()));
        let replay = Arc::new(Self { active: active.clone(), program: id, principal, cursor: Mutex::default() });
        Some((replay.clone(), Program { host: replay, pin, began }))
    }

    /// Marks the exit as diverged if the guest returned before it made all the calls in the journal.
    pub fn verify<T>(&self, exit: &mut Exit<T>) {
        let on_record = self.active.thread.read(|state| Some(state.call(self.program)?.program.as_ref()?.calls.len()));
        let started = self.cursor.lock().started;
        if exit.returned.is_ok() && on_record.is_some_and(|count| started < count) {
            exit.returned = Err(diverged(format!("it ended before its call {}", started + 1)));
        }
    }

    /// Returns true if the journal already has this call, and fails if it has a different one in its place.
    fn is_on_record(&self, state: &State, ordinal: usize, tool: &str, hash: Digest) -> Result<bool, Stop> {
        let run = state.run.as_ref().ok_or(Stop::Dropped)?;
        let call = run.calls.get(&self.program).ok_or(Stop::Dropped)?;
        let number = ordinal + 1;
        match call.program.as_ref().and_then(|program| program.calls.get(ordinal)).map(|id| &run.calls[id]) {
            Some(then) if then.hash == Some(hash) => Ok(true),
            Some(then) if then.tool == tool => {
                Err(diverged(format!("its call {number}, to {tool}, has other arguments")))
            }
            Some(then) => Err(diverged(format!("its call {number} is to {tool}, and was to {}", then.tool))),
            None if call.result.is_some() => Err(diverged(format!("its call {number}, to {tool}, is new"))),
            None => within_limits(run, tool).map(|()| false),
        }
    }

    fn take_next(&self, writer: &ThreadWriter<'_>, only: Option<u32>) -> Result<Next, Stop> {
        let run = writer.run.as_ref().ok_or(Stop::Dropped)?;
        let call = run.calls.get(&self.program).ok_or(Stop::Dropped)?;
        let program = call.program.as_ref().ok_or(Stop::Dropped)?;
        let cursor = &mut *self.cursor.lock();
        while program.settled.get(cursor.delivered).is_some_and(|id| cursor.taken_early.remove(id)) {
            cursor.delivered += 1;
        }
        let next = match only {
            Some(ordinal) => program.calls.get(ordinal as usize),
            None => program.settled.get(cursor.delivered),
        };
        if let Some((id, child)) = next.map(|id| (*id, &run.calls[id]))
            && let Some(result) = &child.result
        {
            if child.ordinal as usize >= cursor.started {
                return Err(diverged(format!("it waits before making its call {}", child.ordinal + 1)));
            }
            cursor.taken_early.insert(id);
            return Ok(Next::Result(child.ordinal, result.clone()));
        }
        if cursor.started < program.calls.len() {
            return Err(diverged(format!("it waits before making its call {}", cursor.started + 1)));
        }
        if program.settled.len() == program.calls.len() {
            return Ok(Next::NothingOpen);
        }
        let results = program.settled.len();
        if self.active.waiting_programs.lock().insert(self.program, results) != Some(results) {
            self.active.thread.announce();
        }
        Ok(Next::Wait)
    }
}

#[async_trait]
impl ProgramHost for Replay {
    async fn start(&self, tool: String, arguments: String) -> Result<u32, Stop> {
        let hash = Digest::of(format!("{}{}", Digest::of(&tool), Digest::of(&arguments)));
        let tool = match (&self.principal, own_name(&tool)) {
            (Principal::Plugin(id), Some(name)) => format!("{id}__{name}"),
            _ => tool,
        };
        let tool = text::line(&tool, 200);
        let ordinal = self.cursor.lock().started;
        let known = self.active.thread.read(|state| self.is_on_record(state, ordinal, &tool, hash))?;
        if !known {
            let (arguments, fault) = match parse_json(&arguments) {
                Ok(value) => (self.active.services.payloads.stash(value).await.map_err(Stop::Trapped)?, None),
                Err(error) => (Payload::Json(json!({})), Some(error)),
            };
            let asked = self.active.write(|writer| {
                // An earlier instance of this program, since dropped, may have written the call first.
                let known = self.is_on_record(writer, ordinal, &tool, hash)?;
                if !known {
                    let event = Event::Call { call: writer.next_call(), tool, arguments, hash: Some(hash), fault };
                    writer.put(Some(self.program), self.principal.clone(), event);
                }
                Ok(())
            });
            asked.ok_or(Stop::Dropped)??;
        }
        self.cursor.lock().started += 1;
        Ok(ordinal as u32)
    }

    async fn next(&self, only: Option<u32>) -> Result<Option<Delivery>, Stop> {
        let mut changes = self.active.thread.changes();
        loop {
            match self.active.write(|writer| self.take_next(writer, only)).ok_or(Stop::Dropped)?? {
                Next::NothingOpen => return Ok(None),
                Next::Wait => changes.changed().await.map_err(|_| Stop::Dropped)?,
                Next::Result(call, Settled { outcome, at, length }) => {
                    self.active.thread.synced_to(length).await.map_err(|_| Stop::Dropped)?;
                    let services = &self.active.services;
                    if services.doubles.as_ref().is_some_and(|doubles| doubles.replays_at(self.program, call)) {
                        return Err(Stop::Dropped);
                    }
                    let outcome = services.payloads.for_program(outcome).await.map_err(Stop::Trapped)?;
                    return Ok(Some(Delivery { call, outcome, at }));
                }
            }
        }
    }
}

fn within_limits(run: &Run, tool: &str) -> Result<(), Stop> {
    let over = if run.calls.len() >= limits::CALLS_PER_RUN {
        format!("{} calls", limits::CALLS_PER_RUN)
    } else if run.data > limits::DATA_PER_RUN.0 {
        format!("{} of data in calls", limits::DATA_PER_RUN)
    } else if is_program(tool) && run.open_programs >= limits::OPEN_PROGRAMS {
        format!("{} skills and scripts at once", limits::OPEN_PROGRAMS)
    } else {
        return Ok(());
    };
    Err(Stop::Trapped(err!(Limit, "The run went over its limit of {over}.")))
}

fn diverged(how: String) -> Stop {
    let error = err!(Failed, "A program did not repeat itself when it was replayed: {how}. It was stopped there.");
    Stop::Diverged(error.hint("A skill or script must make the same calls when it is given the same results."))
}
