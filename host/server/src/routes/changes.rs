//! What a thread changed, and undoing it.

use calzone_app::{FileDiff, Undone};
use calzone_core::ThreadId;

use super::*;

handlers! { list_only_copies, list_changes, get_diff, undo_thread }

/// Each of the user's files that the thread created, changed, moved or deleted.
#[utoipa::path(get, path = "/api/threads/{id}/changes", responses((status = OK, body = Changes)))]
async fn list_changes(app: Api, Path(id): Path<ThreadId>) -> Answer<Changes> {
    Ok(Changes { files: app.changes.changes(&id).await? }.into())
}

/// One of those files, from before the thread to after it.
#[utoipa::path(get, path = "/api/threads/{id}/changes/{key}", responses((status = OK, body = FileDiff)))]
async fn get_diff(app: Api, Path((id, key)): Path<(ThreadId, String)>) -> Answer<FileDiff> {
    Ok(app.changes.change_diff(&id, &key).await?.into())
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
struct Undo {
    /// Leave what has changed since as it is, and undo the rest.
    skip_changed: bool,
}

/// Puts back all that the thread changed. If any of it has changed since, that is a 409 and nothing is touched.
#[utoipa::path(post, path = "/api/threads/{id}/undo", request_body = Undo, responses((status = OK, body = Undone)))]
async fn undo_thread(app: Api, Path(id): Path<ThreadId>, Json(undo): Json<Undo>) -> Answer<Undone> {
    Ok(app.changes.undo(id, undo.skip_changed).await?.into())
}

#[derive(Serialize, ToSchema)]
struct OnlyCopies {
    files: Vec<calzone_app::OnlyCopy>,
}

/// The files that erasing the thread would lose for good.
#[utoipa::path(get, path = "/api/threads/{id}/only-copies", responses((status = OK, body = OnlyCopies)))]
async fn list_only_copies(app: Api, Path(id): Path<ThreadId>) -> Answer<OnlyCopies> {
    Ok(OnlyCopies { files: app.changes.only_copies(&id).await? }.into())
}
