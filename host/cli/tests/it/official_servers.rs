//! The official servers, as their own instructions start them.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use crate::harness::*;

const LEVELS: [&str; 3] = ["full", "landlock", "landlock-4"];

/// With Node, Chromium and a `uv` from PyPI.
static PATH: LazyLock<String> = LazyLock::new(|| {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("uv");
    if !venv.join("bin/uvx").exists() {
        assert!(Command::new("python3").args(["-m", "venv"]).arg(&venv).status().unwrap().success());
        assert!(Command::new(venv.join("bin/pip")).args(["install", "--quiet", "uv"]).status().unwrap().success());
    }
    format!("{}:{}", venv.join("bin").display(), std::env::var("PATH").unwrap())
});

async fn start(level: &str) -> Calzone {
    let chromium = std::env::var("CHROMIUM").unwrap_or_default();
    Calzone::start_with(&[("PATH", &PATH), ("CALZONE_CONFINEMENT", level), ("CALZONE_CHROMIUM", &chromium)]).await
}

#[tokio::test]
#[ignore = "downloads from npm"]
async fn the_everything_server_works_confined() {
    let calzone = start("full").await;
    calzone
        .add_server(
            "all",
            json!({ "command": "npx", "args": ["-y", "@modelcontextprotocol/server-everything@2026.8.31"] }),
        )
        .await;
    assert_eq!(calzone.call("all__echo", json!({ "message": "hi" })).await.unwrap(), "Echo: hi");
    assert_has(calzone.call("all__get-tiny-image", json!({})).await.unwrap(), "image/png");
    assert_eq!(
        calzone
            .eval("typeof (await tools['all__get-structured-content']({location: 'Chicago'})).temperature")
            .await
            .unwrap(),
        "number"
    );
    let code = "const all = await tools.allListResources({}); [all.templates.length > 0, (await tools.allReadResource({uri: all.resources[0].uri})).length > 0].join()";
    assert_eq!(calzone.eval(code).await.unwrap(), "true,true");

    calzone.write_skill("user", "tools: mcp:all:*");
    calzone.model.script([
        call("all__trigger-long-running-operation", json!({ "duration": 1, "steps": 2 })),
        call("all__trigger-elicitation-request", json!({})),
    ]);
    let id = calzone.skill("user", json!({})).await;
    calzone.respond(&calzone.until(&id, "waiting").await["approvals"][0], "Ada").await;
    assert_has(calzone.reply(&id).await, "Ada");
    assert_has(&calzone.entries_of(&id, "progress").await[0]["text"], "1 of 2");
}

#[tokio::test]
#[ignore = "downloads from npm"]
async fn the_filesystem_server_cannot_read_a_folder_that_it_is_told_to_serve() {
    // The newer one takes its folders from Calzone's roots. The older one tries, and the system refuses it.
    let versions = [("2026.8.31", "outside allowed directories"), ("2025.3.28", "EACCES")];
    for (level, (version, refusal)) in LEVELS.into_iter().flat_map(|level| versions.map(|it| (level, it))) {
        let calzone = start(level).await;
        let (notes, private) = (calzone.grant("notes", "write").await, calzone.root.join("private"));
        write(private.join("a.txt"), "private");
        let mut entry = json!({ "command": "npx", "args": ["-y", format!("@modelcontextprotocol/server-filesystem@{version}"), notes, private], "disabled": true });
        write(calzone.home().join(".mcp.json"), json!({ "files": entry }).to_string());
        calzone.let_server("files", json!({ "folders": { "notes": "write" }, "network": "off" })).await;
        entry["disabled"] = json!(false);
        write(calzone.home().join(".mcp.json"), json!({ "files": entry }).to_string());
        calzone.connected("files").await;

        calzone.call("files__write_file", json!({ "path": notes.join("a.txt"), "content": "granted" })).await.unwrap();
        assert_eq!(read(notes.join("a.txt")), "granted");
        assert_has(
            calzone.call("files__read_file", json!({ "path": private.join("a.txt") })).await.unwrap_err(),
            refusal,
        );
        assert_has(calzone.call("files__list_directory", json!({ "path": private })).await.unwrap_err(), refusal);
    }
}

