//! Which threads hold every term, reading as little of the index as will do.
//!
//! The terms' rows are read side by side from the newest, so common words fill a page early. A rare
//! word never would, but it names the few stretches of the journal that are worth reading.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use calzone_core::{Queue, Selection, Seq};
use rusqlite::{Connection, params};

use super::query::Query;
use super::{parts, row_id};
use crate::inbox::condition;

const ROWS: &str = "SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC";
const ROWS_OF_A_RARE_TERM: usize = 250;

/// For each such thread, the row at which it is first seen to, newest first. It stops once it has `enough`.
pub fn matches(
    db: &Connection,
    queries: &[Query],
    within: &Selection,
    enough: impl Fn(&[i64]) -> bool,
) -> rusqlite::Result<Vec<i64>> {
    let is_member = members(db, within)?;
    let mut statements = queries.iter().map(|_| db.prepare_cached(ROWS)).collect::<Result<Vec<_>, _>>()?;
    // A bit for each term that a thread has shown.
    let (mut shown, all, mut found) = (HashMap::<i64, u32>::new(), (1 << queries.len()) - 1, Vec::new());
    for stretch in stretches(db, queries)? {
        let mut lists = Vec::new();
        for (statement, query) in statements.iter_mut().zip(queries) {
            let mut rows = statement.query_map(params![query.text, stretch.start(), stretch.end()], |it| it.get(0))?;
            lists.push((rows.next().transpose()?, rows));
        }
        while let Some((row, at)) = (0..lists.len()).filter_map(|at| Some((lists[at].0?, at))).max() {
            lists[at].0 = lists[at].1.next().transpose()?;
            let (_, thread) = parts(row);
            let Some(bits) = is_member(thread).then(|| shown.entry(thread).or_default()) else { continue };
            if std::mem::replace(bits, *bits | 1 << at) != all && *bits == all {
                found.push(row);
                if enough(&found) {
                    return Ok(found);
                }
            }
        }
    }
    Ok(found)
}

/// Tells by a thread's number whether it is in the selection.
fn members(db: &Connection, within: &Selection) -> rusqlite::Result<impl Fn(i64) -> bool> {
    let is_everything = within.queue == Queue::All && within.folder.is_none();
    let sql = match is_everything {
        true => "SELECT number FROM deleted_threads WHERE number IS NOT NULL AND ? IS NULL".to_owned(),
        false => format!("SELECT number FROM threads WHERE {}", condition(within)),
    };
    let folder = within.folder.as_ref().map(|id| &id.0);
    let mut listed: Vec<i64> =
        db.prepare_cached(&sql)?.query_map([folder], |it| it.get(0))?.collect::<Result<_, _>>()?;
    listed.sort_unstable();
    Ok(move |thread| listed.binary_search(&thread).is_ok() != is_everything)
}

/// Ranges of rows, newest first, outside which no thread that holds every term has an entry.
fn stretches(db: &Connection, queries: &[Query]) -> rusqlite::Result<Vec<RangeInclusive<i64>>> {
    let mut candidates: Option<BTreeSet<i64>> = None;
    for query in queries.iter().filter(|_| queries.len() > 1) {
        let mut statement = db.prepare_cached(ROWS)?;
        let threads = statement.query_map(params![query.text, 0, i64::MAX], |it| Ok(parts(it.get(0)?).1))?;
        let threads = threads.take(ROWS_OF_A_RARE_TERM + 1).collect::<Result<Vec<_>, _>>()?;
        if threads.len() <= ROWS_OF_A_RARE_TERM {
            let is_left = |thread: &i64| candidates.as_ref().is_none_or(|so_far| so_far.contains(thread));
            candidates = Some(threads.into_iter().filter(is_left).collect());
        }
    }
    let Some(candidates) = candidates else { return Ok(vec![0..=i64::MAX]) };
    let mut span = db.prepare_cached(
        "SELECT (SELECT max(seq) FROM entries WHERE thread = id), (SELECT min(seq) FROM entries WHERE thread = id)
         FROM threads WHERE number = ?",
    )?;
    let mut spans = Vec::<(i64, i64)>::new();
    for thread in candidates {
        spans.extend(span.query_map([thread], |it| Ok((it.get(0)?, it.get(1)?)))?.next().transpose()?);
    }
    spans.sort_unstable_by(|a, b| b.cmp(a));
    // One that overlaps the span before it becomes part of that.
    spans.dedup_by(|(last, first), (_, joined)| {
        let overlaps = *last >= *joined;
        *joined = if overlaps { (*first).min(*joined) } else { *joined };
        overlaps
    });
    Ok(spans.into_iter().map(|(last, first)| row_id(Seq(first), 0)..=row_id(Seq(last + 1), 0) - 1).collect())
}
