//! Values on their way into and out of the journal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use calzone_core::{Code, Digest, Error, FileRef, Outcome, Payload, Result, err, limits, text};
use calzone_registry::DataFolder;
use calzone_sandbox::blocking;
use calzone_sandbox::guest::{File, Output};
use calzone_store::Blobs;
use serde_json::Value;

/// A value that takes more memory than this becomes a blob. A blob costs two syncs, but is free to copy.
const MOST_INLINE: u64 = 32 << 10;

/// Returns the payload that [`Payloads::stash`] would return, but stores nothing.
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

const RETRY: Duration = Duration::from_secs(1);
/// A full disk is forgotten after this long. A run that still waits has reported it again by then.
const FORGOTTEN: Duration = Duration::from_secs(3);

pub struct Payloads {
    data: Arc<DataFolder>,
    /// When a run last found no space for a value, and why.
    short_of_space: Arc<parking_lot::Mutex<Option<(Instant, Error)>>>,
}

impl Payloads {
    pub fn new(data: Arc<DataFolder>) -> Self {
        Self { data, short_of_space: Arc::default() }
    }

    /// Returns the reason why some or all work is paused, if it is.
    pub fn trouble(&self) -> Option<Error> {
        self.data.store.trouble().or_else(|| self.short_of_space.lock().clone().map(|(_, error)| error))
    }

    pub async fn with_free_space<T: Send + 'static>(
        &self,
        store: impl Fn(&Blobs) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let store = Arc::new(store);
        loop {
            let store = store.clone();
            match self.data.run_blocking(move |data| store(&data.store.blobs)).await {
                Err(error) if error.code == Code::Unwritable => self.wait_for_free_space(error).await,
                stored => return stored,
            }
        }
    }

    /// Reports that the disk is full, and returns when it is time to try again.
    pub async fn wait_for_free_space(&self, cause: Error) {
        let error = err!(Unwritable, "A run is paused. {}", cause.message);
        let error = error.hint("Free some space on the disk of the data folder, and it goes on by itself.");
        if self.short_of_space.lock().replace((Instant::now(), error)).is_none() {
            tracing::error!(cause = cause.message, "A run waits for room on the disk.");
            self.data.store.announce();
        }
        let short_of_space = self.short_of_space.clone();
        let data = self.data.clone();
        tokio::spawn(async move {
            tokio::time::sleep(FORGOTTEN).await;
            short_of_space.lock().take_if(|(since, _)| since.elapsed() >= FORGOTTEN).inspect(|_| data.store.announce());
        });
        tokio::time::sleep(RETRY).await;
    }

    /// Stores a value for a run. If the disk is full, the run waits until there is space.
    pub async fn stash(&self, value: Value) -> Result<Payload> {
        if is_inline(&value) {
            return Ok(Payload::Json(value));
        }
        self.with_free_space(move |blobs| as_blob(&value, |json| blobs.put(json))).await
    }

    /// Stores a value for a request. If the disk is full, the request is refused, since a person is waiting for it.
    pub async fn stash_or_refuse(&self, value: Value) -> Result<Payload> {
        if is_inline(&value) {
            return Ok(Payload::Json(value));
        }
        self.data.run_blocking(move |data| as_blob(&value, |json| data.store.blobs.put(json))).await
    }

    pub async fn fetch(&self, payload: &Payload) -> Result<Value> {
        match *payload {
            Payload::Json(ref value) => Ok(value.clone()),
            Payload::Blob { digest, .. } => {
                let blobs = self.data.store.blobs.clone();
                blocking(move || serde_json::from_slice(&blobs.get(digest)?).map_err(Error::internal)).await
            }
        }
    }

    pub async fn stash_outcome(&self, value: Value) -> Result<Outcome> {
        Ok(Outcome::Ok { value: self.stash(value).await?, files: Vec::new() })
    }

    pub async fn stash_output(&self, Output { json, files }: Output) -> Result<Outcome> {
        let (value, files) = self
            .with_free_space(move |blobs| {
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

    /// Loads a result for a program. The outer error is a failure to load it, and the inner one is the call's own.
    pub async fn for_program(&self, outcome: Outcome) -> Result<Result<Output>> {
        let (value, files) = match outcome {
            Outcome::Ok { value, files } => (self.fetch(&value).await?, files),
            Outcome::Error(error) => return Ok(Err(error)),
        };
        let blobs = self.data.store.blobs.clone();
        let load = move |FileRef { name, media_type, blob, .. }| Ok(File { name, media_type, bytes: blobs.get(blob)? });
        let files = match files.is_empty() {
            true => Vec::new(),
            false => blocking(move || files.into_iter().map(load).collect()).await?,
        };
        Ok(Ok(Output { json: value.to_string(), files }))
    }

    /// Returns a result as text for a model or a person, and separately the lines that name its files.
    pub async fn as_text(&self, outcome: &Outcome) -> Result<(String, String)> {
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

    /// Returns a result as text for a person, cut off at about `chars` characters.
    pub async fn for_reader(&self, outcome: &Outcome, chars: usize) -> Result<String> {
        let (mut whole, files) = self.as_text(outcome).await?;
        let length = whole.len();
        let kept = text::head(&whole, chars).len();
        if kept < length {
            whole.truncate(kept);
            whole +=
                &format!("\n[Cut off at {chars} characters, of {} in all. Ask for less.]", limits::Size(length as u64));
        }
        Ok(whole + &files)
    }
}
