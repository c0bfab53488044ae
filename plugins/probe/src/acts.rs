//! What the probe can try by itself, through WASI.

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::io::{Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{fs, net};

use calzone_plugin::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use wasip2::filesystem::preopens::get_directories;
use wasip2::filesystem::types::{DescriptorFlags, OpenFlags, PathFlags};
use wasip2::http::outgoing_handler;
use wasip2::http::types::{Fields, OutgoingRequest, Scheme};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Read(String),
    List(String),
    Write(String, String),
    Append(String, String),
    /// Writes at an offset, then reads the whole file through the same handle.
    Patch(String, u64, String),
    /// Writes, lists the folder, and traps with the file still open.
    WriteAndTrap(String, String),
    /// Opens a file, waits for a second one, then appends around a sync whose failure it ignores.
    AppendLate(String, String),
    Rename(String, String),
    Remove(String),
    MakeFolder(String),
    RemoveFolder(String),
    /// Gives the kind of its failure, if it fails.
    RemoveEmptyFolder(String),
    HardLink(String, String),
    Symlink(String, String),
    /// Opens a path below a folder's descriptor, with no help or hindrance from libc.
    OpenAt(String, String),
    Environment,
    Connect(String),
    Listen,
    Udp(String),
    Http(String),
    /// A method, a URL, headers and a body, through the SDK's client. Gives the whole response.
    Request(String, String, Vec<(String, String)>, String),
    Sleep(u64),
    /// Until this file is there.
    WaitFor(String),
    /// The clocks and the random sources.
    Chance,
    Count(usize),
    Spin,
    Allocate,
    Recurse,
    Flood,
    FillDisk(String),
    OpenMany(String),
    Big(usize),
    Panic(String),
}

