//! Starts each schedule when it is due. Its next time is on disk, and moves only together with the occurrence's record.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{Cause, Firing, Result, Status};
use calzone_store::StoredAutomation;
use jiff::{SignedDuration, Timestamp};

use super::schedule_of;
use crate::Engine;
use crate::timers::LONGEST_WAIT;

const LATE: SignedDuration = SignedDuration::from_secs(60);
const AFTER_A_FAULT: Duration = Duration::from_secs(2);

pub async fn keep_schedules(engine: Arc<Engine>) {
    loop {
        engine.store.until_writable().await;
        let wait = start_one(&engine).await.unwrap_or_else(|error| {
            tracing::error!(cause = %error, "A schedule can't be started.");
            AFTER_A_FAULT
        });
        let _ = tokio::time::timeout(wait.min(LONGEST_WAIT), engine.automations.changed.notified()).await;
    }
}

/// Gives how long it is until the next.
async fn start_one(engine: &Arc<Engine>) -> Result<Duration> {
    let _turn = engine.automations.turn.lock().await;
    let (first, now) = (engine.store.next_automation().await?, engine.automations.now());
    match first.filter(|_| !engine.are_paused()).and_then(|it| Some((it.next_at?, it))) {
        None => Ok(Duration::MAX),
        Some((due, _)) if due > now => Ok(now.duration_until(due).unsigned_abs()),
        Some((due, it)) => occur(engine, it, due, now).await.map(|()| Duration::ZERO),
    }
}

async fn occur(engine: &Arc<Engine>, it: StoredAutomation, due: Timestamp, now: Timestamp) -> Result<()> {
    // Without its time zone, which a system may lose, it runs this once more and then shows why not.
    let schedule = schedule_of(&it.form).and_then(Result::ok);
    let next = |after: Timestamp| schedule.as_ref()?.next(after);
    let is_late = due.duration_until(now) > LATE || next(due).is_some_and(|second| second <= now);
    let firing = Firing {
        cause: if is_late { Cause::CatchUp } else { Cause::Schedule },
        due: Some(due),
        next: next(now),
        delivery: None,
    };
    // One that waits in Action may wait for weeks, so it blocks nothing.
    let last = engine.store.last_started(it.id.clone()).await?.and_then(|last| last.status);
    match it.form.overlap != Some(true) && matches!(last, Some(Status::Running | Status::Sleeping)) {
        true => engine.store.skip_occurrence(it.id.clone(), firing).await.map(|()| engine.observer.skipped(&it.id)),
        false => engine.fire(&it, firing, None, None).await.map(drop),
    }
}
