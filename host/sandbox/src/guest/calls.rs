//! The host's side of `calzone:plugin/calls`, and failures as they cross the boundary.

use calzone_core::{Code, Error, err, limits, text};

use super::bindings::calzone::plugin::calls::{Host, Setting, Settled};
use super::bindings::calzone::plugin::types::{self, Failure, FailureKind};
use super::instance::State;

impl types::Host for State {}

impl Host for State {
    async fn start(&mut self, tool: String, arguments: String) -> wasmtime::Result<u32> {
        within_value_limit("A call's arguments are", tool.len() + arguments.len())?;
        Ok(self.control.start(tool, arguments).await)
    }

    async fn next(&mut self) -> wasmtime::Result<Option<Settled>> {
        let next = self.control.next(None).await;
        Ok(next.map(|delivery| Settled { call: delivery.call, outcome: delivery.outcome.map_err(Failure::from) }))
    }

    async fn get_setting(&mut self) -> wasmtime::Result<Setting> {
        let calzone_core::Setting { tools, time_zone, locale } = self.control.pin().await.setting.clone();
        Ok(Setting { tools, time_zone, locale })
    }

    async fn log(&mut self, line: String) -> wasmtime::Result<()> {
        Ok(self.control.log.add((line + "\n").as_bytes())?)
    }
}

pub fn within_value_limit(what: &str, bytes: usize) -> Result<(), Error> {
    if bytes <= limits::GUEST_VALUE.bytes() {
        return Ok(());
    }
    let error = err!(Limit, "{what} over the size limit of {}.", limits::GUEST_VALUE);
    Err(error.hint("Pass large data through a file."))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = match error.code {
            Code::Invalid => FailureKind::Invalid,
            Code::NotFound => FailureKind::NotFound,
            Code::Denied | Code::NeedsApproval | Code::NeedsAccess | Code::Unauthorized => FailureKind::Denied,
            Code::Rejected => FailureKind::Rejected,
            Code::Conflict => FailureKind::Conflict,
            Code::Limit => FailureKind::Limit,
            Code::OutcomeUnknown => FailureKind::OutcomeUnknown,
            Code::NotRun | Code::Unavailable | Code::Failed | Code::Unwritable | Code::Internal => FailureKind::Failed,
        };
        Self { kind, message: error.to_string() }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let code = match failure.kind {
            FailureKind::Invalid => Code::Invalid,
            FailureKind::NotFound => Code::NotFound,
            FailureKind::Denied => Code::Denied,
            FailureKind::Rejected => Code::Rejected,
            FailureKind::Conflict => Code::Conflict,
            FailureKind::Limit => Code::Limit,
            FailureKind::OutcomeUnknown => Code::OutcomeUnknown,
            FailureKind::Failed => Code::Failed,
        };
        code.because(text::clip(&failure.message, limits::FAILURE_CHARS))
    }
}
