//! Checks what the server depends on, as the server sees it, and says how to mend each thing.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::limits::Size;
use calzone_core::{Error, Result};
use calzone_models::{Kind, Models};
use calzone_sandbox::blocking;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::secrets::store_trouble;
use crate::servers::{ServerView, State};
use crate::{Engine, Level};

const LITTLE_SPACE: Size = Size(500 << 20);
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    Ok,
    /// It works, with less than it might.
    Warning,
    Problem,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Check {
    pub subject: String,
    pub finding: Finding,
    pub text: String,
    /// How to mend it.
    pub hint: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Checks {
    pub checks: Vec<Check>,
}

impl Check {
    pub fn ok(subject: &str, text: impl Into<String>) -> Self {
        Self { subject: subject.into(), finding: Finding::Ok, text: text.into(), hint: None }
    }

    pub fn warning(subject: &str, text: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { finding: Finding::Warning, hint: Some(hint.into()), ..Self::ok(subject, text) }
    }

    /// `hint` is for an error that brings none.
    pub fn problem(subject: &str, error: Error, hint: &str) -> Self {
        Self {
            finding: Finding::Problem,
            ..Self::warning(subject, error.message, error.hint.unwrap_or_else(|| hint.into()))
        }
    }
}

impl Engine {
    /// It lists each provider's models, and asks none of them, so it costs nothing.
    pub async fn doctor(self: &Arc<Self>) -> Result<Checks> {
        let (disk, database, secrets, models, servers) = tokio::join!(
            self.check_disk(),
            self.check_database(),
            check_secret_store(),
            self.check_models(),
            self.check_servers()
        );
        let mut checks: Vec<Check> = [disk?, database, secrets?].into_iter().chain(models).chain(servers?).collect();
        checks.extend(self.check_grants_and_secrets().await?);
        let broken =
            self.skills().await?.into_iter().filter(|it| {
                !it.ready && it.source != crate::Origin::Bundled && it.mode != Some(calzone_core::Mode::Off)
            });
        checks.extend(broken.map(|it| {
            Check::warning(
                &format!("Skill {}", it.id),
                it.reason.unwrap_or_default(),
                "See it under Skills, or with: calzone skill list",
            )
        }));
        checks.extend(
            self.notifier().error.map(|error| Check::warning("Notifications", error, "Try with: calzone notify test")),
        );
        if self.registry().permits.preferences.automations_paused {
            checks.push(Check::warning("Automations", "All are paused.", "End that with: calzone automation resume"));
        }
        Ok(Checks { checks })
    }

    async fn check_disk(&self) -> Result<Check> {
        const SUBJECT: &str = "Data folder";
        let home = self.home.clone();
        let write = move || tempfile::tempfile_in(home).and_then(|mut file| std::io::Write::write_all(&mut file, b"?"));
        let written = blocking(move || write().map_err(|error| Error::not_stored(&error))).await;
        let (home, free) = (self.home.display(), self.storage(None).await?.free_bytes.map(Size));
        Ok(match (self.trouble().or(written.and(self.store.try_a_write().await).err()), free) {
            (Some(error), _) => Check::problem(SUBJECT, error, ""),
            (None, Some(free)) if free.0 < LITTLE_SPACE.0 => Check::warning(
                SUBJECT,
                format!("{home} has only {free} free."),
                "Free some space, or have old threads deleted with: calzone settings --keep-days 90",
            ),
            (None, Some(free)) => Check::ok(SUBJECT, format!("{home} has {free} free.")),
            (None, None) => Check::ok(SUBJECT, format!("{home} can be written.")),
        })
    }

    async fn check_database(&self) -> Check {
        let lost = async {
            let _turn = self.deleting.lock().await;
            self.store.lost_blobs().await
        };
        let (damage, lost) = tokio::join!(self.store.damage(), tokio::time::timeout(PATIENCE, lost));
        match damage.unwrap_or_else(|error| Some(error.message)) {
            None if let Ok(Ok(lost @ 1..)) = lost => Check::problem(
                "Database",
                Error::internal(format!("The folder blobs lacks {lost} of the files that threads and plugins name.")),
                "Copy them into it from the folder blobs of a backup, which is a plain .tar.gz.",
            ),
            None => Check::ok("Database", format!("It is whole, and takes {}.", Size(self.store.database_size()))),
            Some(what) => Check::problem(
                "Database",
                Error::internal(format!("It is damaged: {what}")),
                "Stop the server, and put a backup in its place with: calzone restore FILE --replace",
            ),
        }
    }

    /// Only those that are missing.
    async fn check_grants_and_secrets(&self) -> Result<Vec<Check>> {
        let (registry, vault) = (self.registry(), self.store.vault.clone());
        let mut checks = blocking(move || {
            let gone = registry
                .permits
                .grants
                .iter()
                .map(|it| &it.folder)
                .filter(|it| !std::path::Path::new(&it.path).is_dir());
            let gone = gone.map(|it| {
                let hint = format!("Mount or move it back, or end the grant with: calzone grant remove {}", it.name);
                Check::problem(
                    &format!("Grant {}", it.name),
                    Error::internal(format!("{} is not there.", it.path)),
                    &hint,
                )
            });
            let secrets = registry
                .permits
                .plugins
                .iter()
                .flat_map(|it| it.secrets.iter().map(move |secret| (&it.plugin, secret)));
            let unreadable = secrets.filter_map(|(who, (name, secret))| {
                let error = Error { hint: None, ..vault.read(&who.installation, name, &secret.source).err()? };
                Some(Check::problem(
                    &format!("Plugin {}", who.id),
                    error,
                    &format!("Set it again: calzone secret set {} {name}", who.id),
                ))
            });
            Ok(gone.chain(unreadable).collect::<Vec<_>>())
        })
        .await?;
        for it in self.store.automations().await?.iter().filter(|it| it.secret.is_some()) {
            let hint = format!("If its sender signs, give both a new one: calzone automation secret {}", it.id);
            let lost = |_| {
                Check::warning(
                    &format!("Webhook {}", it.id),
                    "Its secret is not stored here, so no signature can be checked.",
                    hint,
                )
            };
            checks.extend(self.read_secret(it).await.err().map(lost));
        }
        Ok(checks)
    }

    async fn check_models(&self) -> Vec<Check> {
        let models = self.models();
        let default = models.choose(None).await;
        let provider = async |kind: &'static Kind| {
            let setup = models.setup(kind).await;
            let is_default = default.as_ref().is_ok_and(|name| name.split(':').next() == Some(kind.id));
            let is_set_up = |setup: &calzone_models::Setup| {
                setup.is_complete() && kind.fields.iter().any(|it| setup.source(it.key).is_some())
            };
            if !is_default && setup.as_ref().is_ok_and(|it| !is_set_up(it)) {
                return None;
            }
            let slow = |_| Error::internal(format!("It gave no answer in {} s.", PATIENCE.as_secs()));
            let try_it = format!("calzone provider test {}", kind.id);
            Some(match tokio::time::timeout(PATIENCE, models.list_of(kind)).await.map_err(slow).flatten() {
                Ok(all) if all.is_empty() => Check::warning(
                    kind.name,
                    "It answers, but lists no model that can call tools.",
                    format!("Add one there, then run: {try_it}"),
                ),
                // Some models have other names too, such as one without `:latest`.
                Ok(all)
                    if let Ok(name) = &default
                        && is_default
                        && !all.iter().any(|it| it.starts_with(name)) =>
                {
                    Check::warning(
                        kind.name,
                        format!("It answers, but doesn't list the default model, {name}."),
                        format!("See whether that works with: {try_it}"),
                    )
                }
                Ok(_) => Check::ok(kind.name, format!("It lists its models. Ask one with: {try_it}")),
                Err(error) => {
                    Check::problem(kind.name, error, &format!("Check its address and key, then run: {try_it}"))
                }
            })
        };
        let providers = futures::future::join_all(Models::kinds().map(provider)).await;
        let default = default.map_or_else(
            |error| Check::problem("Default model", error, "Choose one with: calzone settings --model PROVIDER:MODEL"),
            |name| Check::ok("Default model", name),
        );
        [default].into_iter().chain(providers.into_iter().flatten()).collect()
    }

    async fn check_servers(self: &Arc<Self>) -> Result<Vec<Check>> {
        self.look_at_disk().await;
        let registry = self.registry();
        let starting = registry.servers.iter().filter(|it| it.live.status().state() == State::Connecting);
        let _ =
            tokio::time::timeout(PATIENCE, futures::future::join_all(starting.map(|it| self.connected(&it.who.id))))
                .await;
        let all = self.servers().await?;
        let hint = "Native programs are confined best on Linux 6.12 or later, with Landlock and user namespaces allowed, \
                    and CALZONE_CONFINEMENT unset.";
        let confinement = match all.confinement.level {
            Level::Full => Check::ok("Confinement", all.confinement.text),
            _ => Check::warning("Confinement", all.confinement.text, hint),
        };
        let config = all.trouble.map(|error| Check::problem(".mcp.json", error, "Mend that file in the data folder."));
        Ok([confinement].into_iter().chain(config).chain(all.servers.into_iter().filter_map(check_server)).collect())
    }
}

