//! Which hosts a rule covers, and which addresses are public.

use calzone_core::hosts::is_public;
use calzone_core::{Destination, HostRule};

fn rule(typed: &str) -> HostRule {
    typed.to_owned().try_into().unwrap()
}

#[test]
fn a_rule_covers_what_it_names_and_nothing_like_it() {
    for (typed, host, port, covered) in [
        ("example.org", "EXAMPLE.org.", 8443, true),
        ("example.org", "www.example.org", 443, false),
        ("example.org", "example.org.other.example", 443, false),
        ("example.org:443", "example.org", 8443, false),
        ("*.example.org", "a.b.example.org", 443, true),
        ("*.example.org", "example.org", 443, false),
        ("*.example.org", "badexample.org", 443, false),
        ("bücher.example", "xn--bcher-kva.example", 443, true),
        ("127.0.0.1:80", "0x7f.1", 80, true),
        ("127.0.0.1", "[::ffff:127.0.0.1]", 80, true),
        ("[::1]:80", "[0:0:0:0:0:0:0:1]", 80, true),
        ("[::1]", "[::2]", 80, false),
        ("*", "example.org", 1, true),
    ] {
        let to = Destination::new(host, Some(port), true).unwrap();
        assert_eq!(rule(typed).covers(&to), covered, "{typed} and {host}:{port}");
    }
}

#[test]
fn what_is_no_host_is_refused() {
    for typed in [
        "",
        "https://example.org",
        "example.org/a",
        "a b",
        "me@example.org",
        "a:0",
        "a:x",
        "*a.org",
        "*.1.2.3.4",
        "::1",
        "a..b",
    ] {
        assert!(HostRule::try_from(typed.to_owned()).is_err(), "{typed}");
    }
}

#[test]
fn only_ordinary_internet_addresses_are_public() {
    let private = "0.0.0.0 127.9.9.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.100.100.200 \
        192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 fe80::1 fd00:ec2::254 ff02::1 \
        64:ff9b::7f00:1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1";
    let public = "1.1.1.1 172.32.0.1 100.128.0.1 192.169.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::808:808";
    for (addresses, expected) in [(private, false), (public, true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[test]
fn a_private_address_opens_only_to_a_rule_that_names_it() {
    for (typed, address, opens) in [
        ("*", "127.0.0.1", false),
        ("example.org", "127.0.0.1", false),
        ("*.localhost", "127.0.0.1", false),
        ("localhost", "::1", true),
        ("localhost", "10.0.0.1", false),
        ("localhost:81", "127.0.0.1", false),
        ("10.0.0.1:80", "::ffff:10.0.0.1", true),
        ("10.0.0.1", "10.0.0.2", false),
    ] {
        assert_eq!(rule(typed).names(address.parse().unwrap(), 80), opens, "{typed} and {address}");
    }
}
