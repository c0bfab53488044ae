//! A tool has the real clocks. A program's clocks stay at the time of its latest result, and blocking on a timer is a
//! journaled `sleep`.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use calzone_core::err;
use wasmtime::component::Resource;
use wasmtime_wasi::HostWallClock;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock;
use wasmtime_wasi::p2::{DynPollable, Pollable, subscribe};

use super::Stop;
use super::control::Control;
use super::instance::State;

const MILLISECOND: u64 = 1_000_000;

#[derive(Clone)]
pub enum Clock {
    /// Real time, measured from this instant.
    Real(Instant),
    Journaled(Arc<Control>),
}

impl Clock {
    fn nanoseconds(&self) -> u64 {
        match self {
            Self::Real(start) => start.elapsed().as_nanos().try_into().unwrap_or(u64::MAX),
            Self::Journaled(control) => control.now.load(Relaxed),
        }
    }
}

pub struct WallClock(pub Arc<Control>);

impl HostWallClock for WallClock {
    fn resolution(&self) -> Duration {
        Duration::from_nanos(MILLISECOND)
    }

    fn now(&self) -> Duration {
        Duration::from_nanos(self.0.now.load(Relaxed))
    }
}

impl monotonic_clock::Host for State {
    fn now(&mut self) -> wasmtime::Result<u64> {
        Ok(self.clock.nanoseconds())
    }

    fn resolution(&mut self) -> wasmtime::Result<u64> {
        Ok(MILLISECOND)
    }

    fn subscribe_instant(&mut self, until: u64) -> wasmtime::Result<Resource<DynPollable>> {
        let timer = self.table.push(Timer { clock: self.clock.clone(), until })?;
        subscribe(&mut self.table, timer)
    }

    fn subscribe_duration(&mut self, duration: u64) -> wasmtime::Result<Resource<DynPollable>> {
        self.subscribe_instant(self.clock.nanoseconds().saturating_add(duration))
    }
}

struct Timer {
    clock: Clock,
    until: u64,
}

#[async_trait]
impl Pollable for Timer {
    async fn ready(&mut self) {
        let left = self.until.saturating_sub(self.clock.nanoseconds());
        match &self.clock {
            _ if left == 0 => {}
            Clock::Real(_) => tokio::time::sleep(Duration::from_nanos(left)).await,
            Clock::Journaled(control) => sleep(control, self.until, left).await,
        }
    }
}

/// A guest may poll many things at once, or only peek. So that it makes the same calls on replay,
/// a `sleep` starts only once it really blocks, and only for its first timer.
async fn sleep(control: &Control, until: u64, left: u64) {
    let _polled = Polled::new(control, until);
    tokio::task::yield_now().await;
    let is_first = {
        let mut timers = control.timers.lock();
        let is_first = timers.iter().min() == Some(&until);
        if is_first {
            timers.clear();
        }
        is_first
    };
    if !is_first {
        return std::future::pending().await;
    }
    let arguments = serde_json::json!({ "ms": left.div_ceil(MILLISECOND) });
    let call = control.start("sleep".into(), arguments.to_string()).await;
    let slept = match control.next(Some(call)).await {
        Some(delivery) => delivery.outcome.map(drop),
        None => Err(err!(Internal, "A timer has no result.")),
    };
    control.unless_stopped(slept.map_err(Stop::Trapped)).await;
    control.now.fetch_max(until, Relaxed);
}

/// Keeps a timer in `Control::timers` for the length of one poll. All timers of a poll are removed together.
struct Polled<'a>(&'a Control);

impl<'a> Polled<'a> {
    fn new(control: &'a Control, until: u64) -> Self {
        control.timers.lock().push(until);
        Self(control)
    }
}

impl Drop for Polled<'_> {
    fn drop(&mut self) {
        self.0.timers.lock().clear();
    }
}
