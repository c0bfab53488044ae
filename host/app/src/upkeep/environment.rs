//! What the server would miss in an environment that lacks the user's variables, as a service's does.

use std::collections::BTreeMap;

use calzone_core::{Result, SecretSource};
use calzone_models::Models;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Upkeep;
use crate::secrets::SecretView;
use crate::servers::ServerView;

/// A variable that the server reads from its environment, if it is there.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct NeededVariable {
    pub name: String,
    /// Whether the variable may hold a secret.
    pub secret: bool,
    /// The provider, MCP server or plugin that needs the variable.
    pub by: String,
    /// The command that has Calzone keep its value instead.
    pub instead: String,
}

impl Upkeep {
    pub async fn needed_variables(&self) -> Result<Vec<NeededVariable>> {
        let mut all = BTreeMap::new();
        let mut need = |name: &str, secret: bool, by: String, instead: String| {
            all.entry(name.to_owned()).or_insert(NeededVariable { name: name.to_owned(), secret, by, instead });
        };
        for (kind, field) in Models::kinds().flat_map(|kind| kind.fields.iter().map(move |field| (kind, field))) {
            field.variables.iter().for_each(|name| {
                need(name, field.is_secret, kind.name.into(), format!("calzone provider set {}", kind.id))
            });
        }
        for ServerView { id, variables, .. } in self.servers.servers().await?.servers {
            for it in variables {
                let name = match it.source {
                    Some(SecretSource::Env { variable }) => variable,
                    None => it.name.clone(),
                    Some(_) => continue,
                };
                need(&name, true, format!("the MCP server {id}"), format!("calzone mcp set {id} {}", it.name));
            }
        }
        for SecretView { plugin, name, source, .. } in self.secrets.secrets().await?.secrets {
            if let Some(SecretSource::Env { variable }) = source {
                need(&variable, true, format!("the plugin {plugin}"), format!("calzone secret set {plugin} {name}"));
            }
        }
        Ok(all.into_values().collect())
    }
}
