//! Strips a guest's HTML of everything that can run, load or link.
//!
//! The content security policy stops scripts and loads, but not a `<link>` that only connects, or a
//! link that is clicked.

use std::sync::LazyLock;

use calzone_core::limits;
use regex::Regex;

/// An HTML parser reopens these tags in every paragraph if they were left open, so a few kilobytes can become
/// gigabytes. We rename them while parsing, and they come out properly closed.
const FORMATTING: &str = "a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u";

static PLAIN: LazyLock<Regex> = LazyLock::new(|| tag(""));
static RENAMED: LazyLock<Regex> = LazyLock::new(|| tag("x-"));
static NEW_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| FORMATTING.split('|').map(|it| format!("x-{it}")).collect());

/// Matches the start of a formatting tag whose name has `prefix`. The name ends where an HTML parser would end it.
fn tag(prefix: &str) -> Regex {
    Regex::new(&format!(r"(?i-u)(</?){prefix}((?:{FORMATTING})[\s/>])")).expect("the pattern is valid")
}

pub fn page(html: &str) -> String {
    // Parsing time grows with the square of the nesting depth, so the number of tags is limited.
    let end = html.match_indices('<').nth(limits::PREVIEW_TAGS).map_or(html.len(), |(at, _)| at);
    let mut cleaner = ammonia::Builder::default();
    cleaner.rm_clean_content_tags(["style"]).add_clean_content_tags(["title"]);
    cleaner.add_tags(["style", "main", "section", "tfoot"]).add_tags(NEW_NAMES.iter());
    cleaner.add_generic_attributes(["class", "id", "style"]).add_url_schemes(["data"]);
    cleaner.attribute_filter(|_, name, value| match name {
        "href" | "cite" => None,
        "src" if !value.starts_with("data:") => None,
        _ => Some(value.into()),
    });
    let clean = cleaner.clean(&PLAIN.replace_all(&html[..end], "${1}x-${2}")).to_string();
    let cut = if end < html.len() { "<p>[The preview ends here.]</p>" } else { "" };
    format!("<!doctype html>{}{cut}", RENAMED.replace_all(&clean, "${1}${2}"))
}

#[test]
fn formatting_stays_and_tags_that_are_left_open_do_not_multiply() {
    let link = page("<p><B class=big>Bold</b> <a href=//example.org>link</a><br>");
    assert_eq!(link, r#"<!doctype html><p><b class="big">Bold</b> <a>link</a><br></p>"#);
    let open: String = (0..300).map(|id| format!("<b\tid={id}><I/id={id}>")).collect();
    let html = format!("<div>{open}</div>{}", "<p>x".repeat(300));
    assert!(page(&html).len() < 3 * html.len());
    assert!(page(&"<br>".repeat(limits::PREVIEW_TAGS + 1)).ends_with("[The preview ends here.]</p>"));
}
