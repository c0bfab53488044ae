//! Skills and servers that were replaced or removed.

use calzone_registry::SetAside;
use calzone_sandbox::blocking;

use super::*;

handlers! { list_set_aside, bring_back, erase_set_aside }

/// Lists the skills and servers that were replaced or removed, newest first.
#[utoipa::path(get, path = "/api/set-aside", responses((status = OK, body = SetAsideItems)))]
async fn list_set_aside(app: Api) -> Answer<SetAsideItems> {
    Ok(SetAsideItems { items: blocking(move || Ok(app.data.set_aside_items())).await? }.into())
}

/// Restores a skill or server that was set aside. Whatever has its name now is set aside in turn.
#[utoipa::path(post, path = "/api/set-aside/{id}/restore", responses((status = OK, body = SetAside)))]
async fn bring_back(app: Api, Path(id): Path<String>) -> Answer<SetAside> {
    Ok(app.servers.bring_back(id).await?.into())
}

/// Erases a set-aside skill or server for good, with its files and secrets.
#[utoipa::path(delete, path = "/api/set-aside/{id}", responses((status = OK, body = Done)))]
async fn erase_set_aside(app: Api, Path(id): Path<String>) -> Answer<Done> {
    done(blocking(move || app.data.erase_set_aside(&id)).await)
}
