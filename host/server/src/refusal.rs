//! The one shape of every refusal.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use calzone_core::{Code, Error};
use serde::Serialize;
use utoipa::ToSchema;

pub type Answer<T> = Result<Json<T>, Refusal>;

#[derive(Serialize, ToSchema)]
pub struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    /// The value of `Retry-After`, in seconds.
    #[serde(skip)]
    wait: Option<u64>,
    error: Error,
}

impl Refusal {
    pub fn new(status: StatusCode, error: Error) -> Self {
        Self { status, error, wait: None }
    }

    pub fn too_many(error: Error, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let error = error.hint(format!("Try again in {seconds} s."));
        Self { status: StatusCode::TOO_MANY_REQUESTS, error, wait: Some(seconds) }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.code {
            Code::Invalid => StatusCode::BAD_REQUEST,
            Code::Unauthorized => StatusCode::UNAUTHORIZED,
            Code::Denied | Code::NeedsAccess | Code::NeedsApproval => StatusCode::FORBIDDEN,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::Conflict => StatusCode::CONFLICT,
            Code::Limit => StatusCode::PAYLOAD_TOO_LARGE,
            Code::Unwritable => StatusCode::INSUFFICIENT_STORAGE,
            Code::Internal => {
                tracing::error!(cause = %error, "A request failed.");
                StatusCode::INTERNAL_SERVER_ERROR
            }
            Code::Rejected | Code::NotRun | Code::OutcomeUnknown | Code::Unavailable | Code::Failed => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
        };
        Self::new(status, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.wait.map(|seconds| [(RETRY_AFTER, seconds.to_string())]), Json(self)).into_response()
    }
}
