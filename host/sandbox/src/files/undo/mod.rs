//! Reverses journaled changes, newest first, without overwriting anything that came later.
//!
//! [`steps`] works out how to reverse one change from what is on the disk. A dry run gives it a simulated disk instead,
//! so that every conflict is known before anything is touched.

mod dry_run;
mod simulation;
mod steps;

use std::fs::File;
use std::io;
use std::sync::Arc;

use calzone_core::{Access, Attributes, BlobSink, Change, Digest, Error, Folder, Hasher, Node, Result, err};
use cap_std::fs::MetadataExt;
use parking_lot::Mutex;

pub use self::dry_run::Prospect;
use self::steps::{Seen, Step, steps};
use super::apply::set_mode;
use super::folders::{make_folders, sync};
use super::locate::{LastLink, Location};
use super::{Content, Disk, Request, Tree, about, attributes};
use crate::blocking;

/// The whole disk, mounted in a tree that only this module has. An undo is the user's own act, so it must work even
/// after the grant is revoked.
const ROOT: &str = "/local/host";

#[derive(Clone)]
pub struct Undoer {
    tree: Arc<Tree>,
    /// The folders that this undo has recreated, by host path and outermost first.
    remade: Arc<Mutex<Vec<(String, u32, Attributes)>>>,
}

impl Undoer {
    pub fn new(disk: Arc<Disk>) -> Self {
        let root = Folder { name: "host".into(), path: "/".into(), access: Access::Write, ask: false };
        Self { tree: Arc::new(Tree::over(disk, vec![root], String::new())), remade: Arc::default() }
    }

    /// Reverses one change. Returns the digest of any file that this replaced or removed, which `blob_sink` keeps.
    pub async fn reverse(
        &self,
        change: Change,
        kept: impl Fn(Digest) -> Result<File>,
        blob_sink: Arc<dyn BlobSink>,
    ) -> Result<Option<Digest>> {
        let disk = self.clone();
        let mut lost = None;
        for step in blocking(move || steps(&change, &|host, deep| disk.look(host, deep))).await? {
            let (request, over, restores) = match step {
                Step::Put(host, node @ Node::File { blob, .. }, over) => {
                    (Request::Write(self.inside(&host), Content::File(Arc::new(kept(blob)?))), over, Some(node))
                }
                Step::Put(host, node @ Node::Folder { .. }, _) => {
                    (Request::MakeFolder(self.inside(&host)), None, Some(node))
                }
                Step::Remove(host, digest) => (Request::Delete(self.inside(&host)), Some(digest), None),
                Step::Move(from, to) => (Request::Rename(self.inside(&from), self.inside(&to)), None, None),
                Step::Put(host, Node::Link { target, attributes }, _) => {
                    self.under_lock(host, move |at| link(at, &target, attributes.as_deref())).await?;
                    continue;
                }
                Step::RemoveLink(host) => {
                    self.under_lock(host, unlink).await?;
                    continue;
                }
                Step::SetMode(host, from, to) => {
                    let set = move |at: Location| match at.metadata.is_some_and(|it| it.mode() & 0o777 == from) {
                        true => set_mode(&at.parent, &at.name, to),
                        false => Ok(()),
                    };
                    self.under_lock(host, set).await?;
                    continue;
                }
                Step::Prune(host) => {
                    if self.under_lock(host.clone(), prune).await.is_ok() {
                        self.remade.lock().retain(|(folder, ..)| *folder != host);
                    }
                    continue;
                }
            };
            let mut planned = self.tree.plan(request).await.map_err(without_root)?;
            let blob_sink = blob_sink.clone();
            let at = planned.change.target();
            if planned.lost.as_ref().map(|it| Seen::of(Some(&it.node))) != over.map(|it| Seen::File(Some(it)))
                || at.path != self.inside(&at.host)
            {
                return Err(err!(Conflict, "{} changed during the undo.", at.host));
            }
            let host = at.host.clone();
            let moved = match &planned.change {
                Change::Move { from, to, .. } => Some((from.host.clone(), to.host.clone())),
                _ => None,
            };
            planned.restores = restores.clone();
            blocking(move || planned.keep(&*blob_sink).and_then(|()| planned.apply())).await.map_err(without_root)?;
            if let Some(Node::Folder { mode: Some(mode), attributes: Some(old) }) = restores {
                self.remade.lock().push((host, mode, *old));
            }
            if let Some((from, to)) = moved {
                for (folder, ..) in self.remade.lock().iter_mut() {
                    if let Some(rest) = calzone_core::rest_of(folder, &from) {
                        *folder = format!("{to}{rest}");
                    }
                }
            }
            lost = lost.or(over);
        }
        Ok(lost)
    }

