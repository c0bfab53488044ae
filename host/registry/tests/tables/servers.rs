//! The terms on which an MCP server would run.

use std::sync::Arc;

use calzone_core::{Access, Network};
use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::{Setup, parsed};

fn npx(package: &str) -> Value {
    json!({ "notes": { "command": "npx", "args": ["-y", package] } })
}

fn with_terms(grants: &str, terms: Value) -> Setup {
    let mut setup = Setup::granting(grants).servers(npx("notes-server@1.0.0"));
    setup.registry().server("notes").unwrap().store_terms(&mut setup.config, parsed(terms));
    setup
}

#[rstest]
#[case::open_while_it_has_no_files(json!({}), Network::OPEN)]
#[case::off_with_its_first_folder(json!({ "folders": { "docs": "read" } }), Network::OFF)]
#[case::off_with_its_first_file(json!({ "files": { "/key.json": "read" } }), Network::OFF)]
#[case::unless_the_user_chose(json!({ "folders": { "docs": "read" }, "network": "open" }), Network::OPEN)]
fn its_network(#[case] terms: Value, #[case] expected: Network) {
    assert_eq!(with_terms("docs:w", terms).registry().server("notes").unwrap().network(), expected);
}

#[rstest]
#[case::a_writable_grant("docs:w", Access::Write)]
#[case::a_read_only_grant("docs:r", Access::Read)]
#[case::a_grant_that_asks("docs:a", Access::Read)]
#[case::one_with_a_read_only_part("docs:w docs/old:r", Access::Read)]
#[case::one_with_a_part_that_asks("docs:w docs/taxes:a", Access::Read)]
fn a_process_writes_only_where_nothing_needs_an_exception(#[case] grants: &str, #[case] expected: Access) {
    let registry = with_terms(grants, json!({ "folders": { "docs": "write" } })).registry();
    assert_eq!(registry.server("notes").unwrap().plan.folders[0].access, expected);
}

#[rstest]
#[case::another_version_keeps_it("notes-server@2.0.0", 1)]
#[case::another_program_starts_without("other-server@1.0.0", 0)]
fn access_after_its_entry_is_edited(#[case] package: &str, #[case] folders: usize) {
    let registry = with_terms("docs:w", json!({ "folders": { "docs": "write" } })).servers(npx(package)).registry();
    let server = registry.server("notes").unwrap();
    assert_eq!((server.plan.folders.len(), server.network()), (folders, Network::OFF));
}

#[rstest]
#[case::goes_on_when_another_grant_changes("photos", true)]
#[case::is_replaced_when_its_own_does("docs", false)]
fn a_running_server(#[case] revoked: &str, #[case] goes_on: bool) {
    let mut setup = with_terms("docs:w photos:w", json!({ "folders": { "docs": "write" } }));
    let before = setup.registry();
    setup.config.grants.retain(|it| it.folder.name != revoked);
    let after = before.with_config(&setup.data, setup.config.clone()).unwrap();
    assert_eq!(Arc::ptr_eq(before.server("notes").unwrap(), after.server("notes").unwrap()), goes_on);
}
