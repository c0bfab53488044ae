//! Receipts let a client repeat a request after a lost reply, without the request taking effect twice.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Digest;

/// A request that came with an `Idempotency-Key`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RequestKey {
    pub key: Digest,
    /// The digest of the request's route and body.
    pub request: Digest,
}

/// A request that had an `Idempotency-Key`, with its answer. It is stored together with what the request did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Receipt {
    pub of: RequestKey,
    pub answer: serde_json::Value,
}

impl RequestKey {
    pub fn answered(self, answer: impl Serialize) -> Receipt {
        Receipt { of: self, answer: serde_json::json!(answer) }
    }
}
