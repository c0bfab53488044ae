//! A change set, and the two files in which it waits until it has landed.
//!
//! Those lie beside the thread's scratch spaces, where no caller can reach them. They are no blobs, since a build's
//! output would then be kept for as long as its thread.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use calzone_core::limits::{self, Size};
use calzone_core::{Digest, Error, Node, Place, Result, ThreadId, err, text};
use calzone_durable::Synced;
use cap_std::fs::Dir;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::git;
use super::script::Script;
use crate::files::edit::diff_within;
use crate::files::folders::{make_folders, sync};
use crate::files::{Content, Disk, Tree, in_the_data_folder};

const FOLDER: &str = ".staged";
const WHAT: &str = "The changes";
const DIFF_CHARS_OF_A_FILE: usize = 50_000;
const DIFF_BYTES: usize = 400_000;
const LISTED_FILES: usize = 2000;
const LISTED_MOVES: usize = 10_000;

#[derive(Default, Serialize, Deserialize)]
pub struct ChangeSet {
    /// The paths in `.git`, and the hidden files that git tracks, whose changes don't land.
    pub not_kept: Vec<String>,
    /// A folder that is made comes before what is in it, and one that is deleted comes after.
    pub steps: Vec<Step>,
    /// The paths whose new permissions don't land.
    pub modes_not_kept: Vec<String>,
    /// What ends up elsewhere, with its new place. This is only for telling: a command's move lands as two steps.
    pub moves: Vec<(Place, Place)>,
    /// What a WASI tool did. If there is any of it, this is what lands, and `steps` only sum it up.
    pub script: Script,
}

/// What becomes of one path. Neither node has attributes, and only a new folder has a mode.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub at: Place,
    pub before: Option<Node>,
    pub after: Option<Node>,
    /// For new contents, where they start in the file of contents, and when they were written.
    pub stored: Option<(u64, Timestamp)>,
}

pub struct StoredSet {
    pub set: ChangeSet,
    pub(super) contents: Arc<File>,
}

impl Step {
    pub fn is_about_a_folder(&self) -> bool {
        [&self.before, &self.after].into_iter().flatten().all(|it| matches!(it, Node::Folder { .. }))
    }

    pub fn is_in_git(&self) -> bool {
        git::split(&self.at.path).is_some()
    }

    pub fn happened(&self) -> &'static str {
        match (&self.before, &self.after) {
            (None, _) => "created",
            (_, None) => "deleted",
            _ => "changed",
        }
    }
}

impl Tree {
    fn sets(&self) -> io::Result<Dir> {
        let thread = self.scratch.split('/').next().unwrap_or_default();
        make_folders(self.disk.spaces().map_err(io::Error::other)?, [thread, FOLDER])
    }

    pub(super) fn create_contents(&self, name: &str) -> Result<File> {
        let mut options = cap_std::fs::OpenOptions::new();
        options.read(true).write(true).create(true).truncate(true);
        self.sets()
            .and_then(|it| it.open_with(format!("{name}.contents"), &options))
            .map(|it| it.into_std())
            .map_err(in_the_data_folder(WHAT))
    }

    /// Stores a set, whose contents were written under the same `name`, and returns its digest.
    pub fn store_set(&self, name: &str, set: &ChangeSet) -> Result<Digest> {
        let json = serde_json::to_vec(set).map_err(Error::internal)?;
        let store = || {
            let folder = self.sets()?;
            folder.write(name, &json)?;
            let mut options = cap_std::fs::OpenOptions::new();
            folder.open_with(format!("{name}.contents"), options.append(true).create(true))?.sync()?;
            folder.open(name)?.sync()?;
            sync(&folder)
        };
        store().map_err(in_the_data_folder(WHAT)).map(|()| Digest::of(json))
    }

    pub fn stored_set(&self, name: &str, digest: Digest) -> Result<StoredSet> {
        let open = || {
            let folder = self.sets().ok()?;
            let json = folder.read(name).ok().filter(|json| Digest::of(json) == digest)?;
            let mut set: ChangeSet = serde_json::from_slice(&json).ok()?;
            set.steps
                .iter_mut()
                .map(|it| &mut it.at)
                .chain(set.script.places_mut())
                .for_each(|at| self.disk.relocate(at));
            Some(StoredSet { set, contents: Arc::new(folder.open(format!("{name}.contents")).ok()?.into_std()) })
        };
        open().ok_or_else(|| {
            err!(NotFound, "{WHAT} are no longer stored, so they can't land.").hint("Make the call again.")
        })
    }

    pub fn remove_set(&self, name: &str) {
        for file in [name.to_owned(), format!("{name}.contents")] {
            let _ = self.sets().and_then(|folder| folder.remove_file(file));
        }
    }
}

impl Disk {
    /// Removes the sets that a thread's last run left, such as those that were rejected.
    pub fn remove_sets(&self, thread: &ThreadId) {
        let _ = self.spaces().map(|it| crate::files::scratch::remove_folder(&it.open_dir(&thread.0)?, FOLDER));
    }
}

