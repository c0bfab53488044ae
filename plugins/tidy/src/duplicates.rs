//! The tool that finds files with the same bytes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs::{self, DirEntry, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read};
use std::path::Path;

use calzone_plugin::{Result, tool};
use serde::{Deserialize, Serialize};

use crate::kinds::{DUPLICATES, marks_a_project};

// These two keep the tool well inside its CPU limit.
const MOST_ENTRIES: usize = 50_000;
const MOST_BYTES_COMPARED: u64 = 4 << 30;

const CHUNK: u64 = 1 << 20;
const HEAD: u64 = 4096;

#[derive(Default, Serialize, Deserialize)]
pub struct Found {
    /// Each group lists files with the same bytes, by their paths below the folder, and includes a loose file.
    pub groups: Vec<Vec<String>>,
    /// These folders are projects, so they were not looked into.
    pub projects: Vec<String>,
    /// Links in the folder point at these names. Moving a file with such a name could leave a link dangling.
    #[serde(default)]
    pub linked: BTreeSet<String>,
    /// This is true if some files were not compared, for want of time.
    pub partial: bool,
}

/// Finds files in a folder that have the same bytes.
#[tool(private)]
fn duplicates(
    /// The folder to search, such as /local/downloads.
    folder: String,
) -> Result<Found> {
    let root = Path::new(&folder);
    let mut found = Found::default();
    let mut budget = MOST_BYTES_COMPARED;
    for (size, paths) in by_size(root, &mut found)? {
        if paths.len() < 2 || !paths.iter().any(|path| is_loose(path)) {
            continue;
        }
        let mut by_head = BTreeMap::<u64, Vec<Vec<String>>>::new();
        for path in paths {
            // A file that can't be read is nobody's duplicate.
            let Ok(head) = head(&root.join(&path)) else {
                continue;
            };
            let groups = by_head.entry(head).or_default();
            let twin = groups.iter_mut().find(|group| {
                let Some(left) = budget.checked_sub(size) else {
                    found.partial = true;
                    return false;
                };
                budget = left;
                same_bytes(&root.join(&group[0]), &root.join(&path)).unwrap_or(false)
            });
            match twin {
                Some(group) => group.push(path),
                None => groups.push(vec![path]),
            }
        }
        let matters = |group: &Vec<String>| group.len() > 1 && group.iter().any(|it| is_loose(it));
        found.groups.extend(by_head.into_values().flatten().filter(matters));
    }
    Ok(found)
}

pub fn is_loose(path: &str) -> bool {
    !path.contains('/')
}

fn by_size(root: &Path, found: &mut Found) -> io::Result<BTreeMap<u64, Vec<String>>> {
    let mut sizes = BTreeMap::<u64, Vec<String>>::new();
    let mut folders = VecDeque::from([String::new()]);
    let mut seen = 0;
    while let Some(prefix) = folders.pop_front() {
        if seen > MOST_ENTRIES {
            found.partial = true;
            break;
        }
        let entries: Vec<DirEntry> = match fs::read_dir(root.join(&prefix)) {
            Ok(entries) => entries.flatten().collect(),
            Err(error) if prefix.is_empty() => return Err(error),
            Err(_) => continue,
        };
        seen += entries.len();
        let links = entries.iter().filter(|entry| entry.file_type().is_ok_and(|it| it.is_symlink()));
        let targets = links.filter_map(|link| fs::read_link(link.path()).ok());
        found.linked.extend(targets.filter_map(|target| Some(target.file_name()?.to_string_lossy().into_owned())));
        if !prefix.is_empty() && entries.iter().any(|entry| marks_a_project(&name_of(entry))) {
            found.projects.push(prefix.trim_end_matches('/').to_owned());
            continue;
        }
        for entry in entries {
            let name = name_of(&entry);
            let path = format!("{prefix}{name}");
            match entry.metadata() {
                _ if name.starts_with('.') || path.eq_ignore_ascii_case(DUPLICATES) => {}
                Ok(it) if it.is_dir() => folders.push_back(path + "/"),
                Ok(it) if it.is_file() && it.len() > 0 => sizes.entry(it.len()).or_default().push(path),
                _ => {}
            }
        }
    }
    Ok(sizes)
}

fn name_of(entry: &DirEntry) -> String {
    entry.file_name().to_string_lossy().into_owned()
}

fn head(path: &Path) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    hasher.write(&chunk(&File::open(path)?, HEAD)?);
    Ok(hasher.finish())
}

pub fn same_bytes(left: &Path, right: &Path) -> io::Result<bool> {
    let (left, right) = (File::open(left)?, File::open(right)?);
    loop {
        let bytes = chunk(&left, CHUNK)?;
        if bytes != chunk(&right, CHUNK)? {
            return Ok(false);
        }
        if bytes.is_empty() {
            return Ok(true);
        }
    }
}

fn chunk(file: &File, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
