//! Whether a call must be put to the user, and putting it.

use std::time::Duration;

use calzone_core::manifest::{SELF, stricter};
use calzone_core::{
    Approval, ApprovalKind, Calls, Code, DecisionKind, Digest, Error, Event, Mode, PluginRef, Principal, Result, limits,
};
use jiff::Timestamp;

use super::{Passage, Passed};
use crate::registry::{Registry, plugin_of};
use crate::standing::Link;

/// A call to a skill, or to a plugin's or server's tool.
pub struct Asking<'a> {
    pub who: &'a PluginRef,
    /// What an approval belongs to.
    pub digest: Digest,
    pub has_network: bool,
    /// The tool says that every call needs approval.
    pub asks: bool,
    /// The call itself hands over a file.
    pub lends: bool,
}

impl Passage {
    /// The card for a call that a rule asks about. Rules add up on the way down, and only the
    /// user's own switch lifts them. `name` is that of a tool or a skill.
    pub(super) fn rule_for(&self, name: &str, callee: Option<&Asking<'_>>) -> Option<Approval> {
        let registry = self.engine().registry();
        let mode = callee.and_then(|_| self.caller.mode(name, &registry));
        if self.caller.is_direct() || mode == Some(Mode::Allow) {
            return None;
        }
        let decisions = self.interrupts(&registry, name, callee);
        let trusts = callee.filter(|callee| self.may_send_private_data(callee)).map(|callee| callee.who);
        if decisions.is_none() && trusts.is_none() && mode != Some(Mode::Ask) && !callee.is_some_and(|it| it.asks) {
            return None;
        }
        let mut approval = Approval::new(ApprovalKind::Call, format!("{} wants to run {name}.", self.caller.name()));
        // Whatever a plugin's rules allow, the user can always say no.
        approval.decisions = decisions.map(|allowed| {
            ApprovalKind::Call
                .decisions()
                .iter()
                .copied()
                .filter(|it| allowed.contains(it) || *it == DecisionKind::Reject)
                .collect()
        });
        approval.callee = callee.map(|it| it.digest);
        approval.switch = callee
            .map(|_| Calls { tool: name.to_owned(), within: self.caller.skills().next_back().map(str::to_owned) });
        if let Some(who) = trusts {
            approval.trusts = Some(who.installation.clone());
            let why = if callee.is_some_and(|it| it.lends) {
                "This call hands over a file"
            } else {
                "This thread has read your files"
            };
            approval.card.notes.push(format!(
                "{why}, and {} has a network, so what it is given can leave this computer. Approving also lets the agent call it again in this thread.",
                who.id
            ));
        }
        Some(approval)
    }

    /// What the `interruptOn` of the callee and of all above it leave to decide. Absent if none asks.
    fn interrupts(&self, registry: &Registry, name: &str, callee: Option<&Asking<'_>>) -> Option<Vec<DecisionKind>> {
        let above = self.caller.chain.iter().map(|Link { who, .. }| who);
        let plugins = above.chain(callee.map(|it| it.who)).filter_map(|who| registry.installed_as(who));
        let of_plugins = plugins.map(|plugin| {
            let own = (plugin_of(name) == plugin.who.id && callee.is_some())
                .then(|| format!("{SELF}__{}", name.rsplit("__").next().unwrap_or(name)));
            let manifest = plugin.manifest()?;
            // What a plugin asks about its own calls doesn't hold for whoever calls it.
            let is_above = self.caller.chain.iter().any(|link| link.who == plugin.who);
            let as_task = (is_above && name != self.call.tool).then(|| manifest.interrupts(&self.call.tool)).flatten();
            stricter(manifest.interrupts(own.as_deref().unwrap_or(name)), as_task)
        });
        let specialists = self.caller.chain.iter().filter_map(|link| link.specialist(registry));
        of_plugins
            .chain(specialists.map(|it| stricter(it.interrupts(name), it.interrupts(&self.call.tool))))
            .fold(None, stricter)
    }

