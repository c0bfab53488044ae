//! A copy of a thread, up to one of its answers.

use reqwest::Method;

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
    calzone.model.script([call("probe__blind", json!({ "steps": [getting(&site.url("/private"))] }))]);
    calzone.tell(&fork, json!({ "prompt": "Go on" })).await;
    assert_has(&calzone.approval(&fork).await["notes"], "This thread holds private data");
}

#[tokio::test]
async fn a_fork_repeats_nothing_and_outlives_its_source() {
    let calzone = Calzone::start().await;
    let notes = calzone.grant("notes", "ask").await;
    let write = |path: &str| call("write_file", json!({ "file_path": path, "content": "large ".repeat(9000) }));
    let id = calzone.ask([write("/draft.txt"), write("/local/notes/a.txt")]).await;
    let approval = calzone.approval(&id).await;
    let route = format!("/api/threads/{id}/fork");
    let (status, refusal) = calzone.send(Method::POST, &route, json!({ "at": 1 })).await;
    assert_eq!((status, text(&refusal["error"]["message"])), (400, "Entry 1 is not an answer of this thread.".into()));

    let at = calzone.entries_of(&id, "answer").await.remove(1)["seq"].take();
    let fork = text(&calzone.post(&route, json!({ "at": at })).await["id"]);
    assert_eq!(calzone.queue("action").await, [&*id]);
    assert_eq!(calzone.approval(&id).await, approval);
    calzone.expect(Method::DELETE, &format!("/api/threads/{id}"), json!({})).await;

    calzone.model.script([call("grep", json!({ "pattern": "large", "path": "/draft.txt", "output_mode": "count" }))]);
    calzone.post(&format!("/api/threads/{fork}/messages"), json!({ "prompt": "Go on" })).await;
    assert_has(calzone.reply(&fork).await, "/draft.txt");
    assert_has(&calzone.model.heard("tool")[1], "forked before it had a result");
    assert!(tree(&notes).is_empty());
}
