//! Installing, updating and removing plugins. A plugin is whole in one commit, or not there.

mod examine;
mod views;
mod watch;

use std::sync::Arc;

use calzone_catalog::Source;
use calzone_core::{
    Code, Digest, Error, Installation, InstallationId, PluginRef, Release, Result, SecretSource, manifest,
};
use calzone_sandbox::blocking;
use calzone_store::Permits;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::examine::{Candidate, wants_more};
pub use self::examine::{Examining, Wanted, Workbench};
pub use self::views::{Inspection, PluginView};
pub use self::watch::reload_watched;
use crate::Engine;
use crate::registry::{Plugin, Registry, plugin_of};
use crate::servers::Server;
use crate::set_aside::{Belongings, SetAsideKind};
use crate::shelves::Origin;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Installed {
    pub id: String,
    pub digest: Digest,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewRelease {
    /// By default where it came from.
    pub source: Option<String>,
    pub digest: Option<String>,
    /// By default as it was. `false` by itself only ends the watch.
    pub watch: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Updated {
    pub changed: bool,
    /// Of the release that the source holds.
    pub digest: Digest,
    /// If it wants anything more, it waits for consent and the old one goes on running.
    pub more: Vec<String>,
}

impl Engine {
    /// Looks at a plugin, and keeps nothing of it but for a while, in case it is installed next.
    pub async fn inspect(self: &Arc<Self>, wanted: Wanted) -> Result<Inspection> {
        let candidate = self.examine(&wanted.source, wanted.digest.as_deref(), None).await?;
        let inspection = self.registry().inspection(wanted.id.unwrap_or(candidate.package.id.clone()), &candidate);
        self.keep_at_hand(candidate);
        inspection
    }

    /// It starts with no reach.
    pub async fn install(self: &Arc<Self>, wanted: Wanted) -> Result<Installed> {
        let (source, watch) = (watchable(wanted.source, wanted.watch)?, wanted.watch);
        let candidate = self.examine(&source, wanted.digest.as_deref(), None).await?;
        let id = wanted.id.unwrap_or(candidate.package.id.clone());
        manifest::check_id(&id).map_err(|error| error.hint("Rename the file, or give an id."))?;
        self.look_at_disk().await;
        refuse_taken(&id, &self.registry())?;
        self.adopt(candidate, move |permits, registry, release| {
            refuse_taken(&id, registry)?;
            check_bundle(&release, &id, watch, registry)?;
            let (plugin, digest) =
                (PluginRef { id: id.clone(), installation: InstallationId::random() }, release.component);
            permits.plugins.push(Installation { plugin, release, pending: None, watch, secrets: Default::default() });
            permits.plugins.sort_by(|a, b| a.plugin.id.cmp(&b.plugin.id));
            Ok(Installed { id, digest })
        })
        .await
    }

    /// The installation keeps what it was given. Runs that have begun keep their component.
    pub async fn update(self: &Arc<Self>, id: &str, new: NewRelease) -> Result<Updated> {
        let registry = self.registry();
        let who = registry.plugin(id)?.who.clone();
        let old = registry.installation(&who).ok_or_else(|| is_bundled(id))?;
        // Its source may be broken, which is just when someone wants to stop watching it.
        if new.watch == Some(false) && new.source.is_none() && old.watch {
            self.change_permits(move |permits, _| installation_mut(permits, &who).map(|it| it.watch = false)).await?;
            return Ok(Updated { changed: false, digest: old.release.component, more: Vec::new() });
        }
        let (watch, asks_to_watch) = (new.watch.unwrap_or(old.watch && new.source.is_none()), new.watch == Some(true));
        let assumed = new.source.is_none().then(|| old.release.source.clone());
        let source = watchable(new.source.unwrap_or(old.release.source.clone()), watch)?;
        let candidate = self.examine(&source, new.digest.as_deref(), Some(&old.release)).await?;
        let name_of = |release: &Release| {
            let plugin = Plugin::new(who.clone(), release.clone());
            release.bundle.as_ref().map(|it| it.name.clone()).or_else(|| plugin.read().ok()?.1.map(|it| it.id.clone()))
        };
        check_bundle(&candidate.release, id, watch, &registry)?;
        if old.release.bundle.is_some() != candidate.release.bundle.is_some() {
            return Err(Code::Conflict
                .because("A component and a plugin in Claude Code's layout can't replace one another.")
                .hint("Remove this one first."));
        } else if let Some((old, new)) =
            name_of(&old.release).zip(name_of(&candidate.release)).filter(|(old, new)| old != new)
        {
            let error = Code::Conflict.because(format!("That is the plugin {new}, and {id} is the plugin {old}."));
            return Err(error.hint("Install it by itself, or remove this one first."));
        }
        self.adopt(candidate, move |permits, _, release| {
            let installation = installation_mut(permits, &who)?;
            if assumed.is_some_and(|it| it != installation.release.source) {
                return Err(moved_meanwhile(&who.id));
            }
            let plugin = |release: &Release| Plugin::new(who.clone(), release.clone());
            let (digest, more) = (release.component, wants_more(&plugin(&installation.release), &plugin(&release)));
            let changed = more.is_empty() && digest != installation.release.component;
            // The user may have ended the watch while this was being compiled.
            let watch = watch && (asks_to_watch || installation.watch);
            match more.is_empty() {
                true => (installation.release, installation.pending, installation.watch) = (release, None, watch),
                false => installation.pending = Some(release),
            }
            Ok(Updated { changed, digest, more })
        })
        .await
        .inspect(|_| self.let_go(old))
    }

    /// Takes or drops the update that waits, if it still is the one with this digest. Taking it grants nothing.
    pub async fn consent(self: &Arc<Self>, id: &str, digest: Digest, accept: bool) -> Result<()> {
        let who = self.registry().plugin(id)?.who.clone();
        let old = self.change_plugins(move |permits, registry| {
            let installation = installation_mut(permits, &who)?;
            let old = installation.clone();
            let other = || {
                Code::Conflict
                    .because(format!("No update of {} with that digest waits.", who.id))
                    .hint("Look at it again.")
            };
            let pending = installation.pending.take().filter(|it| it.component == digest).ok_or_else(other)?;
            if accept {
                installation.watch &= pending.source == old.release.source;
                installation.release = pending.clone();
                permits.reach.insert(who.installation.clone(), registry.in_use_by(&Plugin::new(who.clone(), pending)));
            }
            Ok(old)
        });
        old.await.map(|old| self.let_go(&old))
    }

    /// Takes along all that was given to it or allowed of it, so a plugin of the same name inherits nothing.
    pub async fn uninstall(self: &Arc<Self>, id: String) -> Result<()> {
        let engine = self.clone();
        // In a task of its own, so that no secret stays if the client goes away.
        tokio::spawn(async move { engine.erase_plugin(id).await }).await.map_err(Error::internal)?
    }

    async fn erase_plugin(self: &Arc<Self>, id: String) -> Result<()> {
        let old = self.change_plugins(move |permits, registry| {
            let old = installation_mut(permits, &registry.plugin(&id)?.who)?.clone();
            let is_its =
                |name: &str| registry.specialists.get(name).map_or(plugin_of(name) == id, |it| it.owner == old.plugin);
            permits.plugins.retain(|other| other.plugin != old.plugin);
            permits.grants.retain(|grant| grant.to.as_deref().is_none_or(|to| plugin_of(to) != id));
            // Another plugin's skill of that name may be under the same switch.
            let is_shared =
                |name: &str| registry.specialists.values().any(|it| it.owner != old.plugin && it.plain_id() == name);
            permits.switches.retain(|it| {
                is_shared(&it.calls.tool)
                    || (!is_its(&it.calls.tool) && !it.calls.within.as_deref().is_some_and(is_its))
            });
            permits.reach.remove(&old.plugin.installation);
            for reach in permits.reach.values_mut() {
                reach.tools.retain(|name| !is_its(name));
                reach.skills.retain(|name| !is_its(name));
                reach.secrets.retain(|name| name.split_once('/').is_none_or(|(owner, _)| owner != id));
            }
            Ok(old)
        });
        let old = old.await?;
        self.let_go(&old);
        let (engine, who) = (self.clone(), old.plugin.clone());
        blocking(move || match engine.folders_of(&who.installation) {
            none if none.is_empty() => Ok(()),
            homes => engine.set_aside(Belongings::files(SetAsideKind::ServerFiles, &who.id, homes)),
        })
        .await?;
        let mut stored = old.secrets.into_iter().filter(|(_, secret)| secret.source == SecretSource::Store);
        let vault = self.store.vault.clone();
        let forget =
            move || stored.try_for_each(|(name, it)| vault.forget(&old.plugin.installation, &name, &it.source));
        blocking(forget).await.map_err(crate::secrets::left_in_store)
    }

    /// Stores the component, and then lets `change` name it.
    async fn adopt<T: Send + 'static>(
        self: &Arc<Self>,
        candidate: Arc<Candidate>,
        change: impl FnOnce(&mut Permits, &Registry, Release) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (blobs, release) = (self.store.blobs.clone(), candidate.release.clone());
        let digest = blocking(move || blobs.put(&candidate.package.bytes)).await?;
        let changed = self.change_plugins(move |permits, registry| change(permits, registry, release)).await;
        self.store.blobs.named(digest);
        changed.inspect_err(|_| self.sweep_later())
    }

    /// Then forgets the servers that no plugin ships any more, even if the client goes away.
    async fn change_plugins<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Permits, &Registry) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.clone();
        let task = tokio::spawn(async move {
            let changed = engine
                .change_permits(move |permits, registry| Ok((change(permits, registry)?, registry.servers.clone())));
            let (value, mut servers) = changed.await?;
            let now = engine.registry();
            servers.retain(|it| is_no_longer_shipped(it, &now));
            if !servers.is_empty() {
                engine.forget_servers(servers).await?;
            }
            Ok(value)
        });
        task.await.map_err(Error::internal)?
    }

    fn let_go(self: &Arc<Self>, old: &Installation) {
        if self.registry().plugins.iter().all(|plugin| plugin.component() != old.release.component) {
            self.runtime.get().into_iter().flatten().for_each(|runtime| runtime.forget(old.release.component));
        }
        self.sweep_later();
    }
}

