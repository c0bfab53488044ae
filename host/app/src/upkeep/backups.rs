//! Taking a backup.

use std::io::Write;

use calzone_core::Result;
use calzone_store::backup::Snapshot;
use tokio::sync::OwnedMutexGuard;

use super::Upkeep;

/// A backup that is ready to write. Deletions, forks and undos wait until it is written or dropped.
pub struct Backup(Snapshot, OwnedMutexGuard<()>);

impl Backup {
    /// This function blocks.
    pub fn write(self, to: impl Write) -> std::io::Result<()> {
        let Self(snapshot, _erasing) = self;
        let written = snapshot.pack(to).inspect_err(|error| tracing::warn!(cause = %error, "A backup was cut off."));
        written.map(|()| tracing::info!("A backup was taken."))
    }
}

impl Upkeep {
    pub async fn backup(&self) -> Result<Backup> {
        let erasing = self.data.erasing.clone().lock_owned().await;
        Ok(Backup(self.data.store.snapshot().await?, erasing))
    }
}
