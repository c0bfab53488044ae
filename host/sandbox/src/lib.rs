//! The file tree, the guest runtime and confined processes. No other crate opens a granted path or knows wasmtime.
//!
//! A [`files::Tree`] is the files as one caller sees them. It alone decides what may be read or
//! changed, for the built-in tools and for guests alike. A [`guest::Runtime`] runs components: a
//! tool gets a tree through our own `wasi:filesystem` and granted hosts through [`egress`], and a
//! program gets nothing but calls, a clock and random numbers that its host can repeat. A
//! [`process::Warden`] starts a native program that sees only what it was given.

pub mod egress;
pub mod files;
pub mod guest;
pub mod process;

use std::path::{Path, PathBuf};

use calzone_core::{Error, Result};

/// Runs work that blocks away from the async threads.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}

/// With the home folder in the place of a leading `~`.
pub fn untilde(path: &str) -> PathBuf {
    match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}
