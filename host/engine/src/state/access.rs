//! What a thread has been granted, has used and has been denied, across all its runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use calzone_core::{
    Attachment, CallTerms, DecisionKind, Digest, Disclosure, Event, HostRule, InstallationId, Need, Pause, PluginRef,
    Subject, limits,
};
use calzone_registry::{Link, LoadedSkill, ThreadGrants};

use super::run::Run;

#[derive(Default)]
pub struct ThreadAccess {
    pub thread_grants: ThreadGrants,
    pub attachments: Vec<Attachment>,
    /// The names and blobs of the files in `/attachments`.
    pub attached_files: Arc<Vec<(String, Digest)>>,
    /// A model has been shown an attachment, a payload, the standing instructions, the names of memories or what
    /// another thread wrote.
    pub was_told_private_data: bool,
    /// An earlier run of the thread's automation read a stranger's words, and left files for this one.
    pub has_inherited_outside_text: bool,
    /// The MCP servers with a network that the user has let the model hand private data to.
    pub trusted: BTreeSet<InstallationId>,
    /// The terms of the cards that the user approved for the rest of the thread.
    pub allowed: Vec<CallTerms>,
    /// The models without a price that the user has let the thread use despite a money budget.
    pub unpriced_models: BTreeSet<String>,
    /// The skills that were loaded into the main agent's conversation.
    pub loaded: Arc<Vec<LoadedSkill>>,
    /// The hosts that the user has let the thread read from, whatever data the address holds.
    pub readable_hosts: BTreeSet<HostRule>,
    /// The links from public pages that the thread has followed without asking.
    pub followed: BTreeSet<String>,
    /// The recorded needs, keyed by their holder and by whether they were denied.
    noted: BTreeMap<(Option<PluginRef>, bool), BTreeSet<Need>>,
}

impl ThreadAccess {
    /// Returns each need that something in the thread has used, with the plugin that held it.
    pub fn used(&self) -> impl Iterator<Item = (Option<&PluginRef>, &Need)> {
        let granted = self.noted.iter().filter(|((_, denied), _)| !denied);
        granted.flat_map(|((holder, _), needs)| needs.iter().map(move |need| (holder.as_ref(), need)))
    }

    pub fn was_denied_any(&self) -> bool {
        self.noted.keys().any(|(_, denied)| *denied)
    }

    /// Returns true if a use or denial should be journaled. The number is capped, since a guest can invent any number
    /// of names, but a use that may have exposed private data is always recorded.
    pub fn is_news(&self, holder: Option<&PluginRef>, need: &Need, denied: bool) -> bool {
        let always = !denied && !need.is_public_host();
        let noted = self.noted.get(&(holder.cloned(), denied));
        noted.is_none_or(|noted| !noted.contains(need) && (always || noted.len() < limits::NOTED_PER_HOLDER))
    }

    /// Applies an entry, which must not have been applied to `run` yet.
    pub(super) fn apply(&mut self, event: &Event, run: Option<&Run>) {
        for attachment in
            event.attachments().iter().filter(|it| !self.attached_files.contains(&it.files()[0])).collect::<Vec<_>>()
        {
            Arc::make_mut(&mut self.attached_files).extend(attachment.files());
            self.attachments.push(attachment.clone());
        }
        self.was_told_private_data |= event.tells_private_data();
        match event {
            Event::Reached { holder, need, denied, .. } => {
                self.noted.entry((holder.clone(), *denied)).or_default().insert(need.clone());
            }
            Event::Decision { approval, decision } if decision.kind.approves() && !decision.released => {
                let Some(approval) = run.and_then(|run| run.approvals.get(approval)) else { return };
                self.trusted.extend(approval.terms().and_then(|it| it.trusts.clone()));
                self.allowed.extend(approval.terms().filter(|_| decision.for_thread).cloned());
                if let Subject::Budget(Pause::Unpriced { unpriced }) = &approval.subject {
                    self.unpriced_models.insert(unpriced.clone());
                }
                // Only a plain approval counts, since an edit may have pointed the call at another host.
                if let (Some(Disclosure::Read(host)), DecisionKind::Approve) = (approval.disclosure(), decision.kind) {
                    self.readable_hosts.insert(host.clone());
                }
            }
            Event::SkillLoaded { skill, plugin, has_rules, .. } => {
                let loaded = Arc::make_mut(&mut self.loaded);
                loaded.retain(|it| it.link.skill.as_ref() != Some(skill));
                loaded.push(LoadedSkill { link: Link::of_specialist(skill, plugin.as_ref()), had_rules: *has_rules });
            }
            Event::Triggered { limits, .. } => self.has_inherited_outside_text = limits.inherited.outside_text,
            Event::Followed { address, .. } => drop(self.followed.insert(address.clone())),
            Event::Granted { thread_grant } => self.thread_grants.write().push(thread_grant.clone()),
            Event::Revoked { thread_grant } => self.thread_grants.write().retain(|it| it.id != *thread_grant),
            _ => {}
        }
    }
}
