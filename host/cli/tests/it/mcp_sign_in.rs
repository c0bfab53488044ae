//! Remote MCP servers that want a sign-in.

use crate::harness::*;

#[tokio::test]
async fn an_older_server_that_refuses_only_what_is_posted_wants_a_sign_in() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    site.serve("/sse", 200, &[("content-type", "text/event-stream")], "event: endpoint\ndata: /messages\n\n");
    site.serve("/messages", 401, &[("www-authenticate", "Bearer")], "");
    calzone.post("/api/mcp-servers", json!({ "config": { "old": { "type": "sse", "url": site.url("/sse") } } })).await;
    assert_eq!(calzone.settled("old").await["state"], "needs-sign-in");
}
