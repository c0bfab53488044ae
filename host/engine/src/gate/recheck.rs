//! A last look before a decision is taken, so that a card closes only on a call that can run as it was shown.

use std::sync::Arc;

use calzone_core::{Approval, ApprovalKind, Code, Error, Event, Result};
use calzone_sandbox::files::Request;
use serde_json::Value;

use super::change::{card_for, differs_from_card};
use crate::open_thread::OpenThread;
use crate::standing::Caller;
use crate::tools::{Callee, Kind, builtin_kind};

/// Fails, and so leaves the approval open, if the user's `edit` doesn't fit the schema or the caller's reach, or if a
/// file change can no longer be made as its card shows it. The card then shows what would happen now.
pub async fn recheck(thread: &Arc<OpenThread>, id: &calzone_core::ApprovalId, edit: Option<Value>) -> Result<()> {
    let found = thread.read(|state| {
        let approval = state.run.as_ref()?.approvals.get(id).filter(|it| it.kind == ApprovalKind::Call)?;
        Some((Caller::of(&thread.id, state, approval.call?)?, approval.tool.clone()?, approval.clone()))
    });
    let (Some((caller, tool, approval)), engine) = (found, &thread.engine) else { return Ok(()) };
    let was_edited = edit.is_some();
    let arguments = match edit.clone() {
        Some(arguments) => engine.callee(&caller, &tool).await?.check(arguments).await?,
        None if matches!(builtin_kind(&tool), Some(Kind::Change(_))) => {
            // A call that has lost its tool fails at the gate, with the reason.
            let Ok(callee @ Callee::Builtin(_)) = engine.callee(&caller, &tool).await else { return Ok(()) };
            callee.check(engine.fetch(&approval.arguments).await?).await?
        }
        None => return Ok(()),
    };
    let Some(Kind::Change(to_request)) = builtin_kind(&tool) else { return Ok(()) };
    let request = to_request(arguments)?;
    let is_edit = matches!(request, Request::Edit(..));
    let planned = match Arc::new(engine.tree(&caller, false)).plan(request).await {
        Ok(planned) => planned,
        Err(error) if was_edited => return Err(error),
        Err(error) if matches!(error.code, Code::NotFound | Code::Invalid | Code::Conflict) => {
            let message = format!("That can no longer be done. {}", error.message);
            return Err(Code::Conflict.because(message).hint("Edit the call, or reject it."));
        }
        Err(_) => return Ok(()),
    };
    let has_changed = thread.read(|state| {
        let differs = |run| differs_from_card(run, &approval.expected, &planned.change, is_edit, was_edited);
        state.run.as_ref().is_some_and(differs)
    });
    if !has_changed {
        return Ok(());
    }
    let (card, expected) = card_for(&caller, planned, true).await?;
    let arguments = match edit {
        Some(arguments) => engine.stash_now(arguments).await?,
        None => approval.arguments.clone(),
    };
    let revision = Some(approval.revision.unwrap_or(0) + 1);
    thread.write(|pen| {
        let is_as_it_was = pen.run.as_ref().is_some_and(|run| run.approvals.get(id) == Some(&approval));
        if let Some(call) = approval.call.filter(|_| is_as_it_was) {
            let approval = Box::new(Approval { arguments, card, expected, revision, ..approval });
            pen.put_for(call, Event::Approval { approval });
        }
    });
    thread.synced().await?;
    Err(card_has_changed())
}

pub fn card_has_changed() -> Error {
    let error = Code::Conflict.because("The file has changed since you saw this card, so nothing was written.");
    error.hint("The card now shows what would happen. Look at it, and decide again.")
}
