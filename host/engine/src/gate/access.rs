//! `request_access`: a card that asks the user for a folder.

use calzone_core::{
    Access, Approval, ApprovalKind, Code, Folder, Lent, Loan, Need, Reach, Result, lies_within, rest_of,
};
use calzone_sandbox::blocking;
use serde::Deserialize;
use serde_json::Value;

use super::{Passage, Passed};
use crate::grants::free_name;
use crate::tools::typed;

impl Passage {
    pub(super) async fn request_access(&self, arguments: Value) -> Result<Passed> {
        #[derive(Deserialize)]
        struct Arguments {
            path: String,
            access: Option<Access>,
        }
        let Arguments { path, access } = typed(arguments)?;
        let (engine, access) = (self.engine().clone(), access.unwrap_or(Access::Read));
        let (registry, holder) = (engine.registry(), self.caller.holder().filter(|who| !who.is_bundled()));
        let reach = self.caller.reach(&registry);
        if holder.is_some_and(|who| !registry.declares(who, &Need::Folder { name: String::new(), access })) {
            return Err(
                Code::Denied.because("This plugin's manifest asks for no such folder, so it can't be given one.")
            );
        }
        let typed_path = on_the_host(&path, &reach)?;
        let how = if access == Access::Write { "read and change" } else { "read" };
        let title = |path: &str| format!("{} asks to {how} the folder {path}.", self.caller.name());
        let path = match (blocking(move || engine.grantable(&typed_path)).await, holder) {
            (Ok(path), _) => path,
            (Err(error), None) => return Err(error),
            // An answer that came by itself would tell a plugin what is on the disk, so it waits for the same no.
            (Err(error), Some(who)) => {
                let path = calzone_core::text::line(&path, 300);
                let mut approval = Approval::new(ApprovalKind::Access, title(&path));
                let folder = Folder { name: free_name(&path, &[]), path, access, ask: false };
                approval.card.notes.push(error.message);
                approval.decisions = Some(vec![calzone_core::DecisionKind::Reject]);
                approval.offer =
                    Some(Loan { id: approval.id.clone(), to: Some(who.clone()), what: Lent::Folder(folder) });
                return self.ask(approval);
            }
        };
        let around = reach.effective().find_map(|folder| Some((rest_of(&path, &folder.path)?, folder)));
        let is_read_only = |rule: &&Folder| access == Access::Write && rule.access == Access::Read;
        let obstacle = reach.rules_at(&path).find(is_read_only);
        match (around, obstacle) {
            (Some((rest, folder)), None) => {
                return Ok(Passed::Value(format!("You may {how} it, as /local/{}{rest}.", folder.name).into()));
            }
            _ if self.call.was_granted => {
                return Err(Code::Denied.because("It was granted, but is not in this caller's reach."));
            }
            (_, Some(rule)) if rule.path != path && reach.folders.iter().any(|it| it.name == rule.name) => {
                let error = Code::Denied.because(format!(
                    "It lies in /local/{}, which is read-only, and the stricter grant holds.",
                    rule.name
                ));
                return Err(error.hint(format!("Ask to write to /local/{} instead.", rule.name)));
            }
            _ => {}
        }

        let is_overruled = holder.is_some() && registry.main_reach(&[]).rules_at(&path).any(|rule| is_read_only(&rule));
        let (id, grants) = (holder.map(|who| &*who.id), &registry.permits.grants);
        let same = grants
            .iter()
            .find(|grant| grant.folder.path == path && grant.to.as_deref() == id)
            .map(|grant| &grant.folder);
        // Held until the card is written, so that no two cards promise one name.
        let _turn = self.drive.thread.changing.lock().await;
        let offered = self.drive.thread.read(|state| {
            let offers = state.run.iter().flat_map(|run| run.approvals.values()).filter_map(|it| it.offer.as_ref());
            offers
                .filter_map(|it| if let Lent::Folder(folder) = &it.what { Some(folder.clone()) } else { None })
                .collect::<Vec<_>>()
        });
        let others = offered.iter().filter(|it| it.path != path);
        let taken: Vec<&str> =
            grants.iter().map(|grant| &grant.folder).chain(&reach.folders).chain(others).map(|it| &*it.name).collect();
        let name = same.map_or_else(|| free_name(&path, &taken), |same| same.name.clone());
        let mut approval = Approval::new(ApprovalKind::Access, title(&path));
        approval.card.notes.push(format!("It would see that folder and all below it as /local/{name}."));
        if holder.is_some_and(|who| registry.has_network(who, &self.caller.loans())) {
            approval.card.notes.push("This plugin has a network, so it could send those files out.".into());
        }
        let overlaps = |other: &str| lies_within(&path, other) || (holder.is_some() && lies_within(other, &path));
        let ask = grants.iter().any(|grant| grant.folder.ask && overlaps(&grant.folder.path));
        if access == Access::Write {
            approval
                .card
                .notes
                .push(if ask { "Each change will still ask." } else { "Its changes there will not ask." }.into());
        }
        if is_overruled {
            approval
                .card
                .notes
                .push("You granted that folder to the agent for reading only, and the stricter grant holds.".into());
        }
        let folder = Folder { name, path, access, ask };
        approval.offer = Some(Loan { id: approval.id.clone(), to: holder.cloned(), what: Lent::Folder(folder) });
        self.ask(approval)
    }
}

/// A caller knows its folders only as `/local/<name>`, and may ask for more of one.
fn on_the_host(path: &str, reach: &Reach) -> Result<String> {
    if rest_of(path, "/local").is_none() {
        return Ok(path.to_owned());
    }
    let path = calzone_sandbox::files::normalise(path)?;
    let inside =
        |folder: &Folder| Some(format!("{}{}", folder.path, rest_of(&path, &format!("/local/{}", folder.name))?));
    let unknown = || {
        Code::NotFound
            .because(format!("{path} is not a granted folder."))
            .hint("Give its path on the user's computer, such as ~/Documents.")
    };
    reach.folders.iter().find_map(inside).ok_or_else(unknown)
}
