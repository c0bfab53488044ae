//! How an error's next step reads in a terminal, and to a model.

use calzone_core::{Code, Error, Need, Remedy};
use rstest::rstest;

fn refused() -> Error {
    Code::Denied.because("No.")
}

#[rstest]
#[case::none(refused(), "No.")]
#[case::a_hint(refused().hint("Ask again."), "No. Ask again.")]
#[case::a_remedy(refused().remedy("List them.", Remedy::ListGrants), "No. List them with: calzone grant list")]
#[case::a_later_hint_replaces_it(refused().remedy("List them.", Remedy::ListGrants).hint("Wait."), "No. Wait.")]
#[case::a_wider_error_keeps_it(
    refused().remedy("Sign in.", Remedy::SignIn("wiki".into())).within(Code::Unavailable, "It can't run."),
    "It can't run. No. Sign in with: calzone mcp sign-in wiki"
)]
#[case::a_star_stays_one_word(
    refused().remedy("Give it.", Remedy::AllowPlugin { plugin: "a".into(), need: Need::Tool { name: "b__*".into() } }),
    "No. Give it with: calzone plugin allow a --tool 'b__*'"
)]
#[case::a_strangers_name_runs_nothing(
    refused().remedy("Set it.", Remedy::SetVariable { server: "a".into(), name: "KEY; rm -r ~".into() }),
    "No. Set it with: calzone mcp set a 'KEY; rm -r ~'"
)]
fn the_next_step(#[case] error: Error, #[case] expected: &str) {
    assert_eq!(error.to_string(), expected);
}
