//! A plugin from a URL.

use calzone_core::limits::{self, Size};
use calzone_core::{Error, Result, err, text};
use futures::{Stream, StreamExt};
use reqwest::Url;
use reqwest::redirect::{Attempt, Policy};

use crate::files::too_large;
use crate::source::{Progress, is_safe};

const MOST_REDIRECTS: usize = 10;

/// Builds a client that never follows a redirect from HTTPS to plain HTTP, or to plain HTTP on another machine.
pub fn client() -> Result<reqwest::Client> {
    let follow = |attempt: Attempt<'_>| {
        let was_secure = attempt.previous().iter().any(|url| url.scheme() == "https");
        match attempt.url() {
            _ if attempt.previous().len() > MOST_REDIRECTS => attempt.error("it redirects too often"),
            next if is_safe(next) && (next.scheme() == "https" || !was_secure) => attempt.follow(),
            _ => attempt.error("it redirects to an address that is not https"),
        }
    };
    let client = reqwest::Client::builder().redirect(Policy::custom(follow)).user_agent("Calzone");
    client.connect_timeout(limits::CONNECT_TIME).build().map_err(Error::internal)
}

pub async fn get(url: Url, progress: Progress<'_>) -> Result<Vec<u8>> {
    let response = client()?.get(url.clone()).send().await.map_err(|error| failed(&error))?;
    if !response.status().is_success() {
        return Err(err!(Unavailable, "{url} answered {}.", response.status()).hint("Check the address."));
    }
    collect(response.content_length(), response.bytes_stream(), limits::ARCHIVE, progress).await
}

pub async fn collect<B: AsRef<[u8]>, E: std::error::Error>(
    length: Option<u64>,
    chunks: impl Stream<Item = Result<B, E>>,
    limit: Size,
    progress: Progress<'_>,
) -> Result<Vec<u8>> {
    let mut chunks = std::pin::pin!(chunks);
    let mut bytes = Vec::new();
    while length <= Some(limit.0) && bytes.len() <= limit.bytes() {
        progress(bytes.len() as u64, length);
        match chunks.next().await {
            Some(chunk) => bytes.extend_from_slice(chunk.map_err(|error| failed(&error))?.as_ref()),
            None => return Ok(bytes),
        }
    }
    Err(too_large("The download", limit))
}

pub fn root_cause(error: &dyn std::error::Error) -> String {
    text::line(&calzone_core::root_cause(error).to_string(), 400)
}

fn failed(error: &dyn std::error::Error) -> Error {
    err!(Unavailable, "The download failed: {}.", root_cause(error)).hint("Check the address, and try again.")
}
