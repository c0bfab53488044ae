//! Google's Gemini API. It caches a repeated prefix by itself.

use async_trait::async_trait;
use calzone_core::Result;
use rig_core::providers::gemini::GeminiConfig;
use serde_json::json;

use super::Provider;
use crate::endpoint::{Endpoint, keyed};
use crate::lookup::{allows, names};
use crate::setup::{ADDRESS, Field, Kind, Setup};
use crate::wire::Attempt;
use crate::{Fault, Reply};

const KEY_HEADER: &str = "x-goog-api-key";

pub static KIND: Kind = Kind {
    id: "gemini",
    name: "Google Gemini",
    vendor: "gcp.gemini",
    fields: &[
        Field::secret("api_key", "API key", &["GEMINI_API_KEY", "GOOGLE_API_KEY"]),
        Field::REASONING,
        Field::address(&["GOOGLE_GEMINI_BASE_URL"], "https://generativelanguage.googleapis.com"),
        Field::concurrency("16"),
    ],
    needs: &["api_key"],
};

pub fn connect(setup: Setup) -> Result<Box<dyn Provider>> {
    let url = setup.get(ADDRESS).trim_end_matches('/').trim_end_matches("/v1beta");
    Ok(Box::new(Gemini { endpoint: Endpoint::new(url, &setup)?, setup }))
}

struct Gemini {
    endpoint: Endpoint,
    setup: Setup,
}

#[async_trait]
impl Provider for Gemini {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        self.setup.require()?;
        let request = |token: Option<&str>| {
            let request = self.endpoint.get("/v1beta/models")?.header(KEY_HEADER, self.setup.get("api_key"));
            Ok(request.query(&[("pageSize", Some("1000")), ("pageToken", token)]))
        };
        let pages = self.endpoint.pages(request, |page| page["nextPageToken"].as_str()).await?;
        let models = names(&pages, "models", "name", |it| allows(&it["supportedGenerationMethods"], "generateContent"));
        Ok(models.iter().map(|name| name.trim_start_matches("models/").to_owned()).collect())
    }

    async fn answer(&self, attempt: Attempt<'_, '_>) -> Result<Reply, Fault> {
        self.setup.require()?;
        let config = GeminiConfig::new("").with_base_url(&self.endpoint.url);
        let model = config.connect(self.endpoint.transport()?).completion(attempt.model.trim_start_matches("models/"));
        let facts = attempt.facts;
        let reasoning = self.setup.get("reasoning");
        // The key goes in a header. rig would put it in the URL, where it would reach proxies' logs.
        let asked = attempt.of(keyed(model, KEY_HEADER, self.setup.get("api_key"))?, &self.endpoint, |request| {
            request.options = facts.options(reasoning);
            request.additional_params = (facts.thinks && reasoning != "off")
                .then(|| json!({ "generationConfig": { "thinkingConfig": { "includeThoughts": true } } }));
        });
        asked.await
    }
}
