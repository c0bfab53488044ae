//! Lets guests in as the pool has room. A full pool would be an error in wasmtime.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::limits;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

/// How long a program must have waited before it is dropped for another. Replay isn't free.
const GRACE: Duration = Duration::from_millis(200);

pub struct Admission {
    programs: Arc<Semaphore>,
    /// Kept apart, since programs wait for tools.
    tools: Arc<Semaphore>,
    wanted: Notify,
    /// In bytes, beyond what each guest is assured of.
    pub memory: Arc<Semaphore>,
}

impl Default for Admission {
    fn default() -> Self {
        Self {
            programs: Arc::new(Semaphore::new(limits::PROGRAM_SLOTS)),
            tools: Arc::new(Semaphore::new(limits::TOOL_SLOTS)),
            wanted: Notify::new(),
            memory: Arc::new(Semaphore::new(limits::SHARED_MEMORY.bytes())),
        }
    }
}

/// Room for one instance.
pub struct Slot {
    pub admission: Arc<Admission>,
    _permit: OwnedSemaphorePermit,
}

impl Admission {
    pub async fn tool(self: &Arc<Self>) -> Slot {
        self.take(&self.tools).await
    }

    pub async fn program(self: &Arc<Self>) -> Slot {
        let keep_asking = async {
            loop {
                self.wanted.notify_one();
                tokio::time::sleep(GRACE).await;
            }
        };
        tokio::select! {
            biased;
            slot = self.take(&self.programs) => slot,
            never = keep_asking => never,
        }
    }

    pub async fn slot_wanted(&self) {
        tokio::time::sleep(GRACE).await;
        // A request is remembered until someone hears it, by when its maker may have been served.
        loop {
            self.wanted.notified().await;
            if self.programs.available_permits() == 0 {
                return;
            }
        }
    }

    async fn take(self: &Arc<Self>, slots: &Arc<Semaphore>) -> Slot {
        Slot {
            _permit: slots.clone().acquire_owned().await.expect("the semaphore is never closed"),
            admission: self.clone(),
        }
    }
}
