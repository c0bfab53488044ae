//! Makes a request whole on its way out.

use bytes::Bytes;
use futures::{StreamExt, stream};
use rig_bedrock::completion::ConverseRequest;
use rig_core::http_client::{
    BoxedStream, Error, HttpClientExt, LazyBody, MultipartForm, Request, Response, Result, StreamingResponse,
};
use rig_core::wire::{Body, Encoded};
use rig_reqwest::ReqwestClient;

use crate::memo::Splice;

tokio::task_local! {
    /// The splice of the request that this task is sending. rig has no way to pass it on to the HTTP client.
    pub static SPLICE: Splice;
}

/// A request as rig has encoded it.
pub trait Payload {
    fn into_json(self) -> Option<Vec<u8>>;
}

impl Payload for Encoded {
    fn into_json(self) -> Option<Vec<u8>> {
        if let Body::Bytes(body) = self.request.into_body() { Some(body) } else { None }
    }
}

impl Payload for ConverseRequest {
    fn into_json(self) -> Option<Vec<u8>> {
        serde_json::to_vec(&self.body).ok()
    }
}

/// An HTTP client that sends a streamed request in its pieces. So the history is not copied at each step, and no copy of
/// the request is held while the model thinks.
#[derive(Clone)]
pub struct Splicing(pub reqwest::Client);

impl Splicing {
    fn begin(
        &self,
        request: Request<Bytes>,
    ) -> Result<impl Future<Output = reqwest::Result<reqwest::Response>> + use<>> {
        let (head, body) = request.into_parts();
        let pieces = SPLICE.try_with(|it| it.pieces(&body)).map_err(Error::instance)?.map_err(Error::instance)?;
        let (length, body) = body_of(pieces);
        let request = self.0.request(head.method, head.uri.to_string()).headers(head.headers);
        Ok(request.header(http::header::CONTENT_LENGTH, length).body(body).send())
    }
}

/// Returns the length of the pieces, and a body that sends them without joining them.
pub fn body_of(pieces: Vec<Bytes>) -> (usize, reqwest::Body) {
    let length = pieces.iter().map(Bytes::len).sum();
    (length, reqwest::Body::wrap_stream(stream::iter(pieces).map(Ok::<_, std::io::Error>)))
}

async fn streamed(response: reqwest::Response) -> Result<StreamingResponse> {
    let (status, headers) = (response.status(), response.headers().clone());
    if !status.is_success() {
        return Err(Error::non_success_with_details(status, headers, response.text().await.unwrap_or_default()));
    }
    let body: BoxedStream = Box::pin(response.bytes_stream().map(|chunk| chunk.map_err(Error::instance)));
    let mut streamed = Response::new(body);
    *streamed.headers_mut() = headers;
    Ok(streamed)
}

impl HttpClientExt for Splicing {
    fn send<T: Into<Bytes> + Send, U: From<Bytes> + Send + 'static>(
        &self,
        request: Request<T>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        let (client, request) = (ReqwestClient::from(self.0.clone()), request.map(Into::<Bytes>::into));
        async move { client.send(request).await }
    }

    fn send_multipart<U: From<Bytes> + Send + 'static>(
        &self,
        request: Request<MultipartForm>,
    ) -> impl Future<Output = Result<Response<LazyBody<U>>>> + Send + 'static {
        let client = ReqwestClient::from(self.0.clone());
        async move { client.send_multipart(request).await }
    }

    fn send_streaming<T: Into<Bytes> + Send>(
        &self,
        request: Request<T>,
    ) -> impl Future<Output = Result<StreamingResponse>> + Send {
        let sending = self.begin(request.map(Into::into));
        async move { Box::pin(streamed(sending?.await.map_err(Error::instance)?)).await }
    }
}
