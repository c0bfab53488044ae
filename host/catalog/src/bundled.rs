//! What is built into the binary.

use calzone_core::Digest;
use include_dir::{Dir, File, include_dir};

use crate::Contents;
use crate::servers::{self, SERVERS_FILE, ServerEntry};
use crate::shelf::{Found, SKILL_FILE};

/// `skills/`, with the manual copied into the guide's folder.
static SKILLS: Dir<'_> = include_dir!("$OUT_DIR/skills");

pub struct Bundled {
    pub id: &'static str,
    pub bytes: &'static [u8],
    pub digest: Digest,
    /// Its manifest as TOML, and what its `describe` returns, which a test keeps true. With these,
    /// listing the tools needs no compile. Absent for the interpreter, which is no plugin.
    pub plugin: Option<(&'static str, &'static str)>,
}

macro_rules! guest {
    ($id:literal, $plugin:expr) => {
        Bundled {
            id: $id,
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/", $id, ".wasm")),
            digest: Digest(*include_bytes!(concat!(env!("OUT_DIR"), "/", $id, ".sha256"))),
            plugin: $plugin,
        }
    };
    ($id:literal) => {
        guest!(
            $id,
            Some((
                include_str!(concat!("../../../plugins/", $id, "/calzone.toml")),
                include_str!(concat!("../../../plugins/", $id, "/description.json")),
            ))
        )
    };
}

pub static INTERPRETER: Bundled = guest!("js", None);
pub static BUNDLED: [&Bundled; 4] = [&guest!("tidy"), &guest!("documents"), &guest!("fetch"), &INTERPRETER];

/// Their folders lie under `root`, once someone has written [`bundled_skill_files`] there.
pub fn bundled_skills(root: &std::path::Path) -> Vec<Found> {
    let skill = |folder: &Dir<'_>| {
        let (id, file) = (folder.path().display().to_string(), folder.path().join(SKILL_FILE));
        let read = crate::skill::parse(SKILLS.get_file(&file)?.contents_utf8()?).map_err(|it| it.in_file(&id));
        Some(Found { file: root.join(file), folder: Some(root.join(&id)), id, read })
    };
    SKILLS.dirs().filter_map(skill).collect()
}

pub fn bundled_skill_files() -> Contents {
    let files = files_below(&SKILLS).into_iter();
    let files = files.map(|it| (it.path().display().to_string(), (it.contents().to_vec(), false))).collect();
    Contents { files, skipped: Vec::new() }
}

/// At any depth.
pub(crate) fn files_below(top: &'static Dir<'static>) -> Vec<&'static File<'static>> {
    top.files().chain(top.dirs().flat_map(files_below)).collect()
}

pub fn bundled_servers() -> Vec<ServerEntry> {
    servers::parse(SERVERS_FILE, include_str!("../../../skills/servers.json")).unwrap_or_default()
}
