use axum::extract::State;
use calzone_core::ApprovalId;
use calzone_engine::{ApprovalView, Verdict};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::{Json, Path};
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_approval, decide))
}

/// An approval, whether it is open or not.
#[utoipa::path(get, path = "/api/approvals/{id}", responses((status = OK, body = ApprovalView)))]
async fn get_approval(State(app): State<App>, Path(id): Path<ApprovalId>) -> Answer<ApprovalView> {
    Ok(app.engine.approval(&id).await?.into())
}

/// Decides an approval. The same decision again succeeds, and another one is a 409.
#[utoipa::path(post, path = "/api/approvals/{id}", request_body = Verdict, responses((status = OK, body = Done)))]
async fn decide(State(app): State<App>, Path(id): Path<ApprovalId>, Json(verdict): Json<Verdict>) -> Answer<Done> {
    app.engine.decide(&id, verdict).await?;
    Ok(Done {}.into())
}
