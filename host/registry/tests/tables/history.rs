//! What a change to the set-up leaves on record.

use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::Setup;

fn with_grants(mut setup: Setup, grants: &str) -> Setup {
    setup.config.grants = Setup::granting(grants).config.grants;
    setup
}

#[rstest]
#[case::nothing(|it| it, &[])]
#[case::a_new_grant(|it| with_grants(it, "notes:w photos:r@it"), &["Added it may read /photos."])]
#[case::a_revoked_grant(|it| with_grants(it, ""), &["Removed The agent may change /notes."])]
#[case::a_narrowed_grant(|it| with_grants(it, "notes:r"), &["Added The agent may read /notes.", "Removed The agent may change /notes."])]
#[case::a_plugin(|it: Setup| it.plugin("mail", Value::Null, json!({ "model": true })), &["Added mail may ask the model.", "Added The plugin mail is installed."])]
#[case::a_new_skill(|it: Setup| it.skill("other", ""), &["Added You have the skill other."])]
#[case::an_edited_skill(|it: Setup| it.skill("it", "tools: [builtin:eval]"), &["Changed You have the skill it."])]
#[case::a_switch(|it: Setup| it.switches("it/tidy__apply=allow"), &["Added In the skill it, tidy__apply runs without asking."])]
#[case::a_server(
    |it: Setup| it.servers(json!({ "wiki": { "url": "https://example.org/mcp" } })),
    &["Added wiki may reach any host, on this computer and its own network too.", "Added The MCP server wiki is set up."]
)]
#[tokio::test]
async fn a_change_is_recorded(#[case] change: fn(Setup) -> Setup, #[case] expected: &[&str]) {
    let setup = Setup::granting("notes:w").skill("it", "");
    setup.data.store.record_access(setup.registry().statements()).await.unwrap();
    let setup = change(setup);
    setup.data.store.record_access(setup.registry().statements()).await.unwrap();
    let history = setup.data.store.access_history().await.unwrap();
    assert_eq!(history.iter().map(|it| format!("{:?} {}", it.change, it.text)).collect::<Vec<_>>(), expected);
}
