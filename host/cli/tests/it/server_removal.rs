//! What goes with an MCP server when it is removed or replaced, and what stays.

use reqwest::Method;

use crate::harness::*;

/// Switched off, and in need of a `TOKEN`.
fn idle_server(command: &str) -> Value {
    json!({ "command": command, "env": { "TOKEN": "${TOKEN}" }, "disabled": true })
}

fn stored_secrets(calzone: &Calzone) -> Vec<String> {
    let folder = calzone.home().join("secrets");
    tree(&folder).iter().map(|name| read(folder.join(name))).collect()
}

#[tokio::test]
async fn a_server_that_an_update_drops_or_replaces_takes_its_secrets_along() {
    let calzone = Calzone::start().await;
    let source = calzone.root.join("kit");
    let ship = |servers: Value| {
        write(source.join(".claude-plugin/plugin.json"), json!({ "name": "kit", "mcpServers": servers }).to_string());
    };
    ship(json!({ "stays": idle_server("a"), "kit": idle_server("b"), "goes": idle_server("c") }));
    calzone.post("/api/plugins", json!({ "source": source })).await;
    for id in ["stays", "kit", "goes"] {
        calzone.put(&format!("/api/mcp-servers/{id}/variables/TOKEN"), json!({ "value": id })).await;
    }
    let notes = calzone.root.join("notes");
    std::fs::create_dir(&notes).unwrap();
    calzone.post("/api/grants", json!({ "path": notes, "access": "read", "to": "kit" })).await;

    ship(json!({ "stays": idle_server("a"), "kit": idle_server("b") }));
    assert_eq!(calzone.post("/api/plugins/kit/update", json!({})).await["changed"], true);
    assert_eq!(stored_secrets(&calzone).len(), 2);

    ship(json!({ "stays": idle_server("a"), "kit": idle_server("another") }));
    let waiting = calzone.post("/api/plugins/kit/update", json!({})).await;
    assert_eq!(stored_secrets(&calzone).len(), 2);
    calzone.post("/api/plugins/kit/consent", json!({ "digest": waiting["digest"], "accept": true })).await;
    assert_eq!(stored_secrets(&calzone), ["stays"]);
    assert_has(calzone.get("/api/grants").await, "notes");

    calzone.run(&["plugin", "remove", "kit"]).await;
    assert!(stored_secrets(&calzone).is_empty());
}

#[tokio::test]
async fn a_servers_home_outlasts_its_replacement_and_goes_with_its_name_or_its_plugin() {
    let calzone = Calzone::with_node(&[]).await;
    let (source, homes) = (calzone.root.join("kit"), calzone.home().join("servers"));
    for script in ["old.mjs", "new.mjs"] {
        write(source.join(script), read(probe_script()));
    }
    let ship = |script: &str| {
        let server = json!({ "command": "node", "args": [format!("${{PLUGIN_ROOT}}/{script}")] });
        let manifest = json!({ "name": "kit", "mcpServers": { "theirs": server } });
        write(source.join(".claude-plugin/plugin.json"), manifest.to_string());
    };
    let paste = async |script: &str| {
        let config = json!({ "mine": { "command": "node", "args": [source.join(script)] } });
        calzone.post("/api/mcp-servers", json!({ "config": config, "replace": true })).await;
    };
    ship("old.mjs");
    calzone.post("/api/plugins", json!({ "source": source })).await;
    paste("old.mjs").await;
    for id in ["mine", "theirs"] {
        calzone.connected(id).await;
        calzone.call(&format!("{id}__echo"), json!({ "words": "remember" })).await.unwrap();
    }

    for (script, remembers) in [("new.mjs", false), ("old.mjs", true), ("new.mjs", false)] {
        ship(script);
        let waiting = calzone.post("/api/plugins/kit/update", json!({})).await;
        calzone.post("/api/plugins/kit/consent", json!({ "digest": waiting["digest"], "accept": true })).await;
        paste(script).await;
        for id in ["mine", "theirs"] {
            calzone.connected(id).await;
            assert_eq!(calzone.witnessed(id).await == ["remember"], remembers, "{id} {script}");
        }
    }

    let left = || std::fs::read_dir(&homes).unwrap().count();
    assert_eq!(left(), 4);
    calzone.run(&["plugin", "remove", "kit"]).await;
    assert_eq!(left(), 2);
    calzone.run(&["mcp", "remove", "mine"]).await;
    assert_eq!(left(), 0);
}

#[tokio::test]
async fn a_removal_goes_on_when_its_client_leaves() {
    let calzone = Calzone::start().await;
    calzone.post("/api/mcp-servers", json!({ "config": { "mine": idle_server("a") } })).await;
    calzone.put("/api/mcp-servers/mine/variables/TOKEN", json!({ "value": "kept" })).await;

    // This holds the removal between its first step and the rest.
    let other = calzone.database();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let client = tokio::spawn(calzone.request(Method::DELETE, "/api/mcp-servers/mine").json(&json!({})).send());
    eventually("the first step", async || (!read(calzone.home().join(".mcp.json")).contains("mine")).then_some(()))
        .await;
    client.abort();
    assert!(client.await.unwrap_err().is_cancelled());
    // A request that needs no lock gives the server time to notice that the client has left.
    calzone.get("/api/threads").await;
    drop(other);
    eventually("the last step", async || tree(&calzone.home().join("secrets")).is_empty().then_some(())).await;
}
