//! Installing, updating and removing plugins, and what each may reach.

use axum::extract::State;
use calzone_core::Digest;
use calzone_engine::{
    Examining, Inspection, Installed, NewReach, NewRelease, NewSecret, PluginView, SecretView, Secrets, Updated, Wanted,
};
use serde::{Deserialize, Serialize};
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
        .routes(routes!(list_inspections, inspect_plugin))
        .routes(routes!(remove_plugin))
        .routes(routes!(update_plugin))
        .routes(routes!(consent_to_update))
        .routes(routes!(set_reach))
        .routes(routes!(list_secrets))
        .routes(routes!(set_secret, remove_secret))
}

#[derive(Serialize, ToSchema)]
struct Plugins {
    plugins: Vec<PluginView>,
}

/// The bundled and installed plugins.
#[utoipa::path(get, path = "/api/plugins", responses((status = OK, body = Plugins)))]
async fn list_plugins(State(app): State<App>) -> Answer<Plugins> {
    Ok(Plugins { plugins: app.engine.plugins().await? }.into())
}

/// Says what a plugin holds, wants and imports. It runs with no reach to say so, and is not installed.
#[utoipa::path(post, path = "/api/inspections", request_body = Wanted, responses((status = OK, body = Inspection)))]
async fn inspect_plugin(State(app): State<App>, Json(wanted): Json<Wanted>) -> Answer<Inspection> {
    Ok(app.engine.inspect(wanted).await?.into())
}

#[derive(Serialize, ToSchema)]
struct UnderWay {
    sources: Vec<Examining>,
}

/// The downloads and compiles that are under way, for an inspection, an install or an update.
#[utoipa::path(get, path = "/api/inspections", responses((status = OK, body = UnderWay)))]
async fn list_inspections(State(app): State<App>) -> Answer<UnderWay> {
    Ok(UnderWay { sources: app.engine.examining() }.into())
}

/// Installs a plugin, with no reach. With the digest of an inspection, it is what that showed.
#[utoipa::path(post, path = "/api/plugins", request_body = Wanted, responses((status = OK, body = Installed)))]
async fn install_plugin(State(app): State<App>, Json(wanted): Json<Wanted>) -> Answer<Installed> {
    Ok(app.engine.install(wanted).await?.into())
}

/// Replaces a plugin's code, and keeps what it was given. An update that wants more waits for consent.
#[utoipa::path(post, path = "/api/plugins/{id}/update", request_body = NewRelease, responses((status = OK, body = Updated)))]
async fn update_plugin(State(app): State<App>, Path(id): Path<String>, Json(new): Json<NewRelease>) -> Answer<Updated> {
    Ok(app.engine.update(&id, new).await?.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Consent {
    /// Of the update that the user looked at.
    digest: Digest,
    accept: bool,
}

/// Takes or drops the update that waits. Taking it grants nothing.
#[utoipa::path(post, path = "/api/plugins/{id}/consent", request_body = Consent, responses((status = OK, body = Done)))]
async fn consent_to_update(State(app): State<App>, Path(id): Path<String>, Json(it): Json<Consent>) -> Answer<Done> {
    app.engine.consent(&id, it.digest, it.accept).await?;
    Ok(Done {}.into())
}

/// Removes a plugin with all that it was given.
#[utoipa::path(delete, path = "/api/plugins/{id}", responses((status = OK, body = Done)))]
async fn remove_plugin(State(app): State<App>, Path(id): Path<String>) -> Answer<Done> {
    app.engine.uninstall(id).await?;
    Ok(Done {}.into())
}

/// Replaces all that a plugin may reach.
#[utoipa::path(put, path = "/api/plugins/{id}/reach", request_body = NewReach, responses((status = OK, body = Done)))]
async fn set_reach(State(app): State<App>, Path(id): Path<String>, Json(new): Json<NewReach>) -> Answer<Done> {
    app.engine.set_reach(id, new).await?;
    Ok(Done {}.into())
}

/// Every secret that a plugin wants or has, and where it is kept. No route gives a value.
#[utoipa::path(get, path = "/api/secrets", responses((status = OK, body = Secrets)))]
async fn list_secrets(State(app): State<App>) -> Answer<Secrets> {
    Ok(app.engine.secrets().await?.into())
}

/// Sets a secret, and lets its plugin use it.
#[utoipa::path(put, path = "/api/plugins/{id}/secrets/{name}", request_body = NewSecret, responses((status = OK, body = SecretView)))]
async fn set_secret(
    State(app): State<App>,
    Path((id, name)): Path<(String, String)>,
    Json(new): Json<NewSecret>,
) -> Answer<SecretView> {
    Ok(app.engine.set_secret(&id, name, new).await?.into())
}

/// Removes a secret, from the system's store too.
#[utoipa::path(delete, path = "/api/plugins/{id}/secrets/{name}", responses((status = OK, body = Done)))]
async fn remove_secret(State(app): State<App>, Path((id, name)): Path<(String, String)>) -> Answer<Done> {
    app.engine.remove_secret(&id, name).await?;
    Ok(Done {}.into())
}
