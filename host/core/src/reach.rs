use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::manifest::key_matches;
use crate::text::folded;
use crate::{HostRule, Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Read,
    Write,
}

/// A host folder that appears as `/local/<name>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Folder {
    pub name: String,
    /// The absolute path on the host, with links resolved.
    pub path: String,
    pub access: Access,
    /// Every change needs approval.
    pub ask: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Grant {
    #[serde(flatten)]
    pub folder: Folder,
    /// The one plugin or skill that the grant is for. Absent for the main agent.
    pub to: Option<String>,
}

/// What the user gave one plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PluginReach {
    /// The plugin's access to each folder, by the name of the grant.
    pub folders: BTreeMap<String, Access>,
    /// The grant that is bound to each slot of the plugin's manifest.
    #[serde(default)]
    pub slots: BTreeMap<String, String>,
    #[serde(default)]
    pub hosts: BTreeSet<HostRule>,
    /// The plugin's own secrets by name, and as `plugin/name` the secrets that the plugins it calls may use.
    #[serde(default)]
    pub secrets: BTreeSet<String>,
    /// The tools of other plugins that this one may call.
    pub tools: BTreeSet<String>,
    /// The skills of other plugins that this one may run.
    pub skills: BTreeSet<String>,
    pub model: bool,
    #[serde(default)]
    pub memories: Option<Access>,
    #[serde(default)]
    pub attachments: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    All,
    /// Each item is a name, or a prefix followed by `*`.
    Only(BTreeSet<String>),
}

impl Allowed {
    pub fn has(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(names) => names.iter().any(|key| key_matches(key, name)),
        }
    }

    /// Returns true if some name that begins with `start` is allowed.
    pub fn has_any_of(&self, start: &str) -> bool {
        self.has(start) || matches!(self, Self::Only(names) if names.iter().any(|it| it.starts_with(start)))
    }

    fn within(&self, ceiling: &Self) -> Self {
        match (self, ceiling) {
            (Self::All, narrower) | (narrower, Self::All) => narrower.clone(),
            (Self::Only(ours), Self::Only(theirs)) => {
                Self::Only(ours.union(theirs).filter(|it| self.has(it) && ceiling.has(it)).cloned().collect())
            }
        }
    }
}

/// What a principal may touch.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// The folders that the principal sees under `/local`.
    pub folders: Vec<Folder>,
    /// Folders that give no access, but whose restrictions apply wherever they overlap `folders`.
    pub rules: Vec<Folder>,
    pub tools: Allowed,
    pub skills: Allowed,
    pub model: bool,
    pub memories: Option<Access>,
    /// Whether the principal may read the attachments of the thread that it is called in.
    pub attachments: bool,
}

impl Reach {
    pub fn nothing() -> Self {
        Self {
            folders: Vec::new(),
            rules: Vec::new(),
            tools: Allowed::Only([].into()),
            skills: Allowed::Only([].into()),
            model: false,
            memories: None,
            attachments: false,
        }
    }
    /// Returns what is left of this reach under a ceiling.
    pub fn within(&self, ceiling: &Self) -> Self {
        let covers = |reach: &Self, folder: &Folder| {
            reach.folders.iter().any(|outer| rest_of(&folder.path, &outer.path).is_some())
        };
        let mut folders: Vec<Folder> = Vec::new();
        let ours = self.folders.iter().filter(|folder| covers(ceiling, folder));
        let theirs = ceiling.folders.iter().filter(|folder| covers(self, folder));
        for folder in ours.chain(theirs) {
            if !folders.iter().any(|other| other.name == folder.name) {
                folders.push(folder.clone());
            }
        }
        Self {
            folders,
            rules: self.all_rules().chain(ceiling.all_rules()).cloned().collect(),
            tools: self.tools.within(&ceiling.tools),
            skills: self.skills.within(&ceiling.skills),
            model: self.model && ceiling.model,
            memories: self.memories.min(ceiling.memories),
            attachments: self.attachments && ceiling.attachments,
        }
    }

    /// Returns the grants whose rules apply at a host path. The strictest of them wins.
    pub fn rules_at<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Folder> {
        self.all_rules().filter(move |rule| lies_within(path, &rule.path))
    }

    /// Returns the folders with the rules of every enclosing grant applied.
    pub fn effective(&self) -> impl Iterator<Item = Folder> {
        self.folders.iter().map(|folder| {
            let rules = || self.rules_at(&folder.path);
            Folder {
                access: rules().map(|rule| rule.access).fold(folder.access, Access::min),
                ask: rules().any(|rule| rule.ask),
                ..folder.clone()
            }
        })
    }

    /// Whether something that may write anywhere in this reach could change an `ask` folder.
    pub fn may_write_where_asked(&self) -> bool {
        let asks_inside = |folder: &Folder| {
            let mut rules = self.all_rules();
            rules.any(|rule| rule.ask && rule.access == Access::Write && lies_within(&rule.path, &folder.path))
        };
        let mut writable = self.effective().filter(|folder| folder.access == Access::Write);
        writable.any(|folder| folder.ask || asks_inside(&folder))
    }

    /// Returns true if no grant in or around a host path is read-only or asks for approval.
    pub fn may_write_all_of(&self, path: &str) -> bool {
        let mut rules = self.all_rules().filter(|rule| lies_within(path, &rule.path) || lies_within(&rule.path, path));
        rules.all(|rule| rule.access == Access::Write && !rule.ask)
    }

    fn all_rules(&self) -> impl Iterator<Item = &Folder> {
        self.folders.iter().chain(&self.rules)
    }
}

/// Whether `path` is `folder` or lies in it, in any letter case or Unicode form. Some file systems
/// ignore both, so a rule that restricts must too.
pub fn lies_within(path: &str, folder: &str) -> bool {
    rest_of(&folded(path), &folded(folder)).is_some()
}

/// Returns the rest of `path` below `folder`. The match is exact, because a check that gives access must not guess.
pub fn rest_of<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/')).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl PluginReach {
    /// Lists everything that the plugin was given. A folder is named by its grant.
    pub fn needs(&self) -> Vec<Need> {
        let mut needs: Vec<Need> =
            self.folders.iter().map(|(name, access)| Need::Folder { name: name.clone(), access: *access }).collect();
        needs.extend(self.hosts.iter().map(|host| Need::Host { host: host.clone() }));
        needs.extend(self.secrets.iter().map(|name| Need::Secret { name: name.clone() }));
        needs.extend(self.tools.iter().map(|name| Need::Tool { name: name.clone() }));
        needs.extend(self.skills.iter().map(|name| Need::Skill { name: name.clone() }));
        needs.extend(self.model.then_some(Need::Model));
        needs.extend(self.memories.map(|access| Need::Memories { access }));
        needs.extend(self.attachments.then_some(Need::Attachments));
        needs
    }
}