impl ChangeSet {
    /// Returns every place at which something lands.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.steps.iter().map(|it| &it.at).chain(self.script.places())
    }

    /// Pairs each deleted file with a new one that has the same contents and permissions.
    pub(super) fn find_moves(&mut self) {
        let key = |node: &Option<Node>| match node {
            Some(Node::File { blob, size: 1.., mode, .. }) => Some((*blob, mode | 0o600)),
            _ => None,
        };
        let steps = || self.steps.iter().filter(|it| !it.is_in_git());
        let mut deleted = HashMap::<_, VecDeque<&Place>>::new();
        for step in steps().filter(|it| it.after.is_none()) {
            key(&step.before)
                .into_iter()
                .for_each(|key| deleted.entry((key, step.at.is_the_users())).or_default().push_back(&step.at));
        }
        let source = |step: &Step| {
            Some((deleted.get_mut(&(key(&step.after)?, step.at.is_the_users()))?.pop_front()?.clone(), step.at.clone()))
        };
        self.moves = steps().filter(|it| it.before.is_none()).filter_map(source).collect();
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.not_kept.is_empty() && self.script.is_empty()
    }

    /// Returns the steps about the user's own files, without those in `.git`, folders that hold others, and moves.
    pub fn worth_telling(&self) -> impl Iterator<Item = &Step> {
        let steps = &self.steps;
        let holds = move |at: usize, other: Option<usize>| {
            other
                .and_then(|it| steps.get(it))
                .is_some_and(|it| it.at.path.starts_with(&format!("{}/", steps[at].at.path)))
        };
        let halves = self.moves.iter().filter(|_| self.script.is_empty()).flat_map(|(from, to)| [&from.path, &to.path]);
        let moved = HashSet::<&String>::from_iter(halves);
        let is_told = move |at: &usize| {
            let is_implied =
                steps[*at].is_about_a_folder() && (holds(*at, at.checked_sub(1)) || holds(*at, Some(at + 1)));
            !is_implied && !steps[*at].is_in_git() && !moved.contains(&steps[*at].at.path)
        };
        (0..steps.len()).filter(is_told).map(|at| &steps[at])
    }
}

impl StoredSet {
    pub(super) fn content(&self, step: &Step) -> Option<Content> {
        Some(Content::Part(self.contents.clone(), step.stored?.0, step.after.as_ref()?.file()?.1))
    }

    pub(super) fn new_bytes(&self, step: &Step) -> Option<Vec<u8>> {
        whole(self.content(step)?.reader())
    }

    /// Shows each change to the user's files under a line that names it. This method blocks.
    pub fn diff(&self, tree: &Tree) -> String {
        let steps = Vec::from_iter(self.set.worth_telling().filter(|it| it.at.is_the_users()));
        let moves = Vec::from_iter(self.set.moves.iter().filter(|(_, to)| to.is_the_users()));
        let moved = |(from, to): &&(Place, Place)| {
            let folder = &from.path[..=from.path.rfind('/').unwrap_or_default()];
            let to = to.path.strip_prefix(folder).filter(|_| folder != "/").unwrap_or(&to.path);
            format!("{}  →  {}\n", text::line(&from.path, 1000), text::line(to, 1000))
        };
        let mut shown: String = moves.iter().take(LISTED_MOVES).map(moved).collect();
        for step in steps.iter().take(LISTED_FILES) {
            let is_file = |node: &Option<Node>| node.as_ref().is_some_and(|it| it.file().is_some());
            let changed_text = || {
                let before = if is_file(&step.before) { whole(tree.open(&step.at.path).ok()?)? } else { Vec::new() };
                let after = if is_file(&step.after) { self.new_bytes(step)? } else { Vec::new() };
                diff_within(&before, &after, DIFF_CHARS_OF_A_FILE)
            };
            let has_contents = step.stored.is_some() || (is_file(&step.before) && !is_file(&step.after));
            let lines = (has_contents && shown.len() < DIFF_BYTES).then(changed_text).flatten();
            let detail = match (&step.before, &step.after) {
                (_, Some(Node::Link { target, .. })) => format!(", as a link to {}", text::line(target, 500)),
                (_, Some(Node::Folder { .. })) => ", as a folder".into(),
                (Some(Node::File { mode: old, .. }), Some(Node::File { mode, .. })) if old != mode => {
                    format!(", with the permissions {mode:o} in place of {old:o}")
                }
                (None, Some(Node::File { mode, .. })) if mode & 0o100 != 0 => ", as a program".into(),
                _ => String::new(),
            };
            let size = step
                .after
                .as_ref()
                .or(step.before.as_ref())
                .and_then(Node::file)
                .filter(|_| lines.is_none() && has_contents);
            let unshown = size.map(|(_, size)| format!(" ({}, not shown)", Size(size))).unwrap_or_default();
            shown += &format!("{} is {}{detail}{unshown}\n", text::line(&step.at.path, 1000), step.happened());
            shown += &lines.unwrap_or_default();
        }
        let more = steps.len().saturating_sub(LISTED_FILES) + moves.len().saturating_sub(LISTED_MOVES);
        if more > 0 { format!("{shown}And {more} more, not shown\n") } else { shown }
    }
}

fn whole(file: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = file.take(limits::TEXT_FILE.0 + 1).read_to_end(&mut bytes).ok()?;
    (size <= limits::TEXT_FILE.bytes()).then_some(bytes)
}
