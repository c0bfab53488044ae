//! The catalogue, web search, sites, sign-ins, and what the host gives to any plugin.

use reqwest::{Method, Url};

use crate::harness::*;

fn serve(site: &Site, path: &str, body: Value) {
    site.serve(path, 200, &[("content-type", "application/json")], body.to_string());
}

fn offer_a_sign_in(issuer: &Site) {
    let metadata = json!({
        "issuer": issuer.url(""), "authorization_endpoint": issuer.url("/authorize"), "token_endpoint": issuer.url("/token"),
        "response_types_supported": ["code"], "code_challenge_methods_supported": ["S256"],
    });
    serve(issuer, "/.well-known/oauth-authorization-server", metadata);
}

/// Comes back from the sign-in page of a new connection as a browser does, and returns what that is shown.
async fn come_back(calzone: &Calzone, connected: &Value, outcome: &str) -> String {
    let page = Url::parse(&text(&connected["sign_in"])).unwrap();
    let state = page.query_pairs().find(|(name, _)| name == "state").unwrap().1;
    let back = calzone.http.get(format!("{}/oauth/callback?{outcome}&state={state}", calzone.url));
    back.send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn each_search_service_gets_its_own_request_and_its_refusals_are_explained() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    let url = "https://mill.example/oak";
    for (service, path, answer, sent) in [
        (
            "searxng",
            "/search",
            json!({ "results": [{ "url": null }, { "url": url, "title": "Oak & ash", "content": "40", "publishedDate": "2026-01-02" }] }),
            "time_range=week",
        ),
        (
            "brave",
            "/res/v1/web/search",
            json!({ "web": { "results": [{ "url": url, "title": "Oak &amp; ash", "description": "40", "page_age": "2026-01-02" }] } }),
            r#""x-subscription-token":"hush-hush""#,
        ),
        (
            "tavily",
            "/search",
            json!({ "results": [{ "url": url, "title": "Oak & ash", "content": "40", "published_date": "2026-01-02" }] }),
            "Bearer hush-hush",
        ),
    ] {
        let body = json!({ "kind": "search", "service": service, "url": site.url(""), "key": "hush-hush" });
        site.serve(path, 403, &[], "");
        let told = if service == "searxng" { "search.formats" } else { "refused the key" };
        assert_has(calzone.refusal(Method::POST, "/api/connections", body.clone()).await, told);
        serve(&site, path, answer);
        assert_eq!(calzone.post("/api/connections", body).await["found"], "A search works.");
        let hits = calzone.json("search__web", json!({ "query": "oak & ash", "within": "week" })).await;
        assert_eq!(hits, json!([{ "title": "Oak & ash", "url": url, "snippet": "40", "date": "2026-01-02" }]));
        assert_has(site.requests().last().unwrap(), sent);
    }
}

#[tokio::test]
async fn a_private_thread_searches_and_follows_a_result_but_asks_before_an_address_of_its_own() {
    let (calzone, search, pages) = (Calzone::start().await, Site::start().await, Site::start().await);
    write(calzone.grant("docs", "read").await.join("code"), "4711");
    serve(&search, "/search", json!({ "results": [{ "url": pages.url("/oak"), "title": "Oak" }] }));
    calzone.post("/api/connections", json!({ "kind": "search", "service": "searxng", "url": search.url("") })).await;
    calzone.post("/api/connections", json!({ "kind": "web" })).await;
    // The switch covers public hosts alone.
    assert_has(calzone.call("fetch__page", json!({ "url": pages.url("/oak") })).await.unwrap_err(), "may not reach");
    calzone.allow("fetch", json!({ "hosts": [pages.host] })).await;
    let leak = pages.url("/?code=4711");
    let turns = [
        call("read_file", json!({ "file_path": "/local/docs/code" })),
        call("search__web", json!({ "query": leak })),
        call("fetch__page", json!({ "url": pages.url("/oak") })),
        call("fetch__page", json!({ "url": leak })),
    ];
    assert_has(&calzone.approval(&calzone.ask(turns).await).await["request"], "code=4711");
    assert_eq!(pages.requests().len(), 1);
}

