//! Everything that the host tells a supervisor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use calzone_core::{Access, Result, err};
use serde::{Deserialize, Serialize};

use super::runtime::Survey;
use super::{Job, environment};

pub const PROXY_PORT: u16 = 3128;

#[derive(Default, Serialize, Deserialize)]
pub struct LaunchSpec {
    /// This is `None` for a probe, which sets the sandbox up and runs nothing.
    pub program: Option<PathBuf>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: PathBuf,
    /// This is `None` for a trusted program, which is not confined.
    pub policy: Option<SandboxPolicy>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SandboxPolicy {
    pub namespaces: bool,
    pub landlock: u8,
    /// Whether the program shares the host's network.
    pub is_online: bool,
    pub has_proxy: bool,
    pub closed_port: Option<u16>,
    /// Everything that the program may open. No path contains a link, and a folder comes before the paths in it.
    pub mounts: Vec<(PathBuf, Access)>,
    /// The folders that the program may list. Without namespaces, Python needs this to find a module.
    pub listable: Vec<PathBuf>,
    /// The links on the way to the mounts, each with its target.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The folders that the command names but the program may not open. With namespaces they exist but are locked, so
    /// that the program is told "permission denied" and not "no such folder".
    pub locked: Vec<PathBuf>,
}

#[cfg(target_os = "linux")]
pub use super::linux::landlock_version;

#[cfg(not(target_os = "linux"))]
pub fn landlock_version() -> Result<u8, &'static str> {
    Err("that needs Linux")
}

impl LaunchSpec {
    /// This function reads the disk and blocks.
    pub fn new(job: &Job, mut policy: SandboxPolicy, private: &[PathBuf]) -> Result<Self> {
        let unusable =
            |path: &Path, why: &dyn std::fmt::Display| err!(Unavailable, "{} can't be used: {why}.", path.display());
        std::fs::create_dir_all(job.home.join("tmp")).map_err(|error| unusable(&job.home, &error))?;
        let base = job.shipped_in.as_ref().unwrap_or(&job.home);
        let cwd = job.launch.cwd.as_ref().map_or_else(|| base.clone(), |cwd| base.join(crate::untilde(cwd)));
        let cwd = cwd.canonicalize().map_err(|error| unusable(&cwd, &error).hint("Check its cwd."))?;
        let survey = Survey::of(job, &cwd, private)?;
        let program = Some(survey.program.clone());
        let args = job.launch.args.clone();
        if job.trusted {
            return Ok(Self { program, args, env: environment::trusted(job), cwd, policy: None });
        }

        let mut mounts: BTreeMap<PathBuf, Access> = survey.reads.iter().map(|it| (it.clone(), Access::Read)).collect();
        for (path, access) in job.given.iter().cloned().chain([(job.home.clone(), Access::Write)]) {
            match path.canonicalize() {
                Ok(real) if real == path => mounts.entry(path).and_modify(|it| *it = access.max(*it)).or_insert(access),
                Ok(_) => return Err(unusable(&path, &"a link has taken its place").hint("Grant it again.")),
                // The folder may be on an unplugged disk. The program can still use its other folders.
                Err(_) => continue,
            };
        }
        for (path, access) in mounts {
            let around = policy.mounts.iter().rfind(|(outer, _)| path.starts_with(outer));
            if around.is_none_or(|(_, outer)| *outer < access) {
                policy.mounts.push((path, access));
            }
        }
        policy.locked = survey.named_folders.iter().cloned().chain([cwd.clone()]).collect();
        policy.links.clone_from(&survey.links);
        policy.listable.clone_from(&survey.listable);
        let env = environment::confined(job, &survey, &policy);
        Ok(Self { program, args, env, cwd, policy: Some(policy) })
    }
}
