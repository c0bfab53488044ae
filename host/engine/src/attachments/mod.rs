//! Files from the user: their upload, and their names in a thread.

mod reading;
mod table;

use std::sync::Arc;

use calzone_core::limits::{self, Size};
use calzone_core::{Attachment, AttachmentId, Code, Digest, Error, FileRef, Result, ThreadId, text};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Tree;

pub use self::reading::{PICTURE_TYPES, Reading};
use crate::Engine;

/// The scratch space in which an upload is read. No thread's id has a dot.
pub const UPLOADS: &str = ".uploads";
const NAME_BYTES: usize = 200;

impl Engine {
    /// Stores nothing of a file that it refuses.
    pub async fn upload(self: &Arc<Self>, name: String, bytes: Vec<u8>) -> Result<Attachment> {
        let engine = self.clone();
        // In a task of its own, so that it is not left half done if the client goes away.
        let task = tokio::spawn(async move {
            let (id, name, bytes) = (AttachmentId::random(), file_name(&name)?, Arc::<[u8]>::from(bytes));
            if bytes.is_empty() {
                return Err(Code::Invalid
                    .because(format!("{name} is empty."))
                    .hint("Attach it again once it is saved."));
            }
            let (space, disk) = (format!("{UPLOADS}/{id}"), engine.disk.clone());
            let tree = Arc::new(Tree::over(disk.clone(), Vec::new(), space.clone()));
            let (copy, named, all) = (tree.clone(), name.clone(), bytes.clone());
            let path = blocking(move || copy.keep("file", &named, &all)).await?;
            let reading = engine.read_for_model(tree, &path).await;
            blocking(move || disk.remove_scratch(&ThreadId(space))).await?;
            let reading = reading.map_err(|error| Error { message: error.message.replace(&path, &name), ..error })?;
            engine.store_upload(id, name, bytes, reading).await
        });
        task.await.map_err(Error::internal)?
    }

    async fn store_upload(
        self: &Arc<Self>,
        id: AttachmentId,
        name: String,
        bytes: Arc<[u8]>,
        it: Reading,
    ) -> Result<Attachment> {
        let blobs = self.store.blobs.clone();
        let attachment = blocking(move || {
            let kept = |media_type: String, bytes: &[u8]| -> Result<FileRef> {
                Ok(FileRef { name: name.clone(), media_type, blob: blobs.put(bytes)?, size: bytes.len() as u64 })
            };
            let reduced = it.media.filter(|(_, copy)| *copy != bytes).map(|(media_type, copy)| kept(media_type, &copy));
            let text = it.text.map(|text| blobs.put(text.as_bytes())).transpose()?;
            Ok(Attachment {
                id,
                file: kept(it.media_type, &bytes)?,
                text,
                reduced: reduced.transpose()?,
                pages: it.pages,
                outside: false,
                note: it.note,
            })
        })
        .await?;
        let added = self.store.add_upload(attachment.clone()).await;
        attachment.blobs().for_each(|blob| self.store.blobs.named(blob));
        if self.store.drop_stale_uploads().await? {
            let _ =
                self.sweep().await.inspect_err(|error| tracing::error!(cause = %error, "Old uploads can't be erased."));
        }
        added.map(|()| attachment)
    }

    /// Erases one that was never sent. One that is gone already is no fault.
    pub async fn discard_upload(self: &Arc<Self>, id: AttachmentId) -> Result<()> {
        self.store.drop_uploads(vec![id]).await?;
        self.sweep().await
    }

    pub(crate) async fn uploads(&self, ids: Vec<AttachmentId>) -> Result<Vec<Attachment>> {
        if ids.len() > limits::ATTACHMENTS_PER_MESSAGE {
            let error = Code::Limit
                .because(format!("A message takes at most {} attachments.", limits::ATTACHMENTS_PER_MESSAGE));
            return Err(error.hint("Put the files in a folder, and grant that."));
        }
        let mut all = Vec::new();
        for id in ids {
            let gone = format!("The attachment {} was sent already, or has run out.", text::line(&id.0, 60));
            all.push(
                self.store
                    .upload(id)
                    .await?
                    .ok_or_else(|| Code::Invalid.because(gone).hint("Attach the file again."))?,
            );
        }
        Ok(all)
    }
}

/// Numbers each file whose name the thread has for other contents. A pasted picture is always `image.png`.
pub fn named_apart(attachments: Vec<Attachment>, taken: &[(String, Digest)]) -> Vec<Attachment> {
    let (mut taken, mut all) = (taken.to_vec(), Vec::<Attachment>::new());
    for mut it in attachments {
        let own = it.file.name.clone();
        let (stem, ending) = own.split_at(own.rfind('.').filter(|dot| *dot > 0).unwrap_or(own.len()));
        for number in 2.. {
            let clashes = |(name, blob): &(String, Digest)| {
                taken
                    .iter()
                    .any(|(other, theirs)| text::folded(other) == text::folded(name) && (theirs, other) != (blob, name))
            };
            if !it.files().iter().any(clashes) {
                break;
            }
            it.file.name = format!("{stem} ({number}){ending}");
        }
        if all.iter().all(|other| other.id != it.id) {
            taken.extend(it.files());
            all.push(it);
        }
    }
    all
}

/// Some clients send the whole path.
fn file_name(given: &str) -> Result<String> {
    let name = given.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, " ").trim().to_owned();
    match &*name {
        "" | "." | ".." => {
            Err(Code::Invalid.because("The attachment has no name.").hint("Give one with ?name=report.pdf"))
        }
        _ if name.len() > NAME_BYTES => {
            let error = format!("The name {} is over the limit of {}.", text::clip(&name, 40), Size(NAME_BYTES as u64));
            Err(Code::Limit.because(error).hint("Rename the file."))
        }
        _ => Ok(name),
    }
}
