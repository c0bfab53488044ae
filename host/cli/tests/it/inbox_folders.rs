//! Pins and folders in the inbox.

use reqwest::Method;

use crate::harness::*;

#[tokio::test]
async fn pins_and_folders_last_and_page_in_order() {
    let mut calzone = Calzone::start().await;
    let mut ids = Vec::new();
    for reply in ["One", "Two", "## Three\nIt is **done**."] {
        ids.push(calzone.ask([say(reply)]).await);
        calzone.reply(ids.last().unwrap()).await;
    }
    let folder = text(&calzone.post("/api/folders", json!({ "name": " Taxes " })).await["id"]);
    let first = format!("/api/threads/{}", ids[0]);
    calzone.expect(Method::PATCH, &first, json!({ "pinned": true, "folder": folder })).await;
    calzone.crash_and_restart().await;

    let top = calzone.get("/api/threads?limit=1").await;
    let rest = calzone.get(&format!("/api/threads?cursor={}", text(&top["next"]))).await;
    assert_eq!(
        [&top["threads"][0], &rest["threads"][0], &rest["threads"][1]].map(|it| text(&it["snippet"])),
        ["One", "Three: It is done.", "Two"]
    );
    let folders = calzone.get("/api/inbox").await["folders"].take();
    assert_eq!(folders, json!([{ "id": folder, "name": "Taxes", "total": 1, "unread": 1 }]));
    for (method, route, body, status, why) in [
        (Method::POST, "/api/folders", json!({ "name": "taxes" }), 409, "already"),
        (Method::POST, "/api/folders", json!({ "name": "x".repeat(65) }), 400, "64"),
        (Method::PATCH, &first, json!({ "title": " " }), 400, "from 1 to 200"),
        (Method::PATCH, &first, json!({ "folder": "nowhere", "pinned": false }), 404, "folder"),
        (Method::PATCH, "/api/threads/nothing", json!({ "pinned": true }), 404, "thread"),
    ] {
        let (got, answer) = calzone.send(method, route, body).await;
        assert_eq!(got, status, "{answer}");
        assert_has(&answer["error"]["message"], why);
    }
    calzone.expect(Method::DELETE, &format!("/api/folders/{folder}"), json!({})).await;
    let thread = calzone.thread(&ids[0]).await;
    assert_eq!((&thread["pinned"], &thread["folder"]), (&json!(true), &Value::Null));
}
