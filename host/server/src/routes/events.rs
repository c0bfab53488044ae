//! The journal as server-sent events.
//!
//! Each stream reads the database from its own position, so it never misses or repeats an entry, and a client that
//! stops reading blocks nobody.

use std::sync::Arc;

use axum::Extension;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use calzone_core::{Error, Recorded, Seq, ThreadId, err};
use calzone_engine::Delta;
use futures::{Stream, StreamExt};
use tokio::sync::broadcast;

use super::*;
use crate::guard::Visitor;

const ENTRIES_PER_READ: u32 = 200;

handlers! { events }

#[derive(Deserialize, IntoParams)]
struct Subscription {
    /// Send only this thread's events.
    thread: Option<String>,
    /// The event id to start after, if there is no `Last-Event-ID`. By default the stream starts now.
    after: Option<i64>,
    /// Also send answers as they are written, as `delta` events with no id.
    deltas: Option<bool>,
    /// Send each entry as a `Brief`, for a client that fetches what it shows. A `rearranged` event with no id then
    /// follows any change that has no entry, and a `beat` event follows 15 s of quiet.
    brief: Option<bool>,
}

/// A notice that a thread has a new entry, with the entry's type.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Brief {
    seq: Seq,
    thread: ThreadId,
    r#type: String,
}

fn event_of(recorded: &Recorded, brief: bool) -> Result<Event, Error> {
    let event = Event::default().id(recorded.seq.to_string());
    let event = match brief {
        true => event.json_data(serde_json::to_value(recorded).and_then(Brief::deserialize).map_err(Error::internal)?),
        false => event.json_data(recorded),
    };
    event.map_err(Error::internal)
}

/// Streams every journal entry, with its sequence number as the event's id. Honours `Last-Event-ID`.
#[utoipa::path(
    get, path = "/api/events",
    params(Subscription),
    responses((status = OK, content_type = "text/event-stream", body = Recorded))
)]
async fn events(
    app: Api,
    Extension(visitor): Extension<Visitor>,
    Query(wanted): Query<Subscription>,
    headers: HeaderMap,
) -> Result<Sse<impl Stream<Item = Result<Event, Error>>>, Refusal> {
    let mut newest = app.data.store.newest();
    let now = *newest.borrow();
    // An id from beyond the end comes from another data folder, and must not silence the stream.
    let mut cursor = last_event_id(&headers)?.or(wanted.after).map_or(now, Seq).min(now);
    let mut deltas = (wanted.deltas == Some(true)).then(|| app.engine.threads.deltas());
    let thread = wanted.thread.map(ThreadId);
    let brief = wanted.brief == Some(true);
    let mut rearranged = app.data.store.rearranged();
    let stop = app.stop.clone();
    let stream = async_stream::try_stream! {
        yield Event::default().comment("open");
        if brief {
            // This id tells a client where to resume, even if it receives no entry.
            yield Event::default().event("beat").id(cursor.to_string()).data("{}");
        }
        let mut delta: Option<Arc<Delta>> = None;
        loop {
            let target = *newest.borrow_and_update();
            while cursor < target {
                let page = app.data.store.entries(thread.clone(), cursor, ENTRIES_PER_READ).await?;
                let last = page.last().map_or(target, |last| last.seq);
                cursor = if page.len() < ENTRIES_PER_READ as usize { last.max(target) } else { last };
                for recorded in page {
                    yield event_of(&recorded, brief)?;
                }
            }
            // The delta is sent only now, so that it follows the entries that led to it.
            if let Some(delta) = delta.take() {
                yield Event::default().event("delta").json_data(&*delta).map_err(Error::internal)?;
            }
            let is_rearranged = tokio::select! {
                biased;
                _ = rearranged.changed() => true,
                next = next_delta(&mut deltas, thread.as_ref()) => {
                    delta = Some(next);
                    false
                }
                _ = newest.changed() => false,
            };
            // The session is checked on every wake-up, since nothing announces that it has expired.
            let session = visitor.session();
            if session.is_some() && !app.sessions.sessions(session).await.iter().any(|it| it.current) {
                break;
            }
            if is_rearranged && brief {
                yield Event::default().event("rearranged").data("{}");
            }
        }
    };
    // A page can't see a comment, and needs some sign of life to notice a connection that has died.
    let beat = if brief { Event::default().event("beat").data("{}") } else { Event::default().comment("") };
    Ok(Sse::new(stream.take_until(stop.cancelled_owned())).keep_alive(KeepAlive::new().event(beat)))
}

fn last_event_id(headers: &HeaderMap) -> Result<Option<i64>, Error> {
    let invalid = || err!(Invalid, "Last-Event-ID is not the id of an event.");
    let id = headers.get("last-event-id").filter(|id| !id.is_empty());
    id.map(|id| id.to_str().ok().and_then(|id| id.trim().parse().ok()).ok_or_else(invalid)).transpose()
}

async fn next_delta(deltas: &mut Option<broadcast::Receiver<Arc<Delta>>>, thread: Option<&ThreadId>) -> Arc<Delta> {
    while let Some(deltas) = deltas {
        match deltas.recv().await {
            Ok(delta) if thread.is_none_or(|thread| *thread == delta.thread) => return delta,
            Err(broadcast::error::RecvError::Closed) => break,
            // Missed deltas do no harm, since the answer's entry has the whole text.
            _ => {}
        }
    }
    std::future::pending().await
}
