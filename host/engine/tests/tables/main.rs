//! The fold of a journal and the gate's rules, as tables, and the gate's sequence with a tool of the test's own.
//! No server or guest is started.

mod asking;
mod fold;
mod needs;
mod sequence;
#[path = "../../../registry/tests/tables/setup.rs"]
mod setup;
