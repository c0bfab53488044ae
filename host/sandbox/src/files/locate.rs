//! Resolves a caller's path to a directory handle and one name in it.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::path::Path;

use calzone_core::{Access, Code, Detail, Error, Folder, Need, Place, Remedy, Result, err, lies_within, limits, text};
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};

use super::folders::make_folders;
use super::path::{RESERVED, composed, join, normalise, spellings};
use super::{Tree, about, is_a_folder, missing};

/// The name of a location that is a granted folder or the scratch space itself.
const TOP: &str = ".";
pub const NOTED_PATH_CHARS: usize = 300;

pub struct Location {
    pub place: Place,
    /// The deepest folder on the way that exists.
    pub parent: Dir,
    /// The folders between `parent` and `name` that don't exist yet.
    pub unmade: Vec<String>,
    pub name: String,
    /// This describes a link itself and not its target. It is `None` if nothing is there.
    pub metadata: Option<Metadata>,
    pub in_scratch: bool,
}

/// What to do with a link at the end of a path. Links on the way are always followed.
#[derive(Clone, Copy, PartialEq)]
pub enum LastLink {
    Follow,
    Keep,
}

impl Location {
    pub fn is_top(&self) -> bool {
        self.name == TOP
    }

    pub fn existing(&self) -> Result<&Metadata> {
        self.metadata.as_ref().ok_or_else(|| missing(&self.place.path))
    }

    pub fn is_folder(&self) -> bool {
        self.metadata.as_ref().is_some_and(Metadata::is_dir)
    }

    pub fn open_file(&self) -> Result<File> {
        let path = &self.place.path;
        match self.existing()? {
            it if it.is_file() => open_file(&self.parent, &self.name).map_err(about(path)),
            it if it.is_dir() => Err(is_a_folder(path)),
            _ => Err(special(path)),
        }
    }

    pub fn open_folder(&self) -> Result<Dir> {
        let path = &self.place.path;
        match self.existing()?.is_dir() {
            true => self.parent.open_dir_nofollow(&self.name).map_err(about(path)),
            false => Err(err!(Invalid, "{path} is not a folder.")),
        }
    }
}

/// Opens an ordinary file. This never waits, as opening a pipe would, and never follows a link.
pub fn open_file(folder: &Dir, name: &str) -> io::Result<File> {
    let mut options = OpenOptions::new();
    let file = folder.open_with(name, options.read(true).follow(FollowSymlinks::No).nonblock(true))?;
    match file.metadata()?.is_file() {
        true => Ok(file.into_std()),
        false => Err(io::Error::other("it is not an ordinary file")),
    }
}

pub fn special(path: &str) -> Error {
    err!(Invalid, "{path} is a pipe, socket or device, not a file.")
}

impl Tree {
    /// Locates a path for reading.
    pub(super) fn locate(&self, path: &str, last_link: LastLink) -> Result<Location> {
        match &self.lent {
            Some((paths, lender)) if paths.contains(&normalise(path)?) => {
                let location = lender.locate(path, LastLink::Follow)?;
                match location.is_folder() {
                    true => Err(err!(Denied, "{path} is a folder, and only a file can be lent.")),
                    false => Ok(location),
                }
            }
            _ => self.locate_to(Access::Read, path, last_link),
        }
    }

    /// Returns the host path that `path` leads to and what is there, since a process knows only host paths.
    pub fn on_host(&self, path: &str) -> Result<(String, Option<super::Kind>)> {
        let Location { place, metadata, .. } = self.locate_to(Access::Read, path, LastLink::Follow)?;
        Ok((place.host, metadata.map(|it| super::Listed::of(place.path, &it).kind)))
    }

    /// Whether a tool that is given this path should read it through this tree. That includes a path that fails in one
    /// of this tree's folders, since this tree's error is then the right one to report.
    pub fn lends(&self, path: &str) -> bool {
        match self.locate(path, LastLink::Follow) {
            Ok(location) => !location.is_folder() && (!location.in_scratch || location.metadata.is_some()),
            Err(_) => grant_of(path).is_some_and(|grant| self.folder(grant).is_ok()),
        }
    }

