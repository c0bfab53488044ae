//! A file as a model can take it. Pictures and documents are parsed by the `documents` guest, and never by the host.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::limits::{self, Size};
use calzone_core::{Attachment, Change, Code, Digest, Error, Keeper, Result};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{Tree, decode_guessing};
use calzone_sandbox::guest::{Output, ToolHost, ToolReach};
use serde_json::json;

use super::table;
use crate::Engine;

pub const PDF: &str = "application/pdf";
/// Those that every provider takes.
pub const PICTURE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const DOCX: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/// How the guest says that a PDF is sound, but holds only pictures.
const SCAN: &str = "it is a scan";

#[derive(Default)]
pub struct Reading {
    pub media_type: String,
    /// A picture or a PDF, for a model that takes those.
    pub media: Option<(String, Arc<[u8]>)>,
    pub text: Option<String>,
    pub note: Option<String>,
}

impl Engine {
    /// A file is known by its bytes, and not by its name.
    pub(crate) async fn read_for_model(&self, tree: Arc<Tree>, path: &str) -> Result<Reading> {
        let (reader, file) = (tree.clone(), path.to_owned());
        let bytes: Arc<[u8]> = blocking(move || reader.read_bytes(&file, limits::ATTACHMENT)).await?.into();
        if Size(bytes.len() as u64) > limits::ATTACHMENT {
            return Err(Code::Limit.because(format!("{path} is over the limit of {}.", limits::ATTACHMENT)));
        }
        let (name, sniffed) = (path.to_lowercase(), infer::get(&bytes).map_or("", |it| it.mime_type()));
        let is_office = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
        if PICTURE_TYPES.contains(&sniffed) {
            let copy = self.with_documents("picture", tree, json!({ "path": path })).await?.files.pop();
            let media = copy.map_or((sniffed.to_owned(), bytes), |it| (it.media_type, it.bytes.into()));
            Ok(Reading { media_type: sniffed.into(), media: Some(media), ..Reading::default() })
        } else if sniffed == PDF || name.ends_with(".pdf") || is_office {
            let is_pdf = !is_office && bytes.windows(5).take(1024).any(|it| it == b"%PDF-");
            let media_type = match sniffed {
                _ if is_pdf => PDF,
                _ if !is_office => {
                    return Err(unreadable(path, "it is named like a PDF, but is none", "Save or download it again."));
                }
                DOCX | XLSX => sniffed,
                _ if name.ends_with(".xlsx") => XLSX,
                _ => DOCX,
            };
            let text = match self.with_documents("text", tree, json!({ "path": path, "limit": u32::MAX })).await {
                Ok(output) => Some(serde_json::from_str(&output.json).map_err(Error::internal)?),
                Err(error) if error.message.replace(path, "").contains(SCAN) => None,
                Err(error) => return Err(error),
            };
            Ok(Reading { media_type: media_type.into(), media: is_pdf.then(|| (PDF.into(), bytes)), text, note: None })
        } else {
            let path = path.to_owned();
            blocking(move || as_text(&path, &bytes, sniffed)).await
        }
    }

    /// What was made of it at its upload.
    pub(crate) async fn reading_of(&self, it: &Attachment) -> Result<Reading> {
        let (blobs, it) = (self.store.blobs.clone(), it.clone());
        blocking(move || {
            let shown = it.reduced.as_ref().unwrap_or(&it.file);
            let is_media = shown.media_type == PDF || PICTURE_TYPES.contains(&&*shown.media_type);
            let media = is_media.then(|| blobs.get(shown.blob).map(|bytes| (shown.media_type.clone(), bytes.into())));
            let text =
                |blob: Digest| blobs.get(blob).and_then(|bytes| String::from_utf8(bytes).map_err(Error::internal));
            Ok(Reading {
                media: media.transpose()?,
                text: it.text.map(text).transpose()?,
                note: it.note,
                media_type: it.file.media_type,
            })
        })
        .await
    }

    /// The bundled guest, whatever is installed under its name.
    async fn with_documents(&self, tool: &str, tree: Arc<Tree>, arguments: serde_json::Value) -> Result<Output> {
        let bundled = calzone_catalog::BUNDLED.iter().find(|guest| guest.id == "documents");
        let guest =
            self.guest(bundled.ok_or_else(|| Error::internal("No documents plugin is bundled."))?.digest).await?;
        let reach = ToolReach { files: Some(Arc::new(ReadsOnly(tree, self.store.blobs.clone()))), egress: None };
        let read = self.runtime()?.call_tool(&guest, tool.to_owned(), arguments.to_string(), reach).await.result();
        read.map_err(|error| match error.code {
            Code::Failed | Code::Limit if !error.message.contains("can't be read") => unreadable(
                arguments["path"].as_str().unwrap_or_default(),
                error.message.trim_end_matches('.'),
                "Save a smaller or simpler copy.",
            ),
            _ => error,
        })
    }
}

fn as_text(path: &str, bytes: &[u8], sniffed: &str) -> Result<Reading> {
    // Servers everywhere are set to en-US, so that tells nothing.
    let country = crate::programs::locale().replace("en-US", "").split('-').nth(1).unwrap_or_default().to_lowercase();
    let (text, guessed) = decode_guessing(bytes, &country).ok_or_else(|| match sniffed.split_once('/') {
        Some(("image", format)) => {
            unreadable(path, &format!("models don't take {format} pictures"), "Save it as JPEG or PNG.")
        }
        _ => unreadable(
            path,
            "it is neither text, nor a picture, PDF, DOCX or XLSX file",
            "Save it as one of those, or grant its folder.",
        ),
    })?;
    let is_table = [".csv", ".tsv"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    let (text, dialect) = if is_table { table::read(text) } else { (text, None) };
    let notes: Vec<String> =
        guessed.map(|name| format!("converted from {name} to UTF-8")).into_iter().chain(dialect).collect();
    Ok(Reading {
        media_type: if is_table { "text/csv" } else { "text/plain" }.into(),
        text: Some(text),
        note: (!notes.is_empty()).then(|| notes.join("; ")),
        media: None,
    })
}

fn unreadable(path: &str, why: &str, hint: &str) -> Error {
    Code::Invalid.because(format!("{path} can't be read: {why}.")).hint(hint)
}

struct ReadsOnly(Arc<Tree>, Arc<dyn Keeper>);

#[async_trait]
impl ToolHost for ReadsOnly {
    fn tree(&self) -> Arc<Tree> {
        self.0.clone()
    }

    fn is_approved(&self) -> bool {
        false
    }

    fn keeper(&self) -> Arc<dyn Keeper> {
        self.1.clone()
    }

    async fn journal(&self, _: Change) -> Result<()> {
        Err(Code::Denied.because("A file that is being read can't be changed."))
    }
}
