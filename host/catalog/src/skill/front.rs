//! Parses the YAML between a file's first two `---` lines into text values with their line numbers.

use calzone_core::limits;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::Fault;

const DEEPEST: usize = 32;
/// Keys whose value is prose, which people write without minding YAML.
const PROSE: [&str; 8] =
    ["name", "description", "argument-hint", "when_to_use", "license", "compatibility", "author", "title"];

pub struct Parts<'a> {
    /// A comment above the front matter.
    pub before: &'a str,
    /// The lines of the front matter, each with its line number.
    pub front: Vec<(usize, &'a str)>,
    pub body: &'a str,
}

impl Parts<'_> {
    /// Returns a value as it was written, even where YAML sees a comment, as in `issue #12`.
    pub fn prose(&self, node: &Node) -> String {
        let text = node.text();
        let line = self.front.iter().find(|(number, _)| *number == node.line);
        let written = line.and_then(|(_, line)| key_of(line)).map(|(_, rest)| rest.trim());
        let is_cut = |written: &&str| {
            written.strip_prefix(&text).and_then(|it| it.strip_prefix(" #")).is_some_and(|it| !it.starts_with(' '))
        };
        written.filter(is_cut).map_or(text.clone(), str::to_owned)
    }
}

#[derive(Clone)]
pub struct Node {
    pub value: Value,
    pub line: usize,
}

#[derive(Clone)]
pub enum Value {
    /// Any scalar as it is written. Null is the empty text.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn text(&self) -> String {
        match &self.value {
            Value::Text(text) => text.trim().to_owned(),
            Value::List(items) => items.iter().map(Self::text).collect::<Vec<_>>().join(", "),
            Value::Map(pairs) => {
                pairs.iter().map(|(key, it)| format!("{}: {}", key.text(), it.text())).collect::<Vec<_>>().join(" ")
            }
        }
    }

    pub fn pairs(&self) -> &[(Self, Self)] {
        if let Value::Map(pairs) = &self.value { pairs } else { &[] }
    }

    /// Returns a list's items, a text's words, or the keys of a map whose values are true, each with its line.
    pub fn words(&self) -> Result<Vec<(String, usize)>, Fault> {
        let whole = |node: &Self| (node.text(), node.line);
        Ok(match &self.value {
            Value::List(items) => items.iter().flat_map(|item| item.split_outside_brackets(|it| it == ',')).collect(),
            Value::Map(pairs) if pairs.iter().all(|(_, it)| matches!(&*it.text(), "true" | "false")) => {
                pairs.iter().filter(|(_, it)| it.text() == "true").map(|(key, _)| whole(key)).collect()
            }
            Value::Map(_) => return Err(Fault::at(self.line, "this must be a list of names")),
            Value::Text(_) => self.split_outside_brackets(|it| it == ',' || it.is_whitespace()),
        })
    }

    /// Splits the text, but never inside brackets, as in `Bash(git add:*)`.
    fn split_outside_brackets(&self, is_between: fn(char) -> bool) -> Vec<(String, usize)> {
        let mut depth = 0_usize;
        let parts = |it: char| {
            depth = (depth + usize::from(it == '(')).saturating_sub(usize::from(it == ')'));
            depth == 0 && is_between(it)
        };
        let text = self.text();
        text.split(parts).map(str::trim).filter(|it| !it.is_empty()).map(|it| (it.to_owned(), self.line)).collect()
    }

    /// Returns how deeply lists and maps are nested.
    fn depth(&self) -> usize {
        match &self.value {
            Value::Text(_) => 0,
            Value::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            Value::Map(pairs) => 1 + pairs.iter().map(|(key, it)| key.depth().max(it.depth())).max().unwrap_or(0),
        }
    }

    fn size(&self) -> usize {
        1 + match &self.value {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(Self::size).sum(),
            Value::Map(pairs) => pairs.iter().map(|(key, it)| key.size() + it.size()).sum(),
        }
    }
}

