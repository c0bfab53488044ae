//! One-time sign-in links. They live in memory only, so a restart voids them.

use std::collections::VecDeque;

use calzone_core::{Digest, limits, random_bytes};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Link {
    pub url: String,
    pub expires_at: Timestamp,
    /// Whether the link's address is loopback, so that no other device can open it.
    pub local: bool,
}

#[derive(Default)]
pub struct Links(Mutex<VecDeque<(Digest, Timestamp)>>);

impl Links {
    /// Makes a link. Its code is in the URL's fragment, so no log records it and no messenger's preview uses it up.
    pub fn make(&self, origin: &str, local: bool) -> Link {
        let code = Digest(random_bytes()).to_string()[..32].to_owned();
        let expires_at = Timestamp::now() + limits::LINK_TIME;
        let mut open = self.0.lock();
        open.truncate(limits::OPEN_LINKS - 1);
        open.push_front((Digest::of(&code), expires_at));
        Link { url: format!("{origin}/sign-in#{code}"), expires_at, local }
    }

    pub fn void_all(&self) {
        self.0.lock().clear();
    }

    /// Returns whether the code is valid, and uses it up.
    pub fn redeem(&self, code: &str, now: Timestamp) -> bool {
        let code = Digest::of(code);
        let mut open = self.0.lock();
        let found = open.iter().position(|(other, _)| *other == code);
        found.and_then(|at| open.remove(at)).is_some_and(|(_, expires_at)| now < expires_at)
    }
}

#[test]
fn a_link_is_void_once_it_has_expired_or_newer_ones_have_pushed_it_out() {
    let links = Links::default();
    let code = |link: &Link| link.url.split('#').nth(1).unwrap().to_owned();
    let made: Vec<Link> = (0..=limits::OPEN_LINKS).map(|_| links.make("http://localhost", true)).collect();
    assert!(!links.redeem(&code(&made[0]), Timestamp::now()));
    assert!(!links.redeem(&code(&made[1]), made[1].expires_at));
    assert!(links.redeem(&code(&made[2]), Timestamp::now()));
}
