//! `eval`: a script in its caller's interpreter.
//!
//! The instance is only a cache of the globals. When there is none, a new one gets them back by
//! replaying the scripts that finished before.

use std::collections::HashMap;
use std::sync::Arc;

use calzone_catalog::INTERPRETER;
use calzone_core::{CallId, Error, Outcome, Result, limits, text};
use calzone_sandbox::guest::{Exit, Guest, Interpreter, Stop};
use parking_lot::Mutex;
use serde_json::Value;
use tokio_util::task::AbortOnDropHandle;

use super::replay::Replay;
use crate::gate::{Passage, Passed};
use crate::servers::Status;

/// The idle interpreters of a run, by the skill that owns each. The agent's is under `None`.
#[derive(Default)]
pub struct Interpreters(Mutex<HashMap<Option<CallId>, Idle>>);

struct Idle {
    last_script: CallId,
    instance: Arc<Mutex<Option<Interpreter>>>,
    _gives_way: AbortOnDropHandle<()>,
}

impl Interpreters {
    fn keep(&self, owner: Option<CallId>, last_script: CallId, instance: Interpreter) {
        let in_the_way = instance.is_in_the_way();
        let instance = Arc::new(Mutex::new(Some(instance)));
        let held = instance.clone();
        let gives_way = tokio::spawn(async move {
            in_the_way.await;
            held.lock().take();
        });
        self.0.lock().insert(owner, Idle { last_script, instance, _gives_way: AbortOnDropHandle::new(gives_way) });
    }

    fn take(&self, owner: Option<CallId>, last_script: Option<&CallId>) -> Option<Interpreter> {
        let idle = self.0.lock().remove(&owner).filter(|idle| Some(&idle.last_script) == last_script)?;
        idle.instance.lock().take()
    }

    pub fn forget(&self, owner: CallId) {
        self.0.lock().remove(&Some(owner));
    }
}

pub async fn eval(passage: &Passage) -> Result<Passed> {
    let (drive, owner) = (&passage.drive, passage.call.parent);
    let (earlier, pinned) = drive
        .thread
        .read(|state| {
            let run = state.run.as_ref()?;
            let earlier = run.interpreters.get(&owner)?.finished.clone();
            let pinned = earlier.first().and_then(|id| Some(run.calls[id].program.as_ref()?.pin.component));
            Some((earlier, pinned))
        })
        .unwrap_or_default();
    if passage.call.program.is_none() {
        wait_for_servers(passage).await?;
    }
    let guest = passage.begin(pinned.unwrap_or(INTERPRETER.digest), None).await?;

    let mut instance = drive.interpreters.take(owner, earlier.last());
    let replayed = if instance.is_some() { &[][..] } else { &earlier };
    for &script in replayed {
        if let Err(stop) = run(passage, &guest, &mut instance, script).await?.returned {
            return stopped(passage, stop, "").await;
        }
    }
    let Exit { returned, log } = run(passage, &guest, &mut instance, passage.id).await?;
    if let Some(instance) = instance {
        drive.interpreters.keep(owner, passage.id, instance);
    }
    let outcome = match returned {
        Ok(Ok(value)) => {
            let output = if value.is_empty() { log.trim_end_matches('\n').to_owned() } else { log + &value };
            drive.engine.stash_outcome(Value::String(output)).await.unwrap_or_else(Outcome::Error)
        }
        Ok(Err(thrown)) => Outcome::Error(after_console(&log, thrown)),
        Err(stop) => return stopped(passage, stop, &log).await,
    };
    passage.finish(outcome, "", false).await;
    Ok(Passed::Journaled)
}

/// A script's tools are fixed when it begins. One that names no server that is starting waits for none.
async fn wait_for_servers(passage: &Passage) -> Result<()> {
    let (engine, letters) = (passage.engine(), |text: &str| text.replace(['-', '_'], "").to_lowercase());
    let registry = engine.registry();
    let is_due = |id: &&String| passage.caller.may_use_server(id, &registry);
    let starting =
        registry.servers.iter().filter(|it| matches!(it.live.status(), Status::Connecting)).map(|it| &it.who.id);
    for id in starting.filter(is_due).collect::<Vec<_>>() {
        if letters(&engine.fetch(passage.call.final_arguments()).await?.to_string()).contains(&letters(id)) {
            let _ = engine.connected(id).await;
        }
    }
    Ok(())
}

/// Runs one script, in a new instance if there is none. The instance is gone unless the script returns.
async fn run(
    passage: &Passage,
    guest: &Guest,
    instance: &mut Option<Interpreter>,
    script: CallId,
) -> Result<Exit<String>> {
    let (drive, runtime) = (&passage.drive, passage.engine().runtime()?);
    let arguments = drive.thread.read(|state| Some(state.run.as_ref()?.calls.get(&script)?.final_arguments().clone()));
    let Some(((replay, program), arguments)) = Replay::of(drive, script).zip(arguments) else {
        return Ok(Exit { returned: Err(Stop::Dropped), log: String::new() });
    };
    let code = drive.engine.fetch(&arguments).await?["code"].as_str().unwrap_or_default().to_owned();
    let interpreter = match instance.take() {
        Some(interpreter) => interpreter,
        None => runtime.interpreter(guest, &program.pin, &drive.share).await,
    };
    let mut exit;
    (exit, *instance) = runtime.eval(interpreter, code, program).await;
    replay.verify(&mut exit);
    Ok(exit)
}

async fn stopped(passage: &Passage, stop: Stop, log: &str) -> Result<Passed> {
    match stop {
        Stop::Dropped => {}
        Stop::Diverged(error) => return Ok(Passed::Fatal(error)),
        Stop::Trapped(mut error) => {
            error.message += " The interpreter was reset, so the globals of earlier scripts are gone.";
            passage.finish(Outcome::Error(after_console(log, error)), "", true).await;
        }
    }
    Ok(Passed::Journaled)
}

/// What a script printed before it failed is often what explains the failure.
fn after_console(log: &str, error: Error) -> Error {
    let message = format!("{}{}", text::tail(log, limits::FAILURE_CHARS), error.message);
    Error { message, ..error }
}
