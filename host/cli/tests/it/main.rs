//! The real binary, with real guests and SQLite. Only the model is scripted.

mod agent;
mod api;
mod approvals;
mod browser;
mod crashes;
mod files;
mod filing;
mod guests;
mod harness;
mod providers;
mod scripts;
mod search;
mod skills;
mod terminal;
mod tidy;
