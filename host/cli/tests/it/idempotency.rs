//! Asking again, after a lost reply or a failure, does nothing twice.

use reqwest::Method;

use crate::harness::*;

async fn post_as(calzone: &Calzone, key: &str, route: &str, body: &Value) -> (u16, Value) {
    let response = calzone.request(Method::POST, route).header("idempotency-key", key).json(body).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

/// Twice at once, and again after a crash. Gives the one answer.
async fn post_thrice(calzone: &mut Calzone, route: &str, body: Value) -> Value {
    let (first, second) = tokio::join!(post_as(calzone, route, route, &body), post_as(calzone, route, route, &body));
    calzone.crash_and_restart().await;
    assert_eq!([&second, &post_as(calzone, route, route, &body).await], [&first; 2], "{route}");
    assert_eq!(first.0, 200, "{}", first.1);
    first.1
}

#[tokio::test]
async fn a_request_with_the_same_key_gets_its_first_answer() {
    let mut calzone = Calzone::start().await;
    let id = text(&post_thrice(&mut calzone, "/api/threads", json!({ "prompt": "One" })).await["id"]);
    calzone.reply(&id).await;
    post_thrice(&mut calzone, &format!("/api/threads/{id}/messages"), json!({ "prompt": "Two" })).await;
    calzone.reply(&id).await;
    assert_eq!(calzone.entries_of(&id, "message").await.len(), 2);
    let at = calzone.entries_of(&id, "answer").await[0]["seq"].clone();
    post_thrice(&mut calzone, &format!("/api/threads/{id}/fork"), json!({ "at": at })).await;
    let form = json!({ "kind": "cron", "cron": "@yearly", "prompt": "Digest" });
    let automation = text(&post_thrice(&mut calzone, "/api/automations", form).await["id"]);
    post_thrice(&mut calzone, &format!("/api/automations/{automation}/run"), json!({})).await;
    assert_eq!(calzone.get("/api/automations").await["automations"].as_array().unwrap().len(), 1);

    let other = json!({ "prompt": "Another" });
    assert_eq!(post_as(&calzone, "/api/threads", "/api/threads", &other).await.0, 409);
    assert_has(post_as(&calzone, &"k".repeat(256), "/api/threads", &other).await.1, "255");
    assert_eq!(calzone.queue("all").await.len(), 3);
}

#[tokio::test]
async fn a_retried_skill_goes_on_from_its_journal() {
    let calzone = Calzone::start().await;
    calzone.add_server("mail", probe_server("2025-11-25")).await;
    calzone.install("probe", json!({ "tools": ["mail__echo"] })).await;
    calzone.put("/api/tools/mail__echo/switch", json!({ "mode": "allow" })).await;
    let steps = [calling("mail__echo", json!({ "words": "sent" })), calling("ask_user", json!({ "question": "And?" }))];
    let id = calzone.skill("probe", json!({ "steps": steps })).await;
    cancel(&calzone, &id).await;
    calzone.post(&format!("/api/threads/{id}/retry"), json!({})).await;
    calzone.respond(&calzone.approval(&id).await, "Enough").await;
    assert_eq!(calzone.outcomes(&id).await, [json!({ "ok": "sent" }), json!({ "ok": "Enough" })]);
    assert_eq!(calzone.witnessed("mail").await, ["sent"]);
}

/// Cancels the run at its question.
async fn cancel(calzone: &Calzone, id: &str) {
    calzone.approval(id).await;
    calzone.post(&format!("/api/threads/{id}/cancel"), json!({})).await;
    calzone.until(id, "cancelled").await;
}

#[tokio::test]
async fn no_later_retry_runs_a_finished_specialist_again_and_none_builds_on_what_was_undone() {
    let calzone = Calzone::start().await;
    calzone.grant("docs", "write").await;
    calzone.write_skill("clerk", "");
    calzone.install("probe", json!({ "skills": ["clerk"], "model": true, "folders": { "docs": "write" } })).await;
    calzone.model.script([call("write_file", json!({ "file_path": "/local/docs/a", "content": "x" })), say("Done")]);
    let steps =
        [calling("task", json!({ "subagent_type": "clerk" })), calling("ask_user", json!({ "question": "And?" }))];
    let id = calzone.skill("probe", json!({ "steps": steps })).await;
    let retry = format!("/api/threads/{id}/retry");
    for _ in 0..3 {
        cancel(&calzone, &id).await;
        calzone.post(&retry, json!({})).await;
    }
    cancel(&calzone, &id).await;
    assert_eq!(calzone.model.requests().len(), 2);
    calzone.run(&["undo", &id]).await;
    assert_has(calzone.refusal(Method::POST, &retry, json!({})).await, "new thread");
}

#[tokio::test]
async fn the_terminal_client_sends_a_key_with_all_that_it_makes() {
    let calzone = Calzone::start().await;
    let id = calzone.run(&["run", "One", "--detach"]).await.trim().to_owned();
    calzone.reply(&id).await;
    calzone.run(&["run", "Two", "--thread", &id, "--detach"]).await;
    calzone.run(&["automation", "add", "--cron", "@yearly", "Digest"]).await;
    let automation = text(&calzone.get("/api/automations").await["automations"][0]["id"]);
    calzone.run(&["automation", "run", &automation]).await;
    let keys: u32 =
        calzone.database().query_row("SELECT count(*) FROM answered_requests", [], |row| row.get(0)).unwrap();
    assert_eq!(keys, 4);
}
