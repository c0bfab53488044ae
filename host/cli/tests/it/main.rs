//! The real binary, with real guests and SQLite. Only the model is scripted.

mod access;
mod agent;
mod api;
mod approvals;
mod asking;
mod authoring;
mod browser;
mod bundled;
mod crashes;
mod files;
mod filing;
mod guests;
mod harness;
mod installing;
mod network;
mod patterns;
mod providers;
mod reflection;
mod scripts;
mod search;
mod secrets;
mod skills;
mod terminal;
mod tidy;
mod tutorial;
mod undo;
