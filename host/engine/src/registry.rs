//! The grants and plugins in force, as one snapshot that a change replaces.

use std::sync::Arc;

use calzone_core::{
    Allowed, Code, Description, Digest, Folder, PluginReach, PluginRef, Reach, Result, SkillSpec, WasiToolSpec,
    lies_within, text,
};
use calzone_store::Permits;

pub struct Registry {
    pub permits: Permits,
    pub plugins: Vec<Arc<Plugin>>,
}

pub struct Plugin {
    pub who: PluginRef,
    pub component: Digest,
    /// An error makes the plugin unavailable, and is the reason shown.
    pub description: Result<Description>,
}

impl Plugin {
    /// Each with the name that callers use.
    pub fn tools(&self) -> impl Iterator<Item = (String, &WasiToolSpec)> {
        let tools = self.description.iter().flat_map(|description| &description.tools);
        tools.map(|tool| (format!("{}__{}", self.who.id, tool.name), tool))
    }

    /// Each with its id. The skill that is named like its plugin goes by that name alone.
    pub fn skills(&self) -> impl Iterator<Item = (String, &SkillSpec)> {
        let skills = self.description.iter().flat_map(|description| &description.skills);
        skills.map(|skill| match skill.name == self.who.id {
            true => (skill.name.clone(), skill),
            false => (format!("{}__{}", self.who.id, skill.name), skill),
        })
    }
}

/// The id of the plugin that a tool or skill belongs to.
pub fn plugin_of(name: &str) -> &str {
    name.split("__").next().unwrap_or_default()
}

impl Registry {
    pub fn new(permits: Permits) -> Self {
        let bundled = calzone_catalog::BUNDLED.iter().filter_map(|guest| {
            let description = guest.description?;
            Some((PluginRef::bundled(guest.id), guest.digest(), description))
        });
        let installed = permits.plugins.iter().map(|it| (it.plugin.clone(), it.component, &*it.description));
        let plugin =
            |(who, component, json)| Arc::new(Plugin { who, component, description: Description::parse(json) });
        let plugins = bundled.chain(installed).map(plugin).collect();
        Self { permits, plugins }
    }

    pub fn plugin(&self, id: &str) -> Result<&Arc<Plugin>> {
        let missing = || {
            Code::NotFound
                .because(format!("There is no plugin {}.", text::line(id, 100)))
                .hint("List them with: calzone plugin list")
        };
        self.plugins.iter().find(|plugin| plugin.who.id == id).ok_or_else(missing)
    }

    pub fn skill(&self, id: &str) -> Result<(&Arc<Plugin>, &SkillSpec)> {
        if let Ok(plugin) = self.plugin(plugin_of(id)) {
            plugin.description.as_ref().map_err(Clone::clone)?;
            if let Some((_, skill)) = plugin.skills().find(|(other, _)| other == id) {
                return Ok((plugin, skill));
            }
        }
        let known: Vec<String> = self.plugins.iter().flat_map(|plugin| plugin.skills()).map(|(id, _)| id).collect();
        let error = Code::NotFound.because(format!("There is no skill {}.", text::line(id, 100)));
        Err(error.hint(format!("The skills are: {}.", known.join(", "))))
    }

    /// What the user granted the main agent.
    pub fn main_reach(&self) -> Reach {
        let shared = self.permits.grants.iter().filter(|grant| grant.to.is_none());
        Reach {
            folders: shared.map(|grant| grant.folder.clone()).collect(),
            rules: Vec::new(),
            tools: Allowed::All,
            skills: Allowed::All,
            model: true,
        }
    }

    /// What the user granted a plugin. A bundled one has the main agent's reach as well.
    pub fn reach_of(&self, plugin: &PluginRef) -> Reach {
        let given = self.permits.reach.get(&plugin.installation).cloned().unwrap_or_default();
        let PluginReach { folders, tools, skills, model } = given;
        let mut main = self.main_reach();
        let own: Vec<(Folder, bool)> = (self.permits.grants.iter())
            .filter_map(|grant| {
                let access = grant.folder.access.min(*folders.get(&grant.folder.name)?);
                Some((Folder { access, ..grant.folder.clone() }, grant.to.is_none()))
            })
            .collect();
        if plugin.is_bundled() {
            main.folders.extend(own.into_iter().filter(|(_, shared)| !shared).map(|(folder, _)| folder));
            return main;
        }
        // A folder that is shared with the main agent comes with the rules in and around it.
        let overlaps = |a: &Folder, b: &Folder| lies_within(&a.path, &b.path) || lies_within(&b.path, &a.path);
        main.folders.retain(|rule| own.iter().any(|(folder, shared)| *shared && overlaps(rule, folder)));
        Reach {
            folders: own.into_iter().map(|(folder, _)| folder).collect(),
            rules: main.folders,
            tools: Allowed::Only(tools),
            skills: Allowed::Only(skills),
            model,
        }
    }
}
