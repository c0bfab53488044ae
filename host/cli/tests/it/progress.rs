//! What a command shows while it works.

use std::process::Stdio;
use std::time::Duration;

use crate::harness::*;

#[tokio::test]
async fn a_wait_for_the_model_shows_on_a_terminal_and_makes_way_for_the_answer() {
    let calzone = Calzone::start_with(&[("NO_COLOR", "1")]).await;
    calzone.model.script([Turn::Held(Box::new(say("Finally")))]);
    let mut screen = calzone.on_terminal(&["run", "Hello"]);
    screen.sees("Waiting for the model… ").await;
    calzone.model.release();
    screen.sees(" \rFinally").await;
    assert_eq!(screen.end().await.0, 0);
}

#[tokio::test]
async fn a_pipe_gets_no_progress() {
    let calzone = Calzone::start().await;
    calzone.model.script([Turn::Held(Box::new(say("Finally")))]);
    let run = calzone.command(&["run", "Hello"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    calzone.model.has_been_asked(1).await;
    // Longer than a meter takes to show.
    tokio::time::sleep(Duration::from_secs(1)).await;
    calzone.model.release();
    let ended = run.wait_with_output().await.unwrap();
    let remarks = String::from_utf8(ended.stderr).unwrap();
    assert!(!remarks.contains(['…', '\r']), "{remarks:?}");
    assert_eq!(ended.stdout, b"Finally\n");

    let (code, _, remarks) = calzone.cli(&["backup"]).await;
    assert!(code == 0 && !remarks.contains(['…', '\r']), "{remarks:?}");
}
