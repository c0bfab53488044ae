//! Whether a call to `mail__send` asks, and what its card then offers.

use std::collections::BTreeSet;

use calzone_core::{Approval, DecisionKind, Digest, Disclosure};
use calzone_engine::{Asking, Callee, Exposure, Privacy, card_if_it_asks};
use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::{Setup, caller, installed};

fn setup(switches: &str) -> Setup {
    let rule = |rule: &str| format!("tools: [plugin:mail:send]\ninterruptOn: {{ 'plugin:mail:send': {rule} }}");
    Setup::granting("")
        .plugin("mail", Value::Null, json!({}))
        .plugin("careful", json!({ "tools": ["mail__send"], "interruptOn": { "mail__send": true } }), json!({}))
        .skill("free", "tools: [plugin:mail:send]")
        .skill("strict", &rule("true"))
        .skill("unedited", &rule("{ allowedDecisions: [approve] }"))
        .skill("edited", &rule("{ allowedDecisions: [edit] }"))
        .switches(switches)
}

fn send() -> Callee {
    Callee::new("mail__send", &installed("mail"))
}

fn about(callee: Callee) -> Asking {
    Asking::about(callee, Digest::default())
}

fn card(setup: Setup, chain: &str, asking: Asking) -> Option<Approval> {
    let registry = setup.registry();
    card_if_it_asks(&caller(&registry, chain), "mail__send", &asking, &BTreeSet::new(), &registry)
}

#[rstest]
#[case::by_default_it_runs("agent", "", false)]
#[case::the_user_can_make_it_ask("agent", "mail__send=ask", true)]
#[case::a_skill_without_a_rule("agent > free", "", false)]
#[case::a_skills_rule("agent > strict", "", true)]
#[case::holds_in_its_script("agent > strict > script", "", true)]
#[case::and_in_a_skill_below_it("agent > strict > free", "", true)]
#[case::a_general_switch_does_not_lift_it("agent > strict", "mail__send=allow", true)]
#[case::one_within_that_skill_does("agent > strict", "strict/mail__send=allow", false)]
#[case::one_within_another_does_not("agent > strict > free", "free/mail__send=allow", true)]
#[case::a_manifests_rule("agent > careful", "", true)]
#[case::the_users_own_call_never_asks("direct", "mail__send=ask", false)]
#[case::a_call_below_it_does("direct > strict", "", true)]
fn rules_and_switches(#[case] chain: &str, #[case] switches: &str, #[case] asks: bool) {
    assert_eq!(card(setup(switches), chain, about(send())).is_some(), asks);
}

#[rstest]
#[case::a_tool_that_says_so_asks(true, false, "", Some(true))]
#[case::until_it_is_allowed(true, false, "mail__send=allow", None)]
#[case::a_folder_that_asks_offers_no_switch(false, true, "", Some(false))]
#[case::and_none_lifts_it(true, true, "mail__send=allow", Some(false))]
fn what_a_switch_lifts(
    #[case] asks: bool,
    #[case] always_asks: bool,
    #[case] switches: &str,
    #[case] offers_a_switch: Option<bool>,
) {
    let card = card(setup(switches), "agent", Asking { always_asks, ..about(Callee { asks, ..send() }) });
    assert_eq!(card.map(|it| it.terms().unwrap().switch.is_some()), offers_a_switch);
}

#[rstest]
#[case::in_the_same_folder(&["/notes"], false)]
#[case::in_another(&["/photos"], true)]
#[case::in_both(&["/notes", "/photos"], true)]
fn always_for_one_folder(#[case] folders: &[&str], #[case] asks: bool) {
    let mut setup = setup("mail__send=allow");
    setup.config.switches[0].folders = Some(["/notes".to_owned()].into());
    let folders = Some(folders.iter().map(|it| it.to_string()).collect());
    assert_eq!(card(setup, "agent", about(Callee { asks: true, folders, ..send() })).is_some(), asks);
}

#[rstest]
#[case::a_public_thread(Privacy::Public, Exposure::Unwatched, "", None)]
#[case::a_callee_without_a_network(Privacy::Private, Exposure::None, "", None)]
#[case::one_whose_requests_ask_by_themselves(Privacy::Private, Exposure::Watched, "", None)]
#[case::one_that_cannot_be_stopped(Privacy::Private, Exposure::Unwatched, "", Some((Some(Disclosure::Call), false)))]
#[case::pages_of_the_own_network_count(Privacy::OwnNetwork, Exposure::Unwatched, "", Some((Some(Disclosure::Call), false)))]
#[case::a_server_is_trusted_for_the_thread(Privacy::Private, Exposure::Server, "", Some((None, true)))]
#[case::the_user_has_allowed_it(Privacy::Private, Exposure::Unwatched, "mail__send=allow", None)]
fn private_data(
    #[case] privacy: Privacy,
    #[case] exposure: Exposure,
    #[case] switches: &str,
    #[case] covers: Option<(Option<Disclosure>, bool)>,
) {
    let card = card(setup(switches), "agent", about(Callee { privacy, exposure, ..send() }));
    assert_eq!(card.map(|it| (it.disclosure().cloned(), it.terms().unwrap().trusts.is_some())), covers);
}

#[rstest]
#[case::that_server("mail", false)]
#[case::another("bank", true)]
fn a_server_asks_once_in_a_thread(#[case] trusted: &str, #[case] asks: bool) {
    let registry = setup("").registry();
    let asking = about(Callee { privacy: Privacy::Private, exposure: Exposure::Server, ..send() });
    let trusted = [installed(trusted).installation].into();
    assert_eq!(
        card_if_it_asks(&caller(&registry, "agent > free"), "mail__send", &asking, &trusted, &registry).is_some(),
        asks
    );
}

#[rstest]
#[case::the_user_can_always_say_no("agent > unedited", &[DecisionKind::Approve, DecisionKind::Reject], "unedited")]
#[case::rules_add_up("agent > unedited > edited", &[DecisionKind::Reject], "edited")]
#[case::always_holds_where_the_rule_is("agent > edited > free", &[DecisionKind::Edit, DecisionKind::Reject], "edited")]
fn what_a_rules_card_offers(#[case] chain: &str, #[case] decisions: &[DecisionKind], #[case] within: &str) {
    let card = card(setup(""), chain, about(send())).unwrap();
    assert_eq!(card.decisions(), decisions);
    assert_eq!(card.terms().unwrap().switch.as_ref().unwrap().within.as_deref(), Some(within));
}
