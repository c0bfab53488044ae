//! The memories, as the user edits them and as an agent is told of them. They are plain files in the data folder.

use std::sync::Arc;

use calzone_core::{Code, Digest, Result, limits, text};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{Content, MEMORIES, Patience, Position, Request, Tree, decode_text, normalise};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;

#[derive(Serialize, ToSchema)]
pub struct MemoryRow {
    /// Its path below `/memories`.
    pub name: String,
    pub size: u64,
    pub modified: Option<Timestamp>,
    /// Its first line, if that is a heading.
    pub heading: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    pub name: String,
    pub text: String,
    /// Of the file as it was read. To save a new one, leave it out.
    pub version: Option<Digest>,
}

impl Engine {
    /// The newest first.
    pub async fn memories(&self) -> Result<Vec<MemoryRow>> {
        let tree = self.memory_tree();
        blocking(move || {
            let waiting = Arc::new(());
            let patience = Patience::of(&waiting);
            let row = |path: String| {
                let file = tree.list(&path).ok()?.pop().filter(|_| !path.contains("/."))?;
                let first = tree.read_page(&path, Position::default(), 1, 200, &patience).ok();
                let heading =
                    first.and_then(|it| Some(text::line(it.text.strip_prefix('#')?.trim_start_matches('#'), 80)));
                Some(MemoryRow {
                    name: path[MEMORIES.len() + 1..].to_owned(),
                    size: file.size,
                    modified: file.modified,
                    heading,
                })
            };
            let mut rows: Vec<_> =
                tree.glob("**", MEMORIES, limits::MEMORIES, &patience)?.found.into_iter().filter_map(row).collect();
            rows.sort_by_key(|row| std::cmp::Reverse(row.modified));
            Ok(rows)
        })
        .await
    }

    /// Their names, for a model.
    pub(crate) async fn memory_list(&self) -> Result<String> {
        let (rows, mut list) = (self.memories().await?, String::new());
        for (count, MemoryRow { name, .. }) in rows.iter().enumerate() {
            if list.len() > limits::MEMORY_LIST_CHARS {
                return Ok(format!("{list}\nand {} more.", rows.len() - count));
            }
            list += &format!("\n- {}", text::line(name, 200));
        }
        Ok(if list.is_empty() { calzone_core::Briefing::NO_MEMORIES.to_owned() } else { list })
    }

    pub async fn memory(&self, name: String) -> Result<Memory> {
        let (tree, path) = (self.memory_tree(), path_of(&name)?);
        let bytes = blocking(move || tree.read_bytes(&path, limits::MEMORY)).await?;
        within_limit(&name, bytes.len())?;
        let text = decode_text(&bytes).ok_or_else(|| Code::Invalid.because(format!("{name} is not text.")))?;
        Ok(Memory { name, text, version: Some(Digest::of(bytes)) })
    }

    /// Refuses to replace what an agent has written since `version` was read.
    pub async fn save_memory(&self, Memory { name, text, version }: Memory) -> Result<Memory> {
        within_limit(&name, text.len())?;
        if version.is_none() && !name.to_lowercase().ends_with(".md") {
            return Err(Code::Invalid.because("A memory is a Markdown file.").hint("End its name in .md"));
        }
        let (tree, path) = (Arc::new(self.memory_tree()), path_of(&name)?);
        let planned = tree.plan(Request::Write(path.clone(), Content::Bytes(text.as_bytes().into()))).await?;
        blocking(move || {
            let conflict = match (tree.read_bytes(&path, limits::MEMORY).ok().map(Digest::of), version) {
                (now, read) if now == read => return planned.apply().map(drop),
                (_, None) => {
                    Code::Conflict.because(format!("There is a memory {path} already.")).hint("Choose another name.")
                }
                (None, _) => Code::Conflict.because(format!("{path} has been deleted since you opened it.")),
                _ => Code::Conflict.because(format!("{path} has changed since you opened it.")),
            };
            Err(conflict)
        })
        .await?;
        self.store.announce();
        Ok(Memory { name, version: Some(Digest::of(&text)), text })
    }

    pub async fn delete_memory(&self, name: &str) -> Result<()> {
        let planned = Arc::new(self.memory_tree()).plan(Request::Delete(path_of(name)?)).await?;
        blocking(move || planned.apply()).await.map(|_| self.store.announce())
    }

    fn memory_tree(&self) -> Tree {
        Tree::over(self.disk.clone(), Vec::new(), String::new())
    }
}

fn path_of(name: &str) -> Result<String> {
    let path = normalise(&format!("{MEMORIES}/{name}")).ok().filter(|path| *path == format!("{MEMORIES}/{name}"));
    path.filter(|path| !path.contains(char::is_control) && !path.contains("/.")).ok_or_else(|| {
        Code::Invalid
            .because(format!("{:?} is no name for a memory.", text::clip(name, 100)))
            .hint("Write one like people/family.md")
    })
}

fn within_limit(name: &str, size: usize) -> Result<()> {
    let error = || Code::Limit.because(format!("{name} is over the limit of {} for editing a memory.", limits::MEMORY));
    (size <= limits::MEMORY.bytes()).then_some(()).ok_or_else(|| error().hint("Split it into several."))
}