#[tokio::test]
#[ignore = "downloads from PyPI"]
async fn a_python_server_works_confined_online_and_offline() {
    for level in LEVELS {
        let calzone = start(level).await;
        write(
            calzone.home().join(".mcp.json"),
            json!({ "time": { "command": "uvx", "args": ["mcp-server-time"], "disabled": true } }).to_string(),
        );
        let networks = if level == "landlock" { ["open", "off"] } else { ["off", "open"] };
        for network in networks {
            calzone.let_server("time", json!({ "network": network })).await;
            calzone.put("/api/mcp-servers/time/switch", json!({ "enabled": true })).await;
            calzone.connected("time").await;
            assert_has(
                calzone.call("time__get_current_time", json!({ "timezone": "Asia/Tokyo" })).await.unwrap(),
                "+09:00",
            );
        }
    }
}

#[tokio::test]
#[ignore = "downloads from npm, and needs Chromium"]
async fn the_browser_skill_reads_a_page_in_chromium() {
    for way in ["open", "through the proxy", "trusted"] {
        let (calzone, site) = (start(if way == "trusted" { "landlock-4" } else { "full" }).await, Site::start().await);
        if way == "trusted" {
            eventually("its state", async || {
                (calzone.mcp_server("playwright").await["state"] == "needs-trust").then_some(())
            })
            .await;
            calzone.run(&["mcp", "trust", "playwright"]).await;
        } else if way != "open" {
            calzone.run(&["mcp", "allow", "playwright", "--host", &site.host]).await;
        }
        site.serve(
            "/",
            200,
            &[("content-type", "text/html")],
            "<h1></h1><script>document.querySelector('h1').append('Made by ', 6 * 7)</script>",
        );
        let id = calzone
            .ask([
                task("browser-automation"),
                call("playwright__browser_navigate", json!({ "url": site.url("/") })),
                call("playwright__browser_snapshot", json!({})),
            ])
            .await;
        if way != "through the proxy" {
            calzone.approve(&calzone.approval(&id).await).await;
        }
        let reply = calzone.reply(&id).await;
        assert!(
            reply.contains("heading \"Made by 42\""),
            "{way}: {reply}\n{:?}",
            calzone.model.requests().get(2).map(|it| &it["messages"][3])
        );
        assert!(calzone.offered(1).iter().all(|it| it.starts_with("playwright__") || !it.contains("__")));
    }
}

#[tokio::test]
#[ignore = "downloads from npm"]
async fn what_the_memory_server_stored_among_its_packages_outlasts_a_restore_and_another_version() {
    let calzone = start("full").await;
    let entry = |version: &str| json!({ "command": "npx", "args": ["-y", format!("@modelcontextprotocol/server-memory@{version}")] });
    calzone.add_server("memory", entry("2026.7.4")).await;
    calzone.let_server("memory", json!({ "network": "off" })).await;
    calzone.connected("memory").await;
    let entities = json!({ "entities": [{ "name": "Sourdough", "entityType": "bread", "observations": [] }] });
    calzone.call("memory__create_entities", entities).await.unwrap();

    let backup = calzone.root.join("backup.tar.gz").display().to_string();
    calzone.run(&["backup", &backup]).await;
    let mut restored = start("full").await;
    restored.kill().await;
    restored.run(&["restore", &backup, "--replace"]).await;
    restored.serve().await;
    restored.connected("memory").await;
    assert_has(restored.call("memory__read_graph", json!({})).await.unwrap(), "Sourdough");

    calzone.post("/api/mcp-servers", json!({ "config": { "memory": entry("2026.8.31") }, "replace": true })).await;
    calzone.connected("memory").await;
    let kept = calzone.home().join("set-aside");
    let data = tree(&kept).into_iter().find(|it| it.ends_with("memory.jsonl")).expect("the data is set aside");
    assert_has(read(kept.join(data)), "Sourdough");
}
