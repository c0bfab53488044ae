use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Access, ApprovalId, Folder, HostRule, PluginRef};

/// One piece of reach, which a call used or was denied.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Need {
    /// By the name of a grant or a slot.
    Folder {
        name: String,
        access: Access,
    },
    Host {
        host: HostRule,
    },
    /// The private address that a granted name led to.
    Address {
        address: HostRule,
        of: HostRule,
    },
    Tool {
        name: String,
    },
    Skill {
        name: String,
    },
    Model,
    Memories {
        access: Access,
    },
    Attachments,
    /// `name`, or `plugin/name` for another plugin's.
    Secret {
        name: String,
    },
    /// A single file that an MCP server was given, by its host path.
    File {
        path: String,
        access: Access,
    },
    /// An MCP server's open network.
    Network,
    /// An MCP server runs with all of the user's rights.
    Trust,
    /// A remote MCP server's OAuth tokens.
    SignIn,
    Hidden {
        path: String,
    },
    Protected {
        path: String,
    },
}

impl Need {
    /// Whether it is a host that anyone can reach. A guest can name any number of those.
    pub fn is_public_host(&self) -> bool {
        matches!(self, Self::Host { host } if !host.is_private())
    }
}

/// To follow "wants to".
impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder { name, access: Access::Read } => write!(f, "read /local/{name}"),
            Self::Folder { name, access: Access::Write } => write!(f, "change /local/{name}"),
            Self::Host { host } if host.to_string() == "*" => f.write_str("reach any public host"),
            Self::Host { host } => write!(f, "reach {host}"),
            Self::Address { address, of } => write!(f, "reach {of} at the private address {address}"),
            Self::Tool { name } => write!(f, "call {name}"),
            Self::Skill { name } => write!(f, "run the skill {name}"),
            Self::Model => f.write_str("ask the model"),
            Self::Memories { access: Access::Read } => f.write_str("read the memories"),
            Self::Memories { access: Access::Write } => f.write_str("change the memories"),
            Self::Attachments => f.write_str("read the thread's attachments"),
            Self::Secret { name } => write!(f, "use the secret {name}"),
            Self::File { path, access: Access::Read } => write!(f, "read the file {path}"),
            Self::File { path, access: Access::Write } => write!(f, "change the file {path}"),
            Self::Network => f.write_str("reach any host, on this computer and its own network too"),
            Self::Trust => f.write_str("run unconfined, with all your rights"),
            Self::SignIn => f.write_str("act in the account that you signed in to"),
            Self::Hidden { path } => write!(f, "open the hidden {path}"),
            Self::Protected { path } => write!(f, "change the protected {path}"),
        }
    }
}

/// Reach that the user gave for one thread. A fork doesn't inherit it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Loan {
    /// Of the approval that asked for it.
    pub id: ApprovalId,
    /// Absent for the main agent.
    pub to: Option<PluginRef>,
    pub what: Lent,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lent {
    Folder(Folder),
    Host(HostRule),
}

impl Lent {
    pub fn need(&self) -> Need {
        match self {
            Self::Folder(folder) => Need::Folder { name: folder.name.clone(), access: folder.access },
            Self::Host(host) => Need::Host { host: host.clone() },
        }
    }
}
