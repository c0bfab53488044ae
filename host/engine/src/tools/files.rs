//! The file tools' arguments and results.
//!
//! A model or a person gets text, which says where it was cut short. A program gets data, whole
//! or not at all, since it would not notice such a remark.

use calzone_core::limits::{self, Size};
use calzone_core::{Access, Code, Result, text};
use calzone_sandbox::files::{
    ATTACHMENTS, Content, Edit, Grep, Kind, Listed, Matches, Patience, Position, Request, Tree,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::typed;

pub struct Reading<'a> {
    pub tree: &'a Tree,
    pub for_program: bool,
    /// The [weight](text::weight) that a page may have.
    pub page_room: usize,
    pub patience: &'a Patience,
    /// That of the date which a model is told.
    pub zone: &'a TimeZone,
}

/// Blocks.
pub type ReadTool = fn(&Reading<'_>, Value) -> Result<Value>;
pub type ChangeTool = fn(Value) -> Result<Request>;

pub fn local_minute(at: Timestamp, zone: &TimeZone) -> String {
    at.to_zoned(zone.clone()).strftime("%Y-%m-%d %H:%M").to_string()
}

fn root() -> String {
    "/".into()
}

pub fn ls(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
    #[derive(Deserialize)]
    struct Arguments {
        #[serde(default = "root")]
        path: String,
    }
    let mut found = reading.tree.list(&typed::<Arguments>(arguments)?.path)?;
    if reading.for_program {
        return Ok(json!(found));
    }
    let more = found.len() > limits::SHOWN_ENTRIES;
    found.truncate(limits::SHOWN_ENTRIES);
    let line = |entry: &Listed| match (entry.kind, entry.access) {
        (_, Some(Access::Read)) => format!("{}/ (read-only)", entry.path),
        (Kind::Folder, _) => format!("{}/", entry.path),
        (Kind::File, _) => match entry.modified.filter(|_| entry.path.starts_with("/local/")) {
            Some(at) => format!("{} ({}, changed {})", entry.path, Size(entry.size), local_minute(at, reading.zone)),
            None => format!("{} ({})", entry.path, Size(entry.size)),
        },
        (Kind::Link, _) => format!("{} (link)", entry.path),
        (Kind::Other, _) => format!("{} (not a readable file)", entry.path),
    };
    Ok(lines(&Matches { found, more, skipped: Vec::new() }, line, "The folder is empty."))
}

/// Whoever reads an attached document as text wants the text that was made of it.
fn text_beside(tree: &Tree, path: &str) -> Option<String> {
    let is_document = [".pdf", ".docx", ".xlsx"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    let is_attached = is_document && calzone_core::rest_of(path, ATTACHMENTS).is_some();
    let exists = |text: &String| tree.list(ATTACHMENTS).is_ok_and(|all| all.iter().any(|it| it.path == *text));
    is_attached.then(|| format!("{path}.txt")).filter(exists)
}

pub fn read_file(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
    #[derive(Deserialize)]
    struct Arguments {
        file_path: String,
        offset: Option<usize>,
        limit: Option<usize>,
        column: Option<usize>,
    }
    let Arguments { file_path, offset, limit, column } = typed(arguments)?;
    let path = text_beside(reading.tree, &file_path).unwrap_or(file_path);
    let from = Position { line: offset.unwrap_or(0), char: column.unwrap_or(0) };
    let page = |lines, chars| reading.tree.read_page(&path, from, lines, chars, reading.patience);
    if reading.for_program {
        return Ok(Value::String(match (offset, limit, column) {
            (None, None, None) => reading.tree.read_whole(&path)?,
            _ => {
                let (lines, chars) = (limit.unwrap_or(usize::MAX), limits::TEXT_FILE.bytes() / 4);
                let page = page(lines, chars)?;
                if page.next.is_some_and(|next| next.line - from.line < lines) {
                    let error =
                        Code::Limit.because(format!("Those lines of {path} are over the limit of {chars} characters."));
                    return Err(error.hint("Give a smaller limit."));
                }
                page.text
            }
        }));
    }
    let lines = limit.unwrap_or(limits::PAGE_LINES);
    let full = page(lines, limits::PAGE_CHARS)?;
    let page = match text::head_by_weight(&full.text, reading.page_room) {
        start if start.len() < full.text.len() => page(lines, start.chars().count())?,
        _ => full,
    };
    let text = page.text.replace("\r\n", "\n");
    Ok(Value::String(match page.next {
        Some(Position { line, char: 0 }) => format!("{text}[The file goes on. Read on with offset={line}.]"),
        Some(Position { line, char }) => {
            format!("{text}\n[The line goes on. Read on with offset={line} and column={char}.]")
        }
        None if text.is_empty() && from == Position::default() => "[The file is empty.]".into(),
        None if text.is_empty() => "[That is past the end of the file.]".into(),
        None => text,
    }))
}

pub fn glob(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
    #[derive(Deserialize)]
    struct Arguments {
        pattern: String,
        #[serde(default = "root")]
        path: String,
    }
    let Arguments { pattern, path } = typed(arguments)?;
    let matches = reading.tree.glob(&pattern, &path, reading.most(), reading.patience)?;
    match reading.for_program {
        true => data(&matches, false, |path| path),
        false => Ok(lines(&matches, String::clone, "No files match.")),
    }
}

pub fn grep(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
    #[derive(Clone, Copy, Default, Deserialize, PartialEq)]
    #[serde(rename_all = "snake_case")]
    enum Mode {
        #[default]
        Content,
        FilesWithMatches,
        Count,
    }
    #[derive(Deserialize)]
    struct Arguments {
        pattern: String,
        #[serde(default = "root")]
        path: String,
        glob: Option<String>,
        max_count: Option<usize>,
        #[serde(default)]
        output_mode: Mode,
    }
    let Arguments { pattern, path, glob, max_count, output_mode } = typed(arguments)?;
    let most = max_count.unwrap_or(reading.most()).min(limits::LISTED_ENTRIES);
    let grep = Grep { literal: pattern, path, glob, by_file: output_mode != Mode::Content, most };
    let matches = reading.tree.grep(&grep, reading.patience)?;
    let (capped, none) = (max_count == Some(most), "No matches.");
    match (output_mode, reading.for_program) {
        (Mode::Content, true) => data(&matches, capped, |hit| hit),
        (Mode::FilesWithMatches, true) => data(&matches, capped, |hit| &hit.path),
        (Mode::Count, true) => data(&matches, capped, |hit| json!({ "path": hit.path, "count": hit.count })),
        (Mode::Content, false) => Ok(lines(&matches, |hit| format!("{}:{}: {}", hit.path, hit.line, hit.text), none)),
        (Mode::FilesWithMatches, false) => Ok(lines(&matches, |hit| hit.path.clone(), none)),
        (Mode::Count, false) => Ok(lines(&matches, |hit| format!("{}: {}", hit.path, hit.count), none)),
    }
}

impl Reading<'_> {
    fn most(&self) -> usize {
        if self.for_program { limits::LISTED_ENTRIES } else { limits::SHOWN_ENTRIES }
    }
}

/// `capped` is whether the caller itself asked for no more than these.
fn data<'a, T, S: Serialize>(matches: &'a Matches<T>, capped: bool, item: impl Fn(&'a T) -> S) -> Result<Value> {
    let narrow = "Try a narrower path or pattern.";
    if matches.more && !capped {
        return Err(Code::Limit
            .because(format!("There are more than the limit of {} matches.", limits::LISTED_ENTRIES))
            .hint(narrow));
    }
    match matches.skipped.first() {
        Some(error) => {
            Err(error.code.because(format!("Not everything could be searched. {}", error.message)).hint(narrow))
        }
        None => Ok(matches.found.iter().map(|found| json!(item(found))).collect()),
    }
}

fn lines<T>(matches: &Matches<T>, line: impl Fn(&T) -> String, none: &str) -> Value {
    let mut lines: Vec<String> = matches.found.iter().map(line).collect();
    if lines.is_empty() {
        lines.push(none.to_owned());
    }
    if matches.more {
        lines.push(format!("[There are more than these {}. Narrow it down, or use eval.]", matches.found.len()));
    }
    if let Some(first) = matches.skipped.first() {
        lines.push(format!("[{} skipped. {}]", matches.skipped.len(), text::line(&first.message, 300)));
    }
    lines.join("\n").into()
}

pub fn write_file(arguments: Value) -> Result<Request> {
    #[derive(Deserialize)]
    struct Arguments {
        file_path: String,
        content: String,
    }
    let Arguments { file_path, content } = typed(arguments)?;
    Ok(Request::Write(file_path, Content::Bytes(content.into_bytes().into())))
}

pub fn edit_file(arguments: Value) -> Result<Request> {
    #[derive(Deserialize)]
    struct Arguments {
        file_path: String,
        old_string: String,
        new_string: String,
        #[serde(default)]
        replace_all: bool,
    }
    let Arguments { file_path, old_string: old, new_string: new, replace_all: all } = typed(arguments)?;
    Ok(Request::Edit(file_path, Edit { old, new, all }))
}

pub fn delete(arguments: Value) -> Result<Request> {
    #[derive(Deserialize)]
    struct Arguments {
        file_path: String,
    }
    Ok(Request::Delete(typed::<Arguments>(arguments)?.file_path))
}

pub fn move_file(arguments: Value) -> Result<Request> {
    #[derive(Deserialize)]
    struct Arguments {
        from: String,
        to: String,
    }
    let Arguments { from, to } = typed(arguments)?;
    Ok(Request::Move(from, to))
}
