//! The connection to a server, which the command line and the desktop window share.
//!
//! [`Home`] is the data folder, whose lock names the server that holds it. A [`Client`] finds that server, starts
//! one, or takes the address of another, and then speaks its HTTP API. A refusal comes back as the server's own error.

mod home;
mod identity;
mod started;

use std::path::Path;
use std::time::{Duration, Instant};

use calzone_core::{Code, Digest, Error, Recorded, Result, Seq, ThreadId, err, random_bytes, text};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use crate::home::{Holder, Home, Lock, variable};
use crate::identity::Identity;
use crate::started::Started;

const START_TIME: Duration = Duration::from_secs(30);
const RESEND_AFTER: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(1)];
const POLL: Duration = Duration::from_millis(10);

pub fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

fn no_token(url: &Url) -> Error {
    err!(Unauthorized, "There is no token for {url}.").hint("Set CALZONE_TOKEN.")
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: Url,
    token: String,
    identity: Identity,
}

impl Client {
    /// Connects to `home`'s server, or starts `program`, a `calzone` binary, as one. Also returns whether it did.
    pub async fn start(home: &Home, program: &Path) -> Result<(Self, bool)> {
        let began = Instant::now();
        let mut started = None::<Started>;
        loop {
            if let Some(client) = Self::of(home)? {
                return Ok((client, started.is_some_and(|started| started.has_won(home))));
            }
            match (home.look(), &mut started) {
                (Lock::Free, None) => started = Some(Started::in_background(program, home)?),
                (Lock::Free, Some(started)) => started.check(home)?,
                (Lock::Held(_), _) => {}
            }
            if began.elapsed() > START_TIME {
                let hint = format!("See {}.", home.log().display());
                return Err(err!(Unavailable, "The server did not come up.").hint(hint));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Returns a client for the server that `CALZONE_URL` names, or else for the one that serves the data folder.
    pub fn find() -> Result<Option<Self>> {
        let home = Home::find()?;
        let Some(url) = variable("CALZONE_URL") else { return Self::of(&home) };
        let invalid = || err!(Invalid, "CALZONE_URL is {url}, which is not an http or https address.");
        let url = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(invalid)?;
        let is_local = is_loopback(&url);
        // This data folder's token must not be sent to another machine.
        let token = if is_local { home.token() } else { variable("CALZONE_TOKEN") };
        let mut client = Self::new(url.clone(), token.ok_or_else(|| no_token(&url))?, is_local)?;
        if let (Identity::Challenge(source), None) = (&mut client.identity, variable("CALZONE_TOKEN")) {
            *source = Some(home);
        }
        Ok(Some(client))
    }

    /// Returns a client for the server that holds `home`'s lock, if one does.
    pub fn of(home: &Home) -> Result<Option<Self>> {
        let Lock::Held(Some(holder)) = home.look() else { return Ok(None) };
        let url = Url::parse(&holder.url).map_err(Error::internal)?;
        let client = Self::new(url.clone(), home.token().ok_or_else(|| no_token(&url))?, true)?;
        Ok(Some(Self { identity: Identity::Lock(home.clone()), ..client }))
    }

    /// `is_local` turns proxies off, since a server on this machine must never be reached through one.
    pub fn new(url: Url, token: String, is_local: bool) -> Result<Self> {
        // The API never redirects, and a proxy that does must not be able to pass the token on.
        let mut http = reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).redirect(Policy::none());
        http = if is_local { http.no_proxy() } else { http };
        // Loading the system's certificates takes longer than most commands do.
        http = if url.scheme() == "http" { http.tls_certs_only([]) } else { http };
        let identity = if url.scheme() == "https" { Identity::Certificate } else { Identity::Challenge(None) };
        Ok(Self { http: http.build().map_err(Error::internal)?, url, token, identity })
    }

    pub fn address(&self) -> &str {
        self.url.as_str().trim_end_matches('/')
    }

    /// `route` is the path below `/api`, in parts, so that an id stays one part whatever it holds.
    pub fn request(&self, method: Method, route: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().push("api").extend(route);
        }
        self.http.request(method, url)
    }

    /// Adds the token, once the server is known to be the right one. A refusal becomes the server's own error.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let server = self.confirm_server().await?;
        let mut request = request.bearer_auth(&self.token).build().map_err(Error::internal)?;
        let below = request.url().as_str().strip_prefix(self.address()).unwrap_or_default();
        *request.url_mut() =
            format!("{}{below}", server.as_str().trim_end_matches('/')).parse().map_err(Error::internal)?;
        self.success_of(self.http.execute(request).await.map_err(|error| self.lost(&error))?).await
    }

