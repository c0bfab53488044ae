//! Whether a call must be put to the user, and putting it.

use std::collections::BTreeSet;
use std::time::Duration;

use calzone_core::manifest::{SELF, stricter};
use calzone_core::{
    Approval, ApprovalKind, Calls, Code, DecisionKind, Digest, Disclosure, Error, Event, Mode, PluginRef, Result,
    Switch, limits,
};
use jiff::Timestamp;

use super::privacy::Privacy;
use super::{Passage, Passed};
use crate::registry::plugin_of;

/// A call to a skill, or to a plugin's or server's tool.
pub struct Asking<'a> {
    pub who: &'a PluginRef,
    /// What an approval belongs to.
    pub digest: Digest,
    pub network: Network,
    /// Of what its arguments may hold.
    pub privacy: Privacy,
    /// The tool says that every call needs approval.
    pub asks: bool,
    /// For a tool that changes files, the host paths of the folders that the call is about.
    pub folders: Option<BTreeSet<String>>,
}

/// A callee's way out of this computer.
#[derive(Clone, Copy, PartialEq)]
pub enum Network {
    None,
    /// Each of its requests is judged as it comes, and asks by itself.
    Watched,
    /// It must be asked about before it starts, for that one call.
    Unwatched,
    /// An MCP server's, which is asked about once in a thread.
    Server,
}

impl<'a> Asking<'a> {
    pub fn about(who: &'a PluginRef, digest: Digest) -> Self {
        Self { who, digest, network: Network::None, privacy: Privacy::Public, asks: false, folders: None }
    }

    fn is_covered_by(&self, switch: &Switch) -> bool {
        let in_its_folders =
            switch.folders.as_ref().zip(self.folders.as_ref()).is_none_or(|(its, ours)| ours.is_subset(its));
        switch.mode == Mode::Allow && in_its_folders
    }
}

/// A rule that asks about a call.
struct Rule<'a> {
    /// The skill that has it. Absent for the callee's own.
    of_skill: Option<&'a str>,
    decisions: Vec<DecisionKind>,
}

impl Passage {
    /// The card for a call that a rule asks about. Rules add up on the way down, and only the user's own switch
    /// lifts them. `name` is that of a tool or a skill.
    pub(super) fn rule_for(&self, name: &str, callee: Option<&Asking<'_>>) -> Option<Approval> {
        if self.caller.is_direct() {
            return None;
        }
        let (registry, rules) = (self.engine().registry(), self.rules_in_force(name, callee));
        let unallowed = callee.filter(|it| !self.is_allowed(name, it));
        let is_trusted =
            |it: &Asking<'_>| self.drive.thread.read(|state| state.access.trusted.contains(&it.who.installation));
        let exposed = unallowed.filter(|it| it.privacy > Privacy::Public && it.network != Network::None);
        let exposed = exposed.filter(|it| it.network != Network::Server || !is_trusted(it));
        let is_switched_to_ask = || self.caller.mode(name, &registry) == Some(Mode::Ask);
        if rules.is_empty()
            && exposed.is_none_or(|it| it.network == Network::Watched)
            && !unallowed.is_some_and(|it| it.asks || is_switched_to_ask())
        {
            return None;
        }
        let mut approval = Approval::new(ApprovalKind::Call, format!("{} wants to run {name}.", self.caller.name()));
        // Whatever a plugin's rules allow, the user can always say no.
        let is_left =
            |it: &DecisionKind| *it == DecisionKind::Reject || rules.iter().all(|rule| rule.decisions.contains(it));
        approval.decisions =
            (!rules.is_empty()).then(|| ApprovalKind::Call.decisions().iter().copied().filter(is_left).collect());
        if let Some(Asking { who, network, .. }) = exposed {
            let covers = if *network == Network::Server {
                approval.trusts = Some(who.installation.clone());
                "Approving also lets the agent call it again in this thread."
            } else {
                approval.disclosure = Some(Disclosure::Call);
                "Approving covers this call only."
            };
            let why = format!("This thread holds private data, and {} has a network", who.id);
            approval.card.notes.push(format!("{why}, so what it is given can leave this computer. {covers}"));
        }
        Some(match callee {
            Some(callee) => Approval { callee: Some(callee.digest), ..self.with_switch(approval, name, callee) },
            None => approval,
        })
    }

    /// With the switch that deciding for always sets: within the skill whose rule asks, or else the innermost.
    pub(super) fn with_switch(&self, approval: Approval, name: &str, callee: &Asking<'_>) -> Approval {
        let of_rule = self.rules_in_force(name, Some(callee)).iter().rev().find_map(|rule| rule.of_skill);
        let within = of_rule.or(self.caller.skills().next_back()).map(str::to_owned);
        Approval {
            switch: Some(Calls { tool: name.to_owned(), within }),
            switch_folders: callee.folders.clone(),
            ..approval
        }
    }

    /// Whether the user has switched such calls to allow. That lifts what the callee and private data ask.
    pub(super) fn is_allowed(&self, name: &str, callee: &Asking<'_>) -> bool {
        self.engine().registry().switch_for(name, self.caller.skills()).is_some_and(|it| callee.is_covered_by(it))
    }

    /// The `interruptOn` of all above the call, outermost first, and of the callee. A skill's rule gives way only to a
    /// switch within that very skill, since a general one was no decision about it.
    fn rules_in_force(&self, name: &str, callee: Option<&Asking<'_>>) -> Vec<Rule<'_>> {
        let (registry, mut rules) = (self.engine().registry(), Vec::new());
        let is_the_callees = |who: &PluginRef| callee.is_some_and(|it| it.who == who) && plugin_of(name) == who.id;
        for link in &self.caller.chain {
            let manifest = registry.installed_as(&link.who).and_then(|it| it.manifest());
            // A skill is asked about by its own name, and as the `task` that starts it.
            let about = |name: &str| {
                stricter(
                    manifest.and_then(|it| it.interrupts(name)),
                    link.specialist(&registry).and_then(|it| it.interrupts(name)),
                )
            };
            let is_own_tool = is_the_callees(&link.who) && link.component.is_some();
            let as_task = (name != self.call.tool).then(|| about(&self.call.tool)).flatten();
            let decisions = stricter((!is_own_tool).then(|| about(name)).flatten(), as_task);
            let switch = registry.switch_within(name, link.skill.as_deref());
            if !callee.zip(switch).is_some_and(|(callee, switch)| callee.is_covered_by(switch)) {
                rules.extend(decisions.map(|decisions| Rule { of_skill: link.skill.as_deref(), decisions }));
            }
        }
        if let Some(callee) = callee.filter(|it| is_the_callees(it.who) && !self.is_allowed(name, it)) {
            let own = format!("{SELF}__{}", name.rsplit("__").next().unwrap_or(name));
            let decisions = registry.installed_as(callee.who).and_then(|it| it.manifest()?.interrupts(&own));
            rules.extend(decisions.map(|decisions| Rule { of_skill: None, decisions }));
        }
        rules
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
