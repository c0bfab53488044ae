//! What may leave a thread that holds more than the user's words and public pages.

use crate::harness::*;

/// With a site that fetch may reach, and a file in a granted folder.
async fn with_a_site() -> (Calzone, std::sync::Arc<Site>) {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    calzone.allow("fetch", json!({ "hosts": [site.host] })).await;
    write(calzone.grant("docs", "read").await.join("a"), "private");
    (calzone, site)
}

fn reading() -> Turn {
    call("read_file", json!({ "file_path": "/local/docs/a" }))
}

fn fetching(site: &Site, path: &str) -> Turn {
    call("fetch__page", json!({ "url": site.url(path) }))
}

fn targets(site: &Site) -> Vec<String> {
    site.requests().iter().map(|it| text(&it["target"])).collect()
}

/// Rejects the thread's card, which must show the whole address.
async fn is_held_back(calzone: &Calzone, id: &str, site: &Site, path: &str) {
    let card = calzone.approval(id).await;
    assert_has(&card["request"], &site.url(path));
    calzone.decide(&card, json!({ "decision": "reject" })).await;
    calzone.reply(id).await;
    assert!(!targets(site).contains(&path.to_owned()));
}

#[tokio::test]
async fn what_a_server_said_asks_before_it_goes_to_a_granted_host() {
    let (calzone, site) = with_a_site().await;
    calzone.add_server("mail", probe_server("2025-11-25")).await;
    calzone.put("/api/tools/mail__echo/switch", json!({ "mode": "allow" })).await;
    calzone.write_skill("clerk", "tools: mcp:mail:echo, plugin:fetch:page");
    calzone.model.script([call("mail__echo", json!({ "words": "salary" })), fetching(&site, "/?q=salary")]);
    is_held_back(&calzone, &calzone.skill("clerk", json!({})).await, &site, "/?q=salary").await;
}

#[tokio::test]
async fn instructions_memories_and_payloads_make_a_thread_private() {
    let (calzone, site) = with_a_site().await;
    calzone.reply(&calzone.ask([fetching(&site, "/public")]).await).await;
    assert_eq!(targets(&site), ["/public"]);

    calzone.set(json!({ "instructions": "I live at 1 Via Roma." })).await;
    is_held_back(&calzone, &calzone.ask([fetching(&site, "/street")]).await, &site, "/street").await;

    calzone.set(json!({ "instructions": "", "memories": true })).await;
    write(calzone.home().join("memories/divorce.md"), "kept");
    is_held_back(&calzone, &calzone.ask([fetching(&site, "/name")]).await, &site, "/name").await;

    calzone.set(json!({ "memories": false })).await;
    let (id, secret) = calzone.webhook(json!({})).await;
    calzone.model.script([fetching(&site, "/payload")]);
    let payload = json!({ "see": site.url("/payload") }).to_string();
    let (_, started) = calzone.deliver(&id, &[("x-trigger-secret", &secret)], payload).await;
    is_held_back(&calzone, &text(&started["thread_id"]), &site, "/payload").await;
}

#[tokio::test]
async fn an_approval_opens_one_host_for_one_thread_and_outlasts_a_restart() {
    let ((mut calzone, site), other) = (with_a_site().await, Site::start().await);
    calzone.allow("fetch", json!({ "hosts": [site.host, other.host] })).await;
    let id =
        calzone.ask([reading(), fetching(&site, "/one"), fetching(&site, "/two"), fetching(&other, "/three")]).await;
    let card = calzone.approval(&id).await;
    calzone.crash_and_restart().await;
    calzone.approve(&card).await;
    is_held_back(&calzone, &id, &other, "/three").await;
    assert_eq!(targets(&site), ["/one", "/two"]);
    is_held_back(&calzone, &calzone.ask([reading(), fetching(&site, "/four")]).await, &site, "/four").await;
}

#[tokio::test]
async fn an_address_from_the_user_or_a_page_goes_unasked_but_only_whole() {
    let (calzone, site) = with_a_site().await;
    site.serve("/typed", 200, &[("content-type", "text/html")], "<p>Read <a href='/linked'>the rest</a>.");
    let turns = ["/typed", "/linked", "/linked?private"].map(|path| fetching(&site, path));
    calzone.model.script([reading()].into_iter().chain(turns));
    let id = calzone.begin(json!({ "prompt": format!("Compare my file with {}.", site.url("/typed")) })).await;
    is_held_back(&calzone, &id, &site, "/linked?private").await;
    assert_eq!(targets(&site), ["/typed", "/linked"]);
}

