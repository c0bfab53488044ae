//! The numbers of a Word document's lists, which its text doesn't hold and often refers to.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use crate::docx::{attribute, setting};

const LEVELS: usize = 9;

#[derive(Clone, Default)]
struct Level {
    start: u32,
    format: String,
    /// The label follows this pattern, such as `%1.%2.`, in which `%1` stands for the first level's number.
    pattern: String,
    /// The level's next item goes back to `start`, whatever other lists have counted.
    restarts: bool,
}

struct List {
    /// This is the id of the list's `abstractNum`. Word counts on through all the lists of one kind.
    kind: String,
    levels: Vec<Level>,
}

#[derive(Default)]
pub struct Numbering {
    /// The lists are keyed by their ids.
    lists: HashMap<String, List>,
    /// For each kind, this holds each level's last number, if it has had an item since the level above it moved on.
    numbers: HashMap<String, [Option<u32>; LEVELS]>,
}

fn named<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |it| it.tag_name().name() == name)
}

impl Numbering {
    pub fn read(xml: &str) -> Self {
        let Ok(document) = Document::parse(xml) else { return Self::default() };
        let root = document.root_element();
        let kinds: HashMap<_, _> = named(root, "abstractNum").map(|it| (attribute(it, "abstractNumId"), it)).collect();
        let list = |list: Node<'_, '_>| {
            let kind = setting(list, &["abstractNumId"]);
            let mut levels = vec![Level::default(); LEVELS];
            let index = |node| attribute(node, "ilvl")?.parse::<usize>().ok().filter(|it| *it < LEVELS);
            for (node, index) in named(*kinds.get(&kind)?, "lvl").filter_map(|it| Some((it, index(it)?))) {
                let [start, format, pattern] =
                    ["start", "numFmt", "lvlText"].map(|name| setting(node, &[name]).unwrap_or_default().to_owned());
                levels[index] = Level { start: start.parse().unwrap_or(1), format, pattern, restarts: false };
            }
            for (start, index) in named(list, "lvlOverride")
                .filter_map(|it| Some((setting(it, &["startOverride"])?.parse().ok()?, index(it)?)))
            {
                levels[index].start = start;
                levels[index].restarts = true;
            }
            Some((attribute(list, "numId")?.to_owned(), List { kind: kind?.to_owned(), levels }))
        };
        Self { lists: named(root, "num").filter_map(list).collect(), numbers: HashMap::new() }
    }

    /// Counts the list's next item at this level, and returns the label that it begins with.
    pub fn next(&mut self, list: &str, level: usize) -> String {
        let level = level.min(LEVELS - 1);
        let Some(List { kind, levels }) =
            self.lists.get_mut(list).filter(|it| !matches!(&*it.levels[level].format, "bullet" | ""))
        else {
            return "-".into();
        };
        let numbers = self.numbers.entry(kind.clone()).or_default();
        let last = if std::mem::take(&mut levels[level].restarts) { None } else { numbers[level] };
        numbers[level] = Some(last.map_or(levels[level].start, |it| it.saturating_add(1)));
        numbers[level + 1..].fill(None);
        levels.iter().zip(*numbers).enumerate().fold(
            levels[level].pattern.clone(),
            |label, (index, (level, number))| {
                label.replace(&format!("%{}", index + 1), &spelled(number.unwrap_or(level.start), &level.format))
            },
        )
    }
}

fn spelled(number: u32, format: &str) -> String {
    let lower = match (format.trim_start_matches("upper").trim_start_matches("lower"), number) {
        ("Letter", 1..=260) => {
            char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26) as usize)
        }
        ("Roman", 1..=39) => {
            "x".repeat(number as usize / 10)
                + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][number as usize % 10]
        }
        _ => number.to_string(),
    };
    if format.starts_with("upper") { lower.to_uppercase() } else { lower }
}
