//! One request to a server, from its sending to its result.

use std::sync::Arc;

use calzone_core::{Error, Inquiry, limits};
use parking_lot::Mutex;
use rmcp::model::{ClientRequest, ServerResult};
use rmcp::service::{PeerRequestOptions, RequestHandle};
use rmcp::{RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::handler::Listener;
use crate::offer::Method;
use crate::{Connection, Failure, Reply, Tool, failure};

const BUFFERED: usize = 32;

pub enum Happening {
    Progress(String),
    /// An older server asks for input while the call stays open. Dropping the sender tells it there is no answer.
    Inquiry(Inquiry, oneshot::Sender<Value>),
}

pub enum Step {
    Happened(Happening),
    Done(Reply),
    /// A newer server has ended the request, and wants it again with answers. See [`crate::inquiry`].
    InputNeeded(Value),
}

/// A call in progress. Dropping it before its result arrives tells the server to cancel.
pub struct Pending {
    request: Option<RequestHandle<RoleClient>>,
    happenings: mpsc::Receiver<Happening>,
    calls: Arc<Mutex<Vec<Listener>>>,
}

impl Connection {
    /// `resumed` holds the fields that resume an earlier request. For a new request it is `{}`.
    pub async fn call(&self, tool: &Tool, arguments: Value, resumed: Value) -> Result<Pending, Failure> {
        let (method, mut params) = match tool.method {
            Method::Call => ("tools/call", json!({ "name": tool.name, "arguments": arguments })),
            Method::ListResources => ("resources/list", json!({ "cursor": arguments["cursor"] })),
            Method::ReadResource => ("resources/read", json!({ "uri": arguments["uri"] })),
        };
        resumed.as_object().into_iter().flatten().for_each(|(name, value)| params[name] = value.clone());
        let request: ClientRequest =
            serde_json::from_value(json!({ "method": method, "params": params })).map_err(Error::internal)?;

        let (sender, happenings) = mpsc::channel(BUFFERED);
        let calls = self.service.service().calls.clone();
        calls.lock().push(Listener { sent: None, happenings: sender.clone(), inquiries: 0 });
        let mut pending = Pending { request: None, happenings, calls };
        let request =
            self.service.send_cancellable_request(request, PeerRequestOptions::no_options()).await.map_err(failure)?;
        if let Some(listener) = pending.calls.lock().iter_mut().find(|it| it.happenings.same_channel(&sender)) {
            listener.sent = Some((request.id.clone(), request.progress_token.clone()));
        }
        pending.request = Some(request);
        Ok(pending)
    }

    /// Returns the server's URI templates, which a list of resources doesn't include.
    pub async fn templates(&self, tool: &Tool) -> Option<Value> {
        let listed = (tool.method == Method::ListResources).then(|| self.service.list_resource_templates(None))?;
        Some(json!(tokio::time::timeout(limits::CONNECT_TIME, listed).await.ok()?.ok()?.resource_templates))
    }
}

impl Pending {
    /// This method is cancel safe.
    pub async fn next(&mut self) -> Result<Step, Failure> {
        let request = self.request.as_mut().ok_or_else(|| Error::internal("The call has ended."))?;
        let answered = tokio::select! {
            biased;
            answered = &mut request.rx => answered,
            Some(happening) = self.happenings.recv() => return Ok(Step::Happened(happening)),
        };
        self.conclude(answered)
    }

    /// Like `next`, but waits only for the result. Progress and inquiries stay queued.
    pub async fn end(&mut self) -> Result<Step, Failure> {
        let answered = (&mut self.request.as_mut().ok_or_else(|| Error::internal("The call has ended."))?.rx).await;
        self.conclude(answered)
    }

    fn conclude(
        &mut self,
        answered: Result<Result<ServerResult, ServiceError>, oneshot::error::RecvError>,
    ) -> Result<Step, Failure> {
        self.request = None;
        match answered.unwrap_or(Err(ServiceError::TransportClosed)).map_err(failure)? {
            ServerResult::InputRequiredResult(round) => Ok(Step::InputNeeded(json!(round))),
            other => Ok(Step::Done(Reply::of(json!(other))?)),
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.happenings.close();
        self.calls.lock().retain(|call| !call.happenings.is_closed());
        if let Some((request, tasks)) = self.request.take().zip(tokio::runtime::Handle::try_current().ok()) {
            tasks.spawn(request.cancel(Some("The call was stopped.".into())));
        }
    }
}
