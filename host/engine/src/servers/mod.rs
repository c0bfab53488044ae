//! The MCP servers: which there are, and on what terms each runs.
//!
//! A server's [`Plan`] is all that its process or connection depends on, and its [`Live`] carries out
//! just that plan. Any change makes another of both, so no process ever has reach that was taken away.

mod held;
mod homes;
mod live;
mod setup;
mod sign_in;
mod start;
mod terms;
mod values;
mod views;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calzone_catalog::servers::ServerEntry;
use calzone_core::{
    Access, Code, Digest, Error, Folder, InstallationId, Network, PluginRef, Result, SecretSource, ServerTerms,
    ToolSpec, Transport, lies_within, manifest, text,
};

use calzone_store::Permits;

pub use self::live::{Live, Status};
pub use self::setup::{Added, NO_STORE, Pasted};
pub use self::sign_in::SignIns;
pub use self::terms::{NewServerReach, NewVariable};
pub use self::values::shared_owner;
pub use self::views::{ServerView, Servers, State};
use crate::registry::Registry;
use crate::shelves::Origin;

/// The official Fetch server's instructions give it this name, so the bundled plugin gives way.
pub const YIELDING_PLUGIN: &str = "fetch";

/// Of every server's installation.
pub const PREFIX: &str = "server-";

pub struct Server {
    /// Its installation follows from its name and from what it runs, so another program inherits nothing.
    pub who: PluginRef,
    pub origin: Origin,
    /// Its plugin, or else the host.
    pub owner: PluginRef,
    /// Something else has its id.
    pub is_shadowed: bool,
    pub plan: Plan,
    pub live: Arc<Live>,
}

#[derive(Clone, PartialEq)]
pub struct Plan {
    pub entry: ServerEntry,
    /// The folder of its plugin.
    pub root: Option<PathBuf>,
    /// Of its config, and its plugin's release.
    pub digest: Digest,
    pub terms: ServerTerms,
    /// With the access that really holds.
    pub folders: Vec<Folder>,
    /// The shared variables that it names.
    pub shared: BTreeMap<String, SecretSource>,
}

pub fn installation_of(owner: &PluginRef, origin: Origin, entry: &ServerEntry) -> InstallationId {
    let is_bundled = origin == Origin::Bundled;
    let digest = Digest::of(format!("{} {is_bundled} {} {}", owner.installation, entry.id, entry.identity()));
    InstallationId(format!("{PREFIX}{:.16}", digest.to_string()))
}

/// Holds the network and the switching off of the user's server with this id, so that no edit of its config lifts them.
fn limits_of(id: &str) -> InstallationId {
    InstallationId(format!("{PREFIX}named-{id}"))
}

impl Server {
    /// Until the user chooses, a plugin's server has none, and nor has a program that holds any of the user's files.
    pub fn network(&self) -> Network {
        let is_off = self.origin == Origin::Plugin || self.has_files(&self.plan.terms);
        self.plan.terms.network.clone().unwrap_or(if is_off { Network::OFF } else { Network::OPEN })
    }

    fn has_files(&self, terms: &ServerTerms) -> bool {
        !(self.is_remote() || (terms.folders.is_empty() && terms.files.is_empty()))
    }

    /// Stores these terms. A network that went off with a first file stays off without it, since the server may have kept a copy.
    pub fn store_terms(&self, permits: &mut Permits, mut terms: ServerTerms) {
        if self.origin != Origin::Plugin && (self.has_files(&terms) || self.has_files(&self.plan.terms)) {
            terms.network.get_or_insert(Network::OFF);
        }
        if self.origin == Origin::User {
            let (network, enabled) = (terms.network.clone(), terms.enabled.filter(|it| !it));
            permits.servers.insert(limits_of(&self.who.id), ServerTerms { network, enabled, ..ServerTerms::default() });
        }
        permits.servers.insert(self.who.installation.clone(), terms);
    }

    pub fn is_enabled(&self) -> bool {
        self.plan.terms.enabled.unwrap_or(self.plan.entry.enabled)
    }

    pub fn is_trusted(&self) -> bool {
        self.plan.terms.trusted == Some(self.plan.digest)
    }

    /// Its command line or its address, without the user's secrets.
    pub fn runs(&self) -> String {
        let shown = |it| calzone_catalog::servers::shown(it, self.origin == Origin::User);
        self.plan.entry.transport.as_ref().map(shown).unwrap_or_default()
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.plan.entry.transport, Ok(Transport::Remote(_)))
    }

    pub fn has_network(&self) -> bool {
        self.is_trusted() || !self.network().is_off()
    }

    /// Its tools as they are now, by the names that callers use.
    pub fn tools(&self) -> Vec<ToolSpec> {
        let spec = |tool: &calzone_mcp::Tool| ToolSpec {
            name: format!("{}__{}", self.who.id, tool.name),
            description: tool.description.clone(),
            schema: tool.schema.clone(),
        };
        self.live
            .offer()
            .iter()
            .flat_map(|offer| &offer.tools)
            .filter(|it| self.plan.entry.offers(&it.name))
            .map(spec)
            .collect()
    }

    pub fn tool(&self, name: &str) -> Option<calzone_mcp::Tool> {
        let own = name.strip_prefix(&self.who.id)?.strip_prefix("__")?;
        self.live.offer()?.tools.iter().find(|tool| tool.name == own && self.plan.entry.offers(own)).cloned()
    }

    /// What an approval belongs to. It doesn't carry over to a tool that the server has redescribed.
    pub fn digest_of(&self, tool: &calzone_mcp::Tool) -> Digest {
        Digest::of(format!(
            "{} {} {} {:?} {}",
            self.who.installation, self.plan.digest, tool.name, tool.description, tool.schema
        ))
    }

    pub fn unavailable(&self, cause: Error) -> Error {
        let message = format!("The MCP server {} is unavailable. {}", self.who.id, cause.message);
        Error { code: Code::Unavailable, message, hint: cause.hint }
    }
}

