//! Who has access to what, what was denied, and the rules for every grant.

use calzone_core::{ApprovalId, Need, Rules, ThreadId};

use super::*;

handlers! {
    get_access, get_access_history, grant_need, revoke_need, list_denials, recall_loan, get_rules, set_rules,
    reset_rules,
}

/// Lists what the main agent and each plugin has access to, has used and was denied.
#[utoipa::path(get, path = "/api/access", responses((status = OK, body = Holders)))]
async fn get_access(app: Api) -> Answer<Holders> {
    Ok(Holders { holders: app.access.access().await? }.into())
}

/// Lists every change to grants, plugins, skills and servers, newest first.
#[utoipa::path(get, path = "/api/access/history", responses((status = OK, body = AccessHistory)))]
async fn get_access_history(app: Api) -> Answer<AccessHistory> {
    Ok(AccessHistory { changes: app.data.store.access_history().await? }.into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OneNeed {
    /// Whose access to change. Leave it out for the main agent.
    holder: Option<String>,
    need: Need,
    /// The folder to grant, if the need names a slot or a folder that has no grant yet.
    path: Option<String>,
}

/// Gives the main agent or a plugin access to one more thing.
#[utoipa::path(post, path = "/api/access/grant", request_body = OneNeed, responses((status = OK, body = Done)))]
async fn grant_need(app: Api, Json(it): Json<OneNeed>) -> Answer<Done> {
    done(app.registry.widen(it.holder, it.need, it.path).await)
}

/// Revokes the main agent's or a plugin's access to one thing, at once.
#[utoipa::path(post, path = "/api/access/revoke", request_body = OneNeed, responses((status = OK, body = Done)))]
async fn revoke_need(app: Api, Json(it): Json<OneNeed>) -> Answer<Done> {
    done(app.access.narrow(it.holder, it.need).await)
}

/// Lists what was denied in a thread, each with what would allow it.
#[utoipa::path(get, path = "/api/threads/{id}/denials", responses((status = OK, body = Denials)))]
async fn list_denials(app: Api, Path(id): Path<ThreadId>) -> Answer<Denials> {
    Ok(Denials { denials: app.access.denials(&id).await? }.into())
}

/// Revokes access that was granted for one thread, at once.
#[utoipa::path(delete, path = "/api/threads/{id}/loans/{loan}", responses((status = OK, body = Done)))]
async fn recall_loan(app: Api, Path((id, thread_grant)): Path<(ThreadId, ApprovalId)>) -> Answer<Done> {
    done(app.engine.revoke_thread_grant(&id, thread_grant).await)
}

/// Returns the hidden and protected patterns, and the time after which approvals expire.
#[utoipa::path(get, path = "/api/rules", responses((status = OK, body = Rules)))]
async fn get_rules(app: Api) -> Answer<Rules> {
    Ok(app.registry.current().rules.clone().into())
}

/// Replaces the rules. Patterns apply at once. A new expiry applies only to approvals that open from now on.
#[utoipa::path(put, path = "/api/rules", request_body = Rules, responses((status = OK, body = Rules)))]
async fn set_rules(app: Api, Json(rules): Json<Rules>) -> Answer<Rules> {
    app.registry.set_rules(Some(rules)).await?;
    Ok(app.registry.current().rules.clone().into())
}

/// Resets the rules to their defaults.
#[utoipa::path(delete, path = "/api/rules", responses((status = OK, body = Rules)))]
async fn reset_rules(app: Api) -> Answer<Rules> {
    app.registry.set_rules(None).await?;
    Ok(app.registry.current().rules.clone().into())
}
