//! Shortening text without splitting a character, and comparing it.

use unicode_normalization::UnicodeNormalization;

/// The first `chars` characters.
pub fn head(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// About four for each token. Text outside ASCII takes far more tokens than its length suggests.
pub fn weight(text: &str) -> usize {
    text.len() + text.bytes().filter(|byte| !byte.is_ascii()).count()
}

/// The longest start that has at most this [`weight`].
pub fn head_by_weight(text: &str, mut token_budget: usize) -> &str {
    let is_over = |(_, it): &(usize, char)| {
        token_budget
            .checked_sub(if it.is_ascii() { 1 } else { 2 * it.len_utf8() })
            .map(|left| token_budget = left)
            .is_none()
    };
    text.char_indices().find(is_over).map_or(text, |(end, _)| &text[..end])
}

/// At most `chars` characters, with an ellipsis where more followed.
pub fn clip(text: &str, chars: usize) -> String {
    match head(text, chars).len() < text.len() {
        true => format!("{}…", head(text, chars.saturating_sub(1))),
        false => text.to_owned(),
    }
}

/// Like [`clip`], on one line.
pub fn line(text: &str, chars: usize) -> String {
    let words: Vec<&str> = text.split_whitespace().take(chars).collect();
    clip(&words.join(" "), chars)
}

/// The last `bytes` bytes, or a little less.
pub fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// One spelling for names that some file system takes to be the same.
pub fn folded(path: &str) -> String {
    match path.is_ascii() {
        true => path.to_ascii_lowercase(),
        false => path.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect(),
    }
}

/// The server's locale as a language tag: `it_IT.UTF-8` gives `it-IT`.
pub fn locale() -> String {
    let set = ["LC_ALL", "LANG"].iter().filter_map(|name| std::env::var(name).ok()).find(|it| !it.is_empty());
    let tag = set.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace('_', "-");
    if matches!(&*tag, "" | "C" | "POSIX") { "en-US".into() } else { tag }
}

pub fn local_minute(at: jiff::Timestamp, zone: &jiff::tz::TimeZone) -> String {
    at.to_zoned(zone.clone()).strftime("%Y-%m-%d %H:%M").to_string()
}
