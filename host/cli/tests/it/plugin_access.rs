//! Changing what a plugin is given: a change that fails leaves it as it was.

use crate::harness::*;

#[tokio::test]
async fn a_mistyped_path_leaves_a_plugins_reach_as_it_was() {
    let calzone = Calzone::start().await;
    calzone.grant("notes", "read").await;
    calzone.install("probe", json!({ "folders": { "notes": "read" }, "model": true })).await;
    let before = calzone.plugin("probe").await["reach"].clone();
    let (code, _, remarks) = calzone.cli(&["plugin", "allow", "probe", "--only", "--read", "./absent"]).await;
    assert_eq!(code, 1);
    assert_has(remarks, "does not exist");
    assert_eq!(calzone.plugin("probe").await["reach"], before);
}

#[tokio::test]
async fn a_folder_that_replaces_another_takes_the_only_slot() {
    let calzone = Calzone::start().await;
    calzone.install_with("probe", "[folders]\ninbox = { access = \"read\" }\n", json!({})).await;
    for name in ["old", "new"] {
        calzone.grant(name, "read").await;
        calzone.run(&["plugin", "allow", "probe", "--only", "--read", name]).await;
        assert_eq!(calzone.plugin("probe").await["reach"]["slots"], json!({ "inbox": name }));
    }
}
