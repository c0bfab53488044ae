//! What a command tells while it works, and what it says to type next.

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

#[tokio::test]
async fn the_command_that_accepts_an_update_names_its_new_source() {
    let calzone = Calzone::start().await;
    calzone.install_with("kit", "", json!({})).await;
    let newer = calzone.root.join("newer kit");
    write(newer.join("calzone.toml"), "id = \"kit\"\nmodel = true");
    std::fs::copy(guest("probe"), newer.join("component.wasm")).unwrap();
    let (code, told, _) = calzone.cli(&["plugin", "update", "kit", "./newer kit"]).await;
    assert_eq!(code, 3, "{told}");
    let words = shlex::split(told.lines().last().unwrap()).unwrap();
    let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
    assert_has(calzone.run(&arguments).await, "Updated kit");
}

#[tokio::test]
async fn a_choice_is_answered_by_the_number_on_its_card() {
    let calzone = Calzone::start().await;
    for (choices, typed, meant) in [(["Yes", "No"], "2", "No"), (["2", "1"], "1", "1"), (["Yes", "No"], "3", "3")] {
        let id = calzone.ask([call("ask_user", json!({ "question": "Which?", "choices": choices }))]).await;
        calzone.approval(&id).await;
        calzone.run(&["respond", &id, typed]).await;
        assert_eq!(calzone.reply(&id).await, meant);
    }
}

#[tokio::test]
async fn the_token_follows_no_redirect() {
    let (calzone, elsewhere) = (Calzone::start().await, Site::start().await);
    let to = elsewhere.url("/");
    let proxy = axum::Router::new().fallback(async move || axum::response::Redirect::temporary(&to));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, proxy).await });
    let output = calzone.command(&["inbox"]).env("CALZONE_URL", url).output().await.unwrap();
    assert_has(String::from_utf8_lossy(&output.stderr), "it was not sent the token");
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn the_token_goes_to_no_other_program_on_the_servers_port() {
    let (mut calzone, stranger) = (Calzone::start().await, Site::start().await);
    let token = read(calzone.home().join("token")).trim().to_owned();
    stranger.serve(
        "/ping",
        200,
        &[],
        calzone.http.get(format!("{}/ping", calzone.url)).send().await.unwrap().bytes().await.unwrap(),
    );
    let asking =
        async |url: &str| calzone.command(&["inbox"]).env("CALZONE_URL", url).output().await.unwrap().status.success();
    assert!(asking(&calzone.url).await && !asking(&stranger.url("")).await);

    // After a crash, what the server left behind names a port that anyone may take.
    calzone.kill().await;
    let lock = calzone.home().join("server.lock");
    write(&lock, read(&lock).replace(calzone.url.trim_start_matches("http://"), &stranger.host));
    calzone.cli(&["stop"]).await;
    assert!(!stranger.requests().is_empty() && !json!(stranger.requests()).to_string().contains(&token));
}
