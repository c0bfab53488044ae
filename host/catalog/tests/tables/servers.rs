//! Reading and changing the entries of an MCP config.

use calzone_catalog::servers::{ServerEntry, parse, with_entries};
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

#[test]
fn a_server_is_added_where_it_will_be_read_and_nothing_is_overwritten() {
    let added = [ServerEntry::new("new", json!({ "command": "new" }))];
    for (config, commands) in [
        ("", Ok("new")),
        (r#"{"servers": null}"#, Ok("new")),
        (r#"{"mcpServers": {}, "mcpServers": {"old": {"command": "old"}}}"#, Ok("old new")),
        (r#"{"mcpServers": {"new": {"command": "first"}, "new": {"command": "second"}}}"#, Ok("new")),
        (r#"{"mcpServers": {"mcp": {"serverUrl": "https://example.org"}}}"#, Ok("remote new")),
        (r#"{"mcpServers": [{"command": "old"}]}"#, Err(".mcp.json is not a map of servers.")),
    ] {
        let read = with_entries(config, &added).and_then(|it| parse(".mcp.json", &it));
        let command = |entry: &ServerEntry| entry.json["command"].as_str().unwrap_or("remote").to_owned();
        let read = read.map(|it| Vec::from_iter(it.iter().map(command)).join(" ")).map_err(|it| it.message.to_string());
        assert_eq!(read, commands.map(String::from).map_err(String::from), "{config}");
    }
}
