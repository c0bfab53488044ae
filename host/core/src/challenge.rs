//! How a client and a server show each other that they know the token, without sending it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Digest;

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    /// Random, and new each time.
    pub nonce: Digest,
    /// The SHA-256 of the bytes of `client`, of the token's SHA-256 and of the nonce.
    pub proof: Digest,
}

impl Challenge {
    pub fn new(token: Digest, nonce: Digest) -> Self {
        Self { nonce, proof: signed(b"client", token, nonce) }
    }

    pub fn answer(&self, token: Digest) -> Digest {
        signed(b"server", token, self.nonce)
    }
}

fn signed(role: &[u8; 6], token: Digest, nonce: Digest) -> Digest {
    Digest::of([&role[..], &token.0, &nonce.0].concat())
}
