//! Putting journaled changes back, newest first, and never over what came since.
//!
//! [`steps`] says how to reverse one change from what a look at the disk shows. A rehearsal gives it
//! a [`Sketch`] of the disk instead, so that every conflict is known before anything is touched.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::sync::Arc;

use calzone_core::{Access, Change, Code, Digest, Error, Folder, Hasher, Keeper, Node, Place, Result, rest_of};

use super::apply::make_folders;
use super::locate::{LastLink, Location};
use super::path::join;
use super::{Content, Disk, Request, Tree, about};
use crate::blocking;

/// The whole disk, as a folder of a tree that only this module has. An undo is the user's own
/// act, so it works when the grant is gone too.
const ROOT: &str = "/local/host";

#[derive(Clone, PartialEq)]
enum Seen {
    Nothing,
    Folder,
    Link(String),
    /// With its digest, if that was asked for.
    File(Option<Digest>),
}

impl Seen {
    fn of(node: Option<&Node>) -> Self {
        match node {
            None => Self::Nothing,
            Some(Node::Folder) => Self::Folder,
            Some(Node::Link { target }) => Self::Link(target.clone()),
            Some(Node::File { blob, .. }) => Self::File(Some(*blob)),
        }
    }
}

/// By host path. A digest is that of the file which must be there.
enum Step {
    Put(String, Node, Option<Digest>),
    Remove(String, Digest),
    Move(String, String),
    /// Removes a folder if it is empty.
    Prune(String),
}

/// The second argument is whether a file's digest is needed.
type Look<'a> = &'a dyn Fn(&str, bool) -> Result<Seen>;

/// A change that was never made, or that is back already, takes no step.
fn steps(change: &Change, look: Look<'_>) -> Result<Vec<Step>> {
    let conflict = |path: &str, why: &str| Err(Code::Conflict.because(format!("{path} {why}.")));
    let prune = |at: &Place, made: usize| {
        let above = at.host.rmatch_indices('/').map(|(slash, _)| Step::Prune(at.host[..slash].to_owned()));
        above.take(made).collect::<Vec<_>>()
    };
    let mut steps = Vec::new();
    match change {
        Change::Write { at, before, after, made, .. } => {
            match (look(&at.host, true)?, before) {
                (now, _) if now == Seen::of(before.as_ref()) => {}
                (Seen::Nothing, _) => return conflict(&at.path, "has been deleted or moved since"),
                (now, _) if now != Seen::File(Some(*after)) => return conflict(&at.path, "has changed since"),
                (_, Some(node)) => steps.push(Step::Put(at.host.clone(), node.clone(), Some(*after))),
                (_, None) => steps.push(Step::Remove(at.host.clone(), *after)),
            }
            steps.extend(prune(at, *made));
        }
        Change::Delete { at, before } => {
            for (below, node) in before {
                let [host, path] = [&at.host, &at.path].map(|top| join(top, below).trim_end_matches('/').to_owned());
                match look(&host, true)? {
                    Seen::Nothing => steps.push(Step::Put(host, node.clone(), None)),
                    now if now == Seen::of(Some(node)) => {}
                    _ => return conflict(&path, "has been made anew since"),
                }
            }
        }
        Change::Move { from, to, replaced, made, .. } => {
            match (look(&from.host, false)?, look(&to.host, false)?) {
                (Seen::Nothing, Seen::Nothing) => return conflict(&to.path, "has been deleted or moved since"),
                (Seen::Nothing, _) => steps.push(Step::Move(to.host.clone(), from.host.clone())),
                (_, Seen::Nothing) => {}
                _ if replaced.is_some() && look(&to.host, true)? == Seen::of(replaced.as_ref()) => return Ok(steps),
                _ => return conflict(&from.path, "has been made anew since"),
            }
            steps.extend(replaced.clone().map(|node| Step::Put(to.host.clone(), node, None)));
            steps.extend(prune(to, *made));
        }
        Change::MakeFolder { at } => steps.push(Step::Prune(at.host.clone())),
    }
    Ok(steps)
}

#[derive(Clone)]
pub struct Undoer(Arc<Tree>);

impl Undoer {
    pub fn new(disk: Arc<Disk>) -> Self {
        let root = Folder { name: "host".into(), path: "/".into(), access: Access::Write, ask: false };
        Self(Arc::new(Tree::over(disk, vec![root], String::new())))
    }

    /// For each change, in the order given, why it can't be put back. That is newest first. Blocks.
    pub fn rehearse(&self, changes: &[Change]) -> Vec<Option<Error>> {
        let mut sketch = Sketch { disk: self, drawn: BTreeMap::new() };
        let mut stuck: Vec<(String, Error)> = Vec::new();
        let rehearse = |change: &Change| {
            let source = if let Change::Move { from, .. } = change { Some(from) } else { None };
            let hosts = || source.into_iter().chain([change.target()]).map(|place| &place.host);
            let overlaps = |other: &str| hosts().any(|host| rest_of(host, other).or(rest_of(other, host)).is_some());
            let earlier = stuck.iter().find(|(other, _)| overlaps(other)).map(|(_, why)| why.clone());
            match earlier.map_or_else(|| steps(change, &|host, deep| sketch.look(host, deep)), Err) {
                Ok(steps) => {
                    steps.into_iter().for_each(|step| sketch.draw(step));
                    None
                }
                // Making a folder stays with what is in it, and holds up nothing else in there.
                Err(why) if matches!(change, Change::MakeFolder { .. }) => Some(why),
                Err(why) => {
                    stuck.extend(hosts().map(|host| (host.clone(), why.clone())));
                    Some(why)
                }
            }
        };
        changes.iter().map(rehearse).collect()
    }

