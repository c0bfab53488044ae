//! Access that is taken away while a call's intent waits for the disk.

use crate::harness::*;

/// Lets the model give its held answer, whose entries then can't be written.
async fn answer_into_a_pause(calzone: &Calzone) {
    calzone.model.release();
    eventually("the pause", async || calzone.get("/api/inbox").await["trouble"].is_object().then_some(())).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_folder_that_is_revoked_while_an_intent_waits_is_not_changed() {
    let mut calzone = Calzone::unstarted(&[("CALZONE_TOKEN", "token")]).await;
    write(calzone.home().join("token"), "token");
    let mount = r#"mount -t tmpfs -o size=24m disk "$CALZONE_HOME" && exec "$@""#;
    let pid = calzone.serve_within(&["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]).await;
    let docs = calzone.grant("docs", "write").await;
    let writing = call("write_file", json!({ "file_path": "/local/docs/a", "content": "x" }));
    let id = calzone.ask([Turn::Held(Box::new(writing))]).await;
    calzone.model.has_been_asked(1).await;

    // Too little for the journal, and enough for a revocation.
    let mut filler = std::fs::File::create(format!("/proc/{pid}/root{}/filler", calzone.home().display())).unwrap();
    std::io::copy(&mut std::io::repeat(1), &mut filler).unwrap_err();
    filler.set_len(filler.metadata().unwrap().len() - 900_000).unwrap();
    answer_into_a_pause(&calzone).await;
    calzone.expect(reqwest::Method::DELETE, "/api/grants/docs", json!({})).await;
    filler.set_len(0).unwrap();

    assert_has(calzone.reply(&id).await, "is not a granted folder");
    assert!(tree(&docs).is_empty());
}

#[tokio::test]
async fn a_server_is_not_called_for_a_skill_that_is_removed_while_the_intent_waits() {
    let calzone = Calzone::start().await;
    calzone.add_server("probe", probe_server("2025-11-25")).await;
    calzone.write_skill("user", "tools: mcp:probe:*");
    calzone.model.script([Turn::Held(Box::new(call("probe__echo", json!({ "words": "late" }))))]);
    let id = calzone.skill("user", json!({})).await;
    calzone.model.has_been_asked(1).await;

    let other = calzone.database();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    answer_into_a_pause(&calzone).await;
    std::fs::remove_dir_all(calzone.home().join("skills/user")).unwrap();
    eventually("the skill to go", async || calzone.listed_skill("user").await.is_null().then_some(())).await;
    drop(other);

    calzone.has_entry(&id, "run_ended").await;
    assert_eq!(calzone.call("probe__echo", json!({ "words": "direct" })).await.unwrap(), "direct");
    assert_eq!(calzone.witnessed("probe").await, ["direct"]);
}
