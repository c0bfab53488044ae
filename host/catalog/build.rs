//! Builds the bundled guests, so that a plain `cargo build` or `cargo install` is all it takes.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const TARGET: &str = "wasm32-wasip2";
const BUNDLED: [&str; 2] = ["js", "tidy"];

fn main() -> Result<(), String> {
    let root = variable("CARGO_MANIFEST_DIR")?.join("../..");
    let sources = ["wit", "plugin-sdk", "plugins/Cargo.toml", "plugins/Cargo.lock"].map(PathBuf::from);
    for source in sources.into_iter().chain(BUNDLED.map(|id| Path::new("plugins").join(id))) {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    add_target()?;

    // OUT_DIR is <target>/<profile>/build/<crate>/out. Every profile shares the one set of guests.
    let out = variable("OUT_DIR")?;
    let guests = out.ancestors().nth(4).unwrap_or(&out).join("guests");
    let mut cargo = Command::new(variable("CARGO")?);
    cargo.current_dir(root.join("plugins"));
    cargo.args(["build", "--locked", "--release", "--target", TARGET, "--target-dir"]).arg(&guests);
    cargo.args(BUNDLED.iter().flat_map(|id| ["--package", id]));
    // These are meant for the host's crates: its linker flags, or clippy in place of rustc.
    for name in ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env_remove(name);
    }
    run(&mut cargo)?;

    for id in BUNDLED {
        let built = guests.join(TARGET).join(format!("release/{id}.wasm"));
        std::fs::copy(built, out.join(format!("{id}.wasm"))).map_err(|error| format!("{id}.wasm: {error}"))?;
    }
    Ok(())
}

fn add_target() -> Result<(), String> {
    let mut rustc = Command::new(variable("RUSTC")?);
    let libraries = run(rustc.args(["--print", "target-libdir", "--target", TARGET]))?;
    if Path::new(libraries.trim()).exists() {
        return Ok(());
    }
    let added = run(Command::new("rustup").args(["target", "add", TARGET]));
    added.map(drop).map_err(|error| format!("Calzone needs Rust's {TARGET} target, which could not be added. {error}"))
}

fn run(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{program} did not start: {error}"))?;
    if !output.status.success() {
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        return Err(format!("{program} failed with the message above."));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn variable(name: &str) -> Result<PathBuf, String> {
    env::var_os(name).map(PathBuf::from).ok_or_else(|| format!("Cargo did not set {name}."))
}
