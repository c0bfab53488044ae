//! The only way to an effect: reach, approval, intent, effect, result.
//!
//! A call passes from the top each time that it can move, so its reach is checked again after a
//! decision or a restart, and what it does next follows from its entries alone.

mod change;
mod model;
mod wasi;

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{
    Approval, ApprovalId, ApprovalKind, CallId, Card, Change, Code, Digest, Error, Event, Expected, Outcome, Result,
    limits,
};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Patience;
use serde_json::Value;

use crate::Engine;
use crate::driver::Drive;
use crate::programs::{script, skill};
use crate::standing::Caller;
use crate::state::Call;
use crate::tools::files::{ReadTool, Reading};
use crate::tools::{Callee, Kind};

/// One call on its way through.
pub struct Passage {
    pub drive: Arc<Drive>,
    pub id: CallId,
    /// As it was when this passage began.
    pub call: Call,
    pub caller: Caller,
}

pub enum Passed {
    Value(Value),
    /// The call has its result, or waits for something.
    Journaled,
    /// The run can't go on.
    Fatal(Error),
}

/// What is put to the user.
struct Question {
    kind: ApprovalKind,
    card: Card,
    callee: Option<Digest>,
    expected: Vec<Expected>,
}

/// An error fails the whole run. The call's own failure is its result.
pub async fn pass(drive: &Arc<Drive>, id: CallId) -> Result<()> {
    let found = drive.thread.read(|state| state.open_call(id).cloned().zip(Caller::of(&drive.thread.id, state, id)));
    let Some((call, caller)) = found else {
        return Ok(());
    };
    let passage = Passage { drive: drive.clone(), id, call, caller };
    let outcome = match passage.attempt().await {
        Ok(Passed::Journaled) => return Ok(()),
        Ok(Passed::Fatal(error)) => return Err(error),
        Ok(Passed::Value(value)) => drive.engine.stash_outcome(value).await?,
        Err(error) if passage.call.intent.is_some() => Outcome::Error(
            Code::OutcomeUnknown
                .because(format!("This call was cut off, so its outcome is unknown, and it can't run again: {error}")),
        ),
        Err(error) => Outcome::Error(error),
    };
    let reset = drive.thread.read(|state| state.open_call(id).is_some_and(Call::is_begun_script));
    passage.finish(outcome, "", reset).await;
    Ok(())
}

/// Whether edited arguments would get past the schema and the caller's reach.
pub async fn check_edit(engine: &Engine, caller: &Caller, tool: &str, arguments: Value) -> Result<()> {
    let callee = engine.callee(caller, tool).await?;
    let arguments = callee.check(arguments).await?;
    if let Callee::Builtin(builtin) = callee
        && let Kind::Change(tool) = builtin.kind
    {
        let (tree, request) = (engine.tree(caller, false), tool(arguments)?);
        blocking(move || tree.check(&request)).await?;
    }
    Ok(())
}

impl Passage {
    pub fn engine(&self) -> &Arc<Engine> {
        &self.drive.engine
    }

    async fn attempt(&self) -> Result<Passed> {
        if let Some(fault) = &self.call.fault {
            return Err(fault.clone());
        }
        self.within_data_limit()?;
        let callee = self.engine().callee(&self.caller, &self.call.tool).await?;
        let arguments = callee.check(self.engine().fetch(self.call.final_arguments()).await?).await?;
        match callee {
            Callee::Wasi(plugin, tool) => self.wasi_tool(&plugin, &tool, &arguments).await,
            Callee::Builtin(builtin) => match builtin.kind {
                Kind::Read(tool) => self.read(tool, arguments).await,
                Kind::Change(tool) => self.change(tool(arguments)?).await,
                Kind::Eval => script::eval(self).await,
                Kind::Task => skill::run(self, arguments).await,
                Kind::Model => self.model(arguments).await,
                Kind::Sleep => self.sleep(&arguments),
                Kind::AskUser => {
                    self.ask(Question::new(ApprovalKind::Question, format!("{} has a question.", self.caller.name())))
                }
            },
        }
    }

