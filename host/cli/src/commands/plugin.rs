//! `plugin` and `skill`.

use calzone_core::{Access, Code, PluginReach, Result};
use calzone_engine::{PluginView, SkillView};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Format, absolute};
use crate::client::Client;
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install a component. It starts with no reach
    #[command(after_help = "Example:\n  calzone plugin install word_count.wasm")]
    Install { file: String },
    /// List the plugins and what each was given
    List(Format),
    /// Add to what a plugin may reach
    #[command(after_help = "Example:\n  calzone plugin allow word_count --read notes")]
    Allow(Allow),
    /// Remove a plugin, with all that it was given
    Remove { id: String },
}

#[derive(clap::Args)]
pub struct Allow {
    id: String,
    /// A grant that it may read
    #[arg(long, value_name = "GRANT")]
    read: Vec<String>,
    /// A grant that it may change
    #[arg(long, value_name = "GRANT")]
    write: Vec<String>,
    /// Another plugin's tool that it may call
    #[arg(long)]
    tool: Vec<String>,
    /// Another plugin's skill that it may run
    #[arg(long)]
    skill: Vec<String>,
    /// Let it ask the model
    #[arg(long)]
    model: bool,
    /// First take away all that it has
    #[arg(long)]
    only: bool,
}

#[derive(clap::Subcommand)]
pub enum SkillCommand {
    /// List the skills. With --json, each has the schema of its input
    List(Format),
}

#[derive(Serialize, Deserialize)]
struct Plugins {
    plugins: Vec<PluginView>,
}

pub async fn plugin(command: Command) -> Result<()> {
    let client = Client::connect().await?;
    match command {
        Command::Install { file } => {
            let installed: Value = client.post(&["plugins"], &json!({ "source": absolute(&file)? })).await?;
            let id = installed["id"].as_str().unwrap_or_default();
            terminal::say(&format!(
                "Installed {id}, with no reach. See what you can give it with: calzone plugin allow --help"
            ));
        }
        Command::List(Format { json: true }) => terminal::json(&client.get::<Plugins>(&["plugins"]).await?),
        Command::List(_) => {
            let row = |it: &PluginView| {
                let reach = if it.bundled { "the agent's reach".to_owned() } else { describe(&it.reach) };
                [it.id.clone(), reach, [&it.skills[..], &it.tools].concat().join(", ")]
            };
            terminal::table(client.get::<Plugins>(&["plugins"]).await?.plugins.iter().map(row), "");
        }
        Command::Allow(args) => allow(&client, args).await?,
        Command::Remove { id } => {
            client.send(client.request(Method::DELETE, &["plugins", &id])).await?;
            terminal::say(&format!("Removed {id}."));
        }
    }
    Ok(())
}

async fn allow(client: &Client, Allow { id, read, write, tool, skill, model, only }: Allow) -> Result<()> {
    let Plugins { plugins } = client.get(&["plugins"]).await?;
    let missing =
        || Code::NotFound.because(format!("There is no plugin {id}.")).hint("List them with: calzone plugin list");
    let present = plugins.into_iter().find(|plugin| plugin.id == id).ok_or_else(missing)?.reach;
    let mut reach = if only { PluginReach::default() } else { present };
    reach.folders.extend(read.into_iter().map(|name| (name, Access::Read)));
    reach.folders.extend(write.into_iter().map(|name| (name, Access::Write)));
    reach.tools.extend(tool);
    reach.skills.extend(skill);
    reach.model |= model;
    client.tell(Method::PUT, &["plugins", &id, "reach"], &reach).await?;
    terminal::say(&format!("{id} now has: {}.", describe(&reach)));
    Ok(())
}

fn describe(reach: &PluginReach) -> String {
    let folder = |(name, access): (&String, &Access)| {
        format!("/local/{name} ({})", if *access == Access::Read { "read" } else { "write" })
    };
    let mut parts: Vec<String> = reach.folders.iter().map(folder).collect();
    parts.extend(reach.tools.iter().chain(&reach.skills).cloned());
    parts.extend(reach.model.then(|| "the model".to_owned()));
    if parts.is_empty() { "no reach".to_owned() } else { parts.join(", ") }
}

pub async fn skill(SkillCommand::List(format): SkillCommand) -> Result<()> {
    #[derive(Serialize, Deserialize)]
    struct Skills {
        skills: Vec<SkillView>,
    }
    let skills: Skills = Client::connect().await?.get(&["skills"]).await?;
    let row = |skill: SkillView| {
        [skill.id, skill.reason.map_or(skill.description, |reason| format!("Unavailable: {reason}"))]
    };
    match format.json {
        true => terminal::json(&skills),
        false => terminal::table(skills.skills.into_iter().map(row), ""),
    }
    Ok(())
}
