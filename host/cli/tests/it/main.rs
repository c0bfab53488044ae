//! The real binary, with real guests and SQLite. Only the model is scripted.

mod agent;
mod api;
mod approvals;
mod crashes;
mod files;
mod guests;
mod harness;
mod providers;
mod scripts;
mod skills;
mod terminal;
mod tidy;