async fn check_secret_store() -> Result<Check> {
    let hint = "Providers' keys and servers' secrets go to private plain-text files in the data folder, and a plugin's \
                need --env or --file. To have a store on Linux, run and unlock GNOME Keyring or KWallet.";
    Ok(match store_trouble().await? {
        None => Check::ok("Secret store", "The system's store can be used."),
        Some(_) => Check::warning("Secret store", "The system has none that the server can use.", hint),
    })
}

fn check_server(ServerView { id, state, reason, variables, trusted, source, .. }: ServerView) -> Option<Check> {
    let (subject, reason) = (format!("MCP server {id}"), reason.unwrap_or_default());
    let see = match variables.iter().find(|it| reason.contains(&it.name)) {
        Some(variable) => format!("Set it with: calzone mcp set {id} {}", variable.name),
        None => format!("See what it printed with: calzone mcp log {id}"),
    };
    Some(match state {
        State::Off => return None,
        State::Connected if trusted => Check::warning(
            &subject,
            "It runs unconfined, because you trust it.",
            "Take that back under Settings > MCP servers.",
        ),
        State::Connected => Check::ok(&subject, "It is connected."),
        State::Idle => Check::ok(&subject, reason),
        State::Connecting => Check::warning(&subject, "It is still starting.", see),
        // The user didn't ask for it, and may never need it.
        _ if source == crate::Origin::Bundled => {
            Check::warning(&subject, reason, format!("If you don't need it: calzone mcp off {id}"))
        }
        State::NeedsSignIn => {
            Check::problem(&subject, Error::internal("It wants a sign-in."), &format!("Run: calzone mcp sign-in {id}"))
        }
        State::NeedsTrust | State::Failed => Check::problem(&subject, Error::internal(reason), &see),
    })
}
