//! What the server does for a browser. The page itself is tested in host/web.

use calzone_core::limits;
use jiff::Timestamp;
use std::os::unix::fs::{PermissionsExt, symlink};

use reqwest::Method;

use crate::harness::*;

/// What a browser holds once it is signed in.
pub struct Session {
    pub cookie: String,
    pub page_key: String,
}

pub async fn redeem(calzone: &Calzone, link: &str) -> Result<Session, u16> {
    let code = link.trim().split_once('#').unwrap().1;
    let request = calzone.http.post(format!("{}/session", calzone.url)).json(&json!({ "code": code }));
    let response = request.send().await.unwrap();
    let cookie = response.headers().get("set-cookie").ok_or(response.status().as_u16())?;
    let cookie = cookie.to_str().unwrap().split(';').next().unwrap().to_owned();
    let page_key = response.json::<Value>().await.unwrap_or_default()["page_key"].as_str().unwrap_or_default().into();
    Ok(Session { cookie, page_key })
}

pub async fn as_the_page(calzone: &Calzone, session: &Session, route: &str) -> reqwest::Response {
    let request = calzone.http.get(format!("{}{route}", calzone.url)).header("cookie", &session.cookie);
    request.header("x-calzone-page-key", &session.page_key).send().await.unwrap()
}

#[tokio::test]
async fn a_cookie_alone_opens_nothing() {
    let calzone = Calzone::start().await;
    let sign_in = async || redeem(&calzone, &text(&calzone.post("/api/links", json!({})).await["url"])).await.unwrap();
    let (mine, other) = (sign_in().await, sign_in().await);
    let document = calzone.get("/api/openapi.json").await;
    let routes = document["paths"].as_object().unwrap().iter().filter(|(path, _)| path.starts_with("/api/"));
    for (number, (path, methods)) in routes.enumerate() {
        for method in methods.as_object().unwrap().keys() {
            let request =
                calzone.http.request(method.to_uppercase().parse().unwrap(), format!("{}{path}", calzone.url));
            let request = request.header("cookie", &mine.cookie).header("origin", &calzone.url);
            let response = request.header("x-forwarded-for", format!("192.0.2.{number}")).send().await.unwrap();
            assert_eq!(response.status(), 401, "{method} {path}");
        }
    }
    for (cookie, key, status) in
        [(&*mine.cookie, &mine.page_key, 200), (&mine.cookie, &other.page_key, 401), ("a=b", &mine.page_key, 401)]
    {
        let request = calzone.http.get(format!("{}/api/events?page_key={key}", calzone.url));
        assert_eq!(request.header("cookie", cookie).send().await.unwrap().status(), status);
    }
}

#[tokio::test]
async fn starting_opens_a_browser_at_a_link_that_works_once() {
    let mut calzone = Calzone::unstarted(&[]).await;
    let (browser, opened) = (calzone.root.join("browser"), calzone.root.join("opened"));
    write(&browser, "#!/bin/sh\necho \"$1\" > opening && mv opening opened\n");
    std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o755)).unwrap();
    let _server = calzone.command(&["serve", "--port", "0"]).env("BROWSER", browser).spawn().unwrap();
    let link = eventually("the browser", async || std::fs::read_to_string(&opened).ok()).await;
    calzone.url = link.split("/sign-in").next().unwrap().into();

    let session = redeem(&calzone, &link).await.unwrap();
    assert_eq!(as_the_page(&calzone, &session, "/api/inbox").await.status(), 200);
    assert_eq!(redeem(&calzone, &link).await.err(), Some(401));
    assert_eq!(redeem(&calzone, "#").await.err(), Some(401));
}

#[tokio::test]
async fn a_session_never_shows_the_token_and_ends_when_the_token_changes() {
    let mut calzone = Calzone::start().await;
    let (code, link, remarks) = calzone.cli(&["open"]).await;
    assert_eq!(code, 0);
    assert_has(remarks, "█");
    let session = redeem(&calzone, &link).await.unwrap();
    let token = read(calzone.home().join("token")).trim().to_owned();
    let document = calzone.get("/api/openapi.json").await;
    let routes = document["paths"].as_object().unwrap().keys().map(String::as_str).filter(|it| *it != "/api/events");
    for route in routes.chain(["/", "/token", "/api/openapi.json", "/assets/../token"]) {
        let response = as_the_page(&calzone, &session, route).await;
        let headers = format!("{:?}", response.headers());
        assert!(
            ![&headers, &response.text().await.unwrap(), &link, &session.cookie, &session.page_key]
                .iter()
                .any(|it| it.contains(&token)),
            "{route}"
        );
    }
    assert_eq!(
        as_the_page(
            &calzone,
            &Session { cookie: format!("{}0", session.cookie), page_key: session.page_key.clone() },
            "/api/inbox"
        )
        .await
        .status(),
        401
    );

    calzone.crash_and_restart().await;
    assert_eq!(as_the_page(&calzone, &session, "/api/inbox").await.status(), 200);
    write(calzone.home().join("token"), "another-token");
    calzone.crash_and_restart().await;
    assert_eq!(as_the_page(&calzone, &session, "/api/inbox").await.status(), 401);
}

#[tokio::test]
async fn a_browser_that_is_signed_out_cannot_return_by_a_link_that_it_kept() {
    let calzone = Calzone::start().await;
    let link = async || text(&calzone.post("/api/links", json!({})).await["url"]);
    let (session, kept) = (redeem(&calzone, &link().await).await.unwrap(), link().await);
    let id = text(&calzone.get("/api/sessions").await["sessions"][0]["id"]);
    calzone.expect(Method::DELETE, &format!("/api/sessions/{id}"), json!({})).await;
    assert_has(as_the_page(&calzone, &session, "/api/inbox").await.text().await.unwrap(), "signed out");
    assert_eq!(redeem(&calzone, &kept).await.err(), Some(401));
}

