//! A component, and the manifest in its custom section.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use calzone_core::limits::{self, Size};
use calzone_core::{Code, Digest, Error, Manifest, Result, text};
use serde::de::DeserializeOwned;
use wasm_encoder::{ComponentSection, CustomSection};
use wasmparser::{BinaryReader, Parser, Payload};

use crate::archive;

pub const MANIFEST_FILE: &str = "calzone.toml";
/// What `plugin build` leaves in a project.
pub const COMPONENT_FILE: &str = "component.wasm";
const SECTION: &str = "calzone:manifest";
const PREAMBLE: usize = 8;

pub struct Package {
    /// The manifest's, or else that of the file or repository.
    pub id: String,
    pub bytes: Vec<u8>,
    pub manifest: Option<Manifest>,
    /// Of `bytes` first, and then of what they came in. A user may know it by any of them.
    pub digests: Vec<Digest>,
}

impl Package {
    /// From a component or a ZIP, whatever `name` ends in.
    pub(crate) fn from_file(name: &str, bytes: Vec<u8>) -> Result<Self> {
        if !bytes.starts_with(b"PK") {
            return Self::new(name, bytes, None);
        }
        let mut package = archive::unpack(&bytes)?;
        package.digests.push(Digest::of(bytes));
        Ok(package)
    }

    pub(crate) fn from_folder(folder: &Path) -> Result<Self> {
        let entries = folder
            .read_dir()
            .map_err(|error| Code::Invalid.because(format!("{} can't be read: {error}.", folder.display())))?;
        let names: Vec<String> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let name = choose_component(&names)?;
        let manifest = names
            .iter()
            .any(|it| it == MANIFEST_FILE)
            .then(|| read_file(&folder.join(MANIFEST_FILE), limits::MANIFEST));
        Self::new(name, read_file(&folder.join(name), limits::COMPONENT)?, manifest.transpose()?.as_deref())
    }

    /// A manifest from beside the component takes the place of one inside it.
    pub(crate) fn new(name: &str, mut bytes: Vec<u8>, beside: Option<&[u8]>) -> Result<Self> {
        let name = text::line(name, 200);
        if bytes.len() > limits::COMPONENT.bytes() {
            return Err(too_large(&name, limits::COMPONENT));
        }
        let inside = manifest_sections(&name, &bytes)?;
        if inside.len() > 1 {
            return Err(Code::Invalid
                .because(format!("{name} holds more than one manifest."))
                .hint("Build and pack it again."));
        }
        let manifest = match (beside, inside.first()) {
            (Some(toml), _) => {
                let manifest = from_toml::<Manifest>(MANIFEST_FILE, toml)?.checked()?;
                inside.iter().for_each(|(whole, _)| drop(bytes.drain(whole.clone())));
                let json = serde_json::to_string(&manifest).map_err(Error::internal)?;
                CustomSection { name: SECTION.into(), data: json.as_bytes().into() }.append_to_component(&mut bytes);
                Some(Manifest::parse(&json)?)
            }
            (None, inside) => inside.map(|(_, json)| Manifest::parse(json)).transpose()?,
        };
        let id = manifest.as_ref().map_or_else(|| name.trim_end_matches(".wasm").to_owned(), |it| it.id.clone());
        Ok(Self { id, digests: vec![Digest::of(&bytes)], bytes, manifest })
    }

    pub fn digest(&self) -> Digest {
        self.digests[0]
    }

    /// The names of what the component imports and exports.
    pub(crate) fn interfaces(&self) -> Result<(Vec<&str>, Vec<&str>)> {
        let (mut imports, mut exports, mut depth) = (Vec::new(), Vec::new(), 0);
        let damaged = |error| Code::Invalid.because(format!("The component is damaged: {error}."));
        for payload in Parser::new(0).parse_all(&self.bytes) {
            match payload.map_err(damaged)? {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                Payload::ComponentImportSection(section) if depth == 1 => {
                    imports.extend(section.into_iter().flatten().map(|it| it.name.name))
                }
                Payload::ComponentExportSection(section) if depth == 1 => {
                    exports.extend(section.into_iter().flatten().map(|it| it.name.name))
                }
                _ => {}
            }
        }
        Ok((imports, exports))
    }
}

