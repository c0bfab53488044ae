//! A SKILL.md, or an agent's file, once it is read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::manifest::Interrupt;

/// The parts that an editor changes. Tools are named as the file names them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SkillForm {
    pub description: String,
    /// The body, which is its system prompt.
    pub prompt: String,
    /// Absent for its thread's.
    pub model: Option<String>,
    /// Such as `mcp:server:tool`, `mcp:server:*`, `plugin:id:tool` and `builtin:eval`.
    pub tools: Vec<String>,
    /// By the same kind of name.
    pub interrupt_on: BTreeMap<String, Interrupt>,
    pub folders: FolderAccess,
}

/// How much it takes of the folders that it could have.
/// In order of strictness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = Sight)]
pub enum FolderAccess {
    #[default]
    All,
    Read,
    None,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SkillFile {
    pub name: Option<String>,
    pub form: SkillForm,
    /// In our names, each whole or ending in `*`.
    pub tools: Vec<String>,
    /// Those of them that it can't run without. The others are named as Claude Code permits a tool.
    pub needed: Vec<String>,
    /// What it never has, not even among the file tools.
    pub forbidden: Vec<String>,
    pub rules: Vec<SkillRule>,
    /// The skills whose instructions and files an agent has as well.
    pub skills: Vec<String>,
    pub warnings: Vec<String>,
    /// What its other keys leave of its folders, whatever `folders` says.
    pub most_folders: FolderAccess,
    /// Only the user may start it.
    pub is_closed_to_models: bool,
    /// Only a model may start it.
    pub is_closed_to_the_user: bool,
    /// The most answers that its model may give in one task.
    pub most_turns: Option<usize>,
}

impl SkillFile {
    pub fn folder_access(&self) -> FolderAccess {
        self.form.folders.max(self.most_folders)
    }
}

/// One key of `interruptOn`.
#[derive(Clone, Debug, PartialEq)]
pub struct SkillRule {
    /// In our names, whole or ending in `*`.
    pub tool: String,
    pub interrupt: Interrupt,
    pub line: usize,
}
