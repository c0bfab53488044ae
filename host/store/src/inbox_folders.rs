//! How the user arranges the inbox: titles, pins, folders and what is unread.

use calzone_core::{Code, Error, Event, FolderId, Result, ThreadId, ThreadUpdate, err, limits, text};
use rusqlite::{Connection, params};

use crate::{Store, search};

/// Restores a thread and resets its age. Otherwise retention would erase an old thread as soon as it is back.
pub const OUT_OF_THE_TRASH: &str =
    "UPDATE threads SET listed = 1, trashed_at = NULL, updated_at = unixepoch() * 1000 WHERE id = ? AND listed = 2";

impl Store {
    /// Updates a thread's row. Returns false if there is no such thread.
    pub async fn file(
        &self,
        id: ThreadId,
        ThreadUpdate { title, unread, pinned, trashed, folder }: ThreadUpdate,
    ) -> Result<bool> {
        self.rearrange(move |db| {
            if let Some(Some(folder)) = &folder
                && !db.prepare_cached("SELECT 1 FROM folders WHERE id = ?")?.exists([&folder.0])?
            {
                return Ok(Err(no_such_folder(folder)));
            }
            if let Some(title) = title.clone()
                && let Some(first) = search::remove_title(db, &id)?
            {
                search::add(db, &id, first, &Event::Opened { title, listed: true })?;
            }
            // The status is checked because a run may have started since the caller ended the last one.
            let trash = "UPDATE threads SET listed = 2, trashed_at = ?2 WHERE id = ?1 AND listed = 1 AND status IN ('done', 'failed', 'cancelled')";
            match trashed {
                Some(true) => db.execute(trash, params![id.0, jiff::Timestamp::now().as_millisecond()])?,
                Some(false) => db.execute(OUT_OF_THE_TRASH, [&id.0])?,
                None => 0,
            };
            let sql = "UPDATE threads SET title = coalesce(?2, title), unread = coalesce(?3, unread),
                       pinned = coalesce(?4, pinned), folder = iif(?5, ?6, folder) WHERE id = ?1";
            let values = params![id.0, title, unread, pinned, folder.is_some(), folder.flatten().map(|it| it.0)];
            Ok(Ok(db.prepare_cached(sql)?.execute(values)? > 0))
        })
        .await
    }

    /// Renames the folder, or makes one if there is no `id`.
    pub async fn name_folder(&self, id: Option<FolderId>, name: String) -> Result<FolderId> {
        self.rearrange(move |db| {
            let mut others = db.prepare("SELECT name FROM folders WHERE id IS NOT ?")?;
            let others = others.query_map([id.as_ref().map(|id| &id.0)], |row| row.get(0))?;
            let others = others.collect::<Result<Vec<String>, _>>()?;
            if others.iter().any(|other| other.to_lowercase() == name.to_lowercase()) {
                let error = err!(Conflict, "There is already a folder {name}.");
                return Ok(Err(error.hint("Choose another name.")));
            }
            Ok(match id {
                Some(id) => match db.execute("UPDATE folders SET name = ? WHERE id = ?", [&name, &id.0])? {
                    0 => Err(no_such_folder(&id)),
                    _ => Ok(id),
                },
                None if others.len() >= limits::INBOX_FOLDERS as usize => {
                    let full = format!("The inbox is at its limit of {} folders.", limits::INBOX_FOLDERS);
                    Err(Code::Limit.because(full).hint("Remove one first."))
                }
                None => {
                    let id = FolderId::random();
                    db.execute("INSERT INTO folders VALUES (?, ?)", [&id.0, &name]).map(|_| Ok(id))?
                }
            })
        })
        .await
    }

    /// Removes a folder. Its threads stay in All.
    pub async fn remove_folder(&self, id: FolderId) -> Result<()> {
        self.rearrange(move |db| {
            db.execute("UPDATE threads SET folder = NULL WHERE folder = ?", [&id.0])?;
            let removed = db.execute("DELETE FROM folders WHERE id = ?", [&id.0])? > 0;
            Ok(removed.then_some(()).ok_or_else(|| no_such_folder(&id)))
        })
        .await
    }

    /// Commits a change that has no journal entry, and notifies clients. An inner error is a refusal, and rolls back.
    pub(crate) async fn rearrange<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<Result<T>> + Send + 'static,
    ) -> Result<T> {
        let rearranged = self.rearranged.clone();
        let write = move |db: &mut Connection| {
            let transaction = db.transaction()?;
            let done = change(&transaction)?;
            if done.is_ok() {
                transaction.commit()?;
                rearranged.send_replace(());
            }
            Ok(done)
        };
        self.writer.run(write).await?
    }
}

fn no_such_folder(id: &FolderId) -> Error {
    let error = err!(NotFound, "There is no folder {}.", text::line(&id.0, 60));
    error.hint("It may have been removed on another device.")
}
