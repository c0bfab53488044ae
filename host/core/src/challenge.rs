//! How a client and a server show each other that they know the token, without sending it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Digest;

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    /// A random value that is new for each challenge.
    pub nonce: Digest,
    /// The SHA-256 of three parts in a row: the bytes `client`, the token's SHA-256 and the nonce.
    pub proof: Digest,
}

impl Challenge {
    pub fn new(token: Digest, nonce: Digest) -> Self {
        Self { nonce, proof: proof_for(b"client", token, nonce) }
    }

    pub fn answer(&self, token: Digest) -> Digest {
        proof_for(b"server", token, self.nonce)
    }
}

fn proof_for(role: &[u8; 6], token: Digest, nonce: Digest) -> Digest {
    Digest::of([&role[..], &token.0, &nonce.0].concat())
}
