//! A provider's address, and the requests to it that are not part of a conversation.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use calzone_core::{Remedy, Result, err, limits};
use futures::StreamExt;
use reqwest::header::{HeaderName, HeaderValue};
use rig_core::ProviderError;
use rig_core::driver::{Exchange, Model, Opening, Transport};
use rig_core::wire::{Encoded, Wire};
use rig_reqwest::ReqwestClient;
use serde_json::Value;

use crate::fault::{ApiError, Fault};
use crate::setup::{Setup, silence};

const LOOKUP_TIME: Duration = Duration::from_secs(10);
const MOST_PAGES: usize = 20;
/// Masking a shorter value would garble the message.
const SHORTEST_MASKED: usize = 6;

pub struct Endpoint {
    pub url: String,
    pub silence: Duration,
    pub remedy: Remedy,
    secrets: Vec<String>,
    /// The client is built on first use, since loading certificates is slow.
    client: OnceLock<Result<reqwest::Client>>,
}

impl Endpoint {
    pub fn new(url: &str, setup: &Setup) -> Result<Self> {
        let url = url.trim_end_matches('/').to_owned();
        Ok(Self { url, silence: silence()?, remedy: setup.remedy(), secrets: setup.secrets(), client: OnceLock::new() })
    }

    pub fn client(&self) -> Result<reqwest::Client> {
        let build = || {
            let invalid = |error: &dyn std::fmt::Display| err!(Invalid, "{} can't be used: {error}.", self.shown());
            let url = reqwest::Url::parse(&self.url).map_err(|error| invalid(&error))?;
            // Redirects are off, since a key in a provider's own header would be sent along.
            let mut client = reqwest::Client::builder()
                .connect_timeout(limits::CONNECT_TIME)
                .redirect(reqwest::redirect::Policy::none());
            if url.scheme() == "http" {
                client = client.tls_certs_only([]);
            }
            // A proxy would be handed the prompt, and could not reach this machine anyway.
            if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
                client = client.no_proxy();
            }
            client.build().map_err(|error| invalid(&error))
        };
        self.client.get_or_init(build).clone()
    }

    pub fn transport(&self) -> Result<ReqwestClient> {
        self.client().map(ReqwestClient::from)
    }

    pub fn shown(&self) -> String {
        without_password(&self.url)
    }

    /// Providers quote the key that they refuse, and the journal must not hold it.
    pub fn masked(&self, said: &str) -> String {
        let secrets = self.secrets.iter().filter(|it| it.len() >= SHORTEST_MASKED);
        secrets.fold(said.to_owned(), |said, secret| said.replace(secret, "[the key]"))
    }

    pub fn get(&self, path: &str) -> Result<reqwest::RequestBuilder> {
        Ok(self.client()?.get(format!("{}{path}", self.url)))
    }

    pub async fn look_up(&self, request: reqwest::RequestBuilder) -> Result<Value, Fault> {
        let lost = |error: reqwest::Error| Fault::unreachable(self, &error.without_url());
        let response = request.timeout(LOOKUP_TIME).send().await.map_err(lost)?;
        let status = response.status();
        let headers = response.headers().clone();
        let mut chunks = response.bytes_stream();
        let mut body = Vec::new();
        while let Some(chunk) = chunks.next().await.filter(|_| body.len() <= limits::MODEL_ANSWER.bytes()) {
            body.extend(chunk.map_err(lost)?);
        }
        if !status.is_success() {
            let body = String::from_utf8_lossy(&body);
            let code = headers.get("x-amzn-errortype").and_then(|it| it.to_str().ok());
            let error = ApiError { status: Some(status.as_u16()), body: &body, code, headers: Some(&headers) };
            return Err(error.fault(self));
        }
        serde_json::from_slice(&body).map_err(|_| {
            let error = err!(Unavailable, "The server at {} did not answer with JSON.", self.shown());
            error.hint("Check its base URL.").into()
        })
    }

    /// Fetches every page of a list. `request` is given the previous page's cursor, which `next` extracts.
    pub async fn pages(
        &self,
        request: impl Fn(Option<&str>) -> Result<reqwest::RequestBuilder>,
        next: impl Fn(&Value) -> Option<&str>,
    ) -> Result<Vec<Value>, Fault> {
        let mut pages = vec![self.look_up(request(None)?).await?];
        while let Some(cursor) = pages.last().and_then(&next).filter(|it| !it.is_empty() && pages.len() < MOST_PAGES) {
            pages.push(self.look_up(request(Some(cursor))?).await?);
        }
        Ok(pages)
    }
}

/// Collects the field `name` from the items in each page's array `list` that pass `is_wanted`.
pub fn names(pages: &[Value], list: &str, name: &str, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let items = pages.iter().filter_map(|page| page[list].as_array()).flatten();
    items.filter(|item| is_wanted(item)).filter_map(|item| Some(item[name].as_str()?.to_owned())).collect()
}

/// Whether a list holds this word. A missing list counts as holding every word.
pub fn allows(list: &Value, word: &str) -> bool {
    list.as_array().is_none_or(|all| all.iter().any(|it| it == word))
}

pub fn without_password(url: &str) -> String {
    match url.rsplit_once('@') {
        Some((start, rest)) => {
            format!("{}{rest}", start.split_inclusive("://").next().filter(|it| it.ends_with("://")).unwrap_or(""))
        }
        None => url.to_owned(),
    }
}

/// A transport that sends the key in this header, and not where rig would put it.
#[derive(Clone)]
pub struct Keyed<T> {
    transport: T,
    header: Arc<(HeaderName, HeaderValue)>,
}

pub fn keyed<W, T>(
    Model { wire, transport }: Model<W, T>,
    name: &'static str,
    key: &str,
) -> Result<Model<W, Keyed<T>>> {
    let mut value = HeaderValue::from_str(key).map_err(calzone_core::Error::internal)?;
    value.set_sensitive(true);
    Ok(Model { wire, transport: Keyed { transport, header: Arc::new((HeaderName::from_static(name), value)) } })
}

impl<W: Wire<Payload = Encoded>, T: Transport<W>> Transport<W> for Keyed<T> {
    fn send(&self, mut payload: Encoded, exchange: Exchange) -> Opening<W::Frame> {
        let request = &mut payload.request;
        request.headers_mut().remove("x-api-key");
        request.headers_mut().insert(self.header.0.clone(), self.header.1.clone());
        match request.uri().to_string().trim_end_matches("&key=").parse() {
            Ok(uri) => *request.uri_mut() = uri,
            Err(error) => return Opening::failed(ProviderError::request(error)),
        }
        self.transport.send(payload, exchange)
    }
}
