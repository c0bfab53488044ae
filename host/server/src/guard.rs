//! Who may ask. A web page can make a browser call loopback, and DNS rebinding can give that page
//! our origin under another name, so the token is always needed and `Host` and `Origin` are checked.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use calzone_core::{Code, Digest, Result, text};
use subtle::ConstantTimeEq;

use crate::refusal::Refusal;

const SHORTEST_REMOTE_TOKEN: usize = 32;

pub struct Guard {
    /// Hashed, so that comparing takes the same time whatever the length of a guess.
    token: Digest,
    /// Each as its `scheme://authority` and its host.
    origins: Vec<(String, String)>,
    listens_on: IpAddr,
}

impl Guard {
    /// `origins` are the addresses, other than loopback, under which clients reach this server.
    pub fn new(token: &str, listens_on: IpAddr, origins: &[String]) -> Result<Self> {
        if !listens_on.is_loopback() && (token.len() < SHORTEST_REMOTE_TOKEN || origins.is_empty()) {
            let needs =
                format!("a token of {SHORTEST_REMOTE_TOKEN} characters or more, and the address that clients will use");
            let error = Code::Invalid.because(format!("Listening on {listens_on} needs {needs}."));
            return Err(error
                .hint("Set CALZONE_PUBLIC_URL or --allow-origin, and leave CALZONE_TOKEN unset or make it longer."));
        }
        let parse = |origin: &String| {
            let uri: Uri = origin.to_lowercase().parse().ok()?;
            Some((format!("{}://{}", uri.scheme()?, uri.authority()?), uri.host()?.to_owned()))
        };
        let invalid =
            |origin| Code::Invalid.because(format!("{origin} is not an address like https://calzone.example.org."));
        let origins =
            origins.iter().map(|origin| parse(origin).ok_or_else(|| invalid(origin))).collect::<Result<_>>()?;
        Ok(Self { token: Digest::of(token), origins, listens_on })
    }

    fn admit(&self, path: &str, headers: &HeaderMap) -> Result<()> {
        let header = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let foreign = |what: &str, value: &str| {
            let error = Code::Denied.because(format!("The {what} {:?} is not this server's.", text::clip(value, 200)));
            error.hint("If it should be, start Calzone with --allow-origin.")
        };
        let host = header(HOST).unwrap_or_default().to_lowercase();
        if !host.parse::<Authority>().is_ok_and(|authority| !host.contains('@') && self.is_ours(authority.host())) {
            return Err(foreign("Host", &host));
        }
        if let Some(origin) = header(ORIGIN).map(|origin| origin.to_lowercase())
            && origin != format!("http://{host}")
            && !self.origins.iter().any(|(allowed, _)| *allowed == origin)
        {
            return Err(foreign("Origin", &origin));
        }
        let authorization = header(AUTHORIZATION).unwrap_or_default();
        let token = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let is_right = token.is_some_and(|(_, token)| Digest::of(token.trim()).0.ct_eq(&self.token.0).into());
        if is_right || matches!(path, "/" | "/ping") {
            return Ok(());
        }
        let error =
            Code::Unauthorized.because(if token.is_some() { "The token is wrong." } else { "The token is missing." });
        Err(error
            .hint("Send Authorization: Bearer with CALZONE_TOKEN, or else with the file token in the data folder."))
    }

    fn is_ours(&self, host: &str) -> bool {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        address.is_ok_and(|it| it.is_loopback() || it == self.listens_on)
            || host == "localhost"
            || self.origins.iter().any(|(_, allowed)| allowed == host)
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(request.uri().path(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) => Refusal::from(error).into_response(),
    };
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
