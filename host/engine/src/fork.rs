//! A new thread that begins as a copy of another, up to one of its answers.

use std::collections::HashMap;
use std::sync::Arc;

use calzone_core::{
    ApprovalId, CallId, Code, End, Entry, Event, Filing, Need, Principal, Recorded, RequestKey, Result, RunId, Seq,
    ThreadId, limits, text,
};
use calzone_sandbox::blocking;

use crate::Engine;

impl Engine {
    /// The copy has no run. Nothing is done again, and a call that was still open is closed in it.
    pub async fn fork(self: &Arc<Self>, id: ThreadId, at: Seq, key: Option<RequestKey>) -> Result<ThreadId> {
        self.once(key, async move |engine| {
            let _turn = engine.deleting.lock().await;
            let source = engine.thread(&id).await?.row;
            up_to(engine.store.entries(Some(id.clone()), Seq(0), u32::MAX).await?, at)?;
            let title =
                text::clip(&format!("Fork: {}", source.title.trim_start_matches("Fork: ")), limits::TITLE_CHARS);
            let fork = engine.open_new();
            let (disk, to) = (engine.disk.clone(), fork.id.clone());
            blocking(move || {
                disk.copy_scratch(&id, &to)?;
                // It holds turns that the fork may not have, and is written anew from the fork's own.
                let _ = disk.remove_scratch(&ThreadId(format!("{to}/main/history")));
                Ok(())
            })
            .await?;
            // Read again, since a source that runs may have read private text and saved it during the copy.
            let entries = up_to(engine.store.entries(Some(source.id), Seq(0), u32::MAX).await?, at)?;
            fork.write(|pen| {
                pen.put(None, Principal::User, Event::Opened { title, listed: true });
                entries.into_iter().for_each(|entry| pen.append(entry));
                pen.close_calls(None, "the thread was forked before it had a result");
                pen.end_run(End::Done { reply: None });
                pen.put_receipt(key, &fork.id);
            });
            fork.synced().await?;
            engine.file(&fork.id, Filing { unread: Some(false), ..Filing::default() }).await?;
            // The fork stands even if that folder has just gone.
            let _ = engine.file(&fork.id, Filing { folder: Some(source.folder), ..Filing::default() }).await;
            Ok(fork.id.clone())
        })
        .await
    }
}

/// The entries through the answer at `at` and its calls, less the messages that no answer among them had heard.
fn up_to(journal: Vec<Recorded>, at: Seq) -> Result<Vec<Entry>> {
    let not_an_answer = || {
        let error = Code::Invalid.because(format!("Entry {at} is not an answer of this thread."));
        error.hint("Give the seq of an answer, or of the end of a run that has a reply.")
    };
    let start = journal.iter().position(|it| it.seq == at).ok_or_else(not_an_answer)?;
    let is_next = |it: &Recorded| matches!(it.entry.event, Event::Answer { .. } | Event::RunEnded { .. });
    let length = match journal[start].entry.event {
        Event::Answer { .. } => start + 1 + journal[start + 1..].iter().take_while(|it| !is_next(it)).count(),
        Event::RunEnded { end: End::Done { reply: Some(_) } } => start + 1,
        _ => return Err(not_an_answer()),
    };
    let heard = |it: &Recorded| if let Event::Answer { heard, .. } = it.entry.event { Some(heard) } else { None };
    let mut messages_left = journal[..length].iter().rev().find_map(heard).unwrap_or(0);
    // Of all ids, only an approval's is not its thread's own.
    let mut new_ids = HashMap::new();
    let mut renew = |id: &mut ApprovalId| *id = new_ids.entry(id.clone()).or_insert_with(ApprovalId::random).clone();
    let mut entries = Vec::new();
    // Its scratch files are copied as they are now, and may hold what the thread read later.
    let is_a_read = |it: &&Recorded| matches!(&it.entry.event, Event::Reached { need, denied: false, .. } if !need.is_public_host());
    entries.extend(journal[length..].iter().filter(is_a_read).map(|it| Entry { parent: None, ..it.entry.clone() }));
    // Or text from an attachment or a briefing that the fork doesn't get. A model is shown those without a call, so this names none.
    let tells_private_data = |entry: &Entry| entry.event.tells_private_data();
    let shown = journal.iter().find(|it| tells_private_data(&it.entry)).map(|it| Entry {
        event: Event::Reached { call: CallId(0), holder: None, need: Need::Attachments, denied: false },
        parent: None,
        ..it.entry.clone()
    });
    for Recorded { seq, mut entry, .. } in journal.into_iter().take(length) {
        match &mut entry.event {
            Event::Approval { .. } | Event::Decision { .. } if entry.run == RunId::NONE => continue,
            Event::Opened { .. } | Event::Received { .. } | Event::Parked { .. } | Event::Resumed => continue,
            // What was lent was for that thread.
            Event::Lent { .. } | Event::Recalled { .. } => continue,
            Event::Notice { .. } | Event::Outage { .. } if seq > at => continue,
            Event::Message { .. } if messages_left == 0 => continue,
            Event::Message { .. } => messages_left -= 1,
            Event::Approval { approval } => {
                (approval.trusts, approval.disclosure) = (None, None);
                renew(&mut approval.id);
            }
            // It keeps the automation's limits, and is no occurrence of it.
            Event::Triggered { occurrence, limits, .. } => (*occurrence, Arc::make_mut(limits).quiet) = (None, false),
            Event::Decision { approval, .. } => renew(approval),
            _ => {}
        }
        entries.push(entry);
    }
    if let Some(shown) = shown.filter(|_| !entries.iter().any(tells_private_data)) {
        entries.insert(0, shown);
    }
    Ok(entries)
}