/// A release that can't be read may still hold it.
fn is_no_longer_shipped(server: &Server, now: &Registry) -> bool {
    let stock = now.installation(&server.owner).and_then(|it| now.shelves.of_bundle(it.release.component));
    server.origin == Origin::Plugin
        && now.servers.iter().all(|it| it.who != server.who)
        && stock.is_none_or(|it| it.trouble.is_none())
}

pub fn installation_mut<'a>(permits: &'a mut Permits, who: &PluginRef) -> Result<&'a mut Installation> {
    let missing = || {
        if who.is_bundled() {
            is_bundled(&who.id)
        } else {
            Code::NotFound.because(format!("{} has been removed.", who.id))
        }
    };
    permits.plugins.iter_mut().find(|it| it.plugin == *who).ok_or_else(missing)
}

fn moved_meanwhile(id: &str) -> Error {
    Code::Conflict.because(format!("{id} was updated from another source meanwhile.")).hint("Update it again.")
}

fn is_bundled(id: &str) -> Error {
    Code::Conflict
        .because(format!("{id} is part of Calzone."))
        .hint("You can switch its tools off, with: calzone plugin switch")
}

/// A source that is watched has its links resolved, so that it can be protected.
fn watchable(source: String, watch: bool) -> Result<String> {
    match Source::parse(&source)? {
        _ if !watch => Ok(source),
        Source::Local(path)
            if let Some(link) = watch::files(&path).iter().find(|file| **file != path && file.is_symlink()) =>
        {
            let error = Code::Invalid
                .because(format!("{} is a link, and what it leads to could not be protected.", link.display()));
            Err(error.hint("Put a copy there."))
        }
        Source::Local(path) => Ok(path.canonicalize().map_or(source, |path| path.display().to_string())),
        _ => Err(Code::Invalid.because("Only a file or folder on the server can be watched.")),
    }
}

