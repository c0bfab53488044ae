//! Limits the requests that are open at one provider, and takes threads in turn.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

/// One thread's place in the queues. Only one of its requests stands in each at a time, so a
/// thread with a hundred requests delays another thread by one.
pub struct Seat {
    /// Lets a provider send the thread's requests to the machine that has them cached.
    pub(crate) thread: String,
    places: Mutex<HashMap<&'static str, Arc<tokio::sync::Mutex<()>>>>,
}

impl Seat {
    pub fn of(thread: &calzone_core::ThreadId) -> Self {
        Self { thread: thread.0.clone(), places: Mutex::default() }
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

    pub async fn turn(&self, seat: &Seat) -> Option<SemaphorePermit<'_>> {
        let place = seat.places.lock().entry(self.provider).or_default().clone();
        let _standing = place.lock().await;
        self.open.acquire().await.ok()
    }
}
