//! Starts whatever a run's state says is due, until the run ends or only waits.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use calzone_core::{CallId, End, Error, Event, Outcome, Payload, Result, limits};
use calzone_models::Seat;
use calzone_sandbox::guest::Share;
use futures::future::{AbortHandle, abortable};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use jiff::Timestamp;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::open_thread::{OpenThread, Pen};
use crate::programs::agent;
use crate::programs::dialogue::Transcript;
use crate::programs::script::Interpreters;
use crate::state::Run;
use crate::tools::Lane;
use crate::{Engine, gate};

/// A run stays in memory for a timer this near, since a replay would cost more than the wait.
const NEAR_TIMER: Duration = Duration::from_secs(2);

/// One stretch of a run in memory, from its start or waking until it parks or ends.
pub struct Drive {
    pub engine: Arc<Engine>,
    pub thread: Arc<OpenThread>,
    pub share: Share,
    pub interpreters: Interpreters,
    pub transcript: tokio::sync::Mutex<Option<Transcript>>,
    /// Those of its specialists, between their steps.
    pub transcripts: parking_lot::Mutex<HashMap<CallId, Transcript>>,
    pub seat: Seat,
    /// Its work up to here is in the journal.
    pub charged_at: parking_lot::Mutex<Instant>,
    over: CancellationToken,
}

impl Drive {
    /// Does nothing once this stretch is over, so that work which is slow to die can't write into the next.
    pub fn write<T>(&self, write: impl FnOnce(&mut Pen<'_>) -> T) -> Option<T> {
        self.thread.write(|pen| (!self.over.is_cancelled()).then(|| write(pen)))
    }

    pub async fn fail(&self, error: Error) {
        let _quiet = self.thread.between_changes().await;
        self.write(|pen| {
            self.charge_time(pen);
            pen.end_run(End::Failed { error });
        });
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Step,
    Call(CallId),
}

/// Cancelling the token stops the driver and all its work.
pub fn start(thread: Arc<OpenThread>) -> CancellationToken {
    let over = thread.engine.stopped.child_token();
    let drive = Arc::new(Drive {
        engine: thread.engine.clone(),
        seat: Seat::of(&thread.id),
        charged_at: Instant::now().into(),
        thread,
        share: Share::default(),
        interpreters: Interpreters::default(),
        transcript: tokio::sync::Mutex::default(),
        transcripts: Default::default(),
        over: over.clone(),
    });
    tokio::spawn(async move {
        drive.over.run_until_cancelled(drive_run(&drive)).await;
        if drive.thread.read(|state| state.run.as_ref().is_some_and(|run| run.wakes_at().is_some())) {
            let _ = drive.thread.synced().await;
            drive.engine.timer_set.notify_one();
        }
    });
    over
}

async fn drive_run(drive: &Arc<Drive>) {
    let mut changes = drive.thread.changes();
    let mut schedule = Schedule::default();
    let mut tasks = FuturesUnordered::new();
    let mut finished = None;
    loop {
        changes.mark_unchanged();
        let Some(Some(Due { work, timer })) = drive.write(|pen| schedule.next(drive, pen, finished.take())) else {
            return;
        };
        for (work, lane) in work {
            let (task, abort) = abortable(perform(drive.clone(), work));
            schedule.active.insert(work, (lane, Some(abort)));
            tasks.push(task.map(move |_| work));
        }
        tokio::select! {
            biased;
            Some(work) = tasks.next() => finished = Some(work),
            _ = changes.changed() => {}
            () = tokio::time::sleep(timer.unwrap_or_default()), if timer.is_some() => {}
        }
    }
}

async fn perform(drive: Arc<Drive>, work: Work) {
    let done: Result<Result<()>, _> = match work {
        Work::Step => AssertUnwindSafe(agent::step(&drive)).catch_unwind().boxed().await,
        Work::Call(call) => AssertUnwindSafe(gate::pass(&drive, call)).catch_unwind().boxed().await,
    };
    let panicked = |_| Err(Error::internal("Calzone hit a bug. The server's log has the details."));
    if let Err(error) = done.unwrap_or_else(panicked) {
        drive.fail(error).await;
    }
}

#[derive(Default)]
struct Schedule {
    active: HashMap<Work, (Lane, Option<AbortHandle>)>,
}

struct Due {
    work: Vec<(Work, Lane)>,
    /// Until the first timer runs out.
    timer: Option<Duration>,
}

impl Schedule {
    /// Absent once the run has parked.
    fn next(&mut self, drive: &Drive, pen: &mut Pen<'_>, finished: Option<Work>) -> Option<Due> {
        let now = Timestamp::now();
        while let Some(&(_, call)) = pen.run.as_ref()?.timers.first().filter(|(until, _)| *until <= now) {
            pen.settle(call, Outcome::Ok { value: Payload::Json(Value::Null), files: Vec::new() });
        }
        let run = pen.run.as_mut()?;
        if run.rests_until.is_some_and(|until| until <= now) {
            run.end_rest();
        }
        if let Some(work) = finished {
            self.active.remove(&work);
            // News for a call that came while it was still active was passed over.
            if let Work::Call(call) = work {
                run.mark_ready(call);
            }
        }
        for (work, (_, abort)) in &self.active {
            if matches!(work, Work::Call(call) if !run.open.contains(call)) {
                abort.iter().for_each(AbortHandle::abort);
            }
        }

        let work = self.take_ready(run);
        let until = run.wakes_at();
        let timer = until.map(|until| until.duration_since(now).try_into().unwrap_or_default());
        let is_blocked =
            |work: &Work| matches!(work, Work::Call(id) if run.open.contains(id) && run.calls[id].is_blocked_program());
        if self.active.keys().all(is_blocked) && timer.is_none_or(|left| left > NEAR_TIMER) {
            drive.charge_time(pen);
            pen.put_for_run(Event::Parked { until, no_model: None });
            return None;
        }
        Some(Due { work, timer })
    }

    /// In the order in which the calls were made, as far as there is room.
    fn take_ready(&mut self, run: &mut Run) -> Vec<(Work, Lane)> {
        let mut due = Vec::new();
        for queue in 0..run.ready.len() {
            while let Some(&call) = run.ready[queue].first() {
                if run.can_move(call) && !self.active.contains_key(&Work::Call(call)) {
                    let lane = Lane::of(&run.calls[&call].tool);
                    if !self.has_room(lane) {
                        break;
                    }
                    self.active.insert(Work::Call(call), (lane, None));
                    due.push((Work::Call(call), lane));
                }
                run.ready[queue].pop_first();
            }
        }
        if run.is_due_a_step() && !self.active.contains_key(&Work::Step) {
            self.active.insert(Work::Step, (Lane::Program, None));
            due.push((Work::Step, Lane::Program));
        }
        due
    }

    /// A file change runs apart from the run's other file calls, so they act in the order asked for.
    fn has_room(&self, lane: Lane) -> bool {
        let lanes = || self.active.values().map(|(lane, _)| *lane);
        let clashes = |other: Lane| {
            matches!((lane, other), (Lane::Change, Lane::Change | Lane::Read) | (Lane::Read, Lane::Change))
        };
        let competes = |other: &Lane| *other != Lane::Program && other.does_work() == lane.does_work();
        lane == Lane::Program || (!lanes().any(clashes) && lanes().filter(competes).count() < limits::CALLS_AT_ONCE)
    }
}
