//! Builds the inbox page, so that a plain `cargo build` or `cargo install` is all it takes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCES: [&str; 6] = ["src", "public", "index.html", "package.json", "package-lock.json", "vite.config.ts"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let web = PathBuf::from(std::env::var("CARGO_MANIFEST_DIR")?).join("../web");
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", web.join(source).display());
    }
    // Two profiles may build at once, and they share node_modules.
    let turn = File::open(web.join("package.json"))?;
    turn.lock()?;

    let (wanted, installed) = (fs::read(web.join("package-lock.json"))?, web.join("node_modules/.installed"));
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        npm(&web, &["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, wanted)?;
    }
    let out = format!("{}/page", std::env::var("OUT_DIR")?);
    Ok(npm(&web, &["run", "build", "--", "--emptyOutDir", "--outDir", &out])?)
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let needs = "Calzone's page is built with Node 20.19 or later and its npm, from https://nodejs.org.";
    let output = Command::new("npm").args(arguments).current_dir(folder).env_remove("NODE_ENV").output();
    let output = output.map_err(|error| format!("npm did not start: {error}. {needs}"))?;
    if !output.status.success() {
        eprintln!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        return Err(format!("npm {} failed with the message above. {needs}", arguments[0]));
    }
    Ok(())
}
