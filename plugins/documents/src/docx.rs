//! A Word document as Markdown: headings, lists, tables and text boxes, then its notes, headers and footers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{Cursor, Read};

use calzone_plugin::Result;
use html_text::table;
use roxmltree::{Document, Node};
use zip::ZipArchive;

use crate::numbering::Numbering;
use crate::{damaged, over_limit, within_text_limit};

/// The XML is limited to this many bytes, since it takes several times its size once it is parsed.
const MOST_XML: usize = 48 << 20;
const WIDEST_CELL: usize = 63;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub fn text(archive: &mut Archive<'_>, main: &str) -> Result<String> {
    let [styles, numbering] =
        ["word/styles.xml", "word/numbering.xml"].map(|name| part(archive, name).unwrap_or_default());
    let styles = Styles::read(&styles, &numbering);
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    let mut text = styles.blocks(parse(&part(archive, main)?)?.root_element());
    for (start, title) in [
        ("footnotes", "Footnotes"),
        ("endnotes", "Endnotes"),
        ("comments.", "Comments"),
        ("header", "Page header"),
        ("footer", "Page footer"),
    ] {
        for name in names.iter().filter(|name| name.starts_with(&format!("word/{start}"))) {
            let words = styles.blocks(parse(&part(archive, name)?)?.root_element());
            if !words.trim().is_empty() && !text.contains(&format!("[{title}]\n{words}")) {
                text += &format!("[{title}]\n{words}");
            }
            within_text_limit(&text)?;
        }
    }
    within_text_limit(&text).map(|()| text)
}

fn part(archive: &mut Archive<'_>, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    archive.by_name(name).map_err(damaged)?.take(MOST_XML as u64 + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() > MOST_XML {
        Err(over_limit("unpacked, it is", MOST_XML))
    } else {
        Ok(html_text::decode(&bytes, "charset=utf-8"))
    }
}

fn parse(xml: &str) -> Result<Document<'_>> {
    Document::parse(xml).map_err(damaged)
}

// Elements are matched by local name alone, since the strict and the transitional format differ in their namespaces.
fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|it| it.tag_name().name() == name)
}

pub fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name() == name).map(|it| it.value())
}

pub fn setting<'a>(node: Node<'a, 'a>, path: &[&str]) -> Option<&'a str> {
    attribute(path.iter().try_fold(node, |node, name| child(node, name))?, "val")
}

/// Returns the descendants with this name that lie in no other such element. Content controls wrap rows and cells.
fn outermost<'a>(node: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    node.children().flat_map(|it| if it.tag_name().name() == name { vec![it] } else { outermost(it, name) }).collect()
}

struct Styles {
    by_id: HashMap<String, Style>,
    numbering: RefCell<Numbering>,
}

#[derive(Clone, Default)]
struct Style {
    heading: Option<usize>,
    /// This holds the id of the style's list, and the style's level in that list.
    list: Option<(String, usize)>,
}

fn list_of(node: Node<'_, '_>) -> Option<(String, usize)> {
    let level = setting(node, &["pPr", "numPr", "ilvl"]).and_then(|it| it.parse().ok());
    Some((setting(node, &["pPr", "numPr", "numId"])?.to_owned(), level.unwrap_or(0)))
}

fn is_on(run: Node<'_, '_>, property: &str) -> bool {
    child(run, "rPr")
        .and_then(|it| child(it, property))
        .is_some_and(|it| !matches!(attribute(it, "val"), Some("0" | "false")))
}

/// Returns the mark of a note, or of a reference to one. Footnotes and endnotes each have ids of their own.
fn note_mark(node: Node<'_, '_>) -> String {
    let series = if node.tag_name().name().starts_with("endnote") { "e" } else { "" };
    format!("[^{series}{}]", attribute(node, "id").unwrap_or_default())
}

impl Styles {
    fn read(styles: &str, numbering: &str) -> Self {
        // A style's id is in the user's language, but its name is not.
        let style = |style: Node<'_, '_>| {
            let name = setting(style, &["name"])?.to_lowercase();
            let heading =
                name.strip_prefix("heading ").and_then(|level| level.parse().ok()).or((name == "title").then_some(1));
            Some((attribute(style, "styleId")?.to_owned(), Style { heading, list: list_of(style) }))
        };
        let by_id = Document::parse(styles).map(|it| it.root_element().children().filter_map(style).collect());
        Self { by_id: by_id.unwrap_or_default(), numbering: Numbering::read(numbering).into() }
    }

    fn blocks(&self, node: Node<'_, '_>) -> String {
        let block = |it: Node<'_, '_>| match it.tag_name().name() {
            "p" => self.paragraph(it),
            "tbl" => {
                table::markdown(&outermost(it, "tr").into_iter().map(|row| self.row(row)).collect::<Vec<_>>()) + "\n"
            }
            "footnote" | "endnote" if attribute(it, "type").is_some_and(|kind| kind != "normal") => String::new(),
            "footnote" | "endnote" => format!("{}: {}", note_mark(it), self.blocks(it)),
            "del" | "moveFrom" | "Fallback" => String::new(),
            _ => self.blocks(it),
        };
        node.children().map(block).collect()
    }

    fn row(&self, row: Node<'_, '_>) -> Vec<String> {
        let cells = outermost(row, "tc").into_iter().flat_map(|cell| {
            let span = setting(cell, &["tcPr", "gridSpan"]).and_then(|it| it.parse().ok()).unwrap_or(1_usize);
            std::iter::once(self.blocks(cell)).chain(vec![String::new(); span.clamp(1, WIDEST_CELL) - 1])
        });
        cells.collect()
    }

    fn paragraph(&self, paragraph: Node<'_, '_>) -> String {
        let words = self.words(paragraph);
        let style =
            setting(paragraph, &["pPr", "pStyle"]).and_then(|id| self.by_id.get(id)).cloned().unwrap_or_default();
        let list = list_of(paragraph).or(style.list).filter(|(id, _)| id != "0");
        let indent = || "  ".repeat(list.as_ref().map_or(0, |(_, level)| *level).min(8));
        let mut mark = style.heading.map_or_else(indent, |level| "#".repeat(level.clamp(1, 6)) + " ");
        mark.extend(list.map(|(id, level)| self.numbering.borrow_mut().next(&id, level) + " "));
        if words.trim().is_empty() { String::new() } else { format!("{mark}{}\n\n", words.trim()) }
    }

    /// Returns the node's text as it reads with all tracked changes accepted.
    fn words(&self, node: Node<'_, '_>) -> String {
        let piece = |it: Node<'_, '_>| match it.tag_name().name() {
            "t" => it.text().unwrap_or_default().to_owned(),
            "tab" => "\t".into(),
            "br" | "cr" => "\n".into(),
            "noBreakHyphen" => "-".into(),
            "footnoteReference" | "endnoteReference" => note_mark(it),
            "r" if is_on(it, "vanish") => String::new(),
            "r" if is_on(it, "strike") => format!("~~{}~~", self.words(it)),
            "r" if setting(it, &["rPr", "vertAlign"]) == Some("superscript") && child(it, "t").is_some() => {
                format!("^{}", self.words(it))
            }
            "txbxContent" => format!("\n{}", self.blocks(it)),
            "pPr" | "del" | "moveFrom" | "Fallback" => String::new(),
            _ => self.words(it),
        };
        node.children().map(piece).collect()
    }
}
