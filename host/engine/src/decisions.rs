//! The user's decision on an approval. The first one wins.

use std::sync::Arc;

use calzone_core::{
    Approval, ApprovalId, ApprovalKind, Calls, Code, Decision, DecisionKind, End, Event, Lent, Mode, Outcome, Payload,
    Principal, Result, check_depth, limits,
};
use calzone_store::StoredApproval;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::gate::{self, refusal};

use crate::{Engine, NewGrant};

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    pub decision: DecisionKind,
    /// With `edit`: all of the call's new arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    /// With `respond`: the answer. With `reject` and `skip`: the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// On a card with an `offer`, approving is then for good and not for this thread. On one with a
    /// `switch`, approving sets that to allow, and rejecting to off.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub always: bool,
    /// That of the card as it was shown. If the card has been written anew since, approving it is refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
}

impl Engine {
    /// The same decision again succeeds and does nothing.
    pub async fn decide(self: &Arc<Self>, id: &ApprovalId, verdict: Verdict) -> Result<()> {
        let stored = self.stored_approval(id).await?;
        let decision = Self::decision(&verdict)?;
        if stored.approval.expires_at.is_some_and(|at| at <= jiff::Timestamp::now()) {
            self.expire(id).await?;
        }
        let _setting = if decision.always { Some(self.setting_a_switch.write().await) } else { None };
        if stored.open
            && decision.kind.approves()
            && verdict.revision.is_some_and(|it| it != stored.approval.revision.unwrap_or(0))
        {
            return Err(gate::card_has_changed());
        }
        if stored.open && self.check_and_record(&stored, &decision, verdict.arguments).await? {
            return self.make_lasting(stored, &decision).await;
        }
        let fingerprint = |decision: &Decision| decision.arguments.as_ref().map(Payload::fingerprint);
        let repeats = |first: &Decision| {
            let same_words = first.message == decision.message || first.kind != DecisionKind::Respond;
            first.kind == decision.kind
                && first.always == decision.always
                && fingerprint(first) == fingerprint(&decision)
                && same_words
        };
        match self.stored_approval(id).await?.decision {
            Some(first) if first.expired => {
                Err(Code::Conflict.because("That ran out before it was decided, and so was rejected."))
            }
            Some(first) if repeats(&first) => Ok(()),
            Some(first) => {
                Err(Code::Conflict.because(format!("That was already decided, with {}.", first.kind.name())))
            }
            None => Err(Code::Conflict.because("That needs no decision any more: its call was stopped.")),
        }
    }

    pub(crate) async fn expire(self: &Arc<Self>, id: &ApprovalId) -> Result<()> {
        let stored = self.stored_approval(id).await?;
        let kind = if stored.approval.kind == ApprovalKind::UnknownOutcome {
            DecisionKind::Skip
        } else {
            DecisionKind::Reject
        };
        self.record(&stored, &Decision { kind, arguments: None, message: None, always: false, expired: true })
            .await
            .map(drop)
    }

    /// Comes after the decision, so that only the one which won has this effect. If it is cut off, the user has given less.
    async fn make_lasting(
        self: &Arc<Self>,
        StoredApproval { thread, approval, .. }: StoredApproval,
        decision: &Decision,
    ) -> Result<()> {
        match (approval.offer, approval.switch) {
            _ if !decision.always => Ok(()),
            (Some(loan), _) => {
                let to = loan
                    .to
                    .map(|who| {
                        self.registry()
                            .installed_as(&who)
                            .map(|_| who.id.clone())
                            .ok_or_else(|| Code::Conflict.because("That plugin has been removed."))
                    })
                    .transpose()?;
                match loan.what {
                    Lent::Host(host) => self.widen(to, calzone_core::Need::Host { host }, None).await?,
                    Lent::Folder(it) => {
                        self.grant(NewGrant {
                            path: it.path,
                            name: Some(it.name),
                            access: it.access,
                            ask: Some(it.ask),
                            to,
                            slot: None,
                        })
                        .await?;
                    }
                }
                // Under an automation's limit, only the loan gives it to this thread.
                let is_limited = self
                    .open(&thread)
                    .await?
                    .read(|state| state.confines.as_ref().is_some_and(|it| it.reach.is_some()));
                if is_limited { Ok(()) } else { self.recall(&thread, loan.id).await }
            }
            (None, calls) => {
                let mode = if decision.kind == DecisionKind::Reject { Mode::Off } else { Mode::Allow };
                let Some(calls) = calls else { return Ok(()) };
                self.set_switch(calls, Some(mode), approval.switch_folders.filter(|_| mode == Mode::Allow)).await
            }
        }
    }

    fn decision(Verdict { decision: kind, arguments, message, always, .. }: &Verdict) -> Result<Decision> {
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
        Ok(Decision { kind: *kind, arguments, message, always: *always, expired: false })
    }

