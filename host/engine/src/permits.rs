//! The only ways in which reach widens: the user grants a folder, or installs a plugin and gives it some.

use std::sync::Arc;

use calzone_core::{
    Access, Code, Description, Digest, Error, Folder, Grant, Installation, InstallationId, PluginReach, PluginRef,
    Result, limits, text,
};
use calzone_sandbox::blocking;
use calzone_sandbox::files::HostFolder;
use calzone_store::Permits;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::Engine;
use crate::registry::{Registry, plugin_of};

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGrant {
    /// On the server: absolute, or starting with `~`.
    pub path: String,
    /// By default the folder's own name.
    pub name: Option<String>,
    pub access: Access,
    /// Every change needs approval.
    pub ask: Option<bool>,
    /// The id of the one plugin that it is for.
    pub to: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PluginView {
    pub id: String,
    pub bundled: bool,
    pub digest: Digest,
    pub tools: Vec<String>,
    pub skills: Vec<String>,
    /// A bundled plugin has the main agent's reach as well.
    pub reach: PluginReach,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SkillView {
    pub id: String,
    pub description: String,
    pub ready: bool,
    /// Why it is not ready.
    pub reason: Option<String>,
    /// Of its input.
    pub schema: Value,
}

impl Engine {
    pub fn grants(&self) -> Vec<Grant> {
        self.registry().permits.grants.clone()
    }

    /// The folders in one of the server's, to choose one to grant.
    pub async fn browse(&self, path: String) -> Result<HostFolder> {
        let disk = self.disk.clone();
        blocking(move || disk.browse(&path)).await
    }

    /// Granting a folder again changes its grant.
    pub async fn grant(self: &Arc<Self>, NewGrant { path, name, access, ask, to }: NewGrant) -> Result<Grant> {
        let disk = self.disk.clone();
        let path = blocking(move || disk.grantable(&path)).await?;
        self.change_permits(move |permits, registry| {
            let holder = to.as_deref().map(|id| registry.plugin(id)).transpose()?;
            let is_same = |grant: &Grant| grant.folder.path == path && grant.to == to;
            let name = match (name, permits.grants.iter().find(|grant| is_same(grant))) {
                (Some(name), _) => checked_name(name)?,
                (None, Some(same)) => same.folder.name.clone(),
                (None, None) => free_name(&path, &permits.grants),
            };
            if let Some(other) = permits.grants.iter().find(|grant| grant.folder.name == name && !is_same(grant)) {
                let error = Code::Conflict
                    .because(format!("The name {name} is taken by another grant, of {}.", other.folder.path));
                return Err(error.hint("Choose another name, or remove that grant."));
            }
            if let Some(plugin) = holder {
                permits.reach.entry(plugin.who.installation.clone()).or_default().folders.insert(name.clone(), access);
            }
            let grant = Grant { folder: Folder { name, path, access, ask: ask.unwrap_or(false) }, to };
            permits.grants.retain(|other| other.folder.name != grant.folder.name);
            permits.grants.push(grant.clone());
            permits.grants.sort_by(|a, b| a.folder.name.cmp(&b.folder.name));
            Ok(grant)
        })
        .await
    }

    pub async fn revoke(self: &Arc<Self>, name: String) -> Result<()> {
        self.change_permits(move |permits, _| {
            find_grant(permits, &name)?;
            permits.grants.retain(|grant| grant.folder.name != name);
            Ok(())
        })
        .await
    }

    pub fn plugins(&self) -> Vec<PluginView> {
        let registry = self.registry();
        let views = registry.plugins.iter().map(|plugin| PluginView {
            id: plugin.who.id.clone(),
            bundled: plugin.who.is_bundled(),
            digest: plugin.component,
            tools: plugin.tools().map(|(name, _)| name).collect(),
            skills: plugin.skills().map(|(id, _)| id).collect(),
            reach: registry.permits.reach.get(&plugin.who.installation).cloned().unwrap_or_default(),
        });
        views.collect()
    }

    pub fn skills(&self) -> Vec<SkillView> {
        let mut views = Vec::new();
        for plugin in &self.registry().plugins {
            if let Err(error) = &plugin.description {
                let (id, reason) = (plugin.who.id.clone(), Some(error.to_string()));
                views.push(SkillView { id, description: String::new(), ready: false, reason, schema: Value::Null });
            }
            for (id, skill) in plugin.skills() {
                views.push(SkillView {
                    id,
                    description: skill.description.clone(),
                    ready: true,
                    reason: None,
                    schema: skill.schema.clone(),
                });
            }
        }
        views
    }

    /// Installs a component with no reach, and gives its id.
    pub async fn install(self: &Arc<Self>, source: String) -> Result<String> {
        let (id, bytes) = blocking(move || calzone_catalog::read_component(&source)).await?;
        refuse_taken(&id, &self.registry())?;
        let (runtime, component, copy) = (self.runtime()?, Digest::of(&bytes), bytes.clone());
        let description = runtime.describe(&runtime.load(component, || Ok(copy)).await?).await?;
        let Description { tools, skills } = Description::parse(&description)?;
        let blobs = self.store.blobs.clone();
        blocking(move || {
            let mut schemas = tools.iter().map(|tool| &tool.schema).chain(skills.iter().map(|skill| &skill.schema));
            schemas.try_for_each(|schema| crate::tools::validator(schema).map(drop))?;
            blobs.put(&bytes)
        })
        .await?;
        self.change_permits(move |permits, registry| {
            refuse_taken(&id, registry)?;
            let plugin = PluginRef { id: id.clone(), installation: InstallationId::random() };
            permits.plugins.push(Installation { plugin, component, description });
            permits.plugins.sort_by(|a, b| a.plugin.id.cmp(&b.plugin.id));
            Ok(id)
        })
        .await
    }

    /// Takes along all that was given to it or allowed of it, so a plugin of the same name inherits nothing.
    pub async fn uninstall(self: &Arc<Self>, id: String) -> Result<()> {
        self.change_permits(move |permits, registry| {
            let plugin = installed(registry, &id)?;
            permits.plugins.retain(|other| other.plugin != *plugin);
            permits.grants.retain(|grant| grant.to.as_ref() != Some(&id));
            permits.reach.remove(&plugin.installation);
            for reach in permits.reach.values_mut() {
                reach.tools.retain(|name| plugin_of(name) != id);
                reach.skills.retain(|name| plugin_of(name) != id);
            }
            Ok(())
        })
        .await
    }

    pub async fn set_reach(self: &Arc<Self>, id: String, mut reach: PluginReach) -> Result<()> {
        reach.tools.retain(|name| !crate::tools::is_builtin(name));
        self.change_permits(move |permits, registry| {
            let plugin = installed(registry, &id)?;
            for (name, access) in &reach.folders {
                let grant = find_grant(permits, name)?;
                if grant.to.as_ref().is_some_and(|other| *other != id) {
                    return Err(Code::Conflict.because(format!("The grant {name} is for another plugin only.")));
                }
                if *access > grant.folder.access {
                    return Err(Code::Conflict
                        .because(format!("The grant {name} is read-only."))
                        .hint("Grant it again with write access first."));
                }
            }
            reach.skills.iter().try_for_each(|skill| registry.skill(skill).map(drop))?;
            let exists =
                |name: &&String| registry.plugins.iter().flat_map(|it| it.tools()).any(|(other, _)| other == **name);
            if let Some(name) = reach.tools.iter().find(|name| !exists(name)) {
                return Err(Code::NotFound.because(format!("No plugin has a tool {}.", text::line(name, 200))));
            }
            permits.reach.insert(plugin.installation.clone(), reach);
            Ok(())
        })
        .await
    }

    /// In a task of its own, so that the disk and the registry agree even if the client goes away.
    async fn change_permits<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Permits, &Registry) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.clone();
        let task = tokio::spawn(async move {
            let _turn = engine.changing_permits.lock().await;
            let registry = engine.registry();
            let mut permits = registry.permits.clone();
            let value = change(&mut permits, &registry)?;
            // A later grant under the name of a revoked one must not fall to whoever had that.
            for reach in permits.reach.values_mut() {
                reach.folders.retain(|name, _| permits.grants.iter().any(|grant| grant.folder.name == *name));
            }
            engine.store.set_permits(permits.clone()).await?;
            *engine.registry.write() = Arc::new(Registry::new(permits));
            Ok(value)
        });
        task.await.map_err(Error::internal)?
    }
}

