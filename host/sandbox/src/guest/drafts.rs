//! How a tool's changes reach the disk.
//!
//! A tool never writes to the user's file. It writes to a draft, which is saved as one journaled,
//! atomic change once the tool has closed, synced or renamed it.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use calzone_core::{Change, Digest, Error, Hasher, Result, err, limits, rest_of};

use super::ToolHost;
use super::streams::{OpenFile, Quota};
use crate::blocking;
use crate::files::{Content, Kind, Listed, Request, Tree};

struct Draft {
    path: String,
    host: String,
    file: Arc<OpenFile>,
}

/// The file tree of one tool call.
pub struct Files {
    host: Arc<dyn ToolHost>,
    drafts: Vec<Draft>,
    /// The version of each file that the tool last read or wrote, by host path. It may overwrite no other version.
    seen: HashMap<String, Digest>,
    changes: usize,
    pub quota: Arc<Quota>,
}

impl Files {
    pub fn new(host: Arc<dyn ToolHost>) -> Self {
        Self { host, drafts: Vec::new(), seen: HashMap::new(), changes: 0, quota: Arc::default() }
    }

    pub fn tree(&self) -> Arc<Tree> {
        self.host.tree()
    }

    /// Returns the draft of `path` if the tool has it open for writing.
    pub fn draft(&self, path: &str) -> Option<Arc<OpenFile>> {
        self.drafts.iter().find(|draft| draft.path == path).map(|draft| draft.file.clone())
    }

    pub fn open_to_read(&mut self, path: &str) -> Result<Arc<OpenFile>> {
        if let Some(draft) = self.draft(path) {
            return Ok(draft);
        }
        let (file, host, version) = self.tree().open_versioned(path)?;
        self.seen.insert(host, version);
        self.wrap(file, false)
    }

    /// With `keep`, the draft starts as a copy of the file.
    pub fn open_to_write(&mut self, path: &str, keep: bool) -> Result<Arc<OpenFile>> {
        let tree = self.tree();
        let permitted = tree.permit(&Request::Write(path.to_owned(), Content::Bytes([].into())))?;
        self.refuse_unapproved(permitted.asks)?;
        if let Some(draft) = self.drafts.iter().find(|draft| draft.host == permitted.host()) {
            if !keep {
                draft.file.resize(0)?.map_err(no_draft)?;
            }
            return Ok(draft.file.clone());
        }
        let file = self.wrap(tree.temporary_file().map_err(no_draft)?, !keep)?;
        let host = permitted.host().to_owned();
        if keep {
            let mut original = tree.open(path)?;
            self.quota.spend(original.metadata().map_err(no_draft)?.len())?;
            self.seen.insert(host.clone(), Hasher::copy(&mut original, &*file.file).map_err(no_draft)?.0);
        }
        self.drafts.push(Draft { path: path.to_owned(), host, file: file.clone() });
        Ok(file)
    }

    /// Saves and forgets the drafts that the tool has closed.
    pub async fn save_closed(&mut self) -> Result<()> {
        while let Some(index) = self.drafts.iter().position(|draft| Arc::strong_count(&draft.file) == 1) {
            let draft = self.drafts.remove(index);
            self.save(&draft).await?;
        }
        Ok(())
    }

    /// Saves the drafts at and below a path, whether they are open or not.
    pub async fn save_below(&mut self, path: &str) -> Result<()> {
        for index in 0..self.drafts.len() {
            if rest_of(&self.drafts[index].path, path).is_some() {
                let draft = self.drafts.remove(index);
                self.save(&draft).await?;
                self.drafts.insert(index, draft);
            }
        }
        Ok(())
    }

    /// Lists a folder as the tool sees it, including the files that it has made and not yet closed.
    pub fn list(&self, folder: &str) -> Result<Vec<Listed>> {
        let mut entries = self.tree().list(folder)?;
        for Draft { path, .. } in &self.drafts {
            let is_in_it = rest_of(path, folder).is_some_and(|rest| rest.matches('/').count() == 1);
            if is_in_it && !entries.iter().any(|entry| entry.path == *path) {
                entries.push(Listed::new(path.clone(), Kind::File));
            }
        }
        Ok(entries)
    }

    /// Renames, deletes or makes a folder. Open drafts follow a rename, and are lost with a deleted file.
    pub async fn change(&mut self, request: Request) -> Result<()> {
        let below = |draft: &Draft, host: &str| rest_of(&draft.host, host).map(str::to_owned);
        match self.make(request).await? {
            Change::Delete { at, .. } => self.drafts.retain(|draft| below(draft, &at.host).is_none()),
            Change::Move { from, to, .. } => {
                self.drafts.retain(|draft| below(draft, &to.host).is_none());
                for draft in &mut self.drafts {
                    if let Some(rest) = below(draft, &from.host) {
                        draft.path = format!("{}{rest}", to.path);
                        draft.host = format!("{}{rest}", to.host);
                    }
                }
            }
            Change::Write { .. } | Change::MakeFolder { .. } => {}
        }
        Ok(())
    }

    async fn save(&mut self, draft: &Draft) -> Result<()> {
        if !draft.file.unsaved.swap(false, Relaxed) {
            return Ok(());
        }
        let request = Request::Write(draft.path.clone(), Content::File(draft.file.file.clone()));
        self.make(request).await.map(drop)
    }

    async fn make(&mut self, request: Request) -> Result<Change> {
        self.changes += 1;
        if self.changes > limits::TOOL_CHANGES {
            return Err(err!(Limit, "The tool went over its limit of {} file changes.", limits::TOOL_CHANGES));
        }
        let planned = self.tree().plan(request).await?;
        self.refuse_unapproved(planned.asks)?;
        let change = planned.change.clone();
        let lost = planned.change.lost_files();
        let is_outdated = match self.seen.get(&change.target().host) {
            Some(version) => change.replaced().is_some_and(|there| !there.is_version(*version)),
            None => self.host.is_outdated(&change),
        };
        if is_outdated {
            let what = change.proposed();
            let error = err!(Conflict, "The tool could not {what}: someone else changed it since it was read.");
            return Err(error.hint("Read it again."));
        }
        self.quota.spend(lost.iter().map(|(_, size)| size).sum())?;

        let blob_sink = self.host.blob_sink();
        let planned = blocking(move || planned.keep(&*blob_sink).map(|()| planned)).await?;
        self.host.journal(change.clone()).await?;
        blocking(move || planned.apply()).await?;
        self.seen.remove(&change.target().host);
        match &change {
            Change::Write { at, after, .. } => drop(self.seen.insert(at.host.clone(), *after)),
            Change::Move { from, .. } => drop(self.seen.remove(&from.host)),
            Change::Delete { .. } | Change::MakeFolder { .. } => {}
        }
        Ok(change)
    }

    /// A tool can't pause, so this happens only if a folder became an `ask` folder while it ran.
    fn refuse_unapproved(&self, asks: bool) -> Result<()> {
        match asks && !self.host.is_approved() {
            true => Err(err!(Denied, "This change needs approval, which the tool did not get before it started.")),
            false => Ok(()),
        }
    }

    fn wrap(&self, file: std::fs::File, unsaved: bool) -> Result<Arc<OpenFile>> {
        let quota = self.quota.for_one_more()?;
        Ok(Arc::new(OpenFile { file: Arc::new(file), unsaved: AtomicBool::new(unsaved), quota }))
    }
}

fn no_draft(error: io::Error) -> Error {
    err!(Failed, "A draft of the file could not be made: {error}.")
}
