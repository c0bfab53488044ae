//! Putting journaled changes back, newest first, and never over what came since.
//!
//! [`steps`] says how to reverse one change from what a look at the disk shows. A rehearsal gives it
//! a sketch of the disk instead, so that every conflict is known before anything is touched.

mod rehearsal;
mod sketch;
mod steps;

use std::fs::File;
use std::io;
use std::sync::Arc;

use calzone_core::{Access, Change, Code, Digest, Error, Folder, Hasher, Keeper, Node, Result};

pub use self::rehearsal::Prospect;
use self::steps::{Seen, Step, steps};
use super::apply::make_folders;
use super::locate::{LastLink, Location};
use super::{Content, Disk, Request, Tree, about};
use crate::blocking;

/// The whole disk, as a folder of a tree that only this module has. An undo is the user's own
/// act, so it works when the grant is gone too.
const ROOT: &str = "/local/host";

#[derive(Clone)]
pub struct Undoer(Arc<Tree>);

impl Undoer {
    pub fn new(disk: Arc<Disk>) -> Self {
        let root = Folder { name: "host".into(), path: "/".into(), access: Access::Write, ask: false };
        Self(Arc::new(Tree::over(disk, vec![root], String::new())))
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
                    Request::Write(self.inside(&host), Content::File(Arc::new(kept(blob)?))),
                    over,
                    over.is_none().then_some(mode),
                ),
                Step::Put(host, Node::Folder { mode }, _) => (Request::MakeFolder(self.inside(&host)), None, mode),
                Step::Remove(host, digest) => (Request::Delete(self.inside(&host)), Some(digest), None),
                Step::Move(from, to) => (Request::Rename(self.inside(&from), self.inside(&to)), None, None),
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
                || at.path != self.inside(&at.host)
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

    fn inside(&self, host: &str) -> String {
        match calzone_core::rest_of(host, &self.0.disk.memories) {
            Some(rest) => format!("{}{rest}", super::MEMORIES),
            None => format!("{ROOT}{host}"),
        }
    }

    fn locate(&self, host: &str) -> Result<Location> {
        let location = self.0.locate(&self.inside(host), LastLink::Keep).map_err(outside)?;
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
            Some(it) if it.permissions().readonly() => Seen::ReadOnly,
            Some(_) => Seen::File(Some(Hasher::copy(&mut self.open(host)?, io::sink()).map_err(about(host))?.0)),
        })
    }
}

fn outside(error: Error) -> Error {
    Error { message: error.message.replace(ROOT, ""), ..error }
}
