//! The route that receives webhook deliveries. It is outside `/api`, so only the webhook's own secret guards it.

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use calzone_app::{Delivered, Delivery, Rejection};
use calzone_core::{AutomationId, limits};

use super::*;
use crate::extract::{bearer, body};

/// The headers that may identify a delivery. The first one that a request has is used.
const DELIVERY_IDS: [&str; 4] = ["idempotency-key", "x-github-delivery", "webhook-id", "x-delivery-id"];

handlers! { invoke_trigger }

/// Starts a webhook's thread. It takes the secret in `X-Trigger-Secret` or as a bearer token, or a signature in
/// `X-Hub-Signature-256`. The same `Idempotency-Key` or `X-GitHub-Delivery` again gives the same thread.
#[utoipa::path(
    post, path = "/triggers/{id}/invoke",
    security(()),
    request_body(content_type = "*/*"),
    responses((status = OK, body = Delivered))
)]
async fn invoke_trigger(app: Api, Path(id): Path<AutomationId>, request: Request) -> Result<Response, Refusal> {
    let headers = request.headers().clone();
    let header = |name: &str| {
        Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).into_owned()).filter(|it| !it.is_empty())
    };
    let token = header("authorization").as_deref().and_then(bearer).map(str::to_owned);
    let delivery = Delivery {
        secrets: header("x-trigger-secret").into_iter().chain(token).collect(),
        signature: header("x-hub-signature-256"),
        id: DELIVERY_IDS.into_iter().find_map(header),
        event: header("x-github-event"),
        body: body(request, limits::WEBHOOK_BODY, limits::REQUEST_TIME).await?,
    };
    match app.automations.deliver(id, delivery).await {
        Ok(delivered) => Ok(axum::Json(delivered).into_response()),
        Err(Rejection::Refused(error)) => Err(error.into()),
        Err(Rejection::TooMany(error, wait)) => Err(Refusal::too_many(error, wait)),
    }
}
