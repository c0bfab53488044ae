//! One file for each provider: what it can be told, how its models are listed, and how it is asked.

mod anthropic;
mod bedrock;
mod gemini;
pub mod ollama;
mod openai;
mod openrouter;

use async_trait::async_trait;
use calzone_core::{Result, err};

use crate::setup::Kind;
use crate::wire::Asking;
use crate::{Facts, Fault, Reply};

pub static KINDS: [&Kind; 6] =
    [&anthropic::KIND, &bedrock::KIND, &gemini::KIND, &ollama::KIND, &openai::KIND, &openrouter::KIND];

#[async_trait]
pub trait Provider: Send + Sync {
    async fn list(&self) -> Result<Vec<String>, Fault>;

    /// One attempt.
    async fn answer(&self, asking: Asking<'_, '_>) -> Result<Reply, Fault>;

    /// Corrects what the table says of a model.
    async fn facts(&self, _model: &str, listed: Facts) -> Result<Facts, Fault> {
        Ok(listed)
    }

    /// The model to use when the user has named none. Nothing that costs money is chosen unasked.
    async fn own_choice(&self) -> Result<String> {
        Err(err!(Unavailable, "No model is set."))
    }
}
