//! Who can reach what, what each used, and what was denied.

use std::sync::Arc;

use calzone_core::{Access, ApprovalId, Calls, Grant, Grantable, Mode, Need, PluginRef, Result, ThreadId};
use calzone_engine::Engine;
use calzone_registry::{
    DataFolder, LiveRegistry, Origin, Plugin, Registry, Specialist, check_declared, check_new, find_grant,
    has_agent_access, plugin_of,
};
use calzone_store::StoredUse;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::automations::Automations;
use crate::servers::McpServers;

/// The main agent, a plugin, or a skill or MCP server that has any reach of its own.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Holder {
    /// The holder's id. It is absent for the main agent.
    pub id: Option<String>,
    /// Whether the holder has the main agent's folders as well.
    pub bundled: bool,
    pub holds: Vec<Held>,
    /// What the holder used or was denied, newest first. A skill's uses are listed with its plugin.
    pub uses: Vec<Use>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Held {
    /// The value to pass to take this access away, unless it is a thread grant.
    pub need: Need,
    /// The access in words that follow "may".
    pub text: String,
    /// A folder's path on the server.
    pub path: Option<String>,
    #[serde(rename = "loan")]
    pub thread_grant: Option<ThreadGrantView>,
}

/// A grant that applies in one thread only.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = LoanView)]
pub struct ThreadGrantView {
    pub id: ApprovalId,
    pub thread: ThreadId,
    pub title: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Use {
    /// The plugin's id. It is absent for the main agent.
    pub holder: Option<String>,
    pub need: Need,
    /// The need in words that follow "wanted to".
    pub text: String,
    /// The need as the start of a sentence which says that it was done.
    #[serde(default)]
    pub done: String,
    /// What would lift the denial. It is present only if the use was denied.
    pub remedy: Option<DenialRemedy>,
    /// The number of threads and direct calls in which this happened.
    pub threads: u32,
    pub last_at: Timestamp,
    /// The thread of the last use. It is absent if that was a direct call.
    pub last_thread: Option<ThreadId>,
}

/// What would lift a denial.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = Remedy)]
pub enum DenialRemedy {
    /// The need has been granted since.
    Granted,
    /// Granting the denial's `need` would lift it.
    Grant,
    /// Granting this need, with the path of a folder, would lift the denial.
    ChooseFolder {
        need: Need,
    },
    SetSecret {
        plugin: String,
        name: String,
    },
    /// No grant would lift the denial.
    None {
        why: String,
    },
}

pub struct AccessOverview {
    pub(crate) data: Arc<DataFolder>,
    pub(crate) registry: Arc<LiveRegistry>,
    pub(crate) engine: Arc<Engine>,
    pub(crate) automations: Arc<Automations>,
    pub(crate) servers: Arc<McpServers>,
}

impl AccessOverview {
    pub async fn access(&self) -> Result<Vec<Holder>> {
        let registry = self.registry.current();
        let thread_grants = self.data.store.thread_grants().await?;
        let uses = self.data.store.uses(None).await?;
        let holder =
            |id: Option<&str>, bundled, holds| Holder { id: id.map(str::to_owned), bundled, holds, uses: Vec::new() };
        let grants_to = |id: Option<&str>| {
            let grants = registry.config.grants.iter().filter(|grant| grant.to.as_deref() == id);
            grants.map(|grant| held_folder(grant, grant.folder.access, &[])).collect::<Vec<_>>()
        };
        let mut holders = vec![holder(None, false, grants_to(None))];
        holders[0]
            .holds
            .extend(registry.config.preferences.memories.then(|| held(Need::Memories { access: Access::Write })));
        for plugin in &registry.plugins {
            holders.push(holder(Some(&plugin.who.id), has_agent_access(&plugin.who), held_by(&registry, plugin)));
            let mut skills: Vec<&str> = registry.config.grants.iter().filter_map(|grant| grant.to.as_deref()).collect();
            skills.retain(|id| *id != plugin.who.id && plugin_of(id) == plugin.who.id);
            skills.sort_unstable();
            skills.dedup();
            holders.extend(skills.into_iter().map(|id| holder(Some(id), false, grants_to(Some(id)))));
        }
        let mut add = |id: &str, holds: Vec<Held>| match holders.iter_mut().find(|it| it.id.as_deref() == Some(id)) {
            Some(known) => holds
                .into_iter()
                .for_each(|new| known.holds.extend(known.holds.iter().all(|it| it.need != new.need).then_some(new))),
            None => holders.extend((!holds.is_empty()).then(|| holder(Some(id), false, holds))),
        };
        for server in registry.servers.iter().filter(|it| !it.is_shadowed) {
            let of_need = |need: Need| match &need {
                Need::Folder { name, access } => {
                    Some(held_folder(find_grant(&registry.config, name).ok()?, *access, &[]))
                }
                Need::Network if server.is_remote() => {
                    Some(Held { text: format!("be reached at {}", server.runs()), ..held(need) })
                }
                _ => Some(held(need)),
            };
            add(&server.who.id, self.servers.needs_of_server(server).into_iter().filter_map(of_need).collect());
        }
        let is_listed = |id: &str| registry.server(id).is_some() || registry.plugin(plugin_of(id)).is_ok();
        for id in registry.config.grants.iter().filter_map(|grant| grant.to.as_deref()).filter(|id| !is_listed(id)) {
            add(id, grants_to(Some(id)));
        }
        for skill in registry.specialists.values().filter(|it| it.origin == Origin::User) {
            let is_on = |name: &String| registry.mode(name, std::iter::once(&*skill.id)) != Some(Mode::Off);
            add(
                &skill.id,
                tools_named_by(&registry, skill).filter(is_on).map(|name| held(Need::Tool { name })).collect(),
            );
        }
        for (thread, title, thread_grant) in thread_grants
            .into_iter()
            .filter(|(.., thread_grant)| thread_grant.to.iter().all(|who| registry.installed_as(who).is_some()))
        {
            let path =
                if let Grantable::Folder(folder) = &thread_grant.what { Some(folder.path.clone()) } else { None };
            let need = thread_grant.what.need();
            let id = thread_grant.to.map(|who| who.id);
            let held = Held {
                text: need.to_string(),
                need,
                path,
                thread_grant: Some(ThreadGrantView { id: thread_grant.id, thread, title }),
            };
            if let Some(holder) = holders.iter_mut().find(|it| it.id == id) {
                holder.holds.push(held);
            }
        }
        for used in uses.into_iter().filter_map(|used| view_use(&registry, used, &[])) {
            if let Some(holder) = holders.iter_mut().find(|it| it.id == used.holder) {
                holder.uses.push(used);
            }
        }
        Ok(holders)
    }

