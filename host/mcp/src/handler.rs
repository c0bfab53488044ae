//! What a server sends of its own accord.
#![expect(deprecated, reason = "servers of older revisions still log through the protocol")]

use std::sync::Arc;

use calzone_core::text;
use parking_lot::Mutex;
use rmcp::model::{
    ClientConfig, ElicitRequestParams, ElicitResult, LoggingMessageNotificationParam, ProgressNotificationParam,
    ProgressToken, ProtocolVersion,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use serde_json::json;
use tokio::sync::{Notify, mpsc, oneshot};

use crate::{Happening, Log, inquiry};

pub struct Handler {
    pub log: Log,
    pub tools_changed: Arc<Notify>,
    /// The calls that are under way, oldest first.
    pub calls: Arc<Mutex<Vec<Listener>>>,
}

pub struct Listener {
    /// Absent while its request is on its way out.
    pub token: Option<ProgressToken>,
    pub happenings: mpsc::Sender<Happening>,
    pub inquiries: usize,
}

impl Handler {
    pub fn new(log: Log) -> Self {
        Self { log, tools_changed: Arc::default(), calls: Arc::default() }
    }
}

impl ClientHandler for Handler {
    /// No roots, since a server's folders are its grants. No sampling, since it would spend the user's model.
    fn get_info(&self) -> ClientConfig {
        let config = json!({
            "protocolVersion": ProtocolVersion::LATEST_WITH_INITIALIZE,
            "capabilities": { "elicitation": { "form": {}, "url": {} } },
            "clientInfo": { "name": "calzone", "title": "Calzone", "version": env!("CARGO_PKG_VERSION") },
        });
        serde_json::from_value(config).unwrap_or_default()
    }

    /// Such a request doesn't say which call it is for. It goes to the oldest of those that have had the fewest.
    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let inquiry = inquiry::of(&json!(request)).map_err(|error| ErrorData::invalid_params(error.message, None))?;
        let (answer, answered) = oneshot::channel();
        if let Some(call) = self.calls.lock().iter_mut().min_by_key(|call| call.inquiries) {
            call.inquiries += 1;
            let _ = call.happenings.try_send(Happening::Inquiry(inquiry, answer));
        } else {
            drop(answer);
        }
        let answer = answered.await.unwrap_or_else(|_| json!({ "action": "cancel" }));
        serde_json::from_value(answer).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn on_progress(&self, it: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        let amount = it.total.map_or_else(|| it.progress.to_string(), |total| format!("{} of {total}", it.progress));
        let words =
            it.message.map_or_else(|| amount.clone(), |words| format!("{} ({amount})", text::line(&words, 200)));
        // Some room is left for an inquiry.
        let is_it =
            |call: &&Listener| call.token.as_ref() == Some(&it.progress_token) && call.happenings.capacity() > 8;
        self.calls.lock().iter().find(is_it).inspect(|call| drop(call.happenings.try_send(Happening::Progress(words))));
    }

    async fn on_logging_message(&self, it: LoggingMessageNotificationParam, _: NotificationContext<RoleClient>) {
        (self.log)(it.data.as_str().map_or_else(|| it.data.to_string(), str::to_owned));
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.tools_changed.notify_one();
    }
}
