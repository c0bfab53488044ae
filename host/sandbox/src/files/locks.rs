//! Serialises changes to one path, across all runs.

use std::sync::Arc;

use calzone_core::lies_within;
use parking_lot::Mutex;
use tokio::sync::Notify;

#[derive(Default)]
pub struct Locks {
    held: Mutex<Vec<String>>,
    released: Notify,
}

/// A lock on some host paths and everything below them.
pub struct Lock {
    locks: Arc<Locks>,
    pub paths: Vec<String>,
}

impl Locks {
    /// Takes all the paths at once, so two changes can't each wait for the other.
    pub async fn take(self: &Arc<Self>, paths: Vec<String>) -> Lock {
        loop {
            let released = self.released.notified();
            if self.try_take(&paths) {
                return Lock { locks: self.clone(), paths };
            }
            released.await;
        }
    }

    fn try_take(&self, paths: &[String]) -> bool {
        let mut held = self.held.lock();
        let in_use = |path: &String| held.iter().any(|it| lies_within(it, path) || lies_within(path, it));
        let free = !paths.iter().any(in_use);
        if free {
            held.extend_from_slice(paths);
        }
        free
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.locks.held.lock().retain(|path| !self.paths.contains(path));
        self.locks.released.notify_waiters();
    }
}
