//! Gets a plugin from its source.

use calzone_core::{Result, err, limits};

use crate::files::read_file;
use crate::package::Package;
use crate::source::{Progress, Source, parse_digest, run_blocking};
use crate::{download, registry};

/// Fetches a plugin. If a `digest` such as `sha256:…` is given, a plugin that doesn't match it is refused.
pub async fn fetch(source: Source, digest: Option<&str>, progress: Progress<'_>) -> Result<Package> {
    let wanted = digest.map(parse_digest).transpose()?;
    let fetching = async {
        match source {
            Source::Local(path) if path.is_dir() => run_blocking(move || Package::from_folder(&path)).await,
            Source::Local(path) => {
                let name = path.file_name().unwrap_or_default().display().to_string();
                run_blocking(move || Package::from_file(&name, read_file(&path, limits::ARCHIVE)?)).await
            }
            Source::Url(url) => {
                let name = url.path().rsplit('/').next().unwrap_or_default().to_owned();
                let bytes = download::get(url, progress).await?;
                run_blocking(move || Package::from_file(&name, bytes)).await
            }
            Source::Registry(reference) => registry::pull(&reference, progress).await,
        }
    };
    let slow = |_| err!(Limit, "The download took longer than the limit of {} s.", limits::DOWNLOAD_TIME.as_secs());
    let package = tokio::time::timeout(limits::DOWNLOAD_TIME, fetching).await.map_err(slow)??;
    match wanted.filter(|wanted| !package.digests.contains(wanted)) {
        None => Ok(package),
        Some(wanted) => {
            let error = err!(Conflict, "The plugin's digest is sha256:{}, not sha256:{wanted}.", package.digest());
            Err(error.hint("It is not the file that you meant. Ask its author before you trust it."))
        }
    }
}
