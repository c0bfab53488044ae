//! Who can reach what, what each used, and what was denied.

use calzone_core::{Access, ApprovalId, Grant, Lent, Mode, Need, PluginRef, Result, ThreadId};
use calzone_store::StoredUse;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;
use crate::giving::{check_declared, check_new, needs};
use crate::grants::find_grant;
use crate::registry::{Plugin, Registry, plugin_of};
use crate::shelves::Origin;
use crate::skills::Specialist;

/// The main agent, a plugin, or a skill or MCP server that has any reach of its own.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Holder {
    /// Absent for the main agent.
    pub id: Option<String>,
    /// It has the main agent's folders as well.
    pub bundled: bool,
    pub holds: Vec<Held>,
    /// Newest first. A skill's are listed with its plugin.
    pub uses: Vec<Use>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Held {
    /// What to pass to take it away, unless it is a loan.
    pub need: Need,
    /// To follow "may".
    pub text: String,
    /// A folder's path on the server.
    pub path: Option<String>,
    pub loan: Option<LoanView>,
}

/// It holds in one thread only.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct LoanView {
    pub id: ApprovalId,
    pub thread: ThreadId,
    pub title: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Use {
    /// A plugin's id. Absent for the main agent.
    pub holder: Option<String>,
    pub need: Need,
    /// To follow "wanted to".
    pub text: String,
    /// Present if it was denied.
    pub remedy: Option<Remedy>,
    /// In how many threads and direct calls.
    pub threads: u32,
    pub last_at: Timestamp,
    /// Absent if that was a direct call.
    pub last_thread: Option<ThreadId>,
}

/// What would lift a denial.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Remedy {
    /// It has been granted since.
    Granted,
    /// Granting its `need`.
    Grant,
    /// Granting this need, with the path of a folder.
    ChooseFolder {
        need: Need,
    },
    SetSecret {
        plugin: String,
        name: String,
    },
    /// No grant does.
    None {
        why: String,
    },
}

impl Engine {
    pub async fn access(&self) -> Result<Vec<Holder>> {
        let (registry, loans, uses) = (self.registry(), self.store.loans().await?, self.store.uses(None).await?);
        let holder =
            |id: Option<&str>, bundled, holds| Holder { id: id.map(str::to_owned), bundled, holds, uses: Vec::new() };
        let grants_to = |id: Option<&str>| {
            let grants = registry.permits.grants.iter().filter(|grant| grant.to.as_deref() == id);
            grants.map(|grant| held_folder(grant, grant.folder.access, &[])).collect::<Vec<_>>()
        };
        let mut holders = vec![holder(None, false, grants_to(None))];
        holders[0]
            .holds
            .extend(registry.permits.preferences.memories.then(|| held(Need::Memories { access: Access::Write })));
        for plugin in &registry.plugins {
            holders.push(holder(Some(&plugin.who.id), plugin.has_the_agents_folders(), registry.held_by(plugin)));
            let mut skills: Vec<&str> =
                registry.permits.grants.iter().filter_map(|grant| grant.to.as_deref()).collect();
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
                    Some(held_folder(find_grant(&registry.permits, name).ok()?, *access, &[]))
                }
                Need::Network if server.is_remote() => {
                    Some(Held { text: format!("be reached at {}", server.runs()), ..held(need) })
                }
                _ => Some(held(need)),
            };
            add(&server.who.id, self.needs_of_server(server).into_iter().filter_map(of_need).collect());
        }
        let is_listed = |id: &str| registry.server(id).is_some() || registry.plugin(plugin_of(id)).is_ok();
        for id in registry.permits.grants.iter().filter_map(|grant| grant.to.as_deref()).filter(|id| !is_listed(id)) {
            add(id, grants_to(Some(id)));
        }
        for skill in registry.specialists.values().filter(|it| it.origin == Origin::User) {
            let is_on = |name: &String| registry.mode(name, std::iter::once(&*skill.id)) != Some(Mode::Off);
            add(
                &skill.id,
                registry.tools_named_by(skill).filter(is_on).map(|name| held(Need::Tool { name })).collect(),
            );
        }
        for (thread, title, loan) in
            loans.into_iter().filter(|(.., loan)| loan.to.iter().all(|who| registry.installed_as(who).is_some()))
        {
            let path = if let Lent::Folder(folder) = &loan.what { Some(folder.path.clone()) } else { None };
            let (need, id) = (loan.what.need(), loan.to.map(|who| who.id));
            let held = Held { text: need.to_string(), need, path, loan: Some(LoanView { id: loan.id, thread, title }) };
            if let Some(holder) = holders.iter_mut().find(|it| it.id == id) {
                holder.holds.push(held);
            }
        }
        for used in uses.into_iter().filter_map(|used| registry.view_use(used, &[])) {
            if let Some(holder) = holders.iter_mut().find(|it| it.id == used.holder) {
                holder.uses.push(used);
            }
        }
        Ok(holders)
    }

    /// What was denied in one thread, oldest first.
    pub async fn denials(self: &std::sync::Arc<Self>, id: &ThreadId) -> Result<Vec<Use>> {
        self.thread(id).await?;
        let (registry, uses) = (self.registry(), self.store.uses(Some(id.clone())).await?);
        let loans: Vec<_> =
            self.store.loans().await?.into_iter().filter(|(thread, ..)| thread == id).map(|(.., loan)| loan).collect();
        let mut denials: Vec<Use> =
            uses.into_iter().rev().filter(|it| it.denied).filter_map(|used| registry.view_use(used, &loans)).collect();
        let confines =
            if denials.is_empty() { None } else { self.open(id).await?.read(|state| state.confines.clone()) };
        let is_beyond = |need: &Need| {
            let limit = confines.as_ref().and_then(|it| it.reach.as_ref());
            limit.is_some_and(|it| it.leaves_out(need)) && loans.iter().all(|loan| loan.what.need() != *need)
        };
        for denial in denials.iter_mut().filter(|it| is_beyond(&it.need)) {
            denial.remedy = Some(Remedy::None {
                why: "Its automation's limit leaves that out. Edit the automation, for its next thread.".into(),
            });
        }
        Ok(denials)
    }
}

