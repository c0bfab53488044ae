//! The user's decision on an approval. The first one wins.

use std::sync::Arc;

use calzone_core::{
    Approval, ApprovalId, ApprovalKind, Code, Decision, DecisionKind, End, Event, Outcome, Payload, Principal, Result,
    check_depth, limits,
};
use calzone_store::StoredApproval;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::Engine;
use crate::gate::{self, refusal};
use crate::standing::Caller;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    pub decision: DecisionKind,
    /// With `edit`: all of the call's new arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    /// With `respond`: the answer. With `reject` and `skip`: the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Engine {
    /// The same decision again succeeds and does nothing.
    pub async fn decide(self: &Arc<Self>, id: &ApprovalId, verdict: Verdict) -> Result<()> {
        let stored = self.stored_approval(id).await?;
        let decision = Self::decision(&verdict)?;
        if stored.open && self.record(&stored, &decision, verdict.arguments).await? {
            return Ok(());
        }
        let fingerprint = |decision: &Decision| decision.arguments.as_ref().map(Payload::fingerprint);
        let repeats = |first: &Decision| {
            let same_words = first.message == decision.message || first.kind != DecisionKind::Respond;
            first.kind == decision.kind && fingerprint(first) == fingerprint(&decision) && same_words
        };
        match self.stored_approval(id).await?.decision {
            Some(first) if repeats(&first) => Ok(()),
            Some(first) => {
                Err(Code::Conflict.because(format!("That was already decided, with {}.", first.kind.name())))
            }
            None => Err(Code::Conflict.because("That needs no decision any more: its call was stopped.")),
        }
    }

    fn decision(Verdict { decision: kind, arguments, message }: &Verdict) -> Result<Decision> {
        let message = message.clone().filter(|message| !message.trim().is_empty());
        if message.as_ref().is_some_and(|message| message.len() > limits::PROMPT.bytes()) {
            return Err(Code::Limit.because(format!("The message is over the limit of {}.", limits::PROMPT)));
        }
        let arguments = match (kind, arguments) {
            (DecisionKind::Edit, None) => return Err(Code::Invalid.because("An edit needs the new arguments.")),
            (DecisionKind::Respond, _) if message.is_none() => {
                return Err(Code::Invalid.because("A response needs a message."));
            }
            (DecisionKind::Edit, Some(arguments)) => {
                check_depth(arguments)?;
                Some(crate::payloads::unstored(arguments)?)
            }
            (_, Some(_)) => {
                return Err(Code::Invalid
                    .because("Only an edit takes arguments.")
                    .hint("Decide with edit to run the call with them."));
            }
            (_, None) => None,
        };
        Ok(Decision { kind: *kind, arguments, message })
    }

    /// Gives whether this decision was the first.
    async fn record(
        self: &Arc<Self>,
        stored: &StoredApproval,
        decision: &Decision,
        edit: Option<Value>,
    ) -> Result<bool> {
        let approval = &stored.approval;
        if !approval.kind.decisions().contains(&decision.kind) {
            let allowed: Vec<_> = approval.kind.decisions().iter().map(|kind| kind.name()).collect();
            let error = Code::Invalid.because(format!("That can't be decided with {}.", decision.kind.name()));
            return Err(error.hint(format!("It takes: {}.", allowed.join(", "))));
        }
        let thread = self.open(&stored.thread).await?;
        let caller = approval.call.and_then(|call| thread.read(|state| Caller::of(&thread.id, state, call)));
        if let (Some(arguments), Some(caller), Some(tool)) = (edit, caller, &approval.tool) {
            gate::check_edit(self, &caller, tool, arguments.clone()).await?;
            // Only now, since deleting the thread would not find an edit that was refused.
            self.stash(arguments).await?;
        }
        let first = thread.write(|pen| {
            let is_open = pen.run.as_ref().is_some_and(|run| run.approvals.contains_key(&approval.id));
            if is_open {
                let parent = approval.call.and_then(|call| pen.open_call(call)?.parent);
                pen.put(
                    parent,
                    Principal::User,
                    Event::Decision { approval: approval.id.clone(), decision: decision.clone() },
                );
                pen.unpark();
                match (approval.call, result_of(approval, decision)) {
                    (Some(call), Some(outcome)) => pen.settle(call, outcome),
                    (None, Some(_)) => pen.end_run(End::Cancelled),
                    (_, None) => {}
                }
            }
            is_open
        });
        thread.synced().await.map(|()| first)
    }
}

/// Absent when the call is to run.
fn result_of(approval: &Approval, decision: &Decision) -> Option<Outcome> {
    let message = decision.message.as_deref();
    let words = message.unwrap_or_default();
    Some(Outcome::Error(match decision.kind {
        DecisionKind::Approve | DecisionKind::Edit | DecisionKind::Retry => return None,
        DecisionKind::Respond if approval.kind == ApprovalKind::Question => {
            return Some(Outcome::Ok { value: Payload::Json(words.into()), files: Vec::new() });
        }
        DecisionKind::Respond => {
            Code::Rejected.because(format!("The user did not run this call, and answered: {words}"))
        }
        DecisionKind::Reject => refusal("The user refused this call", message),
        DecisionKind::Skip => {
            let what =
                "This call was cut off, and may or may not have had its effect. The user chose not to run it again.";
            Code::OutcomeUnknown.because(format!("{what} {words}").trim_end())
        }
    }))
}
