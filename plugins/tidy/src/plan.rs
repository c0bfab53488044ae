//! Decides where each loose file belongs.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::apply::Move;
use crate::duplicates::{Found, is_loose};
use crate::kinds::{DUPLICATES, free_name, kind_of, must_stay};

/// One entry of what `ls` gives a program.
#[derive(Clone, Deserialize)]
pub struct Entry {
    pub name: String,
    pub kind: String,
    pub modified: Option<Timestamp>,
    /// For the entries of `/local`.
    pub access: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Kind,
    #[default]
    Year,
    Month,
}

pub fn movable(entries: &[Entry]) -> Vec<&Entry> {
    let names: BTreeSet<&str> = entries.iter().map(|entry| &*entry.name).collect();
    let stays = |entry: &Entry| must_stay(&entry.name, |name| names.contains(name));
    entries.iter().filter(|entry| entry.kind == "file" && !stays(entry)).collect()
}

/// The loose files of each folder-to-be.
pub fn sort(entries: &[Entry], found: &Found, by: By, zone: &TimeZone) -> BTreeMap<String, Vec<String>> {
    let copies: BTreeSet<&str> = found.groups.iter().flat_map(|group| copies(group)).collect();
    // A folder of that name is used as it is spelled, unless it is a project.
    let same = |name: &str| entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
    let in_the_way = |entry: &Entry| entry.kind != "folder" || found.projects.contains(&entry.name);
    let usable = |kind: &str| {
        let name = free_name(kind, |name| same(name).is_some_and(in_the_way));
        same(&name).map_or(name, |folder| folder.name.clone())
    };
    let mut kinds = BTreeMap::<&str, String>::new();

    let mut folders = BTreeMap::<String, Vec<String>>::new();
    for file in movable(entries) {
        let is_copy = copies.contains(&*file.name);
        let kind = if is_copy { DUPLICATES } else { kind_of(&file.name) };
        let kind = kinds.entry(kind).or_insert_with(|| usable(kind)).clone();
        let folder = match (by, file.modified.map(|at| zone.to_datetime(at))) {
            _ if is_copy => kind,
            (By::Year, Some(at)) => format!("{kind}/{}", at.year()),
            (By::Month, Some(at)) => format!("{kind}/{}-{:02}", at.year(), at.month()),
            _ => kind,
        };
        folders.entry(folder).or_default().push(file.name.clone());
    }
    folders
}

/// All of a group but its original: one that is filed already, or else the one with the shortest
/// name, since copies are called `report (1).pdf` and `Copy of report.pdf`.
fn copies(group: &[String]) -> impl Iterator<Item = &str> {
    let original = group.iter().min_by_key(|path| (is_loose(path), path.len(), *path));
    group.iter().filter(move |path| Some(*path) != original).map(String::as_str)
}

/// Moves `files` into `folder`, around the names that are `there`, whatever their letter case.
pub fn moves_into(folder: &str, files: Vec<String>, there: &[Entry]) -> Vec<Move> {
    let mut taken: BTreeSet<String> = there.iter().map(|it| it.name.to_lowercase()).collect();
    let place = |from: String| {
        let name = free_name(&from, |name| taken.contains(&name.to_lowercase()));
        taken.insert(name.to_lowercase());
        let to = format!("{folder}/{name}");
        Move { from, to }
    };
    files.into_iter().map(place).collect()
}