/// Splits a file into front matter and body. `whole` must have no BOM, and its lines must end in `\n`.
pub fn split(whole: &str) -> Result<Parts<'_>, Fault> {
    let is_fence = |line: &str| line.trim_end().len() >= 3 && line.trim_end().bytes().all(|it| it == b'-');
    let comment = whole.find("-->\n").filter(|_| whole.trim_start().starts_with("<!--"));
    let before = &whole[..comment.map_or(0, |at| at + "-->\n".len())];
    let lines = (1..).zip(whole.split_inclusive('\n')).skip(before.lines().count());
    let mut lines = lines.skip_while(|(_, line)| line.trim().is_empty());
    let Some((opened, _)) = lines.next().filter(|(_, line)| is_fence(line.trim_start())) else {
        return Ok(Parts { before: "", front: Vec::new(), body: whole });
    };
    let mut front = Vec::new();
    let mut size = 0;
    for (number, line) in lines {
        if is_fence(line) {
            let taken: usize = whole.split_inclusive('\n').take(number).map(str::len).sum();
            return Ok(Parts { before, front, body: &whole[taken..] });
        }
        size += line.len();
        if size > limits::FRONT_MATTER.bytes() {
            return Err(Fault::at(number, format!("the front matter is over the limit of {}", limits::FRONT_MATTER)));
        }
        front.push((number, line.trim_end_matches('\n')));
    }
    Err(Fault::at(opened, "the front matter has no closing --- line"))
}

/// Returns the top-level key that the line starts with, and the text after its colon.
pub fn key_of(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name =
        key.starts_with(char::is_alphabetic) && key.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
    is_name.then_some((key, rest))
}

/// Returns true if the line starts a key, even one that Calzone doesn't read, such as `when to use:` or `$schema:`.
pub fn begins_key(line: &str) -> bool {
    let key = line.split_once(": ").map(|(key, _)| key).or(line.trim_end().strip_suffix(':'));
    key_of(line).is_some()
        || key.is_some_and(|key| !key.starts_with([' ', '\t', '-', '#', '<']) && key.split(' ').count() <= 4)
}

/// Returns the top-level keys and values. A key that appears twice is returned twice.
pub fn read(parts: &Parts<'_>) -> Result<Vec<(Node, Node)>, Fault> {
    let first = parts.front.first().map_or(1, |(number, _)| *number);
    let lines: Vec<&str> = parts.front.iter().map(|(_, line)| *line).collect();
    let node = load(&lines.join("\n"), first).or_else(|_| load(&with_prose_quoted(&lines), first))?;
    match node.value {
        Value::Map(pairs) => Ok(pairs),
        Value::Text(text) if text.is_empty() => Ok(Vec::new()),
        _ => Err(Fault::at(node.line, "the front matter must be keys with values")),
    }
}

/// Quotes prose that is invalid YAML, such as `description: Use when: asked`. Every line keeps its number.
fn with_prose_quoted(lines: &[&str]) -> String {
    // An indented key may be a misplaced rule, which must not be taken for prose.
    let is_rule = |line: &str| line.to_lowercase().contains("interrupt") && key_of(line.trim_start()).is_some();
    let is_merge = |line: &str| line.split_once(':').is_some_and(|(key, _)| key.trim() == "<<");
    let goes_on = |line: &&&str| (!begins_key(line) || is_example(line)) && !is_rule(line) && !is_merge(line);
    let mut fixed = String::new();
    let mut rest = lines;
    while let [line, after @ ..] = rest {
        rest = after;
        let prose =
            key_of(line).filter(|(key, text)| PROSE.contains(key) && !text.trim_start().starts_with(['|', '>']));
        let Some((key, start)) = prose else {
            fixed += &format!("{line}\n");
            continue;
        };
        let more;
        (more, rest) = rest.split_at(rest.iter().take_while(goes_on).count());
        let text = [start].iter().chain(more).map(|it| it.trim()).collect::<Vec<_>>().join(" ");
        let bare = ['"', '\''].iter().find_map(|mark| text.trim().strip_prefix(*mark)?.strip_suffix(*mark));
        fixed += &format!("{key}: {}{}", serde_json::Value::from(bare.unwrap_or(&text)), "\n".repeat(1 + more.len()));
    }
    fixed
}

