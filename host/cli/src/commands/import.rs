use calzone_app::{Import, Report};
use calzone_core::Result;

use super::{Format, absolute};
use crate::client::connect;
use crate::progress;
use crate::terminal::{self, BOLD, To};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Copy Pizza Bot's skills, agents, plugins, MCP servers, memories, triggers and variables. It is left as it is
    #[command(after_help = "Example:\n  calzone import pizza-bot --dry-run")]
    PizzaBot {
        /// Pizza Bot's data folder
        #[arg(default_value = "~/.pizza-bot-oss")]
        path: String,
        /// Only list what would be imported
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        format: Format,
    },
}

pub async fn import(Command::PizzaBot { path, dry_run, format }: Command) -> Result<()> {
    let client = connect().await?;
    let import = Import { path: absolute(&path)?, dry_run };
    let report: Report = progress::during("Importing", client.post(&["imports", "pizza-bot"], &import)).await?;
    if format.json {
        terminal::json(&report);
        return Ok(());
    }
    let titles = if dry_run { ["Would bring", "Would leave"] } else { ["Brought", "Left"] };
    for (title, items) in titles.into_iter().zip([report.brought, report.left]).filter(|(_, items)| !items.is_empty()) {
        To::Output.line(BOLD, title);
        let rows = items.into_iter().map(|it| [format!("  {}", it.kind), it.name, it.note.unwrap_or_default()]);
        terminal::table(rows, "");
    }
    report.notes.iter().for_each(|note| terminal::say(note));
    Ok(())
}
