//! The only way to an effect: reach, approval, intent, effect, result.
//!
//! A call passes from the top each time that it can move, so its reach is checked again after a
//! decision or a restart, and what it does next follows from its entries alone.

mod access;
mod asking;
mod change;
mod egress;
mod model;
mod native;
mod privacy;
mod recheck;
mod server;
mod sign_in;
mod wasi;
mod witness;

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{
    Approval, ApprovalKind, CallId, Change, Code, Error, Event, Measure, Outcome, PlanProgress, Principal, Result,
    Task, Todo, limits,
};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Patience;
use serde_json::Value;

pub use self::asking::{Asking, refusal};
pub use self::model::in_form;
pub use self::recheck::{card_has_changed, recheck};
pub use self::server::Served;
use self::witness::Witness;
use crate::Engine;
use crate::driver::Drive;
use crate::programs::{script, task};
use crate::registry::plugin_of;
use crate::standing::Caller;
use crate::state::Call;
use crate::tools::files::{ReadTool, Reading};
use crate::tools::{Callee, Kind, READ_FILE};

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

/// An error fails the whole run. The call's own failure is its result.
pub async fn pass(drive: &Arc<Drive>, id: CallId) -> Result<()> {
    drop(drive.engine.setting_a_switch.read().await);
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
        Err(error) => Outcome::Error(passage.under_its_limit(error)),
    };
    let reset = drive.thread.read(|state| state.open_call(id).is_some_and(Call::is_begun_script));
    passage.finish(outcome, "", reset).await;
    Ok(())
}

impl Passage {
    pub fn engine(&self) -> &Arc<Engine> {
        &self.drive.engine
    }

    pub fn witness(&self) -> Witness {
        Witness { drive: self.drive.clone(), call: self.id, last_denial: Arc::default() }
    }

    async fn attempt(&self) -> Result<Passed> {
        if let Some(fault) = &self.call.fault {
            return Err(fault.clone());
        }
        if let Some(outcome) = self.call.earlier.as_ref().and_then(|it| it.outcome.clone()) {
            self.finish(outcome, "", false).await;
            return Ok(Passed::Journaled);
        }
        self.within_data_limit()?;
        // An agent's time is checked at its steps, and a guest's here.
        let is_a_guests_work = self.call.hash.is_some() && !crate::tools::is_program(&self.call.tool);
        if is_a_guests_work && self.caller.can_wait && self.drive.asks_for_more(&[Measure::Minutes])? {
            return Ok(Passed::Journaled);
        }
        let arguments = self.engine().fetch(self.call.final_arguments()).await?;
        if let Some(passed) = self.scripted(&arguments) {
            return passed;
        }
        let (callee, owner) = (self.engine().callee(&self.caller, &self.call.tool).await, plugin_of(&self.call.tool));
        if callee.as_ref().is_err_and(|error| error.code == Code::Unavailable)
            && self.call.intent.is_none()
            && self.engine().registry().wants_sign_in(owner)
            && let Some(asked) = self.ask_to_sign_in(owner)
        {
            return asked;
        }
        let callee = callee.inspect_err(|error| self.note_refused_tool(error))?;
        let arguments = callee.check(arguments).await?;
        // A change and a script have cards of their own, and a skill is known only from its arguments.
        if let Callee::Builtin(builtin) = &callee
            && !matches!(builtin.kind, Kind::Change(_) | Kind::Task | Kind::RunScript)
            && let Some(asked) = self.ask_first(&self.call.tool, None)
        {
            return asked;
        }
        match callee {
            Callee::Wasi(plugin, tool) => self.wasi_tool(&plugin, &tool, &arguments).await,
            Callee::Server(served) => self.server_tool(&served, arguments).await,
            Callee::Builtin(builtin) => match builtin.kind {
                Kind::Read(tool) => self.read(tool, arguments).await,
                Kind::Change(tool) => self.change(tool(arguments)?).await,
                Kind::RequestAccess => self.request_access(arguments).await,
                Kind::Eval => script::eval(self).await,
                Kind::Task => task::run(self, arguments).await,
                Kind::RunScript => self.run_script(arguments).await,
                Kind::FindSkills => {
                    let found =
                        self.engine().find_skills(&self.caller, arguments["query"].as_str().unwrap_or_default());
                    Ok(Passed::Value(found.into()))
                }
                Kind::Model => self.model(arguments).await,
                Kind::WriteTodos => self.write_todos(&arguments),
                Kind::Sleep => self.sleep(&arguments),
                Kind::AskUser => self.ask(self.question()),
            },
        }
    }

    /// The usual remedies are grants and settings, none of which lifts an automation's limit.
    fn under_its_limit(&self, error: Error) -> Error {
        let advises_a_grant =
            ["grant", "calzone settings", "calzone plugin allow"].iter().any(|it| error.to_string().contains(it));
        let is_of_reach = matches!(error.code, Code::Denied | Code::NotFound) && advises_a_grant;
        match is_of_reach && self.caller.limit().is_some() {
            true => error.hint("This thread has only what its automation names. The user can edit that automation."),
            false => error,
        }
    }

