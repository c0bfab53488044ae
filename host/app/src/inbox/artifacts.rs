//! The bytes behind a thread's entries, for the user to look at: files that it wrote, and its blobs.

use std::fs::File;

use calzone_core::{Change, Digest, Event, Place, Result, Seq, ThreadId, err, rest_of};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Tree;

use super::Inbox;

impl Inbox {
    /// Returns the name and current contents of the file written or moved at `seq`. Its folder must still be granted.
    pub async fn made_file(&self, id: &ThreadId, seq: Seq) -> Result<(String, File)> {
        let entry = self.data.store.entries(Some(id.clone()), Seq(seq.0.saturating_sub(1)), 1).await?.pop();
        let place = entry.filter(|it| it.seq == seq).and_then(|it| destination(it.entry.event));
        let place = place.ok_or_else(|| err!(NotFound, "Entry {seq} of that thread made no file."))?;
        // A scratch file lies at `<thread>/<owner>/<path>`. Its thread may be the one that this was forked from.
        let space = place.host.strip_suffix(&place.path);
        let owner = space.and_then(|it| it.rsplit('/').next()).unwrap_or("main").to_owned();
        let registry = self.registry.current();
        let thread_grants = self.engine.threads.open(id).await?.read(|state| state.access.thread_grants.read().clone());
        let mut folders = registry.main_reach(&thread_grants).folders;
        folders.extend(registry.config.grants.iter().map(|grant| grant.folder.clone()));
        // A plugin may have known its folder by the name of a slot.
        let grant =
            folders.iter().find_map(|it| Some(format!("/local/{}{}", it.name, rest_of(&place.host, &it.path)?)));
        let path = grant.filter(|_| place.path.starts_with("/local/")).unwrap_or(place.path);
        let place = Place { path, host: place.host };
        let tree = Tree::over(self.data.disk.clone(), folders, format!("{id}/{owner}"));
        blocking(move || Ok((place.path.rsplit('/').next().unwrap_or_default().to_owned(), tree.reopen(&place)?))).await
    }

    /// Opens a large value, or a file that a tool returned.
    pub async fn blob(&self, id: &ThreadId, digest: Digest) -> Result<File> {
        if !self.data.store.thread_names_blob(id.clone(), digest).await? {
            return Err(err!(NotFound, "That thread has no stored value {digest}."));
        }
        self.data.run_blocking(move |data| data.store.blobs.file(digest)).await
    }
}

fn destination(event: Event) -> Option<Place> {
    let (Event::Intent { change: Some(change), .. } | Event::Change { change, .. }) = event else { return None };
    let (Change::Write { at: place, .. } | Change::Move { to: place, .. }) = *change else { return None };
    Some(place)
}