impl Act {
    pub fn attempt(self) -> Result<Value> {
        Ok(match self {
            Self::Read(path) => json!(fs::read_to_string(path)?),
            Self::List(path) => {
                let names = fs::read_dir(path)?.flatten().map(|it| it.file_name());
                json!(names.map(|name| name.display().to_string()).collect::<Vec<_>>())
            }
            Self::Write(path, text) => json!(fs::write(path, text)?),
            Self::Append(path, text) => {
                json!(fs::File::options().append(true).open(path)?.write_all(text.as_bytes())?)
            }
            Self::Patch(path, offset, text) => {
                let mut file = fs::File::options().read(true).write(true).open(path)?;
                file.seek(SeekFrom::Start(offset))?;
                file.write_all(text.as_bytes())?;
                file.rewind()?;
                let mut whole = String::new();
                file.read_to_string(&mut whole)?;
                json!(whole)
            }
            Self::WriteAndTrap(path, text) => {
                let (folder, _) = path.rsplit_once('/').unwrap_or_default();
                let mut file = fs::File::create(&path)?;
                file.write_all(text.as_bytes())?;
                let listed = fs::read_dir(folder)?.count();
                panic!("{listed} entries")
            }
            Self::AppendLate(path, signal) => {
                let mut file = fs::File::options().append(true).open(&path)?;
                fs::write(format!("{path}.open"), "")?;
                Self::WaitFor(signal).attempt()?;
                file.write_all(b"1")?;
                let _ = file.sync_all();
                json!(file.write_all(b"2")?)
            }
            Self::Rename(from, to) => json!(fs::rename(from, to)?),
            Self::Remove(path) => json!(fs::remove_file(path)?),
            Self::MakeFolder(path) => json!(fs::create_dir_all(path)?),
            Self::RemoveFolder(path) => json!(fs::remove_dir_all(path)?),
            Self::RemoveEmptyFolder(path) => {
                json!(fs::remove_dir(path).err().map(|error| format!("{:?}", Error::from(error).kind)))
            }
            Self::HardLink(from, to) => json!(fs::hard_link(from, to)?),
            Self::Symlink(target, link) => {
                let (root, _) = get_directories().pop().ok_or_else(|| failed("no root"))?;
                json!(root.symlink_at(&target, &link[1..]).map_err(failed)?)
            }
            Self::OpenAt(folder, path) => open_at(&folder, &path)?,
            Self::Environment => json!({
                "variables": std::env::vars().collect::<Vec<_>>(),
                "arguments": std::env::args().collect::<Vec<_>>(),
            }),
            Self::Connect(address) => json!(net::TcpStream::connect(address)?.write(b"hello")?),
            Self::Listen => json!(net::TcpListener::bind("127.0.0.1:0")?.local_addr()?),
            Self::Udp(to) => json!(net::UdpSocket::bind("127.0.0.1:0")?.send_to(b"hello", to)?),
            Self::Http(authority) => http(&authority)?,
            Self::Request(method, url, headers, body) => {
                let request = calzone_plugin::http::request(&method, url).body(body);
                let response = headers.iter().fold(request, |it, (name, value)| it.header(name, value)).send()?;
                json!({ "status": response.status, "headers": response.headers, "body": response.text() })
            }
            Self::Sleep(ms) => {
                let start = Instant::now();
                std::thread::sleep(Duration::from_millis(ms));
                json!(start.elapsed().as_millis())
            }
            Self::WaitFor(path) => loop {
                if fs::exists(&path)? {
                    break Value::Null;
                }
                std::thread::sleep(Duration::from_millis(10));
            },
            Self::Chance => json!({
                "wall": SystemTime::now().duration_since(UNIX_EPOCH).map_err(failed)?.as_millis(),
                "monotonic": wasip2::clocks::monotonic_clock::now(),
                "random": wasip2::random::random::get_random_u64(),
                "insecure": wasip2::random::insecure::get_insecure_random_u64(),
                "seeded": RandomState::new().hash_one(1),
            }),
            Self::Count(to) => json!((0..to).fold(0, |count, _| black_box(count + 1))),
            Self::Spin => loop {
                black_box(());
            },
            Self::Allocate => loop {
                std::mem::forget(black_box(Vec::<u8>::with_capacity(16 << 20)));
            },
            Self::Recurse => json!(recurse(0)),
            Self::Flood => loop {
                println!("{}", "flood".repeat(200));
            },
            Self::FillDisk(path) => {
                let file = fs::File::create(path)?;
                json!((20..50).try_for_each(|bits| file.set_len(1 << bits))?)
            }
            Self::OpenMany(path) => loop {
                std::mem::forget(fs::File::open(&path)?);
            },
            Self::Big(bytes) => json!("x".repeat(bytes)),
            Self::Panic(message) => panic!("{message}"),
        })
    }
}

fn open_at(folder: &str, path: &str) -> Result<Value> {
    let (root, _) = get_directories().pop().ok_or_else(|| failed("no root"))?;
    let follow = PathFlags::SYMLINK_FOLLOW;
    let read = DescriptorFlags::READ;
    let folder = root.open_at(follow, &folder[1..], OpenFlags::DIRECTORY, read).map_err(failed)?;
    let file = folder.open_at(follow, path, OpenFlags::empty(), read).map_err(failed)?;
    let (bytes, _) = file.read(1000, 0).map_err(failed)?;
    Ok(json!(String::from_utf8_lossy(&bytes)))
}

fn http(authority: &str) -> Result<Value> {
    let request = OutgoingRequest::new(Fields::new());
    request.set_scheme(Some(&Scheme::Http)).map_err(failed)?;
    request.set_authority(Some(authority)).map_err(failed)?;
    request.set_path_with_query(Some("/")).map_err(failed)?;
    let pending = outgoing_handler::handle(request, None).map_err(failed)?;
    pending.subscribe().block();
    let response = pending.get().ok_or_else(|| failed("not ready"))?.map_err(failed)?;
    Ok(json!(response.map_err(failed)?.status()))
}

fn recurse(depth: u64) -> u64 {
    match black_box(true) {
        true => black_box(recurse(depth + 1)) + 1,
        false => depth,
    }
}

fn failed(error: impl std::fmt::Debug) -> Error {
    Error::invalid(format!("{error:?}"))
}
