use calzone_core::{Result, ThreadId, name_of};

use super::ThreadArgs;
use crate::card;
use crate::client::{connect, view_of};
use crate::terminal::{self, DIM, To};
use crate::transcript::{Transcript, local_time};

pub async fn show(args: ThreadArgs) -> Result<()> {
    let client = connect().await?;
    let id = ThreadId(args.thread);
    let view = view_of(&client, &id).await?;
    if args.format.json {
        terminal::json(&view);
        return Ok(());
    }
    let wakes = view.wakes_at.map(|at| format!(", wakes at {}", local_time(at))).unwrap_or_default();
    To::Output.line(DIM, &format!("Thread {id}, {}{wakes}\n\n", name_of(view.row.status)));
    let mut transcript = Transcript::new(To::Output);
    for recorded in client.entries(&id).await? {
        transcript.print(&recorded.entry);
    }
    if view.spent.input_tokens > 0 {
        let full = view.context.map(|it| format!(". The context is {}% full", it.tokens * 100 / it.window.max(1)));
        To::Output.line(DIM, &format!("\n{}{}.", super::settings::in_words(&view.spent), full.unwrap_or_default()));
    }
    for approval in &view.approvals {
        terminal::say("");
        card::print(To::Output, approval);
        card::print_commands(To::Output, approval);
    }
    if view.row.unread { client.mark_read(&id).await } else { Ok(()) }
}
