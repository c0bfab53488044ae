//! The values of secrets, which are never in the database. Every function blocks.

use std::io::Read;

use calzone_core::{Code, Error, InstallationId, Result, SecretSource, limits};
use keyring::Entry;

const SERVICE: &str = "calzone";

/// Why the system's store can't be used, if it can't.
pub fn store_trouble() -> Option<Error> {
    Entry::store_status().as_ref().err().map(unavailable)
}

pub fn save(owner: &InstallationId, name: &str, value: &str) -> Result<()> {
    entry(owner, name)?.set_password(checked(value)?).map_err(|error| unavailable(&error))
}

pub fn forget(owner: &InstallationId, name: &str) -> Result<()> {
    match entry(owner, name)?.delete_credential() {
        Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
        Err(error) => Err(unavailable(&error)),
    }
}

pub fn read(owner: &InstallationId, name: &str, source: &SecretSource) -> Result<String> {
    let missing = |why: String| Code::Unavailable.because(format!("The secret {name} can't be read: {why}."));
    let value = match source {
        SecretSource::Store => entry(owner, name)?.get_password().map_err(|error| match error {
            keyring::Error::NoEntry => missing("the system's store no longer has it".into()).hint("Set it again."),
            other => unavailable(&other),
        })?,
        SecretSource::Env { variable } => std::env::var(variable).map_err(|_| {
            missing(format!("the server's environment has no {variable}")).hint("Set it, and start the server again.")
        })?,
        SecretSource::File { path } => read_file(path).map_err(|error| missing(format!("its file: {error}")))?,
    };
    checked(&value).map(str::to_owned)
}

fn read_file(path: &str) -> std::io::Result<String> {
    // Opening a pipe would wait.
    if !std::fs::metadata(path)?.is_file() {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    std::io::read_to_string(std::fs::File::open(path)?.take(limits::SECRET.0 + 16))
}

/// Without the BOM and the line end that an editor adds. No message repeats the value.
fn checked(value: &str) -> Result<&str> {
    let value = value.trim_start_matches('\u{feff}').trim();
    match !value.is_empty() && value.len() <= limits::SECRET.bytes() && !value.contains(char::is_control) {
        true => Ok(value),
        false => Err(Code::Invalid
            .because(format!("A secret is one line of UTF-8 text, not empty and of at most {}.", limits::SECRET))),
    }
}

fn entry(owner: &InstallationId, name: &str) -> Result<Entry> {
    store_trouble().map_or(Ok(()), Err)?;
    Entry::new(SERVICE, &format!("{owner}/{name}")).map_err(|error| unavailable(&error))
}

fn unavailable(error: &keyring::Error) -> Error {
    let error = Code::Unavailable.because(format!("The system's secret store can't be used: {error}."));
    error.hint("Unlock it, or have the secret read from the server's environment (--env) or from a file (--file).")
}
