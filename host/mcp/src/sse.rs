//! The SSE transport of revision 2024-11-05. The first event of its one stream says where to post messages.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use calzone_core::{err, limits};
use eventsource_stream::Eventsource;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, future};
use http::header::{ACCEPT, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use reqwest::{RequestBuilder, Response, Url};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::streamable_http_client::{AuthRequiredError, StreamableHttpError};

use crate::bearer::Bearer;
use crate::repair::repaired;
use crate::{Failure, unavailable};

const BOM: [u8; 3] = [0xef, 0xbb, 0xbf];

pub struct Sse {
    poster: Arc<Poster>,
    endpoint: Url,
    messages: BoxStream<'static, ServerJsonRpcMessage>,
}

struct Poster {
    client: Bearer,
    headers: HeaderMap,
}

impl Poster {
    async fn send(&self, request: impl Fn() -> RequestBuilder) -> io::Result<Response> {
        let with = async |token: &Option<String>| {
            let request = token.iter().fold(request(), RequestBuilder::bearer_auth).headers(self.headers.clone());
            request.send().await.map_err(|error| io::Error::other(error.without_url()))
        };
        let token = self.client.token(None).await.map_err(io::Error::other)?;
        let response = with(&token).await?;
        match response.status() == StatusCode::UNAUTHORIZED && token.is_some() {
            true => with(&self.client.token(token).await.map_err(io::Error::other)?).await,
            false => Ok(response),
        }
    }
}

pub async fn connect(url: Url, headers: HashMap<HeaderName, HeaderValue>, client: Bearer) -> Result<Sse, Failure> {
    let poster = Arc::new(Poster { client, headers: headers.into_iter().collect() });
    let request = || poster.client.http.get(url.clone()).header(ACCEPT, "text/event-stream");
    let response = poster.send(request).await.map_err(|error| unavailable("It can't be reached", &error))?;
    match response.status() {
        StatusCode::UNAUTHORIZED => return Err(Failure::SignIn(challenge_in(&response))),
        status if !status.is_success() => return Err(err!(Unavailable, "It answered {status}.").into()),
        _ => {}
    }

    // The parser would buffer an event of any size, so the bytes are counted here.
    let gathered = Arc::new(AtomicUsize::new(0));
    let counted = gathered.clone();
    let bytes = response.bytes_stream().take_while(move |chunk| {
        let size = chunk.as_ref().map_or(0, |it| it.len());
        future::ready(counted.fetch_add(size, Ordering::Relaxed) + size <= limits::SERVER_MESSAGE.bytes())
    });
    let events = without_bom(bytes).eventsource().scan((), |(), event| future::ready(event.ok()));
    let mut events = events.inspect(move |_| gathered.store(0, Ordering::Relaxed)).boxed();

    let announced = events.by_ref().filter(|event| future::ready(event.event == "endpoint")).next().await;
    let endpoint =
        announced.and_then(|event| url.join(event.data.trim()).ok()).filter(|it| it.origin() == url.origin());
    let endpoint = endpoint.ok_or_else(|| err!(Unavailable, "It named no address of its own to post to."))?;
    let messages = events
        .filter_map(|event| future::ready(serde_json::from_str(&repaired(&event.data).unwrap_or(event.data)).ok()))
        .boxed();
    Ok(Sse { poster, endpoint, messages })
}

fn challenge_in(response: &Response) -> String {
    response.headers().get(WWW_AUTHENTICATE).and_then(|it| it.to_str().ok()).unwrap_or_default().to_owned()
}

/// Strips a leading byte order mark, which may be split across chunks and makes the parser panic.
fn without_bom<B: AsRef<[u8]>, E>(chunks: impl Stream<Item = Result<B, E>>) -> impl Stream<Item = Result<Vec<u8>, E>> {
    let mut has_begun = false;
    chunks.map(move |chunk| {
        let mut bytes = chunk?.as_ref().to_vec();
        bytes.retain(|byte| {
            has_begun = has_begun || !BOM.contains(byte);
            has_begun
        });
        Ok(bytes)
    })
}

impl Transport<RoleClient> for Sse {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let poster = self.poster.clone();
        let endpoint = self.endpoint.clone();
        async move {
            let response = poster.send(|| poster.client.http.post(endpoint.clone()).json(&message)).await?;
            match response.status() {
                StatusCode::UNAUTHORIZED => {
                    // rmcp looks for this error among the sources. It needs a wrapper, as `io::Error` skips its own.
                    let wanted = AuthRequiredError::new(challenge_in(&response));
                    Err(io::Error::other(StreamableHttpError::<io::Error>::AuthRequired(wanted)))
                }
                status if status.is_success() => Ok(()),
                status => Err(io::Error::other(format!("it answered {status}"))),
            }
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        self.messages.next().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.messages = futures::stream::empty().boxed();
        Ok(())
    }
}

#[tokio::test]
async fn a_stream_may_begin_with_a_bom() {
    let whole = "\u{feff}event: endpoint\ndata: /\u{feff}\n\n".as_bytes();
    for size in [1, 2, whole.len()] {
        let chunks = futures::stream::iter(whole.chunks(size).map(Ok::<_, io::Error>));
        let event = std::pin::pin!(without_bom(chunks).eventsource()).next().await.unwrap().unwrap();
        assert_eq!((event.event.as_str(), event.data.as_str()), ("endpoint", "/\u{feff}"));
    }
}
