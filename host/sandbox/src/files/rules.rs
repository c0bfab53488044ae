//! Whether a location may be changed.

use calzone_core::{Access, Code, Result, lies_within};

use super::Tree;
use super::locate::Location;

impl Tree {
    /// Gives whether the change needs approval. Of overlapping grants the strictest wins.
    pub(super) fn may_change(&self, location: &Location) -> Result<bool> {
        let (path, host) = (&location.place.path, &location.place.host);
        let denied = |why: String| Code::Denied.because(format!("{path} can't be changed: {why}."));
        if self.read_only {
            return Err(denied("this tool declared that it only reads".into()));
        }
        if location.is_top() {
            return Err(denied("only what is in it can".into()));
        }
        if location.in_scratch {
            return Ok(false);
        }
        if let Some(rule) = self.reach.rules_at(host).find(|rule| rule.access == Access::Read) {
            let hint = "The user can grant it again with --write.";
            return Err(denied(format!("/local/{} is granted read-only", rule.name)).hint(hint));
        }
        // Otherwise moving a folder would take what is in it out from under its own rules.
        if self.granted.iter().chain(&self.disk.hidden).any(|inner| lies_within(inner, host)) {
            return Err(denied("it is or holds another granted folder, or Calzone's own data".into()));
        }
        Ok(self.reach.rules_at(host).any(|rule| rule.ask))
    }
}
