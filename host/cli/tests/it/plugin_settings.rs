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
