//! Does a request's work only once, however often it is sent with the same `Idempotency-Key`.

use std::sync::Arc;

use calzone_core::{Error, RequestKey, Result, err};
use calzone_registry::DataFolder;
use serde::de::DeserializeOwned;

pub struct Receipts {
    data: Arc<DataFolder>,
    /// A request holds the lock for its key's first byte, so that a repeat which overtakes it waits for its answer.
    locks: Box<[tokio::sync::Mutex<()>; 256]>,
}

impl Receipts {
    pub fn new(data: Arc<DataFolder>) -> Self {
        Self { data, locks: Box::new(std::array::from_fn(|_| Default::default())) }
    }

    /// Returns the first answer to this key. If there is none it does `work`, which must store a receipt together with
    /// what it does.
    pub async fn once<T: DeserializeOwned>(
        &self,
        key: Option<RequestKey>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let Some(key) = key else { return work.await };
        let _lock = self.locks[usize::from(key.key.0[0])].lock().await;
        match self.data.store.receipt(key.key).await? {
            None => work.await,
            Some(first) if first.of == key => serde_json::from_value(first.answer).map_err(Error::internal),
            Some(_) => Err(err!(Conflict, "That Idempotency-Key was already used for another request.")
                .hint("Give each request a key of its own.")),
        }
    }
}
