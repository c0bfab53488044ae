//! What one call of a tool may reach on the network, and with which secrets.

use std::collections::BTreeMap;
use std::net::IpAddr;

use async_trait::async_trait;
use calzone_core::hosts::is_public;
use calzone_core::{
    Approval, ApprovalKind, Destination, Disclosure, Error, Event, HostRule, Lent, Loan, Need, PluginRef, Result,
    Secret, limits,
};
use calzone_sandbox::blocking;
use calzone_sandbox::egress::{Credential, Egress, Outgoing};
use calzone_store::secrets::one_line;
use parking_lot::Mutex;
use tokio::sync::{OnceCell, OwnedRwLockReadGuard};

use super::privacy::{Leaving, Privacy, RequestFilter};
use super::witness::Witness;
use crate::registry::Registry;
use crate::standing::Caller;

pub struct Requests {
    witness: Witness,
    /// The tool, as the caller of what it does.
    tool: Caller,
    /// Set once the call's intent is on disk. Absent inside if the call was closed by then.
    intended: OnceCell<Option<OwnedRwLockReadGuard<()>>>,
    /// So that the system's store is asked once for each.
    values: tokio::sync::Mutex<BTreeMap<String, (Secret, String)>>,
    course: Mutex<Course>,
    filter: RequestFilter,
}

#[derive(Clone, Default)]
pub struct Course {
    pub sent: usize,
    /// The first denial that the user could lift.
    pub wanted: Option<(PluginRef, Need, HostRule)>,
    /// The first request that must be put to the user, since it could carry private data.
    pub held_back: Option<HeldBack>,
    /// Why a request was denied or went without a secret. The guest is told only that it failed.
    pub trouble: Option<String>,
}

#[derive(Clone)]
pub struct HeldBack {
    host: HostRule,
    is_read: bool,
    /// As its card shows it.
    request: String,
}

impl Requests {
    pub fn new(witness: Witness, tool: Caller, filter: RequestFilter) -> Self {
        Self { witness, tool, filter, intended: OnceCell::new(), values: Default::default(), course: Mutex::default() }
    }

    pub fn course(&self) -> Course {
        self.course.lock().clone()
    }

    /// A call with no intent runs again after a crash, so this must come before its first effect.
    /// Gives whether that may follow.
    pub async fn intend(&self) -> Result<bool> {
        let intend = async || {
            let effect = self.witness.drive.engine.effects.clone().read_owned().await;
            Ok::<_, Error>(
                self.witness.record(Event::Intent { call: self.witness.call, change: None }).await?.then_some(effect),
            )
        };
        Ok(self.intended.get_or_try_init(intend).await?.is_some())
    }

    fn registry(&self) -> std::sync::Arc<Registry> {
        self.witness.drive.engine.registry()
    }

    fn explain(&self, trouble: String) {
        self.course.lock().trouble.get_or_insert(trouble);
    }

    fn deny(&self, who: &PluginRef, need: Need, grant: Option<HostRule>) {
        self.witness.note(Some(who), need.clone(), true);
        self.explain(format!(
            "The plugin {} may not {need}{}.",
            who.id,
            if grant.is_none() { ", which its manifest doesn't ask for" } else { "" }
        ));
        let mut course = self.course.lock();
        course.wanted = course.wanted.take().or(grant.map(|host| (who.clone(), need, host)));
    }

    /// The first of the plugins on the way whose manifest leaves this host out.
    fn undeclared(&self, to: &Destination) -> Option<&PluginRef> {
        let registry = self.registry();
        let is_declared = |who: &PluginRef| {
            registry
                .installed_as(who)
                .is_some_and(|plugin| plugin.manifest().is_none_or(|it| it.hosts.iter().any(|host| host.covers(to))))
        };
        self.tool.bounds().find(|who| !is_declared(who))
    }

    /// The first of the plugins on the way that has no such grant.
    fn lacking(&self, suffices: impl Fn(&HostRule) -> bool) -> Option<&PluginRef> {
        let (registry, loans) = (self.registry(), self.tool.loans());
        self.tool.bounds().find(|who| !registry.hosts_of(who, &loans).any(&suffices))
    }

