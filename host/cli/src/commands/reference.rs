//! `completions` and `manual`: describe the commands to shells and to `man`.

use std::io::Write;
use std::path::PathBuf;

use calzone_core::{Result, err};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;

/// Returns the command line without its hidden commands, which the completion generators would list too.
fn shown() -> clap::Command {
    let all = Cli::command();
    let top = clap::Command::new("calzone").version(env!("CARGO_PKG_VERSION")).args(all.get_arguments());
    top.subcommands(all.get_subcommands().filter(|it| !it.is_hide_set()))
}

pub fn completions(shell: Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut shown(), "calzone", &mut script);
    let _ = std::io::stdout().write_all(&script);
}

pub fn manual(folder: PathBuf) -> Result<()> {
    let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
    written.map_err(|error| err!(Invalid, "{} can't be written: {error}.", folder.display()))
}
