//! Plugins as clients see them.

use calzone_core::{
    Bundle, Description, Digest, Error, InstallationId, Manifest, PluginReach, PluginRef, Result, Switch,
};
use calzone_registry::{Plugin, Registry, has_agent_access, plugin_of};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Plugins;
use super::examine::{Candidate, wants_more};
use crate::secrets::SecretView;
use crate::secrets::secret_views;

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
    /// Present for a plugin in Claude Code's layout, which has these in place of a component.
    pub bundle: Option<Bundle>,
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
    pub has_the_agents_folders: bool,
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

fn inspection(plugin: &Plugin, beside: Option<&Plugin>) -> Inspection {
    let (contents, manifest) =
        plugin.read().map(|(contents, manifest)| (contents.clone(), manifest.cloned())).unwrap_or_default();
    Inspection {
        id: plugin.who.id.clone(),
        digest: plugin.component(),
        source: plugin.release.source.clone(),
        manifest,
        contents,
        bundle: plugin.release.bundle.clone(),
        imports: plugin.release.imports.clone(),
        more: beside.map(|old| wants_more(old, plugin)),
    }
}

impl Plugins {
    pub async fn plugins(self: &std::sync::Arc<Self>) -> Result<Vec<PluginView>> {
        let this = self.clone();
        calzone_sandbox::blocking(move || Ok(this.plugin_views())).await
    }

    fn plugin_views(&self) -> Vec<PluginView> {
        let registry = self.registry.current();
        let view = |plugin: &Plugin| {
            let who = &plugin.who;
            let installation = registry.installation(&plugin.who);
            let pending =
                installation.and_then(|it| it.pending.clone()).map(|release| Plugin::new(who.clone(), release));
            let watch = installation.is_some_and(|it| it.watch);
            let specialists = registry.specialists.values().filter(|it| it.owner == *who && !it.is_retired);
            PluginView {
                release: inspection(plugin, None),
                bundled: who.is_bundled(),
                tools: plugin.tools().map(|(name, _)| name).collect(),
                skills: plugin.skills().map(|(id, _)| id).chain(specialists.map(|it| it.id.clone())).collect(),
                has_the_agents_folders: has_agent_access(who),
                reach: registry.given(who).clone(),
                secrets: secret_views(&registry, who, &self.data.store.vault),
                switches: registry
                    .config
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
                    .or_else(|| registry.sources.of_bundle(plugin.component())?.trouble.clone())
                    .or_else(|| self.workbench.troubles.lock().get(&who.installation).filter(|_| watch).cloned()),
            }
        };
        registry.plugins.iter().map(|plugin| view(plugin)).collect()
    }
}

pub(super) fn inspect_candidate(registry: &Registry, id: String, candidate: &Candidate) -> Result<Inspection> {
    let plugin = Plugin::new(PluginRef { id, installation: InstallationId::random() }, candidate.release.clone());
    plugin.read()?;
    Ok(inspection(&plugin, registry.plugin(&plugin.who.id).ok().map(|it| &**it)))
}
