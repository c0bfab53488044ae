//! Which of the server's variables a confined program is never given.

use calzone_sandbox::process::holds_a_password;

#[test]
fn a_password_is_found_with_or_without_a_scheme() {
    for (name, value, expected) in [
        ("HTTPS_PROXY", "http://user:secret@proxy:8080", true),
        ("https_proxy", "user:secret@proxy:8080", true),
        ("UV_INDEX_URL", "https://user:secret@packages.example.org/simple", true),
        ("HTTPS_PROXY", "proxy:8080", false),
        ("LANG", "de_DE@euro", false),
    ] {
        assert_eq!(holds_a_password(name, value), expected, "{name}={value}");
    }
}