/// Among the names in a folder.
pub(crate) fn choose_component(names: &[String]) -> Result<&String> {
    let components: Vec<&String> = names.iter().filter(|it| it.ends_with(".wasm") && !it.starts_with('.')).collect();
    match (components.iter().find(|it| **it == COMPONENT_FILE), &components[..]) {
        (Some(name), _) | (None, [name]) => Ok(name),
        (None, []) => {
            Err(Code::Invalid.because("It holds no .wasm file.").hint("Build it first, with: calzone plugin build"))
        }
        (None, _) => Err(Code::Invalid
            .because("It holds several .wasm files.")
            .hint(format!("Name the plugin's {COMPONENT_FILE}."))),
    }
}

/// Where each lies, and its text. Only the component's own sections count, not those of what is nested in it.
fn manifest_sections(name: &str, bytes: &[u8]) -> Result<Vec<(std::ops::Range<usize>, String)>> {
    let refused = |why: &str| Code::Invalid.because(format!("{name} {why}."));
    match bytes {
        [0, b'a', b's', b'm', _, _, 1, 0, ..] => {}
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
            let hint = "Build it for wasm32-wasip2, or wrap it with `wasm-tools component new`.";
            return Err(refused("is a core module, not a component").hint(hint));
        }
        _ => {
            return Err(
                refused("is not WebAssembly").hint("Give a .wasm component, or a ZIP or folder that holds one.")
            );
        }
    }
    let (mut reader, mut found) = (BinaryReader::new(&bytes[PREAMBLE..], PREAMBLE), Vec::new());
    let mut read = || {
        while !reader.eof() && found.len() < 2 {
            let (start, id, mut section) = (reader.original_position(), reader.read_u8()?, reader.read_reader()?);
            if id == 0 && section.read_unlimited_string()? == SECTION {
                let json = String::from_utf8_lossy(section.read_bytes(section.bytes_remaining())?);
                found.push((start..reader.original_position(), json.into_owned()));
            }
        }
        Ok(())
    };
    read().map_err(|_: wasmparser::BinaryReaderError| {
        refused("is cut short or damaged").hint("Download or build it again.")
    })?;
    Ok(found)
}

pub(crate) fn too_large(what: &str, limit: Size) -> Error {
    Code::Limit.because(format!("{what} is over the limit of {limit}."))
}

/// Blocks.
pub fn read_file(path: &Path, limit: Size) -> Result<Vec<u8>> {
    let unreadable =
        |why: &dyn std::fmt::Display| Code::Invalid.because(format!("{} can't be read: {why}.", path.display()));
    let metadata = path.metadata().map_err(|error| unreadable(&error).hint("Check the path."))?;
    if !metadata.is_file() {
        return Err(unreadable(&"it is not a file"));
    }
    let mut bytes = Vec::new();
    if metadata.len() <= limit.0 {
        File::open(path)
            .and_then(|file| file.take(limit.0 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(&error))?;
    }
    if metadata.len().max(bytes.len() as u64) <= limit.0 {
        Ok(bytes)
    } else {
        Err(too_large(&path.display().to_string(), limit))
    }
}

/// As editors save it: UTF-8 or UTF-16, with a BOM or none, and with any line ends.
pub fn from_toml<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    let (text, _, is_mangled) = encoding_rs::UTF_8.decode(bytes);
    let text = if is_mangled { encoding_rs::WINDOWS_1252.decode(bytes).0 } else { text }
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    toml::from_str(&text).map_err(|error: toml::de::Error| {
        let line = error
            .span()
            .map(|span| format!(", line {}", 1 + text.bytes().take(span.start).filter(|it| *it == b'\n').count()));
        let why = text::line(error.message(), 500);
        Code::Invalid.because(format!("{name}{}: {}.", line.unwrap_or_default(), why.trim_end_matches('.')))
    })
}
