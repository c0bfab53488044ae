//! Giving a plugin reach and taking it away: all at once, or one need at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use calzone_core::{
    Access, ApprovalId, Calls, Code, Event, HostRule, Mode, Need, PluginReach, PluginRef, Principal, Result, ThreadId,
    limits, text,
};
use calzone_store::Permits;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::grants::{check_access, find_grant};
use crate::registry::{Plugin, Registry};
use crate::{Engine, NewGrant};

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewReach {
    /// By the name of the grant.
    pub folders: BTreeMap<String, Access>,
    /// Which of those grants is bound to each slot. Left out, the bindings stay.
    pub slots: Option<BTreeMap<String, String>>,
    pub hosts: BTreeSet<HostRule>,
    /// Other plugins' tools.
    pub tools: BTreeSet<String>,
    /// Other plugins' skills.
    pub skills: BTreeSet<String>,
    /// Its own by name, and as `plugin/name` those of plugins that it calls. Left out, they stay.
    pub secrets: Option<BTreeSet<String>>,
    pub model: bool,
    /// It counts only while memories are switched on.
    pub memories: Option<Access>,
    pub attachments: bool,
}

impl Engine {
    pub async fn set_reach(self: &Arc<Self>, id: String, new: NewReach) -> Result<()> {
        self.look_at_disk().await;
        self.change_permits(move |permits, registry| {
            let plugin = registry.plugin(&id)?;
            let (NewReach { folders, slots, hosts, mut tools, skills, secrets, model, memories, attachments }, old) =
                (new, registry.given(&plugin.who));
            tools.retain(|name| !crate::tools::is_builtin(name));
            let kept = || old.slots.clone().into_iter().filter(|(_, grant)| folders.contains_key(grant)).collect();
            let (slots, secrets) = (slots.unwrap_or_else(kept), secrets.unwrap_or_else(|| old.secrets.clone()));
            give(
                permits,
                registry,
                plugin,
                PluginReach { folders, slots, hosts, secrets, tools, skills, model, memories, attachments },
            )
        })
        .await
    }

    /// Gives the main agent or a plugin what a denial was about. A folder that no grant holds needs a `path`.
    pub async fn widen(self: &Arc<Self>, holder: Option<String>, need: Need, path: Option<String>) -> Result<()> {
        let registry = self.registry();
        let plugin = holder.as_deref().map(|id| registry.plugin(id)).transpose()?;
        if let Need::Folder { name, access } = &need {
            let is_slot = plugin.and_then(|it| it.manifest()).is_some_and(|it| it.folders.contains_key(name));
            let bound = plugin.and_then(|it| registry.given(&it.who).slots.get(name)).unwrap_or(name);
            let own =
                find_grant(&registry.permits, bound).ok().filter(|grant| grant.to == holder).map(|grant| &grant.folder);
            let (slot, access, to) = (is_slot.then(|| name.clone()), *access, holder.clone());
            let new = match (path, own) {
                (Some(path), _) => {
                    Some(NewGrant { path, name: (!is_slot).then(|| name.clone()), access, ask: None, to, slot })
                }
                (None, Some(it)) => Some(NewGrant {
                    path: it.path.clone(),
                    name: Some(it.name.clone()),
                    access: access.max(it.access),
                    ask: Some(it.ask),
                    to,
                    slot,
                }),
                (None, None) => None,
            };
            if let Some(new) = new {
                return self.grant(new).await.map(drop);
            }
        }
        self.edit_reach(holder, move |reach| {
            match need {
                Need::Folder { name, access } => {
                    let had = reach.folders.entry(reach.slots.get(&name).cloned().unwrap_or(name)).or_insert(access);
                    *had = access.max(*had);
                }
                Need::Host { host } | Need::Address { address: host, .. } => drop(reach.hosts.insert(host)),
                Need::Tool { name } => drop(reach.tools.insert(name)),
                Need::Skill { name } => drop(reach.skills.insert(name)),
                Need::Secret { name } => drop(reach.secrets.insert(name)),
                Need::Model => reach.model = true,
                Need::Memories { access } => reach.memories = reach.memories.max(Some(access)),
                Need::Attachments => reach.attachments = true,
                Need::File { .. } | Need::Network | Need::Trust | Need::SignIn => {
                    return Err(Code::Invalid
                        .because("Only an MCP server can have that.")
                        .hint("Give it under MCP servers."));
                }
                Need::Hidden { .. } | Need::Protected { .. } => {
                    return Err(Code::Invalid
                        .because("No grant opens what a pattern guards.")
                        .hint("Change the patterns instead."));
                }
            }
            Ok(())
        })
        .await
    }

