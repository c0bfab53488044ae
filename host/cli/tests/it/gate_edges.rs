//! What holds when things change around a call: a fork, a late revocation, a reply that can't be kept.

use crate::harness::*;

#[tokio::test]
async fn a_fork_from_before_an_attachment_is_private_too() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    calzone.install("probe", json!({ "hosts": [site.host] })).await;
    let id = calzone.ask([say("Ready")]).await;
    calzone.reply(&id).await;
    calzone.model.script([call("write_file", json!({ "file_path": "/copy", "content": "private" }))]);
    calzone.tell(&id, json!({ "prompt": "Save it", "attachments": [calzone.upload("a.txt", "private").await] })).await;
    calzone.reply(&id).await;

    let at = calzone.entries_of(&id, "answer").await[0]["seq"].clone();
    let fork = text(&calzone.post(&format!("/api/threads/{id}/fork"), json!({ "at": at })).await["id"]);
    calzone.model.script([call("probe__blind", json!({ "steps": [] }))]);
    calzone.tell(&fork, json!({ "prompt": "Go on" })).await;
    assert_has(&calzone.approval(&fork).await["notes"], "This thread has read your files");
}