fn held(need: Need) -> Held {
    Held { text: need.to_string(), need, path: None, loan: None }
}

fn held_folder(grant: &Grant, access: Access, slots: &[&str]) -> Held {
    let need = Need::Folder { name: grant.folder.name.clone(), access };
    let slots: String =
        slots.iter().filter(|slot| **slot != grant.folder.name).map(|slot| format!(", as its {slot}")).collect();
    let asks = if grant.folder.ask && access == Access::Write { ", asking first" } else { "" };
    Held { text: format!("{need}{slots}{asks}"), need, path: Some(grant.folder.path.clone()), loan: None }
}

impl Registry {
    fn held_by(&self, plugin: &Plugin) -> Vec<Held> {
        let (given, reach) = (self.given(&plugin.who), self.reach_of(&plugin.who, None, &[]));
        let of_need = |need: Need| match &need {
            Need::Folder { name, .. } => {
                let grant = find_grant(&self.permits, name).ok()?;
                let access = reach.effective().filter(|it| it.path == grant.folder.path).map(|it| it.access).max()?;
                let slots: Vec<&str> =
                    given.slots.iter().filter(|(_, grant)| *grant == name).map(|(slot, _)| &**slot).collect();
                Some(held_folder(grant, access, &slots))
            }
            _ => Some(held(need)),
        };
        needs(given).into_iter().filter_map(of_need).collect()
    }

    /// The tools of plugins and servers that a skill has now. All of a server's go as one.
    fn tools_named_by<'a>(&'a self, skill: &'a Specialist) -> impl Iterator<Item = String> + 'a {
        let of_plugins =
            self.plugins.iter().flat_map(|it| it.tools()).filter(|(_, tool)| !tool.private).map(|(name, _)| name);
        let of_servers =
            self.servers.iter().filter(|it| !it.is_shadowed).flat_map(|server| match format!("{}__*", server.who.id) {
                all if skill.declares(&all) => vec![all],
                _ => server.tools().into_iter().map(|it| it.name).collect(),
            });
        of_plugins.chain(of_servers).filter(|name| skill.declares(name))
    }

    /// Absent if its plugin has been removed.
    fn view_use(
        &self,
        StoredUse { holder, need, denied, threads, last_at, last_thread }: StoredUse,
        loans: &[calzone_core::Loan],
    ) -> Option<Use> {
        let plugin = match holder {
            Some(installation) => Some(&**self.plugins.iter().find(|it| it.who.installation == installation)?),
            None => None,
        };
        let remedy = denied
            .then(|| self.remedy(plugin, &need, loans).unwrap_or_else(|error| Remedy::None { why: error.message }));
        Some(Use {
            holder: plugin.map(|it| it.who.id.clone()),
            text: need.to_string(),
            need,
            remedy,
            threads,
            last_at,
            last_thread,
        })
    }

