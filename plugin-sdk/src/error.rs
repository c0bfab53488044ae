use std::{fmt, io};

use crate::bindings::types::{Failure, FailureKind};

/// The result of a tool, a skill or a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool, a skill or a call failed. Its message is shown to people and models.
///
/// `?` turns any standard error into one, which is why this can't be a `std::error::Error` itself.
#[derive(Clone, Debug)]
pub struct Error {
    /// What a caller can match on.
    pub kind: FailureKind,
    /// The cause and, where there is one, the next step.
    pub message: String,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The arguments don't fit.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Invalid, message)
    }

    /// Anything else went wrong.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Failed, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// This is WASI's `ENOTEMPTY`, for which `std` has no error kind on WASI.
const NOT_EMPTY: i32 = 55;

impl<E: std::error::Error + 'static> From<E> for Error {
    fn from(error: E) -> Self {
        let any: &(dyn std::error::Error + 'static) = &error;
        if let Some(Failure { kind, message }) = any.downcast_ref() {
            return Self::new(*kind, message);
        }
        let system = any.downcast_ref::<io::Error>();
        let kind = match system.map(io::Error::kind) {
            Some(io::ErrorKind::NotFound) => FailureKind::NotFound,
            Some(io::ErrorKind::PermissionDenied) => FailureKind::Denied,
            Some(io::ErrorKind::AlreadyExists) => FailureKind::Conflict,
            Some(_) if system.and_then(io::Error::raw_os_error) == Some(NOT_EMPTY) => FailureKind::Conflict,
            None if any.is::<serde_json::Error>() => FailureKind::Invalid,
            _ => FailureKind::Failed,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(Error { kind, message }: Error) -> Self {
        Self { kind, message }
    }
}
