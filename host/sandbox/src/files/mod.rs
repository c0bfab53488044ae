//! The file tree: `/` is scratch space, `/local/<name>` a granted folder and `/skills/<id>` a skill's own.
//! `/memories` lasts between threads, and `/attachments` is what the user gave this one.
//!
//! Every path is walked one name at a time through directory handles that follow no link by
//! themselves, so the rules see where a path really leads, and a link that is swapped in
//! afterwards leads nowhere. Reads happen at once. A change is a [`Request`] that becomes a
//! [`Planned`] change, which the caller journals and then applies.

mod apply;
mod attributes;
mod browse;
mod edit;
mod encoding;
mod folders;
mod gitignore;
mod grant;
mod handover;
mod list;
mod locate;
mod locks;
mod lookalike;
mod mounts;
mod path;
mod patterns;
mod plan;
mod read;
mod rules;
mod scratch;
mod search;
pub mod staged;
mod survey;
mod undo;
mod watch;
mod write;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use calzone_core::{Code, Error, Need, Place, Reach, err, rest_of};

pub use browse::{HostFolder, Subfolder};
pub use edit::{Edit, diff};
pub use encoding::has_lone_returns;
pub use handover::Handover;
pub use list::{Kind, Listed};
pub use mounts::{ATTACHMENTS, MEMORIES};
pub use path::normalise;
pub use patterns::Patterns;
pub use plan::{Content, Planned, Request};
pub use read::{Page, Position, Preview};
pub use search::{Deadline, Grep, Hit, Matches, Scope};
pub use undo::{Prospect, Undoer};
pub use watch::WatchedFolder;

/// What all trees of one server have in common.
pub struct Disk {
    scratch: PathBuf,
    memories: String,
    blobs: String,
    hidden: Vec<String>,
    locks: Arc<locks::Locks>,
    scans: staged::Scans,
}

impl Disk {
    /// The memories and the blobs lie beside `scratch`.
    /// `hidden` are folders that no grant reveals, such as Calzone's own. All paths have links resolved.
    pub fn new(scratch: PathBuf, hidden: Vec<String>) -> Self {
        let beside = |name: &str| scratch.with_file_name(name).display().to_string();
        Self {
            memories: beside("memories"),
            blobs: beside("blobs"),
            scratch,
            hidden,
            locks: Arc::default(),
            scans: Default::default(),
        }
    }

    /// Points a journaled place in scratch space or the memories to where the data folder lies now.
    pub fn relocate(&self, Place { path, host }: &mut Place) {
        let Some(top) = host.strip_suffix(path.as_str()).filter(|_| rest_of(path, "/local").is_none()) else { return };
        *host = match (rest_of(path, MEMORIES), top.rsplitn(3, '/').collect::<Vec<_>>().as_slice()) {
            (Some(rest), _) => format!("{}{rest}", self.memories),
            (None, [owner, thread, _]) => format!("{}/{thread}/{owner}{path}", self.scratch.display()),
            _ => return,
        };
    }

    /// Creates a nameless file beside the scratch spaces.
    pub fn temporary_file(&self) -> io::Result<std::fs::File> {
        tempfile::tempfile_in(&self.scratch)
    }

    pub fn hides(&self, host: &str) -> bool {
        self.hidden.iter().any(|folder| calzone_core::lies_within(host, folder))
    }
}

/// A callback for each piece of reach that a caller uses. Its second argument is `true` if access was denied.
pub type AccessRecorder = Arc<dyn Fn(Need, bool) + Send + Sync>;

/// The files as one caller sees them. Its methods block, unless they are `async`.
pub struct Tree {
    pub disk: Arc<Disk>,
    pub reach: Reach,
    /// The name of the caller's scratch space.
    pub scratch: String,
    /// Whether the caller declared that it only reads. This applies to its scratch space too.
    pub read_only: bool,
    /// The host path of every grant, whoever holds it. None of them may be moved or deleted.
    pub granted: Vec<String>,
    pub patterns: Arc<Patterns>,
    /// The installed plugin whose reach this is, so that a refusal can say how to give it more.
    pub plugin: Option<String>,
    pub recorder: Option<AccessRecorder>,
    /// The normalised paths that are read through the tree of the tool's caller instead, and that tree.
    pub lent: Option<(Vec<String>, Arc<Tree>)>,
    /// The folders that appear under `/skills`. They are read-only.
    pub skills: Vec<calzone_core::Folder>,
    /// The thread's attachments, each with its name and the digest of its blob.
    pub attachments: Arc<Vec<(String, calzone_core::Digest)>>,
}

impl Tree {
    /// Makes a tree for the user's own access to folders. No pattern limits it, and no access is recorded.
    pub fn over(disk: Arc<Disk>, folders: Vec<calzone_core::Folder>, scratch: String) -> Self {
        let reach = Reach { folders, memories: Some(calzone_core::Access::Write), ..Reach::nothing() };
        Self {
            disk,
            reach,
            scratch,
            read_only: false,
            granted: Vec::new(),
            patterns: Arc::default(),
            plugin: None,
            recorder: None,
            lent: None,
            skills: Vec::new(),
            attachments: Arc::default(),
        }
    }

    fn note(&self, need: Need, denied: bool) {
        self.recorder.iter().for_each(|recorder| recorder(need.clone(), denied));
    }

    pub fn hides(&self, host: &str) -> bool {
        !self.disk.is_memory(host) && (self.is_private(host) || self.patterns.hidden.rule_for(host).is_some())
    }

    /// A skill's own files lie in the data folder, but are not private.
    fn is_private(&self, host: &str) -> bool {
        self.disk.hides(host) && self.skills.iter().all(|skill| rest_of(host, &skill.path).is_none())
    }
}

fn missing(path: &str) -> Error {
    err!(NotFound, "{path} does not exist.")
}

fn is_a_folder(path: &str) -> Error {
    err!(Invalid, "{path} is a folder.").hint("List it with ls.")
}

/// Like [`about`], but a full disk keeps the code `Unwritable`, so that the caller can wait for free space.
fn in_the_data_folder(path: &str) -> impl Fn(io::Error) -> Error {
    move |error| {
        Some(Error::not_stored(&error)).filter(|it| it.code == Code::Unwritable).unwrap_or_else(|| about(path)(error))
    }
}

/// Converts an I/O error into a message about `path`, which must be the caller's path and never the host's.
fn about(path: &str) -> impl Fn(io::Error) -> Error {
    move |error| match error.downcast::<Error>() {
        Ok(ours) => ours,
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound => missing(path),
            io::ErrorKind::AlreadyExists => err!(Conflict, "{path} already exists."),
            io::ErrorKind::PermissionDenied => err!(Denied, "The system denies access to {path}."),
            _ => err!(Failed, "{path}: {error}."),
        },
    }
}
