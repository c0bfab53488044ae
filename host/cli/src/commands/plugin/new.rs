use std::path::PathBuf;

use calzone_catalog::project::{self, Language};
use calzone_core::{Result, err, manifest};

use crate::terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone plugin new invoices --language python")]
pub struct Args {
    /// The folder to make, or an empty one. Its name is the plugin's id
    folder: PathBuf,
    #[arg(long, alias = "lang", value_enum, default_value = "rust")]
    language: Choice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    Rust,
    #[value(alias = "javascript")]
    Js,
    #[value(alias = "py")]
    Python,
}

pub fn new(Args { folder, language }: Args) -> Result<()> {
    let shown = folder.display();
    let whole = folder.canonicalize().unwrap_or(folder.clone());
    let id = whole.file_name().unwrap_or_default().display().to_string();
    manifest::check_id(&id)?;
    if !id.starts_with(char::is_alphabetic) || calzone_catalog::BUNDLED.iter().any(|guest| guest.id == id) {
        return Err(err!(Invalid, "A new plugin can't be called {id}.")
            .hint("Start with a letter, and take no bundled plugin's name."));
    }
    // A repository that was just made counts as empty.
    if folder.read_dir().into_iter().flatten().flatten().any(|entry| entry.file_name() != ".git") {
        return Err(err!(Conflict, "{shown} is not empty.").hint("Choose another name."));
    }
    let (language, source) = match language {
        Choice::Rust => (Language::Rust, "src/lib.rs"),
        Choice::Js => (Language::JavaScript, "plugin.js"),
        Choice::Python => (Language::Python, "plugin.py"),
    };
    for (path, text) in project::files(&id, language) {
        let file = folder.join(path);
        let written = file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&file, text));
        written.map_err(|error| err!(Unavailable, "{} can't be written: {error}.", file.display()))?;
    }
    terminal::say(&format!("Made {shown}. Its code is in {source}, and what it wants in calzone.toml. Next:"));
    terminal::say(&format!("  cd {}\n  calzone plugin test", terminal::shell_word(&shown.to_string())));
    Ok(())
}
