//! A run that can't store a value waits for room, as the journal's writer does for an entry.

use std::sync::Arc;
use std::time::{Duration, Instant};

use calzone_core::{Code, Error, Result};
use calzone_sandbox::blocking;
use calzone_store::Blobs;

use crate::Engine;

const RETRY: Duration = Duration::from_secs(1);
/// A run that still waits has said so again by then.
const FORGOTTEN: Duration = Duration::from_secs(3);

impl Engine {
    /// Why all work is paused, or some of it.
    pub fn trouble(&self) -> Option<Error> {
        self.store.trouble().or_else(|| self.short_of_room.lock().clone().map(|(_, error)| error))
    }

    /// Why no request that adds to a journal can succeed just now.
    pub fn require_writable(&self) -> Result<()> {
        self.store.trouble().map_or(Ok(()), Err)
    }

    pub(crate) async fn with_room<T: Send + 'static>(
        &self,
        store: impl Fn(&Blobs) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let store = Arc::new(store);
        loop {
            let (store, blobs) = (store.clone(), self.store.blobs.clone());
            match blocking(move || store(&blobs)).await {
                Err(error) if error.code == Code::Unwritable => self.wait_for_room(error).await,
                stored => return stored,
            }
        }
    }

    /// Returns when it is time to try again.
    pub(crate) async fn wait_for_room(&self, cause: Error) {
        let error = Code::Unwritable.because(format!("A run is paused. {}", cause.message));
        let error = error.hint("Free some space on the disk of the data folder, and it goes on by itself.");
        if self.short_of_room.lock().replace((Instant::now(), error)).is_none() {
            tracing::error!(cause = cause.message, "A run waits for room on the disk.");
            self.store.announce();
        }
        let (short_of_room, announce) = (self.short_of_room.clone(), self.store.announcer());
        tokio::spawn(async move {
            tokio::time::sleep(FORGOTTEN).await;
            short_of_room.lock().take_if(|(since, _)| since.elapsed() >= FORGOTTEN).inspect(|_| announce());
        });
        tokio::time::sleep(RETRY).await;
    }
}
