//! Plugins and skills as clients see them.

use calzone_core::{Description, Digest, Error, InstallationId, Manifest, PluginReach, PluginRef, Result, Switch};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::examine::{Candidate, wants_more};
use crate::Engine;
use crate::registry::{Plugin, Registry, plugin_of};
use crate::secrets::SecretView;

/// One release of a plugin. But for its digest and imports, all of it is the plugin's own word.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Inspection {
    pub id: String,
    pub digest: Digest,
    /// Empty for a bundled plugin.
    pub source: String,
    /// Without one, it declares nothing, and may have whatever it is given.
    pub manifest: Option<Manifest>,
    /// Its tools and skills, and the functions that are skipped.
    pub contents: Description,
    /// The interfaces that the component really imports. Empty for a bundled plugin.
    pub imports: Vec<String>,
    /// Present if it is not installed and another release has its id: what it wants beyond that one.
    pub more: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PluginView {
    #[serde(flatten)]
    pub release: Inspection,
    pub bundled: bool,
    /// By the names that callers use.
    pub tools: Vec<String>,
    pub skills: Vec<String>,
    /// A bundled plugin has the main agent's folders as well.
    pub reach: PluginReach,
    pub secrets: Vec<SecretView>,
    /// Those of its tools and skills.
    pub switches: Vec<Switch>,
    /// It is reloaded when its source changes.
    pub watch: bool,
    /// An update that waits for consent.
    pub pending: Option<Inspection>,
    /// Why it is unavailable, or why its last reload failed.
    pub trouble: Option<Error>,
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

fn inspection(plugin: &Plugin, beside: Option<&Plugin>) -> Inspection {
    let (contents, manifest) =
        plugin.read().map(|(contents, manifest)| (contents.clone(), manifest.cloned())).unwrap_or_default();
    Inspection {
        id: plugin.who.id.clone(),
        digest: plugin.component(),
        source: plugin.release.source.clone(),
        manifest,
        contents,
        imports: plugin.release.imports.clone(),
        more: beside.map(|old| wants_more(old, plugin)),
    }
}

impl Registry {
    pub(super) fn inspection(&self, id: String, candidate: &Candidate) -> Result<Inspection> {
        let plugin = Plugin::new(PluginRef { id, installation: InstallationId::random() }, candidate.release.clone());
        plugin.read()?;
        Ok(inspection(&plugin, self.plugin(&plugin.who.id).ok().map(|it| &**it)))
    }
}

impl Engine {
    pub fn plugins(&self) -> Vec<PluginView> {
        let registry = self.registry();
        let view = |plugin: &Plugin| {
            let (who, installation) = (&plugin.who, registry.installation(&plugin.who));
            let pending =
                installation.and_then(|it| it.pending.clone()).map(|release| Plugin::new(who.clone(), release));
            let watch = installation.is_some_and(|it| it.watch);
            PluginView {
                release: inspection(plugin, None),
                bundled: who.is_bundled(),
                tools: plugin.tools().map(|(name, _)| name).collect(),
                skills: plugin.skills().map(|(id, _)| id).collect(),
                reach: registry.given(who).clone(),
                secrets: registry.secret_views(who),
                switches: registry
                    .permits
                    .switches
                    .iter()
                    .filter(|it| plugin_of(&it.calls.tool) == who.id)
                    .cloned()
                    .collect(),
                watch,
                pending: pending.map(|pending| inspection(&pending, Some(plugin))),
                trouble: plugin
                    .read()
                    .err()
                    .or_else(|| self.workbench.troubles.lock().get(&who.installation).filter(|_| watch).cloned()),
            }
        };
        registry.plugins.iter().map(|plugin| view(plugin)).collect()
    }

    pub fn skills(&self) -> Vec<SkillView> {
        let (registry, mut views) = (self.registry(), Vec::new());
        for plugin in &registry.plugins {
            if let Err(error) = plugin.read() {
                let (id, reason) = (plugin.who.id.clone(), Some(error.to_string()));
                views.push(SkillView { id, description: String::new(), ready: false, reason, schema: Value::Null });
            }
            for (id, skill) in plugin.skills() {
                let is_off = registry.mode(&id, std::iter::empty()) == Some(calzone_core::Mode::Off);
                let reason = is_off.then(|| "It is switched off.".to_owned());
                views.push(SkillView {
                    id,
                    description: skill.description.clone(),
                    ready: !is_off,
                    reason,
                    schema: skill.schema.clone(),
                });
            }
        }
        views
    }
}
