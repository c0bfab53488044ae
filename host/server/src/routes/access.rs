//! Who can reach what, what was denied, and the rules for every grant.

use calzone_core::{ApprovalId, Need, Rules, ThreadId};

use super::*;

handlers! {
    get_access, get_access_history, grant_need, revoke_need, list_denials, recall_loan, get_rules, set_rules,
    reset_rules,
}

/// What the main agent and each plugin may reach, has used and was denied.
#[utoipa::path(get, path = "/api/access", responses((status = OK, body = Holders)))]
async fn get_access(app: Api) -> Answer<Holders> {
    Ok(Holders { holders: app.access.access().await? }.into())
}

/// Every change to grants, plugins, skills and servers, newest first.
#[utoipa::path(get, path = "/api/access/history", responses((status = OK, body = AccessHistory)))]
async fn get_access_history(app: Api) -> Answer<AccessHistory> {
    Ok(AccessHistory { changes: app.data.store.access_history().await? }.into())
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
async fn grant_need(app: Api, Json(it): Json<OneNeed>) -> Answer<Done> {
    done(app.registry.widen(it.holder, it.need, it.path).await)
}

/// Takes one thing away, at once.
#[utoipa::path(post, path = "/api/access/revoke", request_body = OneNeed, responses((status = OK, body = Done)))]
async fn revoke_need(app: Api, Json(it): Json<OneNeed>) -> Answer<Done> {
    done(app.access.narrow(it.holder, it.need).await)
}

/// What was denied in a thread, each with what would lift it.
#[utoipa::path(get, path = "/api/threads/{id}/denials", responses((status = OK, body = Denials)))]
async fn list_denials(app: Api, Path(id): Path<ThreadId>) -> Answer<Denials> {
    Ok(Denials { denials: app.access.denials(&id).await? }.into())
}

/// Ends what was granted for one thread, at once.
#[utoipa::path(delete, path = "/api/threads/{id}/loans/{loan}", responses((status = OK, body = Done)))]
async fn recall_loan(app: Api, Path((id, thread_grant)): Path<(ThreadId, ApprovalId)>) -> Answer<Done> {
    done(app.engine.revoke_thread_grant(&id, thread_grant).await)
}

/// The hidden and protected patterns, and the expiry of approvals.
#[utoipa::path(get, path = "/api/rules", responses((status = OK, body = Rules)))]
async fn get_rules(app: Api) -> Answer<Rules> {
    Ok(app.registry.current().rules.clone().into())
}

/// Replaces the rules. Patterns hold at once, and an expiry for the approvals that open from now on.
#[utoipa::path(put, path = "/api/rules", request_body = Rules, responses((status = OK, body = Rules)))]
async fn set_rules(app: Api, Json(rules): Json<Rules>) -> Answer<Rules> {
    app.registry.set_rules(Some(rules)).await?;
    Ok(app.registry.current().rules.clone().into())
}

/// Goes back to the default rules.
#[utoipa::path(delete, path = "/api/rules", responses((status = OK, body = Rules)))]
async fn reset_rules(app: Api) -> Answer<Rules> {
    app.registry.set_rules(None).await?;
    Ok(app.registry.current().rules.clone().into())
}
