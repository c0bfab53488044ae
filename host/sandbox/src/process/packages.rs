//! `npx` and `uvx` download what they run, but a server with little or no network access can't download.
//!
//! So the download runs as a separate process that has the network and nothing to leak: no folders, no variables, and a
//! fresh home and cache. The server then runs offline from that cache.

use std::path::{Path, PathBuf};

use calzone_core::{Access, Digest, Error, Launch, Network, Result};

use super::Job;

/// The options that take a value and affect what is installed.
const NPX_OPTIONS: [&str; 3] = ["-p", "--package", "--registry"];
const UVX_OPTIONS: [&str; 11] = [
    "--from",
    "--with",
    "-w",
    "--python",
    "-p",
    "--index",
    "--index-url",
    "-i",
    "--default-index",
    "--extra-index-url",
    "--prerelease",
];

pub struct Packages {
    folder: PathBuf,
    download: Launch,
}

impl Packages {
    /// Returns `None` unless the command is `npx` or `uvx`. The folder `under` must belong to this server alone.
    pub fn of(launch: &Launch, under: &Path) -> Option<Self> {
        let name = Path::new(&launch.command).file_name()?.to_str()?;
        let with_values = match name {
            "npx" => &NPX_OPTIONS[..],
            "uvx" => &UVX_OPTIONS,
            _ => return None,
        };
        let mut words = launch.args.iter();
        let mut args = Vec::new();
        let first = loop {
            match words.next()? {
                option if with_values.contains(&&**option) => args.extend([option, words.next()?].map(String::clone)),
                option if with_values.iter().any(|it| option.starts_with(&format!("{it}="))) => {
                    args.push(option.clone())
                }
                option if option.starts_with('-') => {}
                first => break first,
            }
        };
        let source = if name == "npx" { "--package" } else { "--from" };
        let then: &[&str] = if name == "npx" { &["--call", "true"] } else { &["python", "-c", ""] };
        if !args.iter().any(|it| it.starts_with(source) || (name == "npx" && it == "-p")) {
            let pinned = first.trim_end_matches("@latest").replacen('@', "==", usize::from(!first.contains("://")));
            args.extend([source.to_owned(), if name == "npx" { first.clone() } else { pinned }]);
        }
        args.extend(then.iter().map(|it| (*it).to_owned()));
        let folder = under.join(format!("{:.16}", Digest::of(args.join("\0")).to_string()));
        Some(Self { folder, download: Launch { command: launch.command.clone(), args, ..Launch::default() } })
    }

    /// Whether the download has finished. This method and the ones below block.
    pub fn are_there(&self) -> bool {
        self.folder.join("complete").exists()
    }

    /// Returns the folders of other versions that have run. A server may keep its data there.
    pub fn used_earlier(&self) -> Vec<PathBuf> {
        let versions = self.folder.parent().and_then(|it| it.read_dir().ok()).into_iter().flatten().flatten();
        versions.map(|it| it.path()).filter(|it| it.join("complete").exists()).collect()
    }

    pub fn mark_complete(&self) -> Result<()> {
        std::fs::write(self.folder.join("complete"), "").map_err(Error::internal)
    }

    /// Returns the download's job. It first deletes the cache of every version, which the server may have altered.
    pub fn download_for(&self, server: &Job) -> Result<Job> {
        if let Some(versions) = self.folder.parent().filter(|it| it.exists()) {
            std::fs::remove_dir_all(versions).map_err(Error::internal)?;
        }
        let launch = self.download.clone();
        let home = self.folder.join("cache/home");
        self.lend_to(Job { launch, home, given: Vec::new(), network: Network::OPEN, ..server.clone() })
    }

    pub fn lend_to(&self, mut job: Job) -> Result<Job> {
        let cache = self.folder.join("cache");
        std::fs::create_dir_all(&cache).map_err(Error::internal)?;
        let places = [("npm_config_cache", "npm"), ("UV_CACHE_DIR", "uv"), ("UV_PYTHON_INSTALL_DIR", "python")];
        job.launch.env.extend(places.map(|(name, below)| (name.to_owned(), cache.join(below).display().to_string())));
        if job.network != Network::OPEN {
            job.launch.env.insert("npm_config_offline".into(), "true".into());
            job.launch.env.insert("UV_OFFLINE".into(), "true".into());
            // uv refuses to look for the latest version while it is offline.
            if job.launch.command.ends_with("uvx") {
                job.launch.args.iter_mut().for_each(|it| it.truncate(it.trim_end_matches("@latest").len()));
            }
        }
        job.given.push((cache, Access::Write));
        Ok(job)
    }
}
