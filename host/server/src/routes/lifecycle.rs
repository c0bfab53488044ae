//! Whether the server is ready, and stopping it.

use super::*;

handlers! { ping, stop }

/// Answers as soon as the server is ready.
#[utoipa::path(get, path = "/ping", security(()), responses((status = OK, body = Done)))]
async fn ping() -> Answer<Done> {
    Ok(Done {}.into())
}

/// Stops the server. Runs continue at its next start.
#[utoipa::path(post, path = "/api/stop", responses((status = OK, body = Done)))]
async fn stop(app: Api) -> Answer<Done> {
    app.stop.cancel();
    Ok(Done {}.into())
}
