//! An HTTP client that sends an account's token, and refreshes it only once however many calls find it expired.

use std::collections::HashMap;
use std::sync::Arc;

use futures::TryStreamExt;
use http::{HeaderName, HeaderValue};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::auth::{AuthError, AuthorizationManager};
use rmcp::transport::common::client_side_sse::BoxedSseResponse;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse, StreamableHttpResponseLimits,
};
use tokio::sync::Mutex;

use crate::repair::repaired;

type Headers = HashMap<HeaderName, HeaderValue>;
type Sent<T> = Result<T, StreamableHttpError<reqwest::Error>>;

#[derive(Clone)]
pub struct Bearer {
    pub http: reqwest::Client,
    manager: Arc<Mutex<AuthorizationManager>>,
}

impl Bearer {
    pub fn new(http: reqwest::Client, manager: AuthorizationManager) -> Self {
        Self { http, manager: Arc::new(Mutex::new(manager)) }
    }

    /// Returns `None` if the user must sign in first. `refused` is the token that the server has just rejected.
    pub async fn token(&self, refused: Option<String>) -> Result<Option<String>, AuthError> {
        let manager = self.manager.clone().lock_owned().await;
        let fetch = async move {
            let token = manager.get_access_token().await?;
            if Some(&token) != refused.as_ref() {
                return Ok(token);
            }
            manager.refresh_token().await?;
            manager.get_access_token().await
        };
        // This runs in its own task, since a refresh that is cancelled may have used up the only refresh token.
        match tokio::spawn(fetch).await.map_err(|error| AuthError::InternalError(error.to_string()))? {
            Err(AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_)) => Ok(None),
            token => token.map(Some),
        }
    }

    async fn send<T, F: Future<Output = Sent<T>>>(&self, send: impl Fn(Option<String>) -> F) -> Sent<T> {
        let first = self.token(None).await?;
        let refusal = match send(first.clone()).await {
            Err(refusal @ StreamableHttpError::AuthRequired(_)) if first.is_some() => refusal,
            other => return other,
        };
        match self.token(first.clone()).await? {
            Some(second) if Some(&second) != first.as_ref() => send(Some(second)).await,
            _ => Err(refusal),
        }
    }
}

fn repaired_events(events: BoxedSseResponse) -> BoxedSseResponse {
    let events = events.map_ok(|mut event| {
        event.data = event.data.map(|data| repaired(&data).unwrap_or(data));
        event
    });
    Box::pin(events)
}

impl StreamableHttpClient for Bearer {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Sent<StreamableHttpPostResponse> {
        self.post_message_with_response_limits(uri, message, session, token, headers, Default::default()).await
    }

    async fn post_message_with_response_limits(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
        limits: StreamableHttpResponseLimits,
    ) -> Sent<StreamableHttpPostResponse> {
        let post = |token| {
            self.http.post_message_with_response_limits(
                uri.clone(),
                message.clone(),
                session.clone(),
                token,
                headers.clone(),
                limits,
            )
        };
        Ok(match self.send(post).await? {
            StreamableHttpPostResponse::Sse(events, session) => {
                StreamableHttpPostResponse::Sse(repaired_events(events), session)
            }
            other => other,
        })
    }

    async fn delete_session(&self, uri: Arc<str>, session: Arc<str>, _: Option<String>, headers: Headers) -> Sent<()> {
        self.send(|token| self.http.delete_session(uri.clone(), session.clone(), token, headers.clone())).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Sent<BoxedSseResponse> {
        let most = calzone_core::limits::SERVER_MESSAGE.bytes();
        self.send(|token| {
            self.http.get_stream_with_max_sse_event_size(
                uri.clone(),
                session.clone(),
                last.clone(),
                token,
                headers.clone(),
                most,
            )
        })
        .await
        .map(repaired_events)
    }
}