    /// Not for a program that has begun: whether it gets to go on must not depend on when it is replayed.
    fn within_data_limit(&self) -> Result<()> {
        let used = self.drive.thread.read(|state| state.run.as_ref().map_or(0, |run| run.data));
        if self.caller.is_program() && self.call.program.is_none() && used > limits::DATA_PER_RUN.0 {
            return Err(Code::Limit
                .because(format!("This run's calls went over their data limit of {}.", limits::DATA_PER_RUN)));
        }
        Ok(())
    }

    async fn read(&self, tool: ReadTool, arguments: Value) -> Result<Passed> {
        let (tree, for_program) = (self.engine().tree(&self.caller, true), self.caller.is_program());
        let waiting = Arc::new(());
        let patience = Patience::of(&waiting);
        let read = move || tool(&Reading { tree: &tree, for_program, patience: &patience }, arguments);
        blocking(read).await.map(Passed::Value)
    }

    fn sleep(&self, arguments: &Value) -> Result<Passed> {
        let ms = arguments["ms"].as_f64().unwrap_or_default().ceil() as u64;
        let until = self.call.asked_at.checked_add(Duration::from_millis(ms)).map_err(Error::internal)?;
        self.drive.write(|pen| pen.put_for(self.id, Event::Timer { call: self.id, until }));
        Ok(Passed::Journaled)
    }

    fn ask(&self, Question { kind, card, callee, expected }: Question) -> Result<Passed> {
        if !self.caller.can_wait {
            let error = Code::Denied.because(format!(
                "{} needs the user's approval or answer, and a direct call can't wait for that.",
                self.call.tool
            ));
            return Err(error.hint("Start it as a thread, with calzone run."));
        }
        let (tool, arguments) = (self.call.tool.clone(), self.call.final_arguments().clone());
        let key = (tool.clone(), arguments.fingerprint());
        let approval = Approval {
            id: ApprovalId::random(),
            kind,
            call: Some(self.id),
            tool: Some(tool),
            arguments,
            card,
            callee,
            expected,
        };
        let asked = self.drive.write(|pen| {
            let Some(run) = &pen.run else { return Ok(()) };
            if let Some(reason) = run.refused.get(&key).filter(|_| kind == ApprovalKind::Call) {
                return Err(refusal("The user has already refused this same call", reason.as_deref()));
            }
            if run.approvals.len() >= limits::OPEN_APPROVALS {
                return Err(Code::Limit
                    .because(format!("This run is at its limit of {} open approvals.", limits::OPEN_APPROVALS)));
            }
            pen.put_for(self.id, Event::Approval { approval: Box::new(approval) });
            Ok(())
        });
        asked.unwrap_or(Ok(())).map(|()| Passed::Journaled)
    }

    /// Gives whether the effect may start: the call is still open, and its intent is on disk.
    async fn intend(&self, change: Option<Change>) -> Result<bool> {
        let intent = Event::Intent { call: self.id, change: change.map(Box::new) };
        let is_open = self.drive.write(|pen| pen.put_for(self.id, intent)) == Some(true);
        self.drive.thread.synced().await.map(|()| is_open)
    }

    /// Gives the call its result, after closing whatever it left open as a program.
    pub async fn finish(&self, outcome: Outcome, log: &str, reset: bool) {
        let is_program = crate::tools::is_program(&self.call.tool);
        let _quiet = if is_program { self.drive.thread.between_changes().await } else { None };
        let log = calzone_core::text::tail(log, limits::FAILURE_CHARS).to_owned();
        self.drive.write(|pen| {
            if is_program {
                pen.close_calls(Some(self.id), "the program that made it has ended");
            }
            pen.put_for(self.id, Event::Result { call: self.id, outcome, log, reset });
        });
    }
}

impl Question {
    fn new(kind: ApprovalKind, title: String) -> Self {
        Self { kind, card: Card { title, ..Card::default() }, callee: None, expected: Vec::new() }
    }
}

pub fn refusal(what: &str, reason: Option<&str>) -> Error {
    Code::Rejected.because(match reason {
        Some(reason) => format!("{what}, so it was not run. The reason: {reason}"),
        None => format!("{what}, so it was not run."),
    })
}
