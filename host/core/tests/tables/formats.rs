//! Approvals and triggers are enums here, and flat records in the journal and the API.

use calzone_core::{Approval, AutomationForm, DecisionKind, Firing, Trigger};
use rstest::rstest;
use serde_json::{Value, json};

const DIGEST: &str = "2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae";

#[rstest]
#[case(json!({ "kind": "call" }), DecisionKind::Approve)]
#[case(json!({ "kind": "call", "callee": DIGEST, "revision": 2, "trusts": "a", "disclosure": "call", "switch": { "tool": "a__b", "within": "s" } }), DecisionKind::Approve)]
#[case(json!({ "kind": "unknown-outcome", "callee": DIGEST }), DecisionKind::Retry)]
#[case(json!({ "kind": "question" }), DecisionKind::Respond)]
#[case(json!({ "kind": "question", "inquiry": { "message": "Which?" }, "decisions": ["reject"] }), DecisionKind::Reject)]
#[case(json!({ "kind": "access", "offer": { "id": "a", "to": null, "what": { "host": "example.org" } } }), DecisionKind::Approve)]
#[case(json!({ "kind": "access", "sign_in": "wiki" }), DecisionKind::Approve)]
#[case(json!({ "kind": "budget", "allowance": { "measure": "dollars", "day": "2027-01-01", "more": 5.0 } }), DecisionKind::Approve)]
#[case(json!({ "kind": "budget", "restored": true }), DecisionKind::Approve)]
#[case(json!({ "kind": "erase" }), DecisionKind::Approve)]
fn an_approval_keeps_its_json(#[case] mut stored: Value, #[case] first_decision: DecisionKind) {
    let common =
        json!({ "id": "a", "call": 1, "tool": "ls", "arguments": { "json": {} }, "card": { "title": "May I?" } });
    stored.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    let approval: Approval = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!((approval.decisions()[0], json!(approval)), (first_decision, stored));
}

fn daily() -> Result<Trigger, &'static str> {
    Ok(Trigger::Cron { cron: "@daily".into(), timezone: None, overlap: false })
}

#[rstest]
#[case::a_schedule(json!({ "kind": "cron", "cron": "@daily" }), daily())]
#[case::with_a_webhooks_fields_empty(json!({ "kind": "cron", "cron": "@daily", "fixed_prompt": false, "per_minute": null }), daily())]
#[case::with_one_set(json!({ "kind": "cron", "cron": "@daily", "per_minute": 5 }), Err("Only a webhook takes"))]
#[case::a_webhook(json!({ "kind": "webhook", "per_minute": 5, "cron": null }), Ok(Trigger::Webhook { fixed_prompt: None, per_minute: 5 }))]
#[case::with_a_schedule(json!({ "kind": "webhook", "cron": "@daily" }), Err("Only a schedule takes"))]
#[case::a_mistyped_field(json!({ "kind": "cron", "corn": "@daily" }), Err("unknown field `corn`"))]
#[case::no_kind(json!({ "cron": "@daily" }), Err("missing field `kind`"))]
fn a_form_gives_its_trigger(#[case] form: Value, #[case] expected: Result<Trigger, &str>) {
    match (serde_json::from_value::<AutomationForm>(form), expected) {
        (Err(error), Err(words)) => assert!(error.to_string().contains(words), "{error}"),
        (form, trigger) => assert_eq!(form.unwrap().trigger, trigger.unwrap()),
    }
}

#[rstest]
#[case(json!({ "cause": "manual" }), "manual")]
#[case(json!({ "cause": "schedule", "due": "2027-01-01T00:00:00Z", "next": "2027-01-02T00:00:00Z" }), "schedule")]
#[case(json!({ "cause": "catch-up", "due": "2027-01-01T00:00:00Z" }), "catch-up")]
#[case(json!({ "cause": "webhook" }), "webhook")]
#[case(json!({ "cause": "webhook", "delivery": DIGEST, "signature": DIGEST }), "webhook")]
fn a_stored_occurrence_is_read(#[case] stored: Value, #[case] cause: &str) {
    assert_eq!(json!(serde_json::from_value::<Firing>(stored).unwrap().cause()), cause);
}
