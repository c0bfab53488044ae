//! The probe guest, with a manifest or without.

use std::path::PathBuf;

use reqwest::Method;
use serde_json::{Value, json};

use super::{Calzone, guest, text, write};

/// A step of the probe's skill.
pub fn calling(tool: &str, arguments: Value) -> Value {
    json!({ "call": [tool, arguments] })
}

/// A step of one of its tools.
pub fn getting(url: &str) -> Value {
    json!({ "request": ["GET", url, [], ""] })
}

impl Calzone {
    /// A folder with the probe and this manifest, less its id.
    pub fn project(&self, id: &str, manifest: &str) -> PathBuf {
        let folder = self.root.join("projects").join(id);
        write(folder.join("calzone.toml"), format!("id = \"{id}\"\n{manifest}"));
        std::fs::copy(guest("probe"), folder.join("component.wasm")).unwrap();
        folder
    }

    pub async fn install_with(&self, id: &str, manifest: &str, reach: Value) {
        self.post("/api/plugins", json!({ "source": self.project(id, manifest) })).await;
        self.allow(id, reach).await;
    }

    pub async fn plugin(&self, id: &str) -> Value {
        self.get("/api/plugins").await["plugins"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["id"] == id)
            .cloned()
            .unwrap_or_default()
    }

    /// How each step went.
    pub async fn probe(&self, tool: &str, steps: Value) -> Vec<Value> {
        serde_json::from_str(&self.call(&format!("probe__{tool}"), json!({ "steps": steps })).await.unwrap()).unwrap()
    }

    pub async fn is_refused(&self, tool: &str, steps: Value) {
        for (outcome, step) in self.probe(tool, steps.clone()).await.iter().zip(steps.as_array().unwrap()) {
            assert!(outcome["error"].is_string(), "{step} gave {outcome}");
        }
    }

    pub async fn succeeds(&self, tool: &str, steps: Value) -> Vec<Value> {
        let outcomes = self.probe(tool, steps).await;
        outcomes.iter().map(|outcome| outcome.get("ok").unwrap_or_else(|| panic!("{outcomes:?}")).clone()).collect()
    }

    /// Of a thread that ran the probe's skill.
    pub async fn outcomes(&self, id: &str) -> Vec<Value> {
        serde_json::from_str(&self.reply(id).await).unwrap()
    }

    /// Each as `holder: text (remedy)`.
    pub async fn denials(&self, id: &str) -> Vec<String> {
        let line = |it: &Value| {
            format!(
                "{}: {} ({})",
                it["holder"].as_str().unwrap_or("agent"),
                text(&it["text"]),
                text(&it["remedy"]["type"])
            )
        };
        let mut lines: Vec<String> = self.get(&format!("/api/threads/{id}/denials")).await["denials"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect();
        lines.sort();
        lines
    }

    /// Presses the button of each denial that has one.
    pub async fn grant_denials(&self, id: &str) {
        for denial in self.get(&format!("/api/threads/{id}/denials")).await["denials"].as_array().unwrap() {
            if denial["remedy"]["type"] == "grant" {
                self.post("/api/access/grant", json!({ "holder": denial["holder"], "need": denial["need"] })).await;
            }
        }
    }

    /// The error of a request that must be refused, as a terminal prints it.
    pub async fn refusal(&self, method: Method, route: &str, body: Value) -> String {
        let (status, answer) = self.send(method, route, body).await;
        assert!((400..500).contains(&status), "{route}: {status} {answer}");
        serde_json::from_value::<calzone_core::Error>(answer["error"].clone()).unwrap().to_string()
    }

    /// The output of a command that must succeed.
    pub async fn run(&self, arguments: &[&str]) -> String {
        let (code, output, remarks) = self.cli(arguments).await;
        assert_eq!(code, 0, "{arguments:?}: {output}{remarks}");
        output
    }
}
