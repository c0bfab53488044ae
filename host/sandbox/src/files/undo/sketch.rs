//! The disk as it would be after some steps.

use std::collections::BTreeMap;

use calzone_core::{Change, Result, err};
use cap_std::fs::MetadataExt;

use super::Undoer;
use super::steps::{Seen, Step};
use crate::files::attributes;
use crate::files::path::join;

pub struct Sketch<'a> {
    disk: &'a Undoer,
    /// What is drawn at a path holds below it too, unless something is drawn there.
    drawn: BTreeMap<String, Drawn>,
}

enum Drawn {
    Here(Seen),
    /// What is on the disk at this other path.
    From(String),
}

impl<'a> Sketch<'a> {
    pub fn of(disk: &'a Undoer) -> Self {
        Self { disk, drawn: BTreeMap::new() }
    }

    fn resolve(&self, host: &str) -> Drawn {
        let mut ends = std::iter::once(host.len()).chain(host.rmatch_indices('/').map(|(slash, _)| slash));
        match ends.find_map(|end| Some((self.drawn.get(&host[..end])?, &host[end..]))) {
            None => Drawn::From(host.to_owned()),
            Some((Drawn::From(other), rest)) => Drawn::From(format!("{other}{rest}")),
            Some((Drawn::Here(seen), "")) => Drawn::Here(seen.clone()),
            Some((Drawn::Here(_), _)) => Drawn::Here(Seen::Nothing),
        }
    }

    pub fn look(&self, host: &str, deep: bool) -> Result<Seen> {
        match self.resolve(host) {
            Drawn::Here(seen) => Ok(seen),
            Drawn::From(host) => self.disk.look(&host, deep),
        }
    }

    /// Fails if a move's destination now holds another thing than it put there.
    /// What the undo itself has put there has passed a check of its own.
    pub fn confirm_moved(&self, change: &Change) -> Result<()> {
        let Change::Move { from, to, inode, likeness, .. } = change else { return Ok(()) };
        let Drawn::From(host) = self.resolve(&to.host) else { return Ok(()) };
        let Some(there) = self.disk.locate(&host)?.metadata else { return Ok(()) };
        let now = attributes::likeness(&there);
        let has_inode = there.ino() == *inode;
        // Format 6 kept only the inode, which a move between disks changes.
        let crossed_disks = || {
            self.disk
                .locate(&from.host)
                .is_ok_and(|it| it.parent.dir_metadata().is_ok_and(|it| it.dev() != there.dev()))
        };
        let is_same = likeness.map_or_else(
            || has_inode || crossed_disks(),
            |then| {
                // It may have been edited where it is, or copied with its time, as by a move between disks.
                (has_inode && then.created == now.created && (then.created.is_some() || there.is_dir()))
                    || (then.size, then.modified) == (now.size, now.modified)
            },
        );
        match is_same || self.look(&from.host, false)? != Seen::Nothing {
            true => Ok(()),
            false => Err(err!(Conflict, "{} has been replaced since.", to.path)),
        }
    }

    fn below(&self, host: &str) -> Vec<String> {
        // `0` is the character after `/`.
        self.drawn.range(format!("{host}/")..format!("{host}0")).map(|(path, _)| path.clone()).collect()
    }

    fn is_empty_folder(&self, host: &str) -> bool {
        let on_disk = match self.resolve(host) {
            Drawn::From(there) => self.disk.tree.list(&self.disk.inside(&there)).unwrap_or_default(),
            Drawn::Here(_) => Vec::new(),
        };
        let mut inside = on_disk.iter().map(|entry| join(host, &entry.name)).chain(self.below(host));
        self.look(host, false) == Ok(Seen::Folder) && inside.all(|path| self.look(&path, false) == Ok(Seen::Nothing))
    }

    fn set(&mut self, host: String, drawn: Drawn) {
        for path in self.below(&host) {
            self.drawn.remove(&path);
        }
        self.drawn.insert(host, drawn);
    }

    pub fn draw(&mut self, step: Step) {
        match step {
            Step::Put(host, node, _) => self.set(host, Drawn::Here(Seen::of(Some(&node)))),
            Step::Prune(host) if !self.is_empty_folder(&host) => {}
            Step::Remove(host, _) | Step::Prune(host) => self.set(host, Drawn::Here(Seen::Nothing)),
            Step::Move(from, to) => {
                self.set(to.clone(), self.resolve(&from));
                for path in self.below(&from) {
                    let drawn = self.drawn.remove(&path);
                    self.drawn.extend(drawn.map(|drawn| (format!("{to}{}", &path[from.len()..]), drawn)));
                }
                self.set(from, Drawn::Here(Seen::Nothing));
            }
        }
    }
}
