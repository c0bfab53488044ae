//! An open file of a tool, and the WASI streams over it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use async_trait::async_trait;
use bytes::Bytes;
use calzone_core::{Result, err, limits};
use wasmtime_wasi::p2::{InputStream, OutputStream, Pollable, StreamError, StreamResult};

/// The most that one read or write moves.
pub const CHUNK: usize = 1 << 20;

/// What one tool call has used of the disk. Each open file or listing holds a clone.
#[derive(Default)]
pub struct Quota(AtomicU64);

impl Quota {
    pub fn spend(&self, bytes: u64) -> Result<()> {
        let total = self.0.load(Relaxed).saturating_add(bytes);
        self.0.store(total, Relaxed);
        match total <= limits::TOOL_DISK.0 {
            true => Ok(()),
            false => Err(err!(Limit, "The tool went over its disk limit of {}.", limits::TOOL_DISK)),
        }
    }

    /// Returns a clone for one more open file to hold. Fails at the limit of open files.
    pub fn for_one_more(self: &Arc<Self>) -> Result<Arc<Self>> {
        match Arc::strong_count(self) <= limits::OPEN_FILES {
            true => Ok(self.clone()),
            false => Err(err!(Limit, "The tool went over its limit of {} open files.", limits::OPEN_FILES)),
        }
    }
}

/// The user's file, opened for reading only, or a draft.
pub struct OpenFile {
    pub file: Arc<File>,
    pub unsaved: AtomicBool,
    pub quota: Arc<Quota>,
}

impl OpenFile {
    pub fn read(&self, length: u64, offset: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length.min(CHUNK as u64) as usize];
        let count = self.file.read_at(&mut bytes, offset)?;
        bytes.truncate(count);
        Ok(bytes)
    }

    /// Appends if there is no offset. The outer error means that a limit was reached.
    pub fn write(&self, bytes: &[u8], offset: Option<u64>) -> Result<io::Result<()>> {
        let offset = offset.unwrap_or_else(|| self.size());
        self.grow_to(offset.saturating_add(bytes.len() as u64))?;
        Ok(self.file.write_all_at(bytes, offset))
    }

    pub fn resize(&self, size: u64) -> Result<io::Result<()>> {
        self.grow_to(size)?;
        Ok(self.file.set_len(size))
    }

    pub fn size(&self) -> u64 {
        self.file.metadata().map_or(0, |metadata| metadata.len())
    }

    fn grow_to(&self, size: u64) -> Result<()> {
        self.quota.spend(size.saturating_sub(self.size()))?;
        self.unsaved.store(true, Relaxed);
        Ok(())
    }
}

/// A stream without an offset appends.
pub struct Stream {
    pub file: Arc<OpenFile>,
    pub offset: Option<u64>,
}

impl Stream {
    fn advance(&mut self, count: usize) {
        self.offset = self.offset.map(|offset| offset.saturating_add(count as u64));
    }
}

fn failed(error: io::Error) -> StreamError {
    StreamError::LastOperationFailed(error.into())
}

impl InputStream for Stream {
    fn read(&mut self, size: usize) -> StreamResult<Bytes> {
        let bytes = self.file.read(size as u64, self.offset.unwrap_or(0)).map_err(failed)?;
        if bytes.is_empty() && size > 0 {
            return Err(StreamError::Closed);
        }
        self.advance(bytes.len());
        Ok(bytes.into())
    }
}

impl OutputStream for Stream {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        let written = self.file.write(&bytes, self.offset).map_err(|limit| StreamError::Trap(limit.into()))?;
        self.advance(bytes.len());
        written.map_err(failed)
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(CHUNK)
    }
}

#[async_trait]
impl Pollable for Stream {
    async fn ready(&mut self) {}
}
