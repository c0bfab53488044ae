//! Signing in to a remote server with OAuth, through the user's browser.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use calzone_core::{Code, DecisionKind, Digest, InstallationId, PluginRef, Result, limits, text};
use calzone_mcp::{Locker, SignIn};
use calzone_sandbox::blocking;
use calzone_store::secrets::Vault;
use parking_lot::Mutex;

use super::{State, Status};
use crate::registry::Registry;
use crate::{Engine, Verdict};

/// No config can name it as a variable.
pub const TOKENS: &str = "}oauth";

pub struct Tokens {
    pub vault: Vault,
    pub owner: InstallationId,
}

#[async_trait]
impl Locker for Tokens {
    async fn load(&self) -> Option<String> {
        let (vault, owner) = (self.vault.clone(), self.owner.clone());
        blocking(move || Ok(vault.find(&owner, TOKENS))).await.ok()?.map(|(secret, _)| secret)
    }

    async fn save(&self, secret: String) -> Result<()> {
        let (vault, owner) = (self.vault.clone(), self.owner.clone());
        blocking(move || vault.keep(&owner, TOKENS, &secret).map(drop)).await
    }
}

/// The newest of each server, until the browser comes back.
#[derive(Default)]
pub struct SignIns(Mutex<Vec<(PluginRef, SignIn, Instant)>>);

impl Registry {
    pub fn wants_sign_in(&self, id: &str) -> bool {
        self.server(id).is_some_and(|it| matches!(it.live.status(), Status::Blocked(State::NeedsSignIn, _)))
    }
}

impl Engine {
    /// Gives the page to open. It leads back to `redirect`.
    pub async fn begin_sign_in(self: &Arc<Self>, id: &str, redirect: &str) -> Result<String> {
        self.look_at_disk().await;
        let server = self.registry().listed_server(id)?.clone();
        let tried = if server.is_remote() { self.connected(id).await.err() } else { None };
        let local = || {
            tried.unwrap_or_else(|| Code::Invalid.because(format!("{id} runs on this computer, and has no sign-in.")))
        };
        let challenge = server.live.seen.lock().challenge.clone().unwrap_or_default();
        let sign_in = server.live.account.get().ok_or_else(local)?.sign_in(&challenge, redirect).await?;
        let (url, mut open) = (sign_in.url.clone(), self.sign_ins.0.lock());
        open.retain(|(who, _, began)| *who != server.who && began.elapsed() < limits::LINK_TIME);
        open.push((server.who.clone(), sign_in, Instant::now()));
        Ok(url)
    }

    /// Anyone may ask, so `state` is the proof. `code` is an error if the user refused. Gives the server's id.
    pub async fn finish_sign_in(
        self: &Arc<Self>,
        state: &str,
        code: Result<&str, &str>,
        issuer: Option<&str>,
    ) -> Result<String> {
        let is_it =
            |(_, sign_in, _): &mut (PluginRef, SignIn, Instant)| Digest::of(&sign_in.state) == Digest::of(state);
        let found = self.sign_ins.0.lock().extract_if(.., is_it).next();
        let is_good = |(who, _, began): &(PluginRef, SignIn, Instant)| {
            began.elapsed() < limits::LINK_TIME && self.registry().server(&who.id).is_some_and(|it| it.who == *who)
        };
        let unknown = || {
            Code::NotFound
                .because("That sign-in is used up, or was not begun here.")
                .hint("Begin it again under MCP servers.")
        };
        let (who, sign_in, _) = found.filter(is_good).ok_or_else(unknown)?;
        let code =
            code.map_err(|why| Code::Rejected.because(format!("The sign-in was refused: “{}”", text::line(why, 200))))?;
        sign_in.finish(code, issuer).await?;
        self.reconnect_server(&who.id).await?;
        for card in self.store.approvals_awaiting_sign_in(who.id.clone()).await? {
            let verdict = Verdict {
                decision: DecisionKind::Approve,
                arguments: None,
                message: None,
                always: false,
                revision: None,
            };
            // The user may have just decided it themselves.
            let _ = self.decide(&card, verdict).await;
        }
        Ok(who.id)
    }

    pub async fn sign_out(self: &Arc<Self>, id: &str) -> Result<()> {
        let (owner, vault) = (self.registry().listed_server(id)?.who.installation.clone(), self.store.vault.clone());
        blocking(move || {
            vault.find(&owner, TOKENS).map_or(Ok(()), |(_, source)| vault.forget(&owner, TOKENS, &source))
        })
        .await?;
        self.reconnect_server(id).await
    }
}
