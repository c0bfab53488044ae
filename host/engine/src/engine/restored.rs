//! Holds the runs in a data folder that has just been restored from a backup.

use calzone_core::{Approval, Event, Pause, Result, Subject};
use jiff::Timestamp;

use super::Engine;
use crate::state::Run;

impl Engine {
    /// A run may have gone on after the backup, and its journal here knows nothing of those effects.
    pub async fn hold_restored_runs(&self) -> Result<()> {
        if !self.data.store.was_restored().await? {
            return Ok(());
        }
        let now = Timestamp::now();
        let mut threads = self.data.store.active_threads().await?;
        threads.extend(self.data.store.due_threads(now).await?.0);
        threads.extend(self.data.store.threads_needing_a_model().await?);
        for approval in self.data.store.expired_approvals(Timestamp::MAX).await?.0 {
            threads.push(self.stored_approval(&approval).await?.thread);
        }
        let would_move = |run: &Run| {
            let has_work = run.is_due_a_step() || run.open.iter().any(|call| run.can_move(*call));
            let expires = run.approvals.values().any(|approval| approval.expires_at.is_some());
            !run.is_on_hold() && (has_work || expires || run.wakes_at().is_some_and(|at| at <= now))
        };
        for id in threads {
            let thread = self.threads.open(&id).await?;
            thread.write(|writer| {
                if writer.listed && writer.run.as_ref().is_some_and(would_move) {
                    writer.unpark();
                    writer.put_for_run(Event::Approval { approval: Box::new(hold()) });
                }
            });
            thread.synced().await?;
        }
        self.data.store.forget_restoring().await
    }
}

fn hold() -> Approval {
    let title = "This run was under way when the backup was taken. Go on from there?";
    Approval::new(Subject::Budget(Pause::Restored { restored: true }), title.into())
        .with_notes(["It may have gone further after the backup. Whatever it did then, it would do again."])
}
