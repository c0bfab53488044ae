//! Doing a request's work once, however often it is sent with the same `Idempotency-Key`.

use std::sync::Arc;

use calzone_core::{Code, Error, Event, Principal, RequestKey, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Engine;
use crate::open_thread::Pen;

/// A request holds the lock for its key's first byte, so that a repeat which overtakes it waits for its answer.
pub struct KeyLocks([tokio::sync::Mutex<()>; 256]);

impl Default for KeyLocks {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Default::default()))
    }
}

impl Engine {
    /// Gives the first answer to this key, or else that of `work`, which must store a receipt together with what it does.
    pub(crate) async fn once<T, F>(
        self: &Arc<Self>,
        key: Option<RequestKey>,
        work: impl FnOnce(Arc<Self>) -> F + Send + 'static,
    ) -> Result<T>
    where
        T: DeserializeOwned + Send + 'static,
        F: Future<Output = Result<T>> + Send,
    {
        let engine = self.clone();
        // In a task of its own, so that the work is not left half done, nor the lock given up, if the client goes away.
        let task = tokio::spawn(async move {
            let Some(key) = key else { return work(engine).await };
            let _turn = engine.key_locks.0[usize::from(key.key.0[0])].lock().await;
            match engine.store.receipt(key.key).await? {
                None => work(engine.clone()).await,
                Some(first) if first.of == key => serde_json::from_value(first.answer).map_err(Error::internal),
                Some(_) => Err(Code::Conflict
                    .because("That Idempotency-Key was already used for another request.")
                    .hint("Give each request a key of its own.")),
            }
        });
        task.await.map_err(Error::internal)?
    }
}

impl Pen<'_> {
    pub fn put_receipt(&mut self, key: Option<RequestKey>, answer: impl Serialize) {
        if let Some(key) = key {
            self.put(None, Principal::User, Event::Received { receipt: Box::new(key.answered(answer)) });
        }
    }
}
