//! The disk as it would be after some steps.

use std::collections::BTreeMap;

use calzone_core::Result;

use super::Undoer;
use super::steps::{Seen, Step};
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

    fn below(&self, host: &str) -> Vec<String> {
        // `0` is the character after `/`.
        self.drawn.range(format!("{host}/")..format!("{host}0")).map(|(path, _)| path.clone()).collect()
    }

    fn is_empty_folder(&self, host: &str) -> bool {
        let on_disk = match self.resolve(host) {
            Drawn::From(there) => self.disk.0.list(&self.disk.inside(&there)).unwrap_or_default(),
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
