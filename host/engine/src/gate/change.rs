//! A built-in file change at the gate.

use std::sync::Arc;

use calzone_core::{Approval, ApprovalKind, Change, Code, Error, Expected, Outcome, Payload, Result};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{Planned, Request};

use super::{Passage, Passed};

impl Passage {
    pub(super) async fn change(&self, request: Request) -> Result<Passed> {
        let tree = Arc::new(self.witness().tree(&self.caller, false));
        if let Some(Some(change)) = self.call.intent.clone() {
            let (tree, intended) = (tree.clone(), change.clone());
            match blocking(move || Ok(tree.was_made(&intended))).await? {
                Some(true) => return Ok(Passed::Value(change.done().into())),
                Some(false) => {}
                None => return self.ask(unknown_outcome(&change)),
            }
        }

        let is_edit = matches!(request, Request::Edit(..));
        // An edit that fitted its file when the card was written can fail only because the file changed.
        let fitted = is_edit && self.call.consent.is_some() && self.call.edited.is_none();
        let planned = tree.plan(request.clone()).await.map_err(|error| match error.code {
            Code::NotFound | Code::Invalid if fitted => stale("The file").hint(error.to_string()),
            _ => error,
        })?;
        let is_unseen = !is_edit && self.edit_replaces_another_file(&planned.change);
        let by_rule = self.rule_for(&self.call.tool, None);
        if is_unseen || ((planned.asks || by_rule.is_some()) && self.call.consent.is_none() && !self.caller.is_direct())
        {
            let title = format!("{} wants to {}.", self.caller.name(), planned.change.proposed());
            let mut question =
                Approval { decisions: by_rule.and_then(|it| it.decisions), ..Approval::new(ApprovalKind::Call, title) };
            question.expected = planned.change.expected();
            question.card.notes = question
                .expected
                .iter()
                .map(|it| format!("On this computer, {} is {}", it.at.path, it.at.host))
                .collect();
            question.card.diff = blocking(move || Ok(planned.diff())).await?;
            return self.ask(question);
        }
        self.refuse_stale(&planned.change, is_edit)?;
        self.make(request, planned).await
    }

    /// The user changed the path to that of a file whose contents no card has shown them.
    fn edit_replaces_another_file(&self, change: &Change) -> bool {
        let Change::Write { at, before: Some(_), .. } = change else { return false };
        let mut shown = self.call.consent.iter().flat_map(|consent| &consent.expected);
        self.call.edited.is_some() && shown.all(|it| it.at.path != at.path)
    }

    /// What the card showed must still be there, unless this run's own writes are all that changed it.
    fn refuse_stale(&self, change: &Change, is_edit: bool) -> Result<()> {
        let by_own_writes = |then: &Expected, now: &Expected| {
            self.drive.thread.read(|state| {
                let Some(run) = &state.run else { return false };
                let next =
                    |contents: &_| run.rewritten.get(&(then.at.host.clone(), *contents)).map(|after| Some(*after));
                std::iter::successors(Some(then.contents), next)
                    .take(run.rewritten.len() + 1)
                    .any(|it| it == now.contents)
            })
        };
        let shown = self.call.consent.iter().flat_map(|consent| &consent.expected);
        let is_the_users_own =
            |then: &Expected, now: &Expected| self.call.edited.is_some() && then.at.path != now.at.path;
        for (then, now) in shown.zip(change.expected()).filter(|(then, now)| !is_the_users_own(then, now)) {
            let same = then.contents == now.contents || (is_edit && by_own_writes(then, &now));
            if then.at != now.at || !same {
                return Err(stale(&now.at.path).hint("Read it again first."));
            }
        }
        Ok(())
    }

    async fn make(&self, request: Request, planned: Planned) -> Result<Passed> {
        let blobs = self.engine().store.blobs.clone();
        let planned = match planned.change.lost_files().is_empty() {
            true => planned,
            false => match blocking(move || planned.keep(&*blobs).map(|()| planned)).await {
                // The call stays open, and so passes again.
                Err(error) if error.code == Code::Unwritable => {
                    self.engine().wait_for_room(error).await;
                    return Ok(Passed::Journaled);
                }
                kept => kept?,
            },
        };
        let (thread, id, done) = (self.drive.thread.clone(), self.id, planned.change.done());
        let guards = (self.engine().effects.clone().read_owned().await, thread.changing.clone().lock_owned().await);
        if !self.intend(Some(planned.change.clone())).await? {
            return Ok(Passed::Journaled);
        }
        // The folder may have been revoked while the intent waited for the disk.
        let tree = self.witness().tree(&self.caller, false);
        // From here on it runs to its result, even if the run is cancelled.
        blocking(move || {
            let _guards = guards;
            let made = tree.check(&request).and_then(|()| planned.apply());
            let made = made.map(|()| Outcome::Ok { value: Payload::Json(done.into()), files: Vec::new() });
            thread.write(|pen| pen.settle(id, made.unwrap_or_else(Outcome::Error)));
            Ok(Passed::Journaled)
        })
        .await
    }
}

fn stale(what: &str) -> Error {
    Code::Conflict.because(format!("{what} changed while this call waited for approval, so the call was not run."))
}

fn unknown_outcome(change: &Change) -> Approval {
    let mut question = Approval::new(
        ApprovalKind::UnknownOutcome,
        format!("Calzone stopped as it was about to {}.", change.proposed()),
    );
    question.card.notes.push(
        "The disk now shows neither the old state nor the new. A retry makes the change over what is there now.".into(),
    );
    question
}
