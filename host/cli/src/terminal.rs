//! All printing. Results go to standard output and remarks to standard error.

use std::fmt::Write as _;
use std::io::{IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use calzone_core::Error;
use serde::Serialize;

use crate::progress;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

#[derive(Clone, Copy, PartialEq)]
pub enum To {
    Output,
    Remarks,
}

/// Returns whether a character is a control character, or one that reorders the text around it.
fn steers(it: char) -> bool {
    it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, keep: &[char], form: fn(&mut String, u32) -> std::fmt::Result) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut safe, it| {
        match steers(it) && !keep.contains(&it) {
            true => drop(form(&mut safe, it.into())),
            false => safe.push(it),
        }
        safe
    })
}

/// Escapes control characters and line breaks, so that untrusted text can't pass for more than one line.
pub fn one_line(text: &str) -> String {
    escape(text, &[], |safe, code| write!(safe, "\\u{{{code:x}}}"))
}

impl To {
    pub fn write(self, style: Style, text: &str) {
        let text = escape(&text.replace("\r\n", "\n"), &['\n', '\t'], |safe, code| write!(safe, "\\u{{{code:x}}}"));
        let written = progress::make_way(text.as_bytes(), || match self {
            Self::Output => {
                write!(anstream::stdout(), "{style}{text}{style:#}").and_then(|()| std::io::stdout().flush())
            }
            Self::Remarks => write!(anstream::stderr(), "{style}{text}{style:#}"),
        });
        // A failed write must not fail the work, since a reader such as `head` may close the pipe early.
        drop(written);
    }

    pub fn line(self, style: Style, text: &str) {
        self.write(style, text.strip_suffix('\n').unwrap_or(text));
        self.write(PLAIN, "\n");
    }
}

pub fn say(text: &str) {
    To::Output.line(PLAIN, text);
}

pub fn note(text: &str) {
    To::Remarks.line(DIM, text);
}

pub fn error(error: &Error) {
    To::Remarks.write(RED.bold(), "error: ");
    To::Remarks.line(PLAIN, &error.message);
    if let Some(hint) = error.next_step() {
        To::Remarks.line(PLAIN, &format!("hint: {hint}"));
    }
}

pub fn json(value: &impl Serialize) {
    let json = serde_json::to_string_pretty(value).unwrap_or_default();
    say(&escape(&json, &['\n'], |safe, code| write!(safe, "\\u{code:04x}")));
}

/// Prints rows in aligned columns, or `none` as a remark if there are no rows.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>, none: &str) {
    let rows: Vec<[String; N]> = rows.into_iter().map(|row| row.map(|cell| one_line(&cell))).collect();
    if rows.is_empty() {
        note(none);
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in &rows {
        let cells: Vec<String> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        say(cells.join("  ").trim_end());
    }
}

/// Quotes text so that a shell reads it as one word. Text with a NUL can't be quoted, and comes out empty.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

/// Returns whether a person is at the terminal to answer questions.
pub fn is_attended() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}
