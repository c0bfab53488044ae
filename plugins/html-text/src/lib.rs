//! What `fetch` and `documents` share: bytes as text, HTML as Markdown, and long text in parts.

use calzone_plugin::{Error, Result};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use htmd::element_handler::Handlers;
use htmd::options::{BulletListMarker, Options};
use htmd::{Element, HtmlToMarkdown};
use url::Url;

/// Leaves room for a remark within what a model is shown of one result.
const PART_CHARS: usize = 30_000;
/// Where a page must have named its encoding.
const HEAD: usize = 2048;
const UNREAD: [&str; 11] =
    ["script", "style", "noscript", "template", "svg", "iframe", "canvas", "object", "select", "button", "nav"];

/// By its BOM, else its `Content-Type`, else what it says itself, else as UTF-8, else as Windows-1252.
pub fn decode(bytes: &[u8], content_type: &str) -> String {
    let named = |text: &str| {
        let text = text.to_ascii_lowercase();
        let label = text.split_once("charset")?.1.trim_start_matches([' ', '=', '"', '\'']);
        Encoding::for_label(label.split(['"', '\'', ';', ' ', '>', '/']).next()?.as_bytes())
    };
    let is_utf8 = std::str::from_utf8(bytes).is_ok();
    // A page that was saved again keeps its old tag, and one that can be read as ASCII is not UTF-16.
    let own = || {
        named(&String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]))
            .map(Encoding::output_encoding)
            .filter(|it| *it != UTF_8 && !is_utf8)
    };
    let encoding = named(content_type).or_else(own).unwrap_or(if is_utf8 { UTF_8 } else { WINDOWS_1252 });
    encoding.decode(bytes).0.into_owned()
}

pub fn looks_like_html(text: &str) -> bool {
    let start: String = text.trim_start().chars().take(HEAD).collect::<String>().to_ascii_lowercase();
    start.starts_with('<') && ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.contains(tag))
}

/// With a `base`, links are made absolute, so that they can be fetched in turn.
pub fn markdown(html: &str, base: Option<Url>) -> Result<String> {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let link = move |handlers: &dyn Handlers, element: &Element<'_>| {
        let words = handlers.walk_children(element.node, element.context).content;
        let target = attribute(element, "href")
            .filter(|it| !it.starts_with('#') && !it.starts_with("javascript:") && !it.starts_with("data:"));
        let target = target.map(|it| base.as_ref().and_then(|base| base.join(&it).ok()).map_or(it, String::from));
        Some(match target.filter(|_| !words.trim().is_empty()) {
            Some(target) => {
                format!("[{}]({})", words.split_whitespace().collect::<Vec<_>>().join(" "), target.replace(' ', "%20"))
                    .into()
            }
            None => words.into(),
        })
    };
    let image =
        |_: &dyn Handlers, element: &Element<'_>| attribute(element, "alt").map(|alt| format!("(Image: {alt})").into());
    let title = |handlers: &dyn Handlers, element: &Element<'_>| {
        Some(format!("Title: {}\n\n", handlers.walk_children(element.node, element.context).content.trim()).into())
    };
    let converter = HtmlToMarkdown::builder().options(options).skip_tags(UNREAD.to_vec());
    Ok(converter
        .add_handler(vec!["a"], link)
        .add_handler(vec!["img"], image)
        .add_handler(vec!["title"], title)
        .build()
        .convert(html)?)
}

fn attribute(element: &Element<'_>, name: &str) -> Option<String> {
    let value = element.node.attr(name)?.trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// `limit` characters from `offset`, and where to read on.
pub fn part(text: &str, offset: Option<usize>, limit: Option<usize>) -> Result<String> {
    let (offset, limit, total) = (offset.unwrap_or(0), limit.unwrap_or(PART_CHARS).max(1), text.chars().count());
    if offset > 0 && offset >= total {
        return Err(Error::invalid(format!("The text has {total} characters, so offset {offset} is past its end.")));
    }
    let (part, next): (String, _) = (text.chars().skip(offset).take(limit).collect(), offset.saturating_add(limit));
    Ok(if next < total {
        format!("{part}\n[The text goes on, to {total} characters. Read on with offset={next}.]")
    } else {
        part
    })
}
