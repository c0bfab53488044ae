//! Which manifests are refused, and what the others ask for.

use calzone_core::{DecisionKind, Manifest, Result};
use serde_json::{Value, json};

fn parse(mut keys: Value) -> Result<Manifest> {
    keys["id"] = json!("p");
    Manifest::parse(&keys.to_string())
}

#[test]
fn a_rule_that_would_not_be_enforced_is_refused() {
    let secret = |spec: Value| json!({ "hosts": ["a.example"], "secrets": { "key": spec } });
    for (keys, told) in [
        (json!({ "network": true }), "unknown field `network`"),
        (json!({ "folders": { "a": { "access": "execute" } } }), "unknown variant `execute`"),
        (json!({ "folders": { "../a": { "access": "read" } } }), "has the name"),
        (json!({ "hosts": ["https://a.example"] }), "is not a host"),
        (json!({ "tools": ["write_file"] }), "only other plugins' tools"),
        (json!({ "interruptOn": { "a": { "allowedDecision": ["approve"] } } }), "allowedDecisions"),
        (json!({ "interruptOn": { "a": { "allowedDecisions": ["retry"] } } }), "must allow some of"),
        (secret(json!({ "host": "b.example", "query": "k" })), "not among its hosts"),
        (secret(json!({ "host": "*.example", "query": "k" })), "one host"),
        (secret(json!({ "host": "a.example" })), "just one of"),
        (secret(json!({ "host": "a.example", "header": "Host" })), "can't go in"),
        (secret(json!({ "host": "a.example", "header": "K", "prefix": "a\r\nb: " })), "prefix"),
    ] {
        let error = parse(keys.clone()).unwrap_err().to_string();
        assert!(error.contains(told), "{keys}: {error}");
    }
}

#[test]
fn overlapping_rules_give_the_stricter_one_and_false_lifts_nothing() {
    let rules = json!({ "write_*": true, "write_file": { "allowedDecisions": ["approve", "reject"] }, "w*": false });
    let manifest = parse(json!({ "interruptOn": rules })).unwrap();
    assert_eq!(manifest.interrupts("write_file").unwrap(), [DecisionKind::Approve, DecisionKind::Reject]);
    assert_eq!(manifest.interrupts("write_other").unwrap().len(), 4);
    assert_eq!(manifest.interrupts("wait"), None);
}

#[test]
fn an_update_wants_more_only_where_it_widens() {
    let old = json!({ "hosts": ["*.a.example"], "folders": { "in": { "access": "read" } }, "interruptOn": { "delete": true } });
    let less = json!({ "hosts": ["x.a.example:443"], "interruptOn": { "*": true } });
    let more = json!({ "hosts": ["a.example"], "folders": { "in": { "access": "write" } }, "model": true });
    let [old, less, more] = [old, less, more].map(|keys| parse(keys).unwrap());
    assert_eq!(less.more_than(&old), [""; 0]);
    assert_eq!(
        more.more_than(&old),
        ["to change /local/in", "to reach a.example", "to ask the model", "to call delete without asking"]
    );
}