    /// Returns what was denied in one thread, oldest first.
    pub async fn denials(&self, id: &ThreadId) -> Result<Vec<Use>> {
        let limit = self.engine.threads.open(id).await?.read(|state| state.access_limit().cloned());
        let registry = self.registry.current();
        let uses = self.data.store.uses(Some(id.clone())).await?;
        let thread_grants: Vec<_> = self
            .data
            .store
            .thread_grants()
            .await?
            .into_iter()
            .filter(|(thread, ..)| thread == id)
            .map(|(.., thread_grant)| thread_grant)
            .collect();
        let mut denials: Vec<Use> = uses
            .into_iter()
            .rev()
            .filter(|it| it.denied)
            .filter_map(|used| view_use(&registry, used, &thread_grants))
            .collect();

        let is_beyond = |need: &Need| {
            limit.as_ref().is_some_and(|it| it.leaves_out(need))
                && thread_grants.iter().all(|thread_grant| thread_grant.what.need() != *need)
        };
        for denial in denials.iter_mut().filter(|it| is_beyond(&it.need)) {
            denial.remedy = Some(DenialRemedy::None {
                why: "Its automation's limit leaves that out. Edit the automation, for its next thread.".into(),
            });
        }
        Ok(denials)
    }
}

fn held(need: Need) -> Held {
    Held { text: need.to_string(), need, path: None, thread_grant: None }
}

fn held_folder(grant: &Grant, access: Access, slots: &[&str]) -> Held {
    let need = Need::Folder { name: grant.folder.name.clone(), access };
    let slots: String =
        slots.iter().filter(|slot| **slot != grant.folder.name).map(|slot| format!(", as its {slot}")).collect();
    let asks = if grant.folder.ask && access == Access::Write { ", asking first" } else { "" };
    Held { text: format!("{need}{slots}{asks}"), need, path: Some(grant.folder.path.clone()), thread_grant: None }
}

impl AccessOverview {
    /// Takes one thing from the main agent, a plugin, a skill or a server. A folder goes by the name of its grant.
    /// Taking away write access leaves read access.
    pub async fn narrow(&self, holder: Option<String>, need: Need) -> Result<()> {
        let registry = self.registry.current();
        let (server, plugin) =
            holder.as_deref().map(|id| (registry.server(id), registry.plugin(id).ok())).unwrap_or_default();
        match (&need, &holder) {
            (Need::Folder { name, access }, _) if find_grant(&registry.config, name)?.to == holder => {
                return if *access == Access::Write {
                    self.registry.make_read_only(name.clone()).await
                } else {
                    self.revoke(name.clone()).await
                };
            }
            (Need::Memories { .. }, None) => {
                return self
                    .registry
                    .change(|config, _| Ok(std::mem::take(&mut config.preferences.memories)))
                    .await
                    .map(drop);
            }
            // The skill's file names the tool, so only a switch can take it away.
            (Need::Tool { name }, Some(id)) if plugin.is_none() && registry.specialists.contains_key(id) => {
                let calls = Calls { tool: name.clone(), within: holder };
                return self.registry.set_switch(calls, Some(Mode::Off), None).await;
            }
            _ => {}
        }
        // A plugin and its server may share an id.
        let is_the_plugins_alone =
            plugin.is_some() && server.is_some_and(|it| !self.servers.needs_of_server(it).contains(&need));
        if let Some(server) = server.filter(|_| !is_the_plugins_alone) {
            self.servers.take_from_server(server, need.clone()).await?;
            if plugin.is_none() {
                return Ok(());
            }
        }
        self.registry
            .edit_reach(holder, move |reach| {
                match need {
                    Need::Folder { name, access: Access::Write } => {
                        drop(reach.folders.entry(name).and_modify(|it| *it = Access::Read))
                    }
                    Need::Folder { name, .. } => {
                        reach.folders.remove(&name);
                        reach.slots.retain(|_, grant| *grant != name);
                    }
                    Need::Host { host } | Need::Address { address: host, .. } => drop(reach.hosts.remove(&host)),
                    Need::Tool { name } => drop(reach.tools.remove(&name)),
                    Need::Skill { name } => drop(reach.skills.remove(&name)),
                    Need::Secret { name } => drop(reach.secrets.remove(&name)),
                    Need::Model => reach.model = false,
                    Need::Memories { access: Access::Write } => reach.memories = reach.memories.min(Some(Access::Read)),
                    Need::Memories { .. } => reach.memories = None,
                    Need::Attachments => reach.attachments = false,
                    Need::File { .. } | Need::Network | Need::Trust | Need::SignIn => {}
                    Need::Hidden { .. } | Need::Protected { .. } => {}
                }
                Ok(())
            })
            .await
    }

