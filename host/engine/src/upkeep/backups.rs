//! Taking a backup, and going on from one.

use std::io::Write;
use std::sync::Arc;

use calzone_core::{Approval, ApprovalKind, Event, Result};
use calzone_store::backup::Snapshot;
use jiff::Timestamp;
use tokio::sync::OwnedMutexGuard;

use crate::Engine;
use crate::state::Run;

/// Deletions, forks and undos wait until it is written or dropped.
pub struct Backup(Snapshot, OwnedMutexGuard<()>);

impl Backup {
    /// Blocks.
    pub fn write(self, to: impl Write) -> std::io::Result<()> {
        let Self(snapshot, _turn) = self;
        let written = snapshot.pack(to).inspect_err(|error| tracing::warn!(cause = %error, "A backup was cut off."));
        written.map(|()| tracing::info!("A backup was taken."))
    }
}

impl Engine {
    pub async fn backup(&self) -> Result<Backup> {
        let turn = self.deleting.clone().lock_owned().await;
        Ok(Backup(self.store.snapshot().await?, turn))
    }

    /// A run may have gone on after the backup, and its journal here knows nothing of those effects.
    pub(crate) async fn hold_restored_runs(self: &Arc<Self>) -> Result<()> {
        if !self.store.was_restored().await? {
            return Ok(());
        }
        let now = Timestamp::now();
        let mut threads = [
            self.store.active_threads().await?,
            self.store.due_threads(now).await?.0,
            self.store.threads_needing_a_model().await?,
        ]
        .concat();
        for approval in self.store.expired_approvals(Timestamp::MAX).await?.0 {
            threads.push(self.stored_approval(&approval).await?.thread);
        }
        let would_move = |run: &Run| {
            let has_work = run.is_due_a_step() || run.open.iter().any(|call| run.can_move(*call));
            let expires = run.approvals.values().any(|approval| approval.expires_at.is_some());
            !run.is_on_hold() && (has_work || expires || run.wakes_at().is_some_and(|at| at <= now))
        };
        for id in threads {
            let thread = self.open(&id).await?;
            thread.write(|pen| {
                if pen.listed && pen.run.as_ref().is_some_and(would_move) {
                    pen.unpark();
                    pen.put_for_run(Event::Approval { approval: Box::new(hold()) });
                }
            });
            thread.synced().await?;
        }
        self.store.forget_restoring().await
    }
}

fn hold() -> Approval {
    let mut card = Approval::new(
        ApprovalKind::Budget,
        "This run was under way when the backup was taken. Go on from there?".into(),
    );
    card.card.notes.push("It may have gone further after the backup. Whatever it did then, it would do again.".into());
    Approval { restored: true, ..card }
}
