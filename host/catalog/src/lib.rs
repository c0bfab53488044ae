//! Where plugins come from: the binary itself, or a file that the user names.
//!
//! A [`Bundled`] guest is built from `plugins/` by this crate's build script and embedded.
//! [`read_component`] checks a file before anything tries to compile it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use calzone_core::limits::{self, Size};
use calzone_core::{Code, Description, Digest, Result};

pub struct Bundled {
    pub id: &'static str,
    pub bytes: &'static [u8],
    /// What its `describe` returns, which a test keeps true. With it, listing the skills needs no
    /// compile. Absent for the interpreter, which is no plugin.
    pub description: Option<&'static str>,
    digest: OnceLock<Digest>,
}

impl Bundled {
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of(self.bytes))
    }
}

pub static INTERPRETER: Bundled = Bundled {
    id: "js",
    bytes: include_bytes!(concat!(env!("OUT_DIR"), "/js.wasm")),
    description: None,
    digest: OnceLock::new(),
};

static TIDY: Bundled = Bundled {
    id: "tidy",
    bytes: include_bytes!(concat!(env!("OUT_DIR"), "/tidy.wasm")),
    description: Some(include_str!("../../../plugins/tidy/description.json")),
    digest: OnceLock::new(),
};

pub static BUNDLED: [&Bundled; 2] = [&TIDY, &INTERPRETER];

/// A `.wasm` file's bytes, and the plugin id that its name gives.
pub fn read_component(source: &str) -> Result<(String, Vec<u8>)> {
    let refused = |why: String| Code::Invalid.because(format!("{source} can't be installed: {why}."));
    let path = Path::new(source);
    let id = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".wasm")).filter(|_| path.is_absolute());
    let id = id.ok_or_else(|| refused("it is not the absolute path of a .wasm file".into()))?;
    if !Description::is_name(id) {
        return Err(refused(format!("a plugin's id needs {}", Description::NAME_RULE)).hint("Rename the file."));
    }
    let metadata = path.metadata().map_err(|error| refused(error.to_string()))?;
    if !metadata.is_file() {
        return Err(refused("it is not a file".into()));
    }
    if Size(metadata.len()) > limits::COMPONENT {
        return Err(refused(format!("it is over the limit of {}", limits::COMPONENT)));
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limits::COMPONENT.0).read_to_end(&mut bytes));
    read.map_err(|error| refused(error.to_string()))?;
    match bytes[..] {
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
            Err(refused("it is a core module, not a component".into()).hint("Build it for wasm32-wasip2."))
        }
        [0, b'a', b's', b'm', ..] => Ok((id.to_owned(), bytes)),
        _ => Err(refused("it is not WebAssembly".into())),
    }
}
