//! `eval`: a script in its caller's interpreter.
//!
//! The instance is only a cache of the globals. When there is none, a new one gets them back by
//! replaying the scripts that finished before.

use calzone_catalog::INTERPRETER;
use calzone_core::{CallId, Error, Outcome, Result, limits, text};
use calzone_registry::ServerStatus;
use calzone_sandbox::guest::{Exit, Guest, Interpreter, Stop};
use serde_json::Value;

use super::begin_guest;
use super::replay::Replay;
use crate::gate::{CallContext, Passed};

pub async fn eval(context: &CallContext) -> Result<Passed> {
    let active = &context.active;
    let owner = context.call.parent;
    let finished = active.thread.read(|state| {
        let run = state.run.as_ref()?;
        let earlier = run.interpreters.get(&owner)?.finished.clone();
        let pinned = earlier.first().and_then(|id| Some(run.calls[id].program.as_ref()?.pin.component));
        Some((earlier, pinned))
    });
    let (earlier, pinned) = finished.unwrap_or_default();
    if context.call.program.is_none() {
        wait_for_servers(context).await?;
    }
    let guest = begin_guest(context, pinned.unwrap_or(INTERPRETER.digest), None).await?;

    let mut instance = active.interpreters.take(owner, earlier.last());
    let replayed = if instance.is_some() { &[][..] } else { &earlier };
    for &script in replayed {
        if let Err(stop) = run(context, &guest, &mut instance, script).await?.returned {
            return Ok(stopped(stop, ""));
        }
    }
    let Exit { returned, log } = run(context, &guest, &mut instance, context.id).await?;
    if let Some(instance) = instance {
        active.interpreters.keep(owner, context.id, instance);
    }
    let outcome = match returned {
        Ok(Ok(value)) => {
            let output = if value.is_empty() { log.trim_end_matches('\n').to_owned() } else { log + &value };
            active.services.payloads.stash_outcome(Value::String(output)).await.unwrap_or_else(Outcome::Error)
        }
        Ok(Err(thrown)) => Outcome::Error(after_console(&log, thrown)),
        Err(stop) => return Ok(stopped(stop, &log)),
    };
    Ok(Passed::ended(outcome, String::new()))
}

/// Waits for each starting server that the script names, since a script's tools are fixed when it begins.
async fn wait_for_servers(context: &CallContext) -> Result<()> {
    let letters = |text: &str| text.replace(['-', '_'], "").to_lowercase();
    let registry = context.registry();
    let is_due = |id: &&String| context.caller.may_use_server(id, &registry);
    let starting =
        registry.servers.iter().filter(|it| matches!(it.live.status(), ServerStatus::Connecting)).map(|it| &it.who.id);
    for id in starting.filter(is_due).collect::<Vec<_>>() {
        if letters(&context.payloads().fetch(context.call.final_arguments()).await?.to_string()).contains(&letters(id))
        {
            let _ = context.services().registry.connected(id).await;
        }
    }
    Ok(())
}

/// Runs one script, in a new instance if there is none. The instance is gone unless the script returns.
async fn run(
    context: &CallContext,
    guest: &Guest,
    instance: &mut Option<Interpreter>,
    script: CallId,
) -> Result<Exit<String>> {
    let active = &context.active;
    let runtime = context.services().guests.runtime()?;
    let arguments = active.thread.read(|state| Some(state.call(script)?.final_arguments().clone()));
    let Some(((replay, program), arguments)) = Replay::of(active, script).zip(arguments) else {
        return Ok(Exit { returned: Err(Stop::Dropped), log: String::new() });
    };
    let code = active.services.payloads.fetch(&arguments).await?["code"].as_str().unwrap_or_default().to_owned();
    let interpreter = match instance.take() {
        Some(interpreter) => interpreter,
        None => runtime.interpreter(guest, &program.pin, &active.share).await,
    };
    let mut exit;
    (exit, *instance) = runtime.eval(interpreter, code, program).await;
    replay.verify(&mut exit);
    Ok(exit)
}

fn stopped(stop: Stop, log: &str) -> Passed {
    match stop {
        Stop::Dropped => Passed::Waiting,
        Stop::Diverged(error) => Passed::Fatal(error),
        Stop::Trapped(mut error) => {
            error.message += " The interpreter was reset, so the globals of earlier scripts are gone.";
            Passed::Ended { outcome: Outcome::Error(after_console(log, error)), log: String::new(), reset: true }
        }
    }
}

/// What a script printed before it failed is often what explains the failure.
fn after_console(log: &str, error: Error) -> Error {
    let message = format!("{}{}", text::tail(log, limits::FAILURE_CHARS), error.message);
    Error { message, ..error }
}
