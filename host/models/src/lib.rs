//! Model providers, behind one trait of ours.
//!
//! [`Models`] picks a provider from a `provider:model` name and retries what may pass. Each
//! [`Provider`] only sets up `rig-core`, which owns the wire formats. The `wire` module converts
//! between its types and ours, so nothing of the library reaches the journal.

mod fault;
mod memo;
mod ollama;
mod openai;
mod wire;

use std::sync::OnceLock;
use std::time::Duration;

use async_trait::async_trait;
use calzone_core::{Answer, Code, Error, Message, Result, ToolSpec, limits};
use serde_json::Value;

pub use memo::Memo;

use crate::fault::Fault;
use crate::ollama::Ollama;
use crate::openai::OpenAi;

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_NAME: usize = 200;
/// For a question about which models there are.
const LOOKUP_TIME: Duration = Duration::from_secs(10);

pub struct Request<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    pub messages: &'a [Message],
    pub memo: &'a Memo,
    /// The form that the answer must have.
    pub schema: Option<&'a Value>,
}

impl Request<'_> {
    fn has_pictures(&self) -> bool {
        self.messages
            .iter()
            .any(|it| matches!(it, Message::Assistant(_, calls) if calls.iter().any(|it| !it.pictures.is_empty())))
    }
}

pub struct Reply {
    pub answer: Answer,
    /// One for each call among the answer's parts: the tool, and its arguments or why they are unusable.
    pub calls: Vec<(String, Result<Value>)>,
    /// The model ran out of output tokens.
    pub cut_off: bool,
}

pub enum Progress<'a> {
    Text(&'a str),
    Reasoning(&'a str),
    /// What was streamed so far is void.
    Retrying {
        because: &'a Error,
        after: Duration,
    },
}

pub type Listener<'a> = &'a mut (dyn FnMut(Progress<'_>) + Send);

#[async_trait]
trait Provider: Send + Sync {
    async fn list(&self) -> Vec<String>;

    /// One attempt.
    async fn answer(&self, model: &str, request: &Request<'_>, listener: Listener<'_>) -> Result<Reply, Fault>;
}

pub struct Models {
    default: Option<String>,
    ollama: Ollama,
    openai: OpenAi,
}

impl Models {
    /// Reads `CALZONE_MODEL` and each provider's usual variables.
    pub fn from_env() -> Result<Self> {
        let silence = number("CALZONE_MODEL_SILENCE_SECONDS")?.map_or(limits::MODEL_SILENCE, Duration::from_secs);
        Ok(Self {
            default: variable("CALZONE_MODEL"),
            ollama: Ollama::from_env(silence)?,
            openai: OpenAi::from_env(silence),
        })
    }

    /// Checks the form of a name, without asking its provider.
    pub fn check(&self, name: &str) -> Result<()> {
        self.provider(name).map(drop)
    }

    /// `wanted`, or else the default, or else a local Ollama's model that can call tools.
    pub async fn choose(&self, wanted: Option<&str>) -> Result<String> {
        match wanted.or(self.default.as_deref()) {
            Some(name) => Ok(name.to_owned()),
            None => self.ollama.find_model().await.map(|model| format!("ollama:{model}")),
        }
    }

    /// Every model that a provider which is set up offers. One that doesn't answer offers none.
    pub async fn list(&self) -> Vec<String> {
        let (ollama, openai) = tokio::join!(self.ollama.list(), self.openai.list());
        let named = |provider: &'static str| move |model: String| format!("{provider}:{model}");
        let offered = ollama.into_iter().map(named("ollama")).chain(openai.into_iter().map(named("openai")));
        let mut names: Vec<String> = offered.chain(self.default.clone()).collect();
        names.retain(|name| self.check(name).is_ok());
        names.sort();
        names.dedup();
        names
    }

    pub async fn answer(&self, name: &str, request: &Request<'_>, listener: Listener<'_>) -> Result<Reply> {
        let (provider, model) = self.provider(name)?;
        let mut attempt = 1;
        loop {
            let (mut error, asked) = match provider.answer(model, request, listener).await {
                Ok(reply) => return Ok(reply),
                // Nothing says beforehand whether a server takes pictures, or how many.
                Err(fault)
                    if fault.may_be_about_pictures() && request.has_pictures() && request.memo.leave_out_pictures() =>
                {
                    continue;
                }
                Err(Fault::Lasting(error)) => return Err(error),
                Err(Fault::Passing(error, asked)) => (error, asked),
            };
            if attempt == limits::MODEL_ATTEMPTS || asked > Some(limits::RETRY_AFTER) {
                error.message += &match asked.filter(|asked| *asked > limits::RETRY_AFTER) {
                    Some(asked) => format!(" It asks to wait {} minutes.", asked.as_secs() / 60),
                    None => format!(" That was attempt {attempt}."),
                };
                return Err(error);
            }
            // Up to a quarter more at random, so that runs which failed together don't return together.
            let jitter = 1.0 + f64::from(calzone_core::random_bytes::<1>()[0]) / 1024.0;
            let after = asked.unwrap_or_else(|| (FIRST_WAIT * (1 << (attempt - 1))).mul_f64(jitter));
            listener(Progress::Retrying { because: &error, after });
            tokio::time::sleep(after).await;
            attempt += 1;
        }
    }

    fn provider<'a>(&self, name: &'a str) -> Result<(&dyn Provider, &'a str)> {
        match name.split_once(':').filter(|(_, model)| !model.is_empty() && name.len() <= LONGEST_NAME) {
            Some(("ollama", model)) => Ok((&self.ollama, model)),
            Some(("openai", model)) => Ok((&self.openai, model)),
            _ => {
                let name = calzone_core::text::line(name, LONGEST_NAME);
                let error = Code::Invalid.because(format!("{name} is not a model that Calzone can reach."));
                Err(error.hint("Write ollama:NAME, or openai:NAME for any server that speaks Chat Completions."))
            }
        }
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn number(name: &str) -> Result<Option<u64>> {
    let invalid =
        |value: &str| Code::Invalid.because(format!("{name} is {value}, which is not a whole number above 0."));
    let parse = |value: String| value.parse().ok().filter(|&number| number > 0).ok_or_else(|| invalid(&value));
    variable(name).map(parse).transpose()
}

/// A provider's address. Its client is built on first use, since loading certificates is slow.
struct Endpoint {
    url: String,
    silence: Duration,
    client: OnceLock<Result<reqwest::Client>>,
}

impl Endpoint {
    fn new(url: &str, silence: Duration) -> Self {
        let url = url.trim_end_matches('/').to_owned();
        Self { url, silence, client: OnceLock::new() }
    }

    fn client(&self) -> Result<reqwest::Client> {
        let build = || {
            let invalid = |error: &dyn std::fmt::Display| {
                Code::Invalid.because(format!("{} can't be used: {error}.", self.shown()))
            };
            let url = reqwest::Url::parse(&self.url).map_err(|error| invalid(&error))?;
            let mut client = reqwest::Client::builder().connect_timeout(Duration::from_secs(30));
            if url.scheme() == "http" {
                client = client.tls_certs_only([]);
            }
            // A proxy would be handed the prompt, and could not reach this machine anyway.
            if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
                client = client.no_proxy();
            }
            client.build().map_err(|error| invalid(&error))
        };
        self.client.get_or_init(build).clone()
    }

    /// Without any password that the address holds.
    fn shown(&self) -> &str {
        self.url.rsplit('@').next().unwrap_or_default()
    }
}
