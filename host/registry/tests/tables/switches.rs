//! Which of the user's switches holds for a call.

use calzone_core::{Digest, Mode};
use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::{Setup, caller};

fn setup(switches: &str) -> Setup {
    Setup::granting("").plugin("mail", Value::Null, json!({})).skill("outer", "").skill("inner", "").switches(switches)
}

#[rstest]
#[case::none("", "agent", None)]
#[case::the_general_one("mail__send=ask", "agent > outer", Some(Mode::Ask))]
#[case::one_for_all_of_a_plugins_tools("mail__*=off", "agent", Some(Mode::Off))]
#[case::a_tools_own_comes_first("mail__*=off mail__send=allow", "agent", Some(Mode::Allow))]
#[case::another_tools_is_not_its("mail__look=off", "agent", None)]
#[case::one_within_a_skill_comes_first("mail__send=off outer/mail__send=allow", "agent > outer", Some(Mode::Allow))]
#[case::and_holds_only_there("outer/mail__send=allow", "agent", None)]
#[case::and_below("outer/mail__send=off", "agent > outer > inner > script", Some(Mode::Off))]
#[case::of_two_skills_the_stricter(
    "outer/mail__send=ask inner/mail__send=allow",
    "agent > outer > inner",
    Some(Mode::Ask)
)]
#[case::a_client_has_its_own("mcp-client/mail__send=off", "client", Some(Mode::Off))]
fn which_holds(#[case] switches: &str, #[case] chain: &str, #[case] expected: Option<Mode>) {
    let registry = setup(switches).registry();
    assert_eq!(caller(&registry, chain).mode("mail__send", &registry), expected);
}

#[rstest]
#[case::allowing_does_not("mail__send=allow", None)]
#[case::holding_back_does("mail__send=off", Some(Mode::Off))]
fn whether_it_passes_to_another_plugin_of_that_name(#[case] switch: &str, #[case] expected: Option<Mode>) {
    let mut setup = setup(switch);
    setup.config.switches[0].owners = Some(Digest::of("an earlier installation"));
    assert_eq!(setup.registry().mode("mail__send", std::iter::empty()), expected);
}
