//! A browser's two secrets. Its cookie goes to every port of the host, so it counts only together with the page's key,
//! which the browser keeps for this one origin.

use axum::http::header::{COOKIE, ORIGIN};
use axum::http::{HeaderMap, Uri};
use calzone_core::{Digest, limits, random_bytes};
use cookie::{Cookie, SameSite};

/// An event stream, a picture or a download can't send this header, so it puts the page key in its query.
const KEY_HEADER: &str = "x-calzone-page-key";
const KEY_PARAMETER: &str = "page_key=";

/// What the server derives from one cookie.
pub struct Derived {
    /// The key that the session is stored under.
    pub proof: Digest,
    pub page_key: Digest,
}

pub fn page_key_in(headers: &HeaderMap, uri: &Uri) -> Option<String> {
    let in_query = || uri.query()?.split('&').find_map(|pair| pair.strip_prefix(KEY_PARAMETER));
    headers.get(KEY_HEADER).and_then(|it| it.to_str().ok()).or_else(in_query).map(str::to_owned)
}

pub struct Cookies {
    name: String,
    token: Digest,
}

impl Cookies {
    /// A cookie goes to every port of its host, so each data folder uses its own cookie name.
    pub fn new(token: Digest, home: &std::path::Path) -> Self {
        let folder = Digest::of(home.as_os_str().as_encoded_bytes()).to_string();
        Self { name: format!("calzone-{}", &folder[..8]), token }
    }

    /// Makes a `Set-Cookie` value for the browser that sent `headers`, and returns the secrets derived from it too.
    pub fn issue(&self, headers: &HeaderMap) -> (String, Derived) {
        let secret = Digest(random_bytes()).to_string();
        let is_https = headers.get(ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
        let cookie = Cookie::build((&self.name, &secret))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(is_https)
            .max_age(cookie::time::Duration::seconds(limits::SESSION_TIME.as_secs() as i64));
        (cookie.to_string(), self.derive(&secret))
    }

    /// Derives the secrets of each cookie with our name. Another program on the same host may have set one too.
    pub fn sent(&self, headers: &HeaderMap) -> Vec<Derived> {
        let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let ours = lines.flat_map(Cookie::split_parse).flatten().filter(|cookie| cookie.name() == self.name);
        ours.map(|cookie| self.derive(cookie.value())).collect()
    }

    /// The token is part of each hash, so that a new token signs every browser out.
    fn derive(&self, secret: &str) -> Derived {
        let with = |purpose: &[u8]| Digest::of([purpose, &self.token.0, secret.as_bytes()].concat());
        Derived { proof: with(b""), page_key: with(b"page key") }
    }
}

/// Names a device for the list of sessions. Order matters: Edge also claims to be Chrome, and Android to be Linux.
pub fn device(user_agent: &str) -> String {
    let first = |marks: &[(&str, &'static str)]| marks.iter().find(|it| user_agent.contains(it.0)).map(|it| it.1);
    let browsers = [
        ("Edg", "Edge"),
        ("Firefox", "Firefox"),
        ("FxiOS", "Firefox"),
        ("Chrom", "Chrome"),
        ("CriOS", "Chrome"),
        ("Safari", "Safari"),
    ];
    let systems = [
        ("iPhone", "iPhone"),
        ("iPad", "iPad"),
        ("Android", "Android"),
        ("Windows", "Windows"),
        ("Mac OS", "macOS"),
        ("Linux", "Linux"),
    ];
    let browser = first(&browsers).unwrap_or("A browser");
    first(&systems).map_or_else(|| browser.to_owned(), |system| format!("{browser} on {system}"))
}
