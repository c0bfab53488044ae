//! The bytes behind a thread's entries, for the user to look at: files that it wrote or links to, and its blobs.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};

use calzone_core::limits::Size;
use calzone_core::{
    Change, Code, Digest, Error, Hasher, Place, Principal, Result, Seq, ThreadId, err, limits, rest_of,
};
use calzone_engine::{DocumentPreview, picture_of_page, preview_of};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Tree;

use super::Inbox;
use crate::uploads::read_apart;

impl Inbox {
    /// Returns the name of the file written or moved at `seq`, and the version that the thread wrote. Its folder must
    /// still be granted.
    pub async fn made_file(&self, id: &ThreadId, seq: Seq) -> Result<(String, File)> {
        let entry = self.data.store.entries(Some(id.clone()), Seq(seq.0.saturating_sub(1)), 1).await?.pop();
        let (place, version) = match entry.filter(|it| it.seq == seq).and_then(|it| it.entry.event.change().cloned()) {
            Some(Change::Write { at, after, .. }) => (at, Some(after)),
            Some(Change::Move { to, .. }) => {
                let version = self.versions_at(id, seq).await?.remove(&to.host);
                (to, version)
            }
            _ => return Err(err!(NotFound, "Entry {seq} of that thread made no file.")),
        };
        let found = self.version_in(id, place.clone(), version).await;
        if version.is_some() && found.as_ref().is_err_and(|it| it.code == Code::NotFound) {
            for later in self.moves_after(id, seq, place).await? {
                if let Ok(found) = self.version_in(id, later, version).await {
                    return Ok(found);
                }
            }
        }
        found
    }

    /// Opens the file at `place` if it is that version, and otherwise the copy of that version that is kept for undo.
    async fn version_in(&self, id: &ThreadId, place: Place, version: Option<Digest>) -> Result<(String, File)> {
        // A scratch file lies at `<thread>/<owner>/<path>`. Its thread may be the one that this was forked from.
        let space = place.host.strip_suffix(&place.path);
        let owner = space.and_then(|it| it.rsplit('/').next()).unwrap_or("main").to_owned();
        let registry = self.registry.current();
        let thread_grants = self.engine.threads.open(id).await?.read(|state| state.access.thread_grants.read().clone());
        let mut folders = registry.main_reach(&thread_grants).folders;
        folders.extend(registry.granted_folders());
        // A plugin may have known its folder by the name of a slot.
        let grant =
            folders.iter().find_map(|it| Some(format!("/local/{}{}", it.name, rest_of(&place.host, &it.path)?)));
        let is_granted = grant.is_some() || !place.path.starts_with("/local/");
        let path = grant.filter(|_| place.path.starts_with("/local/")).unwrap_or(place.path);
        let place = Place { path, host: place.host };
        let tree = Tree::over(self.data.disk.clone(), folders, format!("{id}/{owner}"));
        self.data
            .run_blocking(move |data| {
                let current = tree.reopen(&place);
                let Some(version) = version.filter(|_| is_granted) else { return Ok((name_of(&place.path), current?)) };
                let how = match current {
                    Ok(mut file) => {
                        let now = Hasher::copy(&mut file, io::sink()).and_then(|it| file.rewind().map(|()| it.0));
                        if now.map_err(Error::internal)? == version {
                            return Ok((name_of(&place.path), file));
                        }
                        "changed"
                    }
                    Err(error) if error.code == Code::NotFound => "moved or deleted",
                    Err(error) => return Err(error),
                };
                // What Calzone itself replaces or deletes is kept for undo.
                let gone = err!(NotFound, "The version that this run wrote has gone: {} was {how} since.", place.path);
                Ok((name_of(&place.path), data.store.blobs.file(version).map_err(|_| gone)?))
            })
            .await
    }

    /// Returns the name and current contents of a file, by the path that the thread's agent knows.
    pub async fn linked_file(&self, id: &ThreadId, path: String) -> Result<(String, File)> {
        let agent = self.engine.threads.open(id).await?.read(|state| state.caller_at_top(id, Principal::Agent));
        let tree = self.registry.tree(&agent, true);
        blocking(move || Ok((name_of(&path), tree.open(&path)?))).await
    }

    /// Opens a large value, or a file that a tool returned.
    pub async fn blob(&self, id: &ThreadId, digest: Digest) -> Result<File> {
        if !self.data.store.thread_names_blob(id.clone(), digest).await? {
            return Err(err!(NotFound, "That thread has no stored value {digest}."));
        }
        self.data.run_blocking(move |data| data.store.blobs.file(digest)).await
    }

    pub async fn preview(&self, name: &str, file: File) -> Result<DocumentPreview> {
        let guests = &self.engine.services.guests;
        read_apart(&self.data, name, small_enough(name, file)?, async |tree, path| preview_of(guests, tree, path).await)
            .await
    }

    /// Draws a page of a PDF as a JPEG.
    pub async fn page(&self, name: &str, file: File, page: usize) -> Result<Vec<u8>> {
        let guests = &self.engine.services.guests;
        let draw = async |tree, path: &str| picture_of_page(guests, tree, path, page).await;
        Ok(read_apart(&self.data, name, small_enough(name, file)?, draw).await?.bytes)
    }

    /// Returns the version of each file that the thread had written by `seq`, under the place where it then lay.
    async fn versions_at(&self, id: &ThreadId, seq: Seq) -> Result<HashMap<String, Digest>> {
        let entries = self.data.store.entries(Some(id.clone()), Seq(0), u32::MAX).await?;
        let mut versions = HashMap::new();
        for change in entries.iter().take_while(|it| it.seq <= seq).filter_map(|it| it.entry.event.change()) {
            let (place, version) = match change {
                Change::Write { at, after, .. } => (at, Some(*after)),
                Change::Move { from, to, .. } => (to, versions.remove(&from.host)),
                _ => continue,
            };
            versions.remove(&place.host);
            versions.extend(version.map(|it| (place.host.clone(), it)));
        }
        Ok(versions)
    }

    /// Returns each place to which the thread has moved this file since `seq`, by itself or inside a folder.
    async fn moves_after(&self, id: &ThreadId, seq: Seq, mut place: Place) -> Result<Vec<Place>> {
        let entries = self.data.store.entries(Some(id.clone()), seq, u32::MAX).await?;
        let mut places = Vec::new();
        for change in entries.iter().filter_map(|it| it.entry.event.change()) {
            if let Change::Move { from, to, .. } = change
                && let Some(rest) = rest_of(&place.host, &from.host)
            {
                place = Place { path: format!("{}{rest}", to.path), host: format!("{}{rest}", to.host) };
                places.push(place.clone());
            }
        }
        Ok(places)
    }
}

fn name_of(path: &str) -> String {
    path.rsplit('/').next().unwrap_or_default().to_owned()
}

fn small_enough(name: &str, file: File) -> Result<File> {
    let over = || err!(Limit, "{name} is over the limit of {} for a preview.", limits::ATTACHMENT).hint("Download it.");
    (Size(file.metadata().map_err(Error::internal)?.len()) <= limits::ATTACHMENT).then_some(file).ok_or_else(over)
}
