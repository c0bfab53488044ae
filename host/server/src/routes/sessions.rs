//! Signing a browser in and out.

use axum::Extension;
use axum::http::header::{HOST, SET_COOKIE, USER_AGENT};
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Response};
use calzone_app::SessionView;
use calzone_core::{Challenge, Digest, SessionId, err, limits};
use jiff::Timestamp;

use super::*;
use crate::extract::header;
use crate::guard::{Sender, Visitor, is_page_key};
use crate::session::Derived;
use crate::{Link, session};

handlers! { make_link, sign_in, answer_challenge, list_sessions, end_session }

/// Makes a link that signs one browser in.
#[utoipa::path(post, path = "/api/links", request_body = NewLink, responses((status = OK, body = Link)))]
async fn make_link(app: Api, headers: HeaderMap, Json(new): Json<NewLink>) -> Answer<Link> {
    let public = if new.here { None } else { app.guard.public_link() };
    Ok(public.unwrap_or_else(|| app.guard.link_at(header(&headers, HOST))).into())
}

#[derive(Serialize, ToSchema)]
struct SignedIn {
    /// The key to send along with the cookie, as `X-Calzone-Page-Key` or as `page_key` in the query.
    page_key: Digest,
}

/// Trades a link's code for the session cookie and the page's key. A browser that is signed in keeps its session.
#[utoipa::path(post, path = "/session", security(()), request_body = SignIn, responses((status = OK, body = SignedIn)))]
async fn sign_in(
    app: Api,
    Extension(sender): Extension<Sender>,
    uri: Uri,
    headers: HeaderMap,
    Json(it): Json<SignIn>,
) -> Result<Response, Refusal> {
    let redeem = || app.guard.links.redeem(it.code.trim(), Timestamp::now());
    let known = app.guard.session(&app, &headers).await.map(|(_, page_key)| page_key);
    if let Some(page_key) = known.filter(|key| is_page_key(*key, &headers, &uri)) {
        redeem();
        return Ok(axum::Json(SignedIn { page_key }).into_response());
    }
    if !app.guard.attempt(&app, sender, &it.code, redeem)? {
        let minutes = limits::LINK_TIME.as_secs() / 60;
        let error = err!(Unauthorized, "This link was already used, or is over {minutes} minutes old.");
        return Err(error.hint("Get a new one with: calzone open").into());
    }
    if let Some(page_key) = known {
        return Ok(axum::Json(SignedIn { page_key }).into_response());
    }
    let (cookie, Derived { proof, page_key }) = app.guard.cookies.issue(&headers);
    app.sessions.open_session(proof, session::device(header(&headers, USER_AGENT))).await?;
    tracing::info!(from = %sender.0, "A browser signed in.");
    Ok(([(SET_COOKIE, cookie)], axum::Json(SignedIn { page_key })).into_response())
}

#[derive(Serialize, ToSchema)]
struct ChallengeAnswer {
    answer: Digest,
}

/// Proves that this server knows the token, before a client sends the token over plain HTTP.
#[utoipa::path(post, path = "/challenge", security(()), request_body = Challenge, responses((status = OK, body = ChallengeAnswer)))]
async fn answer_challenge(
    app: Api,
    Extension(sender): Extension<Sender>,
    headers: HeaderMap,
    Json(challenge): Json<Challenge>,
) -> Answer<ChallengeAnswer> {
    Ok(ChallengeAnswer { answer: app.guard.answer(&app, sender, header(&headers, HOST), challenge)? }.into())
}

#[derive(Serialize, ToSchema)]
struct Sessions {
    sessions: Vec<SessionView>,
}

/// Lists the browsers that are signed in.
#[utoipa::path(get, path = "/api/sessions", responses((status = OK, body = Sessions)))]
async fn list_sessions(app: Api, Extension(visitor): Extension<Visitor>) -> Answer<Sessions> {
    Ok(Sessions { sessions: app.sessions.sessions(visitor.session()).await }.into())
}

/// Signs a browser out at once and ends its event streams. It voids unused links, which that browser may have made.
#[utoipa::path(delete, path = "/api/sessions/{id}", responses((status = OK, body = Done)))]
async fn end_session(app: Api, Path(id): Path<SessionId>) -> Answer<Done> {
    app.sessions.end_session(&id).await?;
    app.guard.links.void_all();
    Ok(Done {}.into())
}
