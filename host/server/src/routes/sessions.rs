//! Signing a browser in and out.

use axum::Extension;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{HOST, SET_COOKIE, USER_AGENT};
use axum::response::{IntoResponse, Response};
use calzone_core::{Code, SessionId, limits};
use calzone_engine::SessionView;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Done;
use crate::extract::{Json, Path, header};
use crate::guard::{Sender, Visitor};
use crate::refusal::{Answer, Refusal};
use crate::{App, Link, session};

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(make_link))
        .routes(routes!(sign_in))
        .routes(routes!(list_sessions))
        .routes(routes!(end_session))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewLink {
    /// Under the address that this request came to, even if the server has a public one.
    #[serde(default)]
    here: bool,
}

/// Makes a link that signs one browser in.
#[utoipa::path(post, path = "/api/links", request_body = NewLink, responses((status = OK, body = Link)))]
async fn make_link(State(App { guard, .. }): State<App>, headers: HeaderMap, Json(new): Json<NewLink>) -> Answer<Link> {
    let public = if new.here { None } else { guard.public_link() };
    Ok(public.unwrap_or_else(|| guard.link_at(header(&headers, HOST))).into())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignIn {
    /// The fragment of a link.
    code: String,
}

/// Trades a link's code for the session cookie. A browser that is signed in keeps its session.
#[utoipa::path(post, path = "/session", security(()), request_body = SignIn, responses((status = OK, body = Done)))]
async fn sign_in(
    State(app): State<App>,
    Extension(sender): Extension<Sender>,
    headers: HeaderMap,
    Json(it): Json<SignIn>,
) -> Result<Response, Refusal> {
    let redeem = || app.guard.links.redeem(it.code.trim(), Timestamp::now());
    if app.guard.session(&app.engine, &headers).await.is_some() {
        redeem();
        return Ok(axum::Json(Done {}).into_response());
    }
    if !app.guard.attempt(&app.engine, sender, &it.code, redeem)? {
        let minutes = limits::LINK_TIME.as_secs() / 60;
        let error =
            Code::Unauthorized.because(format!("This link was already used, or is over {minutes} minutes old."));
        return Err(error.hint("Get a new one with: calzone open").into());
    }
    let (cookie, proof) = app.guard.cookies.issue(&headers);
    app.engine.open_session(proof, session::device(header(&headers, USER_AGENT))).await?;
    tracing::info!(from = %sender.0, "A browser signed in.");
    Ok(([(SET_COOKIE, cookie)], axum::Json(Done {})).into_response())
}

#[derive(Serialize, ToSchema)]
struct Sessions {
    sessions: Vec<SessionView>,
}

/// The browsers that are signed in.
#[utoipa::path(get, path = "/api/sessions", responses((status = OK, body = Sessions)))]
async fn list_sessions(State(app): State<App>, Extension(visitor): Extension<Visitor>) -> Answer<Sessions> {
    Ok(Sessions { sessions: app.engine.sessions(visitor.session()).await }.into())
}

/// Signs a browser out at once, and ends its events. Unused links are void, since it may have made them.
#[utoipa::path(delete, path = "/api/sessions/{id}", responses((status = OK, body = Done)))]
async fn end_session(State(app): State<App>, Path(id): Path<SessionId>) -> Answer<Done> {
    app.engine.end_session(&id).await?;
    app.guard.links.void_all();
    Ok(Done {}.into())
}
