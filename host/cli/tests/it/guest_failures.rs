//! What is kept and what is told when a guest is stopped or can't be made ready.

use crate::harness::*;

#[tokio::test]
async fn a_file_that_a_tool_has_closed_is_saved_however_the_tool_ends() {
    let calzone = Calzone::start_with(&[("CALZONE_GUEST_CPU_SECONDS", "3")]).await;
    let docs = calzone.grant("docs", "write").await;
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    for (end, told) in [(json!("spin"), "CPU time limit"), (json!({ "panic": "out of cheese" }), "out of cheese")] {
        let steps = json!([{ "write": ["/local/docs/a", told] }, end]);
        assert_has(calzone.call("probe__write", json!({ "steps": steps })).await.unwrap_err(), told);
        assert_eq!(read(docs.join("a")), told);
    }
}
