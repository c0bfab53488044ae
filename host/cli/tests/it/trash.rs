//! No way of getting rid of a thread erases the only copy of a file unasked.

use reqwest::Method;

use crate::harness::*;

/// A thread that is read, and that has deleted this file.
async fn deleter(calzone: &Calzone, name: &str) -> String {
    write(calzone.root.join("docs").join(name), name);
    let id = calzone.ask([call("delete", json!({ "file_path": format!("/local/docs/{name}") }))]).await;
    calzone.reply(&id).await;
    calzone.post(&format!("/api/threads/{id}/read"), json!({})).await;
    id
}

async fn set_trashed(calzone: &Calzone, id: &str, trashed: bool) {
    calzone.expect(Method::PATCH, &format!("/api/threads/{id}"), json!({ "trashed": trashed })).await;
}

async fn is_erased(calzone: &Calzone, id: &str) -> bool {
    calzone.send(Method::GET, &format!("/api/threads/{id}"), json!({})).await.0 == 404
}

#[tokio::test]
async fn erasing_names_the_only_copies_and_needs_force() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    write(docs.join("replaced.txt"), "mine");
    let replacer =
        calzone.ask([call("write_file", json!({ "file_path": "/local/docs/replaced.txt", "content": "new" }))]).await;
    calzone.reply(&replacer).await;
    let deleter = deleter(&calzone, "deleted.txt").await;
    for (id, name) in [(&replacer, "replaced.txt"), (&deleter, "deleted.txt")] {
        let (status, refusal) = calzone.send(Method::DELETE, &format!("/api/threads/{id}"), json!({})).await;
        assert_eq!(status, 409);
        assert_has(refusal, name);
    }
    calzone.expect(Method::DELETE, &format!("/api/threads/{replacer}?force=true"), json!({})).await;
    calzone.run(&["undo", &deleter]).await;
    calzone.expect(Method::DELETE, &format!("/api/threads/{deleter}"), json!({})).await;
    assert!(calzone.queue("all").await.is_empty());
}

#[tokio::test]
async fn undo_and_restore_work_from_the_trash() {
    let mut calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let id = deleter(&calzone, "a.txt").await;
    set_trashed(&calzone, &id, true).await;
    calzone.crash_and_restart().await;
    assert_eq!((calzone.queue("all").await, calzone.queue("trash").await), (vec![], vec![id.clone()]));
    assert_has(calzone.run(&["inbox", "--trash"]).await, &id);
    calzone.run(&["undo", &id]).await;
    assert_eq!(read(docs.join("a.txt")), "a.txt");
    set_trashed(&calzone, &id, false).await;
    assert_eq!((calzone.queue("all").await, calzone.queue("trash").await), (vec![id], vec![]));
}

#[tokio::test]
async fn the_trash_empties_after_thirty_days_and_asks_about_an_only_copy() {
    let mut calzone = Calzone::start().await;
    calzone.grant("docs", "write").await;
    let (holder, plain, recent) = (deleter(&calzone, "a.txt").await, calzone.ask([]).await, calzone.ask([]).await);
    for id in [&holder, &plain, &recent] {
        calzone.reply(id).await;
        set_trashed(&calzone, id, true).await;
    }
    assert!(calzone.terminate().await);
    for (id, days) in [(&holder, 31), (&plain, 31), (&recent, 29)] {
        let older = "UPDATE threads SET trashed_at = trashed_at - ? WHERE id = ?";
        calzone.database().execute(older, (days * 86_400_000_i64, id)).unwrap();
    }
    calzone.serve().await;
    eventually("the expiry", async || {
        (is_erased(&calzone, &plain).await && calzone.queue("action").await == [&*holder]).then_some(())
    })
    .await;
    assert!(calzone.queue("trash").await.contains(&recent));
    let card = calzone.thread(&holder).await["approvals"][0].clone();
    assert_has(&card["notes"], "a.txt");
    calzone.approve(&card).await;
    assert!(is_erased(&calzone, &holder).await);
}

#[tokio::test]
async fn retention_asks_about_an_only_copy_and_a_no_keeps_it() {
    let mut calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let id = deleter(&calzone, "a.txt").await;
    assert!(calzone.terminate().await);
    calzone.age(&id, 31);
    calzone.serve().await;
    calzone.set(json!({ "retention_days": 30 })).await;
    let card = eventually("the card", async || calzone.thread(&id).await["approvals"].get(0).cloned()).await;
    assert_eq!(calzone.queue("action").await, [&*id]);
    calzone.decide(&card, json!({ "decision": "reject" })).await;
    assert_eq!((calzone.queue("action").await, &calzone.thread(&id).await["pinned"]), (vec![], &json!(true)));
    calzone.run(&["undo", &id]).await;
    assert_eq!(tree(&docs), ["a.txt"]);
}

#[tokio::test]
async fn a_file_that_was_edited_and_moved_before_its_deletion_counts_as_deleted() {
    let calzone = Calzone::start().await;
    write(calzone.grant("docs", "write").await.join("a"), "mine");
    let id = calzone
        .ask([
            call("write_file", json!({ "file_path": "/local/docs/a", "content": "edited" })),
            call("move", json!({ "from": "/local/docs/a", "to": "/local/docs/old/a" })),
            call("delete", json!({ "file_path": "/local/docs/old" })),
        ])
        .await;
    calzone.reply(&id).await;
    let copies = calzone.get(&format!("/api/threads/{id}/only-copies")).await;
    assert_eq!(copies["files"], json!([{ "host": calzone.root.join("docs/old/a"), "deleted": true }]));
}
