use calzone_app::{NewNotifier, NotifierView};

use super::*;

handlers! { get_notifier, set_notifier, remove_notifier, test_notifier }

/// Returns the settings for notifications about Action and Unread. The address is a secret, and is left out.
#[utoipa::path(get, path = "/api/notifier", responses((status = OK, body = NotifierView)))]
async fn get_notifier(app: Api) -> Answer<NotifierView> {
    Ok(app.notifications.notifier().into())
}

/// Sets up notifications, or changes their settings.
#[utoipa::path(put, path = "/api/notifier", request_body = NewNotifier, responses((status = OK, body = NotifierView)))]
async fn set_notifier(app: Api, Json(new): Json<NewNotifier>) -> Answer<NotifierView> {
    Ok(app.notifications.set_notifier(Some(new)).await?.into())
}

/// Turns notifications off, and forgets the address.
#[utoipa::path(delete, path = "/api/notifier", responses((status = OK, body = NotifierView)))]
async fn remove_notifier(app: Api) -> Answer<NotifierView> {
    Ok(app.notifications.set_notifier(None).await?.into())
}

/// Sends a test notification now.
#[utoipa::path(post, path = "/api/notifier/test", responses((status = OK, body = Done)))]
async fn test_notifier(app: Api) -> Answer<Done> {
    done(app.notifications.test_notifier().await)
}
