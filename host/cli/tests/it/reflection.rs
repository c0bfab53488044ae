//! A component that was built with `wit-bindgen` alone.

use crate::harness::*;

async fn with_plain() -> Calzone {
    let calzone = Calzone::start().await;
    assert_eq!(calzone.post("/api/plugins", json!({ "source": guest("plain") })).await["id"], "plain");
    calzone
}

#[tokio::test]
async fn its_functions_are_tools_that_the_agent_can_use_at_once() {
    let calzone = with_plain().await;
    let plugin = calzone.plugin("plain").await;
    let mut tools: Vec<String> =
        plugin["tools"].as_array().unwrap().iter().map(|it| text(it).replace("plain__", "")).collect();
    tools.sort();
    assert_eq!(
        tools.join(" "),
        "connect divide files_version greet orders_version read_file refuse repeat shout write_file zeros"
    );
    let skipped = plugin["contents"]["skipped"].as_array().unwrap();
    assert!(skipped.len() == 3 && skipped.iter().all(|it| text(&it["reason"]).contains("resource")), "{skipped:?}");
    assert_has(calzone.run(&["plugin", "inspect", "plain"]).await, "wasi:sockets (always denied)");

    let id = calzone
        .ask([calls([
            ("plain__greet", json!({})),
            ("plain__greet", json!({ "first_name": "Ada" })),
            ("plain__files_version", json!({})),
        ])])
        .await;
    assert_eq!(calzone.reply(&id).await, "Hello, stranger.\nHello, Ada.\n2");
    assert_eq!(calzone.call("plain__shout", json!({ "words": "hot" })).await.unwrap(), "HOT\n");
}

#[tokio::test]
async fn every_kind_of_value_goes_there_and_back_and_what_does_not_fit_is_named() {
    let calzone = with_plain().await;
    let order = json!({
        "dish_name": "Calzone 🥟", "size": "extra-large", "extras": ["basil", "chili-oil"], "delivery": { "tag": "to-table", "val": 255 },
        "note": null, "count": 0, "balance": i64::MIN, "weight": 0.1, "initial": "é", "place": [45.5, true], "photo": "AP8Q",
        "earlier": [{ "tag": "ok", "val": u32::MAX }, { "tag": "err", "val": "burnt" }],
    });
    let repeat = async |order: &Value| calzone.call("plain__repeat", json!({ "order": order })).await;
    let mut without_note = order.clone();
    without_note.as_object_mut().unwrap().remove("note");
    assert_eq!(serde_json::from_str::<Value>(&repeat(&without_note).await.unwrap()).unwrap(), order);

    for (field, wrong, told) in [
        ("count", json!(256), "order/count is greater than the maximum of 255"),
        ("count", json!(1.5), "order/count"),
        ("size", json!("huge"), "order/size"),
        ("delivery", json!({ "tag": "to-table" }), "order/delivery"),
        ("initial", json!("ab"), "order/initial"),
        ("place", json!([1]), "order/place"),
        ("photo", json!("not base64!"), "not base64"),
        ("photo", json!("A".repeat(6 << 20)), "limit of 4 MiB"),
        ("tip", json!(1), "tip"),
    ] {
        let mut order = order.clone();
        order[field] = wrong;
        assert_has(repeat(&order).await.unwrap_err(), told);
    }
    assert_eq!(calzone.call("plain__divide", json!({ "top": u64::MAX, "bottom": 1 })).await, Ok(u64::MAX.to_string()));
    assert_eq!(
        calzone.call("plain__divide", json!({ "top": 1, "bottom": 0 })).await,
        Err("Nothing divides by zero.".into())
    );
    assert_eq!(calzone.call("plain__refuse", json!({})).await, Err(r#"{"tag":"to-table","val":7}"#.into()));
    assert_has(calzone.call("plain__zeros", json!({ "count": 100 << 20 })).await.unwrap_err(), "size limit");
}

#[tokio::test]
async fn it_has_the_folders_that_it_was_given_and_never_a_socket() {
    let (calzone, site) = (with_plain().await, Site::start().await);
    let docs = calzone.grant("docs", "write").await;
    let writing = json!({ "file_name": "/local/docs/a", "bytes": "aGk=" });
    assert_has(calzone.call("plain__write_file", writing.clone()).await.unwrap_err(), "Permission denied");
    calzone.allow("plain", json!({ "folders": { "docs": "write" }, "hosts": [site.host] })).await;
    calzone.call("plain__write_file", writing).await.unwrap();
    assert_eq!(
        calzone.call("plain__read_file", json!({ "file_name": "/local/docs/a" })).await.unwrap(),
        read(docs.join("a"))
    );
    assert_has(calzone.call("plain__connect", json!({ "address": site.host })).await.unwrap_err(), "Permission denied");
}
