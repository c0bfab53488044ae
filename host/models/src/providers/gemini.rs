//! Google's Gemini API. It caches a repeated prefix by itself.

use async_trait::async_trait;
use calzone_core::Result;
use rig_core::completion::{CompletionResponse, FinishReason};
use rig_core::providers::gemini::GeminiConfig;
use serde_json::{Map, json};

use super::Provider;
use crate::endpoint::{Endpoint, keyed};
use crate::lookup::{allows, names};
use crate::setup::{ADDRESS, Field, Kind, Setup};
use crate::wire::Attempt;
use crate::wire::sending::Splicing;
use crate::{Facts, Fault, Reply};

const MOST_CONTINUATIONS: usize = 16;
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

    async fn ask_about(&self, model: &str, guessed: Facts) -> Result<Facts, Fault> {
        let request = self.endpoint.get(&format!("/v1beta/models/{}", model.trim_start_matches("models/")))?;
        let told = self.endpoint.look_up(request.header(KEY_HEADER, self.setup.get("api_key"))).await?;
        let facts = guessed.with_limits(&told["inputTokenLimit"], &told["outputTokenLimit"]);
        Ok(Facts { thinks: told["thinking"].as_bool().unwrap_or(facts.thinks), ..facts })
    }

    /// Gemini may end a long answer with a token. The same request with that token then gives the next part.
    async fn answer(&self, mut attempt: Attempt<'_, '_>) -> Result<Reply, Fault> {
        self.setup.require()?;
        let mut whole = self.part(&mut attempt, None).await?;
        let mut sent = None;
        for _ in 0..MOST_CONTINUATIONS {
            let token = whole.raw["candidates"][0]["continuationToken"].as_str().map(str::to_owned);
            if token.is_none()
                || token == sent
                || whole.finish_reason() != Some(FinishReason::Other("CONTINUATION".into()))
            {
                break;
            }
            let mut next = self.part(&mut attempt, token.as_deref()).await?;
            next.choice.splice(..0, whole.choice);
            next.usage += whole.usage;
            whole = next;
            sent = token;
        }
        attempt.reply(whole, &self.endpoint)
    }
}

impl Gemini {
    async fn part(&self, attempt: &mut Attempt<'_, '_>, token: Option<&str>) -> Result<CompletionResponse, Fault> {
        let config = GeminiConfig::new("").with_base_url(&self.endpoint.url);
        let model =
            config.connect(Splicing(self.endpoint.client()?)).completion(attempt.model.trim_start_matches("models/"));
        let facts = attempt.facts;
        let reasoning = self.setup.get("reasoning");
        let mut extra = Map::from_iter(token.map(|it| ("continuationToken".to_owned(), it.into())));
        if facts.thinks && reasoning != "off" {
            extra.insert("generationConfig".into(), json!({ "thinkingConfig": { "includeThoughts": true } }));
        }
        // The key goes in a header. rig would put it in the URL, where it would reach proxies' logs.
        let model = keyed(model, KEY_HEADER, self.setup.get("api_key"))?;
        let begun = attempt.begin(model, &self.endpoint, |request| {
            request.options = facts.options(reasoning);
            request.additional_params = (!extra.is_empty()).then(|| extra.into());
        });
        attempt.hear(begun?, &self.endpoint).await
    }
}
