//! Connecting an account: finding its servers, keeping its secret, testing it and signing in to it.

mod form;

use std::sync::Arc;
use std::time::Instant;

use calzone_catalog::services::{MailProvider, OfficialServer};
use calzone_core::{
    Code, Connection, ConnectionKind, Digest, Error, HostRule, Login, Need, PluginRef, Remedy, Result, SecretSource,
    err, limits, text,
};
use calzone_engine::Engine;
use calzone_mcp::SignIn;
use calzone_registry::{DataFolder, LiveRegistry, UnsavedLogin};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

pub use self::form::NewConnection;
use self::form::given;
use crate::secrets::store_trouble;
use crate::servers::{McpServers, Pasted};

const NO_STORE: &str = "This system has no secret store, so the secret is in plain text, in a file of the data folder that only you can read.";

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ConnectionView {
    pub plugin: String,
    pub name: String,
    pub kind: ConnectionKind,
    pub hosts: Vec<HostRule>,
    /// It signs in through the browser.
    pub uses_oauth: bool,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct NewlyConnected {
    /// This is absent for an MCP server.
    pub connection: Option<ConnectionView>,
    /// The id of the MCP server that was added.
    pub server: Option<String>,
    /// What the test found.
    pub found: Option<String>,
    /// The page on which the user must now sign in. The connection can be tested after that.
    pub sign_in: Option<String>,
    pub warning: Option<String>,
}

/// A sign-in whose browser has yet to come back. An account has at most one.
pub(crate) struct OpenSignIn {
    who: PluginRef,
    name: String,
    sign_in: SignIn,
    began: Instant,
    replacement: Option<Replacement>,
}

impl OpenSignIn {
    fn is_fresh(&self) -> bool {
        self.began.elapsed() < limits::LINK_TIME
    }
}

/// A connection that takes the place of another once its sign-in has succeeded.
struct Replacement {
    old_key: String,
    new: Connection,
    login: Arc<UnsavedLogin>,
}

pub struct Connections {
    pub(crate) data: Arc<DataFolder>,
    pub(crate) registry: Arc<LiveRegistry>,
    pub(crate) engine: Arc<Engine>,
    pub(crate) servers: Arc<McpServers>,
    pub(crate) sign_ins: parking_lot::Mutex<Vec<OpenSignIn>>,
    /// This lock is held while a connection is tried, since a failed one gives its place back to the one before it.
    pub(crate) changing: tokio::sync::Mutex<()>,
}

fn view(who: &PluginRef, it: &Connection) -> ConnectionView {
    let (hosts, uses_oauth) = (it.all_hosts().cloned().collect(), matches!(it.login, Login::OAuth { .. }));
    ConnectionView { plugin: who.id.clone(), name: it.name.clone(), kind: it.kind, hosts, uses_oauth }
}

impl Connections {
    pub fn list(&self) -> Vec<ConnectionView> {
        let registry = self.registry.current();
        registry
            .plugins
            .iter()
            .flat_map(|plugin| registry.connections_of(&plugin.who).iter().map(|it| view(&plugin.who, it)))
            .collect()
    }

    /// A connection that fails its test is not kept, and one that needs a sign-in replaces no other until that has
    /// succeeded. The browser of a sign-in comes back to `redirect`.
    pub async fn connect(&self, new: NewConnection, redirect: &str) -> Result<NewlyConnected> {
        if new.kind == "server" {
            return self.add_server(&new).await;
        }
        let (mut connection, secret) = new.resolve().await?;
        let who = self.holder(given(&new.plugin), &connection)?;
        let _changing = self.changing.lock().await;
        // One user may have calendars at two addresses, and the second must not replace the first.
        let url = connection
            .settings
            .get("url")
            .filter(|_| connection.kind == ConnectionKind::Calendar && given(&new.name).is_none());
        if let Some(url) = url
            .filter(|url| self.find(&who.id, &connection.name).is_ok_and(|(_, it)| it.settings.get("url") != Some(url)))
        {
            connection.name = format!("{}-{:.4}", connection.name, Digest::of(url).to_string());
        }
        let view = view(&who, &connection);
        let login = UnsavedLogin::new(secret.clone());
        if let Some((account, (_, old))) = login.account(&connection).zip(self.find(&who.id, &view.name).ok()) {
            let is_in_plain_text = secret.is_some() && store_trouble().await?.is_some();
            let sign_in = account.sign_in("", redirect).await?;
            let replacement = Replacement { old_key: old.key, new: connection, login };
            return Ok(NewlyConnected {
                sign_in: Some(self.keep_open(who, &view.name, sign_in, Some(replacement))),
                connection: Some(view),
                warning: is_in_plain_text.then(|| NO_STORE.to_owned()),
                ..NewlyConnected::default()
            });
        }
        if let Some(secret) = secret {
            let (owner, key) = (who.installation.clone(), connection.key.clone());
            connection.secret = Some(self.data.with_vault(move |vault| vault.keep(&owner, &key, &secret)).await?);
        }
        let mut old = None;
        let tried = async {
            old = self.put(&who, &view.name, Some(connection.clone())).await?;
            Ok::<_, Error>(match view.uses_oauth {
                true => (None, Some(self.begin_sign_in(&who.id, &view.name, redirect).await?)),
                false => (self.test(&who.id, &view.name).await?, None),
            })
        };
        let tried = tried.await;
        let warning = (connection.secret == Some(SecretSource::DataFolder)).then(|| NO_STORE.to_owned());
        let unused =
            if tried.is_ok() { old } else { self.put(&who, &view.name, old).await.map(|_| Some(connection))? };
        if let Some(unused) = unused {
            self.registry.logins.forget(who.installation, unused).await?;
        }
        let (found, sign_in) = tried.map_err(|error| with_advice(error, given(&new.address).or(given(&new.user))))?;
        Ok(NewlyConnected { connection: Some(view), found, sign_in, warning, server: None })
    }

    /// Has the plugin's private tool `check` try the account, and returns what it found. Not every plugin has one.
    pub async fn test(&self, plugin: &str, name: &str) -> Result<Option<String>> {
        let (who, connection) = self.find(plugin, name)?;
        // The user would take a test of the old connection for one of the new.
        let replaces_it = |it: &OpenSignIn| {
            it.who == who && it.replacement.as_ref().is_some_and(|it| it.old_key == connection.key) && it.is_fresh()
        };
        if self.sign_ins.lock().iter().any(replaces_it) {
            let error = err!(Conflict, "The new sign-in to {name} is not finished, so the old one is still in use.");
            return Err(error.hint("Finish it in the browser, and then test again."));
        }
        let tool = format!("{plugin}__check");
        if connection.kind == ConnectionKind::Web || !self.registry.current().tool(&tool).is_ok_and(|it| it.private) {
            return Ok(None);
        }
        let outcome = self.engine.call(&tool, json!({ "account": name })).await?;
        // The service's refusal is no refusal of this request's own sign-in.
        outcome.error.map_or(Ok(Some(outcome.output)), |error| Err(Error { code: Code::Invalid, ..error }))
    }

    pub async fn disconnect(&self, plugin: &str, name: &str) -> Result<()> {
        let _changing = self.changing.lock().await;
        let (who, connection) = self.find(plugin, name)?;
        self.put(&who, name, None).await?;
        self.registry.logins.forget(who.installation, connection).await
    }

    /// Returns the address of the page to open.
    pub async fn begin_sign_in(&self, plugin: &str, name: &str, redirect: &str) -> Result<String> {
        let (who, connection) = self.find(plugin, name)?;
        let account = self.registry.logins.account(&who, &connection).await?;
        let account = account
            .ok_or_else(|| err!(Invalid, "{name} doesn't sign in through the browser.").hint("Connect it again."))?;
        let sign_in = account.sign_in("", redirect).await?;
        Ok(self.keep_open(who, name, sign_in, None))
    }

    /// Keeps a sign-in open in place of the account's earlier one, and returns the address of its page.
    fn keep_open(&self, who: PluginRef, name: &str, sign_in: SignIn, replacement: Option<Replacement>) -> String {
        let url = sign_in.url.clone();
        let mut open = self.sign_ins.lock();
        open.retain(|it| (it.who != who || it.name != name) && it.is_fresh());
        open.push(OpenSignIn { who, name: name.to_owned(), sign_in, began: Instant::now(), replacement });
        url
    }

    /// Finishes the sign-in of an account or an MCP server, and returns its name. Anyone may call this, so `state` is
    /// the proof. `code` is an error if the user refused.
    pub async fn finish_sign_in(&self, state: &str, code: Result<&str, &str>, issuer: Option<&str>) -> Result<String> {
        let is_it = |it: &mut OpenSignIn| Digest::of(&it.sign_in.state) == Digest::of(state) && it.is_fresh();
        let found = self.sign_ins.lock().extract_if(.., is_it).next();
        let Some(OpenSignIn { who, name, sign_in, replacement, .. }) = found else {
            return self.servers.finish_sign_in(state, code, issuer).await;
        };
        sign_in.finish(code, issuer).await?;
        if let Some(replacement) = replacement {
            self.replace(who, &name, replacement).await?;
        }
        Ok(name)
    }

    async fn replace(
        &self,
        who: PluginRef,
        name: &str,
        Replacement { old_key, new, login }: Replacement,
    ) -> Result<()> {
        let _changing = self.changing.lock().await;
        let changed = || err!(Conflict, "{name} was removed or connected anew after this sign-in began.");
        let (_, old) = self.find(&who.id, name).ok().filter(|(_, it)| it.key == old_key).ok_or_else(changed)?;
        let new = self.registry.logins.keep(who.installation.clone(), new, login).await?;
        let put = self.put(&who, name, Some(new.clone())).await;
        let unused = if put.is_ok() { old } else { new };
        self.registry.logins.forget(who.installation, unused).await?;
        put.map(drop)
    }

    async fn add_server(&self, new: &NewConnection) -> Result<NewlyConnected> {
        let id = given(&new.id).unwrap_or_default();
        let server = OfficialServer::named(id)
            .ok_or_else(|| err!(NotFound, "The catalogue has no server {:?}.", text::clip(id, 100)))?;
        let config =
            server.config(given(&new.key), given(&new.client_id), given(&new.client_secret)).ok_or_else(|| {
                let names = Vec::from_iter(server.entry().fields.into_iter().map(|it| it.name)).join(" and ");
                err!(Invalid, "This connection needs its {names}.")
            })?;
        let pasted = Pasted { config, replace: false, choices: Default::default(), dry_run: false, folder: None };
        let added = self.servers.add_servers(pasted).await?;
        Ok(NewlyConnected { server: added.ids.into_iter().next(), warning: added.warning, ..NewlyConnected::default() })
    }

    fn find(&self, plugin: &str, name: &str) -> Result<(PluginRef, Connection)> {
        let registry = self.registry.current();
        let who = &registry.plugin(plugin)?.who;
        let found = registry.connections_of(who).iter().find(|it| it.name == name);
        Ok((
            who.clone(),
            found.cloned().ok_or_else(|| err!(NotFound, "{plugin} has no connection {}.", text::line(name, 200)))?,
        ))
    }

    /// Returns the plugin that gets the connection. A plugin that the user installed gets one only if they name it.
    fn holder(&self, named: Option<&str>, connection: &Connection) -> Result<PluginRef> {
        let registry = self.registry.current();
        let is_for_pages = matches!(connection.kind, ConnectionKind::Site | ConnectionKind::Web);
        let id = named.unwrap_or(if is_for_pages { "fetch" } else { connection.kind.word() });
        let taken = || {
            err!(Conflict, "You have a plugin or MCP server of your own named {id}, so the bundled one is not there.")
                .hint("Remove yours, or add it again under another name.")
        };
        let plugin = if named.is_some() {
            registry.plugin(id)?
        } else {
            registry.plugin(id).ok().filter(|it| it.who.is_bundled()).ok_or_else(taken)?
        };
        let wants_it = match is_for_pages {
            true => {
                connection.hosts.iter().all(|host| registry.declares(&plugin.who, &Need::Host { host: host.clone() }))
            }
            false => plugin.manifest().is_some_and(|it| it.accounts == Some(connection.kind)),
        };
        wants_it
            .then(|| plugin.who.clone())
            .ok_or_else(|| err!(Invalid, "The manifest of {id} doesn't ask for such a connection."))
    }

    /// Returns the connection that had this name.
    async fn put(&self, who: &PluginRef, name: &str, new: Option<Connection>) -> Result<Option<Connection>> {
        let (owner, name) = (who.installation.clone(), name.to_owned());
        let change = self.registry.change(move |config, _| {
            let all = config.connections.entry(owner).or_default();
            let place = all.iter().position(|it| it.name == name);
            if place.is_none() && new.is_some() && all.len() >= limits::CONNECTIONS_PER_PLUGIN {
                return Err(err!(Limit, "A plugin can have {} connections.", limits::CONNECTIONS_PER_PLUGIN)
                    .hint("Remove one first."));
            }
            Ok(all.splice(place.map_or(all.len()..all.len(), |at| at..at + 1), new).next())
        });
        change.await
    }
}

/// A password that is refused at once was mistyped, or is not the kind that the provider takes.
fn with_advice(error: Error, address: Option<&str>) -> Error {
    if !matches!(error.remedy.as_deref(), Some(Remedy::Connect(_))) {
        return error;
    }
    let advice = address.and_then(MailProvider::of).map_or(
        "Check it. Many providers take only an app password, which you make in your account's security settings.",
        |it| &it.advice,
    );
    Error { remedy: None, ..error.hint(advice) }
}
