//! The grants, plugins, skills and servers in force, as one snapshot that a change replaces.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use calzone_core::{
    Code, Description, Digest, Installation, Manifest, PluginReach, PluginRef, Release, Result, Rules, SecretSource,
    SkillSpec, WasiToolSpec, text,
};
use calzone_sandbox::files::Patterns;

use calzone_store::Permits;

use crate::servers::{Server, YIELDING_PLUGIN};
use crate::shelves::Shelves;
use crate::skills::Specialist;

pub struct Registry {
    pub permits: Permits,
    pub plugins: Vec<Arc<Plugin>>,
    pub shelves: Shelves,
    pub servers: Vec<Arc<Server>>,
    pub specialists: BTreeMap<String, Arc<Specialist>>,
    pub rules: Rules,
    pub patterns: Arc<Patterns>,
}

pub struct Plugin {
    pub who: PluginRef,
    pub release: Release,
    /// Read on first use, so that a start takes no longer with many plugins.
    read: OnceLock<Result<(Description, Option<Manifest>)>>,
}

impl Plugin {
    pub fn new(who: PluginRef, release: Release) -> Self {
        Self { who, release, read: OnceLock::new() }
    }

    pub fn component(&self) -> Digest {
        self.release.component
    }

    /// An error makes the plugin unavailable, and is the reason shown.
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

    /// Without one, a plugin may have whatever the user gives it. One that can't be read may have nothing.
    pub fn manifest(&self) -> Option<&Manifest> {
        static NOTHING: OnceLock<Manifest> = OnceLock::new();
        self.read().map_or(Some(NOTHING.get_or_init(Manifest::default)), |(_, manifest)| manifest)
    }

    /// A bundled plugin has, unless it holds only tools that see no files.
    pub fn has_the_agents_folders(&self) -> bool {
        self.who.is_bundled()
            && (self.skills().next().is_some() || self.tools().any(|(_, tool)| tool.files != calzone_core::Files::None))
    }

    /// Each with the name that callers use.
    pub fn tools(&self) -> impl Iterator<Item = (String, &WasiToolSpec)> {
        let tools = self.read().into_iter().flat_map(|(description, _)| &description.tools);
        tools.map(|tool| (format!("{}__{}", self.who.id, tool.name), tool))
    }

    /// Each with its id.
    pub fn skills(&self) -> impl Iterator<Item = (String, &SkillSpec)> {
        let skills = self.read().into_iter().flat_map(|(description, _)| &description.skills);
        skills.map(|skill| (skill_id(&self.who.id, &skill.name), skill))
    }
}

/// The skill that is named like its plugin goes by that name alone.
pub fn skill_id(plugin: &str, name: &str) -> String {
    if name == plugin { name.to_owned() } else { format!("{plugin}__{name}") }
}

/// The id of the plugin that a tool or skill belongs to.
pub fn plugin_of(name: &str) -> &str {
    name.split("__").next().unwrap_or_default()
}

impl Registry {
    /// Takes over from `earlier` what it has read already.
    pub fn new(permits: Permits, shelves: Shelves, earlier: Option<&Self>) -> Result<Self> {
        let bundled = calzone_catalog::BUNDLED.iter().filter_map(|guest| {
            let (manifest, description) = guest.plugin?;
            let release = Release {
                component: guest.digest,
                description: description.into(),
                manifest: Some(manifest.into()),
                ..Release::default()
            };
            Some((PluginRef::bundled(guest.id), release))
        });
        let installed = permits.plugins.iter().map(|it| (it.plugin.clone(), it.release.clone()));
        let plugin = |(who, release): (PluginRef, Release)| {
            let known = earlier.and_then(|it| it.installed_as(&who)).filter(|it| it.release == release);
            known.cloned().unwrap_or_else(|| Arc::new(Plugin::new(who, release)))
        };
        // A plugin that was installed before Calzone had one of its name keeps that name.
        let is_free = |(who, _): &(PluginRef, Release)| permits.plugins.iter().all(|it| it.plugin.id != who.id);
        let stays = |(who, _): &(PluginRef, Release)| {
            who.id != YIELDING_PLUGIN
                || shelves.all(&permits).flat_map(|(.., stock)| &stock.servers).all(|it| it.id != who.id)
        };
        let plugins = bundled.filter(is_free).filter(stays).chain(installed).map(plugin).collect();

        let rules = permits.rules.clone().unwrap_or_default();
        let mut patterns = match earlier.filter(|it| it.rules == rules) {
            Some(earlier) => earlier.patterns.without_paths(),
            None => Patterns::new(&rules)?,
        };
        std::env::home_dir().into_iter().for_each(|home| patterns.follow_links_in(&home));
        for installation in &permits.plugins {
            let file = |source: &SecretSource| {
                if let SecretSource::File { path } = source { Some(path.clone()) } else { None }
            };
            patterns.hidden.paths.extend(installation.secrets.values().filter_map(|secret| file(&secret.source)));
            // Whoever could write there could run code of their own with this plugin's reach.
            patterns.protected.paths.extend(installation.watch.then(|| installation.release.source.clone()));
        }
        patterns.protected.paths.extend(shelves.own.set_up.iter().cloned());
        let mut registry = Self {
            permits,
            plugins,
            shelves,
            servers: Vec::new(),
            specialists: BTreeMap::new(),
            rules,
            patterns: Arc::new(patterns),
        };
        registry.servers = registry.gather_servers(earlier);
        registry.specialists = registry.gather_specialists();
        Ok(registry)
    }

    pub fn plugin(&self, id: &str) -> Result<&Arc<Plugin>> {
        let missing = || {
            Code::NotFound
                .because(format!("There is no plugin {}.", text::line(id, 100)))
                .hint("List them with: calzone plugin list")
        };
        self.plugins.iter().find(|plugin| plugin.who.id == id).ok_or_else(missing)
    }

    /// Absent once that installation is removed, whatever has its name now.
    pub fn installed_as(&self, who: &PluginRef) -> Option<&Arc<Plugin>> {
        self.plugins.iter().find(|plugin| plugin.who == *who)
    }

    /// Absent for a bundled plugin.
    pub fn installation(&self, who: &PluginRef) -> Option<&Installation> {
        self.permits.plugins.iter().find(|it| it.plugin == *who)
    }

    /// What the user gave it, whatever it declared.
    pub fn given(&self, who: &PluginRef) -> &PluginReach {
        static NOTHING: OnceLock<PluginReach> = OnceLock::new();
        self.permits.reach.get(&who.installation).unwrap_or_else(|| NOTHING.get_or_init(PluginReach::default))
    }

    pub fn tool(&self, name: &str) -> Result<&WasiToolSpec> {
        let found =
            self.plugin(plugin_of(name)).ok().and_then(|plugin| plugin.tools().find(|(other, _)| other == name));
        let missing = || {
            Code::NotFound
                .because(format!("No plugin has a tool {}.", text::line(name, 200)))
                .hint("List the tools with: calzone plugin list")
        };
        found.map(|(_, tool)| tool).ok_or_else(missing)
    }
}
