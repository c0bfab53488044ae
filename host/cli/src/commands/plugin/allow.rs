//! `allow` and `switch`.

use calzone_app::PluginView;
use calzone_core::{Access, Grant, HostRule, Mode, PluginReach, Result};
use calzone_registry::NewGrant;
use reqwest::Method;
use serde_json::json;

use super::{find, show};
use crate::client::connect;
use crate::commands::{absolute, access_named, grant_name};
use crate::terminal::{self, To, YELLOW};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  calzone plugin allow words --read notes\n  calzone plugin allow invoices --write invoices=~/Invoices --host api.example.org --model"
)]
pub struct Args {
    id: String,
    /// A folder that it may read: a grant's name, or a path with a slash in it, which is then granted to it alone
    #[arg(long, value_name = "[SLOT=]FOLDER")]
    read: Vec<String>,
    /// A folder that it may change
    #[arg(long, value_name = "[SLOT=]FOLDER")]
    write: Vec<String>,
    /// A host that its tools may reach: example.org, example.org:8443 or *.example.org
    #[arg(long, value_parser = |typed: &str| HostRule::try_from(typed.to_owned()))]
    host: Vec<HostRule>,
    /// Another plugin's tool that it may call
    #[arg(long)]
    tool: Vec<String>,
    /// Another plugin's skill that it may run
    #[arg(long)]
    skill: Vec<String>,
    /// Another plugin's secret, which that plugin may then use when this one calls it
    #[arg(long, value_name = "PLUGIN/NAME")]
    secret: Vec<String>,
    /// Let it ask the model
    #[arg(long)]
    model: bool,
    /// Let it read or change the memories, while they are switched on
    #[arg(long, value_parser = ["read", "write"])]
    memories: Option<String>,
    /// Let it read the attachments of a thread that it is called in
    #[arg(long)]
    attachments: bool,
    /// Revoke all its current access first
    #[arg(long)]
    only: bool,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone plugin switch fetch__page ask")]
pub struct Switch {
    /// The tool or skill, as callers name it, such as fetch__page
    tool: String,
    #[arg(value_enum)]
    position: Position,
    /// Apply the switch only to calls made within this skill
    #[arg(long, value_name = "SKILL")]
    within: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Position {
    /// Run without asking. A folder that asks still does, and so does a skill's own interruptOn rule unless --within
    /// names that skill
    Allow,
    Ask,
    Off,
    /// Follow the plugin's own rules
    Default,
}

pub async fn allow(
    Args { id, read, write, host, tool, skill, secret, model, memories, attachments, only }: Args,
) -> Result<()> {
    let client = connect().await?;
    let mut plugin = find(&client, &id).await?;
    let before = plugin.reach.clone();
    if only {
        plugin.reach = PluginReach::default();
    }
    let mut reach = plugin.reach.clone();
    reach.hosts.extend(host);
    reach.tools.extend(tool);
    reach.skills.extend(skill);
    reach.secrets.extend(secret);
    reach.model |= model;
    reach.attachments |= attachments;
    reach.memories = memories.as_deref().map(access_named).or(reach.memories);
    let mut new_grants = Vec::new();
    for (typed, access) in read.iter().map(|it| (it, Access::Read)).chain(write.iter().map(|it| (it, Access::Write))) {
        let (slot, folder) = slot_and_folder(&plugin, typed);
        if !folder.starts_with("/local/") && (folder.contains('/') || matches!(folder, "." | ".." | "~")) {
            let path = absolute(folder)?;
            new_grants.push(NewGrant { path, name: None, access, ask: None, to: Some(id.clone()), slot });
        } else {
            let name = grant_name(folder).to_owned();
            reach.slots.extend(slot.map(|slot| (slot, name.clone())));
            reach.folders.insert(name, access);
        }
    }
    client.tell(Method::PUT, &["plugins", &id, "reach"], &reach).await?;
    for grant in new_grants {
        // The grants come second, so that with --only the plugin never has old hosts and new folders at once.
        if let Err(refusal) = client.post::<Grant>(&["grants"], &grant).await {
            if client.tell(Method::PUT, &["plugins", &id, "reach"], &before).await.is_err() {
                To::Remarks.line(YELLOW, "Its earlier access can't be put back. See what it has with: calzone access");
            }
            return Err(refusal);
        }
    }
    let reach = find(&client, &id).await?.reach;
    terminal::say(&terminal::one_line(&format!("{id} now has: {}.", show::describe(&reach))));
    if !reach.folders.is_empty() && !reach.hosts.is_empty() {
        To::Remarks.line(YELLOW, "With both a folder and a host, it can send those files out.");
    }
    Ok(())
}

/// Splits `[SLOT=]FOLDER`. The slot may be left out if the plugin has only one and it is still unfilled.
fn slot_and_folder<'a>(plugin: &PluginView, typed: &'a str) -> (Option<String>, &'a str) {
    let slots: Vec<&String> = plugin.release.manifest.iter().flat_map(|it| it.folders.keys()).collect();
    match (typed.split_once('=').filter(|(slot, _)| !slot.contains('/') && !slots.is_empty()), &slots[..]) {
        (Some((slot, folder)), _) => (Some(slot.to_owned()), folder),
        (None, [only]) if !plugin.reach.slots.contains_key(*only) => (Some((*only).clone()), typed),
        (None, _) => (None, typed),
    }
}

pub async fn switch(Switch { tool, position, within }: Switch) -> Result<()> {
    let (mode, what) = match position {
        Position::Allow => (Some(Mode::Allow), "runs without asking, unless a folder or a skill's own rule asks"),
        Position::Ask => (Some(Mode::Ask), "asks before each call"),
        Position::Off => (Some(Mode::Off), "is off"),
        Position::Default => (None, "follows its plugin's rules"),
    };
    connect().await?.tell(Method::PUT, &["tools", &tool, "switch"], &json!({ "mode": mode, "within": within })).await?;
    terminal::say(&format!("{tool} {what}{}.", within.map(|skill| format!(" within {skill}")).unwrap_or_default()));
    Ok(())
}
