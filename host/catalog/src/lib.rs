//! Where plugins come from, and what their authors hand on.
//!
//! A [`Package`] is one component with its manifest inside. [`fetch`] makes one from a [`Source`]:
//! a file, a folder, a ZIP, a URL or an OCI reference. Nothing is ever unpacked to the disk, and
//! nothing here runs or compiles a component. A [`Bundled`] guest is built from `plugins/` by this
//! crate's build script and embedded, as is what [`project`] starts a new plugin with.

mod archive;
mod bundled;
mod download;
mod package;
pub mod project;
mod registry;
mod source;

pub use bundled::{BUNDLED, Bundled, INTERPRETER};
pub use package::{COMPONENT_FILE, MANIFEST_FILE, Package, from_toml, read_file};
pub use registry::push;
pub use source::{Progress, Source, fetch};
