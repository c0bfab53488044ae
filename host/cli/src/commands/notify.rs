use calzone_app::{NewNotifier, NotifierView};
use calzone_core::{NotifierKind, Result};
use reqwest::Method;
use serde_json::json;

use super::secret::read_value;
use crate::client::connect;
use crate::{progress, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  calzone notify ntfy --only action\n\nThe address is a secret, so it is asked for, or read from standard input."
)]
pub struct Args {
    /// Where to send notifications, or test or off. Without it, the current setting is shown
    #[arg(value_parser = ["ntfy", "webhook", "test", "off"])]
    what: Option<String>,
    /// Notify about this queue only
    #[arg(long, value_parser = ["action", "unread"], requires = "what")]
    only: Option<String>,
}

pub async fn notify(Args { what, only }: Args) -> Result<()> {
    let client = connect().await?;
    let request = match what.as_deref() {
        None => client.request(Method::GET, &["notifier"]),
        Some("off") => client.request(Method::DELETE, &["notifier"]),
        Some("test") => {
            progress::during("Sending", client.tell(Method::POST, &["notifier", "test"], &json!({}))).await?;
            terminal::say("Sent.");
            return Ok(());
        }
        Some(kind) => {
            let kind = if kind == "ntfy" { NotifierKind::Ntfy } else { NotifierKind::Webhook };
            let url = read_value("Its address")?;
            let [action, unread] = ["action", "unread"].map(|queue| only.as_deref().is_none_or(|only| only == queue));
            client.request(Method::PUT, &["notifier"]).json(&NewNotifier { kind, url: Some(url), action, unread })
        }
    };
    let NotifierView { notifier, error, origin } = client.read(request).await?;
    terminal::say(&notifier.map_or("No notifications are sent.".to_owned(), |it| {
        let queues = match (it.action, it.unread) {
            (true, true) => "Action and Unread",
            (true, false) => "Action",
            (false, true) => "Unread",
            (false, false) => "nothing",
        };
        format!("{} is told of {queues}, with links to {origin}.", it.host)
    }));
    error.iter().for_each(|error| terminal::note(error));
    Ok(())
}
