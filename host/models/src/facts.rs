//! What is known about a model. The built-in table is rig's, which comes from models.dev.

use calzone_core::{Price, limits};
use rig_core::catalog::{Catalog, ModelSpec};
use rig_core::completion::{Effort, GenerationOptions, OnUnsupported, Reasoning};
use rig_core::providers::anthropic::completion::claude_spec;
use rig_core::providers::registry::ProviderId;

use crate::setup::Kind;

pub const PDF: &str = "application/pdf";
/// A PDF of this size stays under every provider's limit for a whole request, even after encoding.
const PDF_BYTES: u64 = 14_000_000;
/// Some providers count the requested output limit against the context window and the rate limit.
const MOST_OUTPUT: u64 = 32_000;
const ASSUMED_OUTPUT: u64 = 8192;

#[derive(Clone)]
pub struct Facts {
    pub price: Price,
    /// Whether the model takes pictures. An unknown model is assumed to.
    pub sees: bool,
    /// The size of the largest PDF that the model takes directly.
    pub pdf_bytes: u64,
    pub(crate) thinks: bool,
    pub(crate) spec: Option<&'static ModelSpec>,
}

impl Facts {
    pub(crate) fn listed(kind: &Kind, model: &str) -> Self {
        // A Bedrock ARN ends in the model's id.
        let id = if model.starts_with("arn:") { model.rsplit('/').next().unwrap_or(model) } else { model };
        let spec = ProviderId::catalog(kind.vendor).and_then(|vendor| Catalog::builtin().find(vendor, id));
        let spec = spec.or_else(|| id.contains("anthropic.").then(|| claude_spec(id)).flatten());
        Self {
            price: spec.map(price_of).unwrap_or_default(),
            sees: spec.is_none_or(|it| it.input.image),
            // OpenAI accepts PDFs for every model that takes pictures, although the table doesn't say so.
            pdf_bytes: spec
                .filter(|it| it.input.pdf || (it.input.image && kind.id == "openai"))
                .map_or(0, |_| PDF_BYTES),
            thinks: spec.is_some_and(|it| it.reasoning.supported),
            spec,
        }
    }

    pub(crate) fn takes(&self, (media_type, bytes): &(String, std::sync::Arc<[u8]>)) -> bool {
        if media_type == PDF { bytes.len() as u64 <= self.pdf_bytes } else { self.sees }
    }

    pub fn window(&self) -> u64 {
        self.price.window.unwrap_or(limits::ASSUMED_WINDOW).max(*limits::WINDOWS.start())
    }

    /// Returns the output limit in tokens, for the providers that require one.
    pub(crate) fn most_output(&self) -> u64 {
        let own = self.spec.and_then(|it| it.max_output_tokens).map_or(ASSUMED_OUTPUT, u64::from);
        own.min(MOST_OUTPUT).min(self.window() / 4)
    }

    /// Converts the user's `reasoning` setting to what this model takes: a level, a token budget or nothing.
    pub(crate) fn options(&self, reasoning: &str) -> GenerationOptions {
        let options = GenerationOptions::default().on_unsupported(OnUnsupported::Ignore);
        let (effort, tokens) = match reasoning {
            "low" => (Effort::Low, 2048),
            "medium" => (Effort::Medium, 8192),
            "high" => (Effort::High, 20_000),
            "off" => return options.reasoning(Reasoning::Off),
            _ => return options,
        };
        match self.spec.map(|it| &it.reasoning).filter(|it| it.levels.is_empty()).and_then(|it| it.budget.as_ref()) {
            Some(range) => {
                let tokens = tokens.min(self.most_output() as u32 * 3 / 4).clamp(*range.start(), *range.end());
                options.reasoning(Reasoning::Budget { tokens })
            }
            None => options.reasoning(effort),
        }
    }
}

pub fn price_of(spec: &ModelSpec) -> Price {
    let pricing = spec.pricing.as_ref();
    Price {
        input: pricing.map(|it| it.input),
        output: pricing.map(|it| it.output),
        cache_read: pricing.and_then(|it| it.cache_read),
        cache_write: pricing.and_then(|it| it.cache_write),
        window: spec.context_window.map(u64::from).filter(|tokens| *tokens > 0),
    }
}
