//! Remote MCP servers that want a sign-in.

use reqwest::{Method, Url};

use crate::harness::*;

#[tokio::test]
async fn an_older_server_that_refuses_only_what_is_posted_wants_a_sign_in() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    site.serve("/sse", 200, &[("content-type", "text/event-stream")], "event: endpoint\ndata: /messages\n\n");
    site.serve("/messages", 401, &[("www-authenticate", "Bearer")], "");
    calzone.post("/api/mcp-servers", json!({ "config": { "old": { "type": "sse", "url": site.url("/sse") } } })).await;
    assert_eq!(calzone.settled("old").await["state"], "needs-sign-in");
}

/// Gives its state. A sign-in that is begun under another name of this computer needs another registration.
async fn begin(calzone: &Calzone, host: &str) -> String {
    let request = calzone.request(Method::POST, "/api/mcp-servers/private/sign-in").header("host", host);
    let page: Value = request.json(&json!({})).send().await.unwrap().json().await.unwrap();
    let page = Url::parse(&text(&page["url"])).unwrap();
    page.query_pairs().find(|(name, _)| name == "state").unwrap().1.into_owned()
}

async fn finish(calzone: &Calzone, state: String) {
    let back = calzone.http.get(format!("{}/oauth/callback?code=c&state={state}", calzone.url));
    assert_has(back.send().await.unwrap().text().await.unwrap(), "signed in to private");
    calzone.settled("private").await;
}

/// The body of the last refresh that a restart leads to.
async fn refresh(calzone: &mut Calzone, site: &Site) -> String {
    let before = site.requests().len();
    calzone.crash_and_restart().await;
    calzone.settled("private").await;
    text(&site.requests()[before..].iter().rfind(|it| it["target"] == "/token").expect("a refresh")["body"])
}

#[tokio::test]
async fn a_new_registration_replaces_the_old_one_only_with_its_tokens() {
    let (mut calzone, site) = (Calzone::start().await, Site::start().await);
    let serve =
        |path: &str, body: Value| site.serve(path, 200, &[("content-type", "application/json")], body.to_string());
    // It turns down every token, so each connection tries a refresh.
    let challenge = format!("Bearer resource_metadata=\"{}\"", site.url("/resource"));
    site.serve("/mcp", 401, &[("www-authenticate", challenge.as_str())], "");
    serve("/resource", json!({ "resource": site.url("/mcp"), "authorization_servers": [site.url("")] }));
    let metadata = json!({
        "issuer": site.url(""),
        "authorization_endpoint": site.url("/authorize"),
        "token_endpoint": site.url("/token"),
        "registration_endpoint": site.url("/register"),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
    });
    serve("/.well-known/oauth-authorization-server", metadata);
    serve("/token", json!({ "access_token": "access", "refresh_token": "renew", "token_type": "Bearer" }));
    serve("/register", json!({ "client_id": "first", "redirect_uris": [] }));
    calzone.post("/api/mcp-servers", json!({ "config": { "private": { "url": site.url("/mcp") } } })).await;
    assert_eq!(calzone.settled("private").await["state"], "needs-sign-in");
    finish(&calzone, begin(&calzone, "127.0.0.1").await).await;

    serve("/register", json!({ "client_id": "second", "redirect_uris": [] }));
    begin(&calzone, "localhost").await;
    assert_has(refresh(&mut calzone, &site).await, "client_id=first");

    finish(&calzone, begin(&calzone, "localhost").await).await;
    assert_has(refresh(&mut calzone, &site).await, "client_id=second");
}
