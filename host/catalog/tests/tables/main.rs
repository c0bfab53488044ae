//! How plugins, skills and MCP configs are read, as tables.

mod bundles;
mod servers;
mod skills;
