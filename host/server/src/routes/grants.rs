use axum::extract::State;
use calzone_core::Grant;
use calzone_engine::{HostFolder, NewGrant};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::{Json, Path, Query};
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_grants, add_grant))
        .routes(routes!(remove_grant))
        .routes(routes!(browse))
        .routes(routes!(grant_sample))
}

#[derive(Serialize, ToSchema)]
struct Grants {
    grants: Vec<Grant>,
}

/// Every granted folder.
#[utoipa::path(get, path = "/api/grants", responses((status = OK, body = Grants)))]
async fn list_grants(State(app): State<App>) -> Answer<Grants> {
    Ok(Grants { grants: app.engine.grants() }.into())
}

/// Grants a folder, or changes its grant.
#[utoipa::path(post, path = "/api/grants", request_body = NewGrant, responses((status = OK, body = Grant)))]
async fn add_grant(State(app): State<App>, Json(new): Json<NewGrant>) -> Answer<Grant> {
    Ok(app.engine.grant(new).await?.into())
}

/// Revokes a grant at once, for calls that wait or are running too.
#[utoipa::path(delete, path = "/api/grants/{name}", responses((status = OK, body = Done)))]
async fn remove_grant(State(app): State<App>, Path(name): Path<String>) -> Answer<Done> {
    app.engine.revoke(name).await?;
    Ok(Done {}.into())
}

#[derive(Deserialize, IntoParams)]
struct Browsing {
    /// Absolute, or starting with `~`. By default the home folder.
    path: Option<String>,
}

/// The folders in one of the server's, to choose one to grant.
#[utoipa::path(get, path = "/api/disk", params(Browsing), responses((status = OK, body = HostFolder)))]
async fn browse(State(app): State<App>, Query(it): Query<Browsing>) -> Answer<HostFolder> {
    Ok(app.engine.browse(it.path.filter(|path| !path.is_empty()).unwrap_or_else(|| "~".into())).await?.into())
}

/// Makes a messy folder among the server's temporary files, and grants it to tidy alone.
#[utoipa::path(post, path = "/api/sample", responses((status = OK, body = Grant)))]
async fn grant_sample(State(app): State<App>) -> Answer<Grant> {
    Ok(app.engine.grant_sample().await?.into())
}