    /// Gives the folders that were made again their old modes and times. Filling a folder changes its time, and its
    /// mode may forbid that, so this comes after the last change.
    pub async fn finish(&self) {
        let remade = std::mem::take(&mut *self.remade.lock());
        for (host, mode, old) in remade.into_iter().rev() {
            let give = move |at: Location| {
                let folder = at.open_folder().map_err(io::Error::other)?.open(".")?.into_std();
                attributes::give(&folder, mode, &old);
                attributes::give_times(&folder, &old);
                Ok(())
            };
            // The user may have moved the folder meanwhile.
            let _ = self.under_lock(host, give).await;
        }
    }

    /// Opens the file that is now at a host path. This method blocks.
    pub fn open(&self, host: &str) -> Result<File> {
        self.locate(host)?.open_file().map_err(without_root)
    }

    /// Makes a change that no [`Request`] can express, while holding the path's lock.
    async fn under_lock(
        &self,
        host: String,
        change: impl FnOnce(Location) -> io::Result<()> + Send + 'static,
    ) -> Result<()> {
        let lock = self.tree.disk.locks.take(vec![host.clone()]).await;
        let disk = self.clone();
        blocking(move || {
            let _lock = lock;
            change(disk.locate(&host)?).map_err(about(&host))
        })
        .await
    }

    fn inside(&self, host: &str) -> String {
        match calzone_core::rest_of(host, &self.tree.disk.memories) {
            Some(rest) => format!("{}{rest}", super::MEMORIES),
            None => format!("{ROOT}{host}"),
        }
    }

    fn locate(&self, host: &str) -> Result<Location> {
        let location = self.tree.locate(&self.inside(host), LastLink::Keep).map_err(without_root)?;
        match location.place.host == host {
            true => Ok(location),
            false => Err(err!(Conflict, "{host} now leads through a link.")),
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

fn link(Location { parent, unmade, name, .. }: Location, target: &str, old: Option<&Attributes>) -> io::Result<()> {
    let folder = make_folders(parent, unmade)?;
    folder.symlink_contents(target, &name)?;
    old.into_iter().for_each(|old| attributes::give_to_link(&folder, &name, old));
    sync(&folder)
}

fn unlink(at: Location) -> io::Result<()> {
    if at.metadata.is_some_and(|it| it.is_symlink()) {
        at.parent.remove_file(&at.name)?;
    }
    sync(&at.parent)
}

fn prune(at: Location) -> io::Result<()> {
    if !at.is_folder() {
        return Ok(());
    }
    at.parent.remove_dir(&at.name)?;
    sync(&at.parent)
}

fn without_root(error: Error) -> Error {
    Error { message: error.message.replace(ROOT, ""), ..error }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    struct KeepsNothing;

    impl BlobSink for KeepsNothing {
        fn keep(&self, _: &mut dyn io::Read) -> io::Result<Digest> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    #[test]
    fn a_folder_is_not_pruned_under_a_change_inside_it() {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().canonicalize().unwrap();
        let folder = root.join("made");
        let disk = Arc::new(Disk::new(root.join("scratch"), Vec::new()));
        std::fs::create_dir(&folder).unwrap();
        let host = folder.display().to_string();
        let undoer = Undoer::new(disk.clone());
        // With a single blocking thread, blocking work runs in order.
        let runtime = tokio::runtime::Builder::new_current_thread().max_blocking_threads(1).build().unwrap();
        runtime.block_on(async {
            let lock = disk.locks.take(vec![format!("{host}/new")]).await;
            let change = Change::MakeFolder { at: calzone_core::Place { path: host.clone(), host } };
            let kept = |_: Digest| -> Result<File> { Err(Error::internal("Nothing was kept.")) };
            let mut undo = std::pin::pin!(undoer.reverse(change, kept, Arc::new(KeepsNothing)));
            for _ in 0..3 {
                assert!(undo.as_mut().now_or_never().is_none());
                blocking(|| Ok(())).await.unwrap();
            }
            assert!(folder.exists());
            drop(lock);
            undo.await.unwrap();
        });
        assert!(!folder.exists());
    }
}
