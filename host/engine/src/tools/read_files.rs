//! The built-in tools that read files.
//!
//! A model or a person gets text, which says where it was cut short. A program gets data, whole
//! or not at all, since it would not notice such a remark.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::limits::{self, Size};
use calzone_core::tool_names::READ_FILE;
use calzone_core::{Access, Event, Result, ToolSpec, err, text};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{ATTACHMENTS, Deadline, Grep, Kind, Listed, Matches, Position, Tree};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::spec::{spec, string, string_up_to};
use crate::gate::{CallContext, Callers, Lane, NeededAccess, Needs, Passed, Prepared, Tool};
use crate::schemas::typed;

struct Reading<'a> {
    tree: &'a Tree,
    for_program: bool,
    /// The [weight](text::weight) that a page may have.
    token_budget: usize,
    deadline: &'a Deadline,
    /// The time zone of the date that the model is told.
    zone: &'a TimeZone,
}

/// A read tool does blocking I/O, so it must not run on an async thread.
type ReadTool = fn(&Reading<'_>, Value) -> Result<Value>;

pub struct ReadFiles(ToolSpec, ReadTool);

impl ReadFiles {
    pub fn ls() -> Self {
        let description = "List a folder, but for credentials, which are hidden.";
        Self(spec("ls", description, &[], json!({ "path": string() })), ls)
    }

    pub fn read_file() -> Self {
        let properties =
            json!({ "file_path": string(), "offset": at_least(0), "limit": at_least(1), "column": at_least(0) });
        Self(spec(READ_FILE, "Read a text file.", &["file_path"], properties), read_file)
    }

    pub fn glob() -> Self {
        let properties = json!({ "pattern": string_up_to(limits::PATTERN_CHARS), "path": string() });
        Self(spec("glob", "Find files by a pattern like **/*.md.", &["pattern"], properties), glob)
    }

    pub fn grep() -> Self {
        let pattern = string_up_to(limits::PATTERN_CHARS);
        let properties = json!({
            "pattern": pattern, "path": string(), "glob": pattern, "max_count": at_least(1),
            "output_mode": { "type": "string", "enum": ["content", "files_with_matches", "count"] },
        });
        Self(spec("grep", "Search files for literal text.", &["pattern"], properties), grep)
    }
}

fn at_least(minimum: u8) -> Value {
    json!({ "type": "integer", "minimum": minimum })
}

#[async_trait]
impl Tool for ReadFiles {
    fn spec(&self) -> ToolSpec {
        self.0.clone()
    }

    fn needs(&self) -> Needs {
        Needs { access: NeededAccess::Nothing, callers: Callers::Any, lane: Lane::Read }
    }

    async fn prepare(&self, context: Arc<CallContext>, arguments: Value) -> Result<Prepared> {
        Ok(Prepared::without_effect(read(context, self.1, arguments)))
    }
}

async fn read(context: Arc<CallContext>, tool: ReadTool, arguments: Value) -> Result<Passed> {
    let tree = context.tree(&context.caller, true);
    let for_program = context.caller.is_program();
    let zone = context.caller.time_zone();
    let waiting = Arc::new(());
    let deadline = Deadline::of(&waiting);
    // A page must fit the model's window with the line that says where to read on.
    let usage = context.active.thread.read(|state| state.conversation_in(context.call.parent)?.context);
    let token_budget = usage.map_or(usize::MAX, |it| (it.window as usize).saturating_sub(200));
    let path = arguments["file_path"].as_str().filter(|_| context.call.tool == READ_FILE).map(str::to_owned);
    let is_from_the_start = ["offset", "column"].iter().all(|key| arguments[key].as_u64().unwrap_or(0) == 0);
    let read = move || {
        // The version is taken first, so that a change during the read counts as one that came after it.
        let seen = path.and_then(|path| tree.version_of(&path));
        let reading = Reading { tree: &tree, for_program, token_budget, deadline: &deadline, zone: &zone };
        Ok((seen, tool(&reading, arguments)))
    };
    let (seen, value) = blocking(read).await?;
    // A failed read from the start counts as seen too, since a missing or binary file can't be read any better.
    if let Some((place, version)) = seen.filter(|_| value.is_ok() || is_from_the_start) {
        context.active.write(|writer| {
            let known = writer.run.as_ref().and_then(|run| writer.seen_files.version(run, context.id, &place.host));
            // A later page says nothing of the earlier ones, which may be from another version.
            if known.is_none_or(|known| known != version && is_from_the_start) {
                writer.put_for(context.id, Event::Read { call: context.id, place, version });
            }
        });
    }
    value.map(Passed::Value)
}

fn ls(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
    let mut found = reading.tree.list(arguments["path"].as_str().unwrap_or("/"))?;
    if reading.for_program {
        return Ok(json!(found));
    }
    let more = found.len() > limits::SHOWN_ENTRIES;
    found.truncate(limits::SHOWN_ENTRIES);
    let line = |entry: &Listed| match (entry.kind, entry.access) {
        (_, Some(Access::Read)) => format!("{}/ (read-only)", entry.path),
        (Kind::Folder, _) => format!("{}/", entry.path),
        (Kind::File, _) => match entry.modified.filter(|_| entry.path.starts_with("/local/")) {
            Some(at) => {
                format!("{} ({}, changed {})", entry.path, Size(entry.size), text::local_minute(at, reading.zone))
            }
            None => format!("{} ({})", entry.path, Size(entry.size)),
        },
        (Kind::Link, _) => format!("{} (link)", entry.path),
        (Kind::Other, _) => format!("{} (not a readable file)", entry.path),
    };
    Ok(lines(&Matches { found, more, skipped: Vec::new() }, line, "The folder is empty."))
}

/// Returns the path of the text that was extracted from an attached document, which is what its reader wants.
fn text_beside(tree: &Tree, path: &str) -> Option<String> {
    let is_document = [".pdf", ".docx", ".xlsx"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    let is_attached = is_document && calzone_core::rest_of(path, ATTACHMENTS).is_some();
    let exists = |text: &String| tree.list(ATTACHMENTS).is_ok_and(|all| all.iter().any(|it| it.path == *text));
    is_attached.then(|| format!("{path}.txt")).filter(exists)
}

fn read_file(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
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
    let page = |lines, chars| reading.tree.read_page(&path, from, lines, chars, reading.deadline);
    if reading.for_program {
        return Ok(Value::String(match (offset, limit, column) {
            (None, None, None) => reading.tree.read_whole(&path)?,
            _ => {
                let (lines, chars) = (limit.unwrap_or(usize::MAX), limits::TEXT_FILE.bytes() / 4);
                let page = page(lines, chars)?;
                if page.next.is_some_and(|next| next.line - from.line < lines) {
                    let error = err!(Limit, "Those lines of {path} are over the limit of {chars} characters.");
                    return Err(error.hint("Give a smaller limit."));
                }
                page.text
            }
        }));
    }
    let lines = limit.unwrap_or(limits::PAGE_LINES);
    let full = page(lines, limits::PAGE_CHARS)?;
    let page = match text::head_by_weight(&full.text, reading.token_budget) {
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

fn glob(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
    let pattern = arguments["pattern"].as_str().unwrap_or_default();
    let path = arguments["path"].as_str().unwrap_or("/");
    let matches = reading.tree.glob(pattern, path, reading.most(), reading.deadline)?;
    match reading.for_program {
        true => data(&matches, false, |path| path),
        false => Ok(lines(&matches, String::clone, "No files match.")),
    }
}

fn grep(reading: &Reading<'_>, arguments: Value) -> Result<Value> {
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
        path: Option<String>,
        glob: Option<String>,
        max_count: Option<usize>,
        #[serde(default)]
        output_mode: Mode,
    }
    let Arguments { pattern, path, glob, max_count, output_mode } = typed(arguments)?;
    let most = max_count.unwrap_or(reading.most()).min(limits::LISTED_ENTRIES);
    let path = path.unwrap_or_else(|| "/".into());
    let grep = Grep { literal: pattern, path, glob, by_file: output_mode != Mode::Content, most };
    let matches = reading.tree.grep(&grep, reading.deadline)?;
    let capped = max_count == Some(most);
    let none = "No matches.";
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
        return Err(err!(Limit, "There are more than the limit of {} matches.", limits::LISTED_ENTRIES).hint(narrow));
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
