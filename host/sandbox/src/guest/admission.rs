//! Admits guests only while the pool has capacity, because wasmtime treats a full pool as an error.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::limits;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore};

/// How long a program must have waited before it is dropped for another. Replay isn't free.
const GRACE: Duration = Duration::from_millis(200);

/// Capacity for some instances, and a way to ask their holders to give it up.
struct Slots {
    free: Arc<Semaphore>,
    wanted: Notify,
}

impl Slots {
    fn new(count: usize) -> Arc<Self> {
        Arc::new(Self { free: Arc::new(Semaphore::new(count)), wanted: Notify::new() })
    }

    async fn take(&self) -> OwnedSemaphorePermit {
        let keep_asking = async {
            loop {
                self.wanted.notify_one();
                tokio::time::sleep(GRACE).await;
            }
        };
        tokio::select! {
            biased;
            permit = self.free.clone().acquire_owned() => permit.expect("the semaphore is never closed"),
            never = keep_asking => never,
        }
    }

    async fn is_wanted(&self) {
        // `Notify` stores a request until someone waits for it, and by then its sender may have been served.
        loop {
            self.wanted.notified().await;
            if self.free.available_permits() == 0 {
                return;
            }
        }
    }
}

pub struct Admission {
    programs: Arc<Slots>,
    /// Tools have their own slots, since programs wait for tools.
    tools: Arc<Slots>,
    memory: Arc<Semaphore>,
}

impl Default for Admission {
    fn default() -> Self {
        let memory = Arc::new(Semaphore::new(limits::SHARED_MEMORY.bytes()));
        Self { programs: Slots::new(limits::PROGRAM_SLOTS), tools: Slots::new(limits::TOOL_SLOTS), memory }
    }
}

/// One run's part of the program slots, so that it can't take them all.
pub struct Share(Arc<Slots>);

impl Default for Share {
    fn default() -> Self {
        Self(Slots::new(limits::PROGRAM_SLOTS_PER_RUN))
    }
}

/// The capacity for one instance.
pub struct Slot {
    /// The memory that guests share beyond what each is assured of. One permit is one byte.
    pub shared_memory: Arc<Semaphore>,
    pub demand: Demand,
    _permits: Vec<OwnedSemaphorePermit>,
}

/// Tells the holder of a slot that another guest needs it.
#[derive(Clone, Default)]
pub struct Demand(Vec<Arc<Slots>>);

impl Demand {
    pub async fn arises(self) {
        tokio::time::sleep(GRACE).await;
        futures::future::select_all(self.0.iter().map(|slots| Box::pin(slots.is_wanted()))).await;
    }
}

impl Admission {
    pub async fn tool(&self) -> Slot {
        self.admit(vec![self.tools.clone()]).await
    }

    pub async fn program(&self, share: &Share) -> Slot {
        self.admit(vec![share.0.clone(), self.programs.clone()]).await
    }

    async fn admit(&self, through: Vec<Arc<Slots>>) -> Slot {
        let mut permits = Vec::new();
        for slots in &through {
            permits.push(slots.take().await);
        }
        Slot { shared_memory: self.memory.clone(), demand: Demand(through), _permits: permits }
    }
}
