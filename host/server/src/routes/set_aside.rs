//! Skills and servers that were replaced or removed.

use axum::extract::State;
use calzone_engine::SetAside;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::Path;
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_set_aside)).routes(routes!(bring_back)).routes(routes!(erase_set_aside))
}

#[derive(Serialize, ToSchema)]
struct SetAsideItems {
    items: Vec<SetAside>,
}

/// The skills and servers that were replaced or removed, newest first.
#[utoipa::path(get, path = "/api/set-aside", responses((status = OK, body = SetAsideItems)))]
async fn list_set_aside(State(app): State<App>) -> Answer<SetAsideItems> {
    Ok(SetAsideItems { items: app.engine.set_aside_items().await? }.into())
}

/// Brings one back. Whatever has its name now is set aside in turn.
#[utoipa::path(post, path = "/api/set-aside/{id}/restore", responses((status = OK, body = SetAside)))]
async fn bring_back(State(app): State<App>, Path(id): Path<String>) -> Answer<SetAside> {
    Ok(app.engine.bring_back(id).await?.into())
}

/// Erases one for good, with its files and secrets.
#[utoipa::path(delete, path = "/api/set-aside/{id}", responses((status = OK, body = Done)))]
async fn erase_set_aside(State(app): State<App>, Path(id): Path<String>) -> Answer<Done> {
    app.engine.erase_set_aside(id).await?;
    Ok(Done {}.into())
}
