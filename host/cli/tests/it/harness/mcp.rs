//! Skills on the disk, and the probe server.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::{Calzone, Turn, call, eventually, text, write};

/// On the PATH of whoever runs the tests.
pub fn program(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path)
        .map(|it| it.join(name))
        .find(|it| it.is_file())
        .unwrap_or_else(|| panic!("install {name}"))
}

pub fn probe_script() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/servers/probe.mjs")
}

/// Its entry in a config.
pub fn probe_server(manner: &str) -> Value {
    json!({ "command": program("node"), "args": [probe_script(), manner] })
}

/// The probe over HTTP, and its origin.
pub async fn remote_probe(home: &Path) -> (Child, String) {
    let mut command = Command::new(program("node"));
    let mut child = command
        .arg(probe_script())
        .arg("http")
        .env("HOME", home)
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let port = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    (child, format!("http://127.0.0.1:{port}"))
}

pub fn task(skill: &str) -> Turn {
    call("task", json!({ "subagent_type": skill, "description": "Do your part" }))
}

fn by_id(list: &Value, id: &str) -> Value {
    list.as_array().unwrap().iter().find(|it| it["id"] == id).cloned().unwrap_or_default()
}

impl Calzone {
    /// With a PATH that has Node on it.
    pub async fn with_node(variables: &[(&'static str, &str)]) -> Self {
        let path = format!("{}:/usr/bin:/bin", program("node").parent().unwrap().display());
        Self::start_with(&[&[("PATH", &*path)], variables].concat()).await
    }

    pub fn write_skill(&self, id: &str, front: &str) {
        write(
            self.home().join(format!("skills/{id}/SKILL.md")),
            format!("---\ndescription: About {id}\n{front}\n---\nYou are {id}.\n"),
        );
    }

    pub async fn listed_skill(&self, id: &str) -> Value {
        by_id(&self.get("/api/skills").await["skills"], id)
    }

    pub async fn mcp_server(&self, id: &str) -> Value {
        by_id(&self.get("/api/mcp-servers").await["servers"], id)
    }

    /// Once it is no longer connecting.
    pub async fn settled(&self, id: &str) -> Value {
        eventually(id, async || Some(self.mcp_server(id).await).filter(|it| it["state"] != "connecting")).await
    }

    pub async fn connected(&self, id: &str) -> Value {
        let server = self.settled(id).await;
        assert_eq!(server["state"], "connected", "{server}\n{}", self.get(&format!("/api/mcp-servers/{id}/log")).await);
        server
    }

    pub async fn add_server(&self, id: &str, entry: Value) -> Value {
        self.post("/api/mcp-servers", json!({ "config": { "mcpServers": { id: entry } } })).await;
        self.connected(id).await
    }

    pub async fn put(&self, route: &str, body: Value) -> Value {
        self.expect(Method::PUT, route, body).await
    }

    pub async fn let_server(&self, id: &str, reach: Value) {
        self.put(&format!("/api/mcp-servers/{id}/reach"), reach).await;
    }

    /// What the probe under this id has been asked to do.
    pub async fn witnessed(&self, id: &str) -> Vec<String> {
        self.call(&format!("{id}__calls"), json!({})).await.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// The names of the tools in one of the model's requests.
    pub fn offered(&self, request: usize) -> Vec<String> {
        self.model.requests()[request]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| text(&it["function"]["name"]))
            .collect()
    }
}