    /// Takes one thing from the main agent, a plugin, a skill or a server. A folder goes by the name of its grant.
    /// Taking away a change leaves the reading.
    pub async fn narrow(self: &Arc<Self>, holder: Option<String>, need: Need) -> Result<()> {
        let registry = self.registry();
        let (server, plugin) =
            holder.as_deref().map(|id| (registry.server(id), registry.plugin(id).ok())).unwrap_or_default();
        match (&need, &holder) {
            (Need::Folder { name, access }, _) if find_grant(&registry.permits, name)?.to == holder => {
                return if *access == Access::Write {
                    self.make_read_only(name.clone()).await
                } else {
                    self.revoke(name.clone()).await
                };
            }
            (Need::Memories { .. }, None) => {
                return self
                    .change_permits(|permits, _| Ok(std::mem::take(&mut permits.preferences.memories)))
                    .await
                    .map(drop);
            }
            // Its file names the tool, so a switch is what holds it back.
            (Need::Tool { name }, Some(id)) if plugin.is_none() && registry.specialists.contains_key(id) => {
                let calls = Calls { tool: name.clone(), within: holder };
                return self.set_switch(calls, Some(Mode::Off), None).await;
            }
            _ => {}
        }
        // A plugin and its server may share an id.
        let is_the_plugins_alone =
            plugin.is_some() && server.is_some_and(|it| !self.needs_of_server(it).contains(&need));
        if let Some(server) = server.filter(|_| !is_the_plugins_alone) {
            self.take_from_server(server, need.clone()).await?;
            if plugin.is_none() {
                return Ok(());
            }
        }
        self.edit_reach(holder, move |reach| {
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

    /// Ends a loan at once. One that has ended already is no fault.
    pub async fn recall(self: &Arc<Self>, id: &ThreadId, loan: ApprovalId) -> Result<()> {
        let thread = self.open(id).await?;
        thread.write(|pen| {
            if pen.access.loans.read().iter().any(|it| it.id == loan) {
                pen.put(None, Principal::User, Event::Recalled { loan });
            }
        });
        thread.synced().await.map(|()| self.store.announce())
    }

    async fn edit_reach(
        self: &Arc<Self>,
        id: Option<String>,
        edit: impl FnOnce(&mut PluginReach) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let id = id.ok_or_else(|| Code::Invalid.because("The main agent is given only folders, each by its path."))?;
        self.change_permits(move |permits, registry| {
            let plugin = registry.plugin(&id)?;
            let mut reach = registry.given(&plugin.who).clone();
            edit(&mut reach)?;
            give(permits, registry, plugin, reach)
        })
        .await
    }
}

/// Each thing that a plugin was given. A folder goes by the name of its grant.
pub fn needs(reach: &PluginReach) -> Vec<Need> {
    let mut needs: Vec<Need> =
        reach.folders.iter().map(|(name, access)| Need::Folder { name: name.clone(), access: *access }).collect();
    needs.extend(reach.hosts.iter().map(|host| Need::Host { host: host.clone() }));
    needs.extend(reach.secrets.iter().map(|name| Need::Secret { name: name.clone() }));
    needs.extend(reach.tools.iter().map(|name| Need::Tool { name: name.clone() }));
    needs.extend(reach.skills.iter().map(|name| Need::Skill { name: name.clone() }));
    needs.extend(reach.model.then_some(Need::Model));
    needs.extend(reach.memories.map(|access| Need::Memories { access }));
    needs.extend(reach.attachments.then_some(Need::Attachments));
    needs
}

/// Only what is new is checked, so that what an update no longer declares stands in the way of nothing.
fn give(permits: &mut Permits, registry: &Registry, plugin: &Plugin, reach: PluginReach) -> Result<()> {
    let old = registry.given(&plugin.who);
    check_host_count(reach.hosts.len())?;
    for (slot, grant) in reach.slots.iter().filter(|(slot, grant)| old.slots.get(*slot) != Some(grant)) {
        check_slot(plugin, slot)?;
        if !reach.folders.contains_key(grant) {
            return Err(Code::Invalid.because(format!(
                "The slot {slot} is bound to {}, which is not among its folders.",
                text::line(grant, 100)
            )));
        }
    }
    let had = needs(old);
    needs(&reach)
        .iter()
        .filter(|need| !had.contains(need))
        .try_for_each(|need| check_new(registry, plugin, &reach, need))?;
    permits.reach.insert(plugin.who.installation.clone(), reach);
    Ok(())
}

pub fn check_host_count(count: usize) -> Result<()> {
    if count > limits::HOSTS {
        return Err(Code::Limit.because(format!("That is over the limit of {} hosts.", limits::HOSTS)));
    }
    Ok(())
}

/// Whether a plugin that is to have `reach` can be given this part of it.
pub fn check_new(registry: &Registry, plugin: &Plugin, reach: &PluginReach, need: &Need) -> Result<()> {
    let (who, id) = (&plugin.who, &plugin.who.id);
    match need {
        Need::Folder { name, access } => {
            let grant = find_grant(&registry.permits, name)?;
            if who.is_bundled() && grant.to.is_none() {
                return Err(
                    Code::Conflict.because(format!("{id} is part of Calzone, and has the main agent's folders."))
                );
            } else if grant.to.as_ref().is_some_and(|other| other != id) {
                return Err(Code::Conflict.because(format!("The grant {name} is for another plugin or skill only.")));
            }
            check_access(grant, *access)?;
            let slots = reach.slots.iter().filter(|(_, grant)| *grant == name).map(|(slot, _)| slot);
            let as_slot = |slot: &String| Need::Folder { name: slot.clone(), access: *access };
            return check_declared(
                registry,
                who,
                &slots.map(as_slot).max_by_key(|it| registry.declares(who, it)).unwrap_or(need.clone()),
            );
        }
        // A name that it declared may lead there, and then the address needs a grant too.
        Need::Host { host }
            if plugin.manifest().is_some_and(|it| it.hosts.iter().any(|own| host.is_private() || host.admits(own))) =>
        {
            return Ok(());
        }
        Need::Tool { name } if !registry.is_served(name) && registry.tool(name)?.private => {
            return Err(Code::Conflict.because(format!("{name} is private to its plugin.")));
        }
        Need::Skill { name } => drop(registry.skill(name)?),
        Need::Secret { name } => {
            let (owner, own) = name.split_once('/').unwrap_or((id, name));
            if registry.secrets_of(&registry.plugin(owner)?.who).get(own).is_none_or(|(_, secret)| secret.is_none()) {
                let error = Code::NotFound.because(format!("The secret {} is not set.", text::line(name, 200)));
                return Err(error.hint(format!("Set it with: calzone secret set {owner} NAME")));
            }
        }
        _ => {}
    }
    check_declared(registry, who, need)
}

pub fn check_declared(registry: &Registry, who: &PluginRef, need: &Need) -> Result<()> {
    let what = match need {
        _ if registry.declares(who, need) => return Ok(()),
        Need::Folder { access: Access::Read, .. } => "read a folder".to_owned(),
        Need::Folder { access: Access::Write, .. } => "change that folder".to_owned(),
        other => other.to_string(),
    };
    let error =
        Code::Conflict.because(format!("The manifest of {} doesn't ask to {what}, so it can't be given that.", who.id));
    Err(error.hint(format!("See what it asks for with: calzone plugin inspect {}", who.id)))
}

pub fn check_slot(plugin: &Plugin, slot: &str) -> Result<()> {
    let slots: Vec<&str> = plugin.manifest().into_iter().flat_map(|it| it.folders.keys()).map(|it| &**it).collect();
    let hint = if slots.is_empty() { "It has none.".to_owned() } else { format!("It has: {}.", slots.join(", ")) };
    match slots.contains(&slot) {
        true => Ok(()),
        false => {
            Err(Code::NotFound.because(format!("{} has no slot {}.", plugin.who.id, text::line(slot, 100))).hint(hint))
        }
    }
}
