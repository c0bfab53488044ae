//! Sends what the user wrote, with its files.

use std::io::Read;
use std::path::{Path, PathBuf};

use calzone_client::{Client, variable};
use calzone_core::{Attachment, AttachmentId, Result, ThreadId, err, limits};
use calzone_engine::Sent;
use reqwest::Method;
use serde::Serialize;
use serde_json::Value;

use crate::client::start;
use crate::progress::Meter;
use crate::terminal;

#[derive(Default, Serialize)]
pub struct Message {
    pub prompt: Option<String>,
    pub model: Option<String>,
    pub attachments: Vec<AttachmentId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Value>,
}

impl Message {
    pub async fn start_thread(mut self, client: &Client) -> Result<ThreadId> {
        // The server may have been started from another shell, with other variables.
        self.model = self.model.or_else(|| variable("CALZONE_MODEL").filter(|_| self.skill.is_none()));
        start(client, &["threads"], &self).await
    }

    pub async fn send_to(self, client: &Client, thread: &ThreadId) -> Result<()> {
        let sent: Sent = client.post_once(&["threads", &thread.0, "messages"], &self).await?;
        if sent.queued {
            terminal::note("The message is kept, and the run takes it in at its next step.");
        }
        for title in sent.waiting_for {
            terminal::note(&format!("First it waits for your decision: {}", terminal::one_line(&title)));
        }
        Ok(())
    }
}

/// Uploads the files. If one is refused, the earlier ones are discarded from the server.
pub async fn upload_all(client: &Client, paths: &[PathBuf]) -> Result<Vec<AttachmentId>> {
    let mut ids = Vec::<AttachmentId>::new();
    for path in paths {
        match upload(client, path).await {
            Ok(id) => ids.push(id),
            Err(error) => {
                for id in ids {
                    client.delete(&["attachments", &id.0]).await?;
                }
                return Err(error);
            }
        }
    }
    Ok(ids)
}

pub async fn upload(client: &Client, path: &Path) -> Result<AttachmentId> {
    let unreadable = |error| err!(Invalid, "{} can't be attached: {error}.", path.display());
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    // Read one byte past the limit, so that the server refuses a file that is too large.
    file.take(limits::ATTACHMENT.0 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let _meter = Meter::start(&format!("Attaching {}", limits::Size(bytes.len() as u64)));
    let request = client.request(Method::POST, &["attachments"]).query(&[("name", name)]).body(bytes);
    Ok(client.read::<Attachment>(request).await?.id)
}
