//! Which threads hold every term, and where.

use std::collections::{HashMap, HashSet};

use calzone_core::{Event, Hit, Queue, Result, Selection, Seq, ThreadPage, ThreadRow, limits, text};
use rusqlite::Connection;

use super::{Term, parts, text_of, words};
use crate::inbox::{ROW, condition, thread_row};
use crate::journal::event_at;
use crate::{Store, snippet};

const CHARS_BEFORE: usize = 24;

impl Store {
    /// One page of the threads that hold every term, in any of their entries.
    pub async fn search(&self, within: Selection, terms: Vec<Term>, cursor: i64, most: u32) -> Result<ThreadPage> {
        self.read(move |db| {
            let found = matches(db, &terms, members(db, &within)?)?;
            let rest = &found[found.partition_point(|row| *row >= cursor)..];
            let page = &rest[..rest.len().min(most as usize)];
            let mut query = db.prepare_cached(&format!("SELECT {ROW} FROM threads WHERE number = ?"))?;
            let with_hit = |row: &i64| {
                let (seq, number) = parts(*row);
                let thread = query.query_row([number], |row| thread_row(db, row))?;
                Ok(ThreadRow { hit: hit(db, &thread, seq, &terms)?, ..thread })
            };
            Ok(ThreadPage {
                threads: page.iter().map(with_hit).collect::<rusqlite::Result<_>>()?,
                total: found.len() as u32,
                next: page.last().filter(|_| page.len() < rest.len()).map(i64::to_string),
            })
        })
        .await
    }
}

/// Threads by their numbers.
enum Members {
    Only(HashSet<i64>),
    AllBut(HashSet<i64>),
}

fn members(db: &Connection, within: &Selection) -> rusqlite::Result<Members> {
    if within.queue == Queue::All && within.folder.is_none() {
        let mut erasing = db.prepare_cached("SELECT number FROM deleted_threads WHERE number IS NOT NULL")?;
        return erasing.query_map([], |row| row.get(0))?.collect::<Result<_, _>>().map(Members::AllBut);
    }
    let mut query = db.prepare_cached(&format!("SELECT number FROM threads WHERE {}", condition(within)))?;
    let folder = within.folder.as_ref().map(|id| &id.0);
    query.query_map([folder], |row| row.get(0))?.collect::<Result<_, _>>().map(Members::Only)
}

/// For each thread that holds every term, the row at which it is first seen to, newest first.
/// All terms' rows are read side by side, so that common words reach the limit early.
fn matches(db: &Connection, terms: &[Term], members: Members) -> rusqlite::Result<Vec<i64>> {
    let prepare = |_| db.prepare_cached("SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC");
    let mut queries = terms.iter().map(prepare).collect::<Result<Vec<_>, _>>()?;
    let mut lists = Vec::new();
    for (query, term) in queries.iter_mut().zip(terms) {
        let mut rows = query.query_map([term.query()], |row| row.get::<_, i64>(0))?;
        lists.push((rows.next().transpose()?, rows));
    }
    let is_member = |thread: &i64| match &members {
        Members::Only(threads) => threads.contains(thread),
        Members::AllBut(threads) => !threads.contains(thread),
    };
    // A bit for each term that a thread has shown, and for each term how many threads have shown it.
    let (mut shown, mut holders) = (HashMap::<i64, u32>::new(), vec![0; terms.len()]);
    let (all, mut found) = ((1 << terms.len()) - 1, Vec::new());
    while found.len() < limits::SEARCH_HITS {
        let is_spent = |at: usize| lists[at].0.is_none() && holders[at] == found.len();
        let newest = (0..lists.len()).filter_map(|at| Some((lists[at].0?, at))).max();
        let Some((row, at)) = newest.filter(|_| !(0..lists.len()).any(is_spent)) else { break };
        lists[at].0 = lists[at].1.next().transpose()?;
        let (_, thread) = parts(row);
        if !is_member(&thread) {
            continue;
        }
        let bits = shown.entry(thread).or_default();
        if *bits & 1 << at == 0 {
            *bits |= 1 << at;
            holders[at] += 1;
            found.extend((*bits == all).then_some(row));
        }
    }
    Ok(found)
}

fn hit(db: &Connection, thread: &ThreadRow, seq: Seq, terms: &[Term]) -> rusqlite::Result<Option<Hit>> {
    let event = event_at(db, seq.0)?;
    let text = match event {
        Event::Opened { .. } => thread.title.clone(),
        _ => text_of(&event).unwrap_or_default(),
    };
    let around = |text: String| {
        let words = words::words(&text);
        let at = terms.iter().find_map(|term| term.find(&words))?;
        let start = text[..at.start].char_indices().nth_back(CHARS_BEFORE).map_or(0, |(start, _)| start);
        // From the start of a word.
        let start = words.iter().map(|word| word.at.start).find(|it| *it >= start).filter(|_| start > 0).unwrap_or(0);
        Some(Hit {
            seq,
            before: format!("{}{}", if start > 0 { "…" } else { "" }, spaced(&text[start..at.start])),
            text: spaced(&text[at.clone()]),
            after: spaced(text::head(&text[at.end..], snippet::CHARS)),
        })
    };
    let is_markdown = matches!(event, Event::Answer { .. } | Event::RunEnded { .. });
    Ok(is_markdown.then(|| snippet::without_marks(&text)).and_then(around).or_else(|| around(text)))
}

fn spaced(text: &str) -> String {
    text.replace(char::is_whitespace, " ")
}
