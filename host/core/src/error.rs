use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused request, a failed call or a failed run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Error {
    pub code: Code,
    /// The cause.
    pub message: String,
    /// The next step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Invalid,
    NotFound,
    Unauthorized,
    /// Outside the caller's reach.
    Denied,
    /// A tool failed after it was denied a host that the user could grant.
    NeedsAccess,
    /// It must be put to the user, and there is no thread in the inbox to wait in.
    NeedsApproval,
    /// A person refused the call, or answered it with words.
    Rejected,
    Conflict,
    Limit,
    NotRun,
    OutcomeUnknown,
    /// Something that Calzone needs is missing or can't be reached.
    Unavailable,
    Failed,
    /// The data folder is full or takes no writes. Nothing was done, and it may work later.
    Unwritable,
    /// A fault in Calzone or its storage.
    Internal,
}

impl Code {
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), hint: None }
    }
}

impl Error {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        let hint = Some(hint.into());
        Self { hint, ..self }
    }

    /// Of a failed write in the data folder.
    pub fn not_stored(error: &std::io::Error) -> Self {
        use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let may_pass = matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem);
        let code = if may_pass { Code::Unwritable } else { Code::Internal };
        code.because(format!("A file can't be stored: {error}."))
            .hint("Check the free space and permissions of the data folder.")
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Code::Internal.because(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl std::error::Error for Error {}

/// A library's error mostly names the step that failed, and leaves the reason to its innermost source.
pub fn root_cause<'a>(error: &'a (dyn std::error::Error + 'a)) -> &'a (dyn std::error::Error + 'a) {
    std::iter::successors(Some(error), |error| error.source().map(|it| it as _)).last().unwrap_or(error)
}
