//! The routes, and the document that describes them.

mod approvals;
mod events;
mod grants;
mod plugins;
mod threads;

use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use axum::routing::get;
use axum::{Json, Router};
use calzone_core::{Code, text};
use serde::Serialize;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::refusal::Refusal;

#[derive(OpenApi)]
#[openapi(
    info(title = "Calzone", description = "An inbox for AI agents that work in the background."),
    components(schemas(Refusal, calzone_core::Queue, calzone_engine::Delta)),
    security(("token" = []))
)]
struct Document;

/// The answer of a route that has nothing to tell but its success.
#[derive(Serialize, ToSchema)]
struct Done {}

pub fn router() -> Router<App> {
    let (router, document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(ping))
        .routes(routes!(stop))
        .merge(threads::routes())
        .merge(approvals::routes())
        .merge(events::routes())
        .merge(grants::routes())
        .merge(plugins::routes())
        .split_for_parts();
    router
        .route("/api/openapi.json", get(async || Json(complete(document))))
        .route("/", get(async || "Calzone is running. In a terminal, try: calzone inbox\n"))
        .fallback(async |method, uri| no_route(StatusCode::NOT_FOUND, &method, &uri))
        .method_not_allowed_fallback(async |method, uri| no_route(StatusCode::METHOD_NOT_ALLOWED, &method, &uri))
}

/// Adds what holds for every route: the token, and the shape of a refusal.
fn complete(mut document: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let content = Content::new(Some(Ref::from_schema_name("Refusal")));
    let refusal = ResponseBuilder::new().description("A refusal").content("application/json", content).build();
    for path in document.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("4XX".into(), refusal.clone().into());
        }
    }
    document
}

fn no_route(status: StatusCode, method: &Method, uri: &Uri) -> Refusal {
    let error = Code::NotFound.because(format!("There is no route {method} {}.", text::clip(uri.path(), 200)));
    Refusal::new(status, error.hint("See /api/openapi.json."))
}

/// Answers once the server serves.
#[utoipa::path(get, path = "/ping", security(()), responses((status = OK, body = Done)))]
async fn ping() -> Json<Done> {
    Json(Done {})
}

/// Stops the server. Runs go on at its next start.
#[utoipa::path(post, path = "/api/stop", responses((status = OK, body = Done)))]
async fn stop(State(app): State<App>) -> Json<Done> {
    app.stop.cancel();
    Json(Done {})
}
