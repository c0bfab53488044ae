//! How the user arranges the inbox. No run can tell, so none of it is journaled.

use std::sync::Arc;

use calzone_core::{Code, Filing, FolderId, Result, ThreadId, limits, text};

use crate::Engine;
use crate::open_thread::no_such_thread;

impl Engine {
    pub async fn file(self: &Arc<Self>, id: &ThreadId, mut filing: Filing) -> Result<()> {
        filing.title = filing.title.map(|title| one_line("title", &title, limits::TITLE_CHARS)).transpose()?;
        if filing.trashed == Some(true) {
            self.cancel(id).await?;
        }
        self.store.file(id.clone(), filing).await?.then_some(()).ok_or_else(|| no_such_thread(id))
    }

    /// Renames the folder, or makes one if there is no `id`.
    pub async fn name_folder(&self, id: Option<FolderId>, name: &str) -> Result<FolderId> {
        self.store.name_folder(id, one_line("name", name, limits::NAME_CHARS)?).await
    }

    pub async fn remove_folder(&self, id: FolderId) -> Result<()> {
        self.store.remove_folder(id).await
    }
}

fn one_line(what: &str, typed: &str, most: usize) -> Result<String> {
    let line = text::line(typed, most + 1);
    match (1..=most).contains(&line.chars().count()) {
        true => Ok(line),
        false => Err(Code::Invalid.because(format!("A {what} must have from 1 to {most} characters."))),
    }
}
