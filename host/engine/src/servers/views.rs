//! MCP servers as clients see them. No value of a variable or a header is ever part of this.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use calzone_catalog::servers::variables;
use calzone_core::{Access, Digest, Error, Folder, Network, Result, SecretSource, Switch, Transport, text};
use calzone_sandbox::blocking;
use calzone_sandbox::process::{Confinement, Level};
use calzone_store::secrets::store_trouble;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Server, Status};
use crate::Engine;
use crate::registry::{Registry, plugin_of};
use crate::shelves::Origin;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Servers {
    pub servers: Vec<ServerView>,
    pub confinement: Confinement,
    /// Why `.mcp.json` can't be read. The servers that it had before go on.
    pub trouble: Option<Error>,
    /// The system has no secret store, so secrets and sign-ins are kept in plain text in the data folder.
    pub no_store: bool,
    /// The imported variables, which any of the user's own configs may name.
    pub shared_variables: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ServerState)]
pub enum State {
    Connected,
    Connecting,
    /// It starts when it is first needed.
    Idle,
    NeedsSignIn,
    /// It can't be confined.
    NeedsTrust,
    Failed,
    Off,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ServerView {
    pub id: String,
    pub state: State,
    /// Why it is not connected.
    pub reason: Option<String>,
    /// By the names that callers use.
    pub tools: Vec<String>,
    /// The start of what the server says of each. These are its words, and nobody has checked them.
    pub descriptions: BTreeMap<String, String>,
    pub source: Origin,
    pub plugin: Option<String>,
    /// Its command line or its address, with `…` for each secret.
    pub runs: String,
    pub remote: bool,
    /// Of the protocol, as agreed with it.
    pub revision: Option<String>,
    pub enabled: bool,
    /// It runs unconfined, so its reach doesn't hold.
    pub trusted: bool,
    /// How it is confined when it runs. Absent for a remote server.
    pub confinement: Option<Level>,
    /// Of its config, to pass when trusting it.
    pub digest: Digest,
    /// It has asked for a sign-in, or for a wider one.
    pub wants_sign_in: bool,
    pub signed_in: bool,
    pub reach: ServerReach,
    /// Its folders, with the access that really holds.
    pub folders: Vec<Folder>,
    /// What its arguments and `env` name and it can't open.
    pub suggestions: Vec<Suggestion>,
    pub variables: Vec<VariableView>,
    /// The skills that have its tools.
    pub skills: Vec<String>,
    /// Those of its tools.
    pub switches: Vec<Switch>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ServerReach {
    pub folders: BTreeMap<String, Access>,
    pub network: Network,
    /// The user chose that network. Otherwise it goes off with the server's first folder or file.
    #[serde(default)]
    pub network_is_chosen: bool,
    pub files: BTreeMap<String, Access>,
}

#[derive(PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Suggestion {
    pub path: String,
    pub folder: bool,
    /// Why it can't be given.
    pub refusal: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct VariableView {
    pub name: String,
    /// It has no default.
    pub required: bool,
    /// Absent while it is not set.
    pub source: Option<SecretSource>,
}

impl Engine {
    pub async fn servers(self: &Arc<Self>) -> Result<Servers> {
        self.look_at_disk().await;
        let (engine, registry, confinement) = (self.clone(), self.registry(), self.warden.confinement().await.clone());
        blocking(move || {
            let servers =
                registry.servers.iter().map(|it| engine.view_server(&registry, it, confinement.level)).collect();
            Ok(Servers {
                servers,
                confinement,
                trouble: registry.shelves.own.trouble.clone(),
                no_store: store_trouble().is_some(),
                shared_variables: registry.permits.variables.keys().cloned().collect(),
            })
        })
        .await
    }

    /// What it last printed and logged, oldest first.
    pub fn server_log(&self, id: &str) -> Result<Vec<String>> {
        self.registry().listed_server(id).map(|server| server.live.log())
    }

    fn view_server(&self, registry: &Registry, server: &Server, level: Level) -> ServerView {
        let (id, plan, tools) = (&server.who.id, &server.plan, server.tools());
        let status = server.live.status();
        let (state, reason) = (
            status.state(),
            match status {
                Status::Connected(_) | Status::Connecting => None,
                Status::Idle => Some("It is downloaded and started when a skill first needs it.".to_owned()),
                Status::Failed(error) | Status::Blocked(_, error) => Some(error.to_string()),
            },
        );
        let named = plan.entry.transport.as_ref().map(variables).unwrap_or_default();
        let variable = |(name, required): (String, bool)| VariableView {
            source: self
                .source_of(server, &name)
                .filter(|(owner, source)| !self.store.vault.has_lost(owner, &name, source))
                .map(|(_, source)| source),
            required: required && server.origin != Origin::Bundled,
            name,
        };
        let uses_it = |it: &&Arc<crate::skills::Specialist>| {
            !it.is_retired && !server.is_shadowed && it.depends_on().contains(&&**id)
        };
        let is_unconfined = server.is_trusted() || state == State::NeedsTrust;
        let wants_sign_in = server.live.seen.lock().challenge.is_some();
        ServerView {
            id: id.clone(),
            state,
            reason,
            descriptions: tools.iter().map(|it| (it.name.clone(), text::line(&it.description, 300))).collect(),
            tools: tools.into_iter().map(|it| it.name).collect(),
            source: server.origin,
            plugin: (server.origin == Origin::Plugin).then(|| server.owner.id.clone()),
            runs: server.runs(),
            remote: server.is_remote(),
            revision: server.live.offer().map(|it| it.revision.clone()),
            enabled: server.is_enabled(),
            trusted: server.is_trusted(),
            confinement: matches!(plan.entry.transport, Ok(Transport::Stdio(_))).then_some(if is_unconfined {
                Level::None
            } else {
                level
            }),
            digest: plan.digest,
            wants_sign_in,
            signed_in: server.live.account.get().is_some_and(|it| it.is_signed_in()),
            reach: ServerReach {
                folders: plan.terms.folders.clone(),
                network: server.network(),
                network_is_chosen: plan.terms.network.is_some(),
                files: plan.terms.files.clone(),
            },
            folders: plan.folders.clone(),
            suggestions: if is_unconfined || server.origin == Origin::Bundled {
                Vec::new()
            } else {
                self.suggestions(server)
            },
            variables: named
                .into_iter()
                .filter(|(name, _)| self.given_value(server, name).is_none())
                .map(variable)
                .collect(),
            skills: registry.specialists.values().filter(uses_it).map(|it| it.id.clone()).collect(),
            switches: registry
                .permits
                .switches
                .iter()
                .filter(|it| plugin_of(&it.calls.tool) == id && it.calls.tool.contains("__") && registry.holds(it))
                .cloned()
                .collect(),
        }
    }

    fn suggestions(&self, server: &Server) -> Vec<Suggestion> {
        let (plan, named, mut found) = (&server.plan, server.live.seen.lock().paths.clone(), Vec::new());
        // What is around its program is seldom needed, and then it shows as a failure.
        let programs = match (&plan.entry.transport, server.live.status()) {
            (Ok(Transport::Stdio(launch)), Status::Failed(error))
                if server.origin == Origin::User && error.code != calzone_core::Code::Invalid =>
            {
                crate::shelves::program_files(launch)
            }
            _ => Vec::new(),
        };
        let program = programs.iter().rfind(|it| it.exists());
        let named =
            [named, program.and_then(|it| Some(it.parent()?.display().to_string())).into_iter().collect()].concat();
        for real in named.iter().filter_map(|it| Path::new(it).canonicalize().ok()) {
            let given = plan.folders.iter().map(|it| &*it.path).chain(plan.terms.files.keys().map(|it| &**it));
            let path = real.display().to_string();
            if self.disk.hides(&path) || given.chain(["/usr", "/dev"]).any(|it| real.starts_with(it)) {
                continue;
            }
            let refusal = real
                .is_dir()
                .then(|| self.refuse_for_process(&path).and_then(|()| self.grantable(&path)).err())
                .flatten();
            let suggestion = Suggestion { path, folder: real.is_dir(), refusal: refusal.map(|it| it.message) };
            found.extend((!found.contains(&suggestion)).then_some(suggestion));
        }
        found
    }
}
