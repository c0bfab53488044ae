//! The file tree: `/` is scratch space, `/local/<name>` a granted folder and `/skills/<id>` a skill's own.
//!
//! Every path is walked one name at a time through directory handles that follow no link by
//! themselves, so the rules see where a path really leads, and a link that is swapped in
//! afterwards leads nowhere. Reads happen at once. A change is a [`Request`] that becomes a
//! [`Planned`] change, which the caller journals and then applies.

mod apply;
mod browse;
mod edit;
mod encoding;
mod grant;
mod list;
mod locate;
mod locks;
mod path;
mod patterns;
mod plan;
mod read;
mod rules;
mod scratch;
mod search;
mod survey;
mod undo;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use calzone_core::{Code, Error, Need, Reach};

pub use browse::{HostFolder, Subfolder};
pub use edit::{Edit, diff};
pub use encoding::decode_text;
pub use list::{Kind, Listed};
pub use path::normalise;
pub use patterns::Patterns;
pub use plan::{Content, Planned, Request};
pub use read::{Page, Position, Preview};
pub use search::{Grep, Hit, Matches, Patience};
pub use undo::{Prospect, Undoer};

/// What all trees of one server have in common.
pub struct Disk {
    scratch: PathBuf,
    hidden: Vec<String>,
    locks: Arc<locks::Locks>,
}

impl Disk {
    /// `hidden` are folders that no grant reveals, such as Calzone's own. All paths have links resolved.
    pub fn new(scratch: PathBuf, hidden: Vec<String>) -> Self {
        let locks = Arc::default();
        Self { scratch, hidden, locks }
    }

    pub fn hides(&self, host: &str) -> bool {
        self.hidden.iter().any(|folder| calzone_core::lies_within(host, folder))
    }
}

/// Hears of each piece of reach that is used, or with `true`, denied.
pub type Witness = Arc<dyn Fn(Need, bool) + Send + Sync>;

/// The files as one caller sees them. Its methods block, unless they are `async`.
pub struct Tree {
    pub disk: Arc<Disk>,
    pub reach: Reach,
    /// The name of the caller's scratch space.
    pub scratch: String,
    /// Whether the caller declared that it only reads, which holds for its scratch space too.
    pub read_only: bool,
    /// The host path of every grant, whoever holds it. None of them may be moved or deleted.
    pub granted: Vec<String>,
    pub patterns: Arc<Patterns>,
    /// The installed plugin whose reach this is, so that a refusal can say how to give it more.
    pub plugin: Option<String>,
    pub witness: Option<Witness>,
    /// Files that are read through the tree of whoever called, by their normalised paths.
    pub lent: Option<(Vec<String>, Arc<Tree>)>,
    /// What it sees under `/skills`, which it can only read.
    pub skills: Vec<calzone_core::Folder>,
}

impl Tree {
    /// For the user's own look at folders, which no pattern limits and nobody witnesses.
    pub fn over(disk: Arc<Disk>, folders: Vec<calzone_core::Folder>, scratch: String) -> Self {
        let none = || calzone_core::Allowed::Only([].into());
        let reach = Reach { folders, rules: Vec::new(), tools: none(), skills: none(), model: false };
        Self {
            disk,
            reach,
            scratch,
            read_only: false,
            granted: Vec::new(),
            patterns: Arc::default(),
            plugin: None,
            witness: None,
            lent: None,
            skills: Vec::new(),
        }
    }

    fn note(&self, need: Need, denied: bool) {
        self.witness.iter().for_each(|witness| witness(need.clone(), denied));
    }

    fn hides(&self, host: &str) -> bool {
        self.is_private(host) || self.patterns.hidden.rule_for(host).is_some()
    }

    /// A skill's own files lie in the data folder.
    fn is_private(&self, host: &str) -> bool {
        self.disk.hides(host) && self.skills.iter().all(|skill| calzone_core::rest_of(host, &skill.path).is_none())
    }
    /// A nameless file beside the scratch spaces.
    pub(crate) fn temporary_file(&self) -> io::Result<std::fs::File> {
        tempfile::tempfile_in(&self.disk.scratch)
    }
}

fn missing(path: &str) -> Error {
    Code::NotFound.because(format!("{path} does not exist."))
}

/// Words the system's error about `path`, which is as the caller knows it and never the host's.
fn about(path: &str) -> impl Fn(io::Error) -> Error {
    move |error| match error.downcast::<Error>() {
        Ok(ours) => ours,
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound => missing(path),
            io::ErrorKind::AlreadyExists => Code::Conflict.because(format!("{path} already exists.")),
            io::ErrorKind::PermissionDenied => Code::Denied.because(format!("The system denies access to {path}.")),
            _ => Code::Failed.because(format!("{path}: {error}.")),
        },
    }
}
