//! `inspect`, `install` and `update`.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use calzone_app::{Examining, Inspection, Installed, NewRelease, Updated, Wanted};
use calzone_client::Client;
use calzone_core::{Description, Result};
use calzone_server::bodies::UnderWay;
use reqwest::Method;
use serde_json::json;

use super::{find, show};
use crate::client::connect;
use crate::commands::{Format, absolute};
use crate::follow::WAITING;
use crate::progress::{self, Meter};
use crate::{prompt, terminal};

const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone plugin inspect registry.example/me/invoices:0.1.0")]
pub struct Inspect {
    /// A .wasm, folder, ZIP, https URL or OCI reference, or the id of a plugin that is installed
    source: String,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  calzone plugin install invoices.wasm\n  calzone plugin install . --watch\n  calzone plugin install https://example.org/invoices.zip --digest sha256:9f86…"
)]
pub struct Install {
    /// A .wasm, folder, ZIP, https URL or OCI reference
    source: String,
    /// Refuse a plugin that doesn't have this digest
    #[arg(long, value_name = "SHA256")]
    digest: Option<String>,
    /// The plugin's id. The default is the manifest's id, or else the file's name
    #[arg(long)]
    id: Option<String>,
    /// Reload it whenever the file or folder changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  calzone plugin update invoices registry.example/me/invoices:0.2.0\n\nExits 3 when it wants more and there is no terminal to ask on."
)]
pub struct Update {
    id: String,
    /// Where to get the new version. The default is where the plugin came from
    source: Option<String>,
    /// Refuse a plugin that doesn't have this digest
    #[arg(long, value_name = "SHA256")]
    digest: Option<String>,
    /// Accept the update even if it wants more access. That grants it nothing
    #[arg(long)]
    accept: bool,
    /// Whether to reload it whenever its file or folder changes
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    watch: Option<bool>,
}

/// Makes a local path absolute for the server, and leaves a URL or an OCI reference as it is.
fn located(source: &str) -> Result<String> {
    let is_remote =
        source.contains("://") || (calzone_catalog::Source::parse(source).is_ok() && !Path::new(source).exists());
    if is_remote { Ok(source.trim().to_owned()) } else { absolute(source) }
}

pub async fn inspect(Inspect { source, format }: Inspect) -> Result<()> {
    let client = connect().await?;
    let installed = if Description::is_name(&source) { find(&client, &source).await.ok() } else { None };
    let inspection = match installed {
        Some(plugin) => plugin.release,
        None => examine(&client, &Wanted { source: located(&source)?, ..Wanted::default() }).await?,
    };
    format.print(&inspection, show::inspection);
    Ok(())
}

async fn examine(client: &Client, wanted: &Wanted) -> Result<Inspection> {
    with_progress(client, &wanted.source, client.post(&["inspections"], wanted)).await
}

pub async fn install(Install { source, digest, id, watch, format }: Install) -> Result<()> {
    let client = connect().await?;
    let mut wanted = Wanted { source: located(&source)?, digest, id, watch };
    let inspection = examine(&client, &wanted).await?;
    wanted.digest = Some(inspection.digest.to_string());
    let installed: Installed = progress::during("Installing", client.post(&["plugins"], &wanted)).await?;
    if format.json {
        terminal::json(&installed);
        return Ok(());
    }
    show::inspection(&inspection);
    let reloads = if watch { " It reloads when it changes." } else { "" };
    terminal::say(&format!("\nInstalled {}, with no access.{reloads}", installed.id));
    show::next_steps(&find(&client, &installed.id).await?);
    Ok(())
}

pub async fn update(Update { id, source, digest, accept, watch }: Update) -> Result<ExitCode> {
    let client = connect().await?;
    let source = source.as_deref().map(located).transpose()?;
    let old = find(&client, &id).await?;
    let from = source.clone().unwrap_or(old.release.source);
    let new = NewRelease { source, digest, watch };
    let Updated { changed, digest, more } =
        with_progress(&client, &from, client.post(&["plugins", &id, "update"], &new)).await?;
    if !more.is_empty() {
        terminal::say(&format!("This version of {id} also wants:"));
        more.iter().for_each(|what| terminal::say(&format!("  {}", terminal::one_line(what))));
        let agreed =
            accept || (terminal::is_attended() && prompt::agrees("Take it? That grants it nothing yet.").await);
        if !agreed {
            let source = new.source.map(|it| format!(" {}", terminal::shell_word(&it))).unwrap_or_default();
            let watch = if watch == Some(true) { " --watch" } else { "" };
            let command = format!("calzone plugin update {id}{source}{watch} --accept --digest sha256:{digest}");
            terminal::say(&format!("The old version goes on running. To take the new one:\n  {command}"));
            return Ok(ExitCode::from(WAITING));
        }
        client.tell(Method::POST, &["plugins", &id, "consent"], &json!({ "digest": digest, "accept": true })).await?;
        if watch.is_some() {
            let only_watch = NewRelease { watch, ..NewRelease::default() };
            client.tell(Method::POST, &["plugins", &id, "update"], &only_watch).await?;
        }
    }
    match changed || !more.is_empty() {
        true => terminal::say(&format!("Updated {id} to sha256:{digest}.")),
        false => terminal::say(&format!("{id} is as it was.")),
    }
    if !more.is_empty() {
        show::next_steps(&find(&client, &id).await?);
    }
    Ok(ExitCode::SUCCESS)
}

async fn with_progress<T>(client: &Client, source: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    let watch = async {
        let meter = Meter::start("Reading the plugin");
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let under_way = client.get::<UnderWay>(&["inspections"]).await.map(|it| it.sources).unwrap_or_default();
            match under_way.into_iter().find(|it| it.source == source) {
                Some(Examining { compiling: true, bytes, .. }) => meter.show_bytes("Compiling", bytes, None),
                Some(Examining { bytes, total, .. }) => meter.show_bytes("Downloading", bytes, total),
                None => {}
            }
        }
    };
    tokio::select! {
        done = work => done,
        never = watch => never,
    }
}
