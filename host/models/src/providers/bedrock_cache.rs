//! Finishes a request to Bedrock before it is signed: makes it whole, and caches a conversation that holds reasoning.
//!
//! Bedrock refuses a cache point only directly after a reasoning block, but
//! rig leaves out the point at the end of the messages as soon as any of them has one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use aws_runtime::auth::PayloadSigningOverride;
use aws_sdk_bedrockruntime::config::interceptors::BeforeTransmitInterceptorContextMut;
use aws_sdk_bedrockruntime::config::{ConfigBag, Intercept, RuntimeComponents};
use aws_sdk_bedrockruntime::error::BoxError;
use aws_smithy_types::body::SdkBody;
use serde_json::Value;

use crate::wire::sending::{SPLICE, body_of};

#[derive(Clone, Debug, Default)]
pub struct LastCachePoint {
    was_refused: Arc<AtomicBool>,
}

impl LastCachePoint {
    /// Stops adding the point. Returns false if it had stopped already.
    pub fn give_up(&self) -> bool {
        !self.was_refused.swap(true, Ordering::Relaxed)
    }
}

impl Intercept for LastCachePoint {
    fn name(&self) -> &'static str {
        "LastCachePoint"
    }

    fn modify_before_signing(
        &self,
        context: &mut BeforeTransmitInterceptorContextMut<'_>,
        _: &RuntimeComponents,
        config: &mut ConfigBag,
    ) -> Result<(), BoxError> {
        let request = context.request_mut();
        let body = request.body().bytes().unwrap_or_default();
        let with_point = (!self.was_refused.load(Ordering::Relaxed)).then(|| with_last_point(body)).flatten();
        let body = with_point.as_ref().map_or(body, String::as_bytes);
        let (pieces, digest) = SPLICE.try_with(|splice| splice.pieces_with_digest(body))??;
        let (length, whole) = body_of(pieces);
        request.headers_mut().insert("content-length", length.to_string());
        *request.body_mut() = SdkBody::from_body_1_x(whole);
        config.interceptor_state().store_put(PayloadSigningOverride::Precomputed(digest.to_string()));
        Ok(())
    }
}

/// Repeats the system prompt's cache point at the end of the last message. Returns nothing if that is not needed.
fn with_last_point(body: &[u8]) -> Option<String> {
    let text = std::str::from_utf8(body).ok().filter(|it| it.contains("\"reasoningContent\""))?;
    let mut request: Value = serde_json::from_str(text).ok()?;
    let point = request["system"].as_array()?.iter().find(|it| it.get("cachePoint").is_some())?.clone();
    let last = request["messages"].as_array_mut()?.last_mut().filter(|it| it["role"] == "user")?;
    let blocks = last["content"].as_array_mut()?;
    blocks.last().filter(|it| it.get("cachePoint").is_none())?;
    blocks.push(point);
    Some(request.to_string())
}
