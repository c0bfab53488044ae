//! The rules of the vocabulary, as tables.

mod encoding;
mod formats;
mod remedies;
