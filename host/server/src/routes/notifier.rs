use axum::extract::State;
use calzone_engine::{NewNotifier, NotifierView};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::App;
use crate::extract::Json;
use crate::refusal::Answer;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(get_notifier, set_notifier, remove_notifier)).routes(routes!(test_notifier))
}

/// Where Calzone tells of what lands in Action or Unread, without the address, which is a secret.
#[utoipa::path(get, path = "/api/notifier", responses((status = OK, body = NotifierView)))]
async fn get_notifier(State(app): State<App>) -> Answer<NotifierView> {
    Ok(app.engine.notifier().into())
}

/// Sets that up, or changes it.
#[utoipa::path(put, path = "/api/notifier", request_body = NewNotifier, responses((status = OK, body = NotifierView)))]
async fn set_notifier(State(app): State<App>, Json(new): Json<NewNotifier>) -> Answer<NotifierView> {
    Ok(app.engine.set_notifier(Some(new)).await?.into())
}

/// Ends it, and forgets the address.
#[utoipa::path(delete, path = "/api/notifier", responses((status = OK, body = NotifierView)))]
async fn remove_notifier(State(app): State<App>) -> Answer<NotifierView> {
    Ok(app.engine.set_notifier(None).await?.into())
}

/// Sends one notification now.
#[utoipa::path(post, path = "/api/notifier/test", responses((status = OK, body = Done)))]
async fn test_notifier(State(app): State<App>) -> Answer<Done> {
    app.engine.test_notifier().await?;
    Ok(Done {}.into())
}
