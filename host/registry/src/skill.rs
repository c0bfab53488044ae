//! Skills of both kinds: what each declares, and who may start it.

use std::path::Path;
use std::sync::Arc;

use calzone_catalog::skill::EVERYONES;
use calzone_catalog::skill_dir::{Found, scripts_in};
use calzone_core::manifest::{key_matches, stricter};
use calzone_core::tool_names::RUN_SCRIPT;
use calzone_core::{
    Access, DecisionKind, Digest, Folder, PluginRef, Principal, Result, SkillFile, SkillSpec, err, text,
};

use crate::plugin::{Plugin, plugin_of};
use crate::sources::Origin;

/// A skill that a model carries out.
pub struct Specialist {
    pub id: String,
    pub origin: Origin,
    /// The plugin that ships the skill, or else the host.
    pub owner: PluginRef,
    pub found: Arc<Found>,
    /// The skills that an agent lists, each by the id that it uses for it.
    pub mounted: Vec<(String, Option<Arc<Found>>)>,
    /// The plugin's whole folder, if the skill's instructions refer to it.
    pub plugin_root: Option<Folder>,
    /// The MCP server for which this specialist was generated.
    pub server: Option<PluginRef>,
    /// Whether a skill now names that server. If so, this specialist only finishes the work that it had begun.
    pub is_retired: bool,
}

#[derive(Clone, Copy)]
pub enum Skill<'a> {
    Component(&'a Arc<Plugin>, &'a SkillSpec),
    Specialist(&'a Arc<Specialist>),
}

impl Skill<'_> {
    pub fn owner(&self) -> &PluginRef {
        match self {
            Self::Component(plugin, _) => &plugin.who,
            Self::Specialist(specialist) => specialist.server.as_ref().unwrap_or(&specialist.owner),
        }
    }

    /// Fails if the skill's file forbids this caller to start it.
    pub fn admit(&self, id: &str, caller: &Principal) -> Result<()> {
        let Self::Specialist(specialist) = self else { return Ok(()) };
        match (specialist.file(), caller) {
            (Ok(file), Principal::User) if file.is_closed_to_the_user => {
                Err(err!(Denied, "Only the agent can start the skill {id}, since its file says user-invocable: false.")
                    .hint("Ask the agent for the work."))
            }
            (Ok(file), other) if file.is_closed_to_models && *other != Principal::User => Err(err!(
                Denied,
                "Only the user can start the skill {id}, since its file says disable-model-invocation."
            )
            .hint("Tell the user that it is there.")),
            _ => Ok(()),
        }
    }

    /// Returns the digest that an approval to start the skill is tied to.
    pub fn digest(&self) -> Digest {
        match self {
            Self::Component(plugin, _) => plugin.component(),
            Self::Specialist(specialist) => Digest::of(format!("{} {}", self.owner().installation, specialist.id)),
        }
    }
}

impl Specialist {
    pub fn file(&self) -> Result<&SkillFile> {
        self.found.read.as_ref().map_err(Clone::clone)
    }

    pub fn declares(&self, tool: &str) -> bool {
        let is_everyones = EVERYONES.contains(&tool) || (tool == RUN_SCRIPT && !self.folders().is_empty());
        let names = |keys: &[String]| keys.iter().any(|key| key_matches(key, tool));
        self.file().is_ok_and(|file| (is_everyones || names(&file.tools)) && !names(&file.forbidden))
    }

    /// Fails unless the specialist's own file and those of the skills that it lists can be read.
    pub fn is_whole(&self) -> Result<()> {
        for (id, found) in &self.mounted {
            let missing = || err!(NotFound, "It lists the skill {}, which is not here.", text::line(id, 100));
            found.as_ref().ok_or_else(missing)?.read.as_ref().map_err(Clone::clone)?;
        }
        self.file().map(drop)
    }

    /// Returns the id that the specialist would have if nothing else had taken it.
    pub fn plain_id(&self) -> &str {
        self.server.as_ref().map_or(&self.found.id, |who| &who.id)
    }

    /// Returns the decisions that the user may make about a call to this tool, or nothing if no rule asks.
    pub fn interrupts(&self, tool: &str) -> Option<Vec<DecisionKind>> {
        let mounted = self.mounted.iter().filter_map(|(_, found)| found.as_ref());
        let rules = mounted.chain([&self.found]).flat_map(|found| &found.read).flat_map(|file| &file.rules);
        let matching = rules.filter(|rule| key_matches(&rule.tool, tool));
        matching.map(|rule| rule.interrupt.decisions().map(<[_]>::to_vec)).fold(None, stricter)
    }

    /// Returns the folders that the specialist sees under `/skills`.
    pub fn folders(&self) -> Vec<Folder> {
        let mounted = self.mounted.iter().filter_map(|(id, found)| Some((id, found.as_ref()?)));
        let folder = |(id, found): (&String, &Arc<Found>)| {
            let path = found.folder.as_ref()?.to_str()?.to_owned();
            Some(Folder { name: id.clone(), path, access: Access::Read, ask: false })
        };
        let all = [(&self.found.id, &self.found)].into_iter().chain(mounted);
        all.filter_map(folder).chain(self.plugin_root.clone()).collect()
    }

    /// Returns the ids of the servers and plugins whose tools the specialist declares.
    pub fn depends_on(&self) -> Vec<&str> {
        let keys = self.found.read.iter().flat_map(|file| &file.tools).filter(|key| key.contains("__"));
        let mut ids: Vec<&str> = keys.map(|key| plugin_of(key)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Returns the paths of the specialist's scripts under `/skills`. This function blocks.
    pub fn scripts(&self) -> Vec<String> {
        let in_folder = |folder: Folder| {
            scripts_in(Path::new(&folder.path)).into_iter().map(move |it| format!("/skills/{}/{it}", folder.name))
        };
        self.folders().into_iter().flat_map(in_folder).collect()
    }
}
