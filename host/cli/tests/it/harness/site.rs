//! A web server on loopback that keeps what it was asked.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{TlsAcceptor, rustls};

type Page = (u16, Vec<(String, String)>, Vec<u8>);

#[derive(Default)]
pub struct Site {
    pub port: u16,
    /// `127.0.0.1:port`.
    pub host: String,
    pages: Mutex<HashMap<String, Page>>,
    requests: Mutex<Vec<Value>>,
}

impl Site {
    /// A path with no page is answered with its own request, in the body and in a header. `/hang` never is.
    pub async fn start() -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let site = Arc::new(Self { port: address.port(), host: address.to_string(), ..Self::default() });
        let router = Router::new().fallback(answer).with_state(site.clone());
        tokio::spawn(async { axum::serve(listener, router).await });
        site
    }

    /// The same site over TLS. Gives its `localhost:port`, and the certificate to trust.
    pub async fn secured(&self) -> (String, String) {
        let (acceptor, certificate) = tls_for_localhost("http/1.1");
        let (listener, plain) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), self.host.clone());
        let host = format!("localhost:{}", listener.local_addr().unwrap().port());
        tokio::spawn(async move {
            while let Ok((outer, _)) = listener.accept().await {
                let (accepted, inner) = (acceptor.accept(outer), TcpStream::connect(plain.clone()));
                tokio::spawn(async { tokio::io::copy_bidirectional(&mut accepted.await?, &mut inner.await?).await });
            }
        });
        (host, certificate)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    pub fn serve(&self, path: &str, status: u16, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) {
        let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        self.pages.lock().unwrap().insert(path.to_owned(), (status, headers, body.into()));
    }

    /// Each with its `method`, `target`, `headers` and `body`.
    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

async fn answer(State(site): State<Arc<Site>>, method: Method, uri: Uri, headers: HeaderMap, body: Bytes) -> Response {
    let headers: HashMap<&str, &str> =
        headers.iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap())).collect();
    let request = json!({ "method": method.as_str(), "target": uri.to_string(), "headers": headers, "body": String::from_utf8_lossy(&body) });
    site.requests.lock().unwrap().push(request.clone());
    if uri.path() == "/hang" {
        std::future::pending::<()>().await;
    }
    let page = site.pages.lock().unwrap().get(uri.path()).cloned();
    let (status, headers, body) =
        page.unwrap_or_else(|| (200, vec![("x-target".into(), uri.to_string())], request.to_string().into()));
    let headers: HeaderMap =
        headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
    (StatusCode::from_u16(status).unwrap(), headers, body).into_response()
}

/// Returns what accepts TLS connections for this protocol, and its new certificate as PEM.
pub fn tls_for_localhost(protocol: &str) -> (TlsAcceptor, String) {
    let rcgen::CertifiedKey { cert, signing_key } = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(signing_key.serialize_der());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let mut config = config.with_single_cert(vec![cert.der().clone()], key.into()).unwrap();
    config.alpn_protocols = vec![protocol.into()];
    (TlsAcceptor::from(Arc::new(config)), cert.pem())
}
