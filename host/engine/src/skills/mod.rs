//! Which skill has each id, and whether it can run.

mod editing;
mod finding;
mod readiness;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use calzone_catalog::shelf::Found;
use calzone_catalog::skill::FILE_TOOLS;
use calzone_core::manifest::{key_matches, stricter};
use calzone_core::{
    Access, Code, DecisionKind, Digest, Folder, PluginRef, Result, Sight, SkillFile, SkillForm, SkillSpec, text,
};

pub use self::editing::{Draft, Imported, NewSkill, Wish};
pub use self::readiness::Readiness;
pub use self::views::{SkillDetail, SkillView, ToolChoice};
use crate::registry::{Plugin, Registry, plugin_of};
use crate::servers::Server;
use crate::shelves::Origin;
use crate::tools::RUN_SCRIPT;

/// A skill that a model carries out.
pub struct Specialist {
    pub id: String,
    pub origin: Origin,
    /// Its plugin, or else the host.
    pub owner: PluginRef,
    pub found: Arc<Found>,
    /// The skills that an agent lists, each by the id that it uses for it.
    pub mounted: Vec<(String, Option<Arc<Found>>)>,
    /// The server that it stands for.
    pub server: Option<PluginRef>,
    /// A skill has come to name that server, so this only finishes the work that it had begun.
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