#[tokio::test]
async fn a_link_for_another_device_has_the_public_address() {
    let calzone = Calzone::start_with(&[("CALZONE_PUBLIC_URL", "https://inbox.example")]).await;
    let link = calzone.post("/api/links", json!({})).await;
    assert!(text(&link["url"]).starts_with("https://inbox.example/sign-in#") && link["local"] == false);
    let code = text(&link["url"]).split_once('#').unwrap().1.to_owned();
    let request = calzone.http.post(format!("{}/session", calzone.url)).header("origin", "https://inbox.example");
    let response = request.json(&json!({ "code": code })).send().await.unwrap();
    assert_has(response.headers()["set-cookie"].to_str().unwrap(), "; Secure");
}

#[tokio::test]
async fn a_file_is_previewed_in_its_encoding_and_never_through_a_link_that_leaves_the_grant() {
    let calzone = Calzone::start().await;
    let notes = calzone.grant("notes", "write").await;
    let id = calzone.ask([call("write_file", json!({ "file_path": "/local/notes/a.csv", "content": "x" }))]).await;
    calzone.reply(&id).await;
    let made = format!("/api/threads/{id}/files/{}?view=text", calzone.entries_of(&id, "intent").await[0]["seq"]);
    let route = format!("/api/threads/{id}/file?path=/local/notes/a.csv&view=text");
    let utf16: Vec<u8> = "\u{feff}größe;1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, shown) in [
        (&b"\xef\xbb\xbfgr\xc3\xb6\xc3\x9fe;1"[..], json!("größe;1")),
        (b"gr\xf6\xdfe;1", json!("größe;1")),
        (&utf16, json!("größe;1")),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", Value::Null),
    ] {
        write(notes.join("a.csv"), bytes);
        assert_eq!(calzone.get(&route).await, json!({ "text": shown, "cut": false, "size": bytes.len() }));
    }
    write(notes.join("a.csv"), "é".repeat(200_000));
    let start = calzone.get(&route).await;
    assert!(start["cut"] == true && text(&start["text"]).chars().all(|it| it == 'é'));

    write(calzone.root.join("private.txt"), "private");
    std::fs::remove_file(notes.join("a.csv")).unwrap();
    symlink(calzone.root.join("private.txt"), notes.join("a.csv")).unwrap();
    write(notes.join(".env"), "private");
    for (route, status) in [(&made, 403), (&route, 403), (&route.replace("a.csv", ".env"), 403)] {
        assert_eq!(calzone.send(Method::GET, route, json!({})).await.0, status, "{route}");
    }
    assert_eq!(calzone.send(Method::GET, &format!("/api/threads/{id}/files/1"), json!({})).await.0, 404);
    let digest = text(&calzone.get("/api/plugins").await["plugins"][0]["digest"]);
    assert_eq!(calzone.send(Method::GET, &format!("/api/threads/{id}/blobs/{digest}"), json!({})).await.0, 404);
}

#[tokio::test]
async fn a_made_file_is_the_version_that_its_run_wrote_or_is_said_to_have_gone() {
    let calzone = Calzone::start().await;
    let notes = calzone.grant("notes", "write").await;
    let writing = |content: &str| call("write_file", json!({ "file_path": "/local/notes/a.txt", "content": content }));
    let moving = call("move", json!({ "from": "/local/notes/a.txt", "to": "/local/notes/b.txt" }));
    let id = calzone.ask([writing("first"), writing("second"), moving]).await;
    calzone.reply(&id).await;
    let intents = calzone.entries_of(&id, "intent").await;
    let shown = async |index: usize| {
        let route = format!("/api/threads/{id}/files/{}?view=text", intents[index]["seq"]);
        calzone.send(Method::GET, &route, json!({})).await.1.to_string()
    };
    assert_has(shown(0).await, r#""text":"first""#);
    assert_has(shown(2).await, r#""text":"second""#);
    write(notes.join("b.txt"), "the user's");
    assert_has(shown(2).await, "has gone: /local/notes/b.txt was changed since");
    std::fs::remove_file(notes.join("b.txt")).unwrap();
    assert_has(shown(2).await, "has gone: /local/notes/b.txt was moved or deleted since");
    calzone.send(Method::DELETE, "/api/grants/notes", json!({})).await;
    assert!(!shown(0).await.contains("first"));
}

#[tokio::test]
async fn a_made_file_is_found_after_its_thread_has_moved_it() {
    let calzone = Calzone::start().await;
    let notes = calzone.grant("notes", "write").await;
    let writing = call("write_file", json!({ "file_path": "/local/notes/draft/a.txt", "content": "first" }));
    let moving = |from: &str, to: &str| {
        call("move", json!({ "from": format!("/local/notes/{from}"), "to": format!("/local/notes/{to}") }))
    };
    let id = calzone.ask([writing, moving("draft", "final"), moving("final/a.txt", "b.txt")]).await;
    calzone.reply(&id).await;
    let route = format!("/api/threads/{id}/files/{}?view=text", calzone.entries_of(&id, "intent").await[0]["seq"]);
    let shown = async || calzone.send(Method::GET, &route, json!({})).await.1.to_string();
    assert_has(shown().await, r#""text":"first""#);
    write(notes.join("b.txt"), "the user's");
    assert_has(shown().await, "has gone: /local/notes/draft/a.txt was moved or deleted since");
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
