//! Nobody watches an automation's run, so a sign-in that it needs waits in Action and doesn't fail it.

use calzone_core::{Approval, ApprovalKind, Result};

use super::{Passage, Passed};

impl Passage {
    /// Absent in a thread that the user started, where the call fails and says the same.
    pub fn ask_to_sign_in(&self, server: &str) -> Option<Result<Passed>> {
        let mut approval =
            Approval::new(ApprovalKind::Access, format!("The MCP server {server} wants you to sign in."));
        approval.card.notes.push(format!(
            "Do that under Settings > MCP servers, or with `calzone mcp sign-in {server}`, and this run goes on by itself. \
             Approving only tries again."
        ));
        self.caller.confines.as_ref().map(|_| self.ask(Approval { sign_in: Some(server.to_owned()), ..approval }))
    }
}
