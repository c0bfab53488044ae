//! The terminal client gives its token to its own server only.

use crate::harness::*;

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
