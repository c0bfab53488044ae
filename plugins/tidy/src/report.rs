//! What the user reads afterwards, in Markdown.

use std::collections::{BTreeMap, BTreeSet};

use crate::apply::{Applied, Move, Plan};
use crate::duplicates::Found;
use crate::plan::Entry;

const MOST_NAMES: usize = 20;

pub fn done(folder: &str, applied: &Applied, found: &Found, entries: &[Entry], left: usize) -> String {
    let Applied { moved, skipped } = applied;
    let mut parts = vec![format!("Moved {} in {}.", files(moved.len()), code(folder)), tally(moved)];

    let copies =
        moved.iter().filter_map(|it| Some(format!("{} is a copy of {}", code(&it.from), code(it.copy_of.as_ref()?))));
    parts.push(section("Set aside, not deleted", copies));
    if left > 0 {
        parts.push(format!("One plan can't hold them all. Run tidy again for the other {}.", files(left)));
    }
    if found.partial {
        parts.push("The folder was too large to compare every file, so it may hold more duplicates.".into());
    }
    let renamed = moved.iter().filter(|it| it.to.rsplit('/').next() != it.from.rsplit('/').next());
    let renamed = renamed.map(|it| format!("{} is now {}", code(&it.from), code(&it.to)));
    parts.push(section("Renamed", renamed));

    let skipped = skipped.iter().map(|(path, why)| format!("{}: {why}", code(path)));
    let linked = entries.iter().filter(|it| it.kind == "file" && found.linked.contains(&it.name));
    parts
        .push(section("Not moved", skipped.chain(linked.map(|it| format!("{}: a link points to it", code(&it.name))))));

    let folders = entries.iter().filter(|it| it.kind == "folder" && !it.name.starts_with('.'));
    let filled: BTreeSet<&str> = moved.iter().filter_map(|it| it.to.split('/').next()).collect();
    let folders = folders.filter(|it| !filled.contains(&*it.name));
    let whole = folders.map(|it| match found.projects.contains(&it.name) {
        true => format!("{} (a project)", code(&it.name)),
        false => code(&it.name),
    });
    parts.push(section("Folders left whole", whole));

    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

pub fn read_only(Plan { folder, moves }: &Plan) -> String {
    format!(
        "{} is granted for reading only, so nothing was moved. Grant it with `--write` to sort {}:\n\n{}",
        code(folder),
        files(moves.len()),
        tally(moves),
    )
}

fn tally(moves: &[Move]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for Move { to, .. } in moves {
        *counts.entry(to.rsplit_once('/').map_or(".", |(folder, _)| folder)).or_default() += 1;
    }
    let lines = counts.iter().map(|(folder, &count)| format!("- {}: {}", code(folder), files(count)));
    lines.collect::<Vec<_>>().join("\n")
}

fn section(title: &str, items: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = items.map(|item| format!("- {item}")).collect();
    if lines.is_empty() {
        return String::new();
    }
    if lines.len() > MOST_NAMES {
        let more = lines.split_off(MOST_NAMES).len();
        lines.push(format!("- and {more} more"));
    }
    format!("{title}:\n{}", lines.join("\n"))
}

fn files(count: usize) -> String {
    format!("{count} file{}", if count == 1 { "" } else { "s" })
}

/// Writes a name as a code span, so that it can't be read as Markdown.
pub fn code(name: &str) -> String {
    format!("`{}`", name.replace('`', "'").replace(['\n', '\r'], " "))
}
