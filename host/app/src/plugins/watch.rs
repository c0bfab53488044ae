//! Reloads a plugin when its file or folder changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use calzone_catalog::MANIFEST_FILE;
use calzone_core::{Installation, InstallationId};
use calzone_sandbox::blocking;

use super::{NewRelease, Plugins};

/// Polling a few files works on every file system, and survives a build that replaces their folder.
const POLL_EVERY: Duration = Duration::from_millis(300);

type Stamp = Vec<(u64, Option<SystemTime>)>;

#[derive(Default)]
struct Seen {
    last: Option<Stamp>,
    loaded: Option<Stamp>,
}

impl Plugins {
    pub(crate) async fn reload_watched(self: Arc<Self>) {
        let mut changes = self.data.store.rearranged();
        let mut seen = HashMap::<InstallationId, Seen>::new();
        loop {
            changes.mark_unchanged();
            let registry = self.registry.current();
            let watched: Vec<&Installation> = registry.config.plugins.iter().filter(|it| it.watch).collect();
            for Installation { plugin, release, .. } in &watched {
                let seen = seen.entry(plugin.installation.clone()).or_default();
                let source = release.source.clone();
                let now = blocking(move || Ok(stamp(Path::new(&source)))).await.ok();
                // Reload only once the files have stopped changing, since a build writes in pieces.
                if std::mem::replace(&mut seen.last, now.clone()) == now && seen.loaded != now {
                    seen.loaded = now;
                    let has_same_source = || {
                        let current = self.registry.current();
                        current.installation(plugin).is_some_and(|it| it.release.source == release.source)
                    };
                    let _ = match self.update(&plugin.id, NewRelease::default()).await {
                        Err(error) if has_same_source() => {
                            self.examiner.reload_errors.lock().insert(plugin.installation.clone(), error)
                        }
                        // An error doesn't count if the plugin has moved to another source meanwhile.
                        _ => self.examiner.reload_errors.lock().remove(&plugin.installation),
                    };
                    self.data.store.announce();
                }
            }
            match watched.is_empty() {
                true => drop(changes.changed().await),
                false => tokio::time::sleep(POLL_EVERY).await,
            }
        }
    }
}

fn stamp(source: &Path) -> Stamp {
    files(source).iter().filter_map(|file| file.metadata().ok()).map(|it| (it.len(), it.modified().ok())).collect()
}

/// Returns the files that a plugin may be read from.
pub(super) fn files(source: &Path) -> Vec<PathBuf> {
    let inside = source.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = inside
        .filter(|path| path.ends_with(MANIFEST_FILE) || path.extension().is_some_and(|it| it == "wasm"))
        .collect();
    files.extend(source.is_file().then(|| source.to_owned()));
    files.sort();
    files
}
