//! The rules of who may do what, as tables. No server, guest or process is started.

mod access;
mod history;
mod plugin_grants;
mod servers;
mod setup;
mod skills;
mod switches;