    fn question(&self) -> Approval {
        let mut question = Approval::new(ApprovalKind::Question, format!("{} has a question.", self.caller.name()));
        if matches!(self.caller.principal, Principal::Plugin(_))
            || self.caller.holder().is_some_and(|it| !it.is_bundled())
        {
            question
                .card
                .notes
                .push("These are the plugin's own words, not Calzone's. No answer grants it anything.".into());
        }
        question
    }

    /// Not for a program that has begun: whether it gets to go on must not depend on when it is replayed.
    fn within_data_limit(&self) -> Result<()> {
        let used = self.drive.thread.read(|state| state.run.as_ref().map_or(0, |run| run.data));
        if self.caller.is_program() && !self.call.has_begun() && used > limits::DATA_PER_RUN.0 {
            return Err(Code::Limit
                .because(format!("This run's calls went over their data limit of {}.", limits::DATA_PER_RUN)));
        }
        Ok(())
    }

    async fn read(&self, tool: ReadTool, arguments: Value) -> Result<Passed> {
        let (tree, for_program) = (self.witness().tree(&self.caller, true), self.caller.is_program());
        let (waiting, zone) = (Arc::new(()), self.caller.time_zone());
        let patience = Patience::of(&waiting);
        // A page must fit the model's window with the line that says where to read on.
        let context = self.drive.thread.read(|state| state.conversation_in(self.call.parent)?.context);
        let page_room = context.map_or(usize::MAX, |it| (it.window as usize).saturating_sub(200));
        let path = arguments["file_path"].as_str().filter(|_| self.call.tool == READ_FILE).map(str::to_owned);
        let is_from_the_start = ["offset", "column"].iter().all(|key| arguments[key].as_u64().unwrap_or(0) == 0);
        let read = move || {
            // The version is taken first, so that a change during the read counts as one that came after it.
            let seen = path.and_then(|path| tree.version_of(&path));
            Ok((
                seen,
                tool(&Reading { tree: &tree, for_program, page_room, patience: &patience, zone: &zone }, arguments),
            ))
        };
        let (seen, value) = blocking(read).await?;
        // A file that is missing, or is no text, has been looked at as well as it can be.
        if let Some((place, version)) = seen.filter(|_| value.is_ok() || is_from_the_start) {
            self.drive.write(|pen| {
                let known = pen.run.as_ref().and_then(|run| pen.seen_files.version(run, self.id, &place.host));
                // A later page says nothing of the earlier ones, which may be from another version.
                if known.is_none_or(|known| known != version && is_from_the_start) {
                    pen.put_for(self.id, Event::Read { call: self.id, place, version });
                }
            });
        }
        value.map(Passed::Value)
    }

    fn write_todos(&self, arguments: &Value) -> Result<Passed> {
        let todos: Vec<Todo> = crate::tools::typed(arguments["todos"].clone())?;
        let progress = PlanProgress::of(&todos).map(|it| format!("{} of {} done.", it.done, it.total));
        self.drive.write(|pen| {
            let at_top = usize::from(pen.run.as_ref().is_some_and(|run| run.task == Task::Call));
            pen.put_for(self.id, Event::Plan { call: self.id, todos, shown: self.caller.chain.len() <= at_top })
        });
        Ok(Passed::Value(format!("The plan is saved: {}", progress.as_deref().unwrap_or("it is empty.")).into()))
    }

    fn sleep(&self, arguments: &Value) -> Result<Passed> {
        let ms = arguments["ms"].as_f64().unwrap_or_default().ceil() as u64;
        let until = self.call.asked_at.checked_add(Duration::from_millis(ms)).map_err(Error::internal)?;
        self.drive.write(|pen| pen.put_for(self.id, Event::Timer { call: self.id, until }));
        Ok(Passed::Journaled)
    }

    /// Gives whether the effect may start: the call is still open, and its intent is on disk.
    /// A full disk can hold that up for long, so it fails if the caller has lost the tool meanwhile.
    async fn intend(&self, change: Option<Change>) -> Result<bool> {
        let is_open = self.witness().record(Event::Intent { call: self.id, change: change.map(Box::new) }).await?;
        if is_open {
            self.engine().callee(&self.caller, &self.call.tool).await?;
        }
        Ok(is_open)
    }

    /// Gives the call its result, after closing whatever it left open as a program.
    pub async fn finish(&self, outcome: Outcome, log: &str, reset: bool) {
        let is_program = crate::tools::is_program(&self.call.tool);
        if is_program {
            self.drive.interpreters.forget(self.id);
            self.drive.transcripts.lock().remove(&self.id);
        }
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
