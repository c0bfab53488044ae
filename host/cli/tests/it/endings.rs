//! What a call is told, and what is kept of it, when its run or the server ends around it.

use crate::harness::*;

#[tokio::test]
async fn a_specialist_that_is_cancelled_at_work_is_not_said_to_have_never_run() {
    let calzone = Calzone::start().await;
    calzone.write_skill("writer", "");
    let writing = call("write_file", json!({ "file_path": "/a", "content": "x" }));
    let id = calzone.ask([task("writer"), writing, Turn::Silence]).await;
    calzone.model.has_been_asked(3).await;
    calzone.post(&format!("/api/threads/{id}/cancel"), json!({})).await;
    let results = calzone.entries_of(&id, "result").await;
    assert_eq!(results.len(), 2);
    assert_has(&results[1], "its outcome is unknown: the run was cancelled");
}
