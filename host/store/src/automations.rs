//! Schedules and webhooks, and every time that one was due.

use calzone_core::{
    AutomationForm, AutomationId, Digest, Firing, Occurrence, Receipt, Result, SecretSource, Status, ThreadId, limits,
};
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use crate::{Store, from_json, json_at, timestamp, to_json};

const OCCURRENCES: &str = "SELECT at, cause, due, thread, coalesce(outcome, status), thread IS NOT NULL AND id IS NULL
    FROM occurrences LEFT JOIN threads ON threads.id = thread WHERE automation = ?1";

#[derive(Clone)]
pub struct StoredAutomation {
    pub id: AutomationId,
    pub form: AutomationForm,
    /// The hash of the webhook's secret, and where the secret is kept.
    pub secret: Option<(Digest, SecretSource)>,
    pub next_at: Option<Timestamp>,
}

impl Store {
    /// Lists the automations, oldest first.
    pub async fn automations(&self) -> Result<Vec<StoredAutomation>> {
        let sql = "SELECT * FROM automations ORDER BY rowid";
        self.read(move |db| db.prepare_cached(sql)?.query_map([], automation)?.collect()).await
    }

    pub async fn automation(&self, id: AutomationId) -> Result<Option<StoredAutomation>> {
        let sql = "SELECT * FROM automations WHERE id = ?";
        self.read(move |db| db.prepare_cached(sql)?.query_row([id.0], automation).optional()).await
    }

    /// Returns the schedules that are due, oldest first, and the time when the next one is.
    pub async fn due_automations(&self, now: Timestamp) -> Result<(Vec<AutomationId>, Option<Timestamp>)> {
        self.due("automations", "next_at", now, AutomationId).await
    }

    /// Adds or replaces automations. The receipt of a request that adds one is stored in the same transaction.
    pub async fn save_automations(&self, all: Vec<StoredAutomation>, receipt: Option<Receipt>) -> Result<()> {
        self.rearrange(move |db| {
            for StoredAutomation { id, form, secret, next_at } in all {
                let sql = "INSERT INTO automations VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET form = ?2, secret = ?3, next_at = ?4";
                db.execute(sql, params![id.0, to_json(&form)?, secret.as_ref().map(to_json).transpose()?, millis(next_at)])?;
                receipt.iter().try_for_each(|receipt| crate::receipts::record(db, &id.0, receipt))?;
            }
            Ok(Ok(()))
        })
        .await
    }

    /// Removes an automation, but keeps the threads that it started.
    pub async fn remove_automation(&self, id: AutomationId) -> Result<()> {
        self.rearrange(move |db| {
            db.execute("DELETE FROM occurrences WHERE automation = ?", [&id.0])?;
            db.execute("DELETE FROM signatures WHERE automation = ?", [&id.0])?;
            db.execute("DELETE FROM answered_requests WHERE owner = ?", [&id.0])?;
            db.execute("DELETE FROM automations WHERE id = ?", [&id.0]).map(|_| Ok(()))
        })
        .await
    }

    pub async fn skip_occurrence(&self, id: AutomationId, firing: Firing) -> Result<()> {
        self.rearrange(move |db| record(db, &id, &firing, Timestamp::now(), None).map(Ok)).await
    }

    /// Lists an automation's occurrences, newest first.
    pub async fn occurrences(&self, id: AutomationId, most: u32) -> Result<Vec<Occurrence>> {
        let sql = format!("{OCCURRENCES} ORDER BY at DESC, occurrences.number DESC LIMIT ?2");
        self.read(move |db| db.prepare_cached(&sql)?.query_map(params![id.0, most], occurrence)?.collect()).await
    }

