//! The lines of a chat: typed, with editing and history, or read from a pipe.

use std::io::{BufRead, IsTerminal, Read};

use calzone_core::{Error, Result, err, limits};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use crate::terminal;

pub enum Input {
    Keyboard(Box<DefaultEditor>),
    Pipe,
}

impl Input {
    pub fn open() -> Result<Self> {
        if !terminal::is_attended() {
            return Ok(Self::Pipe);
        }
        let behavior = if std::io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm };
        let editor = DefaultEditor::with_config(Config::builder().behavior(behavior).build());
        editor.map(|it| Self::Keyboard(it.into())).map_err(Error::internal)
    }

    /// Returns the next line, or `None` at the end of input.
    pub async fn next(&mut self) -> Result<Option<String>> {
        match self {
            Self::Keyboard(editor) => typed(editor),
            Self::Pipe => tokio::select! {
                line = tokio::task::spawn_blocking(piped) => line.map_err(Error::internal)?,
                _ = tokio::signal::ctrl_c() => Ok(None),
            },
        }
    }
}

fn typed(editor: &mut DefaultEditor) -> Result<Option<String>> {
    let mut text = String::new();
    loop {
        match editor.readline(if text.is_empty() { "> " } else { "… " }) {
            Ok(line) if line.ends_with('\\') => text.extend([&line[..line.len() - 1], "\n"]),
            Ok(line) => break text += &line,
            Err(ReadlineError::Interrupted) => {
                text.clear();
                terminal::note("Ctrl-D or /quit leaves.");
            }
            Err(ReadlineError::Eof) => return Ok(None),
            Err(error) => return Err(unreadable(error)),
        }
    }
    let _ = editor.add_history_entry(&text);
    Ok(Some(text))
}

fn piped() -> Result<Option<String>> {
    let mut line = Vec::new();
    match std::io::stdin().lock().take(limits::PROMPT.0 + 1).read_until(b'\n', &mut line).map_err(unreadable)? {
        0 => Ok(None),
        size if size > limits::PROMPT.bytes() => Err(err!(Limit, "A line is over the limit of {}.", limits::PROMPT)),
        // UTF-16 is refused, since it can't be split into lines at a newline byte.
        _ => calzone_core::encoding::decode_text(&line)
            .filter(|_| !line.contains(&0))
            .map(Some)
            .ok_or_else(|| err!(Invalid, "Standard input is binary or UTF-16.").hint("Save it as UTF-8.")),
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    err!(Invalid, "Standard input can't be read: {error}.")
}
