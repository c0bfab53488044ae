//! Each provider has one file, with its settings, how its models are listed, and how a request is sent.

mod anthropic;
mod bedrock;
mod gemini;
pub mod ollama;
mod openai;
mod openrouter;

use async_trait::async_trait;
use calzone_core::{Result, err};

use crate::setup::Kind;
use crate::wire::Attempt;
use crate::{Facts, Fault, Reply};

pub static KINDS: [&Kind; 6] =
    [&anthropic::KIND, &bedrock::KIND, &gemini::KIND, &ollama::KIND, &openai::KIND, &openrouter::KIND];

#[async_trait]
pub trait Provider: Send + Sync {
    async fn list(&self) -> Result<Vec<String>, Fault>;

    /// Makes one attempt at a request, without retrying.
    async fn answer(&self, attempt: Attempt<'_, '_>) -> Result<Reply, Fault>;

    /// Corrects what the built-in table says about a model.
    async fn facts(&self, _model: &str, listed: Facts) -> Result<Facts, Fault> {
        Ok(listed)
    }

    /// Picks a model when the user has named none. A model that costs money is never picked this way.
    async fn own_choice(&self) -> Result<String> {
        Err(err!(Unavailable, "No model is set."))
    }
}
