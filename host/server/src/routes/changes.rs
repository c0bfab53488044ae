//! What a thread changed, and undoing it.

use calzone_app::{FileDiff, Undone};
use calzone_core::ThreadId;

use super::*;

handlers! { list_only_copies, list_changes, get_diff, undo_thread }

/// Lists the user's files that a thread created, changed, moved or deleted.
#[utoipa::path(get, path = "/api/threads/{id}/changes", responses((status = OK, body = Changes)))]
async fn list_changes(app: Api, Path(id): Path<ThreadId>) -> Answer<Changes> {
    Ok(Changes { files: app.changes.changes(&id).await? }.into())
}

/// Returns the diff of one changed file, from before the thread to after it.
#[utoipa::path(get, path = "/api/threads/{id}/changes/{key}", responses((status = OK, body = FileDiff)))]
async fn get_diff(app: Api, Path((id, key)): Path<(ThreadId, String)>) -> Answer<FileDiff> {
    Ok(app.changes.change_diff(&id, &key).await?.into())
}

/// Undoes a thread's changes. If one of the files has changed since, it answers 409 and touches nothing.
#[utoipa::path(post, path = "/api/threads/{id}/undo", request_body = Undo, responses((status = OK, body = Undone)))]
async fn undo_thread(app: Api, Path(id): Path<ThreadId>, Json(undo): Json<Undo>) -> Answer<Undone> {
    Ok(app.changes.undo(id, undo.skip_changed).await?.into())
}

#[derive(Serialize, ToSchema)]
struct OnlyCopies {
    files: Vec<calzone_app::OnlyCopy>,
}

/// Lists the files that erasing a thread would lose for good.
#[utoipa::path(get, path = "/api/threads/{id}/only-copies", responses((status = OK, body = OnlyCopies)))]
async fn list_only_copies(app: Api, Path(id): Path<ThreadId>) -> Answer<OnlyCopies> {
    Ok(OnlyCopies { files: app.changes.only_copies(&id).await? }.into())
}
