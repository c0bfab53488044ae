//! The rules of the file tree, as tables.

mod environment;
mod patterns;
