//! Deleting a thread: its run, its journal, its scratch space and the blobs that only it names.

use std::sync::Arc;

use calzone_core::{Code, Digest, End, Error, Result, ThreadId};
use calzone_sandbox::blocking;

use crate::Engine;
use crate::changes::name_copies;

impl Engine {
    /// Returns once it is erased. What its runs did in granted folders stays. Without `force`, a thread that holds the
    /// only copy of a file is refused.
    pub async fn delete(self: &Arc<Self>, id: ThreadId, force: bool) -> Result<()> {
        let engine = self.clone();
        // In a task of its own, so that it is not left half done if the client goes away.
        let task = tokio::spawn(async move {
            let _turn = engine.deleting.lock().await;
            let thread = engine.open(&id).await?;
            // Waiting here would hold up the deletions that could make room.
            tokio::select! {
                biased;
                synced = thread.synced() => synced?,
                trouble = engine.store.until_trouble() => return Err(trouble),
            }
            let was_running = thread.read(|state| state.run.is_some());
            if was_running {
                engine.store.require_room()?;
            }
            let refuse_only_copies = async || match force {
                true => Ok(()),
                false => engine.refuse_only_copies(&id).await,
            };
            refuse_only_copies().await?;
            let quiet = thread.between_changes().await;
            // Whoever still holds the thread can then start nothing in it.
            let listed = thread.write(|pen| {
                pen.end_run(End::Cancelled);
                std::mem::take(&mut pen.listed)
            });
            drop(quiet);
            thread.synced().await?;
            let delete = async {
                // Its run may have destroyed a file in the meantime.
                if was_running {
                    refuse_only_copies().await?;
                }
                engine.store.delete(id.clone()).await
            };
            delete.await.inspect_err(|_| thread.write(|pen| pen.listed = listed))?;
            engine.erase(vec![id]).await
        });
        task.await.map_err(Error::internal)?
    }

    async fn refuse_only_copies(&self, id: &ThreadId) -> Result<()> {
        let copies = self.only_copies(id).await?;
        let error =
            format!("This thread holds the only copy of what it deleted or replaced: {}.", name_copies(&copies));
        let hint = "Undo its changes first, move it to the Trash, or erase it with ?force=true.";
        copies.is_empty().then_some(()).ok_or_else(|| Code::Conflict.because(error).hint(hint))
    }

    /// Goes on with what a stop or a crash cut off, and removes what was stored for an entry that never came.
    pub(crate) async fn finish_deletions(self: Arc<Self>) {
        let _turn = self.deleting.lock().await;
        let finish = async {
            let (threads, disk) = (self.store.deleted_threads().await?, self.disk.clone());
            self.store.drop_stale_uploads().await?;
            if self.store.note_stray_blobs(bundled()).await? || !threads.is_empty() {
                self.erase(threads).await?;
            }
            blocking(move || disk.remove_unfinished_copy()).await
        };
        if let Err(error) = finish.await {
            tracing::error!(cause = %error, "Deleted threads can't be erased.");
        }
    }

    /// Removes the components that no plugin or thread has any more. A skill that was about to pin one has done so by then.
    pub(crate) fn sweep_later(self: &Arc<Self>) {
        let engine = self.clone();
        let sweep = async move {
            tokio::time::sleep(2 * calzone_core::limits::COMPILE_TIME).await;
            engine.finish_deletions().await;
        };
        tokio::spawn(self.stopped.clone().run_until_cancelled_owned(sweep));
    }

    /// Removes the blobs that have just lost their last name.
    pub(crate) async fn sweep(&self) -> Result<()> {
        let _turn = self.deleting.lock().await;
        self.store.sweep(bundled()).await
    }

    /// One that fails holds up no other, and is tried again at the next start.
    pub(crate) async fn erase(&self, threads: Vec<ThreadId>) -> Result<()> {
        let mut all = Ok(());
        for id in threads {
            let (disk, owner) = (self.disk.clone(), id.clone());
            let erase = async {
                blocking(move || disk.remove_scratch(&owner)).await?;
                self.store.erase(&id).await
            };
            all = all.and(erase.await);
        }
        all.and(self.store.sweep(bundled()).await)
    }
}

/// A program that starts pins the bundled component that it finds stored, without storing it again.
fn bundled() -> Vec<Digest> {
    calzone_catalog::BUNDLED.iter().map(|guest| guest.digest).collect()
}
