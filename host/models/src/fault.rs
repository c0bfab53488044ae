//! Tells a provider's failures that may pass from those that won't.

use std::time::Duration;

use calzone_core::{Code, Error, text};
use jiff::Timestamp;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use rig_core::ProviderError;
use serde_json::Value;

/// The values of OpenAI's `error.code` and `error.type` that come with a 429 which waiting won't end.
const NO_QUOTA: [&str; 5] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
];

pub enum Fault {
    Lasting(Error),
    /// With the wait that the provider asked for.
    Passing(Error, Option<Duration>),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Lasting(error)
    }
}

impl Fault {
    pub fn passing(message: String) -> Self {
        Self::Passing(Code::Unavailable.because(message), None)
    }

    /// Some servers refuse a picture with a 500.
    pub fn may_be_about_pictures(&self) -> bool {
        match self {
            Self::Lasting(error) => error.code == Code::Unavailable,
            Self::Passing(error, _) => error.message.to_lowercase().contains("image"),
        }
    }

    pub fn unreachable(at: &str, error: &dyn std::error::Error) -> Self {
        let cause = calzone_core::root_cause(error);
        let error = Code::Unavailable.because(format!("The connection to the model at {at} failed: {cause}."));
        Self::Passing(error.hint("Check that its server is running."), None)
    }

    pub fn of(error: &ProviderError, at: &str) -> Self {
        let Some(response) = error.provider_response() else {
            return match error {
                ProviderError::Http(cause) if error.is_retryable() => Self::unreachable(at, &**cause),
                ProviderError::Truncated | ProviderError::Json(_) | ProviderError::Provider(_) => {
                    Self::passing(format!("The model's answer broke off: {}.", line(&error.to_string())))
                }
                _ => Code::Failed.because(format!("The model at {at} failed: {}.", line(&error.to_string()))).into(),
            };
        };
        let body: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let said = line(body["error"]["message"].as_str().or(body["error"].as_str()).unwrap_or(&response.body));
        let status = response.status.map(|status| status.as_u16()).filter(|status| *status >= 300);
        let error = Code::Unavailable.because(match status {
            Some(status) => format!("The model at {at} answered {status}: {said}."),
            None => format!("The model at {at} failed in mid-answer: {said}."),
        });
        let no_quota = ["code", "type"].iter().any(|key| NO_QUOTA.iter().any(|code| body["error"][key] == *code));
        let too_long = said.contains("context length") || body["error"]["code"] == "context_length_exceeded";
        match status {
            // Providers quote the key that they refuse, in part or whole, and the journal must not hold it.
            Some(401) => Code::Unavailable
                .because(format!("The model at {at} refused the API key (401)."))
                .hint("Set a valid key and restart Calzone.")
                .into(),
            _ if no_quota || status == Some(402) => {
                error.hint("The account has no quota left. Add credit or raise its limit.").into()
            }
            _ if too_long => error.hint("The thread no longer fits the model's window. Start a new one.").into(),
            None if response.refusal => error.into(),
            None | Some(408 | 425 | 429 | 500..) => {
                Self::Passing(error, response.headers.as_ref().and_then(retry_after))
            }
            Some(404) => error.hint("Check the model's name and the server's address.").into(),
            Some(_) => error.into(),
        }
    }
}

fn line(said: &str) -> String {
    text::line(said, 500).trim_end_matches('.').to_owned()
}

/// The header holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let at = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
    Some(at.duration_since(Timestamp::now()).try_into().unwrap_or_default())
}