    /// Returns true if a run that the automation started is running, sleeping or waiting for a sign-in. A sign-in
    /// counts because every run that had piled up would continue at once after it. A run that waits for another
    /// decision doesn't count, and nor does the user's own later run in the same thread.
    pub async fn is_under_way(&self, id: AutomationId) -> Result<bool> {
        let sql = "SELECT 1 FROM occurrences WHERE +automation = ? AND outcome IS NULL AND thread IN (
            SELECT id FROM threads WHERE active AND status != 'waiting'
            UNION ALL SELECT id FROM threads WHERE needs_model AND status != 'waiting'
            UNION ALL SELECT id FROM threads WHERE wake_at IS NOT NULL AND status != 'waiting'
            UNION ALL SELECT approvals.thread FROM approvals JOIN entries ON seq = opened_seq
                WHERE open AND event ->> '$.approval.sign_in' IS NOT NULL)";
        self.read(move |db| db.prepare_cached(sql)?.exists([id.0])).await
    }

    /// Finds the thread of an earlier delivery with this id or signature, and its run's status if that is still known.
    pub async fn delivered(
        &self,
        id: AutomationId,
        delivery: Option<Digest>,
        signature: Option<Digest>,
    ) -> Result<Option<(ThreadId, Option<Status>)>> {
        let sql = "SELECT first.thread, coalesce(outcome, status) FROM (
            SELECT thread FROM occurrences WHERE automation = ?1 AND delivery = ?2
            UNION ALL SELECT thread FROM signatures WHERE automation = ?1 AND signature = ?3
        ) AS first LEFT JOIN occurrences USING (thread) LEFT JOIN threads ON threads.id = first.thread";
        let values = (id.0, delivery.map(|it| it.0), signature.map(|it| it.0));
        let found = |row: &Row<'_>| Ok((ThreadId(row.get(0)?), status_at(row, 1)?));
        self.read(move |db| db.prepare_cached(sql)?.query_row(values, found).optional()).await
    }
}

pub fn record(
    db: &Connection,
    id: &AutomationId,
    it: &Firing,
    at: Timestamp,
    thread: Option<&ThreadId>,
) -> rusqlite::Result<()> {
    let oldest = (at - limits::OCCURRENCE_KEPT).as_millisecond();
    db.prepare_cached("DELETE FROM occurrences WHERE automation = ? AND at < ?")?.execute(params![id.0, oldest])?;
    let (due, delivery) = match *it {
        Firing::Schedule { due, next } | Firing::CatchUp { due, next } => {
            db.execute("UPDATE automations SET next_at = ? WHERE id = ?", params![millis(next), id.0])?;
            (Some(due), None)
        }
        Firing::Webhook { delivery, signature } => {
            if let Some((signature, thread)) = signature.zip(thread) {
                db.execute("INSERT OR IGNORE INTO signatures VALUES (?, ?, ?)", params![id.0, signature.0, thread.0])?;
            }
            (None, delivery.map(|it| it.0))
        }
        Firing::Manual => (None, None),
    };
    let row = params![id.0, at.as_millisecond(), to_json(&it.cause())?, millis(due), delivery, thread.map(|it| &it.0)];
    db.prepare_cached("INSERT INTO occurrences VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)")?.execute(row).map(drop)
}

fn millis(time: Option<Timestamp>) -> Option<i64> {
    time.map(Timestamp::as_millisecond)
}

fn automation(row: &Row<'_>) -> rusqlite::Result<StoredAutomation> {
    Ok(StoredAutomation {
        id: AutomationId(row.get("id")?),
        form: json_at(row, "form")?,
        secret: json_at(row, "secret")?,
        next_at: row.get::<_, Option<i64>>("next_at")?.map(timestamp).transpose()?,
    })
}

fn occurrence(row: &Row<'_>) -> rusqlite::Result<Occurrence> {
    Ok(Occurrence {
        at: timestamp(row.get(0)?)?,
        cause: json_at(row, 1)?,
        due: row.get::<_, Option<i64>>(2)?.map(timestamp).transpose()?,
        thread: row.get::<_, Option<String>>(3)?.map(ThreadId),
        status: status_at(row, 4)?,
        erased: row.get(5)?,
    })
}

fn status_at(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<Status>> {
    row.get_ref(column)?.as_str_or_null()?.map(|status| from_json(&format!("{status:?}"))).transpose()
}
