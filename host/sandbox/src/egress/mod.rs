//! The only way from a guest to the network: one HTTP request to a host that the [`Egress`] lets through.
//!
//! A name is looked up only once it is granted, and the connection goes to the very address that
//! was checked. No connection is shared and no redirect is followed here, so a guest that follows
//! one comes through again.

pub(crate) mod dial;
mod secrets;

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use calzone_core::{Destination, limits};
use http::header::{HOST, LOCATION};
use http::uri::Scheme;
use http::{Method, Request, Response};
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use tokio::sync::OwnedSemaphorePermit;
use wasmtime_wasi_http::{Error, WasiBody};

pub use secrets::Credential;

/// What a tool's requests need from the engine.
#[async_trait]
pub trait Egress: Send + Sync {
    fn may_name(&self, to: &Destination) -> bool;
    /// Whether to ask `may_send`. A request then waits for the start of its body.
    fn judges_contents(&self) -> bool;
    /// Whether what the request holds may leave, were its host granted. Asked before the name is looked up, which could
    /// tell a secret by itself.
    async fn may_send(&self, to: &Destination, request: &Outgoing) -> bool;
    /// Hears where the answer to a request for `address` sends its reader on to.
    fn was_redirected(&self, address: &str, location: &str);
    /// Asked for each address that the name has, until one may be dialled and answers.
    fn may_dial(&self, to: &Destination, address: IpAddr) -> bool;
    /// Hears that none of the name's addresses may be dialled, this one being the first.
    fn was_kept_from(&self, to: &Destination, address: IpAddr);
    /// Returns once the call's intent is on record, with the secrets to add. Absent if the request may not go.
    async fn depart(&self, to: &Destination) -> Option<Vec<Credential>>;
    /// In a rehearsal, the status and body that stand in for the network.
    fn stand_in(&self, url: &str) -> Option<(u16, String)>;
}

/// A request as the guest wrote it, without any secret.
pub struct Outgoing {
    pub method: Method,
    pub address: String,
    pub headers: http::HeaderMap,
    /// Its start, which is longer than a card shows if there is more.
    pub body: Bytes,
}

pub type Connection = Box<dyn Future<Output = Result<(), Error>> + Send>;

/// The connection must be polled for as long as the response is read. It holds `turn`.
pub async fn send(
    egress: Arc<dyn Egress>,
    mut request: Request<WasiBody>,
    turn: OwnedSemaphorePermit,
) -> Result<(Response<WasiBody>, Connection), Error> {
    let uri = request.uri().clone();
    let authority = uri.authority().filter(|it| !it.as_str().contains('@')).ok_or(Error::HttpRequestUriInvalid)?;
    let to = Destination::new(authority.host(), authority.port_u16(), uri.scheme() == Some(&Scheme::HTTPS));
    let to = to.ok_or(Error::HttpRequestUriInvalid)?;
    // The one opens a tunnel to anywhere, and the other hands a request back with its secrets.
    if [Method::CONNECT, Method::TRACE].iter().any(|it| it.as_str().eq_ignore_ascii_case(request.method().as_str())) {
        return Err(Error::HttpRequestMethodInvalid);
    }
    let is_granted = egress.may_name(&to);
    let address = uri.to_string();
    if egress.judges_contents() {
        let body = peek(request.body_mut()).await?;
        let headers = request.headers().clone();
        let outgoing = Outgoing { method: request.method().clone(), address: address.clone(), headers, body };
        egress.may_send(&to, &outgoing).await.then_some(()).ok_or(Error::HttpRequestDenied)?;
    }
    if !is_granted {
        return Err(Error::HttpRequestDenied);
    }
    if let Some((status, body)) = egress.stand_in(&address) {
        // Read, so that the guest can finish writing, and not kept, since it may have no end.
        while let Some(Ok(_)) = request.body_mut().frame().await {}
        let response = Response::builder().status(status).body(Full::from(body).map_err(Error::from).boxed_unsync());
        return Ok((response.map_err(|_| Error::HttpProtocolError)?, Box::new(async { Ok(()) })));
    }
    let addresses = dial::resolve(&to).await?;
    let allowed: Vec<IpAddr> = addresses.iter().copied().filter(|address| egress.may_dial(&to, *address)).collect();
    if allowed.is_empty() {
        addresses.first().inspect(|first| egress.was_kept_from(&to, **first));
        return Err(Error::HttpRequestDenied);
    }
    let credentials = egress.depart(&to).await.ok_or(Error::HttpRequestDenied)?;

    let usual_port = to.port == if to.secure { 443 } else { 80 };
    let host = if usual_port { to.host.to_string() } else { format!("{}:{}", to.host, to.port) };
    request.headers_mut().insert(HOST, host.try_into().map_err(|_| Error::HttpRequestUriInvalid)?);
    let mut target = uri.path_and_query().map_or("/", |it| it.as_str()).to_owned();
    // A target that starts otherwise could name another site to a server that has many.
    if !target.starts_with('/') {
        target.insert(0, '/');
    }
    let mask = secrets::add(&credentials, request.headers_mut(), &mut target)?;
    *request.uri_mut() = target.try_into().map_err(|_| Error::HttpRequestUriInvalid)?;

    let connected = tokio::time::timeout(limits::CONNECT_TIME, dial::connect(&to, &allowed)).await;
    let (mut sender, connection) = connected.map_err(|_| Error::ConnectionTimeout)??;
    let connection = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(async move {
        let _turn = turn;
        connection.await
    }));
    let answered = tokio::time::timeout(limits::RESPONSE_TIME, sender.send_request(request)).await;
    let response =
        answered.map_err(|_| Error::HttpResponseTimeout)??.map(|body| body.map_err(Error::from).boxed_unsync());
    let response = mask.over(response)?;
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
    location.and_then(|it| it.to_str().ok()).inspect(|it| egress.was_redirected(&address, it));
    Ok((response, Box::new(async { Ok(connection.await.unwrap_or(Ok(()))?) })))
}

/// Gives the start of a body, and leaves the body as it was.
async fn peek(body: &mut WasiBody) -> Result<Bytes, Error> {
    let mut start = Vec::new();
    let mut frames = Vec::new();
    while start.len() <= limits::SHOWN_BODY.bytes() {
        let next = tokio::time::timeout(limits::RESPONSE_TIME, body.frame()).await;
        let Some(frame) = next.map_err(|_| Error::ConnectionWriteTimeout)?.transpose()? else { break };
        // Trailers could carry data too, so they count as a body.
        start.extend_from_slice(frame.data_ref().map_or(b"[trailers]", |data| data));
        frames.push(Ok(frame));
    }
    *body = match frames.is_empty() {
        true => http_body_util::Empty::new().map_err(Error::from).boxed_unsync(),
        false if start.len() <= limits::SHOWN_BODY.bytes() => {
            StreamBody::new(futures::stream::iter(frames)).boxed_unsync()
        }
        false => {
            let rest = BodyStream::new(std::mem::take(body));
            StreamBody::new(futures::StreamExt::chain(futures::stream::iter(frames), rest)).boxed_unsync()
        }
    };
    Ok(start.into())
}