fn check_bundle(release: &Release, id: &str, watch: bool, registry: &Registry) -> Result<()> {
    let Some(bundle) = &release.bundle else { return Ok(()) };
    if watch {
        return Err(Code::Invalid
            .because("Only a component can be watched.")
            .hint("Use calzone plugin update after each change."));
    }
    let is_its_own = |server: &str| server == id || registry.server(server).is_some_and(|it| it.owner.id == id);
    for server in bundle.servers.keys().filter(|it| !is_its_own(it)) {
        if registry.plugin(server).is_ok_and(|it| it.who != PluginRef::bundled(crate::servers::YIELDING_PLUGIN))
            || registry.server(server).is_some_and(|it| it.origin != Origin::Bundled)
        {
            let error = Code::Conflict
                .because(format!("Its MCP server {server} has the id of a plugin or server that is here already."));
            return Err(error.hint("Remove or rename that one first."));
        }
    }
    Ok(())
}

fn refuse_taken(id: &str, registry: &Registry) -> Result<()> {
    if registry.server(id).is_some_and(|it| it.origin != Origin::Bundled) {
        return Err(Code::Conflict
            .because(format!("There is already an MCP server {id}."))
            .hint("Give the plugin another id."));
    }
    match registry.plugin(id).is_ok() || calzone_catalog::BUNDLED.iter().any(|guest| guest.id == id) {
        true => Err(Code::Conflict.because(format!("There is already a plugin {id}.")).hint(format!(
            "If this is a new version of it, use: calzone plugin update {id}. If not, give it another id."
        ))),
        false => Ok(()),
    }
}
