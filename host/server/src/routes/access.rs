//! Who can reach what, what was denied, and the rules for every grant.

use axum::extract::State;
use calzone_core::{ApprovalId, Need, Rules, ThreadId};
use calzone_engine::{Holder, Use};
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
        .routes(routes!(get_access))
        .routes(routes!(grant_need))
        .routes(routes!(revoke_need))
        .routes(routes!(list_denials))
        .routes(routes!(recall_loan))
        .routes(routes!(get_rules, set_rules, reset_rules))
}

#[derive(Serialize, ToSchema)]
struct Holders {
    holders: Vec<Holder>,
}

/// What the main agent and each plugin may reach, has used and was denied.
#[utoipa::path(get, path = "/api/access", responses((status = OK, body = Holders)))]
async fn get_access(State(app): State<App>) -> Answer<Holders> {
    Ok(Holders { holders: app.engine.access().await? }.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OneNeed {
    /// Absent for the main agent.
    holder: Option<String>,
    need: Need,
    /// The folder to grant, for a slot or a name that no grant has.
    path: Option<String>,
}

/// Adds one thing to what a holder may reach.
#[utoipa::path(post, path = "/api/access/grant", request_body = OneNeed, responses((status = OK, body = Done)))]
async fn grant_need(State(app): State<App>, Json(it): Json<OneNeed>) -> Answer<Done> {
    app.engine.widen(it.holder, it.need, it.path).await?;
    Ok(Done {}.into())
}

/// Takes one thing away, at once.
#[utoipa::path(post, path = "/api/access/revoke", request_body = OneNeed, responses((status = OK, body = Done)))]
async fn revoke_need(State(app): State<App>, Json(it): Json<OneNeed>) -> Answer<Done> {
    app.engine.narrow(it.holder, it.need).await?;
    Ok(Done {}.into())
}

#[derive(Serialize, ToSchema)]
struct Denials {
    denials: Vec<Use>,
}

/// What was denied in a thread, each with what would lift it.
#[utoipa::path(get, path = "/api/threads/{id}/denials", responses((status = OK, body = Denials)))]
async fn list_denials(State(app): State<App>, Path(id): Path<ThreadId>) -> Answer<Denials> {
    Ok(Denials { denials: app.engine.denials(&id).await? }.into())
}

/// Ends what was granted for one thread, at once.
#[utoipa::path(delete, path = "/api/threads/{id}/loans/{loan}", responses((status = OK, body = Done)))]
async fn recall_loan(State(app): State<App>, Path((id, loan)): Path<(ThreadId, ApprovalId)>) -> Answer<Done> {
    app.engine.recall(&id, loan).await?;
    Ok(Done {}.into())
}

/// The hidden and protected patterns, and the expiry of approvals.
#[utoipa::path(get, path = "/api/rules", responses((status = OK, body = Rules)))]
async fn get_rules(State(app): State<App>) -> Answer<Rules> {
    Ok(app.engine.rules().into())
}

/// Replaces the rules. Patterns hold at once, and an expiry for the approvals that open from now on.
#[utoipa::path(put, path = "/api/rules", request_body = Rules, responses((status = OK, body = Rules)))]
async fn set_rules(State(app): State<App>, Json(rules): Json<Rules>) -> Answer<Rules> {
    app.engine.set_rules(Some(rules)).await?;
    Ok(app.engine.rules().into())
}

/// Goes back to the default rules.
#[utoipa::path(delete, path = "/api/rules", responses((status = OK, body = Rules)))]
async fn reset_rules(State(app): State<App>) -> Answer<Rules> {
    app.engine.set_rules(None).await?;
    Ok(app.engine.rules().into())
}
