//! Splits text into the words that the index holds, and a typed search into terms.
//!
//! SQLite's tokenizers drop punctuation and take a run of Chinese for one word, so the text is
//! split here. Each sign and each character of a script without spaces is a word of its own, and a
//! term is the phrase of its words. That finds `C++`, `100%` and `会议` as they were typed.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// A shorter prefix matches so many words that it finds nothing in particular.
pub const SHORTEST_BEGINNING: usize = 3;
const LONGEST_WORD: usize = 64;

pub struct Word {
    pub folded: String,
    /// The word's byte range in the original text.
    pub at: Range<usize>,
}

pub fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::<Word>::new();
    let mut open = false;
    let mut letters = text.char_indices();
    while let Some((start, original)) = letters.next() {
        // Most text is ASCII words, which are several times faster to take in one piece.
        if original.is_ascii_alphanumeric() && !open {
            let length = text[start..].bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphanumeric).count();
            words.push(Word { folded: text[start..start + length].to_ascii_lowercase(), at: start..start + length });
            letters.by_ref().take(length - 1).for_each(drop);
            open = true;
            continue;
        }
        let end = start + original.len_utf8();
        let mut take = |it: char| {
            let joins = it.is_alphanumeric() && !stands_alone(it);
            match words.last_mut() {
                Some(word) if is_ignored(it) => word.at.end = end,
                Some(word) if open && (joins || is_combining_mark(it)) => {
                    word.folded.extend((word.folded.len() < LONGEST_WORD).then_some(it));
                    word.at.end = end;
                }
                // This keeps the voicing marks of kana, and the vowels of Thai, with their letter.
                Some(word) if is_combining_mark(it) && word.at.end >= start => {
                    word.folded.push(it);
                    word.at.end = end;
                }
                _ if it.is_whitespace() || it.is_control() || is_ignored(it) || is_markup(it) => open = false,
                _ => {
                    open = joins;
                    words.push(Word { folded: as_word_character(it).into(), at: start..end });
                }
            }
        };
        match original {
            ascii if ascii.is_ascii() => take(ascii.to_ascii_lowercase()),
            other => fold(other).chars().for_each(take),
        }
    }
    words
}

/// Lowercases and decomposes a letter, and replaces typographic signs with those on a keyboard.
fn fold(letter: char) -> String {
    let lower: String = [letter].into_iter().nfkd().flat_map(char::to_lowercase).collect();
    let plain = match &*lower {
        "ß" => "ss",
        "æ" => "ae",
        "œ" => "oe",
        "ø" => "o",
        "ł" => "l",
        "đ" => "d",
        "ı" => "i",
        "ς" => "σ",
        "‘" | "’" => "'",
        "“" | "”" | "„" => "\"",
        "‐" | "–" | "—" | "−" => "-",
        _ => return lower,
    };
    plain.to_owned()
}

fn is_combining_mark(it: char) -> bool {
    !it.is_ascii() && unicode_normalization::char::is_combining_mark(it)
}

/// Matches accents, Hebrew and Arabic vowel points, and zero-width characters.
fn is_ignored(it: char) -> bool {
    matches!(it, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
        || (is_combining_mark(it) && matches!(it, '\u{300}'..='\u{6ff}'))
}

/// Matches Markdown's marks. The reader doesn't see them, so they must not count as words within a phrase.
fn is_markup(it: char) -> bool {
    matches!(it, '*' | '`' | '\\')
}

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
fn stands_alone(it: char) -> bool {
    matches!(it, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(it, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// To the `ascii` tokenizer an ASCII sign is a space, so it is stored as its full-width twin.
fn as_word_character(it: char) -> char {
    let twin = char::from_u32(u32::from(it) + 0xfee0).filter(|_| it.is_ascii_punctuation());
    twin.unwrap_or(it)
}

pub fn indexed(text: &str) -> String {
    words(text).iter().fold(String::new(), |all, word| all + &word.folded + " ")
}

/// Words that must follow each other.
pub struct Term {
    words: Vec<String>,
    /// Whether the last word also matches as a prefix.
    pub(super) is_beginning: bool,
}

impl Term {
    /// Splits a search into terms at spaces, except within quotes.
    pub fn parse(typed: &str) -> Vec<Self> {
        let mut terms = Vec::new();
        for (at, part) in typed.split(['"', '“', '”']).enumerate() {
            match at % 2 {
                0 => {
                    terms.extend(part.split_whitespace().filter_map(|it| Self::new(without_end_punctuation(it), true)))
                }
                _ => terms.extend(Self::new(part, false)),
            }
        }
        if terms.is_empty() {
            terms.extend(Self::new(typed, false));
        }
        terms
    }

    fn new(text: &str, may_go_on: bool) -> Option<Self> {
        let words: Vec<String> = words(text).into_iter().map(|word| word.folded).collect();
        let is_beginning = words.last()?.chars().count() >= SHORTEST_BEGINNING && may_go_on;
        Some(Self { words, is_beginning })
    }

    pub(super) fn last_word(&self) -> &str {
        &self.words[self.words.len() - 1]
    }

    /// Writes the term for FTS5, with `last` as its last word. No word holds an ASCII sign, so none can end the quotes.
    pub(super) fn phrase(&self, last: &str) -> String {
        format!("\"{} {last}\"", self.words[..self.words.len() - 1].join(" "))
    }

    /// Returns the byte range of the term's first match.
    pub fn find(&self, text: &[Word]) -> Option<Range<usize>> {
        let last = self.words.len() - 1;
        let fits = |(at, word): (usize, &Word)| match self.is_beginning && at == last {
            true => word.folded.starts_with(&self.words[at]),
            false => word.folded == self.words[at],
        };
        let found = text.windows(last + 1).find(|run| run.iter().enumerate().all(fits))?;
        Some(found[0].at.start..found[last].at.end)
    }
}

/// Strips trailing punctuation, since whoever types `milk?` means `milk`.
fn without_end_punctuation(term: &str) -> &str {
    let bare = term.trim_end_matches(['.', ',', ';', ':', '!', '?', '。', '，', '！', '？']);
    if bare.is_empty() { term } else { bare }
}
