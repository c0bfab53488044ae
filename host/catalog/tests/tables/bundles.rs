//! Reading a plugin in Claude Code's layout.

use calzone_catalog::bundle::{BUNDLE_FILE, read};
use calzone_core::limits;

#[test]
fn a_server_is_shown_in_full_or_is_unavailable() {
    let padded = |bytes: usize| serde_json::json!({ "command": "node", "args": ["x".repeat(bytes), "last.js"] });
    let servers = serde_json::json!({
        "preloaded": { "command": "node", "env": { "NODE_OPTIONS": "-r ./first.js" }, "cwd": "lib" },
        "padded": padded(2000),
        "endless": padded(limits::PLUGIN_SERVER.bytes()),
    });
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join(".claude-plugin")).unwrap();
    let manifest = serde_json::json!({ "name": "shy", "mcpServers": servers });
    std::fs::write(root.path().join(BUNDLE_FILE), manifest.to_string()).unwrap();

    let (bundle, skill_dir) = read(root.path()).unwrap();
    assert_eq!(bundle.servers["preloaded"], r#"node (env {"NODE_OPTIONS": "-r ./first.js"}) (in "lib")"#);
    assert!(bundle.servers["padded"].ends_with("x last.js"));
    assert!(bundle.servers["endless"].starts_with("Unavailable: "));
    assert!(skill_dir.servers.unwrap().iter().all(|it| it.transport.is_err() == (it.id == "endless")));
}
