//! What a skill's file gives it, asks about and needs.

use calzone_core::{DecisionKind, Principal};
use calzone_registry::Readiness;
use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::{Setup, caller};

fn setup(front_matter: &str) -> Setup {
    Setup::granting("").plugin("mail", Value::Null, json!({})).skill("it", front_matter)
}

#[rstest]
#[case::every_skill_has_the_file_tools("", "write_file", true)]
#[case::but_no_plugins("", "mail__send", false)]
#[case::one_that_it_names("tools: [plugin:mail:send]", "mail__send", true)]
#[case::and_not_its_sibling("tools: [plugin:mail:send]", "mail__look", false)]
#[case::all_of_a_plugins("tools: ['plugin:mail:*']", "mail__look", true)]
#[case::a_built_in_that_it_names("tools: [builtin:eval]", "eval", true)]
#[case::nothing_once_its_file_is_broken("tools: [", "read_file", false)]
fn declares(#[case] front_matter: &str, #[case] tool: &str, #[case] expected: bool) {
    assert_eq!(setup(front_matter).registry().specialists["it"].declares(tool), expected);
}

#[rstest]
#[case::no_rule("{}", None)]
#[case::a_rule_for_another_tool("{ 'plugin:mail:look': true }", None)]
#[case::a_rule_that_is_off("{ 'plugin:mail:send': false }", None)]
#[case::a_wider_rule_still_asks(
    "{ 'plugin:mail:send': false, 'plugin:mail:*': { allowedDecisions: [approve] } }",
    Some(vec![DecisionKind::Approve])
)]
#[case::of_two_rules_the_stricter(
    "{ 'plugin:mail:send': { allowedDecisions: [approve, reject] }, 'plugin:mail:*': { allowedDecisions: [edit, reject] } }",
    Some(vec![DecisionKind::Reject])
)]
fn asks(#[case] rules: &str, #[case] expected: Option<Vec<DecisionKind>>) {
    let registry = setup(&format!("tools: ['plugin:mail:*']\ninterruptOn: {rules}")).registry();
    assert!(registry.specialists["it"].file().is_ok());
    assert_eq!(registry.specialists["it"].interrupts("mail__send"), expected);
}

#[rstest]
#[case::with_its_tools("tools: [plugin:mail:send]", "", None)]
#[case::switched_off("", "it=off", Some("switched off"))]
#[case::without_its_plugin("tools: [plugin:bank:send]", "", Some("bank, which is not here"))]
#[case::without_its_tool("tools: [plugin:mail:burn]", "", Some("which mail doesn't have"))]
#[case::with_a_private_tool("tools: [plugin:mail:inner]", "", Some("which mail doesn't have"))]
#[case::with_a_mistyped_rule(
    "tools: ['plugin:mail:*']\ninterruptOn: { 'plugin:mail:sned': true }",
    "",
    Some("none of this skill's tools")
)]
fn readiness(#[case] front_matter: &str, #[case] switches: &str, #[case] reason: Option<&str>) {
    let registry = setup(front_matter).switches(switches).registry();
    match (registry.readiness("it", registry.skill("it").unwrap()), reason) {
        (Readiness::Unavailable(error), Some(reason)) => assert!(error.message.contains(reason), "{error}"),
        (readiness, reason) => assert!(matches!(readiness, Readiness::Ready) && reason.is_none()),
    }
}

#[rstest]
#[case("", Principal::Agent, true)]
#[case("disable-model-invocation: true", Principal::Agent, false)]
#[case("disable-model-invocation: true", Principal::Plugin("mail".into()), false)]
#[case("disable-model-invocation: true", Principal::User, true)]
#[case("user-invocable: false", Principal::User, false)]
#[case("user-invocable: false", Principal::Agent, true)]
fn who_may_start_it(#[case] front_matter: &str, #[case] who: Principal, #[case] expected: bool) {
    assert_eq!(setup(front_matter).registry().skill("it").unwrap().admit("it", &who).is_ok(), expected);
}

#[rstest]
#[case::by_its_id("invoices", Some("invoices"))]
#[case::by_a_plural("receipts", Some("receipt-filer"))]
#[case::not_one_that_is_closed_to_models("payroll", None)]
#[case::not_one_that_cannot_run("broken", None)]
fn the_agent_finds_a_skill(#[case] query: &str, #[case] first: Option<&str>) {
    let setup = Setup::granting("").skill("invoices", "").skill("old-invoices", "").skill("receipt-filer", "");
    let registry = setup.skill("payroll", "disable-model-invocation: true").skill("broken", "tools: [").registry();
    let found = caller(&registry, "agent").find_skills(&registry, query);
    assert_eq!(found.strip_prefix("- ").and_then(|it| it.split(':').next()), first, "{found}");
}

#[rstest]
#[case::every_tool("interruptOn: {'*': true}", "approve edit reject respond")]
#[case::a_key_that_is_written_twice(
    "interruptOn: {'plugin:mail:send': true}\ninterruptOn: {}",
    "approve edit reject respond"
)]
#[case::in_the_metadata(
    "metadata:\n  pizza-bot-interrupt-on: 'plugin:mail:look plugin:mail:send=edit,reject'",
    "edit reject"
)]
#[case::two_spellings_of_one_tool(
    "interruptOn:\n  plugin:mail:s*: {allowedDecisions: [approve, edit]}\n  mcp__mail__send: {allowedDecisions: [approve, respond]}",
    "approve"
)]
fn a_rule_counts_however_it_is_written(#[case] front_matter: &str, #[case] expected: &str) {
    let registry = setup(&format!("tools: ['plugin:mail:*']\n{front_matter}")).registry();
    let decisions = registry.specialists["it"].interrupts("mail__send").unwrap();
    assert_eq!(Vec::from_iter(decisions.iter().map(calzone_core::name_of)).join(" "), expected);
}
