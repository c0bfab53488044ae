//! Ollama, through its native API: only there can the context window be set.

use std::collections::HashMap;
use std::time::Duration;

use async_trait::async_trait;
use calzone_core::{Code, Result};
use parking_lot::Mutex;
use reqwest::StatusCode;
use rig_core::message::Origin;
use rig_core::providers::ollama::OllamaConfig;
use rig_reqwest::ReqwestClient;
use serde_json::{Value, json};

use crate::{Endpoint, Fault, LOOKUP_TIME, Listener, Provider, Reply, Request, number, variable, wire};

/// Ollama sets memory aside for the whole window, and a model's own may need more than a laptop has.
const WIDEST_WINDOW: u64 = 32_768;

pub struct Ollama {
    endpoint: Endpoint,
    widest_window: u64,
    known: Mutex<HashMap<String, Traits>>,
}

#[derive(Clone, Copy)]
struct Traits {
    calls_tools: bool,
    sees: bool,
    window: u64,
}

impl Ollama {
    pub fn from_env(silence: Duration) -> Result<Self> {
        Ok(Self {
            endpoint: Endpoint::new(&address(&variable("OLLAMA_HOST").unwrap_or_default()), silence),
            widest_window: number("OLLAMA_CONTEXT_LENGTH")?.unwrap_or(WIDEST_WINDOW),
            known: Mutex::default(),
        })
    }

    /// The first model that can call tools and runs on this Ollama itself, not in its cloud.
    pub async fn find_model(&self) -> Result<String> {
        let at = self.endpoint.shown();
        let none = |why: String, how: &str| {
            let other = "For another server, set CALZONE_MODEL=openai:NAME with OPENAI_API_KEY or \
                OPENAI_BASE_URL and restart Calzone.";
            let hint = format!("{how} {other} The tidy skill needs no model: calzone run --skill tidy");
            Code::Unavailable.because(format!("No model is set, and {why}.")).hint(hint)
        };
        let Ok((_, tags)) = self.ask("tags", None).await else {
            return Err(none(
                format!("no Ollama answers at {at}"),
                "Install it from https://ollama.com and run `ollama pull qwen3`.",
            ));
        };
        let local = tags["models"].as_array().into_iter().flatten().filter(|model| model["remote_host"].is_null());
        for name in local.filter_map(|model| model["name"].as_str()).collect::<Vec<_>>() {
            if self.traits(name).await.is_ok_and(|traits| traits.calls_tools) {
                return Ok(name.to_owned());
            }
        }
        Err(none(format!("the Ollama at {at} has none that can call tools"), "Run `ollama pull qwen3`."))
    }

    async fn traits(&self, model: &str) -> Result<Traits, Fault> {
        if let Some(traits) = self.known.lock().get(model) {
            return Ok(*traits);
        }
        let (status, shown) = self.ask("show", Some(json!({ "model": model }))).await?;
        if status == StatusCode::NOT_FOUND {
            let error =
                Code::Unavailable.because(format!("The Ollama at {} has no model {model}.", self.endpoint.shown()));
            return Err(error.hint(format!("Run `ollama pull {model}`.")).into());
        }
        let info = &shown["model_info"];
        let own_window =
            info["general.architecture"].as_str().and_then(|it| info[format!("{it}.context_length")].as_u64());
        let traits = Traits {
            // An old Ollama lists none, and says so itself when it is given tools.
            calls_tools: shown["capabilities"].as_array().is_none_or(|all| all.contains(&json!("tools"))),
            sees: shown["capabilities"].as_array().is_some_and(|all| all.contains(&json!("vision"))),
            window: own_window.unwrap_or(u64::MAX).min(self.widest_window),
        };
        if status.is_success() && traits.calls_tools {
            self.known.lock().insert(model.to_owned(), traits);
        }
        Ok(traits)
    }

    async fn ask(&self, route: &str, body: Option<Value>) -> Result<(StatusCode, Value), Fault> {
        let (client, url) = (self.endpoint.client()?, format!("{}/api/{route}", self.endpoint.url));
        let request = body.map_or_else(|| client.get(&url), |body| client.post(&url).json(&body));
        let response = request.timeout(LOOKUP_TIME).send().await;
        let response = response.map_err(|error| Fault::unreachable(self.endpoint.shown(), &error))?;
        Ok((response.status(), response.json().await.unwrap_or_default()))
    }
}

#[async_trait]
impl Provider for Ollama {
    /// Those that can call tools.
    async fn list(&self) -> Vec<String> {
        let tags = self.ask("tags", None).await.map(|(_, tags)| tags).unwrap_or_default();
        let mut able = Vec::new();
        for model in tags["models"].as_array().into_iter().flatten() {
            if let Some(name) = model["name"].as_str()
                && self.traits(name).await.is_ok_and(|traits| traits.calls_tools)
            {
                able.push(name.to_owned());
            }
        }
        able
    }

    async fn answer(&self, model: &str, request: &Request<'_>, listener: Listener<'_>) -> Result<Reply, Fault> {
        let traits = self.traits(model).await?;
        if !traits.calls_tools && !request.tools.is_empty() {
            let error = Code::Unavailable.because(format!("The model {model} can't call tools."));
            return Err(error.hint("Choose one that can, such as qwen3.").into());
        }
        if !traits.sees {
            request.memo.leave_out_pictures();
        }
        let config = OllamaConfig::new().with_base_url(&self.endpoint.url);
        let chat = config.connect(ReqwestClient::from(self.endpoint.client()?)).native_completion(model);
        let origin = Origin::new("ollama.chat", "ollama", model);
        let newest = request.memo.newest(request.messages);
        let mut encoded = wire::encode(request, &newest, &origin)?;
        // By default Ollama drops the start of a long conversation without a word.
        encoded.additional_params = Some(json!({ "num_ctx": traits.window, "truncate": false, "shift": false }));
        wire::collect(newest.after_the_rest(chat).stream(encoded), request, &origin, &self.endpoint, listener).await
    }
}

/// `OLLAMA_HOST` also tells Ollama where to listen, so it may be a bare host, a bare port or `0.0.0.0`.
fn address(setting: &str) -> String {
    let (scheme, rest) = setting.split_once("://").map_or((None, setting), |(scheme, rest)| (Some(scheme), rest));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let colon = authority.rfind(':').filter(|_| !authority.ends_with(']'));
    let (host, port) = authority.split_at(colon.unwrap_or(authority.len()));
    let host = if matches!(host, "" | "0.0.0.0" | "[::]") { "127.0.0.1" } else { host };
    let port = if port.is_empty() && scheme.is_none() { ":11434" } else { port };
    format!("{}://{host}{port}{path}", scheme.unwrap_or("http"))
}

#[test]
fn the_host_setting_is_read_as_ollama_reads_it() {
    for (setting, url) in [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("gpu-box", "http://gpu-box:11434"),
        ("[::1]", "http://[::1]:11434"),
        ("https://example.org/ollama", "https://example.org/ollama"),
        ("http://0.0.0.0:9", "http://127.0.0.1:9"),
    ] {
        assert_eq!(address(setting), url);
    }
}
