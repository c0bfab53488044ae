use calzone_app::ApprovalView;
use calzone_core::ApprovalId;
use calzone_engine::Verdict;

use super::*;

handlers! { get_approval, decide }

/// Returns an approval, whether it is open or not.
#[utoipa::path(get, path = "/api/approvals/{id}", responses((status = OK, body = ApprovalView)))]
async fn get_approval(app: Api, Path(id): Path<ApprovalId>) -> Answer<ApprovalView> {
    Ok(app.inbox.approval(&id).await?.into())
}

/// Decides an approval. Repeating the same decision succeeds, and a different one answers 409.
#[utoipa::path(post, path = "/api/approvals/{id}", request_body = Verdict, responses((status = OK, body = Done)))]
async fn decide(app: Api, Path(id): Path<ApprovalId>, Json(verdict): Json<Verdict>) -> Answer<Done> {
    done(app.inbox.decide(&id, verdict).await)
}
