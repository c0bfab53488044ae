//! Values on their way into and out of the journal.

use calzone_core::{Digest, Error, FileRef, Outcome, Payload, Result, limits, text};
use calzone_sandbox::blocking;
use calzone_sandbox::guest::{File, Output};
use serde_json::Value;

use crate::Engine;

/// A value that takes more memory becomes a blob. A blob costs two syncs, but a copy of it costs nothing.
const MOST_INLINE: u64 = 32 << 10;

/// What `stash` would give, with nothing stored.
pub fn unstored(value: &Value) -> Result<Payload> {
    if is_inline(value) { Ok(Payload::Json(value.clone())) } else { as_blob(value, |json| Ok(Digest::of(json))) }
}

fn is_inline(value: &Value) -> bool {
    Payload::size_of(value) <= MOST_INLINE
}

fn as_blob(value: &Value, digest_of: impl FnOnce(&[u8]) -> Result<Digest>) -> Result<Payload> {
    let json = value.to_string();
    Ok(Payload::Blob { digest: digest_of(json.as_bytes())?, size: json.len() as u64 })
}

impl Engine {
    /// For a run, which waits for room.
    pub(crate) async fn stash(&self, value: Value) -> Result<Payload> {
        if is_inline(&value) {
            return Ok(Payload::Json(value));
        }
        self.with_room(move |blobs| as_blob(&value, |json| blobs.put(json))).await
    }

    /// For a request, which is refused without it.
    pub(crate) async fn stash_now(&self, value: Value) -> Result<Payload> {
        if is_inline(&value) {
            return Ok(Payload::Json(value));
        }
        let blobs = self.store.blobs.clone();
        blocking(move || as_blob(&value, |json| blobs.put(json))).await
    }

    pub(crate) async fn fetch(&self, payload: &Payload) -> Result<Value> {
        match *payload {
            Payload::Json(ref value) => Ok(value.clone()),
            Payload::Blob { digest, .. } => {
                let blobs = self.store.blobs.clone();
                blocking(move || serde_json::from_slice(&blobs.get(digest)?).map_err(Error::internal)).await
            }
        }
    }

    pub(crate) async fn stash_outcome(&self, value: Value) -> Result<Outcome> {
        let (value, files) = (self.stash(value).await?, Vec::new());
        Ok(Outcome::Ok { value, files })
    }

    pub(crate) async fn stash_output(&self, Output { json, files }: Output) -> Result<Outcome> {
        let (value, files) = self
            .with_room(move |blobs| {
                let keep = |file: &File| {
                    Ok(FileRef {
                        name: text::line(&file.name, 255),
                        media_type: text::line(&file.media_type, 255),
                        blob: blobs.put(&file.bytes)?,
                        size: file.bytes.len() as u64,
                    })
                };
                Ok((calzone_core::parse_json(&json)?, files.iter().map(keep).collect::<Result<_>>()?))
            })
            .await?;
        Ok(Outcome::Ok { value: self.stash(value).await?, files })
    }

    /// A result as a program is given it. The outer error is ours, the inner one the call's.
    pub(crate) async fn for_program(&self, outcome: Outcome) -> Result<Result<Output>> {
        let (value, files) = match outcome {
            Outcome::Ok { value, files } => (self.fetch(&value).await?, files),
            Outcome::Error(error) => return Ok(Err(error)),
        };
        let blobs = self.store.blobs.clone();
        let load = move |FileRef { name, media_type, blob, .. }| Ok(File { name, media_type, bytes: blobs.get(blob)? });
        let files = match files.is_empty() {
            true => Vec::new(),
            false => blocking(move || files.into_iter().map(load).collect()).await?,
        };
        Ok(Ok(Output { json: value.to_string(), files }))
    }

    /// A result as a model or a person reads it, and the lines that name its files.
    pub(crate) async fn as_text(&self, outcome: &Outcome) -> Result<(String, String)> {
        let line =
            |it: &FileRef| format!("\n[With the file {}: {}, {}.]", it.name, it.media_type, limits::Size(it.size));
        Ok(match outcome {
            Outcome::Error(error) => (error.to_string(), String::new()),
            Outcome::Ok { value, files } => match self.fetch(value).await? {
                Value::String(text) => (text, files.iter().map(line).collect()),
                other => (other.to_string(), files.iter().map(line).collect()),
            },
        })
    }

    /// The same for a person, in at most about `chars` characters.
    pub(crate) async fn for_reader(&self, outcome: &Outcome, chars: usize) -> Result<String> {
        let (mut whole, files) = self.as_text(outcome).await?;
        let (length, kept) = (whole.len(), text::head(&whole, chars).len());
        if kept < length {
            whole.truncate(kept);
            whole +=
                &format!("\n[Cut off at {chars} characters, of {} in all. Ask for less.]", limits::Size(length as u64));
        }
        Ok(whole + &files)
    }
}