    /// Gives the digest of the file that it replaced or removed, which `keeper` then has.
    pub async fn reverse(
        &self,
        change: Change,
        kept: impl Fn(Digest) -> Result<File>,
        keeper: Arc<dyn Keeper>,
    ) -> Result<Option<Digest>> {
        let disk = self.clone();
        let mut lost = None;
        for step in blocking(move || steps(&change, &|host, deep| disk.look(host, deep))).await? {
            let (request, over, mode) = match step {
                Step::Put(host, Node::File { blob, mode, .. }, over) => (
                    Request::Write(inside(&host), Content::File(Arc::new(kept(blob)?))),
                    over,
                    over.is_none().then_some(mode),
                ),
                Step::Put(host, Node::Folder, _) => (Request::MakeFolder(inside(&host)), None, None),
                Step::Remove(host, digest) => (Request::Delete(inside(&host)), Some(digest), None),
                Step::Move(from, to) => (Request::Rename(inside(&from), inside(&to)), None, None),
                Step::Put(host, Node::Link { target }, _) => {
                    let Location { parent, unmade, name, .. } = self.locate(&host)?;
                    make_folders(parent, unmade)
                        .and_then(|folder| folder.symlink_contents(target, name))
                        .map_err(about(&host))?;
                    continue;
                }
                Step::Prune(host) => {
                    let folder = self.locate(&host).ok().filter(Location::is_folder);
                    let _ = folder.map(|folder| folder.parent.remove_dir(folder.name));
                    continue;
                }
            };
            let (mut planned, keeper) = (self.0.plan(request).await.map_err(outside)?, keeper.clone());
            let at = planned.change.target();
            if planned.lost.as_ref().map(|it| Seen::of(Some(&it.node))) != over.map(|it| Seen::File(Some(it)))
                || at.path != inside(&at.host)
            {
                return Err(Code::Conflict.because(format!("{} changed during the undo.", at.host)));
            }
            planned.mode = mode;
            blocking(move || planned.keep(&*keeper).and_then(|()| planned.apply())).await.map_err(outside)?;
            lost = lost.or(over);
        }
        Ok(lost)
    }

    /// The file at a host path, as it is now. Blocks.
    pub fn open(&self, host: &str) -> Result<File> {
        self.locate(host)?.open_file().map_err(outside)
    }

    fn locate(&self, host: &str) -> Result<Location> {
        let location = self.0.locate(&inside(host), LastLink::Keep).map_err(outside)?;
        match location.place.host == host {
            true => Ok(location),
            false => Err(Code::Conflict.because(format!("{host} now leads through a link."))),
        }
    }

    fn look(&self, host: &str, deep: bool) -> Result<Seen> {
        let location = self.locate(host)?;
        Ok(match &location.metadata {
            None => Seen::Nothing,
            Some(it) if it.is_dir() => Seen::Folder,
            Some(it) if it.is_symlink() => Seen::Link(
                location.parent.read_link_contents(&location.name).map_err(about(host))?.display().to_string(),
            ),
            Some(_) if !deep => Seen::File(None),
            Some(_) => Seen::File(Some(Hasher::copy(&mut self.open(host)?, io::sink()).map_err(about(host))?.0)),
        })
    }
}

fn inside(host: &str) -> String {
    format!("{ROOT}{host}")
}

fn outside(error: Error) -> Error {
    Error { message: error.message.replace(ROOT, ""), ..error }
}

/// The disk as it would be after some steps.
struct Sketch<'a> {
    disk: &'a Undoer,
    /// What is drawn at a path holds below it too, unless something is drawn there.
    drawn: BTreeMap<String, Drawn>,
}

enum Drawn {
    Here(Seen),
    /// What is on the disk at this other path.
    From(String),
}

impl Sketch<'_> {
    fn resolve(&self, host: &str) -> Drawn {
        let mut ends = std::iter::once(host.len()).chain(host.rmatch_indices('/').map(|(slash, _)| slash));
        match ends.find_map(|end| Some((self.drawn.get(&host[..end])?, &host[end..]))) {
            None => Drawn::From(host.to_owned()),
            Some((Drawn::From(other), rest)) => Drawn::From(format!("{other}{rest}")),
            Some((Drawn::Here(seen), "")) => Drawn::Here(seen.clone()),
            Some((Drawn::Here(_), _)) => Drawn::Here(Seen::Nothing),
        }
    }

    fn look(&self, host: &str, deep: bool) -> Result<Seen> {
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
            Drawn::From(there) => self.disk.0.list(&inside(&there)).unwrap_or_default(),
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

    fn draw(&mut self, step: Step) {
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
