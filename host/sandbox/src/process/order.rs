//! All that a keeper is told.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use calzone_core::{Access, Code, Result};
use serde::{Deserialize, Serialize};

use super::runtime::Survey;
use super::{Job, environment};

pub const PROXY_PORT: u16 = 3128;

#[derive(Default, Serialize, Deserialize)]
pub struct Order {
    /// Absent when the walls are only being tried.
    pub program: Option<PathBuf>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: PathBuf,
    /// Absent for a trusted program.
    pub walls: Option<Walls>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Walls {
    pub namespaces: bool,
    pub landlock: u8,
    /// It shares the host's network.
    pub is_online: bool,
    pub has_proxy: bool,
    pub closed_port: Option<u16>,
    /// All that it may open, by paths that hold no link, each before those that lie in it.
    pub doors: Vec<(PathBuf, Access)>,
    /// Folders whose names it may read, which without namespaces Python needs to find a module.
    pub listable: Vec<PathBuf>,
    /// The links on the way to those, each with what it says.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that its command names and it may not open. With namespaces they are there but locked,
    /// so that it is told "permission denied" and not "no such folder".
    pub locked: Vec<PathBuf>,
}

#[cfg(target_os = "linux")]
pub use super::linux::landlock_version;

#[cfg(not(target_os = "linux"))]
pub fn landlock_version() -> Result<u8, &'static str> {
    Err("that needs Linux")
}

impl Order {
    /// Blocks.
    pub fn new(job: &Job, mut walls: Walls, private: &[PathBuf]) -> Result<Self> {
        let unusable = |path: &Path, why: &dyn std::fmt::Display| {
            Code::Unavailable.because(format!("{} can't be used: {why}.", path.display()))
        };
        std::fs::create_dir_all(job.home.join("tmp")).map_err(|error| unusable(&job.home, &error))?;
        let base = job.shipped_in.as_ref().unwrap_or(&job.home);
        let cwd = job.launch.cwd.as_ref().map_or_else(|| base.clone(), |cwd| base.join(crate::untilde(cwd)));
        let cwd = cwd.canonicalize().map_err(|error| unusable(&cwd, &error).hint("Check its cwd."))?;
        let survey = Survey::of(job, &cwd, private)?;
        let (program, args) = (Some(survey.program.clone()), job.launch.args.clone());
        if job.trusted {
            return Ok(Self { program, args, env: environment::trusted(job), cwd, walls: None });
        }

        let mut doors: BTreeMap<PathBuf, Access> = survey.reads.iter().map(|it| (it.clone(), Access::Read)).collect();
        for (path, access) in job.given.iter().cloned().chain([(job.home.clone(), Access::Write)]) {
            match path.canonicalize() {
                Ok(real) if real == path => doors.entry(path).and_modify(|it| *it = access.max(*it)).or_insert(access),
                Ok(_) => return Err(unusable(&path, &"a link has taken its place").hint("Grant it again.")),
                // It may be unplugged. The rest still works.
                Err(_) => continue,
            };
        }
        for (path, access) in doors {
            let around = walls.doors.iter().rfind(|(outer, _)| path.starts_with(outer));
            if around.is_none_or(|(_, outer)| *outer < access) {
                walls.doors.push((path, access));
            }
        }
        walls.locked = survey.named_folders.iter().cloned().chain([cwd.clone()]).collect();
        walls.links.clone_from(&survey.links);
        walls.listable.clone_from(&survey.listable);
        let env = environment::confined(job, &survey, &walls);
        Ok(Self { program, args, env, cwd, walls: Some(walls) })
    }
}
