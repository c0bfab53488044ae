//! Wakes parked runs whose timer has run out, and closes the approvals that have.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::Result;
use jiff::Timestamp;

use crate::Engine;

/// The system's timers stand still while a laptop sleeps, so the wall clock is read this often.
pub const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub async fn wake_sleepers(engine: Arc<Engine>) {
    loop {
        engine.store.until_writable().await;
        let next =
            wake_due(&engine).await.inspect_err(|error| tracing::error!(cause = %error, "Timers can't be read."));
        let wait = next.ok().flatten().map(|at| at.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        let _ = tokio::time::timeout(wait.unwrap_or(LONGEST_WAIT).min(LONGEST_WAIT), engine.timer_set.notified()).await;
    }
}

/// Gives the time of the next timer.
async fn wake_due(engine: &Arc<Engine>) -> Result<Option<Timestamp>> {
    let (due, next) = engine.store.due_threads(Timestamp::now()).await?;
    for id in due {
        match engine.open(&id).await {
            Ok(thread) => thread.write(|pen| pen.unpark()),
            Err(error) => tracing::error!(thread = id.0, cause = %error, "A thread can't be woken."),
        }
    }
    let (expired, next_expiry) = engine.store.expired_approvals(Timestamp::now()).await?;
    for id in expired {
        let _ = engine
            .expire(&id)
            .await
            .inspect_err(|error| tracing::error!(approval = id.0, cause = %error, "An approval can't be closed."));
    }
    Ok(next.into_iter().chain(next_expiry).min())
}
