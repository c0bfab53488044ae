//! What a thread changed, and undoing it.

use axum::extract::State;
use calzone_core::ThreadId;
use calzone_engine::{ChangedFile, FileDiff, Undone};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Path};
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_only_copies))
        .routes(routes!(list_changes))
        .routes(routes!(get_diff))
        .routes(routes!(undo_thread))
}

#[derive(Serialize, ToSchema)]
struct Changes {
    files: Vec<ChangedFile>,
}

/// Each of the user's files that the thread created, changed, moved or deleted.
#[utoipa::path(get, path = "/api/threads/{id}/changes", responses((status = OK, body = Changes)))]
async fn list_changes(State(app): State<App>, Path(id): Path<ThreadId>) -> Answer<Changes> {
    Ok(Changes { files: app.engine.changes(&id).await? }.into())
}

/// One of those files, from before the thread to after it.
#[utoipa::path(get, path = "/api/threads/{id}/changes/{key}", responses((status = OK, body = FileDiff)))]
async fn get_diff(State(app): State<App>, Path((id, key)): Path<(ThreadId, String)>) -> Answer<FileDiff> {
    Ok(app.engine.change_diff(&id, &key).await?.into())
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Undo {
    /// Leave what has changed since as it is, and undo the rest.
    skip_changed: bool,
}

/// Puts back all that the thread changed. If any of it has changed since, that is a 409 and nothing is touched.
#[utoipa::path(post, path = "/api/threads/{id}/undo", request_body = Undo, responses((status = OK, body = Undone)))]
async fn undo_thread(State(app): State<App>, Path(id): Path<ThreadId>, Json(undo): Json<Undo>) -> Answer<Undone> {
    Ok(app.engine.undo(id, undo.skip_changed).await?.into())
}

#[derive(Serialize, ToSchema)]
struct OnlyCopies {
    files: Vec<calzone_engine::OnlyCopy>,
}

/// The files that erasing the thread would lose for good.
#[utoipa::path(get, path = "/api/threads/{id}/only-copies", responses((status = OK, body = OnlyCopies)))]
async fn list_only_copies(State(app): State<App>, Path(id): Path<ThreadId>) -> Answer<OnlyCopies> {
    Ok(OnlyCopies { files: app.engine.only_copies(&id).await? }.into())
}
