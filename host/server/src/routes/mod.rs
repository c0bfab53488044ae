//! The routes, and the document that describes them.

/// Defines a file's `routes()` from the list of its handlers.
macro_rules! handlers {
    ($($handler:ident),+ $(,)?) => {
        pub fn routes() -> OpenApiRouter<Api> {
            OpenApiRouter::new()$(.routes(utoipa_axum::routes!($handler)))+
        }
    };
}

mod access;
mod approvals;
mod automations;
mod changes;
mod events;
mod files;
mod grants;
mod inbox;
mod memories;
mod notifier;
mod plugins;
mod providers;
mod servers;
mod sessions;
mod set_aside;
mod settings;
mod skills;
mod threads;
mod tools;
mod triggers;
mod upkeep;

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use axum::response::Response;
use axum::routing::get;
use calzone_core::{err, text};
use serde::{Deserialize, Serialize};
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Object, Ref, RefOr, Required, ResponseBuilder, Type};
use utoipa::{IntoParams, OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

// Each file of routes takes its common imports from here.
use crate::Api;
use crate::bodies::*;
use crate::extract::{IdempotencyKey, Json, Keyed, Path, Query};
use crate::refusal::{Answer, Refusal};

#[derive(OpenApi)]
#[openapi(
    info(title = "Calzone", description = "An inbox for AI agents that work in the background."),
    components(schemas(Refusal, calzone_core::Queue, calzone_engine::Delta, crate::download::View, events::Brief)),
    security(("token" = []))
)]
struct Document;

/// The empty answer of a route that only reports success.
#[derive(Serialize, ToSchema)]
struct Done {}

fn done(outcome: calzone_core::Result<()>) -> Answer<Done> {
    outcome?;
    Ok(Done {}.into())
}

pub fn router() -> Router<Api> {
    // The OpenAPI document takes megabytes and is seldom requested, so it is built for each request.
    Router::from(described())
        .route("/api/openapi.json", get(async || axum::Json(complete(described().into_openapi()))))
        .fallback(page_or_nothing)
        .method_not_allowed_fallback(async |method, uri| no_route(StatusCode::METHOD_NOT_ALLOWED, &method, &uri))
}

fn described() -> OpenApiRouter<Api> {
    OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(ping))
        .routes(routes!(stop))
        .merge(providers::routes())
        .merge(settings::routes())
        .merge(automations::routes())
        .merge(triggers::routes())
        .merge(notifier::routes())
        .merge(upkeep::routes())
        .merge(memories::routes())
        .merge(threads::routes())
        .merge(inbox::routes())
        .merge(files::routes())
        .merge(sessions::routes())
        .merge(approvals::routes())
        .merge(events::routes())
        .merge(grants::routes())
        .merge(plugins::routes())
        .merge(tools::routes())
        .merge(skills::routes())
        .merge(servers::routes())
        .merge(set_aside::routes())
        .merge(access::routes())
        .merge(changes::routes())
}

async fn page_or_nothing(method: Method, uri: Uri) -> Result<Response, Refusal> {
    let is_page = matches!(method, Method::GET | Method::HEAD) && !crate::guard::is_api(uri.path());
    let page = is_page.then(|| crate::page::at(uri.path())).flatten();
    page.ok_or_else(|| no_route(StatusCode::NOT_FOUND, &method, &uri))
}

/// Adds what every route shares to the document: the token, path parameters and the shape of a refusal.
fn complete(mut document: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let content = Content::new(Some(Ref::from_schema_name("Refusal")));
    let refusal = ResponseBuilder::new().description("A refusal").content("application/json", content).build();
    for (template, path) in &mut document.paths.paths {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            // OpenAPI requires a description of each response, and the operation's summary has said the rest.
            if let Some(RefOr::T(success)) = operation.responses.responses.get_mut("200") {
                success.description = "Success".into();
            }
            operation.responses.responses.insert("4XX".into(), refusal.clone().into());
            // utoipa infers only some of the parameters in a path.
            let parameters = operation.parameters.get_or_insert_default();
            parameters.retain(|it| !matches!(it, RefOr::T(Parameter { parameter_in: ParameterIn::Path, .. })));
            parameters.extend(path_parameters(template).map(Into::into));
        }
    }
    document
}

fn path_parameters(template: &str) -> impl Iterator<Item = Parameter> {
    template.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')).map(|name| {
        let schema = Object::with_type(if name == "seq" { Type::Integer } else { Type::String });
        let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path);
        parameter.required(Required::True).schema(Some(schema)).build()
    })
}

fn no_route(status: StatusCode, method: &Method, uri: &Uri) -> Refusal {
    let error = err!(NotFound, "There is no route {method} {}.", text::clip(uri.path(), 200));
    Refusal::new(status, error.hint("See /api/openapi.json."))
}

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
