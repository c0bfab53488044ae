//! All that an MCP server can reach, one need at a time, and taking each away.

use std::sync::Arc;

use calzone_core::{Access, Need, Network, Result, err};
use calzone_registry::Server;

use super::McpServers;
use super::terms::NewVariable;

impl McpServers {
    pub(crate) fn needs_of_server(&self, server: &Server) -> Vec<Need> {
        let mut needs = server.needs();
        let supervisor = &self.registry.supervisor;
        let is_set = |name: &String| {
            supervisor.given_value(server, name).is_none() && supervisor.source_of(server, name).is_some()
        };
        needs.extend(server.variables().into_keys().filter(is_set).map(|name| Need::Secret { name }));
        needs.extend(server.live.account.get().is_some_and(|it| it.is_signed_in()).then_some(Need::SignIn));
        needs
    }

    /// Taking away write access leaves read access.
    pub(crate) async fn take_from_server(self: &Arc<Self>, server: &Server, need: Need) -> Result<()> {
        let id = &server.who.id;
        match need {
            Need::SignIn => self.sign_out(id).await,
            Need::Secret { name } if server.plan.terms.variables.contains_key(&name) => {
                self.set_variable(id, name, NewVariable::default()).await.map(drop)
            }
            Need::Secret { name } => {
                Err(err!(Conflict, "The config of {id} takes {name} from Calzone's environment or an import.")
                    .hint(format!("Take ${{{name}}} out of .mcp.json, or switch the server off.")))
            }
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
