//! A write replaces only the version of a file that its thread, or the user on a card, has seen.

use crate::harness::*;

fn reading() -> Turn {
    call("read_file", json!({ "file_path": "/local/docs/a" }))
}

fn writing(content: &str) -> Turn {
    call("write_file", json!({ "file_path": "/local/docs/a", "content": content }))
}

#[tokio::test]
async fn a_line_that_the_user_adds_after_the_read_is_never_dropped() {
    let mut calzone = Calzone::start().await;
    let file = calzone.grant("docs", "write").await.join("a");
    write(&file, "one\n");
    let pause = || call("ask_user", json!({ "question": "Go on?" }));
    let deleting = call("delete", json!({ "file_path": "/local/docs/a" }));
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    let by_a_tool = call("probe__write", json!({ "steps": [{ "write": ["/local/docs/a", "one\ntwo\n"] }] }));
    let id = calzone
        .ask([
            reading(),
            pause(),
            writing("one\ntwo\n"),
            deleting,
            by_a_tool,
            pause(),
            reading(),
            writing("merged"),
            writing("again"),
        ])
        .await;
    let question = calzone.approval(&id).await;
    write(&file, "one\nmine\n");
    calzone.crash_and_restart().await;
    calzone.respond(&question, "Yes").await;
    let question = calzone.approval(&id).await;
    assert_eq!(read(&file), "one\nmine\n");
    calzone.model.heard("tool")[2..5].iter().for_each(|refusal| assert_has(refusal, "Read it again"));
    calzone.respond(&question, "Yes").await;
    calzone.reply(&id).await;
    assert_eq!(read(&file), "again");
}

#[tokio::test]
async fn ten_threads_that_read_and_append_lose_no_line() {
    let calzone = Calzone::start().await;
    let file = calzone.grant("docs", "write").await.join("a");
    write(&file, "");
    let append = async |number: usize| {
        let code = format!(
            "const file_path = '/local/docs/a', before = await tools.readFile({{file_path}});
await new Promise((done) => setTimeout(done, 20));
await tools.writeFile({{file_path, content: before + '{number}\\n'}})"
        );
        while let Err(refusal) = calzone.eval(&code).await {
            assert_has(refusal, "again");
        }
    };
    futures::future::join_all((0..10).map(append)).await;
    assert_eq!(read(&file).lines().count(), 10);
}

#[tokio::test]
async fn a_card_stays_open_with_the_new_diff_until_what_is_approved_can_be_written() {
    let calzone = Calzone::start().await;
    let file = calzone.grant("docs", "ask").await.join("a");
    write(&file, "old\n");
    let edit = |old: &str, new: &str| json!({ "file_path": "/local/docs/a", "old_string": old, "new_string": new });
    let id = calzone.ask([call("edit_file", edit("old", "new"))]).await;
    let card = calzone.approval(&id).await;
    let (status, refusal) =
        calzone.try_decide(&card, json!({ "decision": "edit", "arguments": edit("absent", "mine") })).await;
    assert!(status >= 400, "{refusal}");

    write(&file, "old\nadded\n");
    let verdict = |card: &Value| json!({ "decision": "edit", "arguments": edit("old", "mine"), "revision": card["revision"].as_u64().unwrap_or(0) });
    assert_eq!(calzone.try_decide(&card, verdict(&card)).await.0, 409);
    assert_eq!(calzone.try_decide(&card, verdict(&card)).await.0, 409, "a second click has not seen the new diff");
    let now = calzone.approval(&id).await;
    assert_has(&now["diff"], "added");
    calzone.decide(&now, verdict(&now)).await;
    calzone.reply(&id).await;
    assert_eq!(read(&file), "mine\nadded\n");
}

#[tokio::test]
async fn a_waiting_write_goes_on_after_the_data_folder_has_moved() {
    let mut calzone = Calzone::start().await;
    calzone.write_skill("clerk", "interruptOn:\n  edit_file: true");
    let editing = json!({ "file_path": "/draft", "old_string": "one", "new_string": "two" });
    calzone.model.script([
        call("write_file", json!({ "file_path": "/draft", "content": "one" })),
        call("edit_file", editing),
        call("read_file", json!({ "file_path": "/draft" })),
    ]);
    let id = calzone.skill("clerk", json!({})).await;
    let card = calzone.approval(&id).await;
    assert!(calzone.terminate().await);
    let mut moved = Calzone::unstarted(&[]).await;
    std::fs::rename(calzone.home(), moved.home()).unwrap();
    moved.serve().await;
    moved.approve(&card).await;
    moved.reply(&id).await;
    let [draft] = tree(&moved.home().join("scratch")).try_into().unwrap();
    assert_eq!(read(moved.home().join("scratch").join(draft)), "two");
}

#[tokio::test]
async fn reading_again_lifts_the_refusal_even_for_a_file_that_is_no_text() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let deleting = || call("delete", json!({ "file_path": "/local/docs/a" }));
    let id = calzone
        .ask([reading(), call("ask_user", json!({ "question": "Go on?" })), deleting(), reading(), deleting()])
        .await;
    let question = calzone.approval(&id).await;
    write(docs.join("a"), [0, 159, 146, 150, 0, 1]);
    calzone.respond(&question, "Yes").await;
    calzone.reply(&id).await;
    assert_has(&calzone.model.heard("tool")[2], "Read it again");
    assert!(tree(&docs).is_empty());
}
