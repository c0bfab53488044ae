use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const HIDDEN: &str = ".env* .ssh .gnupg .aws .netrc .git-credentials id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p12 *.pfx *.ppk";
// All of `.git`, since whoever can break or replace it can have git look for its hooks and settings elsewhere.
const PROTECTED: &str = ".git *.git/hooks *.git/config .gitconfig .mcp.json \
    .profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin .zlogout .config/fish";

/// What holds in every grant and for every approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// Patterns of what can't be read, listed, found or changed.
    pub hidden: Vec<String>,
    /// Patterns of what can't be changed.
    pub protected: Vec<String>,
    /// After this long, an approval is rejected. Absent for never.
    pub expiry_seconds: Option<u32>,
}

impl Default for Rules {
    fn default() -> Self {
        let list = |patterns: &str| patterns.split_whitespace().map(str::to_owned).collect();
        Self { hidden: list(HIDDEN), protected: list(PROTECTED), expiry_seconds: None }
    }
}

/// In order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Allow,
    Ask,
    Off,
}

/// Which calls a switch is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Calls {
    /// A plugin's or server's tool, a skill, or `<server>__*` for all of a server's tools.
    pub tool: String,
    /// Only those that are made within this skill.
    pub within: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Switch {
    #[serde(flatten)]
    pub calls: Calls,
    pub mode: Mode,
    /// Stands for whoever had those names when it was set. It allows nobody else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owners: Option<crate::Digest>,
}
