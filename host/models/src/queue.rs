//! Limits how many requests are open at one provider, and lets threads take turns.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

/// One thread's place in the queues. Only one of its requests waits in each queue at a time, so a thread with a hundred
/// requests delays another thread by only one.
pub struct QueueTicket {
    /// Lets a provider send the thread's requests to the machine that has them cached.
    pub(crate) thread: String,
    places: Mutex<HashMap<&'static str, Arc<tokio::sync::Mutex<()>>>>,
    /// Each of the thread's open requests holds a clone.
    open: Arc<()>,
    waited: Mutex<Duration>,
}

impl QueueTicket {
    pub fn of(thread: &calzone_core::ThreadId) -> Self {
        Self { thread: thread.0.clone(), places: Mutex::default(), open: Arc::default(), waited: Mutex::default() }
    }

    /// Returns and resets the time that the thread has spent in a queue with no request open.
    pub fn take_waited(&self) -> Duration {
        std::mem::take(&mut self.waited.lock())
    }
}

pub struct Queue {
    provider: &'static str,
    open: Semaphore,
}

impl Queue {
    pub fn new(provider: &'static str, most: usize) -> Self {
        Self { provider, open: Semaphore::new(most) }
    }

    pub async fn turn(&self, ticket: &QueueTicket) -> (Option<SemaphorePermit<'_>>, Arc<()>) {
        let place = ticket.places.lock().entry(self.provider).or_default().clone();
        let _waiting = place.lock().await;
        let idle_since = (Arc::strong_count(&ticket.open) == 1).then(Instant::now);
        let permit = self.open.acquire().await.ok();
        *ticket.waited.lock() += idle_since.map(|since| since.elapsed()).unwrap_or_default();
        (permit, ticket.open.clone())
    }
}
