//! OpenAI's Responses and Chat Completions, and the many servers that speak one of them.

use async_trait::async_trait;
use calzone_core::Result;
use rig_core::providers::openai::wire::OpenAIConfig;
use serde_json::{Value, json};

use super::Provider;
use crate::endpoint::Endpoint;
use crate::lookup::names;
use crate::setup::{ADDRESS, Field, Kind, Setup};
use crate::wire::Attempt;
use crate::wire::sending::Splicing;
use crate::{Facts, Fault, Reply};

const OPENAI: &str = "https://api.openai.com/v1";
/// OpenAI's list doesn't say what a model is for, so models with these words in their names are left out.
const NOT_FOR_CHAT: [&str; 9] =
    ["embed", "whisper", "tts", "dall-e", "gpt-image", "moderation", "transcribe", "realtime", "sora"];

pub static KIND: Kind = Kind {
    id: "openai",
    name: "OpenAI",
    vendor: "openai",
    fields: &[
        Field::secret("api_key", "API key", &["OPENAI_API_KEY"]),
        Field::REASONING,
        Field { is_advanced: false, ..Field::address(&["OPENAI_BASE_URL"], OPENAI) },
        Field {
            help: "Left unset, Responses for OpenAI itself and Chat Completions for any other address until that asks for Responses.",
            choices: &["responses", "chat"],
            is_advanced: true,
            ..Field::new("api", "API", &["CALZONE_OPENAI_API"])
        },
        Field::concurrency("64"),
    ],
    needs: &["api_key", ADDRESS],
};

pub fn connect(setup: Setup) -> Result<Box<dyn Provider>> {
    Ok(Box::new(OpenAi {
        endpoint: Endpoint::new(setup.get(ADDRESS), &setup)?,
        setup,
        need_responses: Default::default(),
    }))
}

struct OpenAi {
    endpoint: Endpoint,
    setup: Setup,
    /// The models for which this server has refused tools on Chat Completions.
    need_responses: parking_lot::Mutex<Vec<String>>,
}

impl OpenAi {
    /// Local servers need no key, but some still require the header.
    fn key(&self) -> &str {
        self.setup.given("api_key").unwrap_or("none")
    }
}

#[async_trait]
impl Provider for OpenAi {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        self.setup.require()?;
        let page = self.endpoint.look_up(self.endpoint.get("/models")?.bearer_auth(self.key())).await?;
        let mut models = names(&[page], "data", "id", |_| true);
        models.retain(|id| !NOT_FOR_CHAT.iter().any(|sign| id.contains(sign)));
        Ok(models)
    }

    /// vLLM, llama.cpp and some gateways give each model's window in their list. OpenAI itself doesn't.
    async fn ask_about(&self, model: &str, guessed: Facts) -> Result<Facts, Fault> {
        if self.endpoint.url == OPENAI {
            return Ok(guessed);
        }
        let page = self.endpoint.look_up(self.endpoint.get("/models")?.bearer_auth(self.key())).await?;
        let told = page["data"].as_array().into_iter().flatten().find(|it| it["id"] == model).unwrap_or(&Value::Null);
        let places = ["/max_model_len", "/meta/n_ctx", "/context_length", "/context_window"];
        let window = places.iter().find_map(|it| told.pointer(it)).unwrap_or(&Value::Null);
        Ok(guessed.with_limits(window, &Value::Null))
    }

    async fn answer(&self, mut attempt: Attempt<'_, '_>) -> Result<Reply, Fault> {
        self.setup.require()?;
        let client =
            OpenAIConfig::new(self.key()).with_base_url(&self.endpoint.url).connect(Splicing(self.endpoint.client()?));
        let Attempt { model, facts, request, .. } = attempt;
        let is_openai = self.endpoint.url == OPENAI;
        let reasoning = self.setup.given("reasoning");
        let options = reasoning.map(|level| facts.options(level)).unwrap_or_default();
        let mut extra = json!({ "prompt_cache_key": request.ticket.thread });
        let api = self.setup.given("api");
        if api
            .map_or_else(|| !is_openai && !self.need_responses.lock().iter().any(|it| it == model), |api| api == "chat")
        {
            // Other servers may refuse a field that they don't know.
            let asked = attempt.again().of(client.chat(model), &self.endpoint, |request| {
                request.options = options.clone();
                request.additional_params = is_openai.then(|| extra.clone());
            });
            match asked.await {
                Err(fault) if api.is_none() && fault.is_rejected_with(&["/responses", "responses api"]) => {
                    self.need_responses.lock().push(model.to_owned())
                }
                ended => return ended,
            }
        }
        // With `store` off, OpenAI keeps nothing and returns the reasoning encrypted.
        extra["store"] = json!(false);
        // Some accounts are not allowed to ask for a summary, so we ask only if the user has chosen a level.
        if facts.thinks && reasoning.is_some_and(|level| level != "off") {
            extra["reasoning"] = json!({ "summary": "auto" });
        }
        let asked = attempt.of(client.responses(model), &self.endpoint, |request| {
            request.options = options;
            request.additional_params = Some(extra);
        });
        asked.await
    }
}
