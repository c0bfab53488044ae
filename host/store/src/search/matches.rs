//! Finds the threads that hold every term, reading as little of the index as possible.
//!
//! The rarest term names the candidates, newest first. A term that nearly every thread holds is looked
//! up where a candidate's entries lie. Any other has few enough rows to be read through.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use calzone_core::{Queue, Selection, Seq};
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::query::{Query, SAMPLE, is_common, newest_rows};
use super::{row_id, split_row_id};
use crate::inbox::condition;

/// After this many failed look-ups, a term is not so common after all and is read through. Each of its words counts.
const MISSES_BEFORE_READING: usize = 150;

/// Returns each matching thread's newest row for the rarest term, newest first. Stops once it has `enough`.
pub fn matches(
    db: &Connection,
    queries: &[Query],
    within: &Selection,
    enough: impl Fn(&[i64]) -> bool,
) -> Result<Vec<i64>> {
    let mut samples =
        queries.iter().map(|it| Ok((newest_rows(db, &it.text, i64::MAX, SAMPLE)?, it))).collect::<Result<Vec<_>>>()?;
    samples.sort_by_key(|(rows, _)| (rows.len(), rows.last().copied()));
    let mut samples = samples.into_iter();
    let Some((mut rows, rarest)) = samples.next() else { return Ok(Vec::new()) };
    let mut others: Vec<TermThreads<'_>> = samples.map(|(rows, query)| TermThreads::new(query, &rows)).collect();
    let is_member = members(db, within)?;
    let mut tried = HashSet::new();
    let mut found = Vec::new();
    let mut asked = SAMPLE;
    loop {
        'rows: for &row in &rows {
            let (_, thread) = split_row_id(row);
            if !is_member(thread) || !tried.insert(thread) {
                continue;
            }
            for term_threads in &mut others {
                if !term_threads.include(db, thread)? {
                    continue 'rows;
                }
            }
            found.push(row);
            if enough(&found) {
                return Ok(found);
            }
        }
        let Some(last) = rows.get(asked - 1) else { return Ok(found) };
        asked *= 8;
        rows = newest_rows(db, &rarest.text, *last, asked)?;
    }
}

/// Returns a test of whether the thread with a given number is in the selection.
fn members(db: &Connection, within: &Selection) -> Result<impl Fn(i64) -> bool> {
    let is_everything = within.queue == Queue::All && within.folder.is_none();
    let sql = match is_everything {
        true => "SELECT number FROM deleted_threads WHERE number IS NOT NULL AND ? IS NULL
            UNION ALL SELECT number FROM threads WHERE listed = 2"
            .to_owned(),
        false => format!("SELECT number FROM threads WHERE {}", condition(within)),
    };
    let folder = within.folder.as_ref().map(|id| &id.0);
    let mut listed: Vec<i64> = db.prepare_cached(&sql)?.query_map([folder], |it| it.get(0))?.collect::<Result<_>>()?;
    listed.sort_unstable();
    Ok(move |thread| listed.binary_search(&thread).is_ok() != is_everything)
}

/// The threads that hold one term, as far as they are known.
struct TermThreads<'a> {
    query: &'a Query,
    known: HashSet<i64>,
    /// Whether `known` has every thread that holds the term.
    is_complete: bool,
    misses_left: usize,
}

impl<'a> TermThreads<'a> {
    fn new(query: &'a Query, sample: &[i64]) -> Self {
        let misses_left = if is_common(sample) { MISSES_BEFORE_READING / query.words } else { 0 };
        let known = sample.iter().map(|row| split_row_id(*row).1).collect();
        Self { query, known, is_complete: sample.len() < SAMPLE, misses_left }
    }

    fn include(&mut self, db: &Connection, thread: i64) -> Result<bool> {
        if self.is_complete || self.known.contains(&thread) {
            return Ok(self.known.contains(&thread));
        }
        if self.misses_left == 0 {
            any_thread(db, &self.query.text, &(0..=i64::MAX), |it| {
                self.known.insert(it);
                false
            })?;
            self.is_complete = true;
            return Ok(self.known.contains(&thread));
        }
        let Some(rows) = rows_of(db, thread)? else { return Ok(false) };
        for query in self.query.whole_word.iter().chain([&self.query.text]) {
            if any_thread(db, query, &rows, |it| it == thread)? {
                return Ok(true);
            }
        }
        self.misses_left -= 1;
        Ok(false)
    }
}

/// Returns the range of row ids that contains all of a thread's rows.
fn rows_of(db: &Connection, thread: i64) -> Result<Option<RangeInclusive<i64>>> {
    let sql =
        "SELECT (SELECT min(seq) FROM entries WHERE thread = id), (SELECT max(seq) FROM entries WHERE thread = id)
               FROM threads WHERE number = ?";
    let range = |row: &Row<'_>| Ok(row_id(Seq(row.get(0)?), thread)..=row_id(Seq(row.get(1)?), thread));
    db.prepare_cached(sql)?.query_row([thread], range).optional()
}

/// Tests the threads of the matching rows, oldest first, since FTS5 seeks several times faster in that direction.
fn any_thread(
    db: &Connection,
    query: &str,
    rows: &RangeInclusive<i64>,
    mut is_it: impl FnMut(i64) -> bool,
) -> Result<bool> {
    let mut statement = db.prepare_cached("SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ?")?;
    for row in statement.query_map(params![query, rows.start(), rows.end()], |it| it.get(0))? {
        if is_it(split_row_id(row?).1) {
            return Ok(true);
        }
    }
    Ok(false)
}
