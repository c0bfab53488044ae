//! What the user gave lasts as long as it should: reach, a session, and a service's settings.

use calzone_core::limits;
use jiff::Timestamp;

use crate::harness::*;

#[tokio::test]
async fn a_mistyped_path_leaves_a_plugins_reach_as_it_was() {
    let calzone = Calzone::start().await;
    calzone.grant("notes", "read").await;
    calzone.install("probe", json!({ "folders": { "notes": "read" }, "model": true })).await;
    let before = calzone.plugin("probe").await["reach"].clone();
    let (code, _, remarks) = calzone.cli(&["plugin", "allow", "probe", "--only", "--read", "./absent"]).await;
    assert_eq!(code, 1);
    assert_has(remarks, "does not exist");
    assert_eq!(calzone.plugin("probe").await["reach"], before);
}

#[tokio::test]
async fn a_folder_that_replaces_another_takes_the_only_slot() {
    let calzone = Calzone::start().await;
    calzone.install_with("probe", "[folders]\ninbox = { access = \"read\" }\n", json!({})).await;
    for name in ["old", "new"] {
        calzone.grant(name, "read").await;
        calzone.run(&["plugin", "allow", "probe", "--only", "--read", name]).await;
        assert_eq!(calzone.plugin("probe").await["reach"]["slots"], json!({ "inbox": name }));
    }
}

#[tokio::test]
async fn a_stream_sends_nothing_once_its_session_has_expired() {
    let mut calzone = Calzone::start().await;
    let link = text(&calzone.post("/api/links", json!({})).await["url"]);
    let session = crate::browser::redeem(&calzone, &link).await.unwrap();

    // The session is left more time until the stream opens within it.
    let mut milliseconds_left = 1000;
    let mut stream = loop {
        calzone.kill().await;
        let created_at = (Timestamp::now() - limits::SESSION_TIME).as_millisecond() + milliseconds_left;
        calzone.database().execute("UPDATE sessions SET created_at = ?", [created_at]).unwrap();
        calzone.serve().await;
        let response = crate::browser::as_the_page(&calzone, &session, "/api/events").await;
        if response.status() == 200 {
            break response;
        }
        milliseconds_left *= 2;
        assert!(milliseconds_left < 100_000, "{}", response.status());
    };
    eventually("the expiry", async || (calzone.get("/api/sessions").await["sessions"] == json!([])).then_some(()))
        .await;
    calzone.ask([say("Done")]).await;
    while let Some(chunk) = stream.chunk().await.unwrap() {
        assert!(!String::from_utf8_lossy(&chunk).contains("data:"), "{chunk:?}");
    }
}

#[tokio::test]
async fn a_server_is_given_a_file_by_a_path_with_a_tilde() {
    let calzone = Calzone::start().await;
    let key = calzone.root.join("key.json");
    write(&key, "a key");
    calzone.add_server("probe", probe_server("2025-11-25")).await;
    calzone.run(&["mcp", "allow", "probe", "--read=~/key.json"]).await;
    assert_eq!(calzone.mcp_server("probe").await["reach"]["files"][key.to_str().unwrap()], "read");
}

#[tokio::test]
async fn a_service_keeps_the_addresses_of_bedrock() {
    let mut calzone = Calzone::start().await;
    let names = ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_BEDROCK", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"];
    let address = calzone.model.url.clone();
    calzone.variables.extend(names.map(|name| (name, address.clone())));
    let unit = calzone.run(&["service", "install", "--print", "systemd"]).await;
    for name in names {
        assert_has(&unit, &format!("{name}={address}"));
    }
}
