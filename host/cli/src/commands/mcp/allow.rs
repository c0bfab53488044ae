use calzone_app::NewServerReach;
use calzone_client::Client;
use calzone_core::{Access, Grant, HostRule, Network, Result, err};
use calzone_registry::NewGrant;
use calzone_sandbox::untilde;
use reqwest::Method;

use super::find;
use crate::commands::absolute;
use crate::terminal;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  calzone mcp allow files --write ~/notes --network off\n  calzone mcp allow github --host api.github.com\n\nTo take a folder away: calzone grant remove NAME"
)]
pub struct Args {
    id: String,
    /// A folder or a single file that it may read
    #[arg(long, value_name = "PATH")]
    read: Vec<String>,
    /// A folder or a single file that it may change
    #[arg(long, value_name = "PATH")]
    write: Vec<String>,
    /// Limit its network to this host, plus any hosts that it was already limited to
    #[arg(long, conflicts_with = "network")]
    host: Vec<String>,
    #[arg(long, value_parser = ["off", "open"])]
    network: Option<String>,
}

/// Adds to a server's access, and returns the server's id.
pub async fn allow(client: &Client, Args { id, read, write, host, network }: Args) -> Result<String> {
    if read.is_empty() && write.is_empty() && host.is_empty() && network.is_none() {
        return Err(err!(Invalid, "That allows nothing.").hint("Give --read, --write, --host or --network."));
    }
    let mut reach = find(client, &id).await?.reach;
    let mut hosts = host.into_iter().map(HostRule::try_from).collect::<Result<std::collections::BTreeSet<_>>>()?;
    let loses_its_network =
        !reach.network_is_chosen && !reach.network.is_off() && network.is_none() && hosts.is_empty();
    let network = match (network.as_deref(), reach.network) {
        (Some(word), _) => Some(if word == "open" { Network::OPEN } else { Network::OFF }),
        _ if hosts.is_empty() => None,
        (None, had) => {
            hosts.extend(if let Network::Hosts(had) = had { had } else { Default::default() });
            Some(Network::Hosts(hosts))
        }
    };
    for (path, access) in read.iter().map(|it| (it, Access::Read)).chain(write.iter().map(|it| (it, Access::Write))) {
        if untilde(path).is_file() {
            reach.files.insert(absolute(path)?, access);
        } else {
            let grant =
                NewGrant { path: absolute(path)?, name: None, access, ask: None, to: Some(id.clone()), slot: None };
            reach.folders.insert(client.post::<Grant>(&["grants"], &grant).await?.folder.name, access);
            terminal::note("Hidden and protected patterns, and undo, don't hold in a server's folder.");
        }
    }
    let wanted = reach.folders.clone();
    let new = NewServerReach { folders: reach.folders, network, files: Some(reach.files) };
    client.tell(Method::PUT, &["mcp-servers", &id, "reach"], &new).await?;
    let server = find(client, &id).await?;
    for folder in server.folders.iter().filter(|it| wanted.get(&it.name) > Some(&it.access)) {
        let why = "a stricter grant, a skill or another server's program overlaps it";
        terminal::note(&format!("It can only read {}, since {why}.", folder.path));
    }
    if loses_its_network && server.reach.network.is_off() {
        let how = format!("calzone mcp allow {id} --host HOST, or --network open");
        terminal::note(&format!("Its network is now off, since it holds your files. To give it one: {how}"));
    }
    Ok(id)
}
