//! Plugins, and the tools and skills that they bring.

use std::collections::{BTreeMap, BTreeSet};

use axum::extract::State;
use calzone_core::{Access, Code, PluginReach};
use calzone_engine::{CallOutput, PluginView, SkillView};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::{Json, Path};
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_plugins, install_plugin))
        .routes(routes!(remove_plugin))
        .routes(routes!(set_reach))
        .routes(routes!(list_skills))
        .routes(routes!(call_tool))
}

#[derive(Serialize, ToSchema)]
struct Plugins {
    plugins: Vec<PluginView>,
}

/// The bundled and installed plugins.
#[utoipa::path(get, path = "/api/plugins", responses((status = OK, body = Plugins)))]
async fn list_plugins(State(app): State<App>) -> Answer<Plugins> {
    Ok(Plugins { plugins: app.engine.plugins() }.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewPlugin {
    /// The absolute path of a `.wasm` file on the server.
    source: String,
}

#[derive(Serialize, ToSchema)]
struct Installed {
    id: String,
}

/// Installs a component, with no reach. `x.wasm` gets the id `x`.
#[utoipa::path(post, path = "/api/plugins", request_body = NewPlugin, responses((status = OK, body = Installed)))]
async fn install_plugin(State(app): State<App>, Json(new): Json<NewPlugin>) -> Answer<Installed> {
    Ok(Installed { id: app.engine.install(new.source).await? }.into())
}

/// Removes a plugin with all that it was given.
#[utoipa::path(delete, path = "/api/plugins/{id}", responses((status = OK, body = Done)))]
async fn remove_plugin(State(app): State<App>, Path(id): Path<String>) -> Answer<Done> {
    app.engine.uninstall(id).await?;
    Ok(Done {}.into())
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct NewReach {
    /// By the name of the grant.
    folders: BTreeMap<String, Access>,
    /// Other plugins' tools.
    tools: BTreeSet<String>,
    /// Other plugins' skills.
    skills: BTreeSet<String>,
    model: bool,
    /// Must be empty: guests have no network.
    hosts: Vec<String>,
    /// Must be empty: there are no secrets to give.
    secrets: Vec<String>,
}

/// Replaces all that an installed plugin may reach.
#[utoipa::path(put, path = "/api/plugins/{id}/reach", request_body = NewReach, responses((status = OK, body = Done)))]
async fn set_reach(State(app): State<App>, Path(id): Path<String>, Json(new): Json<NewReach>) -> Answer<Done> {
    let NewReach { folders, tools, skills, model, hosts, secrets } = new;
    if !hosts.is_empty() || !secrets.is_empty() {
        return Err(Code::Invalid
            .because("Guests can't be given hosts or secrets.")
            .hint("Leave both lists empty.")
            .into());
    }
    app.engine.set_reach(id, PluginReach { folders, tools, skills, model }).await?;
    Ok(Done {}.into())
}

#[derive(Serialize, ToSchema)]
struct Skills {
    skills: Vec<SkillView>,
}

/// Every skill, broken ones included.
#[utoipa::path(get, path = "/api/skills", responses((status = OK, body = Skills)))]
async fn list_skills(State(app): State<App>) -> Answer<Skills> {
    Ok(Skills { skills: app.engine.skills() }.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewCall {
    arguments: Option<Value>,
}

/// The user's own call through the gate, with no model and no approval. A call below it that needs one fails.
#[utoipa::path(
    post, path = "/api/tools/{name}/call",
    request_body = NewCall,
    responses((status = OK, body = CallOutput))
)]
async fn call_tool(State(app): State<App>, Path(name): Path<String>, Json(new): Json<NewCall>) -> Answer<CallOutput> {
    Ok(app.engine.call(&name, new.arguments.unwrap_or(json!({}))).await?.into())
}
