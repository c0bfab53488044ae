//! What a thread changed in the user's folders and memories, and putting it back.

mod copies;
mod net;
mod record;

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Arc;

use calzone_core::{Code, Digest, Error, Event, Principal, Result, ThreadId, limits};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{Prospect, Undoer, diff};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::copies::{OnlyCopy, name_copies};
pub use self::net::{ChangedFile, Happened};
use self::record::{Made, Record};
use crate::Engine;

const NAMED_CONFLICTS: usize = 5;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct FileDiff {
    /// Unified. Absent for what is no text file, or is too large.
    pub diff: Option<String>,
    /// What the thread left is gone, so the diff leads to the file as it is now.
    pub changed_since: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Undone {
    /// How many changes were put back.
    pub undone: usize,
    /// Why others were left as they are.
    pub skipped: Vec<String>,
}

impl Engine {
    /// Each file once, with all that the thread did to it.
    pub async fn changes(&self, id: &ThreadId) -> Result<Vec<ChangedFile>> {
        Ok(net::of(&self.made(id).await?).into_iter().map(|it| it.view).collect())
    }

    pub async fn change_diff(&self, id: &ThreadId, key: &str) -> Result<FileDiff> {
        let file = net::of(&self.made(id).await?).into_iter().find(|it| it.view.key == key);
        let file = file.ok_or_else(|| Code::NotFound.because("That thread has no such change."))?;
        let (blobs, disk) = (self.store.blobs.clone(), Undoer::new(self.disk.clone()));
        blocking(move || {
            let whole = |file: std::fs::File| {
                let mut bytes = Vec::new();
                file.take(limits::TEXT_FILE.0 + 1)
                    .read_to_end(&mut bytes)
                    .ok()
                    .filter(|size| *size <= limits::TEXT_FILE.bytes())
                    .map(|_| bytes)
            };
            let kept =
                |digest: Option<Digest>| digest.map_or(Some(Vec::new()), |digest| whole(blobs.file(digest).ok()?));
            if file.before == file.after {
                return Ok(FileDiff { diff: None, changed_since: false });
            }
            let now = || disk.open(&file.view.host).map_or(Some(Vec::new()), whole);
            let after = kept(file.after).or_else(now);
            let changed_since = file.after.zip(after.as_ref()).is_some_and(|(left, now)| left != Digest::of(now));
            Ok(FileDiff {
                diff: kept(file.before).zip(after).and_then(|(before, after)| diff(&before, &after)),
                changed_since,
            })
        })
        .await
    }

    /// If anything has changed since, nothing is put back, unless `skip_changed` says to do the rest.
    pub async fn undo(self: &Arc<Self>, id: ThreadId, skip_changed: bool) -> Result<Undone> {
        let engine = self.clone();
        // In a task of its own, so that it is not left half done if the client goes away.
        let task = tokio::spawn(async move {
            let undoer = Undoer::new(engine.disk.clone());
            let undone = engine.put_back(&id, &undoer, skip_changed).await;
            undoer.finish().await;
            undone
        });
        task.await.map_err(Error::internal)?
    }

    async fn put_back(self: &Arc<Self>, id: &ThreadId, undoer: &Undoer, skip_changed: bool) -> Result<Undone> {
        // Deleting the thread would take away the copies.
        let _turn = self.deleting.lock().await;
        let thread = self.open(id).await?;
        let _quiet = thread.changing.lock().await;
        if thread.read(|state| state.run.is_some()) {
            return Err(Code::Conflict
                .because("The thread's run has not ended.")
                .hint("Wait for it, or cancel it, and then undo."));
        }
        thread.synced().await?;
        let (numbers, changes): (Vec<_>, Vec<_>) = self
            .made(id)
            .await?
            .into_iter()
            .rev()
            .filter(|it| !it.undone)
            .map(|it| ((it.number, it.part), it.change))
            .unzip();
        let blobs = &self.store.blobs;
        let rehearsal = undoer.clone();
        let (prospects, changes) = blocking(move || Ok((rehearsal.rehearse(&changes), changes))).await?;
        let why_stuck =
            |prospect: &Prospect| if let Prospect::Stuck(why) = prospect { Some(why.message.clone()) } else { None };
        let mut skipped: BTreeSet<String> = prospects.iter().filter_map(why_stuck).collect();
        if !skip_changed && !skipped.is_empty() {
            let mut named: Vec<String> = skipped.iter().take(NAMED_CONFLICTS).cloned().collect();
            named.extend(
                (skipped.len() > NAMED_CONFLICTS).then(|| format!("So have {} more.", skipped.len() - NAMED_CONFLICTS)),
            );
            let error = Code::Conflict.because(format!("Nothing was undone. {}", named.join(" ")));
            return Err(error.hint("To leave those as they are and undo the rest, add --skip-changed."));
        }
        let mut undone = 0;
        for (((number, part), change), prospect) in numbers.into_iter().zip(changes).zip(prospects) {
            let _effect = self.effects.read().await;
            self.store.require_room()?;
            let reversed = match prospect {
                Prospect::Reversible => undoer.reverse(change, |digest| blobs.file(digest), blobs.clone()).await,
                Prospect::Overtaken => Ok(None),
                Prospect::Stuck(_) => continue,
            };
            match reversed {
                Ok(kept) => {
                    thread.write(|pen| pen.put(None, Principal::User, Event::Undone { change: number, part, kept }))
                }
                Err(error) if error.code == Code::Unwritable => return Err(error),
                Err(error) if skip_changed => {
                    skipped.insert(error.message);
                    continue;
                }
                Err(error) => {
                    let error =
                        Code::Conflict.because(format!("The undo stopped after {undone} changes. {}", error.message));
                    return Err(error.hint("Mend that and undo again, or add --skip-changed."));
                }
            }
            thread.synced().await?;
            undone += 1;
        }
        Ok(Undone { undone, skipped: skipped.into_iter().collect() })
    }

    /// The thread's own changes, oldest first, without scratch files and without those that are known to have failed.
    async fn made(&self, id: &ThreadId) -> Result<Vec<Made>> {
        self.thread(id).await?;
        let mut record = Record::default();
        self.each_entry(id, |entry| record.apply(entry)).await?;
        Ok(record.into_made())
    }
}
