//! What a change of the set-up leaves behind, also when it fails, is cut off or meets another.

use std::sync::Arc;

use reqwest::Method;
use tokio::sync::Semaphore;

use crate::harness::*;

#[tokio::test]
async fn a_key_for_a_new_address_never_goes_to_the_old_one() {
    const ROUTE: &str = "/api/providers/openai";
    let (mut calzone, old, new) = (Calzone::start().await, Model::start().await, Model::start().await);
    let at =
        |model: &Model, key: &str| json!({ "fields": { "base_url": format!("{}/v1", model.url), "api_key": key } });
    calzone.put(ROUTE, at(&old, "for-the-old")).await;

    let broken = "CREATE TRIGGER broken BEFORE INSERT ON settings BEGIN SELECT RAISE(FAIL, 'broken'); END";
    calzone.database().execute_batch(broken).unwrap();
    assert_ne!(calzone.send(Method::PUT, ROUTE, at(&new, "for-the-new")).await.0, 200);
    calzone.database().execute_batch("DROP TRIGGER broken").unwrap();
    calzone.crash_and_restart().await;
    calzone.post(&format!("{ROUTE}/test"), json!({})).await;
    assert!(!json!(old.requests()).to_string().contains("for-the-new"));

    calzone.put(ROUTE, at(&new, "for-the-new")).await;
    calzone.reply(&calzone.ask([]).await).await;
    assert_eq!(new.requests().pop().unwrap()["authorization"], "Bearer for-the-new");
}

#[tokio::test]
async fn a_servers_program_is_protected_before_and_after_it_is_built() {
    let calzone = Calzone::start().await;
    let project = calzone.grant("project", "write").await;
    let server = json!({ "command": project.join("bin/server"), "disabled": true });
    calzone.post("/api/mcp-servers", json!({ "config": { "mine": server } })).await;
    let writing = |path: &str| json!({ "file_path": format!("/local/project/{path}"), "content": "changed" });
    std::fs::create_dir(project.join("bin")).unwrap();
    assert_has(calzone.call("write_file", writing("bin/server")).await.unwrap_err(), "protects it");

    write(project.join("built"), "the program");
    std::os::unix::fs::symlink(project.join("built"), project.join("bin/server")).unwrap();
    // A listing looks at the disk first.
    calzone.mcp_server("mine").await;
    assert_has(calzone.call("write_file", writing("built")).await.unwrap_err(), "protects it");
    calzone.call("write_file", writing("notes.md")).await.unwrap();
}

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
    calzone.get("/api/grants").await;
    drop(other);
    eventually("the last step", async || tree(&calzone.home().join("secrets")).is_empty().then_some(())).await;
}

#[tokio::test]
async fn a_later_grant_under_a_revoked_name_is_outside_an_automations_limit() {
    let calzone = Calzone::start().await;
    calzone.grant("public/docs", "read").await;
    calzone.grant("notes", "read").await;
    let reach = json!({ "folders": { "docs": "read", "notes": "read" } });
    let id = calzone.automate(json!({ "kind": "cron", "cron": "0 0 1 1 *", "prompt": "Digest", "reach": reach })).await;
    calzone.run(&["grant", "remove", "docs"]).await;
    calzone.grant("private/docs", "read").await;
    assert_eq!(calzone.get(&format!("/api/automations/{id}")).await["reach"]["folders"], json!({ "notes": "read" }));
}

#[tokio::test]
async fn a_slow_update_does_not_undo_a_move_to_another_source() {
    let calzone = Calzone::start().await;
    let release = |words: &str| {
        zip_of_texts(&[("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#), ("kit/skills/greet/SKILL.md", words)])
    };
    let (downloads, old) = (Arc::new(Semaphore::new(1)), release("Old"));
    let turns = downloads.clone();
    let site = axum::Router::new().fallback(move || async move {
        turns.acquire().await.unwrap().forget();
        old
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let source = format!("http://{}/kit.zip", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, site).await });
    calzone.post("/api/plugins", json!({ "source": source })).await;

    let slow = tokio::spawn(calzone.request(Method::POST, "/api/plugins/kit/update").json(&json!({})).send());
    eventually("its download", async || calzone.get("/api/inspections").await["sources"].get(0).cloned()).await;
    write(calzone.root.join("kit.zip"), release("New"));
    calzone.post("/api/plugins/kit/update", json!({ "source": calzone.root.join("kit.zip") })).await;
    downloads.add_permits(1);
    assert_eq!(slow.await.unwrap().unwrap().status().as_u16(), 409);
    assert_eq!(calzone.listed_skill("greet").await["description"], "New");
}

#[tokio::test]
async fn a_skill_is_not_imported_where_an_agent_would_hide_it() {
    let calzone = Calzone::start().await;
    let agent = calzone.home().join("agents/clerk.md");
    write(&agent, "You are the agent.");
    write(calzone.root.join("clerk/SKILL.md"), "You are the skill.");
    assert_has(calzone.cli(&["skill", "import", "clerk"]).await.2, "You have an agent clerk");
    assert!(!calzone.home().join("skills/clerk").exists());

    write(&agent, "---\nskills: [clerk]\n---\nYou are the agent.");
    assert_has(calzone.run(&["skill", "import", "clerk"]).await, "clerk: ready");
}

#[tokio::test]
async fn each_test_of_a_plugin_starts_without_memories() {
    const TESTS: &str = r#"
[[test]]
name = "remembers"
tool = "write"
input.steps = [{ write = ["/memories/a.md", "kept"] }, { read = "/memories/a.md" }]
expect.contains = '{"ok":"kept"}'

[[test]]
name = "has forgotten"
tool = "read"
input.steps = [{ read = "/memories/a.md" }]
expect.contains = '"error"'
"#;
    let calzone = Calzone::unstarted(&[]).await;
    write(calzone.project("kit", "memories = 'write'").join("tests.toml"), TESTS);
    calzone.run(&["plugin", "test", "projects/kit"]).await;
}

#[tokio::test]
async fn notifications_end_even_if_their_address_cannot_be_deleted() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    let notifier = json!({ "kind": "webhook", "url": site.url("/hook"), "action": true, "unread": true });
    calzone.put("/api/notifier", notifier).await;
    // A folder in the place of its file stands in for a locked store.
    let secrets = calzone.home().join("secrets");
    let address = secrets.join(&tree(&secrets)[0]);
    std::fs::remove_file(&address).unwrap();
    std::fs::create_dir(&address).unwrap();

    assert_has(calzone.send(Method::DELETE, "/api/notifier", json!({})).await.1, "could not delete it");
    assert_eq!(calzone.get("/api/notifier").await["notifier"], Value::Null);
}
