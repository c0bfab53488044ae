//! The Node programs that stand in for a provider, and what tests of models share.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::{Calzone, program, text};

pub struct Service {
    pub url: String,
    http: reqwest::Client,
    _process: Child,
}

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

pub fn document(name: &str) -> Vec<u8> {
    std::fs::read(in_tests("documents").join(name)).unwrap()
}

impl Service {
    /// It checks requests as this provider's documentation describes them.
    pub async fn of(provider: &str) -> Self {
        Self::start(Command::new(program("node")).arg(in_tests("providers/serve.mjs")).arg(provider)).await
    }

    /// The benchmarks' model, which refuses a request of more than `window` tokens.
    pub async fn scripted(window: u32) -> Self {
        let script = in_tests("../../../bench/scripted-model.mjs");
        Self::start(Command::new(program("node")).arg(script).env("WINDOW", window.to_string())).await
    }

    async fn start(command: &mut Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { url: url.trim_end_matches("/v1").to_owned(), http, _process: process }
    }

    pub async fn get(&self, path: &str) -> Value {
        self.http.get(format!("{}{path}", self.url)).send().await.unwrap().json().await.unwrap()
    }

    pub async fn script(&self, turns: Value) {
        self.http.post(format!("{}/_script", self.url)).json(&turns).send().await.unwrap().error_for_status().unwrap();
    }

    /// Fails if any has broken one of the provider's rules.
    pub async fn requests(&self) -> Vec<Value> {
        let log = self.get("/_log").await;
        assert_eq!(log["violations"], json!([]));
        log["requests"].as_array().unwrap().clone()
    }

    pub async fn last(&self) -> Value {
        self.requests().await.pop().unwrap()
    }
}

impl Calzone {
    pub async fn set(&self, settings: Value) -> Value {
        self.expect(Method::PATCH, "/api/settings", settings).await
    }

    /// Gives the thread.
    pub async fn begin(&self, new: Value) -> String {
        text(&self.post("/api/threads", new).await["id"])
    }

    pub async fn tell(&self, id: &str, message: Value) {
        self.post(&format!("/api/threads/{id}/messages"), message).await;
    }

    /// The attachment, or the refusal's message and hint.
    pub async fn try_upload(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Value, String> {
        let request = self.request(Method::POST, "/api/attachments").query(&[("name", name)]).body(bytes.into());
        let response = request.send().await.unwrap();
        let (status, answer): (_, Value) = (response.status(), response.json().await.unwrap());
        assert!(!status.is_server_error(), "{answer}");
        if status.is_success() { Ok(answer) } else { Err(answer["error"].to_string()) }
    }

    /// Gives its id.
    pub async fn upload(&self, name: &str, bytes: impl Into<Vec<u8>>) -> Value {
        self.try_upload(name, bytes).await.unwrap()["id"].clone()
    }
}
