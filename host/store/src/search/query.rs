//! A term as a query that FTS5 can answer a row at a time.
//!
//! For `word*`, FTS5 first merges the rows of every such word. In a large index that takes up to
//! half a second, so there the words are looked up and asked for by name.

use calzone_core::limits;
use rusqlite::{Connection, OptionalExtension};

use super::Term;

/// About a million words.
const PAGES_OF_A_SMALL_INDEX: u32 = 1000;

pub struct Query {
    pub text: String,
    /// Its last word, if that begins too many others and so is taken as a whole word.
    pub too_broad: Option<String>,
}

pub fn queries(db: &Connection, terms: &[Term]) -> rusqlite::Result<Vec<Query>> {
    let is_large = db.prepare_cached("SELECT 1 FROM search_data LIMIT 1 OFFSET ?")?.exists([PAGES_OF_A_SMALL_INDEX])?;
    let query = |term: &Term| {
        let (last, whole) = (term.last_word(), term.phrase(term.last_word()));
        let (text, too_broad) = match (term.is_beginning, is_large) {
            (false, _) => (whole, None),
            (true, false) => (format!("{whole} *"), None),
            (true, true) => match words_from(db, last)? {
                words if words.is_empty() => (whole, None),
                words if words.len() > limits::SEARCH_ENDINGS => (whole, Some(last.to_owned())),
                words => (words.iter().map(|word| term.phrase(word)).collect::<Vec<_>>().join(" OR "), None),
            },
        };
        Ok(Query { text, too_broad })
    };
    terms.iter().map(query).collect()
}

/// The index's words that start so, up to one more than the limit.
fn words_from(db: &Connection, beginning: &str) -> rusqlite::Result<Vec<String>> {
    // With `>`, SQLite would walk through every use of the word before.
    let mut next = db.prepare_cached("SELECT term FROM search_words WHERE term >= ? LIMIT 1")?;
    let (mut words, mut from) = (Vec::new(), beginning.to_owned());
    while words.len() <= limits::SEARCH_ENDINGS {
        let word: Option<String> = next.query_row([&from], |row| row.get(0)).optional()?;
        let Some(word) = word.filter(|word| word.starts_with(beginning)) else { break };
        from = format!("{word}\u{1}");
        words.push(word);
    }
    Ok(words)
}
