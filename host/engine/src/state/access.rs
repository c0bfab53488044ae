//! What a thread has been lent, has used and has been denied, across all its runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use calzone_core::{Attachment, DecisionKind, Digest, Event, InstallationId, Loan, Need, PluginRef, limits};
use parking_lot::RwLock;

use super::Run;

/// Shared with the calls that are under way, so that a recalled loan closes on them at once.
pub type Loans = Arc<RwLock<Vec<Loan>>>;

#[derive(Default)]
pub struct Access {
    pub loans: Loans,
    pub attachments: Vec<Attachment>,
    /// What lies in `/attachments` for those.
    pub attached_files: Arc<Vec<(String, Digest)>>,
    /// The thread has an attachment, or something in it has looked into the user's folders or memories.
    pub has_private_data: bool,
    /// The plugins with a network that the user has let the model call since.
    pub trusted: BTreeSet<InstallationId>,
    /// By holder, and by whether they were denied.
    noted: BTreeMap<(Option<PluginRef>, bool), BTreeSet<Need>>,
}

impl Access {
    /// What a server read in its own folders, it has had all along.
    pub fn has_private_data_for(&self, callee: &PluginRef) -> bool {
        let is_anothers = |holder: &Option<PluginRef>| {
            holder.as_ref() != Some(callee) || !callee.installation.0.starts_with(crate::servers::PREFIX)
        };
        let mut used = self
            .noted
            .iter()
            .filter(|((holder, denied), _)| !denied && is_anothers(holder))
            .flat_map(|(_, needs)| needs);
        self.attachments.iter().any(|it| !it.outside) || used.any(Need::is_private)
    }

    pub fn was_denied_any(&self) -> bool {
        self.noted.keys().any(|(_, denied)| *denied)
    }

    /// A guest can make up any number of names, but a folder that it used is always news.
    pub fn is_news(&self, holder: Option<&PluginRef>, need: &Need, denied: bool) -> bool {
        let always = !denied && need.is_private();
        let noted = self.noted.get(&(holder.cloned(), denied));
        noted.is_none_or(|noted| !noted.contains(need) && (always || noted.len() < limits::NOTED_PER_HOLDER))
    }

    /// `run` has not seen the entry yet.
    pub(super) fn apply(&mut self, event: &Event, run: Option<&Run>) {
        for attachment in
            event.attachments().iter().filter(|it| !self.attached_files.contains(&it.files()[0])).collect::<Vec<_>>()
        {
            Arc::make_mut(&mut self.attached_files).extend(attachment.files());
            self.attachments.push(attachment.clone());
            self.has_private_data |= !attachment.outside;
        }
        match event {
            Event::Reached { holder, need, denied, .. } => {
                self.has_private_data |= !denied && need.is_private();
                self.noted.entry((holder.clone(), *denied)).or_default().insert(need.clone());
            }
            Event::Decision { approval, decision }
                if matches!(decision.kind, DecisionKind::Approve | DecisionKind::Edit) =>
            {
                self.trusted.extend(run.and_then(|run| run.approvals.get(approval)?.trusts.clone()));
            }
            Event::Lent { loan } => self.loans.write().push(loan.clone()),
            Event::Recalled { loan } => self.loans.write().retain(|it| it.id != *loan),
            _ => {}
        }
    }
}
