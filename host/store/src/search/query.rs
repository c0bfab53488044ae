//! Turns a term into a query that FTS5 can answer a row at a time.
//!
//! For `word*`, FTS5 first merges the rows of every such word. In a large index that takes up to
//! half a second, so there the words are looked up and asked for by name.

use calzone_core::limits;
use rusqlite::{Connection, OptionalExtension, params};

use super::words::SHORTEST_BEGINNING;
use super::{Term, split_row_id};

/// An index of this many pages holds about a million words.
const PAGES_OF_A_SMALL_INDEX: u32 = 1000;
/// How many of a term's newest rows its frequency is judged by.
pub const SAMPLE: usize = 300;
/// A term is common if it is in more than one of this many entries.
const ENTRIES_PER_COMMON_ROW: i64 = 10;

pub struct Query {
    pub text: String,
    /// How many words the query asks for, which determines its cost.
    pub words: usize,
    /// A quicker query that finds some of the same rows.
    pub whole_word: Option<String>,
    /// The term's last word, if too many other words start with it and so it is matched only as a whole word.
    pub too_broad: Option<String>,
}

pub fn queries(db: &Connection, terms: &[Term]) -> rusqlite::Result<Vec<Query>> {
    let is_large = db.prepare_cached("SELECT 1 FROM search_data LIMIT 1 OFFSET ?")?.exists([PAGES_OF_A_SMALL_INDEX])?;
    let query = |term: &Term| {
        let last = term.last_word();
        let whole = term.phrase(last);
        let only = |too_broad| Query { text: whole.clone(), words: 1, whole_word: None, too_broad };
        let any = |text: String, words| Query { text, words, whole_word: Some(whole.clone()), too_broad: None };
        Ok(match (term.is_beginning, is_large) {
            (false, _) => only(None),
            (true, false) => any(format!("{whole} *"), limits::SEARCH_ENDINGS),
            // Whoever types `the` doesn't mean `theory`.
            (true, true)
                if last.len() == SHORTEST_BEGINNING && is_common(&newest_rows(db, &whole, i64::MAX, SAMPLE)?) =>
            {
                only(None)
            }
            (true, true) => match words_from(db, last)? {
                words if words.iter().all(|word| word == last) => only(None),
                words if words.len() > limits::SEARCH_ENDINGS => only(Some(last.to_owned())),
                words => any(words.iter().map(|it| term.phrase(it)).collect::<Vec<_>>().join(" OR "), words.len()),
            },
        })
    };
    terms.iter().map(query).collect()
}

/// Lists the indexed words that start with `beginning`, up to one more than the limit.
fn words_from(db: &Connection, beginning: &str) -> rusqlite::Result<Vec<String>> {
    // With `>`, SQLite would walk through every use of the word before.
    let mut next = db.prepare_cached("SELECT term FROM search_words WHERE term >= ? LIMIT 1")?;
    let mut words = Vec::new();
    let mut from = beginning.to_owned();
    while words.len() <= limits::SEARCH_ENDINGS {
        let word: Option<String> = next.query_row([&from], |row| row.get(0)).optional()?;
        let Some(word) = word.filter(|word| word.starts_with(beginning)) else { break };
        from = format!("{word}\u{1}");
        words.push(word);
    }
    Ok(words)
}

pub fn newest_rows(db: &Connection, query: &str, before: i64, most: usize) -> rusqlite::Result<Vec<i64>> {
    let sql = "SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC";
    db.prepare_cached(sql)?.query_map(params![query, before], |it| it.get(0))?.take(most).collect()
}

pub fn is_common(sample: &[i64]) -> bool {
    let seq = |at: usize| split_row_id(sample[at]).0.0;
    sample.len() == SAMPLE && seq(0) - seq(SAMPLE - 1) < SAMPLE as i64 * ENTRIES_PER_COMMON_ROW
}