    pub(super) fn locate_to(&self, access: Access, path: &str, last_link: LastLink) -> Result<Location> {
        let is_relative = !path.starts_with('/');
        let path = normalise(path)?;
        let names: Vec<&str> = path.split('/').skip(1).filter(|name| !name.is_empty()).collect();
        let (top, root, below) = match names[..] {
            ["local", grant, ref below @ ..] => {
                let folder = self.folder(grant);
                // Write access is recorded later, once it is allowed. Even a refused write reveals what is there.
                let access = if folder.is_ok() { Access::Read } else { access };
                let name = text::head(grant, limits::NAME_CHARS).to_owned();
                self.note(Need::Folder { name, access }, folder.is_err());
                let folder = folder?;
                (open_grant(folder)?, folder.path.clone(), below)
            }
            ["skills", id, ref below @ ..] if let Some(skill) = self.skills.iter().find(|it| it.name == id) => {
                if access == Access::Write {
                    let error = err!(Denied, "{path} is a skill's own file, and can't be changed.");
                    return Err(error.hint("Write to / or to a granted folder."));
                }
                let top = Dir::open_ambient_dir(&skill.path, ambient_authority()).map_err(about(&path))?;
                (top, skill.path.clone(), below)
            }
            ["memories", ref below @ ..] => (self.open_memories(access)?, self.disk.memories.clone(), below),
            ["attachments", ref below @ ..] => return self.locate_attachment(access, &path, below),
            [first, ..] if RESERVED.contains(&first) || first.eq_ignore_ascii_case("local") => {
                return Err(self.not_granted(&path));
            }
            // `notes/a.md` is surely meant for the granted folder `notes`.
            [first, _, ..] if is_relative && self.folder(first).is_ok() => return Err(self.not_granted(&path)),
            _ => {
                self.refuse_host_path(&path)?;
                let all = Dir::open_ambient_dir(&self.disk.scratch, ambient_authority());
                let top = all.and_then(|all| make_folders(all, self.scratch.split('/')));
                (top.map_err(about("The scratch space"))?, self.scratch_folder().display().to_string(), &names[..])
            }
        };
        let walk = Walk {
            tree: self,
            in_scratch: !matches!(names.first(), Some(&("local" | "skills" | "memories"))),
            ahead: below.iter().map(|name| (*name).to_owned()).collect(),
            path: &path,
            root,
            top,
            behind: Vec::new(),
        };
        walk.run(last_link)
    }

    pub(super) fn scratch_folder(&self) -> std::path::PathBuf {
        self.disk.scratch.join(&self.scratch)
    }

    fn folder(&self, name: &str) -> Result<&Folder> {
        let named = self.reach.folders.iter().find(|folder| composed(&folder.name) == composed(name));
        named.ok_or_else(|| self.not_granted(&format!("/local/{name}")))
    }

    fn not_granted(&self, path: &str) -> Error {
        let granted: Vec<String> = self.reach.folders.iter().map(|it| format!("/local/{}", it.name)).collect();
        let error = err!(Denied, "{path} is not a granted folder.").detail(Detail::NotGranted);
        match self.plugin.clone() {
            _ if !granted.is_empty() => error.hint(format!("Granted: {}.", granted.join(", "))),
            Some(plugin) => {
                let need = Need::Folder { name: String::new(), access: Access::Read };
                error.remedy("The user can give it one.", Remedy::AllowPlugin { plugin, need })
            }
            None => error.remedy("No folder is granted. The user can grant one.", Remedy::GrantFolder(Access::Read)),
        }
    }

    /// A model that is told `/home/me/notes/a.md` must not write to scratch and call it done.
    fn refuse_host_path(&self, path: &str) -> Result<()> {
        let host_path = err!(Denied, "{path} is a path on the host, which can't be reached.");
        let mut folders = self.reach.folders.iter().filter(|folder| folder.path != "/");
        if let Some(folder) = folders.find(|folder| lies_within(path, &folder.path)) {
            return Err(host_path.hint(format!("That folder is granted as /local/{}.", folder.name)));
        }
        match path.split('/').nth(1) {
            Some("~" | "home" | "Users" | "root" | "etc" | "mnt" | "media" | "Volumes") => {
                Err(host_path.hint("Granted folders are under /local."))
            }
            _ => Ok(()),
        }
    }
}

/// Returns the name of the grant that a normalised path lies in.
pub fn grant_of(path: &str) -> Option<&str> {
    path.strip_prefix("/local/")?.split('/').next()
}

fn open_grant(folder: &Folder) -> Result<Dir> {
    let open = || match std::fs::canonicalize(&folder.path)? == Path::new(&folder.path) {
        true => Dir::open_ambient_dir(&folder.path, ambient_authority()),
        false => Err(io::Error::other("a link has taken its place")),
    };
    open().map_err(|error| {
        let why = match error.kind() {
            io::ErrorKind::NotFound => "it was moved, deleted or unplugged".to_owned(),
            _ => error.to_string(),
        };
        let message = format!("The granted folder /local/{} is unavailable: {why}.", folder.name);
        Code::Unavailable.because(message).hint("It must be brought back, or granted again.")
    })
}

struct Walk<'a> {
    tree: &'a Tree,
    path: &'a str,
    in_scratch: bool,
    root: String,
    top: Dir,
    behind: Vec<(String, Dir)>,
    ahead: VecDeque<String>,
}

