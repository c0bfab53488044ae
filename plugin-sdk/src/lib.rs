//! Write Calzone tools and skills in Rust.
//!
//! A [`Plugin`] lists what a component holds, and [`export_plugin!`] makes the crate that
//! component. A [`Tool`] is one step, which reaches granted folders through plain `std::fs`.
//! A [`Skill`] is a workflow: it has no files of its own and asks for every effect through its
//! [`Context`]. The host replays a skill after a pause or a restart, so a skill must make the same
//! calls when it is given the same results. Its clock and random numbers already repeat.
//!
//! ```ignore
//! #[derive(Deserialize, JsonSchema)]
//! struct Text { path: String }
//!
//! fn word_count(text: Text) -> Result<usize> {
//!     Ok(std::fs::read_to_string(text.path)?.split_whitespace().count())
//! }
//!
//! export_plugin!(Plugin::new().tool(
//!     Tool::new("word_count", "Counts the words in a text file.", word_count).files(Files::Read)
//! ));
//! ```
//!
//! Build it as a `cdylib` for `wasm32-wasip2`.
#![deny(missing_docs)]

#[doc(hidden)]
pub mod bindings;
mod context;
mod error;
mod plugin;

pub use bindings::calls::Setting;
pub use bindings::types::{FailureKind, File};
pub use context::Context;
pub use error::{Error, Result};
pub use plugin::{Files, Plugin, Reply, Skill, Tool, WithFiles};

/// Adds a line to the log of the running call.
pub fn log(line: impl AsRef<str>) {
    bindings::calls::log(line.as_ref());
}

/// Makes this crate a component that holds the given [`Plugin`].
#[macro_export]
macro_rules! export_plugin {
    ($plugin:expr) => {
        const _: () = {
            use $crate::bindings::plugin_world::exports::calzone::plugin::plugin::Guest;
            use $crate::bindings::types::{Failure, Output};

            struct Component;

            impl Guest for Component {
                fn describe() -> String {
                    $crate::Plugin::describe(&$plugin)
                }

                fn call_tool(name: String, arguments: String) -> ::core::result::Result<Output, Failure> {
                    $crate::Plugin::call_tool(&$plugin, &name, &arguments).map_err(Failure::from)
                }

                fn run_skill(name: String, input: String) -> ::core::result::Result<Output, Failure> {
                    $crate::Plugin::run_skill(&$plugin, &name, &input).map_err(Failure::from)
                }
            }

            $crate::bindings::plugin_world::export_plugin_world!(
                Component with_types_in $crate::bindings::plugin_world
            );
        };
    };
}
