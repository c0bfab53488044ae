//! Ollama, through its native API, which is the only one that can set the context window.

use async_trait::async_trait;
use calzone_core::{Price, Result, err, limits};
use parking_lot::Mutex;
use rig_core::providers::ollama::OllamaConfig;
use serde_json::json;
use std::collections::HashMap;

use super::Provider;
use crate::endpoint::Endpoint;
use crate::lookup::{allows, names};
use crate::setup::{ADDRESS, Field, Form, Kind, Setup};
use crate::wire::Attempt;
use crate::wire::sending::Splicing;
use crate::{Facts, Fault, Reply};

pub static KIND: Kind = Kind {
    id: "ollama",
    name: "Ollama",
    // The models that the built-in table lists under "ollama" are those of its cloud, not local ones.
    vendor: "",
    fields: &[
        Field { default: Some("127.0.0.1:11434"), ..Field::new(ADDRESS, "Address", &["OLLAMA_HOST"]) },
        Field::REASONING,
        Field {
            help: "In tokens. Ollama sets memory aside for all of it, and a model's own may need more than a laptop has.",
            default: Some("32768"),
            is_advanced: true,
            form: Form::Count(*limits::WINDOWS.start(), *limits::WINDOWS.end()),
            ..Field::new("context_length", "Widest context window", &["OLLAMA_CONTEXT_LENGTH"])
        },
        Field::concurrency("4"),
    ],
    needs: &[],
};

pub fn connect(setup: Setup) -> Result<Box<dyn Provider>> {
    let endpoint = Endpoint::new(&address(setup.get(ADDRESS)), &setup)?;
    Ok(Box::new(Ollama { endpoint, setup, known: Mutex::default() }))
}

struct Ollama {
    endpoint: Endpoint,
    setup: Setup,
    known: Mutex<HashMap<String, Traits>>,
}

#[derive(Clone, Copy)]
struct Traits {
    calls_tools: bool,
    sees: bool,
    thinks: bool,
    window: u64,
}

impl Ollama {
    /// Lists the models that can call tools.
    async fn with_tools(&self, with_cloud: bool) -> Result<Vec<String>, Fault> {
        let tags = self.endpoint.look_up(self.endpoint.get("/api/tags")?).await?;
        let mut models = Vec::new();
        for name in names(&[tags], "models", "name", |it| with_cloud || it["remote_host"].is_null()) {
            models.extend(self.traits(&name).await.is_ok_and(|traits| traits.calls_tools).then_some(name));
        }
        Ok(models)
    }

    async fn traits(&self, model: &str) -> Result<Traits, Fault> {
        if let Some(traits) = self.known.lock().get(model) {
            return Ok(*traits);
        }
        let request = self.endpoint.client()?.post(format!("{}/api/show", self.endpoint.url));
        let shown =
            self.endpoint.look_up(request.json(&json!({ "model": model }))).await.map_err(|fault| match fault {
                Fault::Lasting(error) => {
                    error.hint(format!("If Ollama doesn't have it yet, run `ollama pull {model}`.")).into()
                }
                other => other,
            })?;
        let info = &shown["model_info"];
        let can = &shown["capabilities"];
        let own_window =
            info["general.architecture"].as_str().and_then(|it| info[format!("{it}.context_length")].as_u64());
        let widest = self.setup.get("context_length").parse::<u64>().ok();
        let traits = Traits {
            // An old Ollama lists no capabilities. It reports an error itself if the model can't take tools.
            calls_tools: allows(can, "tools"),
            sees: can.is_array() && allows(can, "vision"),
            thinks: can.is_array() && allows(can, "thinking"),
            window: own_window.into_iter().chain(widest).min().unwrap_or_default(),
        };
        if traits.calls_tools {
            self.known.lock().insert(model.to_owned(), traits);
        }
        Ok(traits)
    }
}

#[async_trait]
impl Provider for Ollama {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        self.with_tools(true).await
    }

    /// Picks the first model that can call tools and runs on this Ollama itself, not in its cloud.
    async fn own_choice(&self) -> Result<String> {
        let at = self.endpoint.shown();
        let (why, how) = match self.with_tools(false).await.map(|models| models.into_iter().next()) {
            Ok(Some(first)) => return Ok(first),
            Ok(None) => (format!("the Ollama at {at} has none that can call tools"), "Run"),
            Err(_) => (format!("no Ollama answers at {at}"), "Install it from https://ollama.com and run"),
        };
        let hint = format!(
            "{how} `ollama pull qwen3`. The tidy skill needs no model. For another provider, set its key, and then choose a default model."
        );
        Err(err!(Unavailable, "No model is set, and {why}.").remedy(hint, calzone_core::Remedy::ChooseModel))
    }

    async fn facts(&self, model: &str, listed: Facts) -> Result<Facts, Fault> {
        let Traits { sees, thinks, window, .. } = self.traits(model).await?;
        let price = Price { input: Some(0.0), output: Some(0.0), window: Some(window), ..Price::default() };
        Ok(Facts { price, sees, thinks, ..listed })
    }

    async fn answer(&self, attempt: Attempt<'_, '_>) -> Result<Reply, Fault> {
        let Attempt { model, facts, request, .. } = attempt;
        if !self.traits(model).await?.calls_tools && !request.tools.is_empty() {
            let error = err!(Unavailable, "The model {model} can't call tools.");
            return Err(error.hint("Choose one that can, such as qwen3.").into());
        }
        // By default Ollama silently drops the start of a long conversation.
        let mut extra = json!({ "num_ctx": facts.window(), "truncate": false, "shift": false });
        if let Some(level) = self.setup.given("reasoning").filter(|_| facts.thinks) {
            // Only gpt-oss takes a level. For other models, thinking is either on or off.
            extra["think"] =
                if model.contains("gpt-oss") && level != "off" { json!(level) } else { json!(level != "off") };
        }
        let client = OllamaConfig::new().with_base_url(&self.endpoint.url).connect(Splicing(self.endpoint.client()?));
        attempt
            .of(client.native_completion(model), &self.endpoint, |request| request.additional_params = Some(extra))
            .await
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