impl Walk<'_> {
    fn run(mut self, last_link: LastLink) -> Result<Location> {
        let mut links = 0;
        while let Some(name) = self.ahead.pop_front() {
            if name == ".." {
                self.behind.pop().ok_or_else(|| self.leads_out())?;
                continue;
            }
            let (name, metadata) = look_up(self.here(), name).map_err(about(self.path))?;
            self.refuse_hidden(&self.host_of([&name]))?;
            let is_last = self.ahead.is_empty();
            match metadata {
                Some(it) if it.is_symlink() && (!is_last || last_link == LastLink::Follow) => {
                    links += 1;
                    self.follow(&name, links)?;
                }
                Some(it) if !is_last && it.is_dir() => {
                    let folder = self.here().open_dir_nofollow(&name).map_err(about(self.path))?;
                    self.behind.push((name, folder));
                }
                Some(_) if !is_last => {
                    return Err(err!(NotFound, "{} can't exist: {name} is not a folder.", self.path));
                }
                metadata => return self.arrive(name, metadata),
            }
        }
        // The path ends at a folder that is already open: the top, or one that a link climbed to.
        let metadata = self.here().dir_metadata().map_err(about(self.path))?;
        let name = self.behind.pop().map_or_else(|| TOP.to_owned(), |(name, _)| name);
        self.arrive(name, Some(metadata))
    }

    fn follow(&mut self, name: &str, links: usize) -> Result<()> {
        if links > limits::LINKS_FOLLOWED {
            let limit = limits::LINKS_FOLLOWED;
            return Err(err!(Invalid, "{} goes through more than {limit} links, or a loop of them.", self.path));
        }
        let target = self.here().read_link_contents(name).map_err(about(self.path))?;
        let target = match target.is_absolute() {
            true => target.strip_prefix(&self.root).map_err(|_| self.leads_out()).inspect(|_| self.behind.clear())?,
            false => &target,
        };
        let target = target.to_str().ok_or_else(|| missing(self.path))?;
        for name in target.rsplit('/').filter(|name| !matches!(*name, "" | ".")) {
            self.ahead.push_front(name.to_owned());
        }
        Ok(())
    }

    /// `first` is the path's last name, or the first of its names that doesn't exist.
    fn arrive(mut self, first: String, metadata: Option<Metadata>) -> Result<Location> {
        if self.ahead.iter().any(|name| name == "..") {
            return Err(missing(self.path));
        }
        self.ahead.push_front(first);
        let host = self.host_of(self.ahead.iter().filter(|name| *name != TOP));
        self.refuse_hidden(&host)?;
        Ok(Location {
            place: Place { path: self.path.to_owned(), host },
            name: self.ahead.pop_back().unwrap_or_default(),
            unmade: self.ahead.into(),
            parent: self.behind.pop().map_or(self.top, |(_, folder)| folder),
            metadata,
            in_scratch: self.in_scratch,
        })
    }

    fn here(&self) -> &Dir {
        self.behind.last().map_or(&self.top, |(_, folder)| folder)
    }

    /// Builds the host path for the rules and the journal. Nothing is ever opened by this string.
    fn host_of<'n>(&'n self, last: impl IntoIterator<Item = &'n String>) -> String {
        let names = self.behind.iter().map(|(name, _)| name).chain(last);
        names.fold(self.root.clone(), |folder, name| join(&folder, name))
    }

    fn refuse_hidden(&self, host: &str) -> Result<()> {
        let why = match self.in_scratch || self.path.split('/').nth(1) == Some("memories") {
            false if self.tree.is_private(host) => "is private to Calzone or the system".to_owned(),
            false if let Some(rule) = self.tree.patterns.hidden.rule_for(host) => format!("is hidden by {rule}"),
            _ => return Ok(()),
        };
        self.tree.note(Need::Hidden { path: text::clip(self.path, NOTED_PATH_CHARS) }, true);
        let error = err!(Denied, "{} {why}, so no grant can open it.", self.path);
        Err(error.hint("Ask the user for what you need from it."))
    }

    fn leads_out(&self) -> Error {
        err!(Denied, "{} goes through a link that leads out of its folder.", self.path)
    }
}

/// Finds `name`, or else the entry that has its accents composed or decomposed.
pub fn look_up(folder: &Dir, name: String) -> io::Result<(String, Option<Metadata>)> {
    match folder.symlink_metadata(&name) {
        Ok(metadata) => return Ok((name, Some(metadata))),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        Err(_) => {}
    }
    let mut others = spellings(&name).into_iter().filter(|other| *other != name);
    let found = others.find_map(|other| folder.symlink_metadata(&other).ok().map(|metadata| (other, Some(metadata))));
    Ok(found.unwrap_or((name, None)))
}
