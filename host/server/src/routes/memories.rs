use axum::extract::State;
use calzone_engine::{Memory, MemoryRow};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::{Json, Query};
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(list_memories)).routes(routes!(get_memory, save_memory, delete_memory))
}

#[derive(Serialize, ToSchema)]
struct Memories {
    memories: Vec<MemoryRow>,
}

/// The newest first, whether memories are switched on or not.
#[utoipa::path(get, path = "/api/memories", responses((status = OK, body = Memories)))]
async fn list_memories(State(app): State<App>) -> Answer<Memories> {
    Ok(Memories { memories: app.engine.memories().await? }.into())
}

#[derive(Deserialize, IntoParams)]
struct Named {
    /// Its path below `/memories`.
    name: String,
}

/// One memory's text.
#[utoipa::path(get, path = "/api/memories/file", params(Named), responses((status = OK, body = Memory)))]
async fn get_memory(State(app): State<App>, Query(it): Query<Named>) -> Answer<Memory> {
    Ok(app.engine.memory(it.name).await?.into())
}

/// Answers 409 if the file is no longer at `version`.
#[utoipa::path(put, path = "/api/memories/file", request_body = Memory, responses((status = OK, body = Memory)))]
async fn save_memory(State(app): State<App>, Json(new): Json<Memory>) -> Answer<Memory> {
    Ok(app.engine.save_memory(new).await?.into())
}

/// There is no undo.
#[utoipa::path(delete, path = "/api/memories/file", params(Named), responses((status = OK, body = Done)))]
async fn delete_memory(State(app): State<App>, Query(it): Query<Named>) -> Answer<Done> {
    app.engine.delete_memory(&it.name).await?;
    Ok(Done {}.into())
}
