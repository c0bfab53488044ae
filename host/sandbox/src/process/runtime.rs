//! What a program must read in order to run: the system, its runtime and its own code.
//!
//! It errs on the narrow side, since the user can grant more. Around a script it takes only what
//! looks like code, and no link there, which the program itself may have planted.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use calzone_core::{Code, Launch, Result, limits, text};

use super::Job;
use super::environment::{CERTIFICATES, untilde};

const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /var/cache/fontconfig \
    /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";
/// Not all of `/etc`, since for root that holds passwords and keys.
const SETTINGS: &str = "alternatives ca-certificates chromium chromium.d crypto-policies fonts gai.conf group host.conf \
    hosts ld.so.cache ld.so.conf ld.so.conf.d localtime mime.types nsswitch.conf os-release passwd pki/ca-trust \
    pki/tls/cert.pem pki/tls/certs pki/tls/openssl.cnf protocols resolv.conf services ssl/cert.pem ssl/certs \
    ssl/openssl.cnf timezone";
/// What belongs to `<prefix>/bin/<program>`. The rest of a prefix such as `~/.local` is the user's data.
const PREFIX: [&str; 8] = ["bin", "lib", "lib64", "libexec", "ssl", "conf", "pyvenv.cfg", "share/zoneinfo"];
const INTERPRETERS: &str =
    "node nodejs npx tsx ts-node bun bunx deno python uv uvx ruby perl php java dotnet sh bash zsh";
const CODE: &str = "js mjs cjs ts mts cts py rb pl php sh jar dll wasm node so";
const MARKERS: [&str; 6] =
    ["package.json", "pyproject.toml", "requirements.txt", "uv.lock", "deno.json", "tsconfig.json"];
const CODE_FOLDERS: [&str; 7] = ["node_modules", ".venv", "venv", "src", "dist", "build", "lib"];
const PROJECT_DEPTH: usize = 4;
const MOST_BESIDE: usize = 300;

#[derive(Default)]
pub struct Survey {
    pub program: PathBuf,
    /// With links resolved.
    pub reads: BTreeSet<PathBuf>,
    pub links: BTreeMap<PathBuf, PathBuf>,
    pub named_folders: Vec<PathBuf>,
    /// For its PATH.
    pub path: Vec<PathBuf>,
    /// What a runtime needs to find itself under another HOME.
    pub variables: BTreeMap<&'static str, PathBuf>,
    private: Vec<PathBuf>,
    /// Only what is on the PATH is followed.
    is_foreign: bool,
}