fn find_grant<'a>(permits: &'a Permits, name: &str) -> Result<&'a Grant> {
    let missing = || {
        Code::NotFound
            .because(format!("There is no grant {}.", text::line(name, 100)))
            .hint("List them with: calzone grant list")
    };
    permits.grants.iter().find(|grant| grant.folder.name == name).ok_or_else(missing)
}

fn installed<'a>(registry: &'a Registry, id: &str) -> Result<&'a PluginRef> {
    let plugin = &registry.plugin(id)?.who;
    match plugin.is_bundled() {
        true => Err(Code::Conflict.because(format!("{id} is part of Calzone, and has the main agent's reach."))),
        false => Ok(plugin),
    }
}

fn refuse_taken(id: &str, registry: &Registry) -> Result<()> {
    match registry.plugin(id).is_ok() || calzone_catalog::BUNDLED.iter().any(|guest| guest.id == id) {
        true => Err(Code::Conflict
            .because(format!("There is already a plugin {id}."))
            .hint("Remove it first, or rename the file.")),
        false => Ok(()),
    }
}

fn checked_name(name: String) -> Result<String> {
    let odd = name.trim() != name
        || matches!(&*name, "" | "." | "..")
        || name.contains(|it: char| it == '/' || it.is_control());
    if odd || name.chars().count() > limits::NAME_CHARS {
        let rule =
            format!("A grant's name is one folder name of 1 to {} characters, without a slash.", limits::NAME_CHARS);
        return Err(Code::Invalid.because(rule));
    }
    Ok(name)
}

/// The folder's own name, with a number if another grant has that.
fn free_name(path: &str, grants: &[Grant]) -> String {
    let own = text::head(path.rsplit('/').next().unwrap_or_default(), limits::NAME_CHARS - 4);
    let base = checked_name(own.trim().to_owned()).unwrap_or_else(|_| "folder".into());
    let mut names = std::iter::once(base.clone()).chain((2..).map(|number: u32| format!("{base}-{number}")));
    names.find(|name| grants.iter().all(|grant| grant.folder.name != *name)).unwrap_or_default()
}