    /// Revokes a grant, and drops it from the automations' limits so that they don't cover a later grant of that name.
    pub async fn revoke(&self, name: String) -> Result<()> {
        self.automations.drop_from_limits(name.clone()).await?;
        self.registry.revoke(name).await
    }
}

fn held_by(registry: &Registry, plugin: &Plugin) -> Vec<Held> {
    let given = registry.given(&plugin.who);
    let reach = registry.reach_of(&plugin.who, None, &[]);
    let of_need = |need: Need| match &need {
        Need::Folder { name, .. } => {
            let grant = find_grant(&registry.config, name).ok()?;
            let access = reach.effective().filter(|it| it.path == grant.folder.path).map(|it| it.access).max()?;
            let slots: Vec<&str> =
                given.slots.iter().filter(|(_, grant)| *grant == name).map(|(slot, _)| &**slot).collect();
            Some(held_folder(grant, access, &slots))
        }
        _ => Some(held(need)),
    };
    given.needs().into_iter().filter_map(of_need).collect()
}

/// Returns the plugins' and servers' tools that a skill has now. All of a server's tools are listed as `<server>__*`.
fn tools_named_by<'a>(registry: &'a Registry, skill: &'a Specialist) -> impl Iterator<Item = String> + 'a {
    let of_plugins =
        registry.plugins.iter().flat_map(|it| it.tools()).filter(|(_, tool)| !tool.private).map(|(name, _)| name);
    let of_servers =
        registry.servers.iter().filter(|it| !it.is_shadowed).flat_map(|server| match format!("{}__*", server.who.id) {
            all if skill.declares(&all) => vec![all],
            _ => server.tools().into_iter().map(|it| it.name).collect(),
        });
    of_plugins.chain(of_servers).filter(|name| skill.declares(name))
}

/// Returns nothing if the plugin behind the use has been removed.
fn view_use(
    registry: &Registry,
    StoredUse { holder, need, denied, threads, last_at, last_thread }: StoredUse,
    thread_grants: &[calzone_core::ThreadGrant],
) -> Option<Use> {
    let plugin = match holder {
        Some(installation) => Some(&**registry.plugins.iter().find(|it| it.who.installation == installation)?),
        None => None,
    };
    let remedy = denied.then(|| {
        remedy(registry, plugin, &need, thread_grants).unwrap_or_else(|error| DenialRemedy::None { why: error.message })
    });
    Some(Use {
        holder: plugin.map(|it| it.who.id.clone()),
        text: need.to_string(),
        done: need.in_the_past(),
        need,
        remedy,
        threads,
        last_at,
        last_thread,
    })
}

fn remedy(
    registry: &Registry,
    plugin: Option<&Plugin>,
    need: &Need,
    thread_grants: &[calzone_core::ThreadGrant],
) -> Result<DenialRemedy> {
    let none = |why: &str| Ok(DenialRemedy::None { why: why.to_owned() });
    let reach =
        plugin.map_or_else(|| registry.main_reach(thread_grants), |it| registry.reach_of(&it.who, None, thread_grants));
    let has_host = |who: &PluginRef, host| {
        registry.hosts_of(who, thread_grants).any(|it| it.includes(host) && !(host.is_private() && it.is_wildcard()))
    };
    let is_switched_off = |name: &str| {
        registry
            .config
            .switches
            .iter()
            .any(|it| calzone_core::manifest::key_matches(&it.calls.tool, name) && it.mode == Mode::Off)
    };
    let has = match (need, plugin) {
        (Need::File { .. } | Need::Network | Need::Trust | Need::SignIn, _) => {
            return none("Only an MCP server can have that.");
        }
        (Need::Hidden { .. } | Need::Protected { .. }, _) => return none("The rules for every grant guard it."),
        (Need::Tool { name } | Need::Skill { name }, _) if is_switched_off(name) => {
            return none("You switched it off.");
        }
        (Need::Tool { name }, _)
            if !registry.is_served(name) && !registry.is_grantable_builtin(name) && registry.tool(name)?.private =>
        {
            return none("It is private to its plugin.");
        }
        (Need::Folder { name, access }, _) => {
            match reach.effective().any(|it| it.name == *name && it.access >= *access) {
                true => true,
                false => return remedy_for_folder(registry, plugin, name, *access),
            }
        }
        (Need::Tool { name }, _) => reach.tools.has(name),
        (Need::Skill { name }, _) => reach.skills.has(name),
        (Need::Memories { .. }, _) if !registry.config.preferences.memories => {
            return none("Memories are switched off, under Settings.");
        }
        (Need::Memories { access }, _) => reach.memories >= Some(*access),
        (Need::Attachments, _) => reach.attachments,
        (Need::Model, _) | (_, None) => reach.model,
        (Need::Host { host } | Need::Address { address: host, .. }, Some(plugin)) => {
            check_declared(registry, &plugin.who, need)?;
            has_host(&plugin.who, host)
        }
        (Need::Secret { name }, Some(plugin)) => {
            let (owner, own) = name.split_once('/').unwrap_or((&plugin.who.id, name));
            if registry.secrets_of(&registry.plugin(owner)?.who).get(own).is_some_and(|(_, secret)| secret.is_none()) {
                return Ok(DenialRemedy::SetSecret { plugin: owner.to_owned(), name: own.to_owned() });
            }
            registry.given(&plugin.who).secrets.contains(name)
        }
    };
    match plugin {
        Some(plugin) if !has => {
            check_new(registry, plugin, registry.given(&plugin.who), need).map(|()| DenialRemedy::Grant)
        }
        _ => Ok(DenialRemedy::Granted),
    }
}

fn remedy_for_folder(registry: &Registry, plugin: Option<&Plugin>, name: &str, access: Access) -> Result<DenialRemedy> {
    let id = plugin.map(|it| &*it.who.id);
    let slot = plugin.and_then(|it| it.manifest()?.folders.get(name));
    plugin
        .iter()
        .try_for_each(|it| check_declared(registry, &it.who, &Need::Folder { name: name.to_owned(), access }))?;
    let given = plugin.map(|it| registry.given(&it.who));
    let bound = given.and_then(|it| it.slots.get(name)).map_or(name, |grant| grant);
    let is_unbound = slot.is_some() && given.is_some_and(|it| !it.folders.contains_key(bound));
    let grant = find_grant(&registry.config, bound).ok();
    let need = Need::Folder { name: bound.to_owned(), access };
    match (grant.filter(|_| !is_unbound), plugin) {
        (None, _) => Ok(DenialRemedy::ChooseFolder {
            need: Need::Folder { name: name.to_owned(), access: slot.map_or(access, |it| it.access) },
        }),
        (Some(grant), _) if grant.to.as_deref() == id && grant.folder.access < access => Ok(DenialRemedy::Grant),
        (Some(_), Some(plugin)) if registry.given(&plugin.who).folders.get(bound) < Some(&access) => {
            check_new(registry, plugin, registry.given(&plugin.who), &need).map(|()| DenialRemedy::Grant)
        }
        (Some(grant), _) if grant.to.is_some() && grant.to.as_deref() != id => {
            Ok(DenialRemedy::None { why: "That grant is for another plugin or skill only.".into() })
        }
        (Some(_), _) => {
            Ok(DenialRemedy::None { why: "A read-only grant overlaps it, and the stricter one holds.".into() })
        }
    }
}