    /// The tool's own secrets for this host, where every plugin above it may have them used.
    fn secrets_for(&self, to: &Destination) -> Vec<(PluginRef, String, Secret)> {
        let (registry, mut found) = (self.registry(), Vec::new());
        let Some(owner) = self.tool.plugin().map(|link| &link.who) else { return found };
        for (name, (_, secret)) in registry.secrets_of(owner).into_iter().filter(|(_, (spec, _))| spec.host.covers(to))
        {
            let name_for = |who: &PluginRef| if who == owner { name.clone() } else { format!("{}/{name}", owner.id) };
            let has = |who: &PluginRef| {
                registry.given(who).secrets.contains(&name_for(who))
                    && registry.declares(who, &Need::Secret { name: name_for(who) })
            };
            match (self.tool.bounds().find(|who| !has(who)), secret) {
                (None, Some(secret)) => found.push((owner.clone(), name, secret.clone())),
                (lacking, secret) => {
                    let who = lacking.filter(|_| secret.is_some()).unwrap_or(owner);
                    self.witness.note(Some(who), Need::Secret { name: name_for(who) }, true);
                    self.explain(match secret {
                        None => format!(
                            "Its secret {name} is not set. The user can set it with: calzone secret set {} {name}",
                            owner.id
                        ),
                        Some(_) => format!("The plugin {} may not use the secret {}.", who.id, name_for(who)),
                    });
                }
            }
        }
        found
    }

    async fn credential(
        &self,
        to: &Destination,
        (owner, name, secret): (PluginRef, String, Secret),
    ) -> Result<Credential> {
        if !to.secure && !to.is_private() {
            return Err(
                calzone_core::Code::Denied.because(format!("The secret {name} goes to {} only over https.", to.rule()))
            );
        }
        let mut values = self.values.lock().await;
        if values.get(&name).is_none_or(|(read_as, _)| *read_as != secret) {
            let (installation, key, source) = (owner.installation.clone(), name.clone(), secret.source.clone());
            let vault = self.witness.drive.engine.store.vault.clone();
            let value =
                blocking(move || one_line(&vault.read(&installation, &key, &source)?).map(str::to_owned)).await?;
            values.insert(name.clone(), (secret.clone(), value));
        }
        self.witness.note(Some(&owner), Need::Secret { name: name.clone() }, false);
        Ok(Credential { spec: secret.spec, value: values[&name].1.clone() })
    }
}

#[async_trait]
impl Egress for Requests {
    fn may_name(&self, to: &Destination) -> bool {
        let (need, undeclared) = (Need::Host { host: to.rule() }, self.undeclared(to).map(|who| (who, None)));
        let obstacle = undeclared.or_else(|| Some((self.lacking(|host| host.covers(to))?, Some(to.rule()))));
        obstacle.map(|(who, grant)| self.deny(who, need, grant)).is_none()
    }

    fn judges_contents(&self) -> bool {
        self.filter.privacy > Privacy::Public
    }

    async fn may_send(&self, to: &Destination, request: &Outgoing) -> bool {
        // The tool runs again from its start once the user has decided, so it should send no more until then.
        if self.course.lock().is_held_back() {
            return false;
        }
        let is_read = matches!(request.method.as_str(), "GET" | "HEAD") && request.body.is_empty();
        let has_headers = request.headers.keys().any(|name| name != "host");
        match self.filter.lets_out(&Leaving { to, address: &request.address, is_read, has_headers }).await {
            Ok(true) => return true,
            Err(error) => self.explain(error.to_string()),
            Ok(false) => {
                let (host, mut course) = (to.rule(), self.course.lock());
                let is_granted = self.lacking(|it| it.covers(to)).is_none() && self.undeclared(to).is_none();
                if is_granted || course.wanted.as_ref().is_some_and(|(.., wanted)| *wanted == host) {
                    course.held_back =
                        Some(HeldBack { host, is_read, request: shown(request, self.filter.is_bundled) });
                }
            }
        }
        false
    }

    fn was_redirected(&self, address: &str, location: &str) {
        self.filter.follow_redirect(address, location);
    }

    fn may_dial(&self, to: &Destination, address: IpAddr) -> bool {
        let may_dial = is_public(address) || self.lacking(|host| host.names(address, to.port)).is_none();
        if may_dial && !is_public(address) && !to.is_private() {
            let need = Need::Address { address: to.at(address).rule(), of: to.rule() };
            self.witness.note(self.tool.plugin().map(|link| &link.who), need, false);
        }
        may_dial
    }

    fn was_kept_from(&self, to: &Destination, address: IpAddr) {
        let Some(who) = self.lacking(|host| host.names(address, to.port)) else { return };
        let (need, grant) = match (to.is_private(), to.at(address).rule()) {
            (true, _) => (Need::Host { host: to.rule() }, to.rule()),
            (false, address) => (Need::Address { address: address.clone(), of: to.rule() }, address),
        };
        self.deny(who, need, Some(grant));
    }

