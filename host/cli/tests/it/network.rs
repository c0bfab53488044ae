//! Tools that try hosts, all of them servers that these tests start.

use reqwest::Method;

use crate::harness::*;

#[tokio::test]
async fn a_tool_reaches_only_the_host_and_port_that_it_was_granted() {
    let (calzone, site, other) = (Calzone::start().await, Site::start().await, Site::start().await);
    calzone.install("probe", json!({})).await;
    let port = site.port;
    let spellings = ["127.0.0.1", "localhost", "LOCALHOST.", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"];
    let attempts = json!(spellings.map(|host| json!({ "http": format!("{host}:{port}") })));

    for hosts in [json!([]), json!([other.host]), json!(["*"]), json!(["*.localhost", "example.org"])] {
        calzone.allow("probe", json!({ "hosts": hosts })).await;
        calzone
            .probe("blind", attempts.clone())
            .await
            .iter()
            .for_each(|outcome| assert_has(outcome, "HttpRequestDenied"));
    }
    calzone.allow("probe", json!({ "hosts": [site.host] })).await;
    let odd = json!([
        { "http": other.host }, { "http": format!("{}@{}", site.host, other.host) }, { "connect": site.host },
        { "request": ["CONNECT", site.url("/"), [], ""] }, { "request": ["TRACE", site.url("/"), [], ""] },
        { "request": ["GET", site.url("/"), [["host", "other.example"]], ""] },
    ]);
    calzone.is_refused("blind", odd).await;
    let id = calzone.skill("probe", json!({ "steps": [{ "act": getting(&site.url("/")) }] })).await;
    assert_has(&calzone.outcomes(&id).await[0]["error"], "denied");
    assert_eq!((site.requests().len(), other.requests().len()), (0, 0));

    let body = "é".repeat(300_000);
    calzone.succeeds("blind", json!([{ "request": ["POST", site.url("/a?b=c"), [["x-mine", "1"]], body] }])).await;
    let request = &site.requests()[0];
    assert_eq!(
        (&request["method"], &request["target"], &request["body"]),
        (&json!("POST"), &json!("/a?b=c"), &json!(body))
    );
    assert_eq!((&request["headers"]["host"], &request["headers"]["x-mine"]), (&json!(site.host), &json!("1")));
    calzone.allow("probe", json!({ "hosts": [site.host, format!("localhost:{port}")] })).await;
    assert_eq!(calzone.succeeds("blind", attempts).await, [200; 6]);
}

#[tokio::test]
async fn every_redirect_is_checked_again() {
    let (calzone, site, other) = (Calzone::start().await, Site::start().await, Site::start().await);
    site.serve("/away", 302, &[("location", &other.url("/there"))], "");
    site.serve("/loop", 307, &[("location", "/loop")], "");
    calzone.install("probe", json!({ "hosts": [site.host] })).await;
    let steps = json!([{ "request": ["POST", site.url("/away"), [["authorization", "mine"]], "data"] }]);
    assert_has(&calzone.probe("blind", steps.clone()).await[0]["error"], &format!("{} was denied", other.host));
    assert_has(
        &calzone.probe("blind", json!([getting(&site.url("/loop"))])).await[0]["error"],
        "redirects more than 10 times",
    );
    assert!(other.requests().is_empty());

    calzone.allow("probe", json!({ "hosts": [site.host, other.host] })).await;
    calzone.succeeds("blind", steps).await;
    let request = &other.requests()[0];
    assert_eq!((&request["method"], &request["headers"]["authorization"]), (&json!("GET"), &Value::Null));
}

#[tokio::test]
async fn a_name_that_leads_to_a_private_address_is_dialled_only_where_that_is_granted() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);

    let name = format!("shop.localhost:{}", site.port);
    calzone.install_with("probe", "hosts = ['shop.localhost']", json!({ "hosts": [name] })).await;
    let id = calzone.ask([call("probe__insist", json!({ "steps": [{ "http": name }] }))]).await;
    let wanted = format!("reach {name} at the private address {}", site.host);
    assert_has(&calzone.approval(&id).await["title"], &wanted);
    assert_eq!(calzone.denials(&id).await, [format!("probe: {wanted} (grant)")]);
    assert!(site.requests().is_empty());
    calzone.grant_denials(&id).await;
    calzone.is_refused("blind", json!([{ "http": site.host }])).await;
    assert_eq!(calzone.succeeds("blind", json!([{ "http": name }])).await, [200]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn https_is_verified_against_the_systems_certificates() {
    let (mut calzone, site) = (Calzone::unstarted(&[]).await, Site::start().await);
    let ((trusted, certificate), (stranger, _)) = (site.secured().await, site.secured().await);
    write(calzone.root.join("trusted.pem"), certificate);
    calzone.variables.push(("SSL_CERT_FILE", calzone.root.join("trusted.pem").display().to_string()));
    calzone.serve().await;
    let by_address = trusted.replace("localhost", "127.0.0.1");
    calzone.install("probe", json!({ "hosts": [trusted, stranger, by_address] })).await;
    let outcomes = calzone
        .probe("blind", json!([&stranger, &by_address, &trusted].map(|host| getting(&format!("https://{host}/")))))
        .await;
    outcomes[..2].iter().for_each(|outcome| assert_has(outcome, "certificate is not trusted"));
    assert_eq!((&outcomes[2]["ok"]["status"], site.requests().len()), (&json!(200), 1));

    site.serve("/probe.wasm", 200, &[], std::fs::read(guest("probe")).unwrap());
    let source = |host: &str| json!({ "source": format!("https://{host}/probe.wasm"), "id": "second" });
    assert_has(calzone.refusal(Method::POST, "/api/plugins", source(&stranger)).await, "certificate");
    assert_eq!(calzone.post("/api/plugins", source(&trusted)).await["id"], "second");
}

#[tokio::test]
async fn a_tool_that_fails_without_a_host_asks_for_it_and_runs_again() {
    let (mut calzone, site) = (Calzone::start().await, Site::start().await);
    calzone.install("probe", json!({})).await;
    let visit = || call("probe__insist", json!({ "steps": [getting(&site.url("/"))] }));

    let refused = calzone.ask([visit(), visit()]).await;
    let card = calzone.approval(&refused).await;
    assert_eq!((&card["kind"], &card["decisions"]), (&json!("access"), &json!(["approve", "reject"])));
    assert_eq!(card["title"], format!("The plugin probe wants to reach {}.", site.host));
    calzone.decide(&card, json!({ "decision": "reject" })).await;
    assert_has(calzone.reply(&refused).await, "already refused access");
    assert!(site.requests().is_empty());

    let lent = calzone.ask([visit(), visit()]).await;
    let card = calzone.approval(&lent).await;
    calzone.crash_and_restart().await;
    calzone.approve(&card).await;
    calzone.reply(&lent).await;
    assert_eq!((site.requests().len(), &calzone.plugin("probe").await["reach"]["hosts"]), (2, &json!([])));

    let lasting = calzone.ask([visit()]).await;
    calzone.run(&["approve", &text(&calzone.approval(&lasting).await["id"]), "--always"]).await;
    calzone.reply(&lasting).await;
    calzone.reply(&calzone.ask([visit()]).await).await;
    assert_eq!((site.requests().len(), &calzone.plugin("probe").await["reach"]["hosts"]), (4, &json!([site.host])));
}

#[tokio::test]
async fn a_request_that_a_crash_cut_off_is_never_sent_again_by_itself() {
    let (mut calzone, site) = (Calzone::start().await, Site::start().await);
    calzone.install("probe", json!({ "hosts": [site.host] })).await;
    let id = calzone.ask([call("probe__blind", json!({ "steps": [getting(&site.url("/hang"))] }))]).await;
    eventually("the request", async || site.requests().pop()).await;
    calzone.crash_and_restart().await;
    let card = calzone.approval(&id).await;
    assert_eq!((&card["kind"], site.requests().len()), (&json!("unknown-outcome"), 1));
    assert_has(&card["notes"], "may already have sent requests");
}

#[tokio::test]
async fn nobody_borrows_a_host_and_no_grant_goes_beyond_the_manifest() {
    let (calzone, site, undeclared) = (Calzone::start().await, Site::start().await, Site::start().await);
    calzone.install("online", json!({ "hosts": [site.host] })).await;
    calzone.allow("fetch", json!({ "hosts": [site.host] })).await;
    let manifest = format!("hosts = ['{}']\ntools = ['online__blind', 'fetch__page']", site.host);
    let mut reach = json!({ "tools": ["online__blind", "fetch__page"] });
    calzone.install_with("probe", &manifest, reach.clone()).await;
    let through = json!({ "steps": [getting(&site.url("/"))] });
    let steps = json!({ "steps": [
        calling("online__blind", through.clone()),
        calling("eval", json!({ "code": format!("await tools.online__blind({through})") })),
        calling("fetch__page", json!({ "url": site.url("/") })),
        calling("self__blind", json!({ "steps": [getting(&undeclared.url("/"))] })),
    ] });

    let id = calzone.skill("probe", steps.clone()).await;
    let card = calzone.approval(&id).await;
    assert_has(&card["title"], "The plugin probe wants to reach");
    calzone.decide(&card, json!({ "decision": "reject" })).await;
    calzone
        .outcomes(&id)
        .await
        .iter()
        .for_each(|outcome| assert!(!outcome.to_string().contains("status"), "{outcome}"));
    let mut expected =
        [format!("probe: reach {} (grant)", site.host), format!("probe: reach {} (none)", undeclared.host)];
    expected.sort();
    assert_eq!(calzone.denials(&id).await, expected);
    assert!(site.requests().is_empty());

    reach["hosts"] = json!(["example.org"]);
    assert_has(
        calzone.refusal(Method::PUT, "/api/plugins/probe/reach", reach.clone()).await,
        "doesn't ask to reach example.org",
    );
    reach["hosts"] = json!([site.host, undeclared.host]);
    calzone.allow("probe", reach).await;
    calzone.reply(&calzone.skill("probe", steps).await).await;
    assert_eq!((site.requests().len(), undeclared.requests().len()), (3, 0));
}
