//! The files of a new plugin project. It gets its own copy of the SDK, so it builds anywhere.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::bundled::files_below;

static SDK: Dir<'_> = include_dir!("$OUT_DIR/sdk");
const PLACEHOLDER: &str = "example-plugin";

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Rust,
    JavaScript,
    Python,
}

impl Language {
    /// Detects a project's language from the file that lists its dependencies.
    pub fn of(project: &Path) -> Option<Self> {
        let signs =
            [("Cargo.toml", Self::Rust), ("package.json", Self::JavaScript), ("requirements.txt", Self::Python)];
        signs.into_iter().find(|(file, _)| project.join(file).is_file()).map(|(_, language)| language)
    }

    fn folder(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::JavaScript => "js",
            Self::Python => "python",
        }
    }
}

/// Returns the files of a new project, each with its path in the project.
pub fn files(id: &str, language: Language) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for (path, text) in ["shared", language.folder()].iter().flat_map(|name| below(&format!("templates/{name}"), "")) {
        // The templates have other names, or git and Cargo would treat them as part of this repository.
        let path = path.display().to_string().replace("gitignore", ".gitignore").replace(".toml.in", ".toml");
        files.push((path.into(), text.replace(PLACEHOLDER, id)));
    }
    files.extend(below("wit", "sdk/wit"));
    if language != Language::Rust {
        files.extend(below("wasi", "sdk/wit/deps"));
    }
    for (path, text) in below(language.folder(), &format!("sdk/{}", language.folder())) {
        let is_kept = |line: &&str| !(path.ends_with("Cargo.toml") && line.starts_with("workspace ="));
        let text = text.split_inclusive('\n').filter(is_kept).collect();
        files.push((path, text));
    }
    files
}

fn below(folder: &str, to: &str) -> Vec<(PathBuf, String)> {
    let moved = |path: &Path| Path::new(to).join(path.strip_prefix(folder).unwrap_or(path));
    let files = SDK.get_dir(folder).into_iter().flat_map(files_below);
    files.map(|file| (moved(file.path()), String::from_utf8_lossy(file.contents()).into_owned())).collect()
}
