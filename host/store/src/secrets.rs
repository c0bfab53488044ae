//! The values of secrets, which are never in the database. Every function blocks.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use calzone_core::{Digest, Error, InstallationId, Result, SecretSource, err, limits};
use calzone_durable::{Synced, create_folders, sync_folder};
use keyring::Entry;

const SERVICE: &str = "calzone";

#[derive(Clone)]
pub struct Vault {
    /// Where secrets are kept if the system has no secret store.
    folder: PathBuf,
}

/// Returns the reason if the system's secret store can't be used.
pub fn store_trouble() -> Option<Error> {
    Entry::store_status().as_ref().err().map(unavailable)
}

impl Vault {
    pub fn in_folder(data: &Path) -> Self {
        Self { folder: data.join("secrets") }
    }

    /// Saves a secret in the system's store, or else in the data folder. The caller must tell the user of the latter.
    pub fn keep(&self, owner: &InstallationId, name: &str, value: &str) -> Result<SecretSource> {
        if store_trouble().is_none() {
            entry(owner, name)?.set_password(value).map_err(|error| unavailable(&error))?;
            return self.forget(owner, name, &SecretSource::DataFolder).map(|()| SecretSource::Store);
        }
        let write = || {
            create_folders(&self.folder, 0o700)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(value.as_bytes()).and_then(|()| file.as_file().sync())?;
            file.persist(self.file(owner, name))?;
            sync_folder(&self.folder)
        };
        write().map(|()| SecretSource::DataFolder).map_err(unwritable)
    }

    /// Finds a secret that `keep` saved, in either place.
    pub fn find(&self, owner: &InstallationId, name: &str) -> Option<(String, SecretSource)> {
        let read = |source: SecretSource| Some((self.read(owner, name, &source).ok()?, source));
        read(SecretSource::DataFolder).or_else(|| read(SecretSource::Store))
    }

    pub fn forget(&self, owner: &InstallationId, name: &str, source: &SecretSource) -> Result<()> {
        match source {
            SecretSource::Store => match entry(owner, name)?.delete_credential() {
                Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
                Err(error) => Err(unavailable(&error)),
            },
            SecretSource::DataFolder if self.file(owner, name).exists() => std::fs::remove_file(self.file(owner, name))
                .and_then(|()| sync_folder(&self.folder))
                .map_err(unwritable),
            _ => Ok(()),
        }
    }

    pub fn read(&self, owner: &InstallationId, name: &str, source: &SecretSource) -> Result<String> {
        let missing = |why: String| err!(Unavailable, "The secret {name} can't be read: {why}.");
        let of_file = |path: &Path| read_file(path).map_err(|error| missing(format!("its file: {error}")));
        let lost = || missing("this computer doesn't have it, as after a restore".into()).hint("Set it again.");
        match source {
            SecretSource::DataFolder if self.has_lost(owner, name, source) => Err(lost()),
            SecretSource::Store => entry(owner, name)?.get_password().map_err(|error| match error {
                keyring::Error::NoEntry => lost(),
                other => unavailable(&other),
            }),
            SecretSource::Env { variable } => std::env::var(variable).map_err(|_| {
                missing(format!("the server's environment has no {variable}"))
                    .hint("Set it, and start the server again.")
            }),
            SecretSource::File { path } => of_file(Path::new(path)),
            SecretSource::DataFolder => of_file(&self.file(owner, name)),
        }
    }

    /// Returns true if a value that Calzone once saved is not on this computer. A locked store doesn't count as a loss.
    pub fn has_lost(&self, owner: &InstallationId, name: &str, source: &SecretSource) -> bool {
        match source {
            SecretSource::DataFolder => !self.file(owner, name).exists(),
            SecretSource::Store => {
                entry(owner, name).map_or(true, |it| matches!(it.get_password(), Err(keyring::Error::NoEntry)))
            }
            SecretSource::Env { .. } | SecretSource::File { .. } => false,
        }
    }

    fn file(&self, owner: &InstallationId, name: &str) -> PathBuf {
        self.folder.join(Digest::of(format!("{owner}/{name}")).to_string())
    }
}

fn read_file(path: &Path) -> std::io::Result<String> {
    // Opening a pipe would block.
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not an ordinary file"));
    }
    std::io::read_to_string(std::fs::File::open(path)?.take(2 * limits::VARIABLE.0))
}

/// Checks that a secret fits in a request, and trims the BOM and line end that an editor adds. Errors never quote it.
pub fn one_line(value: &str) -> Result<&str> {
    let value = value.trim_start_matches('\u{feff}').trim();
    match !value.is_empty() && value.len() <= limits::SECRET.bytes() && !value.contains(char::is_control) {
        true => Ok(value),
        false => Err(err!(Invalid, "A secret is one line of UTF-8 text, not empty and of at most {}.", limits::SECRET)),
    }
}

fn entry(owner: &InstallationId, name: &str) -> Result<Entry> {
    store_trouble().map_or(Ok(()), Err)?;
    Entry::new(SERVICE, &format!("{owner}/{name}")).map_err(|error| unavailable(&error))
}

fn unavailable(error: &keyring::Error) -> Error {
    let error = err!(Unavailable, "The system's secret store can't be used: {error}.");
    error.hint("Unlock it, or have the secret read from the server's environment or from a file.")
}

fn unwritable(error: std::io::Error) -> Error {
    let error = err!(Internal, "The data folder's secrets can't be changed: {error}.");
    error.hint("Check its free space and permissions.")
}
