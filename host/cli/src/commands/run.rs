//! `run`, `retry` and `cancel`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use calzone_core::{Attachment, AttachmentId, Code, Recorded, Result, ThreadId, limits};
use calzone_engine::Sent;
use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use super::{Format, json_argument, text_argument};
use crate::client::Client;
use crate::follow::Follower;
use crate::home::variable;
use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  calzone run "Summarise /local/notes/todo.md"
  calzone run "What do these add up to?" --attach march.csv --attach april.xlsx
  calzone run --skill tidy --input '{"folder": "/local/Downloads"}'

Exits 0 when done, 1 when failed, and 3 when it waits for a model, or for a decision with no terminal to ask on."#)]
pub struct Args {
    /// What to do. - reads it from standard input
    #[arg(required_unless_present = "skill")]
    prompt: Option<String>,
    /// Start a skill instead of the agent. A prompt is then its task
    #[arg(long, value_name = "ID")]
    skill: Option<String>,
    /// The skill's input
    #[arg(long, value_name = "JSON", conflicts_with = "prompt")]
    input: Option<String>,
    /// A picture, PDF, DOCX, XLSX or text file to go with it
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Write to this thread instead of starting one
    #[arg(long, conflicts_with = "skill")]
    thread: Option<String>,
    #[command(flatten)]
    manner: Manner,
}

#[derive(clap::Args)]
pub struct Manner {
    /// provider:model, such as ollama:qwen3
    #[arg(long)]
    model: Option<String>,
    #[command(flatten)]
    following: Following,
}

#[derive(clap::Args)]
pub struct Following {
    /// Print the thread's id and leave
    #[arg(long)]
    detach: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone retry 7k2m9xq4hb0c --model ollama:qwen3")]
pub struct Retry {
    thread: String,
    #[command(flatten)]
    manner: Manner,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone cancel 7k2m9xq4hb0c")]
pub struct Cancel {
    thread: String,
}

pub async fn run(Args { prompt, skill, input, attach, thread, manner }: Args) -> Result<ExitCode> {
    #[derive(Deserialize)]
    struct Started {
        id: ThreadId,
    }
    let (prompt, input) = (prompt.map(text_argument).transpose()?, input.map(json_argument).transpose()?);
    let (prompt, input) = match prompt {
        Some(words) if skill.is_some() => (None, Some(json!({ "description": words }))),
        prompt => (prompt, input),
    };
    let client = Client::connect().await?;
    let attachments = upload_all(&client, &attach).await?;
    let Some(id) = thread.map(ThreadId) else {
        // The server may have been started from another shell, with other variables.
        let model = manner.model.clone().or_else(|| variable("CALZONE_MODEL").filter(|_| skill.is_none()));
        let Started { id } = client
            .post(&["threads"], &json!({ "prompt": prompt, "skill": skill, "input": input, "model": model, "attachments": attachments }))
            .await?;
        return manner.following.go_on(client, id, &[]).await;
    };
    let earlier = client.entries(&id).await?;
    let sent: Sent = client
        .post(
            &["threads", &id.0, "messages"],
            &json!({ "prompt": prompt, "model": manner.model, "attachments": attachments }),
        )
        .await?;
    if sent.queued {
        terminal::note("The message is kept, and the run takes it in at its next step.");
    }
    for title in sent.waiting_for {
        terminal::note(&format!("First it waits for your decision: {}", terminal::one_line(&title)));
    }
    manner.following.go_on(client, id, &earlier).await
}

/// If one is refused, none stays on the server.
async fn upload_all(client: &Client, paths: &[PathBuf]) -> Result<Vec<AttachmentId>> {
    let mut ids = Vec::<AttachmentId>::new();
    for path in paths {
        match upload(client, path).await {
            Ok(id) => ids.push(id),
            Err(error) => {
                for id in ids {
                    client.send(client.request(Method::DELETE, &["attachments", &id.0])).await?;
                }
                return Err(error);
            }
        }
    }
    Ok(ids)
}

async fn upload(client: &Client, path: &Path) -> Result<AttachmentId> {
    let unreadable = |error| Code::Invalid.because(format!("{} can't be attached: {error}.", path.display()));
    let (file, mut bytes) = (std::fs::File::open(path).map_err(unreadable)?, Vec::new());
    // The server refuses the one byte too many.
    std::io::Read::read_to_end(&mut std::io::Read::take(file, limits::ATTACHMENT.0 + 1), &mut bytes)
        .map_err(unreadable)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let request = client.request(Method::POST, &["attachments"]).query(&[("name", name)]).body(bytes);
    Ok(client.read::<Attachment>(request).await?.id)
}

pub async fn retry(Retry { thread, manner }: Retry) -> Result<ExitCode> {
    let (client, id) = (Client::connect().await?, ThreadId(thread));
    let earlier = client.entries(&id).await?;
    client.tell(Method::POST, &["threads", &id.0, "retry"], &json!({ "model": manner.model })).await?;
    manner.following.go_on(client, id, &earlier).await
}

pub async fn cancel(Cancel { thread }: Cancel) -> Result<()> {
    let (client, id) = (Client::connect().await?, ThreadId(thread));
    client.send(client.request(Method::POST, &["threads", &id.0, "cancel"])).await?;
    terminal::say(&format!("Thread {id} is {}.", client.thread(&id).await?.row.status.name()));
    Ok(())
}

impl Following {
    pub async fn go_on(self, client: Client, id: ThreadId, earlier: &[Recorded]) -> Result<ExitCode> {
        match (self.detach, self.format.json) {
            (true, true) => terminal::json(&json!({ "id": id })),
            (true, false) => terminal::say(&id.0),
            (false, json) => {
                terminal::note(&format!("Thread {id}"));
                return Follower::new(client, id, earlier, json).follow().await;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
