//! Limits how fast anyone can guess at the token or a sign-in link.

use std::collections::{HashSet, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use calzone_core::{Digest, limits};
use parking_lot::Mutex;

const MINUTE: Duration = Duration::from_secs(60);

/// The failures of the last minute, oldest first.
#[derive(Default)]
pub struct Attempts(Mutex<VecDeque<(Instant, IpAddr, Digest)>>);

impl Attempts {
    /// Returns the result of `is_right`, or how long `from` must wait if it has failed too often. Repeats of one guess
    /// have a higher limit, since a client with an old token repeats it and learns nothing.
    pub fn attempt(
        &self,
        from: IpAddr,
        guess: &str,
        now: Instant,
        is_right: impl FnOnce() -> bool,
    ) -> Result<bool, Duration> {
        let mut failures = self.0.lock();
        while failures.pop_front_if(|(at, ..)| now - *at >= MINUTE).is_some() {}
        let own = || failures.iter().rev().filter(|(_, address, _)| *address == from);
        let mut seen = HashSet::new();
        let limiting = [
            own().filter(|(.., guess)| seen.insert(*guess)).nth(limits::GUESSES_OF_ONE - 1),
            own().nth(limits::FAILED_SIGN_INS_OF_ONE - 1),
            failures.iter().rev().nth(limits::FAILED_SIGN_INS - 1),
        ];
        if let Some(at) = limiting.into_iter().flatten().map(|(at, ..)| *at).max() {
            return Err(MINUTE.saturating_sub(now - at));
        }
        let is_right = is_right();
        failures.extend((!is_right).then(|| (now, from, Digest::of(guess))));
        Ok(is_right)
    }
}

/// Returns the client's address. Only a local proxy's `X-Forwarded-For` is trusted, and only its last entry.
pub fn client_of(peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let forwarded = || {
        headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
    };
    let client: IpAddr = peer.to_canonical().is_loopback().then(forwarded).flatten().unwrap_or(peer);
    match client.to_canonical() {
        // One subscriber has all the addresses of a /64.
        IpAddr::V6(address) if !address.is_loopback() => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[test]
fn ten_guesses_or_a_hundred_repeats_hold_one_address_up_for_a_minute_and_a_thousand_hold_all() {
    let attempts = Attempts::default();
    let start = Instant::now();
    let attempt = |from: u32, second, is_right| {
        attempts.attempt(
            IpAddr::V4(from.into()),
            &format!("guess {second}"),
            start + Duration::from_secs(second),
            || is_right,
        )
    };
    (0..10).for_each(|second| assert_eq!(attempt(1, second, false), Ok(false)));
    assert_eq!((attempt(1, 20, true), attempt(2, 20, true)), (Err(Duration::from_secs(40)), Ok(true)));
    assert_eq!(attempt(1, 60, true), Ok(true));
    (0..100).for_each(|_| assert_eq!(attempt(1, 100, false), Ok(false)));
    assert_eq!(attempt(1, 100, true), Err(MINUTE));
    (0..1000).for_each(|from| assert_eq!(attempt(from, 200, false), Ok(false)));
    assert_eq!(attempt(5000, 201, true), Err(Duration::from_secs(59)));
}

#[test]
fn only_a_local_proxy_names_the_client() {
    let client = |peer: &str, forwarded: &str| {
        let headers = HeaderMap::from_iter([("x-forwarded-for".parse().unwrap(), forwarded.parse().unwrap())]);
        client_of(peer.parse().unwrap(), &headers).to_string()
    };
    assert_eq!(client("127.0.0.1", "192.0.2.1, 192.0.2.2"), "192.0.2.2");
    assert_eq!(client("192.0.2.9", "192.0.2.2"), "192.0.2.9");
    assert_eq!(client("::ffff:127.0.0.1", "2001:db8::1:2"), "2001:db8::");
    assert_eq!(client("::1", "unknown"), "::1");
}
