//! OpenAI's Chat Completions, and the many servers that speak it.

use std::time::Duration;

use async_trait::async_trait;
use calzone_core::Code;
use rig_core::message::Origin;
use rig_core::providers::openai::wire::OpenAIConfig;
use rig_reqwest::ReqwestClient;
use serde_json::Value;

use crate::{Endpoint, Fault, LOOKUP_TIME, Listener, Provider, Reply, Request, variable, wire};

const OPENAI: &str = "https://api.openai.com/v1";

pub struct OpenAi {
    endpoint: Endpoint,
    key: Option<String>,
}

impl OpenAi {
    pub fn from_env(silence: Duration) -> Self {
        Self {
            endpoint: Endpoint::new(variable("OPENAI_BASE_URL").as_deref().unwrap_or(OPENAI), silence),
            key: variable("OPENAI_API_KEY"),
        }
    }

    fn is_set_up(&self) -> bool {
        self.key.is_some() || self.endpoint.url != OPENAI
    }

    /// Local servers want no key, but some want the header.
    fn key(&self) -> &str {
        self.key.as_deref().unwrap_or("none")
    }
}

#[async_trait]
impl Provider for OpenAi {
    async fn list(&self) -> Vec<String> {
        let ask = async {
            let client = self.is_set_up().then(|| self.endpoint.client().ok())??;
            let request = client.get(format!("{}/models", self.endpoint.url)).bearer_auth(self.key());
            request.timeout(LOOKUP_TIME).send().await.ok()?.json::<Value>().await.ok()
        };
        let listed = ask.await.unwrap_or_default();
        listed["data"].as_array().into_iter().flatten().filter_map(|it| Some(it["id"].as_str()?.to_owned())).collect()
    }

    async fn answer(&self, model: &str, request: &Request<'_>, listener: Listener<'_>) -> Result<Reply, Fault> {
        if !self.is_set_up() {
            let hint = "Set it, or OPENAI_BASE_URL for another server, and restart Calzone.";
            return Err(Code::Unavailable.because("OPENAI_API_KEY is not set.").hint(hint).into());
        }
        let config = OpenAIConfig::new(self.key()).with_base_url(&self.endpoint.url);
        let chat = config.connect(ReqwestClient::from(self.endpoint.client()?)).chat(model);
        let origin = Origin::new("openai.chat", "openai", model);
        let newest = request.memo.newest(request.messages);
        let stream = newest.after_the_rest(chat).stream(wire::encode(request, &newest, &origin)?);
        wire::collect(stream, request, &origin, &self.endpoint, listener).await
    }
}
