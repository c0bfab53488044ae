//! What the user set for a plugin stays until they change it.

use reqwest::Method;

use crate::harness::*;

#[tokio::test]
async fn a_secret_that_is_refused_leaves_the_old_one() {
    let calzone = Calzone::start_with(&[("RATES_KEY", "the old value")]).await;
    calzone.install("probe", json!({})).await;
    let (route, spec) = ("/api/plugins/probe/secrets/key", |host: &str| json!({ "host": host, "header": "x-key" }));
    calzone.put(route, json!({ "env": "RATES_KEY", "spec": spec("old.example.com") })).await;
    let before = calzone.get("/api/secrets").await;

    let moved = spec("new.example.com");
    for (new, why) in [
        (json!({ "value": "two\nlines", "spec": moved }), "one line"),
        (json!({ "value": "the new value", "env": "RATES_KEY", "spec": moved }), "just one of"),
    ] {
        assert_has(calzone.refusal(Method::PUT, route, new).await, why);
        assert_eq!(calzone.get("/api/secrets").await, before);
    }
}

#[tokio::test]
async fn a_watch_that_is_ended_during_a_reload_stays_ended() {
    let calzone = Calzone::start().await;
    let project = calzone.project("probe", "hosts = ['old.example.com', 'new.example.com']");
    let first = calzone.post("/api/plugins", json!({ "source": project, "watch": true })).await["digest"].clone();

    // The manifest is part of the component, so this is compiled anew.
    write(project.join("calzone.toml"), "id = 'probe'\nhosts = ['new.example.com']");
    eventually("the reload", async || {
        let work = calzone.get("/api/inspections").await["sources"][0].clone();
        let is_compiling = work["compiling"] == true && work["total"].is_number();
        (is_compiling || calzone.plugin("probe").await["digest"] != first).then_some(())
    })
    .await;
    calzone.post("/api/plugins/probe/update", json!({ "watch": false })).await;
    let reloaded =
        eventually("its end", async || Some(calzone.plugin("probe").await).filter(|it| it["digest"] != first)).await;
    assert_eq!(reloaded["watch"], false);
}
