//! The files and large values of a thread.

use axum::extract::{Request, State};
use axum::response::Response;
use calzone_core::{Attachment, AttachmentId, Code, Digest, Seq, ThreadId, limits, text};
use calzone_engine::Preview;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::download::{self, View};
use crate::extract::{Path, Query, slow_body};
use crate::refusal::{Answer, Refusal};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(get_file))
        .routes(routes!(get_blob))
        .routes(routes!(upload_attachment))
        .routes(routes!(discard_attachment))
}

#[derive(Deserialize, IntoParams)]
struct Upload {
    /// The file's name.
    name: String,
}

/// Reads and keeps a file, whose `id` one message or start of a skill can then name. The body is its bytes.
#[utoipa::path(
    post, path = "/api/attachments",
    params(Upload),
    request_body(content_type = "application/octet-stream"),
    responses((status = OK, body = Attachment))
)]
async fn upload_attachment(State(app): State<App>, Query(it): Query<Upload>, request: Request) -> Answer<Attachment> {
    let error =
        Code::Limit.because(format!("{} is over the limit of {}.", text::line(&it.name, 200), limits::ATTACHMENT));
    let too_large = error.hint("Put it in a folder, and grant that.");
    let bytes = slow_body(request, limits::ATTACHMENT, limits::UPLOAD_TIME, too_large).await?;
    Ok(app.engine.upload(it.name, bytes).await?.into())
}

/// Erases a file that no message has named.
#[utoipa::path(delete, path = "/api/attachments/{id}", responses((status = OK, body = Done)))]
async fn discard_attachment(State(app): State<App>, Path(id): Path<AttachmentId>) -> Answer<Done> {
    app.engine.discard_upload(id).await?;
    Ok(Done {}.into())
}

#[derive(Deserialize, IntoParams)]
struct Wanted {
    view: Option<View>,
    /// The name to save it under.
    name: Option<String>,
}

impl Wanted {
    async fn of(self, own_name: String, file: std::fs::File) -> Result<Response, Refusal> {
        let name = text::line(&self.name.unwrap_or(own_name), 255);
        Ok(download::respond(name, file, self.view.unwrap_or_default()).await?)
    }
}

/// The file that an `intent` or `change` entry wrote or moved, as it is now. Its folder must still be granted.
#[utoipa::path(
    get, path = "/api/threads/{id}/files/{seq}",
    params(Wanted),
    responses((status = OK, content(("application/octet-stream"), (Preview = "application/json"), ("text/html"))))
)]
async fn get_file(
    State(app): State<App>,
    Path((id, seq)): Path<(ThreadId, Seq)>,
    Query(wanted): Query<Wanted>,
) -> Result<Response, Refusal> {
    let (name, file) = app.engine.made_file(&id, seq).await?;
    wanted.of(name, file).await
}

/// A blob that one of the thread's entries names: a large value as JSON, or a file.
#[utoipa::path(
    get, path = "/api/threads/{id}/blobs/{digest}",
    params(Wanted),
    responses((status = OK, content(("application/octet-stream"), (Preview = "application/json"), ("text/html"))))
)]
async fn get_blob(
    State(app): State<App>,
    Path((id, digest)): Path<(ThreadId, Digest)>,
    Query(wanted): Query<Wanted>,
) -> Result<Response, Refusal> {
    wanted.of(digest.to_string(), app.engine.blob(&id, digest).await?).await
}
