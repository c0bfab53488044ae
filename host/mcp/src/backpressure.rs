//! Ends a connection whose server keeps sending requests and never reads the answers, which pile up in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;

const MOST_UNANSWERED: usize = 256;

pub struct BackpressureGuard<T> {
    inner: T,
    unanswered: Arc<AtomicUsize>,
}

impl<T> BackpressureGuard<T> {
    pub fn with(inner: T) -> Self {
        Self { inner, unanswered: Arc::default() }
    }
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for BackpressureGuard<T> {
    type Error = T::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let answered = usize::from(matches!(message, JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)));
        let sending = self.inner.send(message);
        let unanswered = self.unanswered.clone();
        async move {
            sending.await?;
            let _ = unanswered.fetch_update(Relaxed, Relaxed, |it| it.checked_sub(answered));
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let message = self.inner.receive().await?;
        let asked = usize::from(matches!(message, JsonRpcMessage::Request(_)));
        (self.unanswered.fetch_add(asked, Relaxed) < MOST_UNANSWERED).then_some(message)
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.inner.close().await
    }
}