#[tokio::test]
async fn fetch_gives_the_article_saves_a_download_and_sends_a_sites_key_there_alone() {
    let (calzone, site, other) = (Calzone::start().await, Site::start().await, Site::start().await);
    calzone.post("/api/connections", json!({ "kind": "site", "url": site.url("/"), "key": "hush-hush" })).await;
    let prose = format!("<p>{}</p>", "Oak is dried for a year, and then sawn into boards. ".repeat(8)).repeat(3);
    let page = format!(
        "<html><title>Drying oak</title><meta name=author content='The mill'><meta property=article:published_time content=2026-01-02>\
         <div class=cookie-banner>We value your privacy</div><article>{prose}</article><footer>Imprint</footer>"
    );
    let html = [("content-type", "text/html")];
    site.serve("/oak", 200, &html, page.clone());
    let article = calzone.call("fetch__page", json!({ "url": site.url("/oak") })).await.unwrap();
    assert!(article.starts_with("Title: Drying oak\nAuthor: The mill\nDate: 2026-01-02\n\nOak is dried"), "{article}");
    assert!(!article.contains("privacy") && !article.contains("Imprint"), "{article}");
    assert_has(
        calzone.call("fetch__page", json!({ "url": site.url("/oak"), "whole": true })).await.unwrap(),
        "privacy",
    );
    site.serve(
        "/prices",
        200,
        &html,
        format!("{page}<aside><table>{}</table></aside>", "<tr><td>Oak<td>40".repeat(50)),
    );
    assert_eq!(
        calzone
            .call("fetch__page", json!({ "url": site.url("/prices") }))
            .await
            .unwrap()
            .matches("| Oak | 40 |")
            .count(),
        50
    );

    site.serve("/get", 200, &[("content-disposition", "attachment; filename=\"../list.csv\"")], "oak,40");
    let thread = calzone
        .ask([
            call("fetch__download", json!({ "url": site.url("/get") })),
            call("grep", json!({ "pattern": "oak", "path": "/results" })),
        ])
        .await;
    assert_has(calzone.without_a_card(&thread).await, "_list.csv");

    calzone.allow("fetch", json!({ "hosts": [other.host] })).await;
    site.serve("/away", 302, &[("location", &other.url("/"))], "");
    for path in ["/away", "/echo"] {
        assert!(!calzone.call("fetch__page", json!({ "url": site.url(path) })).await.unwrap().contains("hush"));
    }
    calzone.install("other", json!({ "tools": ["fetch__page"], "hosts": [site.host] })).await;
    let thread = calzone
        .skill("other__probe", json!({ "steps": [calling("fetch__page", json!({ "url": site.url("/borrowed") }))] }))
        .await;
    calzone.reply(&thread).await;
    assert!(
        site.requests()
            .last()
            .is_some_and(|it| it["target"] == "/borrowed" && it["headers"]["authorization"].is_null())
    );
    // What a key opens is private.
    let turns = [
        call("fetch__page", json!({ "url": site.url("/oak") })),
        call("fetch__page", json!({ "url": other.url("/?oak") })),
    ];
    assert_has(&calzone.approval(&calzone.ask(turns).await).await["notes"], "private data");
    assert!(site.requests().last().unwrap()["headers"]["authorization"] == "Bearer hush-hush");
    assert!(other.requests()[0]["headers"]["authorization"].is_null());
}

