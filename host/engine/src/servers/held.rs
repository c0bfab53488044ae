//! All that an MCP server can reach, one need at a time, and taking each away.

use std::sync::Arc;

use calzone_catalog::servers::variables;
use calzone_core::{Access, Code, Need, Network, Result};

use calzone_store::secrets::Vault;

use super::{NewVariable, Server};
use crate::Engine;

impl Server {
    /// All that it was given but its secrets. Its folders come with the access that really holds.
    pub fn needs(&self) -> Vec<Need> {
        let plan = &self.plan;
        let mut needs: Vec<Need> =
            plan.folders.iter().map(|it| Need::Folder { name: it.name.clone(), access: it.access }).collect();
        needs.extend(plan.terms.files.iter().map(|(path, access)| Need::File { path: path.clone(), access: *access }));
        // A bundled server reaches nothing until the user has agreed to start it.
        let is_unused =
            self.origin == crate::Origin::Bundled && plan.terms.network.is_none() && self.live.offer().is_none();
        match self.network() {
            off if off.is_off() || is_unused => {}
            Network::Hosts(hosts) => needs.extend(hosts.into_iter().map(|host| Need::Host { host })),
            Network::All(_) => needs.push(Need::Network),
        }
        needs.extend(self.is_trusted().then_some(Need::Trust));
        needs
    }

    /// Whether a sign-in to it is stored. Blocks.
    pub fn has_tokens(&self, vault: &Vault) -> bool {
        vault.find(&self.who.installation, super::sign_in::TOKENS).is_some()
    }
}

impl Engine {
    pub(crate) fn needs_of_server(&self, server: &Server) -> Vec<Need> {
        let mut needs = server.needs();
        let named = server.plan.entry.transport.as_ref().map(variables).unwrap_or_default().into_keys();
        let is_set = |name: &String| self.given_value(server, name).is_none() && self.source_of(server, name).is_some();
        needs.extend(named.filter(is_set).map(|name| Need::Secret { name }));
        needs.extend(server.live.account.get().is_some_and(|it| it.is_signed_in()).then_some(Need::SignIn));
        needs
    }

    /// Taking away a change leaves the reading.
    pub(crate) async fn take_from_server(self: &Arc<Self>, server: &Server, need: Need) -> Result<()> {
        let id = &server.who.id;
        match need {
            Need::SignIn => self.sign_out(id).await,
            Need::Secret { name } if server.plan.terms.variables.contains_key(&name) => {
                self.set_variable(id, name, NewVariable::default()).await.map(drop)
            }
            Need::Secret { name } => Err(Code::Conflict
                .because(format!("The config of {id} takes {name} from Calzone's environment or an import."))
                .hint(format!("Take ${{{name}}} out of .mcp.json, or switch the server off."))),
            need => {
                self.edit_terms(id, move |terms, _, _| {
                    let take =
                        |given: &mut std::collections::BTreeMap<String, Access>, key: String, access| match access {
                            Access::Write => drop(given.entry(key).and_modify(|it| *it = Access::Read)),
                            Access::Read => drop(given.remove(&key)),
                        };
                    match (need, &mut terms.network) {
                        (Need::Folder { name, access }, _) => take(&mut terms.folders, name, access),
                        (Need::File { path, access }, _) => take(&mut terms.files, path, access),
                        (Need::Host { host }, Some(Network::Hosts(hosts))) => drop(hosts.remove(&host)),
                        (Need::Network, network) => *network = Some(Network::OFF),
                        (Need::Trust, _) => terms.trusted = None,
                        _ => {}
                    }
                    Ok(())
                })
                .await
            }
        }
    }
}
