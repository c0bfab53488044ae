//! What the user must know of a data folder that has just been restored: the access that it brings back, which they may
//! have revoked since, and the secrets that no backup holds.

use std::path::Path;

use calzone_core::{Access, InstallationId, Mode, Need, Network, Result, SecretSource};
use calzone_sandbox::blocking;
use calzone_store::secrets::Vault;
use calzone_store::{Store, StoredAutomation};

use crate::giving::needs;
use crate::registry::Registry;
use crate::servers::shared_owner;
use crate::shelves::Shelves;
use crate::{automations, notifier, providers};

/// Each line is a sentence for a person.
pub struct RestoreReport {
    pub access: Vec<String>,
    pub to_enter_again: Vec<String>,
}

impl RestoreReport {
    /// The caller has locked `home`, and no server is running.
    pub async fn of(home: &Path, cache: &Path) -> Result<Self> {
        let store = Store::open(home)?;
        let (permits, automations, loans) = (store.permits().await?, store.automations().await?, store.loans().await?);
        store.close().await?;
        let (home, cache) = (home.to_owned(), cache.to_owned());
        blocking(move || {
            let shelves = Shelves::read(&home, &cache, &store.blobs, &permits, None);
            let registry = Registry::new(permits, shelves, None)?;
            let mut access = lasting_access(&registry);
            access
                .extend(loans.iter().map(|(thread, _, loan)| format!("The thread {thread} may {}.", loan.what.need())));
            Ok(Self { access, to_enter_again: lost_secrets(&registry, &automations, &store.vault) })
        })
        .await
    }
}

fn lasting_access(registry: &Registry) -> Vec<String> {
    let (permits, mut lines) = (&registry.permits, Vec::new());
    for grant in &permits.grants {
        let how = match (grant.folder.access, grant.folder.ask) {
            (Access::Read, _) => "read",
            (Access::Write, true) => "change, asking first,",
            (Access::Write, false) => "change",
        };
        lines.push(format!("{} may {how} {}.", grant.to.as_deref().unwrap_or("The agent"), grant.folder.path));
    }
    let is_its_own_grant = |id: &str, need: &Need| matches!(need, Need::Folder { name, .. } if permits.grants.iter().any(|it| it.folder.name == *name && it.to.as_deref() == Some(id)));
    let mut add = |id: &str, needs: Vec<Need>| {
        lines.extend(needs.iter().filter(|need| !is_its_own_grant(id, need)).map(|need| format!("{id} may {need}.")))
    };
    registry.plugins.iter().for_each(|plugin| add(&plugin.who.id, needs(registry.given(&plugin.who))));
    registry.servers.iter().filter(|it| !it.is_shadowed).for_each(|server| add(&server.who.id, server.needs()));
    let allowed = permits.switches.iter().filter(|it| it.mode == Mode::Allow);
    lines.extend(allowed.map(|it| format!("{} runs without asking.", it.calls.tool)));
    lines
}

fn lost_secrets(registry: &Registry, automations: &[StoredAutomation], vault: &Vault) -> Vec<String> {
    let (permits, mut lines) = (&registry.permits, Vec::new());
    let mut check = |owner: &InstallationId, name: &str, source: &SecretSource, line: String| {
        lines.extend(vault.has_lost(owner, name, source).then_some(line))
    };
    for (id, settings) in &permits.preferences.providers {
        for (key, source) in &settings.secrets {
            check(&providers::owner(id), key, source, format!("The {key} of {id}: calzone provider set {id}"));
        }
    }
    for plugin in &permits.plugins {
        let id = &plugin.plugin.id;
        for (name, secret) in &plugin.secrets {
            check(
                &plugin.plugin.installation,
                name,
                &secret.source,
                format!("A secret of {id}: calzone secret set {id} {name}"),
            );
        }
    }
    for server in &registry.servers {
        let id = &server.who.id;
        for (name, source) in &server.plan.terms.variables {
            check(&server.who.installation, name, source, format!("A variable of {id}: calzone mcp set {id} {name}"));
        }
    }
    for (name, source) in &permits.variables {
        check(&shared_owner(), name, source, format!("The imported variable {name}: set it where it is used"));
    }
    if let Some(it) = &permits.preferences.notifier {
        check(
            &notifier::owner(),
            notifier::ADDRESS,
            &it.address,
            "The address for notifications: calzone notify".into(),
        );
    }
    for (id, (hash, source)) in automations.iter().filter_map(|it| Some((&it.id, it.secret.as_ref()?))) {
        let line = format!("The secret of a webhook, if its sender signs: calzone automation secret {id}");
        check(&automations::secret_owner(id), &hash.to_string(), source, line);
    }
    let remote =
        registry.servers.iter().filter(|it| it.is_remote() && it.network() != Network::OFF && !it.has_tokens(vault));
    lines.extend(remote.map(|it| format!("The sign-in to {0}, if it had one: calzone mcp sign-in {0}", it.who.id)));
    lines
}
