//! The rules of the vocabulary, as tables.

mod budgets;
mod encoding;
mod formats;
mod hosts;
mod manifests;
mod reach;
mod remedies;
mod schemas;