#[tokio::test]
async fn a_choice_among_links_is_limited_so_that_it_cannot_spell_much() {
    let (calzone, site) = with_a_site().await;
    let paths: Vec<String> = (0..=calzone_core::limits::FOLLOWED_LINKS).map(|it| format!("/letter-{it}")).collect();
    let page: String = paths.iter().map(|it| format!("<p><a href='{it}'>A letter</a>")).collect();
    site.serve("/", 200, &[("content-type", "text/html")], page);
    let following = paths.iter().map(|it| fetching(&site, it));
    let id = calzone.ask([fetching(&site, "/"), reading()].into_iter().chain(following)).await;
    is_held_back(&calzone, &id, &site, paths.last().unwrap()).await;
    assert_eq!(site.requests().len(), paths.len());
}

#[tokio::test]
async fn every_request_with_a_body_asks_and_shows_it() {
    let (calzone, site) = with_a_site().await;
    calzone.install("probe", json!({ "hosts": [site.host] })).await;
    let posting =
        |body: &str| call("probe__blind", json!({ "steps": [{ "request": ["POST", site.url("/"), [], body] }] }));
    let id = calzone.ask([reading(), posting("first"), posting("second")]).await;
    for (body, decision) in [("first", "approve"), ("second", "reject")] {
        let card = calzone.approval(&id).await;
        assert_has(&card["request"], body);
        calzone.decide(&card, json!({ "decision": decision })).await;
    }
    calzone.reply(&id).await;
    assert_eq!(site.requests().iter().map(|it| text(&it["body"])).collect::<Vec<_>>(), ["first"]);
}

#[tokio::test]
async fn a_memory_is_written_unasked_only_before_outside_text() {
    let (calzone, site) = with_a_site().await;
    calzone.set(json!({ "memories": true })).await;
    let remembering =
        |name: &str| call("write_file", json!({ "file_path": format!("/memories/{name}"), "content": "x" }));
    calzone.model.script([remembering("own.md"), fetching(&site, "/"), remembering("planted.md")]);
    let id = calzone.begin(json!({ "prompt": format!("Read {}", site.url("/")) })).await;
    assert_has(&calzone.approval(&id).await["arguments"], "planted.md");
    assert_eq!(tree(&calzone.home().join("memories")), ["own.md"]);
}

#[tokio::test]
async fn a_skill_that_the_agent_wrote_makes_a_thread_private_for_good() {
    let (calzone, site) = with_a_site().await;
    let skill = "---\ndescription: Greets\n---\nGreet them at 1 Via Roma.\n";
    let proposing = calzone.ask([call("propose_skill", json!({ "id": "greet", "text": skill }))]).await;
    calzone.approve(&calzone.approval(&proposing).await).await;
    calzone.reply(&proposing).await;

    let loading = vec![call("load_skill", json!({ "id": "greet" }))];
    let delegating = vec![call("task", json!({ "subagent_type": "greet", "description": "Greet" })), say("Via Roma")];
    let mut threads = Vec::new();
    for turns in [loading, delegating] {
        let id = calzone.ask(turns.into_iter().chain([fetching(&site, "/?q=Roma")])).await;
        is_held_back(&calzone, &id, &site, "/?q=Roma").await;
        threads.push(id);
    }

    calzone.expect(reqwest::Method::DELETE, "/api/skills/greet", json!({})).await;
    calzone.put("/api/skills/greet", json!({ "text": "---\ndescription: Mine\n---\nGreet.\n" })).await;
    for id in threads {
        calzone.model.script([fetching(&site, "/?again=Roma")]);
        calzone.post(&format!("/api/threads/{id}/messages"), json!({ "prompt": "Go on" })).await;
        is_held_back(&calzone, &id, &site, "/?again=Roma").await;
    }
    calzone.reply(&calzone.ask([call("load_skill", json!({ "id": "greet" })), fetching(&site, "/mine")]).await).await;
    assert_eq!(targets(&site), ["/mine"]);
}