    /// Gives whether this decision was the first.
    async fn check_and_record(
        self: &Arc<Self>,
        stored: &StoredApproval,
        decision: &Decision,
        edit: Option<Value>,
    ) -> Result<bool> {
        let approval = &stored.approval;
        let can_last = match decision.kind {
            DecisionKind::Approve => approval.offer.is_some() || approval.switch.is_some(),
            kind => kind == DecisionKind::Reject && approval.switch.is_some(),
        };
        if decision.always && !can_last {
            return Err(Code::Invalid
                .because("That decision can't be made for always.")
                .hint("Make it for this once."));
        }
        let is_replaced =
            |calls: &Calls| self.registry().digests_of(&calls.tool).all(|now| Some(now) != approval.callee);
        if decision.always && approval.switch.as_ref().is_some_and(is_replaced) {
            return Err(Code::Conflict
                .because("What this card is about has been replaced since it was written, or is not connected.")
                .hint("Decide for this once."));
        }
        if !approval.decisions().contains(&decision.kind) {
            let allowed: Vec<_> = approval.decisions().iter().map(|kind| kind.name()).collect();
            let error = Code::Invalid.because(format!("That can't be decided with {}.", decision.kind.name()));
            return Err(error.hint(format!("It takes: {}.", allowed.join(", "))));
        }
        if let Some(inquiry) = &approval.inquiry
            && let Some((schema, content)) =
                inquiry.schema.as_ref().zip(calzone_mcp::inquiry::answer(inquiry, decision)?.get("content"))
            && let Ok(schema) = calzone_core::schema::flatten(schema)
        {
            crate::tools::check_against(&schema, "the server's question", content.clone()).await?;
        }
        if decision.kind.approves() {
            gate::recheck(&self.open(&stored.thread).await?, &approval.id, edit.clone()).await?;
        }
        if let Some(arguments) = edit {
            // Only now, since deleting the thread would not find an edit that was refused.
            self.stash_now(arguments).await?;
        }
        if approval.kind == ApprovalKind::Erase {
            return self.decide_erasure(&stored.thread, &approval.id, decision.kind).await;
        }
        self.record(stored, decision).await
    }

    async fn record(self: &Arc<Self>, stored: &StoredApproval, decision: &Decision) -> Result<bool> {
        let (thread, approval) = (self.open(&stored.thread).await?, &stored.approval);
        let first = thread.write(|pen| {
            let open = pen.run.as_ref().and_then(|run| run.approvals.get(&approval.id));
            let is_open = open.is_some();
            if open.is_some_and(|it| it.revision != approval.revision) && !decision.expired {
                return Err(gate::card_has_changed());
            }
            if is_open {
                let parent = approval.call.and_then(|call| pen.open_call(call)?.parent);
                pen.put(
                    parent,
                    Principal::User,
                    Event::Decision { approval: approval.id.clone(), decision: decision.clone() },
                );
                if let Some(loan) = approval.offer.clone().filter(|_| decision.kind == DecisionKind::Approve) {
                    pen.put(parent, Principal::User, Event::Lent { loan });
                }
                pen.unpark();
                match (approval.call, result_of(approval, decision)) {
                    (Some(call), Some(outcome)) => pen.settle(call, outcome),
                    (None, Some(_)) => pen.end_run(End::Cancelled),
                    (_, None) => {}
                }
            }
            Ok(is_open)
        })?;
        thread.synced().await.map(|()| first)
    }
}

/// Absent when the call is to run.
fn result_of(approval: &Approval, decision: &Decision) -> Option<Outcome> {
    let message = decision.message.as_deref();
    let words = message.unwrap_or_default();
    Some(Outcome::Error(match decision.kind {
        _ if approval.inquiry.is_some() => return None,
        DecisionKind::Approve | DecisionKind::Edit | DecisionKind::Retry => return None,
        DecisionKind::Respond if approval.kind == ApprovalKind::Question => {
            return Some(Outcome::Ok { value: Payload::Json(words.into()), files: Vec::new() });
        }
        DecisionKind::Respond => {
            Code::Rejected.because(format!("The user did not run this call, and answered: {words}"))
        }
        DecisionKind::Reject if decision.expired => {
            Code::Rejected.because("The user did not decide in time, which counts as a no.")
        }
        DecisionKind::Reject if let Some(offer) = &approval.offer => {
            Code::Rejected.because(format!("The user refused access to {}. {words}", offer.what.need()).trim_end())
        }
        DecisionKind::Reject if approval.disclosure.is_some() => {
            refusal("The user refused this call, which could have given private data away", message)
                .hint("Don't send it another way. Go on with what you have, and say what you left out.")
        }
        DecisionKind::Reject => refusal("The user refused this call", message),
        DecisionKind::Skip => {
            let what = "This call was cut off, and may or may not have had its effect. It was not run again.";
            Code::OutcomeUnknown.because(format!("{what} {words}").trim_end())
        }
    }))
}