/// Claude Code's agents quote a dialogue in their description, unindented.
pub fn is_example(line: &str) -> bool {
    key_of(line).is_some_and(|(key, _)| ["user", "assistant", "context", "examples"].contains(&&*key.to_lowercase()))
}

fn load(yaml: &str, first_line: usize) -> Result<Node, Fault> {
    let mut open = vec![(Vec::new(), 0, first_line)];
    let mut anchors = Vec::<(usize, Node)>::new();
    let mut capacity = 16 * limits::FRONT_MATTER.bytes();
    for event in Parser::new_from_str(yaml) {
        let unreadable = |error: saphyr_parser::ScanError| {
            let last = first_line + yaml.lines().count().saturating_sub(1);
            let line = last.min(first_line + error.marker().line() - 1);
            Fault::at(line, format!("the YAML can't be read: {}", error.info()))
        };
        let (event, span) = event.map_err(unreadable)?;
        let line = first_line + span.start.line().saturating_sub(1);
        let too_deep = || Fault::at(line, format!("it is nested deeper than the limit of {DEEPEST} levels"));
        let (node, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => return Err(too_deep()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((Vec::new(), anchor, line));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((items, anchor, line)) = open.pop() else { continue };
                let value = if event == Event::SequenceEnd { Value::List(items) } else { map(items) };
                (Node { value, line }, anchor)
            }
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "~" | "null");
                (Node { value: Value::Text(if is_null { String::new() } else { text.into_owned() }), line }, anchor)
            }
            Event::Alias(id) => {
                let target = anchors.iter().find(|(anchor, _)| *anchor == id);
                let (_, target) = target.ok_or_else(|| Fault::at(line, "an alias lies in what it names"))?;
                // The first of `open` is the stream of documents, which is no level.
                if open.len() + target.depth() > DEEPEST + 1 {
                    return Err(too_deep());
                }
                (target.clone(), usize::MAX)
            }
            _ => continue,
        };
        if anchor > 0 {
            capacity =
                capacity.checked_sub(node.size()).ok_or_else(|| Fault::at(line, "its aliases make it too large"))?;
            anchors.push((anchor, node.clone()));
        }
        if let Some((items, ..)) = open.last_mut() {
            items.push(node);
        }
    }
    let mut documents = open.pop().map(|(items, ..)| items).unwrap_or_default();
    match documents.get(1) {
        Some(second) => Err(Fault::at(second.line, "the front matter holds a second YAML document")),
        None => Ok(documents.pop().unwrap_or(Node { value: Value::Text(String::new()), line: first_line })),
    }
}

/// Builds a map from alternating keys and values, and expands `<<` merges.
fn map(items: Vec<Node>) -> Value {
    let mut pairs = Vec::new();
    let mut items = items.into_iter();
    while let Some((key, node)) = items.next().zip(items.next()) {
        match node.value {
            Value::Map(merged) if key.text() == "<<" => pairs.extend(merged),
            _ => pairs.push((key, node)),
        }
    }
    Value::Map(pairs)
}

#[test]
fn an_alias_is_as_deep_as_what_it_names() {
    let nested = |levels: usize, inner: &str| format!("{}{inner}{}", "[".repeat(levels), "]".repeat(levels));
    let fault_at = |levels: usize| {
        let yaml = format!("a: &a {}\nb: {}", nested(20, "x"), nested(levels, "*a"));
        load(&yaml, 1).err().map(|fault| fault.line)
    };
    assert_eq!((fault_at(11), fault_at(12)), (None, Some(2)));
}
