//! OpenRouter, through its dialect of Chat Completions. It reports what each answer cost.

use async_trait::async_trait;
use calzone_core::{Price, Result};
use rig_core::completion::CacheRetention;
use rig_core::providers::openai::wire::{OPENROUTER, OpenAIConfig};

use super::Provider;
use crate::endpoint::Endpoint;
use crate::lookup::{allows, names};
use crate::setup::{ADDRESS, Field, Kind, Setup};
use crate::wire::Attempt;
use crate::wire::sending::Splicing;
use crate::{Facts, Fault, Reply};

pub static KIND: Kind = Kind {
    id: "openrouter",
    name: "OpenRouter",
    vendor: "openrouter",
    fields: &[
        Field::secret("api_key", "API key", &["OPENROUTER_API_KEY"]),
        Field::REASONING,
        Field::address(&["OPENROUTER_BASE_URL"], "https://openrouter.ai/api/v1"),
        Field::concurrency("16"),
    ],
    needs: &["api_key"],
};

pub fn connect(setup: Setup) -> Result<Box<dyn Provider>> {
    Ok(Box::new(OpenRouter { endpoint: Endpoint::new(setup.get(ADDRESS), &setup)?, setup }))
}

struct OpenRouter {
    endpoint: Endpoint,
    setup: Setup,
}

#[async_trait]
impl Provider for OpenRouter {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        self.setup.require()?;
        let page = self.endpoint.look_up(self.endpoint.get("/models")?.bearer_auth(self.setup.get("api_key"))).await?;
        Ok(names(&[page], "data", "id", |it| allows(&it["supported_parameters"], "tools")))
    }

    async fn ask_about(&self, model: &str, guessed: Facts) -> Result<Facts, Fault> {
        let page = self.endpoint.look_up(self.endpoint.get("/models")?.bearer_auth(self.setup.get("api_key"))).await?;
        let Some(told) = page["data"].as_array().into_iter().flatten().find(|it| it["id"] == model) else {
            return Ok(guessed);
        };
        let facts = guessed.with_limits(&told["context_length"], &told["top_provider"]["max_completion_tokens"]);
        // The prices are for one token, as text. That of a router is -1, since it varies.
        let price = |key: &str| Some(told["pricing"][key].as_str()?.parse::<f64>().ok()? * 1e6).filter(|it| *it >= 0.0);
        let own = Price {
            input: price("prompt"),
            output: price("completion"),
            cache_read: price("input_cache_read"),
            cache_write: price("input_cache_write"),
            window: None,
        };
        Ok(Facts {
            price: own.over(facts.price),
            sees: allows(&told["architecture"]["input_modalities"], "image"),
            must_think: told["reasoning"]["mandatory"].as_bool().unwrap_or(facts.must_think),
            ..facts
        })
    }

    async fn answer(&self, attempt: Attempt<'_, '_>) -> Result<Reply, Fault> {
        self.setup.require()?;
        let config = OpenAIConfig::with_key(&OPENROUTER, self.setup.get("api_key")).with_base_url(&self.endpoint.url);
        let model = config.connect(Splicing(self.endpoint.client()?)).chat(attempt.model);
        let mut options = attempt.facts.options(self.setup.get("reasoning"));
        options.cache = (!attempt.request.tools.is_empty()).then_some(CacheRetention::Short);
        attempt.of(model, &self.endpoint, |request| request.options = options).await
    }
}
