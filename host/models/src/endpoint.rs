//! A provider's address, and the HTTP client that sends to it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use calzone_core::{Remedy, Result, err, limits};
use reqwest::header::{HeaderName, HeaderValue};
use rig_core::ProviderError;
use rig_core::driver::{Exchange, Model, Opening, Transport};
use rig_core::wire::{Encoded, Wire};

use crate::setup::{Setup, silence, without_password};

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
                .read_timeout(self.silence)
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
