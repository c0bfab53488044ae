//! `run`, `retry` and `cancel`.

use std::path::PathBuf;
use std::process::ExitCode;

use calzone_client::Client;
use calzone_core::{Recorded, Result, ThreadId, name_of};
use serde_json::json;

use super::{Format, task_arguments};
use crate::client::{cancel_run, connect, retry_run, view_of};
use crate::follow::Follower;
use crate::message::{Message, upload_all};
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
    /// A picture, PDF, DOCX, XLSX or text file to attach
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
    /// The model, as provider:model, such as ollama:qwen3
    #[arg(long)]
    model: Option<String>,
    #[command(flatten)]
    following: Following,
}

#[derive(clap::Args)]
pub struct Following {
    /// Print the thread's id and exit without following the run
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

pub async fn run(Args { prompt, skill, input, attach, thread, manner }: Args) -> Result<ExitCode> {
    let (prompt, input) = task_arguments(prompt, input, skill.is_some())?;
    let client = connect().await?;
    let attachments = upload_all(&client, &attach).await?;
    let message = Message { prompt, model: manner.model, attachments, skill, input };
    let (id, earlier) = match thread.map(ThreadId) {
        None => (message.start_thread(&client).await?, Vec::new()),
        Some(id) => {
            let earlier = client.entries(&id).await?;
            message.send_to(&client, &id).await?;
            (id, earlier)
        }
    };
    manner.following.go_on(client, id, &earlier).await
}

pub async fn retry(Retry { thread, manner }: Retry) -> Result<ExitCode> {
    let client = connect().await?;
    let id = ThreadId(thread);
    let earlier = client.entries(&id).await?;
    retry_run(&client, &id, manner.model.as_deref()).await?;
    manner.following.go_on(client, id, &earlier).await
}

pub async fn cancel(thread: String) -> Result<()> {
    let client = connect().await?;
    let id = ThreadId(thread);
    cancel_run(&client, &id).await?;
    terminal::say(&format!("Thread {id} is {}.", name_of(view_of(&client, &id).await?.row.status)));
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