    /// A plugin or a server can talk a model into handing it whatever the model has read.
    fn may_send_private_data(&self, callee: &Asking<'_>) -> bool {
        let is_exposed = self.drive.thread.read(|state| {
            (state.access.has_private_data_for(callee.who) || callee.lends)
                && !state.access.trusted.contains(&callee.who.installation)
        });
        matches!(self.caller.principal, Principal::Agent | Principal::Skill(_) | Principal::Client)
            && is_exposed
            && callee.has_network
    }

    /// Absent if the call may go on: no rule asks, or the user has approved it. A program that has begun always may.
    pub fn needs_consent(&self, name: &str, callee: Option<&Asking<'_>>) -> Option<Approval> {
        let is_approved =
            self.call.consent.as_ref().is_some_and(|consent| consent.callee == callee.map(|it| it.digest));
        (!self.call.has_begun() && !is_approved).then(|| self.rule_for(name, callee)).flatten()
    }

    pub fn ask_first(&self, name: &str, callee: Option<&Asking<'_>>) -> Option<Result<Passed>> {
        self.needs_consent(name, callee).map(|approval| self.ask(approval))
    }

    pub fn ask(&self, approval: Approval) -> Result<Passed> {
        if !self.caller.can_wait {
            let tool = &self.call.tool;
            let error = Code::NeedsApproval
                .because(format!("{tool} needs the user's approval or answer, and a direct call can't wait for that."));
            return Err(error.hint("Start it as a thread, with calzone run."));
        }
        let (tool, arguments) = (self.call.tool.clone(), self.call.final_arguments().clone());
        let key = (tool.clone(), arguments.fingerprint());
        let arguments = if approval.inquiry.is_some() { approval.arguments.clone() } else { arguments };
        let approval = Approval { call: Some(self.id), tool: Some(tool), arguments, ..approval };
        let asked = self.drive.write(|pen| {
            let Some(run) = &pen.run else { return Ok(()) };
            if let Some(reason) = run.refused.get(&key).filter(|_| approval.kind == ApprovalKind::Call) {
                return Err(refusal("The user has already refused this same call", reason.as_deref()));
            }
            if let Some(offer) = &approval.offer
                && run.refused_offers.iter().any(|refused| (&refused.to, &refused.what) == (&offer.to, &offer.what))
            {
                return Err(
                    Code::Rejected.because(format!("The user has already refused access to {}.", offer.what.need()))
                );
            }
            if run.approvals.len() >= limits::OPEN_APPROVALS {
                return Err(Code::Limit
                    .because(format!("This run is at its limit of {} open approvals.", limits::OPEN_APPROVALS)));
            }
            pen.put_for(self.id, self.drive.opening(approval));
            Ok(())
        });
        asked.unwrap_or(Ok(())).map(|()| Passed::Journaled)
    }
}

impl crate::driver::Drive {
    /// The entry that opens an approval. Its expiry is fixed now, so changing the setting closes none that waits.
    pub fn opening(&self, approval: Approval) -> Event {
        let expiry = self.engine.registry().rules.expiry_seconds;
        let expires_at =
            expiry.and_then(|seconds| Timestamp::now().checked_add(Duration::from_secs(seconds.into())).ok());
        let expires_at = expires_at.into_iter().chain(approval.expires_at).min();
        if expires_at.is_some() {
            let thread = self.thread.clone();
            // This runs under the thread's lock, so the task's wait takes in the entry.
            tokio::spawn(async move { thread.synced().await.map(|()| thread.engine.timer_set.notify_one()) });
        }
        Event::Approval { approval: Box::new(Approval { expires_at, ..approval }) }
    }
}

pub fn refusal(what: &str, reason: Option<&str>) -> Error {
    Code::Rejected.because(match reason {
        Some(reason) => format!("{what}, so it was not run. The reason: {reason}"),
        None => format!("{what}, so it was not run."),
    })
}