fn has(list: &str, word: Option<&OsStr>) -> bool {
    list.split_whitespace().any(|it| Some(OsStr::new(it)) == word)
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

/// On the server's PATH. Blocks.
pub fn find_program(name: &str) -> Option<PathBuf> {
    which::which_global(name).ok().filter(|it| it.is_absolute())
}

/// The files that a command line runs, as far as it names them by absolute paths.
pub fn programs_of(launch: &Launch) -> impl Iterator<Item = PathBuf> {
    let name = Path::new(&launch.command).file_name().and_then(OsStr::to_str).unwrap_or_default();
    let is_interpreter =
        has(INTERPRETERS, Some(name.trim_end_matches(|it: char| it.is_numeric() || it == '.').as_ref()));
    let script = launch.args.iter().find(|it| is_interpreter && has(CODE, Path::new(it).extension()));
    [&launch.command].into_iter().chain(script).map(|it| untilde(it))
}

impl Survey {
    pub fn of(job: &Job, cwd: &Path, private: &[PathBuf]) -> Result<Self> {
        let Launch { command, args, env, .. } = &job.launch;
        let mut survey = Self { private: private.to_vec(), is_foreign: job.shipped_in.is_some(), ..Self::default() };
        let own_path = env.get("PATH").filter(|_| !survey.is_foreign);
        let found = match own_path.and_then(|path| which::which_in(command, Some(path), cwd).ok()) {
            _ if command.contains('/') => Some(cwd.join(untilde(command))).filter(|it| it.is_file()),
            found => found.or_else(|| find_program(command)),
        };
        survey.program = found.ok_or_else(|| {
            let error = Code::Unavailable.because(format!("The program {} was not found.", text::line(command, 200)));
            error.hint("Install it, or start Calzone with its folder on the PATH.")
        })?;
        if job.trusted {
            return Ok(survey);
        }

        let settings = SETTINGS.split_whitespace().map(|it| Path::new("/etc").join(it));
        let is_a_runtimes =
            |it: &PathBuf| ["/etc/python", "/etc/java"].iter().any(|start| it.to_string_lossy().starts_with(start));
        let certificates =
            CERTIFICATES.iter().filter_map(std::env::var_os).map(PathBuf::from).filter(|it| it.is_file());
        let system = SYSTEM.split_whitespace().map(PathBuf::from).chain(settings).chain(certificates);
        system
            .chain(entries(Path::new("/etc")).filter(is_a_runtimes))
            .chain(job.shipped_in.clone())
            .for_each(|it| survey.allow(&it));

        survey.add_program(&survey.program.clone(), 0);
        for helper in &job.helpers {
            survey.add_program(helper, 0);
            let beside = helper.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned()));
            beside.iter().filter(|it| !is_shared(it)).for_each(|folder| survey.allow(folder));
        }
        // A shell line names what it runs, and npx and uvx run these.
        let words =
            args.iter().flat_map(|it| it.split_whitespace()).filter(|word| has(INTERPRETERS, Some(word.as_ref())));
        let implied = match survey.program.file_name().and_then(OsStr::to_str).unwrap_or_default() {
            "uvx" => &["uv"][..],
            "npx" | "npm" => &["node"],
            "sh" | "bash" | "zsh" => &["node", "npx", "python3", "uv", "uvx"],
            _ => &[],
        };
        words.chain(implied.iter().copied()).filter_map(find_program).for_each(|it| survey.add_program(&it, 0));

        if !survey.is_foreign {
            let scripts = programs_of(&job.launch).filter_map(|it| survey.follow(&cwd.join(it)));
            let scripts: Vec<PathBuf> = scripts.filter(|it| it.is_file() && has(CODE, it.extension())).collect();
            scripts.iter().for_each(|script| survey.add_script(script));
            let is_project = |pair: &&[String]| ["--directory", "--project", "--prefix"].contains(&&*pair[0]);
            let projects = args.windows(2).filter(is_project).map(|pair| cwd.join(untilde(&pair[1])));
            for project in projects.chain(job.launch.cwd.as_ref().map(|_| cwd.to_owned())) {
                survey.follow(&project).iter().for_each(|it| survey.add_code_in(it, true));
            }
        }
        // So that it finds a granted folder under the name that its config has for it.
        for word in
            args.iter().chain(env.values()).filter_map(|it| it.rsplit('=').next()).filter(|it| it.starts_with('/'))
        {
            let real = Path::new(word).canonicalize().unwrap_or_default();
            if !survey.is_foreign || job.given.iter().any(|(given, _)| real.starts_with(given)) {
                let folder = survey.follow(word.as_ref()).filter(|it| it.is_dir());
                survey.named_folders.extend(folder);
            }
        }
        Ok(survey)
    }

    /// Resolves a path, and notes the links on the way.
    fn follow(&mut self, path: &Path) -> Option<PathBuf> {
        let names = |path: &Path| path.components().rev().map(|it| PathBuf::from(it.as_os_str())).collect::<Vec<_>>();
        let (mut real, mut ahead, mut links) = (PathBuf::new(), names(path), Vec::new());
        while let Some(name) = ahead.pop() {
            match name.components().next()? {
                Component::ParentDir => drop(real.pop()),
                Component::CurDir => {}
                _ => real.push(name),
            }
            if real.symlink_metadata().ok()?.is_symlink() {
                let target = real.read_link().ok().filter(|_| links.len() < limits::LINKS_FOLLOWED)?;
                ahead.extend(names(&target));
                links.push((real.clone(), target));
                real.pop();
            }
        }
        self.links.extend(links);
        Some(real)
    }

    /// Of a folder that holds a private one, all but the way to that.
    fn allow(&mut self, path: &Path) {
        let Some(real) = self.follow(path).filter(|real| !self.private.contains(real)) else { return };
        match self.private.iter().any(|private| private.starts_with(&real)) {
            true => entries(&real).filter(|it| !it.is_symlink()).for_each(|it| self.allow(&it)),
            false => drop(self.reads.insert(real)),
        }
    }

    fn add_program(&mut self, program: &Path, depth: usize) {
        let is_on_path =
            || program.file_name().and_then(OsStr::to_str).and_then(find_program).as_deref() == Some(program);
        let Some(real) = program.canonicalize().ok().filter(|it| is_program(it) && depth < 4) else { return };
        if !self.is_foreign || is_on_path() {
            self.allow(program);
            self.path.extend(program.parent().map(Path::to_owned).filter(|it| !self.path.contains(it)));
            [program, &real].into_iter().for_each(|it| self.add_installation(it));
        }
        let mut start = Vec::new();
        let _ = std::fs::File::open(&real).and_then(|file| file.take(256).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        let line = start.strip_prefix("#!").and_then(|it| it.lines().next()).unwrap_or_default();
        if let Some(name) = line.split_whitespace().find(|word| !word.ends_with("/env") && !word.starts_with('-')) {
            let interpreter = if name.starts_with('/') { Some(name.into()) } else { find_program(name) };
            interpreter.iter().for_each(|it| self.add_program(it, depth + 1));
        }
    }

    fn add_installation(&mut self, program: &Path) {
        let Some((folder, prefix)) = program.parent().and_then(|folder| Some((folder, folder.parent()?))) else {
            return;
        };
        if let Some(modules) = program.ancestors().filter(|it| it.ends_with("node_modules")).last() {
            self.allow(modules);
        } else if (folder.ends_with("shims") || prefix.ends_with(".volta")) && !is_shared(prefix) {
            // pyenv, asdf, mise and Volta keep every version beside their shims.
            self.allow(prefix);
            self.variables.extend(["ASDF_DATA_DIR", "MISE_DATA_DIR", "VOLTA_HOME"].map(|it| (it, prefix.to_owned())));
        } else if folder.ends_with("bin") && !is_shared(prefix) {
            let parts = PREFIX.iter().map(|part| prefix.join(part));
            parts
                .filter(|it| !it.is_symlink() || it.read_link().is_ok_and(|to| to == Path::new("lib")))
                .for_each(|it| self.allow(&it));
            if prefix.ends_with(".local") {
                self.variables.insert("PYTHONUSERBASE", prefix.to_owned());
            }
        }
        // Homebrew's programs link against one another.
        if let Some(cellar) = program.ancestors().find(|it| it.ends_with(".linuxbrew")) {
            ["Cellar", "opt", "lib"].iter().for_each(|it| self.allow(&cellar.join(it)));
        }
    }

    fn add_script(&mut self, script: &Path) {
        self.allow(script);
        let folders = || script.ancestors().skip(1);
        if let Some(modules) = folders().filter(|it| it.ends_with("node_modules")).last() {
            return self.allow(modules);
        }
        let is_project = |folder: &&Path| MARKERS.iter().any(|it| folder.join(it).is_file());
        folders().take(1).for_each(|folder| self.add_code_in(folder, false));
        let project = folders().take(PROJECT_DEPTH).take_while(|it| !is_shared(it)).find(is_project);
        project.iter().for_each(|project| self.add_code_in(project, true));
        folders().map(|it| it.join("node_modules")).filter(|it| !it.is_symlink()).for_each(|it| self.allow(&it));
    }

    fn add_code_in(&mut self, folder: &Path, is_project: bool) {
        if is_shared(folder) {
            return;
        }
        let is_code = |path: &PathBuf| match path.is_dir() {
            true => {
                path.join("__init__.py").exists() || (is_project && CODE_FOLDERS.iter().any(|it| path.ends_with(it)))
            }
            false => {
                has(CODE, path.extension())
                    || (is_project && MARKERS.iter().chain(&["README.md"]).any(|it| path.ends_with(it)))
            }
        };
        entries(folder).filter(|it| !it.is_symlink()).filter(is_code).take(MOST_BESIDE).for_each(|it| self.allow(&it));
        if is_project {
            self.add_program(&folder.join(".venv/bin/python"), 1);
        }
    }
}

/// The home folder, one around it, or `/tmp`: what lies there belongs to no one program.
fn is_shared(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| home.starts_with(folder)) || Path::new("/tmp").starts_with(folder)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}
