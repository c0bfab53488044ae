use calzone_core::Result;
use calzone_engine::{LogLevel, LogLine, LogLines};
use reqwest::Method;

use super::Format;
use crate::client::Client;
use crate::terminal::{self, PLAIN, RED, To, YELLOW};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone logs --level warn")]
pub struct Args {
    /// What a line must hold, such as a thread's id
    #[arg(default_value = "")]
    words: String,
    /// This or worse
    #[arg(long, default_value = "info", value_parser = ["info", "warn", "error"])]
    level: String,
    #[command(flatten)]
    format: Format,
}

pub async fn logs(Args { words, level, format }: Args) -> Result<()> {
    let client = Client::connect().await?;
    let found: LogLines =
        client.read(client.request(Method::GET, &["logs"]).query(&[("q", words), ("level", level)])).await?;
    if format.json {
        terminal::json(&found);
        return Ok(());
    }
    if found.lines.is_empty() {
        terminal::note("The log has no such line.");
    }
    for LogLine { at, level, message, fields } in found.lines.into_iter().rev() {
        let (style, level) = match level {
            LogLevel::Info => (PLAIN, "info "),
            LogLevel::Warn => (YELLOW, "warn "),
            LogLevel::Error => (RED, "error"),
        };
        let field = |(name, value): (String, serde_json::Value)| {
            format!(" {name}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        let at = at.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S");
        To::Output.line(
            style,
            &terminal::one_line(&format!(
                "{at} {level} {message}{}",
                fields.into_iter().map(field).collect::<String>()
            )),
        );
    }
    Ok(())
}
