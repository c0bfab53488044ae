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
    /// How many words it asks for, which is what it costs.
    pub words: usize,
    /// A quicker query that finds some of the same rows.
    pub whole_word: Option<String>,
    /// Its last word, if that begins too many others and so is taken as a whole word.
    pub too_broad: Option<String>,
}

pub fn queries(db: &Connection, terms: &[Term]) -> rusqlite::Result<Vec<Query>> {
    let is_large = db.prepare_cached("SELECT 1 FROM search_data LIMIT 1 OFFSET ?")?.exists([PAGES_OF_A_SMALL_INDEX])?;
    let query = |term: &Term| {
        let (last, whole) = (term.last_word(), term.phrase(term.last_word()));
        let only = |too_broad| Query { text: whole.clone(), words: 1, whole_word: None, too_broad };
        let any = |text: String, words| Query { text, words, whole_word: Some(whole.clone()), too_broad: None };
        Ok(match (term.is_beginning, is_large) {
            (false, _) => only(None),
            (true, false) => any(format!("{whole} *"), limits::SEARCH_ENDINGS),
            (true, true) => match words_from(db, last)? {
                words if words.iter().all(|word| word == last) => only(None),
                words if words.len() > limits::SEARCH_ENDINGS => only(Some(last.to_owned())),
                words => any(words.iter().map(|it| term.phrase(it)).collect::<Vec<_>>().join(" OR "), words.len()),
            },
        })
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
