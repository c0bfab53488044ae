//! How the user arranges the inbox. No run can see this, so none of it is journaled.

use calzone_core::{FolderId, Result, ThreadId, ThreadUpdate, err, limits, text};
use calzone_engine::no_such_thread;

use super::Inbox;

impl Inbox {
    pub async fn file(&self, id: &ThreadId, mut update: ThreadUpdate) -> Result<()> {
        update.title = update.title.map(|title| one_line("title", &title, limits::TITLE_CHARS)).transpose()?;
        if update.trashed == Some(true) {
            self.engine.cancel(id).await?;
        }
        self.data.store.file(id.clone(), update).await?.then_some(()).ok_or_else(|| no_such_thread(id))
    }

    /// Renames the folder, or makes one if there is no `id`.
    pub async fn name_folder(&self, id: Option<FolderId>, name: &str) -> Result<FolderId> {
        self.data.store.name_folder(id, one_line("name", name, limits::NAME_CHARS)?).await
    }
}

fn one_line(what: &str, typed: &str, most: usize) -> Result<String> {
    let line = text::line(typed, most + 1);
    match (1..=most).contains(&line.chars().count()) {
        true => Ok(line),
        false => Err(err!(Invalid, "A {what} must have from 1 to {most} characters.")),
    }
}
