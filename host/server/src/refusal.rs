//! The one shape of every refusal.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use calzone_core::{Code, Error};
use serde::Serialize;
use utoipa::ToSchema;

pub type Answer<T> = Result<Json<T>, Refusal>;

#[derive(Serialize, ToSchema)]
pub struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    error: Error,
}

impl Refusal {
    pub fn new(status: StatusCode, error: Error) -> Self {
        Self { status, error }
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
            Code::Internal => {
                tracing::error!("{error}");
                StatusCode::INTERNAL_SERVER_ERROR
            }
            Code::Rejected | Code::NotRun | Code::OutcomeUnknown | Code::Unavailable | Code::Failed => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
        };
        Self { status, error }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
