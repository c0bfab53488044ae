use std::io::IsTerminal;

use calzone_app::{NewSecret, SecretView, Secrets};
use calzone_client::Client;
use calzone_core::{HostRule, Result, SecretSource, SecretSpec, err};

use super::{Format, absolute, text_argument};
use crate::client::connect;
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set a plugin's secret. It is asked for, or read from standard input, and kept in the system's store
    #[command(
        after_help = "Examples:\n  calzone secret set invoices api_key\n  calzone secret set invoices api_key --env RATES_KEY\n  calzone secret set weather key --host api.example.org --header Authorization --prefix 'Bearer '"
    )]
    Set(Box<Set>),
    /// List the secrets that plugins want or have, and where each is kept
    #[command(after_help = "Example:\n  calzone secret list")]
    List(Format),
    /// Remove a secret
    #[command(after_help = "Example:\n  calzone secret remove invoices api_key")]
    Remove { plugin: String, name: String },
}

#[derive(clap::Args)]
pub struct Set {
    plugin: String,
    name: String,
    /// Store nothing, and read it from this variable of the server's environment
    #[arg(long, value_name = "VARIABLE", conflicts_with = "file")]
    env: Option<String>,
    /// Store nothing, and read it from this file on the server
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// The one host that the secret is sent to, for a plugin with no manifest
    #[arg(long, value_parser = |typed: &str| HostRule::try_from(typed.to_owned()))]
    host: Option<HostRule>,
    /// The header that carries the secret
    #[arg(long, requires = "host")]
    header: Option<String>,
    /// The text before the secret in that header
    #[arg(long, requires = "header")]
    prefix: Option<String>,
    /// The query parameter that carries the secret
    #[arg(long, requires = "host")]
    query: Option<String>,
    /// Send the secret as this user's password, with basic authentication
    #[arg(long, value_name = "USER", requires = "host")]
    basic: Option<String>,
}

pub async fn secret(command: Command) -> Result<()> {
    let client = connect().await?;
    match command {
        Command::Set(args) => set(&client, *args).await?,
        Command::List(format) => {
            let all: Secrets = client.get(&["secrets"]).await?;
            let row = |it: &SecretView| [it.plugin.clone(), it.name.clone(), it.spec.host.to_string(), kept(it)];
            format.print(all, |all| terminal::table(all.secrets.iter().map(row), "No plugin wants a secret."));
        }
        Command::Remove { plugin, name } => {
            client.delete(&["plugins", &plugin, "secrets", &name]).await?;
            terminal::say(&format!("Removed the secret {name} of {plugin}."));
        }
    }
    Ok(())
}

async fn set(client: &Client, Set { plugin, name, env, file, host, header, prefix, query, basic }: Set) -> Result<()> {
    let spec = host.map(|host| SecretSpec { host, header, prefix, query, basic, description: String::new() });
    let value = (env.is_none() && file.is_none()).then(|| read_value(&name)).transpose()?;
    let new = NewSecret { value, env, file: file.as_deref().map(absolute).transpose()?, spec };
    let set: SecretView = client.put(&["plugins", &plugin, "secrets", &name], &new).await?;
    let goes = format!("It goes only to {}, and the plugin never sees it.", set.spec.host);
    terminal::say(&format!("The secret {name} of {plugin} is {}. {goes}", kept(&set)));
    Ok(())
}

/// Reads a secret from the terminal or a pipe. An argument would show up for other users and in the shell's history.
pub fn read_value(name: &str) -> Result<String> {
    match std::io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!("{name} (not shown): "))
            .map_err(|error| err!(Invalid, "It can't be read: {error}.")),
        false => text_argument("-".into()),
    }
}

fn kept(secret: &SecretView) -> String {
    match &secret.source {
        None => "not set".into(),
        Some(SecretSource::DataFolder) => "in a private file in the data folder, in plain text".into(),
        Some(SecretSource::Store) => "in the system's secret store".into(),
        Some(SecretSource::Env { variable }) => format!("read from {variable} in the server's environment"),
        Some(SecretSource::File { path }) => format!("read from {path}, where it lies in plain text"),
    }
}
