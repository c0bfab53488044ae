//! A built-in file change at the gate.

use std::sync::Arc;

use calzone_core::{Approval, ApprovalKind, Card, Change, Code, Expected, Outcome, Payload, Result};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{MEMORIES, Planned, Request};

use super::{Passage, Passed};
use crate::standing::Caller;
use crate::state::Run;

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

        let (is_edit, consent) = (matches!(request, Request::Edit(..)), self.call.consent.as_ref());
        // An edit that fitted its file when it was approved can fail only because the file changed.
        let planned = tree.plan(request.clone()).await.map_err(|error| match error.code {
            Code::NotFound | Code::Invalid if is_edit && consent.is_some() => Code::Conflict
                .because("The file changed after this call was approved, so it was not run.")
                .hint(error.to_string()),
            _ => error,
        })?;
        let (change, was_edited) = (&planned.change, self.call.edited.is_some());
        let (is_outdated, has_changed) = self.drive.thread.read(|state| {
            let Some(run) = &state.run else { return (false, false) };
            let has_changed =
                consent.is_some_and(|it| differs_from_card(run, &it.expected, change, is_edit, was_edited));
            (!is_edit && state.seen_files.is_outdated(run, self.id, change), has_changed)
        });
        // A change that the user has approved was shown to them against the file as it is.
        if is_outdated && consent.is_none() {
            let error = format!("{} has changed since you read it, so it was left as it is.", change.target().path);
            return Err(Code::Conflict
                .because(error)
                .hint("Read it again from its start, and make your change to what it holds now."));
        }
        let by_rule = self.rule_for(&self.call.tool, None);
        // A stranger's words could plant a memory that misleads every later thread.
        let may_mislead = change.target().path.starts_with(MEMORIES)
            && self.drive.thread.read(|state| self.engine().registry().has_outside_text(&state.access));
        let needs_consent =
            (planned.asks || may_mislead || by_rule.is_some()) && consent.is_none() && !self.caller.is_direct();
        if needs_consent || has_changed || (!is_edit && self.edit_replaces_another_file(change)) {
            let (mut card, expected) = card_for(&self.caller, planned, has_changed).await?;
            card.notes.extend(
                may_mislead
                    .then(|| "This thread has read text from outside, and later threads trust the memories.".into()),
            );
            let decisions = by_rule.and_then(|it| it.decisions);
            return self.ask(Approval {
                decisions,
                card,
                expected,
                ..Approval::new(ApprovalKind::Call, String::new())
            });
        }
        self.make(request, planned).await
    }

    /// The user changed the path to that of a file whose contents no card has shown them.
    fn edit_replaces_another_file(&self, change: &Change) -> bool {
        let Change::Write { at, before: Some(_), .. } = change else { return false };
        let mut shown = self.call.consent.iter().flat_map(|consent| &consent.expected);
        self.call.edited.is_some() && shown.all(|it| it.at.path != at.path)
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

/// What the card showed must still be there, unless this run's own writes are all that changed a file which it edits.
/// A path that the user chose in an edit was never on the card.
pub fn differs_from_card(run: &Run, shown: &[Expected], change: &Change, is_edit: bool, was_edited: bool) -> bool {
    let by_own_writes = |then: &Expected, now: &Expected| {
        let next = |contents: &_| run.rewritten.get(&(then.at.host.clone(), *contents)).map(|after| Some(*after));
        std::iter::successors(Some(then.contents), next).take(run.rewritten.len() + 1).any(|it| it == now.contents)
    };
    let mut pairs =
        shown.iter().zip(change.expected()).filter(|(then, now)| !was_edited || then.at.path == now.at.path);
    pairs.any(|(then, now)| {
        then.at != now.at || (then.contents != now.contents && !(is_edit && by_own_writes(then, &now)))
    })
}

/// With the files as the card shows them.
pub async fn card_for(caller: &Caller, planned: Planned, has_changed: bool) -> Result<(Card, Vec<Expected>)> {
    let (title, expected) =
        (format!("{} wants to {}.", caller.name(), planned.change.proposed()), planned.change.expected());
    let news =
        has_changed.then(|| "It has changed since you were first asked. This is what would happen now.".to_owned());
    let places = expected.iter().map(|it| format!("On this computer, {} is {}", it.at.path, it.at.host));
    let notes = news.into_iter().chain(places).collect();
    Ok((Card { title, notes, request: None, diff: blocking(move || Ok(planned.diff())).await? }, expected))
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