    /// What an approval to start it belongs to.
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
        let is_everyones = FILE_TOOLS.contains(&tool) || (tool == RUN_SCRIPT && !self.folders().is_empty());
        self.file().is_ok_and(|file| is_everyones || file.tools.iter().any(|key| key_matches(key, tool)))
    }

    /// What the user may decide about a call to this tool. Absent if no rule asks.
    pub fn interrupts(&self, tool: &str) -> Option<Vec<DecisionKind>> {
        let mounted = self.mounted.iter().filter_map(|(_, found)| found.as_ref());
        let rules = mounted.chain([&self.found]).flat_map(|found| &found.read).flat_map(|file| &file.rules);
        rules
            .filter(|rule| key_matches(&rule.tool, tool))
            .map(|rule| rule.interrupt.decisions().map(<[_]>::to_vec))
            .fold(None, stricter)
    }

    /// What it sees under `/skills`.
    pub fn folders(&self) -> Vec<Folder> {
        let mounted = self.mounted.iter().filter_map(|(id, found)| Some((id, found.as_ref()?)));
        let folder = |(id, found): (&String, &Arc<Found>)| {
            Some(Folder {
                name: id.clone(),
                path: found.folder.as_ref()?.to_str()?.to_owned(),
                access: Access::Read,
                ask: false,
            })
        };
        [(&self.found.id, &self.found)].into_iter().chain(mounted).filter_map(folder).collect()
    }

    /// The ids of the servers and plugins whose tools it declares.
    pub fn depends_on(&self) -> Vec<&str> {
        let keys = self.found.read.iter().flat_map(|file| &file.tools).filter(|key| key.contains("__"));
        let mut ids: Vec<&str> = keys.map(|key| plugin_of(key)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// It follows a server's words, which nobody has checked, so it has none of the user's folders.
    fn for_server(id: String, server: &Server, is_retired: bool) -> Self {
        let (name, key) = (&server.who.id, format!("{}__*", server.who.id));
        let prompt = format!("You carry out a task with the tools of the MCP server {name}.");
        let form = SkillForm {
            description: format!("The MCP server {name}."),
            prompt,
            folders: Sight::None,
            ..SkillForm::default()
        };
        let file =
            SkillFile { form, tools: vec![key.clone(), "eval".into()], needed: vec![key], ..SkillFile::default() };
        let found = Arc::new(Found { id: id.clone(), file: Default::default(), folder: None, read: Ok(file) });
        Self {
            id,
            origin: Origin::Server,
            owner: server.owner.clone(),
            found,
            mounted: Vec::new(),
            server: Some(server.who.clone()),
            is_retired,
        }
    }
}

impl Registry {
    /// Needs the plugins and the servers to be in place.
    pub(crate) fn gather_specialists(&self) -> BTreeMap<String, Arc<Specialist>> {
        let (mut all, home) = (BTreeMap::<String, Arc<Specialist>>::new(), &self.shelves.own.root);
        for (origin, owner, stock) in self.shelves.all(&self.permits) {
            for found in &stock.skills {
                let is_a_components = self
                    .plugin(plugin_of(&found.id))
                    .is_ok_and(|it| !it.who.is_bundled() && it.release.bundle.is_none());
                let is_a_servers =
                    self.server(&found.id).is_some_and(|it| it.owner != owner && it.origin != Origin::Bundled);
                let id = match (all.get(&found.id), origin) {
                    // An agent has the name of the skill that it lists.
                    (Some(first), _) if first.origin == origin && first.owner == owner => continue,
                    (first, Origin::Plugin) if first.is_some() || is_a_components || is_a_servers => {
                        format!("{}__{}", owner.id, found.id)
                    }
                    (first, Origin::Bundled) if first.is_some() || is_a_components => continue,
                    _ => found.id.clone(),
                };
                // A plugin's agent gets only that plugin's skills.
                let mount = |wanted: &String| {
                    let stocks = self
                        .shelves
                        .all(&self.permits)
                        .filter(|(_, other, _)| origin != Origin::Plugin || *other == owner);
                    let mut skills = stocks.flat_map(|(.., stock)| &stock.skills);
                    let found = skills.find(|it| Some(&*it.id) == wanted.rsplit(':').next() && it.folder.is_some());
                    found.map_or((wanted.clone(), None), |it| (it.id.clone(), Some(within_bounds(it, home))))
                };
                let mounted = found.read.iter().flat_map(|file| &file.skills).map(mount).collect();
                let (found, owner) = (within_bounds(found, home), owner.clone());
                all.entry(id.clone()).or_insert(Arc::new(Specialist {
                    id,
                    origin,
                    owner,
                    found,
                    mounted,
                    server: None,
                    is_retired: false,
                }));
            }
        }
        for server in self.servers.iter().filter(|it| !it.is_shadowed) {
            let counts = |it: &&Arc<Specialist>| it.owner == server.owner || it.origin == Origin::User;
            let is_named = all.values().filter(counts).any(|it| it.depends_on().contains(&&*server.who.id));
            let mut ids = std::iter::successors(Some(server.who.id.clone()), |id| Some(format!("{id}-server")));
            let id = ids.find(|id| !all.contains_key(id)).unwrap_or_default();
            all.insert(id.clone(), Arc::new(Specialist::for_server(id, server, is_named)));
        }
        all
    }

    /// Those that are ready or not, components first.
    pub fn skills(&self) -> impl Iterator<Item = (String, Skill<'_>)> {
        let specialists = self.specialists.values().filter(|it| !it.is_retired);
        let components = self
            .plugins
            .iter()
            .flat_map(|plugin| plugin.skills().map(move |(id, spec)| (id, Skill::Component(plugin, spec))));
        components
            .filter(|(id, _)| !self.specialists.contains_key(id))
            .chain(specialists.map(|it| (it.id.clone(), Skill::Specialist(it))))
    }

    pub fn skill(&self, id: &str) -> Result<Skill<'_>> {
        match self.specialists.get(id).filter(|it| !it.is_retired) {
            Some(specialist) => Ok(Skill::Specialist(specialist)),
            None => self.component_skill(id),
        }
    }

    /// Whether or not a specialist overrides it.
    pub fn component_skill(&self, id: &str) -> Result<Skill<'_>> {
        if let Ok(plugin) = self.plugin(plugin_of(id)) {
            plugin.read()?;
            if let Some((_, spec)) = plugin.skills().find(|(other, _)| other == id) {
                return Ok(Skill::Component(plugin, spec));
            }
        }
        let known: Vec<String> = self.skills().map(|(id, _)| id).collect();
        let error = Code::NotFound.because(format!("There is no skill {}.", text::line(id, 100)));
        Err(error.hint(format!("The skills are: {}.", text::clip(&known.join(", "), 2000))))
    }
}

/// A skill's folder may be a link, and is read in spite of what hides the data folder.
fn within_bounds(found: &Arc<Found>, home: &std::path::Path) -> Arc<Found> {
    match found.folder.as_ref().filter(|folder| home.starts_with(folder)) {
        None => found.clone(),
        Some(folder) => {
            let error = Code::Denied.because(format!("Its folder, {}, holds Calzone's data folder.", folder.display()));
            Arc::new(Found { folder: None, read: Err(error.hint("Give it a folder of its own.")), ..(**found).clone() })
        }
    }
}
