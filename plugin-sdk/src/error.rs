use std::{fmt, io};

use crate::bindings::types::{Failure, FailureKind};

/// The result of a tool, a skill or a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool, a skill or a call failed. Its message is shown to people and models.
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
        let message = message.into();
        Self { kind, message }
    }

    /// The arguments don't fit.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Invalid, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => FailureKind::NotFound,
            io::ErrorKind::PermissionDenied => FailureKind::Denied,
            io::ErrorKind::AlreadyExists => FailureKind::Conflict,
            _ => FailureKind::Failed,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::invalid(error.to_string())
    }
}

impl From<Failure> for Error {
    fn from(Failure { kind, message }: Failure) -> Self {
        Self { kind, message }
    }
}

impl From<Error> for Failure {
    fn from(Error { kind, message }: Error) -> Self {
        Self { kind, message }
    }
}
