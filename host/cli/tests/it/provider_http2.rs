//! Hosted providers speak HTTP/2 over TLS, which the scripted model does not.

// Only on Linux can a test add to the certificates that are trusted.
#![cfg(target_os = "linux")]

use axum::body::Bytes;
use axum::http::Response;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::server::TlsStream;

use crate::harness::*;

/// Refuses the first request, as a server does that is busy or about to close, and passes the others on to `model`.
async fn relay(stream: TlsStream<TcpStream>, model: String) {
    let mut connection = h2::server::handshake(stream).await.unwrap();
    connection.accept().await.unwrap().unwrap().1.send_reset(h2::Reason::REFUSED_STREAM);
    while let Some(Ok((request, mut respond))) = connection.accept().await {
        let onward = reqwest::Client::new().post(format!("{model}{}", request.uri().path()));
        tokio::spawn(async move {
            let (head, mut pieces) = request.into_parts();
            let mut body = Vec::new();
            while let Some(piece) = pieces.data().await.transpose().unwrap() {
                pieces.flow_control().release_capacity(piece.len()).unwrap();
                body.extend(piece);
            }
            let answer = onward.headers(head.headers).body(body).send().await.unwrap();
            let head = Response::builder().status(answer.status()).header("content-type", "text/event-stream");
            let body: Bytes = answer.bytes().await.unwrap();
            respond.send_response(head.body(()).unwrap(), false).unwrap().send_data(body, true).unwrap();
        });
    }
}

#[tokio::test]
async fn a_long_conversation_goes_over_http2_and_outlasts_a_refused_request() {
    let mut calzone = Calzone::unstarted(&[]).await;
    let ((acceptor, certificate), listener) =
        (tls_for_localhost("h2"), TcpListener::bind("127.0.0.1:0").await.unwrap());
    write(calzone.root.join("trusted.pem"), certificate);
    calzone.variables.push(("SSL_CERT_FILE", calzone.root.join("trusted.pem").display().to_string()));
    calzone
        .variables
        .push(("OPENAI_BASE_URL", format!("https://localhost:{}/v1", listener.local_addr().unwrap().port())));
    let model = calzone.model.url.clone();
    let front =
        tokio::spawn(
            async move { relay(acceptor.accept(listener.accept().await.unwrap().0).await.unwrap(), model).await },
        );
    calzone.serve().await;

    // The later requests are larger than the 64 KB that HTTP/2 lets a client send before it has to wait.
    let note =
        |name: &str| call("write_file", json!({ "file_path": format!("/{name}"), "content": name.repeat(30_000) }));
    let id = calzone.ask([note("a"), note("b"), note("c"), say("The end")]).await;
    assert_eq!(calzone.reply(&id).await, "The end");
    let sizes = Vec::from_iter(calzone.model.requests().iter().map(|it| it.to_string().len()));
    assert!(sizes.len() == 4 && sizes[3] > 65_536, "{sizes:?}");
    assert!(!front.is_finished());
}
