//! Adding a server to the user's `.mcp.json`, and removing one with all that it had, or an imported variable.

use std::collections::BTreeMap;
use std::sync::Arc;

use calzone_catalog::files::{read_text, replace_file};
use calzone_catalog::servers::{self, SERVERS_FILE, ServerEntry};
use calzone_core::{Code, Error, Network, PluginRef, Result, SecretSource, ServerTerms, limits, manifest};
use calzone_sandbox::blocking;
use calzone_store::Permits;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::sign_in::TOKENS;
use super::{Server, YIELDING_PLUGIN, installation_of, limits_of, shared_owner};
use crate::Engine;
use crate::clashes::{ClashChoices, resolve, with_default};
use crate::registry::{Registry, plugin_of};
use crate::set_aside::{Belongings, SetAsideKind};
use crate::shelves::Origin;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Pasted {
    /// An `.mcp.json`, as text or as JSON.
    pub config: Value,
    /// An entry then takes the place of one of the user's own with its name, which is set aside.
    #[serde(default)]
    pub replace: bool,
    /// What becomes of each entry whose id is taken. `*` stands for all others.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, crate::OnClash>)]
    pub choices: ClashChoices,
    /// Only its clashes are found.
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Added {
    pub ids: Vec<String>,
    /// The ids in the config that the user had already.
    #[serde(default)]
    pub clashes: Vec<String>,
    /// The variables that now stand for its secrets.
    pub secrets: Vec<String>,
    /// Present if the system has no secret store. It says where they are instead.
    pub warning: Option<String>,
}

pub const NO_STORE: &str =
    "This system has no secret store, so they are in plain text, in files of the data folder that only you can read.";

impl Registry {
    fn own_server(&self, id: &str) -> Option<&Arc<Server>> {
        self.server(id).filter(|it| it.origin == Origin::User)
    }

    pub fn refuse_taken_server(&self, id: &str, replace: bool) -> Result<()> {
        manifest::check_id(id)?;
        let taken =
            |by: &str, hint: &str| Err(Code::Conflict.because(format!("There is already {by} {id}.")).hint(hint));
        match (self.plugin(id), self.server(id).map(|it| it.origin)) {
            (Ok(plugin), _) if plugin.who != PluginRef::bundled(YIELDING_PLUGIN) => {
                taken("a plugin", "Give the server another name.")
            }
            (_, Some(Origin::Plugin)) => taken("a plugin's MCP server", "Give yours another name."),
            (_, Some(Origin::User)) if !replace => taken("an MCP server", "Replace it, or give this one another name."),
            _ => Ok(()),
        }
    }
}

impl Engine {
    /// All or nothing.
    pub async fn add_servers(self: &Arc<Self>, Pasted { config, replace, choices, dry_run }: Pasted) -> Result<Added> {
        const NAME: &str = "The config";
        let text =
            config.as_str().map_or_else(|| config.to_string(), |it| it.trim_start_matches('\u{feff}').to_owned());
        if text.len() > limits::SERVER_CONFIG.bytes() {
            return Err(Code::Limit.because(format!("{NAME} is over the limit of {}.", limits::SERVER_CONFIG)));
        }
        let entries = servers::parse(NAME, &text)?;
        if entries.is_empty() {
            return Err(Code::Invalid.because(format!("{NAME} has no servers.")));
        }
        for entry in &entries {
            entry
                .transport
                .clone()
                .map_err(|it| Error { message: format!("{} can't be added. {}", entry.id, it.message), ..it })?;
        }
        if dry_run {
            self.look_at_disk().await;
            let (registry, ids) = (self.registry(), entries.into_iter().map(|it| it.id));
            let clashes = ids.filter(|id| registry.own_server(id).is_some()).collect();
            return Ok(Added { ids: Vec::new(), clashes, secrets: Vec::new(), warning: None });
        }
        let (engine, choices) = (self.clone(), with_default(choices, replace));
        // In a task of its own, so that one that is replaced is forgotten even if the client goes away.
        tokio::spawn(async move { engine.add_entries(entries, choices).await }).await.map_err(Error::internal)?
    }

    pub(crate) async fn add_entries(
        self: &Arc<Self>,
        entries: Vec<ServerEntry>,
        choices: ClashChoices,
    ) -> Result<Added> {
        let _turn = self.editing.lock().await;
        self.look_at_disk().await;
        let registry = self.registry();
        let is_taken = |id: &str| registry.own_server(id).is_some();
        let clashes = entries.iter().map(|it| it.id.clone()).filter(|id| is_taken(id)).collect();
        let resolved =
            resolve(entries.into_iter().map(|it| (it.id.clone(), it)).collect(), is_taken, &choices, "MCP server")?;
        let named = |(id, it): (String, ServerEntry)| if id == it.id { it } else { ServerEntry::new(&id, it.json) };
        Ok(Added { clashes, ..self.write_entries(resolved.into_iter().map(named).collect(), BTreeMap::new()).await? })
    }

    /// For one that was set aside, with the sources and the kept values of its variables. The caller holds the `editing` lock.
    pub(crate) async fn put_server_back(
        self: &Arc<Self>,
        entry: ServerEntry,
        mut sources: BTreeMap<String, SecretSource>,
        values: BTreeMap<String, String>,
    ) -> Result<()> {
        self.look_at_disk().await;
        let id = entry.id.clone();
        self.write_entries(vec![entry], values).await?;
        sources.retain(|_, source| matches!(source, SecretSource::Env { .. }));
        self.edit_terms(&id, move |terms, _, _| {
            terms.variables.remove(TOKENS);
            terms.variables.extend(sources);
            Ok(())
        })
        .await
    }

    /// With its secrets and its sign-in. Blocks.
    fn belongings_of(&self, server: &Server) -> Belongings {
        let secrets = Some((server.who.installation.clone(), self.secrets_of_server(server)));
        Belongings {
            entry: Some(server.plan.entry.clone()),
            secrets,
            ..Belongings::files(SetAsideKind::Server, &server.who.id, Vec::new())
        }
    }

    /// Blocks.
    fn secrets_of_server(&self, server: &Server) -> BTreeMap<String, SecretSource> {
        let tokens = server.is_remote().then(|| self.store.vault.find(&server.who.installation, TOKENS)).flatten();
        server
            .plan
            .terms
            .variables
            .clone()
            .into_iter()
            .chain(tokens.map(|(_, source)| (TOKENS.to_owned(), source)))
            .collect()
    }

    /// Each takes the place of the user's server with its id, which is set aside, and gets `more_secrets` too. The secrets are
    /// kept and named first, so that a crash leaves no entry without them. The caller holds the `editing` lock.
    async fn write_entries(
        self: &Arc<Self>,
        mut entries: Vec<ServerEntry>,
        more_secrets: BTreeMap<String, String>,
    ) -> Result<Added> {
        let registry = self.registry();
        entries.iter().try_for_each(|entry| registry.refuse_taken_server(&entry.id, true))?;
        for entry in &mut entries {
            // Two spellings of a name give one id.
            let old = registry.shelves.own.servers.iter().find(|it| it.id == entry.id);
            old.into_iter().for_each(|old| entry.name.clone_from(&old.name));
        }
        let (engine, old_ones) =
            (self.clone(), Vec::from_iter(entries.iter().filter_map(|it| registry.own_server(&it.id).cloned())));
        let (vault, file) = (self.store.vault.clone(), self.home.join(SERVERS_FILE));
        let (whole, kept) = blocking(move || {
            let (entries, secrets): (Vec<_>, Vec<_>) = entries.iter().map(servers::take_secrets).unzip();
            let old = if file.exists() { read_text(&file, limits::SERVER_CONFIG)? } else { String::new() };
            let whole = servers::with_entries(&old, &entries)?;
            servers::parse(SERVERS_FILE, &whole)?;
            if whole.len() > limits::SERVER_CONFIG.bytes()
                || secrets.iter().flat_map(BTreeMap::values).any(|it| it.len() > limits::VARIABLE.bytes())
            {
                return Err(Code::Limit.because(format!(
                    "That is over the limit of {} for {SERVERS_FILE}, or of {} for a secret.",
                    limits::SERVER_CONFIG,
                    limits::VARIABLE
                )));
            }
            old_ones.iter().try_for_each(|old| engine.set_aside(engine.belongings_of(old)))?;
            let mut kept = Vec::new();
            for (entry, mut secrets) in entries.iter().zip(secrets) {
                secrets.extend(more_secrets.clone());
                let owner = installation_of(&PluginRef::host(), Origin::User, entry);
                let keep =
                    |(name, value): (String, String)| vault.keep(&owner, &name, &value).map(|source| (name, source));
                kept.push((
                    entry.id.clone(),
                    secrets.into_iter().map(keep).collect::<Result<BTreeMap<_, _>>>()?,
                    owner,
                ));
            }
            Ok((whole, kept))
        })
        .await?;

        let sources = || kept.iter().flat_map(|(_, variables, _)| variables);
        let warning = sources().any(|(_, it)| *it == SecretSource::DataFolder).then(|| NO_STORE.to_owned());
        let added = Added {
            ids: kept.iter().map(|(id, ..)| id.clone()).collect(),
            clashes: Vec::new(),
            secrets: sources().map(|(name, _)| name.clone()).collect(),
            warning,
        };
        let is_replaced = |it: &&Arc<Server>| {
            it.origin == Origin::User && kept.iter().any(|(id, _, new)| *id == it.who.id && *new != it.who.installation)
        };
        let replaced: Vec<Arc<Server>> = registry.servers.iter().filter(is_replaced).cloned().collect();
        self.change_permits(move |permits, _| {
            for (_, variables, owner) in kept {
                let terms = permits.servers.entry(owner).or_default();
                terms.variables.extend(variables);
                terms.revision += 1;
            }
            Ok(())
        })
        .await?;
        let file = self.home.join(SERVERS_FILE);
        blocking(move || replace_file(&file, whole.as_bytes())).await?;
        self.forget_servers(replaced).await.map(|()| added)
    }

    /// In a task of its own, so that no secret or grant stays if the client goes away.
    pub async fn remove_server(self: &Arc<Self>, id: &str) -> Result<()> {
        let (engine, id) = (self.clone(), id.to_owned());
        tokio::spawn(async move { engine.erase_server(&id).await }).await.map_err(Error::internal)?
    }

    async fn erase_server(self: &Arc<Self>, id: &str) -> Result<()> {
        let _turn = self.editing.lock().await;
        self.look_at_disk().await;
        let server = self.registry().listed_server(id)?.clone();
        if server.origin != Origin::User {
            return Err(Code::Conflict
                .because(format!("{id} is part of a plugin or of Calzone."))
                .hint("You can switch it off."));
        }
        let (file, name) = (self.home.join(SERVERS_FILE), server.plan.entry.name.clone());
        // A key that the user wrote into the config by hand goes with the other secrets.
        let entry = servers::take_secrets(&server.plan.entry).0;
        blocking(move || {
            replace_file(&file, servers::without_entry(&read_text(&file, limits::SERVER_CONFIG)?, &name)?.as_bytes())
        })
        .await?;
        let limits = limits_of(id);
        self.change_permits(move |permits, _| Ok(permits.servers.remove(&limits))).await?;
        let forgotten = self.forget_servers(vec![server.clone()]).await;
        let limits = ServerTerms {
            network: Some(server.network()).filter(|it| *it != Network::OPEN),
            enabled: server.plan.terms.enabled.filter(|it| !it),
            ..ServerTerms::default()
        };
        let engine = self.clone();
        let set_aside = blocking(move || {
            let id = &server.who.id;
            let files = Belongings::files(SetAsideKind::Server, id, engine.folders_of(&limits_of(id)));
            engine.set_aside(Belongings { entry: Some(entry), limits: Some(limits), ..files })
        });
        set_aside.await.and(forgotten)
    }

    /// Puts back the network and the switching off of a server that was removed.
    pub(crate) async fn put_limits_back(self: &Arc<Self>, id: &str, old: ServerTerms) -> Result<()> {
        let owner = limits_of(id);
        self.change_permits(move |permits, _| {
            let now = permits.servers.entry(owner).or_default();
            (now.network, now.enabled) = (old.network.or(now.network.take()), old.enabled.or(now.enabled));
            Ok(())
        })
        .await
    }

    pub async fn remove_shared_variable(self: &Arc<Self>, name: String) -> Result<()> {
        let (key, vault) = (name.clone(), self.store.vault.clone());
        let missing =
            Code::NotFound.because(format!("There is no imported variable {}.", calzone_core::text::line(&name, 100)));
        let source = self.change_permits(move |permits, _| permits.variables.remove(&key).ok_or(missing)).await?;
        blocking(move || vault.forget(&shared_owner(), &name, &source)).await
    }

    /// Their terms, grants, switches and secrets. They are in no config any more. A server may keep its data among its
    /// packages, so those stay with its home.
    pub(crate) async fn forget_servers(self: &Arc<Self>, gone: Vec<Arc<Server>>) -> Result<()> {
        let named = gone.clone();
        self.change_permits(move |permits, _| {
            named.iter().for_each(|server| take_back(permits, server));
            Ok(())
        })
        .await?;
        let engine = self.clone();
        blocking(move || {
            for server in &gone {
                let (vault, owner) = (&engine.store.vault, &server.who.installation);
                engine
                    .secrets_of_server(server)
                    .into_iter()
                    .try_for_each(|(name, source)| vault.forget(owner, &name, &source))
                    .map_err(crate::secrets::left_in_store)?;
            }
            Ok(())
        })
        .await
    }
}

fn take_back(permits: &mut Permits, server: &Server) {
    permits.servers.remove(&server.who.installation);
    // Otherwise what has these names is another's.
    if !server.is_shadowed {
        let is_its = |name: &str| plugin_of(name) == server.who.id;
        let is_its_plugins_too = server.origin == Origin::Plugin && server.owner.id == server.who.id;
        permits.grants.retain(|grant| is_its_plugins_too || grant.to.as_ref() != Some(&server.who.id));
        // One that holds a tool back stays, for a server that takes this one's place.
        permits.switches.retain(|it| {
            it.mode != calzone_core::Mode::Allow || !(is_its(&it.calls.tool) && it.calls.tool.contains("__"))
        });
        permits.reach.values_mut().for_each(|reach| reach.tools.retain(|name| !is_its(name)));
    }
}
