use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AttachmentId, Digest, FileRef};

/// A file from the user, with what was made of it when it was uploaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Attachment {
    pub id: AttachmentId,
    /// Within a thread, no other file has its name.
    #[serde(flatten)]
    pub file: FileRef,
    /// Its text as UTF-8. Absent for a picture, and for a PDF that is only a scan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Digest>,
    /// A copy of a picture that is too large for models as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reduced: Option<FileRef>,
    /// Of a PDF.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pages: Option<u32>,
    /// A webhook brought it, and not the user.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outside: bool,
    /// What a reader has to know, such as a CSV's separator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Attachment {
    pub fn blobs(&self) -> impl Iterator<Item = Digest> {
        [Some(self.file.blob), self.text, self.reduced.as_ref().map(|it| it.blob)].into_iter().flatten()
    }

    pub fn is_text(&self) -> bool {
        self.file.media_type.starts_with("text/")
    }

    /// What lies in `/attachments` for it: a text file as UTF-8, and a document with its text beside it.
    pub fn files(&self) -> Vec<(String, Digest)> {
        let name = &self.file.name;
        match self.text {
            Some(text) if self.is_text() => vec![(name.clone(), text)],
            Some(text) => vec![(name.clone(), self.file.blob), (format!("{name}.txt"), text)],
            None => vec![(name.clone(), self.file.blob)],
        }
    }
}
