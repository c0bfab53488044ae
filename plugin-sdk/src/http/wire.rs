//! One request and its response, over `wasi:http`.

use url::Position;
use wasip2::http::outgoing_handler;
use wasip2::http::types::{ErrorCode, Fields, IncomingResponse, Method, OutgoingBody, OutgoingRequest, Scheme};
use wasip2::io::streams::StreamError;

use super::{MOST_BYTES, Parts, Response};
use crate::{Error, FailureKind, Result};

/// `blocking_write_and_flush` takes at most this many bytes at once.
const WRITE: usize = 4096;

pub(super) fn exchange(parts: &Parts) -> Result<Response> {
    let host = &parts.url[Position::BeforeHost..Position::AfterPort];
    let request = outgoing(parts, host)?;
    let body = request.body().expect("the body is taken once");
    let pending = outgoing_handler::handle(request, None).map_err(|code| explain(host, code))?;
    // If the body can't be written, the response says why.
    let stream = body.write().expect("the stream is taken once");
    let _ = parts.body.chunks(WRITE).try_for_each(|chunk| stream.blocking_write_and_flush(chunk));
    drop(stream);
    let _ = OutgoingBody::finish(body, None);

    pending.subscribe().block();
    let response = pending.get().expect("it is ready").expect("the response is taken once");
    let response = response.map_err(|code| explain(host, code))?;
    let as_text =
        |(name, value): (String, Vec<u8>)| (name.to_lowercase(), String::from_utf8_lossy(&value).into_owned());
    let headers = response.headers().entries().into_iter().map(as_text).collect();
    Ok(Response { url: parts.url.clone(), status: response.status(), headers, body: read(&response, host)? })
}

fn outgoing(Parts { method, url, headers, body }: &Parts, host: &str) -> Result<OutgoingRequest> {
    let scheme = match url.scheme() {
        "https" => Scheme::Https,
        "http" => Scheme::Http,
        _ => return Err(Error::invalid(format!("{url} is not an http or https address."))),
    };
    let fields = Fields::new();
    let length = (!body.is_empty() || !matches!(&**method, "GET" | "HEAD"))
        .then(|| ("content-length".to_owned(), body.len().to_string()));
    for (name, value) in headers.iter().filter(|(name, _)| name != "content-length").chain(&length) {
        fields
            .append(name, value.as_bytes())
            .map_err(|_| Error::invalid(format!("The header {name} can't be sent.")))?;
    }
    let request = OutgoingRequest::new(fields);
    let set = request.set_method(&Method::Other(method.clone()));
    let set = set.and(request.set_scheme(Some(&scheme))).and(request.set_authority(Some(host)));
    let set = set.and(request.set_path_with_query(Some(&url[Position::BeforePath..Position::AfterQuery])));
    set.map(|()| request).map_err(|()| Error::invalid(format!("{method} {url} is not a request that can be sent.")))
}

fn read(response: &IncomingResponse, host: &str) -> Result<Vec<u8>> {
    let body = response.consume().expect("the body is taken once");
    let stream = body.stream().expect("the stream is taken once");
    let mut bytes = Vec::new();
    while bytes.len() <= MOST_BYTES {
        match stream.blocking_read(1 << 20) {
            Ok(chunk) => bytes.extend(chunk),
            Err(StreamError::Closed) => return Ok(bytes),
            Err(StreamError::LastOperationFailed(_)) => {
                return Err(Error::failed(format!("The response from {host} broke off.")));
            }
        }
    }
    Err(Error::new(
        FailureKind::Limit,
        format!("The response from {host} is over the limit of {} MiB.", MOST_BYTES >> 20),
    ))
}

fn explain(host: &str, code: ErrorCode) -> Error {
    let why = match code {
        ErrorCode::HttpRequestDenied => {
            return Error::new(FailureKind::Denied, format!("The request to {host} was denied."));
        }
        ErrorCode::DestinationNotFound | ErrorCode::DnsTimeout => "its name was not found".to_owned(),
        ErrorCode::ConnectionRefused => "it took no connection".to_owned(),
        ErrorCode::ConnectionTimeout | ErrorCode::HttpResponseTimeout => "it did not answer in time".to_owned(),
        ErrorCode::TlsCertificateError => "its certificate is not trusted".to_owned(),
        other => format!("{other:?}").replace("ErrorCode::", ""),
    };
    Error::failed(format!("The request to {host} failed: {why}."))
}
