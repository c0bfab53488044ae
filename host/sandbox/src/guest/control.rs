//! What an instance shares with its timers and with the task that runs it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use calzone_core::{Pin, err};
use jiff::Timestamp;
use parking_lot::Mutex;

use super::admission::Demand;
use super::log::Log;
use super::{Delivery, Program, ProgramHost, Stop};

#[derive(Default)]
pub struct Control {
    pub log: Log,
    /// Nanoseconds of CPU time since the guest started or was given a result.
    pub cpu: AtomicU64,
    /// A program's clock, in nanoseconds since 1970. It stays at the time of the program's latest result.
    pub now: AtomicU64,
    /// The expiry times of the timers that the guest is polling.
    pub timers: Mutex<Vec<u64>>,
    /// Setting this ends the guest. It is for code that has no way to return an error.
    pub stop: Mutex<Option<Stop>>,
    program: Mutex<Option<Program>>,
    pub demand: Demand,
}

impl Control {
    pub fn new(demand: Demand) -> Self {
        Self { demand, ..Self::default() }
    }

    pub fn begin(&self, program: Program) {
        self.advance(program.began);
        *self.program.lock() = Some(program);
    }

    /// Drops the reference to the host, which may itself hold the idle instance.
    pub fn end(&self) {
        self.program.lock().take();
    }

    pub async fn pin(&self) -> Arc<Pin> {
        self.of_program(|program| program.pin.clone()).await
    }

    pub async fn start(&self, tool: String, arguments: String) -> u32 {
        self.unless_stopped(self.host().await.start(tool, arguments).await).await
    }

    pub async fn next(&self, only: Option<u32>) -> Option<Delivery> {
        let host = self.host().await;
        let next = tokio::select! {
            biased;
            next = host.next(only) => next,
            () = self.demand.clone().arises() => Err(Stop::Dropped),
        };
        self.unless_stopped(next).await.inspect(|delivery| self.advance(delivery.at))
    }

    fn advance(&self, to: Timestamp) {
        self.now.fetch_max(to.as_nanosecond().try_into().unwrap_or(0), Relaxed);
        self.cpu.store(0, Relaxed);
    }

    async fn host(&self) -> Arc<dyn ProgramHost> {
        self.of_program(|program| program.host.clone()).await
    }

    async fn of_program<T>(&self, part: impl FnOnce(&Program) -> T) -> T {
        let in_a_tool = || Stop::Trapped(err!(Denied, "A tool is one step and can't make calls. Only a skill can."));
        let part = self.program.lock().as_ref().map(part);
        self.unless_stopped(part.ok_or_else(in_a_tool)).await
    }

    /// On an error, this never returns: the task that polls the guest sees `stop` and drops the guest.
    pub async fn unless_stopped<T>(&self, result: Result<T, Stop>) -> T {
        match result {
            Ok(value) => value,
            Err(stop) => {
                *self.stop.lock() = Some(stop);
                std::future::pending().await
            }
        }
    }
}
