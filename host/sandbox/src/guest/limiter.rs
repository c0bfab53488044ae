//! The memory limit. Refusing to grow would let a guest see how busy the host is, and so replay
//! differently, so going over a limit always traps.

use calzone_core::{err, limits};
use tokio::sync::OwnedSemaphorePermit;
use wasmtime::ResourceLimiter;

use super::admission::Slot;

/// The number of elements that the pool gives each table. Python components need large tables.
pub const TABLE_ELEMENTS: usize = 200_000;

pub struct Limiter {
    /// The bytes in use across all of the instance's memories.
    used: usize,
    shared: Option<OwnedSemaphorePermit>,
    slot: Slot,
}

impl Limiter {
    pub fn new(slot: Slot) -> Self {
        Self { used: 0, shared: None, slot }
    }
}

impl ResourceLimiter for Limiter {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(desired.saturating_sub(current));
        if self.used > limits::GUEST_MEMORY.bytes() {
            return Err(err!(Limit, "The guest went over its memory limit of {}.", limits::GUEST_MEMORY).into());
        }
        let covered = limits::ASSURED_MEMORY.bytes() + self.shared.as_ref().map_or(0, |it| it.num_permits());
        let more = u32::try_from(self.used.saturating_sub(covered))?;
        let permit = self.slot.shared_memory.clone().try_acquire_many_owned(more).map_err(|_| {
            let error = err!(Limit, "Guests together are at their memory limit of {}.", limits::SHARED_MEMORY);
            error.hint("Try again when other runs have finished.")
        })?;
        match &mut self.shared {
            Some(shared) => shared.merge(permit),
            None => self.shared = Some(permit),
        }
        Ok(true)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= TABLE_ELEMENTS)
    }
}