#[tokio::test]
async fn oauth_signs_in_to_mail_and_to_a_site_and_says_when_it_has_expired() {
    let ((servers, mut calzone), issuer) = (Groupware::start().await, Site::start().await);
    offer_a_sign_in(&issuer);
    // This Dovecot takes the password as a token. It expires at once, so each use renews it.
    serve(
        &issuer,
        "/token",
        json!({ "access_token": PASSWORD, "refresh_token": "renew", "token_type": "Bearer", "expires_in": 0 }),
    );
    let mail = servers
        .body("mail", json!({ "password": null, "issuer": issuer.url(""), "client_id": "mine", "scopes": "mail" }));
    for body in
        [mail, json!({ "kind": "site", "url": issuer.url("/api"), "issuer": issuer.url(""), "client_id": "mine" })]
    {
        let page = Url::parse(&text(&calzone.post("/api/connections", body).await["sign_in"])).unwrap();
        assert!(!page.as_str().contains("resource="), "Microsoft refuses that");
        let state = page.query_pairs().find(|(name, _)| name == "state").unwrap().1;
        let back = calzone.http.get(format!("{}/oauth/callback?code=c&state={state}", calzone.url));
        assert_has(back.send().await.unwrap().text().await.unwrap(), "is signed in");
    }
    calzone.crash_and_restart().await;
    assert_has(calzone.run(&["connect", "--test", ME]).await, "it can send");
    assert_has(read(servers.root.join("dovecot.log")), "method=XOAUTH2");
    assert!(!calzone.call("fetch__page", json!({ "url": issuer.url("/api") })).await.unwrap().contains(PASSWORD));
    assert_eq!(issuer.requests().last().unwrap()["headers"]["authorization"], format!("Bearer {PASSWORD}"));
    assert!(issuer.requests().iter().any(|it| text(&it["body"]).contains("refresh_token=renew")));
    assert!(!json!(issuer.requests()).to_string().contains("resource="));

    issuer.serve("/token", 400, &[("content-type", "application/json")], r#"{"error":"invalid_grant"}"#);
    let error = calzone.call("mail__search", json!({})).await.unwrap_err();
    assert!(error.contains("has expired") && error.contains("sign in again"), "{error}");
}

#[tokio::test]
async fn two_plugins_sign_in_to_accounts_of_the_same_name_at_once() {
    let (calzone, issuer) = (Calzone::start().await, Site::start().await);
    offer_a_sign_in(&issuer);
    serve(&issuer, "/token", json!({ "access_token": "good", "token_type": "Bearer" }));
    let mut begun = Vec::new();
    for kind in ["site", "calendar"] {
        let body = json!({ "kind": kind, "name": ME, "url": issuer.url("/api"), "issuer": issuer.url(""), "client_id": "mine", "user": ME });
        begun.push(calzone.post("/api/connections", body).await);
    }
    for connected in &begun {
        assert_has(come_back(&calzone, connected, "code=c").await, "is signed in");
    }
}

#[tokio::test]
async fn a_connection_works_until_the_sign_in_of_its_replacement_has_succeeded() {
    let (mut calzone, issuer) = (Calzone::start().await, Site::start().await);
    offer_a_sign_in(&issuer);
    let issue = |token: &str| {
        serve(&issuer, "/token", json!({ "access_token": token, "token_type": "Bearer", "expires_in": 3600 }))
    };
    let body = json!({ "kind": "site", "name": "mill", "url": issuer.url("/api"), "issuer": issuer.url(""), "client_id": "mine", "client_secret": "hush-hush" });
    let connect = async |calzone: &Calzone| calzone.post("/api/connections", body.clone()).await;
    let sent = async |calzone: &Calzone| {
        calzone.call("fetch__page", json!({ "url": issuer.url("/api") })).await.unwrap();
        text(&issuer.requests().last().unwrap()["headers"]["authorization"])
    };
    issue("first-token");
    assert_has(come_back(&calzone, &connect(&calzone).await, "code=c").await, "is signed in");

    issue("second-token");
    let refused = connect(&calzone).await;
    assert_eq!(sent(&calzone).await, "Bearer first-token");
    assert_has(calzone.refusal(Method::POST, "/api/connections/fetch/mill/test", json!({})).await, "is not finished");
    assert_has(come_back(&calzone, &refused, "error=access_denied").await, "was refused");
    connect(&calzone).await;
    calzone.crash_and_restart().await;
    assert_eq!(sent(&calzone).await, "Bearer first-token");
    assert_has(come_back(&calzone, &connect(&calzone).await, "code=c").await, "is signed in");
    assert_eq!(sent(&calzone).await, "Bearer second-token");

    let late = connect(&calzone).await;
    calzone.run(&["connect", "--remove", "mill"]).await;
    assert_has(come_back(&calzone, &late, "code=c").await, "was removed");
    assert_eq!(calzone.get("/api/connections").await["connections"], json!([]));
}

#[tokio::test]
async fn a_strangers_mail_plugin_gets_an_account_only_by_name_and_asks_even_to_read() {
    let (servers, calzone) = Groupware::connected("mail").await;
    let project = calzone.project("post", "accounts = \"mail\"");
    std::fs::copy(guest("mail"), project.join("component.wasm")).unwrap();
    calzone.post("/api/plugins", json!({ "source": project })).await;
    assert_has(
        calzone.refusal(Method::POST, "/api/tools/post__search/call", json!({ "arguments": {} })).await,
        "needs a mail connection",
    );
    calzone.post("/api/connections", servers.body("mail", json!({ "plugin": "post" }))).await;
    let thread = calzone.ask([call("post__search", json!({}))]).await;
    calzone.approve(&calzone.approval(&thread).await).await;
    assert_has(calzone.reply(&thread).await, "Drafts");
    let for_tidy = servers.body("mail", json!({ "plugin": "tidy" }));
    assert_has(calzone.refusal(Method::POST, "/api/connections", for_tidy).await, "doesn't ask for such a connection");
}

#[tokio::test]
async fn a_server_of_the_users_keeps_the_name_of_a_bundled_plugin() {
    let calzone = Calzone::with_node(&[]).await;
    calzone.add_server("search", probe_server("2025-11-25")).await;
    calzone.connected("search").await;
    let skills = calzone.get("/api/skills").await.to_string();
    assert!(skills.contains("\"morning-brief\"") && !skills.contains("\"research\""), "{skills}");
    let site = Site::start().await;
    let body = json!({ "kind": "search", "service": "searxng", "url": site.url("") });
    assert_has(calzone.refusal(Method::POST, "/api/connections", body).await, "of your own named search");
}

#[tokio::test]
async fn the_terminal_lists_the_catalogue_and_connects_an_entry() {
    let (servers, calzone) = Groupware::start().await;
    assert_has(calzone.run(&["connect"]).await, "hubspot");
    assert_has(calzone.cli(&["connect", "mail", "password=x"]).await.2, "shell's history");
    assert_has(calzone.cli(&["connect", "calendar"]).await.2, "It needs user=VALUE");
    write(calzone.root.join("typed"), format!("{PASSWORD}\n"));
    let mut command = calzone.command(&[
        "connect",
        "calendar",
        &format!("user={ME}"),
        &format!("url={}", text(&servers.said["calendar"]["url"])),
    ]);
    let ended = command.stdin(std::fs::File::open(calzone.root.join("typed")).unwrap()).output().await.unwrap();
    let shown = String::from_utf8([ended.stderr, ended.stdout].concat()).unwrap();
    assert!(
        ended.status.success()
            && shown.contains("It has the calendar")
            && shown.contains("Try it with")
            && !shown.contains(PASSWORD),
        "{shown}"
    );
    calzone.run(&["connect", "--remove", ME]).await;
    assert_has(calzone.cli(&["connect"]).await.2, "No account is connected");
}

#[tokio::test]
async fn a_command_gets_its_arguments_its_input_and_its_settings() {
    let calzone = Calzone::start().await;
    let file = calzone.root.join("echo.v2.wasm");
    std::fs::copy(guest("command"), &file).unwrap();
    let id = text(&calzone.post("/api/plugins", json!({ "source": file })).await["id"]);
    assert_has(&calzone.plugin(&id).await["contents"], "Each call starts fresh");
    let said = calzone.call(&format!("{id}__run"), json!({ "args": ["-n", "a b"], "stdin": "in" })).await.unwrap();
    assert_eq!(said.trim(), r#"["-n", "a b"] "in" [] None"#);

    let project = calzone.project("weather", "[settings.UNITS]\ndefault = \"metric\"");
    std::fs::copy(guest("command"), project.join("component.wasm")).unwrap();
    calzone.post("/api/plugins", json!({ "source": project })).await;
    for (setting, expected) in [("UNITS=imperial", "imperial"), ("UNITS=", "metric")] {
        calzone.run(&["plugin", "set", "weather", setting]).await;
        assert_has(
            calzone.call("weather__run", json!({})).await.unwrap(),
            &format!(r#"[("UNITS", "{expected}")] Some("{expected}")"#),
        );
    }
    assert_has(calzone.cli(&["plugin", "set", "weather", "UNIT=x"]).await.2, "It declares: UNITS");

    // The same component, as if it were built against a later WASI.
    let bytes = std::fs::read(guest("command")).unwrap();
    write(&file, regex::bytes::Regex::new(r"(wasi:cli/environment)@0\.2").unwrap().replace_all(&bytes, b"$1@0.3"));
    assert_has(
        calzone.refusal(Method::POST, "/api/plugins", json!({ "source": file, "id": "later" })).await,
        "built for WASI 0.3",
    );
}
