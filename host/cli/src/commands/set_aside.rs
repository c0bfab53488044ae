//! `set-aside`, and the flags that choose what becomes of a skill or server whose id is taken.

use calzone_app::{ClashChoices, OnClash, choice_for};
use calzone_core::{Code, Result};
use calzone_registry::{SetAside, SetAsideKind};
use calzone_server::bodies::SetAsideItems;
use serde_json::json;

use super::Format;
use crate::client::connect;
use crate::terminal;
use crate::transcript::local_time;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone set-aside --restore 7k2m9xq4hb0c")]
pub struct Args {
    /// Restore this skill or server. Whatever has its name now is set aside in turn
    #[arg(long, value_name = "ID")]
    restore: Option<String>,
    /// Erase this skill or server for good, with its files and secrets
    #[arg(long, value_name = "ID", conflicts_with = "restore")]
    erase: Option<String>,
    #[command(flatten)]
    format: Format,
}

pub async fn set_aside(Args { restore, erase, format }: Args) -> Result<()> {
    let client = connect().await?;
    if let Some(id) = restore {
        let item: SetAside = client.post(&["set-aside", &id, "restore"], &json!({})).await?;
        terminal::say(&format!("Brought back {}. See its access with: calzone access", item.name));
    } else if let Some(id) = erase {
        client.delete(&["set-aside", &id]).await?;
        terminal::say(&format!("Erased {id}."));
    } else {
        let all: SetAsideItems = client.get(&["set-aside"]).await?;
        let row = |it: SetAside| {
            let kind = match it.kind {
                SetAsideKind::Skill => "skill".to_owned(),
                SetAsideKind::Server => "MCP server".to_owned(),
                SetAsideKind::ServerFiles => format!("files that a server stored, in {}", it.folder),
            };
            [it.id, local_time(it.at), it.name, kind]
        };
        format.print(all, |all| terminal::table(all.items.into_iter().map(row), "Nothing is set aside."));
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct Clashes {
    /// If an id is taken, set yours aside. With =ID, only for that id
    #[arg(long, value_name = "ID", num_args = 0..=1, require_equals = true, default_missing_value = "*")]
    replace: Vec<String>,
    /// If an id is taken, add a number to the new one. With =ID, only for that id
    #[arg(long, value_name = "ID", num_args = 0..=1, require_equals = true, default_missing_value = "*")]
    keep_both: Vec<String>,
    /// If an id is taken, leave the new one out. With =ID, only for that id
    #[arg(long, value_name = "ID", num_args = 0..=1, require_equals = true, default_missing_value = "*")]
    skip: Vec<String>,
}

impl Clashes {
    pub fn choices(self) -> ClashChoices {
        let lists = [(self.replace, OnClash::Replace), (self.keep_both, OnClash::KeepBoth), (self.skip, OnClash::Skip)];
        lists.into_iter().flat_map(|(ids, choice)| ids.into_iter().map(move |id| (id, choice))).collect()
    }
}

/// Adds a hint about the flags if `outcome` failed on a clash that has no choice. Only a conflict calls `clashes`.
pub async fn with_flags<T>(
    outcome: Result<T>,
    clashes: impl AsyncFnOnce() -> Result<Vec<String>>,
    choices: &ClashChoices,
) -> Result<T> {
    let error = match outcome {
        Err(error) if error.code == Code::Conflict => error,
        other => return other,
    };
    Err(match clashes().await?.iter().find(|id| choice_for(choices, id).is_none()) {
        Some(id) => {
            error.hint(format!("Add --replace, --keep-both or --skip for all of them, or for one, as in --skip={id}."))
        }
        None => error,
    })
}

pub fn tell_what_was_replaced(clashes: &[String], choices: &ClashChoices) {
    for id in clashes.iter().filter(|id| choice_for(choices, id) == Some(OnClash::Replace)) {
        terminal::note(&format!("Your earlier {id} was set aside. {GET_IT_BACK}"));
    }
}

pub const GET_IT_BACK: &str = "To get it back, see: calzone set-aside";
