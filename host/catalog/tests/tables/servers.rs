//! Reading the entries of an MCP config.

use calzone_catalog::servers::ServerEntry;
use serde_json::json;

#[test]
fn every_list_of_tools_is_enforced() {
    for (entry, offered) in [
        (json!({}), "read send"),
        (json!({ "tools": ["read"] }), "read"),
        (json!({ "tools": ["*"] }), "read send"),
        (json!({ "tools": "*", "disabled_tools": ["send"] }), "read"),
        (json!({ "tools": [] }), ""),
        (json!({ "allowedTools": ["re*"] }), "read"),
        (json!({ "excludeTools": "send" }), "read"),
        (json!({ "tools": { "send": false } }), ""),
    ] {
        let server = ServerEntry::new("mail", entry.clone());
        assert_eq!(
            Vec::from_iter(["read", "send"].into_iter().filter(|it| server.offers(it))).join(" "),
            offered,
            "{entry}"
        );
    }
}
