//! What lets a client send a request again, after a lost reply, without it happening twice.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Digest;

/// A request that came with an `Idempotency-Key`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RequestKey {
    pub key: Digest,
    /// Of its route and body.
    pub request: Digest,
}

/// Such a request with its answer. It is stored together with what the request did.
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
