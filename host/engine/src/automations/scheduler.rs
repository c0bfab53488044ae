//! Starts each schedule when it is due. Its next time is on disk, and moves only together with the occurrence's record.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{Cause, Firing, Result};
use calzone_store::StoredAutomation;
use jiff::{SignedDuration, Timestamp};

use super::schedule_of;
use crate::Engine;
use crate::timers::LONGEST_WAIT;

const LATE: SignedDuration = SignedDuration::from_secs(60);
const LOOK_AGAIN: Duration = Duration::from_secs(2);

pub async fn keep_schedules(engine: Arc<Engine>) {
    loop {
        engine.store.until_writable().await;
        let wait = start_due(&engine).await.unwrap_or_else(|error| {
            tracing::error!(cause = %error, "A schedule can't be started.");
            LOOK_AGAIN
        });
        let _ = tokio::time::timeout(wait.min(LONGEST_WAIT), engine.automations.changed.notified()).await;
    }
}

/// Gives how long it is until the next.
async fn start_due(engine: &Arc<Engine>) -> Result<Duration> {
    if engine.are_paused() {
        return Ok(Duration::MAX);
    }
    let (due, next) = engine.store.due_automations(engine.automations.now()).await?;
    let mut waits = Vec::from_iter(next.map(|next| until(engine, next)));
    for id in due {
        let _turn = engine.automations.turn.lock().await;
        let it = engine.store.automation(id).await?.filter(|_| !engine.are_paused());
        if let Some((due, it)) = it.and_then(|it| Some((it.next_at.filter(|at| *at <= engine.automations.now())?, it)))
        {
            waits.push(if occur(engine, it, due).await? { Duration::ZERO } else { LOOK_AGAIN });
        }
    }
    Ok(waits.into_iter().min().unwrap_or(Duration::MAX))
}

fn until(engine: &Engine, time: Timestamp) -> Duration {
    engine.automations.now().duration_until(time).try_into().unwrap_or_default()
}

/// Gives false if it stays due.
async fn occur(engine: &Arc<Engine>, it: StoredAutomation, due: Timestamp) -> Result<bool> {
    let now = engine.automations.now();
    // Without its time zone, which a system may lose, it runs this once more and then shows why not.
    let schedule = schedule_of(&it.form).and_then(Result::ok);
    let next = |after: Timestamp| schedule.as_ref()?.next(after);
    let is_late = due.duration_until(now) > LATE || next(due).is_some_and(|second| second <= now);
    let cause = if is_late { Cause::CatchUp } else { Cause::Schedule };
    let firing = Firing { due: Some(due), next: next(now), ..Firing::by(cause) };
    match it.form.overlap != Some(true) && engine.store.is_under_way(it.id.clone()).await? {
        // That run was cut off by the same downtime, and must not cost the one catch-up.
        true if due.duration_until(now) > LATE => return Ok(false),
        true => engine.store.skip_occurrence(it.id.clone(), firing).await.map(|()| engine.observer.skipped(&it.id))?,
        false => drop(engine.fire(&it, firing, None, None, None).await?),
    }
    Ok(true)
}
