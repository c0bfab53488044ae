//! `access` and `rules`.

use calzone_app::{DenialRemedy, Holder};
use calzone_core::{Need, Remedy, Result, Rules, err};
use calzone_server::bodies::{AccessHistory, Holders};
use calzone_store::AccessChange;
use jiff::{Span, SpanRelativeTo};
use reqwest::Method;

use super::Format;
use crate::client::connect;
use crate::terminal::{self, BOLD, DIM, PLAIN, RED, To, one_line};
use crate::transcript::local_time;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  calzone rules --hide 'diary*' --protect thesis\n  calzone rules --expire 3d")]
pub struct RuleArgs {
    /// Hide matching files in every granted folder
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<String>,
    /// Remove a pattern from the hidden list
    #[arg(long, value_name = "PATTERN")]
    unhide: Vec<String>,
    /// Forbid any change to matching files
    #[arg(long, value_name = "PATTERN")]
    protect: Vec<String>,
    /// Remove a pattern from the protected list
    #[arg(long, value_name = "PATTERN")]
    unprotect: Vec<String>,
    /// Reject new approvals that nobody decides within this long, such as 90m or 3d, or never
    #[arg(long, value_name = "TIME")]
    expire: Option<String>,
    /// Reset the rules to their defaults first
    #[arg(long)]
    reset: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  calzone access\n  calzone access --history")]
pub struct AccessArgs {
    /// Show each change to grants, plugins, skills and servers instead, newest first
    #[arg(long)]
    history: bool,
    #[command(flatten)]
    format: Format,
}

async fn show_history(format: Format) -> Result<()> {
    let all: AccessHistory = connect().await?.get(&["access", "history"]).await?;
    let row = |it: &AccessChange| [local_time(it.at), format!("{:?}", it.change), it.text.clone()];
    format.print(all, |all| terminal::table(all.changes.iter().map(row), "Nothing has changed yet."));
    Ok(())
}

pub async fn access(AccessArgs { history, format }: AccessArgs) -> Result<()> {
    if history {
        return show_history(format).await;
    }
    let all: Holders = connect().await?.get(&["access"]).await?;
    if format.json {
        terminal::json(&all);
        return Ok(());
    }
    for Holder { id, bundled, holds, uses } in all.holders {
        let line = |style, text: String| To::Output.line(style, &format!("  {}", one_line(&text)));
        To::Output.line(BOLD, id.as_deref().unwrap_or("The agent"));
        if bundled || holds.is_empty() {
            line(PLAIN, if bundled { "has the agent's folders" } else { "has no access" }.into());
        }
        for held in holds {
            let path = held.path.map(|path| format!(" ({path})")).unwrap_or_default();
            let thread = held.thread_grant.map(|it| format!(", in thread {} only", it.thread)).unwrap_or_default();
            line(PLAIN, format!("may {}{path}{thread}", held.text));
        }
        for used in uses {
            let how_often = if used.threads == 1 { "once".to_owned() } else { format!("in {} threads", used.threads) };
            let when = format!("{how_often}, last on {}", local_time(used.last_at));
            match used.remedy {
                None => line(DIM, format!("did {} ({when})", used.text)),
                Some(DenialRemedy::Granted) => {
                    line(DIM, format!("was not allowed to {} ({when}), and now is", used.text))
                }
                Some(remedy) => {
                    line(RED, format!("was not allowed to {} ({when})", used.text));
                    let is_the_agents = bundled && matches!(used.need, Need::Folder { .. });
                    line(DIM, format!("  {}", next_step(remedy, used.holder.filter(|_| !is_the_agents))));
                }
            }
        }
    }
    Ok(())
}

fn next_step(remedy: DenialRemedy, plugin: Option<String>) -> String {
    match (remedy, plugin) {
        (DenialRemedy::None { why }, _) => why,
        (DenialRemedy::SetSecret { plugin, name }, _) => format!("Set it with: calzone secret set {plugin} {name}"),
        (_, Some(plugin)) => format!("See how to give it that with: calzone plugin allow {plugin} --help"),
        (_, None) => "See how to grant that with: calzone grant add --help".into(),
    }
}

pub async fn rules(RuleArgs { hide, unhide, protect, unprotect, expire, reset, format }: RuleArgs) -> Result<()> {
    let client = connect().await?;
    let before: Rules =
        client.read(client.request(if reset { Method::DELETE } else { Method::GET }, &["rules"])).await?;
    let rules = Rules {
        hidden: edited(&before.hidden, hide, &unhide)?,
        protected: edited(&before.protected, protect, &unprotect)?,
        expiry_seconds: expire.as_deref().map_or(Ok(before.expiry_seconds), seconds)?,
    };
    if rules != before {
        client.tell(Method::PUT, &["rules"], &rules).await?;
    }
    let after = |seconds: u32| format!("after {:#}", jiff::SignedDuration::from_secs(seconds.into()));
    let expiry = rules.expiry_seconds.map_or("never".into(), after);
    let rows =
        [("Hidden", rules.hidden.join(", ")), ("Protected", rules.protected.join(", ")), ("Approvals expire", expiry)];
    format.print(&rules, |_| terminal::table(rows.map(|(name, value)| [name.to_owned(), value]), ""));
    Ok(())
}

fn edited(patterns: &[String], added: Vec<String>, removed: &[String]) -> Result<Vec<String>> {
    if let Some(unknown) = removed.iter().find(|it| !patterns.contains(it)) {
        return Err(err!(NotFound, "{unknown} is not among those patterns.").remedy("List them.", Remedy::ListRules));
    }
    let new = added.into_iter().filter(|it| !patterns.contains(it));
    Ok(patterns.iter().filter(|it| !removed.contains(it)).cloned().chain(new).collect())
}

fn seconds(typed: &str) -> Result<Option<u32>> {
    let seconds = typed.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    match seconds.ok().and_then(|it| it.as_secs().try_into().ok()) {
        None if typed != "never" => {
            Err(err!(Invalid, "{typed} is no length of time.").hint("Write it like 90m, 12h, 3d or never."))
        }
        seconds => Ok(seconds),
    }
}
