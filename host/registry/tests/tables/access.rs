//! What a call may reach, by the plugins and skills that it comes through.

use std::sync::Arc;

use calzone_core::{Access, ApprovalId, Grantable, PluginRef, ThreadGrant, ThreadLimits};
use calzone_registry::{Caller, has_agent_access};
use rstest::rstest;
use serde_json::{Value, json};

use crate::setup::{Setup, caller, folder, folders_of, installed, parsed};

fn setup() -> Setup {
    let mail = json!({ "folders": { "notes": "read", "outbox": "write" }, "tools": ["bank__look"], "model": true });
    Setup::granting("notes:w photos:r outbox:w@mail vault:w@bank drafts:w@writer shared:r@mcp-client")
        .plugin("mail", Value::Null, mail)
        .plugin("bank", Value::Null, json!({ "folders": { "vault": "write", "notes": "write" } }))
        .plugin("bare", Value::Null, json!({}))
        .skill("writer", "")
        .skill("reader", "folders: read")
        .skill("blind", "folders: none")
}

fn limited(caller: Caller, limit: Value) -> Caller {
    Caller {
        thread_limits: Some(Arc::new(ThreadLimits { reach: Some(parsed(limit)), ..Default::default() })),
        ..caller
    }
}

#[rstest]
#[case::the_agent_has_what_is_granted_to_nobody_in_particular("agent", "notes:w photos:r")]
#[case::a_script_has_its_callers("agent > script", "notes:w photos:r")]
#[case::a_plugin_starts_with_nothing("agent > bare", "")]
#[case::a_plugin_has_what_it_was_given("agent > mail", "notes:r outbox:w")]
#[case::a_plugin_has_what_the_agent_lacks("agent > bank", "notes:w vault:w")]
#[case::a_plugin_borrows_nothing_from_one_that_it_calls("agent > mail > bank", "notes:r")]
#[case::nor_from_one_that_calls_it("agent > bank > bare", "")]
#[case::tidy_has_the_agents_folders("agent > tidy", "notes:w photos:r")]
#[case::but_not_below_a_plugin("agent > mail > tidy", "notes:r")]
#[case::fetch_ships_with_calzone_and_has_none("agent > fetch", "")]
#[case::a_skill_has_the_agents_and_its_own("agent > writer", "drafts:w notes:w photos:r")]
#[case::a_skill_may_declare_that_it_only_reads("agent > reader", "notes:r photos:r")]
#[case::and_gets_no_more_through_a_bundled_tool("agent > reader > tidy", "notes:r photos:r")]
#[case::or_through_another_skill("agent > blind > writer", "")]
#[case::a_plugin_gets_nothing_through_a_skill("agent > bare > writer", "")]
#[case::a_client_has_only_its_own("client", "shared:r")]
#[case::and_lends_those_to_a_bundled_tool("client > documents", "shared:r")]
fn folders(#[case] chain: &str, #[case] expected: &str) {
    let registry = setup().registry();
    assert_eq!(folders_of(&caller(&registry, chain).reach(&registry)), expected);
}

#[rstest]
#[case::the_agent_calls_any("agent", "bank__send", true)]
#[case::a_plugin_calls_one_that_it_was_given("agent > mail", "bank__look", true)]
#[case::and_no_other("agent > mail", "bank__send", false)]
#[case::not_even_through_a_skill("agent > mail > writer", "bank__send", false)]
#[case::nor_does_its_callee_get_its_tools("agent > mail > bare", "bank__look", false)]
fn tools(#[case] chain: &str, #[case] tool: &str, #[case] expected: bool) {
    let registry = setup().registry();
    assert_eq!(caller(&registry, chain).reach(&registry).tools.has(tool), expected);
}

#[rstest]
#[case::an_empty_limit_leaves_nothing("agent", json!({}), "")]
#[case::a_limit_narrows("agent", json!({ "folders": { "notes": "read" } }), "notes:r")]
#[case::and_never_widens("agent", json!({ "folders": { "photos": "write", "vault": "write" } }), "photos:r")]
#[case::it_holds_for_a_skill("agent > writer", json!({ "folders": { "notes": "write" } }), "notes:w")]
#[case::and_for_a_plugins_own_folder("agent > bank", json!({ "folders": { "notes": "read" } }), "notes:r")]
#[case::unless_it_names_that("agent > bank", json!({ "folders": { "vault": "write" } }), "vault:w")]
fn under_an_automations_limit(#[case] chain: &str, #[case] limit: Value, #[case] expected: &str) {
    let registry = setup().registry();
    assert_eq!(folders_of(&limited(caller(&registry, chain), limit).reach(&registry)), expected);
}

