//! Reads the server's log back: a file for each day, and a JSON object on each line.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use calzone_core::{Result, limits};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::Upkeep;

/// What the name of each file starts with.
pub const LOG_NAME: &str = "calzone";
/// How many bytes are read from the end of a day's file.
const MOST_READ: u64 = 16 << 20;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    #[default]
    #[serde(alias = "INFO")]
    Info,
    #[serde(alias = "WARN")]
    Warn,
    #[serde(alias = "ERROR")]
    Error,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LogLine {
    #[serde(alias = "timestamp")]
    pub at: Timestamp,
    pub level: LogLevel,
    pub message: String,
    /// Ids, codes and counts, such as `thread`.
    #[schema(value_type = std::collections::BTreeMap<String, Value>)]
    pub fields: Map<String, Value>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct LogLines {
    /// The lines, newest first.
    pub lines: Vec<LogLine>,
    /// The value to pass as `before`, if there may be more lines.
    pub next: Option<Timestamp>,
}

impl Upkeep {
    pub async fn logs(&self, level: LogLevel, words: String, before: Option<Timestamp>) -> Result<LogLines> {
        self.data.run_blocking(move |data| Ok(read_logs(&data.home, level, &words, before))).await
    }
}

/// Returns the lines of this level or worse that hold all of `words`. This function blocks.
pub fn read_logs(home: &Path, level: LogLevel, words: &str, before: Option<Timestamp>) -> LogLines {
    let folder = home.join("logs");
    let words = words.to_lowercase();
    let names = folder.read_dir().into_iter().flatten().flatten().map(|file| file.file_name().display().to_string());
    let mut days: Vec<String> = names.filter(|it| it.starts_with(LOG_NAME)).collect();
    let mut lines: Vec<LogLine> = Vec::new();
    let has_the_words = |line: &LogLine| {
        let text = line.to_string().to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    };
    let is_wanted =
        |line: &LogLine| line.level >= level && before.is_none_or(|before| line.at < before) && has_the_words(line);
    days.sort();
    for day in days.iter().rev() {
        let text = end_of(&folder.join(day)).unwrap_or_default();
        lines
            .extend(text.lines().rev().filter_map(parse).filter(is_wanted).take(limits::SHOWN_LOG_LINES - lines.len()));
        if lines.len() == limits::SHOWN_LOG_LINES {
            return LogLines { next: lines.last().map(|last| last.at), lines };
        }
    }
    LogLines { lines, next: None }
}

/// Shows the message and the fields, without the time or level.
impl fmt::Display for LogLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.fields.iter().try_for_each(|(name, value)| match value {
            Value::String(text) => write!(f, " {name}={text}"),
            other => write!(f, " {name}={other}"),
        })
    }
}

fn end_of(path: &Path) -> std::io::Result<String> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MOST_READ)))?;
    file.take(MOST_READ).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A full disk may have cut a line off, and the next one then follows on it.
fn parse(line: &str) -> Option<LogLine> {
    let mut fields: Map<String, Value> = serde_json::from_str(&line[line.rfind(r#"{"timestamp":"#)?..]).ok()?;
    let mut whole: Map<String, Value> =
        ["timestamp", "level", "message"].iter().filter_map(|name| fields.shift_remove_entry(*name)).collect();
    whole.insert("fields".into(), fields.into());
    serde_json::from_value(whole.into()).ok()
}
