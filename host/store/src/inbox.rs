//! Reading the projections: queues, threads, approvals, and the runs that are due.

use calzone_core::{Approval, ApprovalId, Decision, End, Event, Queue, Result, ThreadId, ThreadPage, ThreadRow};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::journal::event_at;
use crate::{Store, from_json, timestamp, unreadable};

const ROW: &str = "id, title, status, unread, updated_at";

pub struct StoredThread {
    pub row: ThreadRow,
    pub reply: Option<String>,
    pub error: Option<String>,
    pub wakes_at: Option<Timestamp>,
    /// The open ones, oldest first.
    pub approvals: Vec<Approval>,
}

pub struct StoredApproval {
    pub thread: ThreadId,
    pub approval: Approval,
    pub open: bool,
    pub decision: Option<Decision>,
}

impl Store {
    /// One page of a queue: the threads before `cursor` whose title holds `words`.
    pub async fn threads(&self, queue: Queue, words: String, cursor: Option<i64>, most: u32) -> Result<ThreadPage> {
        let in_queue = match queue {
            Queue::All => "listed",
            Queue::Unread => "listed AND unread",
            Queue::Action => "listed AND status = 'waiting'",
        };
        // Without words, the count comes from the queue's index alone.
        let found = if words.is_empty() { "?1 = ''" } else { "instr(lower(title), lower(?1))" };
        let from = format!("FROM threads WHERE {in_queue} AND {found}");
        self.read(move |db| {
            let mut count = db.prepare_cached(&format!("SELECT count(*) {from}"))?;
            let total = count.query_row([&words], |row| row.get(0))?;
            let sql = format!("SELECT {ROW}, sort_seq {from} AND sort_seq < ?2 ORDER BY sort_seq DESC LIMIT ?3");
            let parameters = params![words, cursor.unwrap_or(i64::MAX), most + 1];
            let with_cursor = |row: &Row<'_>| Ok((thread_row(row)?, row.get::<_, i64>(5)?));
            let mut query = db.prepare_cached(&sql)?;
            let mut rows = query.query_map(parameters, with_cursor)?.collect::<Result<Vec<_>, _>>()?;
            let more = rows.len() > most as usize;
            rows.truncate(most as usize);
            let next = rows.last().filter(|_| more).map(|(_, cursor)| cursor.to_string());
            let threads = rows.into_iter().map(|(row, _)| row).collect();
            Ok(ThreadPage { threads, total, next })
        })
        .await
    }

    pub async fn thread(&self, id: ThreadId) -> Result<Option<StoredThread>> {
        self.read(move |db| {
            let sql = format!("SELECT {ROW}, reply_seq, error, wake_at FROM threads WHERE id = ?");
            let thread = |row: &Row<'_>| {
                Ok(StoredThread {
                    row: thread_row(row)?,
                    reply: row.get::<_, Option<i64>>(5)?.map(|seq| reply_at(db, seq)).transpose()?,
                    error: row.get(6)?,
                    wakes_at: row.get::<_, Option<i64>>(7)?.map(timestamp).transpose()?,
                    approvals: open_approvals(db, &id)?,
                })
            };
            db.prepare_cached(&sql)?.query_row([&id.0], thread).optional()
        })
        .await
    }

    pub async fn approval(&self, id: ApprovalId) -> Result<Option<StoredApproval>> {
        self.read(move |db| {
            let sql = "SELECT thread, open, opened_seq, decided_seq FROM approvals WHERE id = ?";
            let approval = |row: &Row<'_>| {
                let decided = row.get::<_, Option<i64>>(3)?.map(|seq| event_at(db, seq));
                Ok(StoredApproval {
                    thread: ThreadId(row.get(0)?),
                    open: row.get(1)?,
                    approval: approval_at(db, row.get(2)?)?,
                    decision: match decided.transpose()? {
                        Some(Event::Decision { decision, .. }) => Some(decision),
                        _ => None,
                    },
                })
            };
            db.prepare_cached(sql)?.query_row([&id.0], approval).optional()
        })
        .await
    }

    /// Whether there is such a thread.
    pub async fn set_unread(&self, id: ThreadId, unread: bool) -> Result<bool> {
        let sql = "UPDATE threads SET unread = ? WHERE id = ?";
        Ok(self.writer.run(move |db| db.execute(sql, params![unread, id.0])).await? > 0)
    }

    /// The threads in the inbox whose run had work to do when the server stopped.
    pub async fn active_threads(&self) -> Result<Vec<ThreadId>> {
        self.ids("SELECT id FROM threads WHERE active AND listed ORDER BY sort_seq").await
    }

    /// The direct calls that were running or sleeping when the server stopped.
    pub async fn unfinished_calls(&self) -> Result<Vec<ThreadId>> {
        self.ids(
            "SELECT id FROM threads WHERE active AND NOT listed
             UNION ALL SELECT id FROM threads WHERE wake_at IS NOT NULL AND NOT listed",
        )
        .await
    }

    async fn ids(&self, sql: &'static str) -> Result<Vec<ThreadId>> {
        self.read(move |db| db.prepare(sql)?.query_map([], |row| row.get(0).map(ThreadId))?.collect()).await
    }

    /// The parked threads whose timer has run out, and the time of the next one.
    pub async fn due_threads(&self, now: Timestamp) -> Result<(Vec<ThreadId>, Option<Timestamp>)> {
        let now = now.as_millisecond();
        self.read(move |db| {
            let mut due = db.prepare_cached("SELECT id FROM threads WHERE wake_at <= ? ORDER BY wake_at")?;
            let due = due.query_map([now], |row| row.get(0).map(ThreadId))?.collect::<Result<_, _>>()?;
            let mut next = db.prepare_cached("SELECT min(wake_at) FROM threads WHERE wake_at > ?")?;
            let next: Option<i64> = next.query_row([now], |row| row.get(0))?;
            Ok((due, next.map(timestamp).transpose()?))
        })
        .await
    }
}

fn thread_row(row: &Row<'_>) -> rusqlite::Result<ThreadRow> {
    Ok(ThreadRow {
        id: ThreadId(row.get(0)?),
        title: row.get(1)?,
        status: from_json(&format!("{:?}", row.get_ref(2)?.as_str()?))?,
        unread: row.get(3)?,
        updated_at: timestamp(row.get(4)?)?,
    })
}

fn reply_at(db: &Connection, seq: i64) -> rusqlite::Result<String> {
    match event_at(db, seq)? {
        Event::Answer { answer, .. } => Ok(answer.text()),
        Event::RunEnded { end: End::Done { reply: Some(reply) } } => Ok(reply),
        _ => Err(unreadable(format!("entry {seq} holds no reply"))),
    }
}

fn approval_at(db: &Connection, seq: i64) -> rusqlite::Result<Approval> {
    match event_at(db, seq)? {
        Event::Approval { approval } => Ok(*approval),
        _ => Err(unreadable(format!("entry {seq} holds no approval"))),
    }
}

fn open_approvals(db: &Connection, thread: &ThreadId) -> rusqlite::Result<Vec<Approval>> {
    let sql = "SELECT opened_seq FROM approvals WHERE thread = ? AND open ORDER BY call";
    db.prepare_cached(sql)?.query_map([&thread.0], |row| approval_at(db, row.get(0)?))?.collect()
}
