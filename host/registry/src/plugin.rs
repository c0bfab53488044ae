//! One plugin, bundled or installed, and the names of its tools and skills.

use std::sync::OnceLock;

use calzone_core::{Description, Digest, Manifest, PluginRef, Release, Result, SkillSpec, WasiToolSpec};

pub struct Plugin {
    pub who: PluginRef,
    pub release: Release,
    /// The description and manifest are parsed on first use, so that many plugins don't slow the start.
    read: OnceLock<Result<(Description, Option<Manifest>)>>,
}

impl Plugin {
    pub fn new(who: PluginRef, release: Release) -> Self {
        Self { who, release, read: OnceLock::new() }
    }

    pub fn component(&self) -> Digest {
        self.release.component
    }

    /// Returns the description and manifest. An error makes the plugin unavailable, and is shown as the reason.
    pub fn read(&self) -> Result<(&Description, Option<&Manifest>)> {
        let read = self.read.get_or_init(|| {
            let Release { description, manifest, .. } = &self.release;
            let manifest = manifest.as_deref().map(|text| match self.who.is_bundled() {
                true => calzone_catalog::from_toml(&self.who.id, text.as_bytes()),
                false => Manifest::parse(text),
            });
            Ok((Description::parse(description)?, manifest.transpose()?))
        });
        read.as_ref().map(|(description, manifest)| (description, manifest.as_ref())).map_err(Clone::clone)
    }

    /// A plugin with no manifest may have whatever the user gives it. An unreadable plugin gets an empty manifest.
    pub fn manifest(&self) -> Option<&Manifest> {
        static NOTHING: OnceLock<Manifest> = OnceLock::new();
        self.read().map_or(Some(NOTHING.get_or_init(Manifest::default)), |(_, manifest)| manifest)
    }

    /// Returns each tool with the name that callers use.
    pub fn tools(&self) -> impl Iterator<Item = (String, &WasiToolSpec)> {
        let tools = self.read().into_iter().flat_map(|(description, _)| &description.tools);
        tools.map(|tool| (format!("{}__{}", self.who.id, tool.name), tool))
    }

    /// Returns each skill with its id.
    pub fn skills(&self) -> impl Iterator<Item = (String, &SkillSpec)> {
        let skills = self.read().into_iter().flat_map(|(description, _)| &description.skills);
        skills.map(|skill| (skill_id(&self.who.id, &skill.name), skill))
    }
}

/// The skill that is named like its plugin goes by that name alone.
pub fn skill_id(plugin: &str, name: &str) -> String {
    if name == plugin { name.to_owned() } else { format!("{plugin}__{name}") }
}

/// Returns the id of the plugin that a tool or skill belongs to.
pub fn plugin_of(name: &str) -> &str {
    name.split("__").next().unwrap_or_default()
}

/// Whether this plugin works with the main agent's folders, and passes its caller's access on to what it calls. Any
/// other has only what the user gave it. Shipping with Calzone is not enough: a bundled plugin must be declared so.
pub fn has_agent_access(who: &PluginRef) -> bool {
    let is_declared = || calzone_catalog::BUNDLED.iter().any(|it| it.id == who.id && it.has_agent_access);
    who.is_bundled() && (who.id == calzone_core::manifest::SELF || is_declared())
}