    async fn success_of(&self, response: Response) -> Result<Response> {
        #[derive(Deserialize)]
        struct Refusal {
            error: Error,
        }

        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let body = response.text().await.unwrap_or_default();
        let other = |_| err!(Unavailable, "{} answered {status}: {}", self.address(), text::line(&body, 200));
        Err(serde_json::from_str(&body).map_or_else(other, |refusal: Refusal| refusal.error))
    }

    pub async fn read<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        self.send(request).await?.json().await.map_err(|error| self.lost(&error))
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &[&str]) -> Result<T> {
        self.read(self.request(Method::GET, route)).await
    }

    pub async fn post<T: DeserializeOwned>(&self, route: &[&str], body: &impl Serialize) -> Result<T> {
        self.read(self.request(Method::POST, route).json(body)).await
    }

    pub async fn put<T: DeserializeOwned>(&self, route: &[&str], body: &impl Serialize) -> Result<T> {
        self.read(self.request(Method::PUT, route).json(body)).await
    }

    pub async fn delete(&self, route: &[&str]) -> Result<()> {
        self.send(self.request(Method::DELETE, route)).await.map(drop)
    }

    /// Posts a request that creates something. If the reply is lost, it retries with the same idempotency key.
    pub async fn post_once<T: DeserializeOwned>(&self, route: &[&str], body: &impl Serialize) -> Result<T> {
        let key = Digest(random_bytes()).to_string();
        let mut pauses = RESEND_AFTER.iter();
        loop {
            let request = self.request(Method::POST, route).header("Idempotency-Key", &key).json(body);
            match (self.read(request).await, pauses.next()) {
                (Err(error), Some(pause)) if error.code == Code::Unavailable => tokio::time::sleep(*pause).await,
                (answer, _) => return answer,
            }
        }
    }

    /// Sends a request, and ignores the body of a successful answer.
    pub async fn tell(&self, method: Method, route: &[&str], body: &impl Serialize) -> Result<()> {
        self.send(self.request(method, route).json(body)).await.map(drop)
    }

    pub async fn mark_read(&self, id: &ThreadId) -> Result<()> {
        self.tell(Method::POST, &["threads", &id.0, "read"], &serde_json::json!({})).await
    }

    pub async fn entries(&self, id: &ThreadId) -> Result<Vec<Recorded>> {
        self.entries_after(id, Seq(0)).await
    }

    pub async fn entries_after(&self, id: &ThreadId, after: Seq) -> Result<Vec<Recorded>> {
        #[derive(Deserialize)]
        struct Page {
            entries: Vec<Recorded>,
            next: Option<Seq>,
        }
        let mut entries = Vec::new();
        let mut next = Some(after);
        while let Some(after) = next {
            let page: Page =
                self.read(self.request(Method::GET, &["threads", &id.0, "entries"]).query(&[("after", after)])).await?;
            entries.extend(page.entries);
            next = page.next;
        }
        Ok(entries)
    }

    pub fn lost(&self, error: &dyn std::error::Error) -> Error {
        let cause = calzone_core::root_cause(error);
        let hint = match self.url.scheme() {
            "https" => "Check that it is running, and that this computer trusts its certificate.",
            _ => "Check that it is running.",
        };
        err!(Unavailable, "The server at {} did not answer: {cause}.", self.address()).hint(hint)
    }
}
