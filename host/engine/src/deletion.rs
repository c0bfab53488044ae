//! Deleting a thread: its run, its journal, its scratch space and the blobs that only it names.

use std::sync::Arc;

use calzone_core::{Digest, End, Error, Result, ThreadId};
use calzone_sandbox::blocking;

use crate::Engine;

impl Engine {
    /// Returns once it is erased. What its runs did in granted folders stays.
    pub async fn delete(self: &Arc<Self>, id: ThreadId) -> Result<()> {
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
            if thread.read(|state| state.run.is_some()) {
                engine.store.require_room()?;
            }
            let quiet = thread.between_changes().await;
            // Whoever still holds the thread can then start nothing in it.
            let listed = thread.write(|pen| {
                pen.end_run(End::Cancelled);
                std::mem::take(&mut pen.listed)
            });
            drop(quiet);
            thread.synced().await?;
            engine.store.delete(id.clone()).await.inspect_err(|_| thread.write(|pen| pen.listed = listed))?;
            engine.erase(vec![id]).await
        });
        task.await.map_err(Error::internal)?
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
