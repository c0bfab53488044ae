mod commands;
mod groupware;
mod mcp;
mod model;
mod probe;
mod screen;
mod server;
mod service;
mod site;

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use commands::{processes_with, running};
pub use groupware::{Groupware, ME, PASSWORD};
pub use mcp::{probe_script, probe_server, program, remote_probe, task};
pub use model::{Model, Turn, call, calls, say};
pub use probe::{calling, getting};
pub use serde_json::{Value, json};
pub use server::Calzone;
pub use service::{Service, document};
pub use site::{Site, tls_for_localhost};

/// Far beyond what anything takes. It only keeps a broken build from hanging.
const PATIENCE: Duration = Duration::from_secs(240);

pub async fn eventually<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look().await {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(15)).await;
    }
}

/// Of generated cases.
pub fn seed() -> u64 {
    std::env::var("SEED").map_or(1, |it| it.parse().expect("SEED is a number"))
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in: {:.2000}", text);
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}")).to_owned()
}

pub fn write(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

#[track_caller]
pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Every file and link below a folder, by its path from there.
pub fn tree(folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().flatten() {
        let name = entry.file_name().display().to_string();
        match entry.file_type().unwrap().is_dir() {
            true => paths.extend(tree(&entry.path()).iter().map(|path| format!("{name}/{path}"))),
            false => paths.push(name),
        }
    }
    paths.sort();
    paths
}

/// Every name with its mode and its bytes or target, empty folders too.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut all = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let metadata = path.symlink_metadata().unwrap();
        let what = match metadata.file_type() {
            kind if kind.is_symlink() => format!("-> {:?}", path.read_link().unwrap()),
            kind if kind.is_file() => {
                format!("{:o} {:?}", metadata.permissions().mode(), std::fs::read(&path).unwrap())
            }
            _ => {
                all.extend(snapshot(&path));
                format!("{:o} folder", metadata.permissions().mode())
            }
        };
        all.insert(path, what);
    }
    all
}

/// Where the build put the guest of this name. Those that only tests use are built on first use.
pub fn guest(name: &str) -> PathBuf {
    static GUESTS: LazyLock<PathBuf> = LazyLock::new(|| {
        let guests = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("guests");
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../plugins"));
        cargo.args(["build", "--locked", "--release", "--target", "wasm32-wasip2"]);
        cargo.env_remove("RUSTFLAGS").env_remove("RUSTC_WORKSPACE_WRAPPER");
        let built = cargo.arg("--target-dir").arg(&guests).output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        guests.join("wasm32-wasip2/release")
    });
    GUESTS.join(format!("{name}.wasm"))
}

pub fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        std::io::Write::write_all(&mut zip, contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn zip_of_texts(files: &[(&str, &str)]) -> Vec<u8> {
    zip_of(&files.iter().map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>())
}