    async fn depart(&self, to: &Destination) -> Option<Vec<Credential>> {
        let mut credentials = Vec::new();
        for secret in self.secrets_for(to) {
            credentials.push(self.credential(to, secret).await.map_err(|error| self.explain(error.to_string())).ok()?);
        }
        self.witness.note(self.tool.plugin().map(|link| &link.who), Need::Host { host: to.rule() }, false);
        self.intend().await.ok()?.then(|| self.course.lock().sent += 1)?;
        Some(credentials)
    }

    fn stand_in(&self, url: &str) -> Option<(u16, String)> {
        self.witness.drive.engine.stage.as_ref().map(|stage| stage.response(url))
    }
}

/// A bundled tool's headers are always the same, and would only bury the address.
fn shown(Outgoing { method, address, headers, body }: &Outgoing, is_bundled: bool) -> String {
    let own = headers.iter().filter(|(name, _)| !is_bundled && *name != "host");
    let headers: String =
        own.map(|(name, value)| format!("\n{name}: {}", String::from_utf8_lossy(value.as_bytes()))).collect();
    let start = String::from_utf8_lossy(&body[..body.len().min(limits::SHOWN_BODY.bytes())]);
    let rest = if body.len() > limits::SHOWN_BODY.bytes() { "\n[The body goes on.]" } else { "" };
    // Escapes would hide from the user what the address says.
    let decoded = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    let decoded = if decoded == *address {
        String::new()
    } else {
        format!("\nThat reads: {}", decoded.replace(['\n', '\r'], " "))
    };
    format!("{method} {address}{decoded}{headers}\n\n{start}{rest}").trim_end().to_owned()
}

impl HeldBack {
    fn put_on(&self, approval: &mut Approval) {
        let Self { host, is_read, request } = self.clone();
        let covers = match is_read {
            true => format!("Approving also lets this thread read from {host} again."),
            false => "Approving covers this call only.".to_owned(),
        };
        approval
            .card
            .notes
            .push(format!("This thread holds private data, which the request could give away. {covers}"));
        approval.card.request = Some(request);
        approval.disclosure = Some(if is_read { Disclosure::Read(host) } else { Disclosure::Send(host) });
    }
}

impl Course {
    /// Whether a request lacks nothing but the user's word.
    fn is_held_back(&self) -> bool {
        self.held_back.as_ref().is_some_and(|it| self.wanted.as_ref().is_none_or(|(.., wanted)| *wanted != it.host))
    }

    fn repeats(&self, changes: usize) -> Option<String> {
        let sent = self.sent;
        (sent + changes > 0).then(|| {
            format!("It had already sent requests ({sent}) or changed files ({changes}), and may do so again.")
        })
    }

    /// The card for a request that was held back. Whatever the tool made of that, its result is not the true one.
    pub fn question(&self, caller: &str, tool: &str) -> Option<Approval> {
        let held = self.held_back.as_ref().filter(|_| self.is_held_back())?;
        let wish = if held.is_read { "read from" } else { "send data to" };
        let mut approval =
            Approval::new(ApprovalKind::Call, format!("{caller} wants to {wish} {}, with {tool}.", held.host));
        held.put_on(&mut approval);
        approval.card.notes.extend(self.repeats(0));
        Some(approval)
    }

    /// The card that asks for the host which the tool failed without.
    pub fn offer(&self, tool: &str, changes: usize, warns_of_private_data: bool) -> Option<Approval> {
        let (who, need, host) = self.wanted.clone()?;
        let mut approval = Approval::new(ApprovalKind::Access, format!("The plugin {} wants to {need}.", who.id));
        let notes = &mut approval.card.notes;
        notes.push(format!("{tool} failed without it. Approving runs it again from its start."));
        notes.extend(self.repeats(changes));
        if host.is_private() {
            notes.push("That is on this computer or its own network, where services often ask for no password.".into());
        }
        if let Some(held) = &self.held_back {
            held.put_on(&mut approval);
        } else if warns_of_private_data {
            notes.push(
                "This thread holds private data. What the plugin has or is given can then leave this computer.".into(),
            );
        }
        approval.offer = Some(Loan { id: approval.id.clone(), to: Some(who), what: Lent::Host(host) });
        Some(approval)
    }
}
