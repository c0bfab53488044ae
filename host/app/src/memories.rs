//! The memories, as the user edits them. They are plain files in the data folder.

use std::sync::Arc;

use calzone_core::encoding::decode_text;
use calzone_core::{Digest, Result, err, limits, text};
use calzone_registry::DataFolder;
use calzone_sandbox::blocking;
use calzone_sandbox::files::{Content, Deadline, Listed, MEMORIES, Position, Request, Tree, normalise};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct MemoryRow {
    /// The memory's path below `/memories`.
    pub name: String,
    pub size: u64,
    pub modified: Option<Timestamp>,
    /// The memory's first line, if that is a heading.
    pub heading: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Memory {
    pub name: String,
    pub text: String,
    /// The digest of the file as it was read. Leave it out to save a new memory.
    pub version: Option<Digest>,
}

pub struct Memories {
    pub(crate) data: Arc<DataFolder>,
}

impl Memories {
    /// Lists the memories, newest first.
    pub async fn memories(&self) -> Result<Vec<MemoryRow>> {
        let tree = self.memory_tree();
        blocking(move || {
            let waiting = Arc::new(());
            let deadline = Deadline::of(&waiting);
            let row = |Listed { path, size, modified, .. }| {
                let first = tree.read_page(&path, Position::default(), 1, 200, &deadline).ok();
                let heading =
                    first.and_then(|it| Some(text::line(it.text.strip_prefix('#')?.trim_start_matches('#'), 80)));
                MemoryRow { name: path[MEMORIES.len() + 1..].to_owned(), size, modified, heading }
            };
            Ok(tree.memories()?.into_iter().map(row).collect())
        })
        .await
    }

    pub async fn memory(&self, name: String) -> Result<Memory> {
        let tree = self.memory_tree();
        let path = path_of(&name)?;
        let bytes = blocking(move || tree.read_bytes(&path, limits::MEMORY)).await?;
        within_limit(&name, bytes.len())?;
        let text = decode_text(&bytes).ok_or_else(|| err!(Invalid, "{name} is not text."))?;
        Ok(Memory { name, text, version: Some(Digest::of(bytes)) })
    }

    /// Refuses to replace what an agent has written since `version` was read.
    pub async fn save_memory(&self, Memory { name, text, version }: Memory) -> Result<Memory> {
        within_limit(&name, text.len())?;
        if version.is_none() && !name.to_lowercase().ends_with(".md") {
            return Err(err!(Invalid, "A memory is a Markdown file.").hint("End its name in .md"));
        }
        let tree = Arc::new(self.memory_tree());
        let path = path_of(&name)?;
        let planned = tree.plan(Request::Write(path.clone(), Content::Bytes(text.as_bytes().into()))).await?;
        blocking(move || {
            let conflict = match (tree.read_bytes(&path, limits::MEMORY).ok().map(Digest::of), version) {
                (now, read) if now == read => return planned.apply().map(drop),
                (_, None) => err!(Conflict, "There is a memory {path} already.").hint("Choose another name."),
                (None, _) => err!(Conflict, "{path} has been deleted since you opened it."),
                _ => err!(Conflict, "{path} has changed since you opened it."),
            };
            Err(conflict)
        })
        .await?;
        self.data.store.announce();
        Ok(Memory { name, version: Some(Digest::of(&text)), text })
    }

    pub async fn delete_memory(&self, name: &str) -> Result<()> {
        let planned = Arc::new(self.memory_tree()).plan(Request::Delete(path_of(name)?)).await?;
        blocking(move || planned.apply()).await.map(|_| self.data.store.announce())
    }

    fn memory_tree(&self) -> Tree {
        Tree::over(self.data.disk.clone(), Vec::new(), String::new())
    }
}

fn path_of(name: &str) -> Result<String> {
    let path = normalise(&format!("{MEMORIES}/{name}")).ok().filter(|path| *path == format!("{MEMORIES}/{name}"));
    path.filter(|path| !path.contains(char::is_control) && !path.contains("/.")).ok_or_else(|| {
        err!(Invalid, "{:?} is no name for a memory.", text::clip(name, 100)).hint("Write one like people/family.md")
    })
}

fn within_limit(name: &str, size: usize) -> Result<()> {
    let error = || err!(Limit, "{name} is over the limit of {} for editing a memory.", limits::MEMORY);
    (size <= limits::MEMORY.bytes()).then_some(()).ok_or_else(|| error().hint("Split it into several."))
}
