//! Records what a change would destroy.

use std::collections::BTreeMap;
use std::io;

use calzone_core::limits::{self, Size};
use calzone_core::{Attributes, BlobSink, Code, Error, Hasher, Node, Result, err};
use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, Metadata, MetadataExt};

use super::locate::{Location, open_file, special};
use super::path::join;
use super::{about, attributes};

/// A file, a link, or a folder with all that is in it, as it was when surveyed.
pub struct Surveyed {
    name: String,
    pub node: Node,
    stamp: Stamp,
    inside: Vec<Surveyed>,
}

/// A file's stamp changes when the file is written to or replaced.
#[derive(PartialEq)]
struct Stamp(u64, u64, i64, i64);

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self(metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec())
    }
}

/// Returns `None` if nothing is at the location.
pub fn survey(location: &Location) -> Result<Option<Surveyed>> {
    let mut tally = Tally { path: &location.place.path, entries: 0, bytes: 0, attribute_bytes: 0 };
    let top = location.metadata.as_ref().map(|_| tally.visit(&location.parent, location.name.clone(), 0));
    top.transpose()
}

struct Tally<'a> {
    path: &'a str,
    entries: usize,
    bytes: u64,
    attribute_bytes: usize,
}

impl Tally<'_> {
    fn visit(&mut self, parent: &Dir, name: String, depth: usize) -> Result<Surveyed> {
        let failed = about(self.path);
        let metadata = parent.symlink_metadata(&name).map_err(&failed)?;
        self.count(&metadata, depth)?;
        let mut inside = Vec::new();
        let mode = metadata.mode() & 0o777;
        let node = if metadata.is_file() {
            let mut file = open_file(parent, &name).map_err(&failed)?;
            let attributes = self.attributes(&metadata, Some(&file))?;
            let (blob, size) = Hasher::copy(&mut file, io::sink()).map_err(&failed)?;
            Node::File { blob, size, mode, attributes }
        } else if metadata.is_symlink() {
            let target = parent.read_link_contents(&name).map_err(&failed)?;
            Node::Link { target: self.unicode(target.into_os_string())?, attributes: self.attributes(&metadata, None)? }
        } else if metadata.is_dir() {
            let folder = parent.open_dir_nofollow(&name).map_err(&failed)?;
            for entry in folder.entries().map_err(&failed)? {
                let name = self.unicode(entry.map_err(&failed)?.file_name())?;
                inside.push(self.visit(&folder, name, depth + 1)?);
            }
            let opened = folder.open(".").map_err(&failed)?.into_std();
            Node::Folder { mode: Some(mode), attributes: self.attributes(&metadata, Some(&opened))? }
        } else {
            return Err(special(&if depth == 0 { self.path.to_owned() } else { format!("{name} in {}", self.path) }));
        };
        Ok(Surveyed { name, node, stamp: Stamp::of(&metadata), inside })
    }

    fn attributes(&mut self, metadata: &Metadata, file: Option<&std::fs::File>) -> Result<Option<Box<Attributes>>> {
        let attributes = attributes::read(metadata, file).map_err(about(self.path))?;
        self.attribute_bytes += attributes.extended.values().map(|hex| hex.len() / 2).sum::<usize>();
        match self.attribute_bytes > limits::KEPT_ATTRIBUTES.bytes() {
            true => Err(self.over(format!("{} of extended attributes", limits::KEPT_ATTRIBUTES))),
            false => Ok(Some(Box::new(attributes))),
        }
    }

    fn count(&mut self, metadata: &Metadata, depth: usize) -> Result<()> {
        self.entries += 1;
        self.bytes += if metadata.is_file() { metadata.len() } else { 0 };
        let over = if Size(self.bytes) > limits::KEPT_PER_CHANGE {
            limits::KEPT_PER_CHANGE.to_string()
        } else if self.entries > limits::DELETED_ENTRIES {
            format!("{} entries", limits::DELETED_ENTRIES)
        } else if depth > limits::FOLDER_DEPTH {
            format!("{} levels", limits::FOLDER_DEPTH)
        } else {
            return Ok(());
        };
        Err(self.over(over))
    }

    fn over(&self, limit: String) -> Error {
        let path = self.path;
        let message =
            format!("{path} is over the limit of {limit} for what one change may destroy, since a copy is kept.");
        Code::Limit.because(message).hint("Move it aside instead, or delete it in parts.")
    }

    fn unicode(&self, name: std::ffi::OsString) -> Result<String> {
        let odd = |_| err!(Invalid, "{} holds a name that is not UTF-8, so no copy could be kept.", self.path);
        name.into_string().map_err(odd)
    }
}

impl Surveyed {
    /// Returns every node by its path relative to this one.
    pub fn nodes(&self) -> BTreeMap<String, Node> {
        let mut nodes = BTreeMap::from([(String::new(), self.node.clone())]);
        for child in &self.inside {
            let below =
                |(path, node): (String, Node)| (join(&child.name, &path).trim_end_matches('/').to_owned(), node);
            nodes.extend(child.nodes().into_iter().map(below));
        }
        nodes
    }

    pub fn keep(&self, parent: &Dir, blob_sink: &dyn BlobSink) -> io::Result<()> {
        match &self.node {
            Node::File { blob, .. } if blob_sink.keep(&mut open_file(parent, &self.name)?)? != *blob => {
                Err(self.changed())
            }
            Node::File { .. } | Node::Link { .. } => Ok(()),
            Node::Folder { .. } => {
                let folder = parent.open_dir_nofollow(&self.name)?;
                self.inside.iter().try_for_each(|child| child.keep(&folder, blob_sink))
            }
        }
    }

    /// Fails if someone else has written to the file or folder since the survey.
    pub fn confirm(&self, parent: &Dir) -> io::Result<()> {
        match Stamp::of(&parent.symlink_metadata(&self.name)?) == self.stamp {
            true => Ok(()),
            false => Err(self.changed()),
        }
    }

    /// Removes what was surveyed and nothing that came since.
    pub fn remove(&self, parent: &Dir) -> io::Result<()> {
        self.confirm(parent)?;
        if !matches!(self.node, Node::Folder { .. }) {
            return parent.remove_file(&self.name);
        }
        let folder = parent.open_dir_nofollow(&self.name)?;
        self.inside.iter().try_for_each(|child| child.remove(&folder))?;
        parent.remove_dir(&self.name)
    }

    fn changed(&self) -> io::Error {
        let error: Error = err!(Conflict, "Someone else changed {} just now, so it was left alone.", self.name);
        io::Error::other(error.hint("Read it again."))
    }
}
