//! The record of changes to grants, plugins, skills and servers.

use crate::harness::*;

async fn history(calzone: &Calzone) -> Vec<String> {
    let changes = calzone.get("/api/access/history").await["changes"].clone();
    changes
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .map(|it| format!("{} {}", text(&it["change"]), text(&it["text"])))
        .collect()
}

#[tokio::test]
async fn each_change_is_recorded_once_also_if_it_is_made_on_the_disk_while_the_server_is_down() {
    let mut calzone = Calzone::start().await;
    assert_eq!(history(&calzone).await, [""; 0]);
    calzone.grant("docs", "read").await;
    calzone.write_skill("clerk", "");
    calzone.get("/api/skills").await;
    calzone.run(&["grant", "remove", "docs"]).await;
    assert!(calzone.terminate().await);
    calzone.write_skill("clerk", "tools: [builtin:eval]");
    calzone.serve().await;
    calzone.crash_and_restart().await;

    let recorded = history(&calzone).await;
    let expected = [("added", "docs"), ("added", "clerk"), ("removed", "docs"), ("changed", "clerk")];
    assert_eq!(recorded.len(), expected.len(), "{recorded:?}");
    for (line, (change, name)) in recorded.iter().zip(expected) {
        assert!(line.starts_with(change) && line.contains(name), "{recorded:?}");
    }
    assert_has(calzone.cli(&["access", "--history"]).await.1, "Removed");
}