impl Registry {
    /// Needs the plugins to be in place. A server whose plan is as it was in `earlier` goes on running.
    pub(crate) fn gather_servers(&self, earlier: Option<&Self>) -> Vec<Arc<Server>> {
        let mut all: Vec<Arc<Server>> = Vec::new();
        for (origin, owner, stock) in self.shelves.all(&self.permits) {
            for entry in &stock.servers {
                let is_a_plugins = self.plugin(&entry.id).is_ok_and(|it| it.who != owner);
                let is_shadowed = is_a_plugins
                    || manifest::check_id(&entry.id).is_err()
                    || all.iter().any(|it| it.who.id == entry.id);
                if is_shadowed && origin == Origin::Bundled {
                    continue;
                }
                let who = PluginRef { id: entry.id.clone(), installation: installation_of(&owner, origin, entry) };
                let mut terms = self.permits.servers.get(&who.installation).cloned().unwrap_or_default();
                if let Some(limits) = self.permits.servers.get(&limits_of(&who.id)).filter(|_| origin == Origin::User) {
                    terms.network.clone_from(&limits.network);
                    terms.enabled = limits.enabled.or(terms.enabled.filter(|it| *it));
                }
                let named = entry.transport.as_ref().map(calzone_catalog::servers::variables).unwrap_or_default();
                let mut shared = self.permits.variables.clone();
                shared.retain(|name, _| origin != Origin::Plugin && named.contains_key(name));
                let root = (origin == Origin::Plugin).then(|| stock.root.clone());
                let digest_with = |root: Option<&Path>| {
                    Digest::of(format!("{} {root:?}", serde_json::json!(entry.transport.as_ref().ok())))
                };
                // A plugin's folder is named by its release. Format 6 stored a trust under the folder's whole path.
                let digest = digest_with(root.as_ref().and_then(|it| it.file_name()).map(Path::new));
                terms.trusted = terms.trusted.map(|it| if it == digest_with(root.as_deref()) { digest } else { it });
                let reach = self.reach_of_grants(&terms.folders);
                terms
                    .files
                    .iter_mut()
                    .filter(|(path, _)| !reach.may_write_all_of(path))
                    .for_each(|(_, it)| *it = Access::Read);
                let plan = Plan {
                    entry: entry.clone(),
                    root,
                    digest,
                    folders: self.folders_for_process(&terms.folders, entry),
                    terms,
                    shared,
                };

                let before =
                    earlier.and_then(|it| it.servers.iter().find(|it| it.who == who && it.is_shadowed == is_shadowed));
                all.push(before.filter(|it| it.plan == plan).cloned().unwrap_or_else(|| {
                    let live = Arc::new(Live::after(before.map(|it| &*it.live)));
                    let server = Server { who, origin, owner: owner.clone(), is_shadowed, plan, live };
                    server.live.set(server.first_status());
                    Arc::new(server)
                }));
            }
        }
        all
    }

    /// Landlock can't make an exception inside a folder or ask about a change, so where one would be needed it only reads.
    fn folders_for_process(&self, given: &BTreeMap<String, Access>, entry: &ServerEntry) -> Vec<Folder> {
        let reach = self.reach_of_grants(given);
        let own = match &entry.transport {
            Ok(Transport::Stdio(launch)) if !given.is_empty() => crate::shelves::program_files(launch),
            _ => Vec::new(),
        };
        let may_write = |path: &str| {
            reach.may_write_all_of(path) && self.set_up_around(path).all(|it| own.iter().any(|own| own == it))
        };
        let folder = |it: Folder| Folder {
            access: if may_write(&it.path) { it.access } else { Access::Read },
            ask: false,
            ..it
        };
        reach.effective().map(folder).collect()
    }

    /// The skills, configs and programs in or around a host path, by changing which a process could widen its own reach.
    pub fn set_up_around<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a std::path::Path> {
        self.patterns
            .protected
            .paths
            .iter()
            .filter(move |it| lies_within(it, path) || lies_within(path, it))
            .map(|it| it.as_ref())
    }

    /// The one whose tools have this id.
    pub fn server(&self, id: &str) -> Option<&Arc<Server>> {
        self.servers.iter().find(|it| it.who.id == id && !it.is_shadowed)
    }

    /// For the user, who must be able to remove one that is shadowed.
    pub fn listed_server(&self, id: &str) -> Result<&Arc<Server>> {
        let missing = || {
            Code::NotFound
                .because(format!("There is no MCP server {}.", text::line(id, 100)))
                .hint("List them with: calzone mcp list")
        };
        self.servers.iter().find(|it| it.who.id == id).ok_or_else(missing)
    }
}
