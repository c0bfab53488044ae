//! MCP connections, on `rmcp`.
//!
//! A [`Connection`] speaks to one server over a pair of pipes, streamable HTTP or the older SSE
//! transport, in whichever revision the server has. It gives back the server's [`Offer`] and each
//! call's [`Reply`] in our own types, capped on arrival. An [`Account`] holds one server's OAuth
//! sign-in. [`serve`] is the other direction: our tools, for another client. Nothing here starts a
//! process, keeps a secret or decides whether a call may run.

mod account;
mod backpressure;
mod bearer;
mod call;
mod connection;
mod handler;
pub mod inquiry;
mod offer;
mod repair;
mod reply;
mod serve;
mod sse;

use std::sync::Arc;

use calzone_core::{Error, err, root_cause, text};

pub use account::{Account, Locker, SignIn};
pub use call::{Happening, Pending, Step};
pub use connection::Connection;
pub use offer::{Offer, Tool};
pub use reply::{Attachment, Reply};
pub use serve::{Toolbox, serve};

/// A callback for each line that a server logs.
pub type Log = Arc<dyn Fn(String) + Send + Sync>;

pub enum Failure {
    /// The server wants a sign-in. This holds its `WWW-Authenticate` header, which may be empty.
    SignIn(String),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

fn unavailable(what: &str, error: &dyn std::error::Error) -> Error {
    err!(Unavailable, "{what}: {}.", text::line(&root_cause(error).to_string(), 500).trim_end_matches('.'))
}
