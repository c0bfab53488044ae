//! Decides where each loose file belongs.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::apply::Move;
use crate::duplicates::{Found, is_loose};
use crate::kinds::{DUPLICATES, free_name, kind_of, must_stay};

/// This is one entry of the listing that `ls` gives a program.
#[derive(Deserialize)]
pub struct Entry {
    pub name: String,
    pub kind: String,
    pub modified: Option<Timestamp>,
    /// Only the entries of `/local` have an access.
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

pub struct Loose {
    name: String,
    copy_of: Option<String>,
}

/// Groups the loose files by the folder that each should move into.
pub fn sort(entries: &[Entry], found: &Found, by: By, zone: &TimeZone) -> BTreeMap<String, Vec<Loose>> {
    let copies: BTreeMap<&String, &String> = found.groups.iter().flat_map(|group| copies(group)).collect();
    // If a kind's folder exists in any letter case, it is used as it is spelled, unless it is a project.
    let same = |name: &str| entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
    let in_the_way = |entry: &Entry| entry.kind != "folder" || found.projects.contains(&entry.name);
    let usable = |kind: &str| {
        let name = free_name(kind, |name| same(name).is_some_and(in_the_way));
        same(&name).map_or(name, |folder| folder.name.clone())
    };
    let mut kinds = BTreeMap::<&str, String>::new();

    let mut folders = BTreeMap::<String, Vec<Loose>>::new();
    for file in movable(entries).into_iter().filter(|file| !found.linked.contains(&file.name)) {
        let copy_of = copies.get(&file.name).map(|original| (*original).clone());
        let kind = if copy_of.is_some() { DUPLICATES } else { kind_of(&file.name) };
        let kind = kinds.entry(kind).or_insert_with(|| usable(kind)).clone();
        let folder = match (by, file.modified.map(|at| zone.to_datetime(at))) {
            _ if copy_of.is_some() => kind,
            (By::Year, Some(at)) => format!("{kind}/{}", at.year()),
            (By::Month, Some(at)) => format!("{kind}/{}-{:02}", at.year(), at.month()),
            _ => kind,
        };
        folders.entry(folder).or_default().push(Loose { name: file.name.clone(), copy_of });
    }
    folders
}

/// Pairs each copy in a group with its original. The original is a file that is filed already, or else the one with
/// the shortest name, since copies are called `report (1).pdf` and `Copy of report.pdf`.
fn copies(group: &[String]) -> impl Iterator<Item = (&String, &String)> {
    let original = group.iter().min_by_key(|path| (is_loose(path), path.len(), *path));
    group.iter().filter_map(move |path| Some((path, original.filter(|it| *it != path)?)))
}

/// Plans the moves of `files` into `folder`, and avoids the names that are `there`, whatever their letter case.
pub fn moves_into(folder: &str, files: Vec<Loose>, there: &[Entry]) -> Vec<Move> {
    let mut taken: BTreeSet<String> = there.iter().map(|it| it.name.to_lowercase()).collect();
    let place = |Loose { name: from, copy_of }| {
        let name = free_name(&from, |name| taken.contains(&name.to_lowercase()));
        taken.insert(name.to_lowercase());
        let to = format!("{folder}/{name}");
        Move { from, to, copy_of }
    };
    files.into_iter().map(place).collect()
}
