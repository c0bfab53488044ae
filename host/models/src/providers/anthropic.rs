//! Anthropic's Messages API, and the servers that speak it.

use async_trait::async_trait;
use calzone_core::Result;
use rig_core::providers::anthropic::wire::{AnthropicConfig, ToolInputStreaming, normalize_base_url};

use super::Provider;
use crate::endpoint::{Endpoint, keyed};
use crate::facts::PDF_BYTES;
use crate::lookup::names;
use crate::setup::{ADDRESS, Field, Kind, Setup};
use crate::wire::Attempt;
use crate::wire::sending::Splicing;
use crate::{Facts, Fault, Reply};

pub static KIND: Kind = Kind {
    id: "anthropic",
    name: "Anthropic",
    vendor: "anthropic",
    fields: &[
        Field::secret("api_key", "API key", &["ANTHROPIC_API_KEY"]),
        Field::REASONING,
        Field::address(&["ANTHROPIC_BASE_URL"], "https://api.anthropic.com"),
        Field {
            help: "For a gateway that wants one. It is sent in place of the API key.",
            is_advanced: true,
            ..Field::secret("auth_token", "Bearer token", &["ANTHROPIC_AUTH_TOKEN"])
        },
        Field::concurrency("16"),
    ],
    needs: &["api_key", "auth_token", ADDRESS],
};

pub fn connect(setup: Setup) -> Result<Box<dyn Provider>> {
    Ok(Box::new(Anthropic { endpoint: Endpoint::new(&normalize_base_url(setup.get(ADDRESS)), &setup)?, setup }))
}

struct Anthropic {
    endpoint: Endpoint,
    setup: Setup,
}

impl Anthropic {
    /// Local servers need no key, but some still require the header.
    fn header(&self) -> (&'static str, String) {
        match self.setup.given("auth_token") {
            Some(token) => ("authorization", format!("Bearer {token}")),
            None => ("x-api-key", self.setup.given("api_key").unwrap_or("none").to_owned()),
        }
    }

    fn get(&self, path: &str) -> Result<reqwest::RequestBuilder> {
        let (name, key) = self.header();
        Ok(self.endpoint.get(path)?.header(name, key).header("anthropic-version", AnthropicConfig::new("").version))
    }
}

#[async_trait]
impl Provider for Anthropic {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        self.setup.require()?;
        let request =
            |after: Option<&str>| Ok(self.get("/v1/models")?.query(&[("limit", Some("1000")), ("after_id", after)]));
        let pages = self.endpoint.pages(request, |page| page["last_id"].as_str().filter(|_| page["has_more"] == true));
        Ok(names(&pages.await?, "data", "id", |_| true))
    }

    async fn ask_about(&self, model: &str, guessed: Facts) -> Result<Facts, Fault> {
        let told = self.endpoint.look_up(self.get(&format!("/v1/models/{model}"))?).await?;
        let can = |what: &str| told.pointer(&format!("/capabilities/{what}/supported")).and_then(|it| it.as_bool());
        let facts = guessed.with_limits(&told["max_input_tokens"], &told["max_tokens"]);
        Ok(Facts {
            sees: can("image_input").unwrap_or(facts.sees),
            pdf_bytes: can("pdf_input").map_or(facts.pdf_bytes, |it| if it { PDF_BYTES } else { 0 }),
            thinks_adaptively: can("thinking/types/adaptive").unwrap_or(facts.thinks_adaptively),
            must_think: can("thinking/types/disabled").map_or(facts.must_think, |it| !it),
            ..facts
        })
    }

    async fn answer(&self, attempt: Attempt<'_, '_>) -> Result<Reply, Fault> {
        self.setup.require()?;
        let config = AnthropicConfig::new("").with_base_url(&self.endpoint.url);
        let mut model = config.connect(Splicing(self.endpoint.client()?)).completion(attempt.model);
        // Writing to the cache costs extra, and a request without tools is never sent again.
        model.wire.prompt_caching = !attempt.request.tools.is_empty();
        if self.setup.given(ADDRESS).is_some() {
            model.wire.tool_input_streaming = ToolInputStreaming::Off;
        }
        let (name, key) = self.header();
        let facts = attempt.facts;
        let asked = attempt.of(keyed(model, name, &key)?, &self.endpoint, |request| {
            request.max_tokens = Some(facts.most_output());
            request.options = facts.options(self.setup.get("reasoning"));
            request.additional_params = facts.claudes_thinking(self.setup.get("reasoning"));
            // Anthropic's structured output refuses many valid schemas. The prompt states it, and the gate checks.
            request.output_schema = None;
        });
        asked.await
    }
}