    fn remedy(&self, plugin: Option<&Plugin>, need: &Need, loans: &[calzone_core::Loan]) -> Result<Remedy> {
        let none = |why: &str| Ok(Remedy::None { why: why.to_owned() });
        let reach = plugin.map_or_else(|| self.main_reach(loans), |it| self.reach_of(&it.who, None, loans));
        let has_host = |who: &PluginRef, host| {
            self.hosts_of(who, loans).any(|it| it.includes(host) && !(host.is_private() && it.is_wildcard()))
        };
        let is_switched_off = |name: &str| {
            self.permits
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
            (Need::Tool { name }, _) if !self.is_served(name) && self.tool(name)?.private => {
                return none("It is private to its plugin.");
            }
            (Need::Folder { name, access }, _) => {
                match reach.effective().any(|it| it.name == *name && it.access >= *access) {
                    true => true,
                    false => return self.remedy_for_folder(plugin, name, *access),
                }
            }
            (Need::Tool { name }, _) => reach.tools.has(name),
            (Need::Skill { name }, _) => reach.skills.has(name),
            (Need::Memories { .. }, _) if !self.permits.preferences.memories => {
                return none("Memories are switched off, under Settings.");
            }
            (Need::Memories { access }, _) => reach.memories >= Some(*access),
            (Need::Attachments, _) => reach.attachments,
            (Need::Model, _) | (_, None) => reach.model,
            (Need::Host { host } | Need::Address { address: host, .. }, Some(plugin)) => {
                check_declared(self, &plugin.who, need)?;
                has_host(&plugin.who, host)
            }
            (Need::Secret { name }, Some(plugin)) => {
                let (owner, own) = name.split_once('/').unwrap_or((&plugin.who.id, name));
                if self.secrets_of(&self.plugin(owner)?.who).get(own).is_some_and(|(_, secret)| secret.is_none()) {
                    return Ok(Remedy::SetSecret { plugin: owner.to_owned(), name: own.to_owned() });
                }
                self.given(&plugin.who).secrets.contains(name)
            }
        };
        match plugin {
            Some(plugin) if !has => check_new(self, plugin, self.given(&plugin.who), need).map(|()| Remedy::Grant),
            _ => Ok(Remedy::Granted),
        }
    }

    fn remedy_for_folder(&self, plugin: Option<&Plugin>, name: &str, access: Access) -> Result<Remedy> {
        let (id, slot) = (plugin.map(|it| &*it.who.id), plugin.and_then(|it| it.manifest()?.folders.get(name)));
        plugin
            .iter()
            .try_for_each(|it| check_declared(self, &it.who, &Need::Folder { name: name.to_owned(), access }))?;
        let given = plugin.map(|it| self.given(&it.who));
        let bound = given.and_then(|it| it.slots.get(name)).map_or(name, |grant| grant);
        let is_unbound = slot.is_some() && given.is_some_and(|it| !it.folders.contains_key(bound));
        let (grant, need) = (find_grant(&self.permits, bound).ok(), Need::Folder { name: bound.to_owned(), access });
        match (grant.filter(|_| !is_unbound), plugin) {
            (None, _) => Ok(Remedy::ChooseFolder {
                need: Need::Folder { name: name.to_owned(), access: slot.map_or(access, |it| it.access) },
            }),
            (Some(grant), _) if grant.to.as_deref() == id && grant.folder.access < access => Ok(Remedy::Grant),
            (Some(_), Some(plugin)) if self.given(&plugin.who).folders.get(bound) < Some(&access) => {
                check_new(self, plugin, self.given(&plugin.who), &need).map(|()| Remedy::Grant)
            }
            (Some(grant), _) if grant.to.is_some() && grant.to.as_deref() != id => {
                Ok(Remedy::None { why: "That grant is for another plugin or skill only.".into() })
            }
            (Some(_), _) => {
                Ok(Remedy::None { why: "A read-only grant overlaps it, and the stricter one holds.".into() })
            }
        }
    }
}
