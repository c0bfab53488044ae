use calzone_app::{LogLevel, LogLines, read_logs};
use calzone_client::{Client, Home};
use calzone_core::Result;
use reqwest::Method;

use super::Format;
use crate::terminal::{self, PLAIN, RED, To, YELLOW};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone logs --level warn")]
pub struct Args {
    /// Words that a line must contain, such as a thread's id
    #[arg(default_value = "")]
    words: String,
    /// Show only lines of this level or a more severe one
    #[arg(long, default_value = "info", value_parser = ["info", "warn", "error"])]
    level: String,
    #[command(flatten)]
    format: Format,
}

pub async fn logs(Args { words, level, format }: Args) -> Result<()> {
    let found: LogLines = match Client::find()? {
        Some(client) => {
            client.read(client.request(Method::GET, &["logs"]).query(&[("q", words), ("level", level)])).await?
        }
        // With no server, read the files directly, since the log may be all that explains why none starts.
        None => read_logs(&Home::find()?.0, serde_json::from_value(level.into()).unwrap_or_default(), &words, None),
    };
    if format.json {
        terminal::json(&found);
        return Ok(());
    }
    if found.lines.is_empty() {
        terminal::note("The log has no such line.");
    }
    for line in found.lines.iter().rev() {
        let (style, level) = match line.level {
            LogLevel::Info => (PLAIN, "info "),
            LogLevel::Warn => (YELLOW, "warn "),
            LogLevel::Error => (RED, "error"),
        };
        let at = line.at.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S");
        To::Output.line(style, &terminal::one_line(&format!("{at} {level} {line}")));
    }
    Ok(())
}
