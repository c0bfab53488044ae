//! Backups, exports, logs, metrics and checks.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use calzone_app::{Checks, ExportFormat, LogLevel, LogLines, Storage};
use calzone_core::{ThreadId, text};
use jiff::Timestamp;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::*;
use crate::download::to_save;

/// Deletions wait while a backup runs, so we give up on a client that stops reading for this long.
const TIMEOUT: Duration = Duration::from_secs(60);

handlers! { take_backup, export_thread, get_storage, list_logs, get_metrics, run_checks, list_needed_variables }

/// Carries bytes from a blocking thread to a response body.
struct Pipe(mpsc::Sender<Bytes>, Handle);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.1.block_on(self.0.send_timeout(Bytes::copy_from_slice(bytes), TIMEOUT));
        sent.map(|()| bytes.len()).map_err(|_| io::Error::other("the client stopped reading"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Downloads the data folder as a `.tar.gz`, without the token and stored secrets. Runs continue meanwhile.
#[utoipa::path(get, path = "/api/backup", responses((status = OK, content_type = "application/gzip")))]
async fn take_backup(app: Api) -> Result<Response, Refusal> {
    let backup = app.upkeep.backup().await?;
    let (sender, mut pieces) = mpsc::channel(4);
    let pipe = BufWriter::with_capacity(1 << 16, Pipe(sender, Handle::current()));
    let written = tokio::task::spawn_blocking(move || backup.write(pipe));
    let body = async_stream::stream! {
        while let Some(piece) = pieces.recv().await {
            yield Ok(piece);
        }
        if let Err(error) = written.await.map_err(io::Error::other).flatten() {
            yield Err(error);
        }
    };
    Ok(to_save(&calzone_store::backup::file_name(), "application/gzip", Body::from_stream(body)))
}

#[derive(Deserialize, IntoParams)]
struct Export {
    /// The default is Markdown.
    #[param(inline)]
    format: Option<ExportFormat>,
}

/// Exports a whole thread as a file. Its attachments and other files are named, but not included.
#[utoipa::path(get, path = "/api/threads/{id}/export", params(Export), responses((status = OK, content_type = "*/*")))]
async fn export_thread(app: Api, Path(id): Path<ThreadId>, Query(it): Query<Export>) -> Result<Response, Refusal> {
    let format = it.format.unwrap_or_default();
    let (title, pieces) = app.inbox.clone().export(id, format).await?;
    let (ending, media_type) = match format {
        ExportFormat::Markdown => ("md", "text/markdown; charset=utf-8"),
        ExportFormat::Json => ("json", "application/json"),
    };
    let words: Vec<&str> =
        text::head(&title, 60).split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name = if words.is_empty() { "thread".to_owned() } else { words.join("-") };
    Ok(to_save(&format!("{name}.{ending}"), media_type, Body::from_stream(pieces)))
}

#[derive(Deserialize, IntoParams)]
struct Retention {
    days: Option<u32>,
}

/// Reports the used and free disk space, and what keeping threads for only `days` would delete.
#[utoipa::path(get, path = "/api/storage", params(Retention), responses((status = OK, body = Storage)))]
async fn get_storage(app: Api, Query(it): Query<Retention>) -> Answer<Storage> {
    Ok(app.upkeep.storage(it.days).await?.into())
}

#[derive(Deserialize, IntoParams)]
struct LogSearch {
    /// List only lines of this level or a more severe one.
    #[param(inline)]
    level: Option<LogLevel>,
    /// Words that a line's message or fields must all hold, in any case.
    q: Option<String>,
    /// The `next` value of the previous page.
    before: Option<Timestamp>,
}

/// Lists the newest 500 lines of the server's log. The log holds no prompt, answer, argument or secret.
#[utoipa::path(get, path = "/api/logs", params(LogSearch), responses((status = OK, body = LogLines)))]
async fn list_logs(app: Api, Query(it): Query<LogSearch>) -> Answer<LogLines> {
    Ok(app.upkeep.logs(it.level.unwrap_or_default(), it.q.unwrap_or_default(), it.before).await?.into())
}

/// Returns metrics for Prometheus, which must send the token like any other client.
#[utoipa::path(get, path = "/metrics", responses((status = OK, content_type = "application/openmetrics-text")))]
async fn get_metrics(app: Api) -> Result<Response, Refusal> {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(CONTENT_TYPE, media_type)], app.upkeep.metrics().await?).into_response())
}

/// Checks the data folder, the secret store, confinement, providers and servers. It may take 20 s.
#[utoipa::path(get, path = "/api/doctor", responses((status = OK, body = Checks)))]
async fn run_checks(app: Api) -> Answer<Checks> {
    let mut all = app.upkeep.doctor().await?;
    all.checks.extend(app.guard.check());
    Ok(all.into())
}

/// Lists the variables that providers, servers and plugins would read from the server's environment, by name.
#[utoipa::path(get, path = "/api/environment", responses((status = OK, body = NeededVariables)))]
async fn list_needed_variables(app: Api) -> Answer<NeededVariables> {
    Ok(NeededVariables { variables: app.upkeep.needed_variables().await? }.into())
}