#[rstest]
#[case::the_agents_is_the_agents("agent", None, false, "notes:w photos:r taxes:w")]
#[case::and_no_plugins("agent > bare", None, false, "")]
#[case::a_plugins_is_that_plugins("agent > bare", Some("bare"), false, "taxes:w")]
#[case::and_not_the_agents("agent", Some("bare"), false, "notes:w photos:r")]
#[case::it_goes_beyond_a_limit("agent", None, true, "taxes:w")]
#[case::but_only_for_whom_it_was_given_to("agent", Some("bare"), true, "")]
fn a_grant_to_one_thread(
    #[case] chain: &str,
    #[case] to: Option<&str>,
    #[case] is_limited: bool,
    #[case] expected: &str,
) {
    let registry = setup().registry();
    let caller = caller(&registry, chain);
    let grant =
        ThreadGrant { id: ApprovalId::random(), to: to.map(installed), what: Grantable::Folder(folder("taxes:w")) };
    caller.thread_grants.write().push(grant);
    let caller = if is_limited { limited(caller, json!({})) } else { caller };
    assert_eq!(folders_of(&caller.reach(&registry)), expected);
}

#[rstest]
#[case::read_only_inside_writable("home:w home/old:r", "home:w old:r")]
#[case::writable_inside_read_only("home:r home/new:w", "home:r new:r")]
#[case::writable_inside_asking("home:a home/new:w", "home:a new:a")]
#[case::a_look_alike_is_not_inside("home:r homework:w", "home:r homework:w")]
fn of_overlapping_grants_the_stricter_holds(#[case] grants: &str, #[case] expected: &str) {
    assert_eq!(folders_of(&Setup::granting(grants).registry().main_reach(&[])), expected);
}

#[rstest]
#[case::no_slot_no_folder(json!({}), json!({ "folders": { "notes": "write" } }), "")]
#[case::a_slot_caps_the_access(json!({ "folders": { "notes": { "access": "read" } } }), json!({ "folders": { "notes": "write" } }), "notes:r")]
#[case::a_bound_folder_has_both_names(
    json!({ "folders": { "in": { "access": "write" } } }),
    json!({ "folders": { "notes": "write" }, "slots": { "in": "notes" } }),
    "in:w notes:w"
)]
#[case::a_slot_alone_gives_nothing(json!({ "folders": { "notes": { "access": "write" } } }), json!({}), "")]
fn within_its_manifest(#[case] manifest: Value, #[case] given: Value, #[case] expected: &str) {
    let registry = Setup::granting("notes:w").plugin("mail", manifest, given).registry();
    assert_eq!(folders_of(&caller(&registry, "agent > mail").reach(&registry)), expected);
}

#[rstest]
#[case::off_for_everyone(false, "agent", None)]
#[case::on_for_the_agent(true, "agent", Some(Access::Write))]
#[case::read_only_for_a_skill_that_only_reads(true, "agent > reader", Some(Access::Read))]
#[case::none_for_a_plugin_that_was_not_given_them(true, "agent > mail", None)]
#[case::none_for_a_client(true, "client", None)]
fn memories(#[case] are_on: bool, #[case] chain: &str, #[case] expected: Option<Access>) {
    let mut setup = setup();
    setup.config.preferences.memories = are_on;
    let registry = setup.registry();
    assert_eq!(caller(&registry, chain).reach(&registry).memories, expected);
}

#[rstest]
#[case("agent > script", "thread/main")]
#[case("agent > writer > tidy", "thread/main")]
#[case("agent > mail", "thread/installed-mail")]
#[case("agent > mail > bank", "thread/installed-mail-installed-bank")]
#[case("direct", "direct/main")]
#[case("client", "direct/mcp-client")]
fn scratch_space(#[case] chain: &str, #[case] expected: &str) {
    assert_eq!(caller(&setup().registry(), chain).scratch(), expected);
}

#[rstest]
#[case::the_users_own_skills(PluginRef::host(), true)]
#[case::a_bundled_plugin_that_is_declared_so(PluginRef::bundled("tidy"), true)]
#[case::one_that_is_not(PluginRef::bundled("fetch"), false)]
#[case::a_stranger_with_a_bundled_plugins_name(installed("tidy"), false)]
fn the_agents_access_is_a_fact_of_its_own(#[case] who: PluginRef, #[case] expected: bool) {
    assert_eq!(has_agent_access(&who), expected);
}
