//! The text of a document, so that the parsers of these formats run in the sandbox.
//!
//! A file is known by its bytes, not its name. [`pdf`] finds where each glyph stands and [`layout`]
//! makes lines and columns of them. [`docx`] and [`xlsx`] give Markdown, with tables.

mod docx;
mod layout;
mod numbering;
mod pdf;
mod picture;
mod xlsx;

use std::io::Cursor;

use calzone_plugin::{Error, FailureKind, File, FilePath, Result, WithFiles, tool};
use zip::ZipArchive;

const MOST_BYTES: u64 = 100 << 20;
const MOST_TEXT: usize = 24 << 20;
/// Old Office files begin with these bytes, and so do new ones that have a password.
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";

/// Read the text of a PDF, DOCX, XLSX or HTML file.
#[tool]
fn text(path: FilePath, offset: Option<usize>, limit: Option<usize>) -> Result<String> {
    let Contents { text, pages } = contents(path.clone())?;
    let pages = if pages == Some(1) { "1 page".to_owned() } else { format!("{} pages", pages.unwrap_or(0)) };
    let scan =
        || Error::invalid(format!("it is a scan of {pages}, with pictures and no text. Run it through OCR first"));
    html_text::part(&text.ok_or_else(scan).map_err(about(&path))?, offset, limit)
}

#[derive(serde::Serialize)]
struct Contents {
    /// The text is absent for a scanned PDF.
    text: Option<String>,
    /// Only a PDF has pages.
    pages: Option<usize>,
}

/// Give a document's whole text, and a PDF's number of pages.
#[tool(private)]
fn contents(path: FilePath) -> Result<Contents> {
    let Contents { text, pages } = read(&path).map_err(about(&path))?;
    let trimmed =
        |text: String| if text.trim().is_empty() { "[The document has no text.]" } else { text.trim() }.to_owned();
    Ok(Contents { text: text.map(trimmed), pages })
}

/// Check a picture, and give a smaller copy if models need one.
#[tool(private)]
fn picture(path: FilePath) -> Result<WithFiles<Option<String>>> {
    let (copy, remark) = bytes_of(&path).and_then(|bytes| picture::reduced(&bytes)).map_err(about(&path))?;
    let file = |bytes| File { name: "reduced.jpg".into(), media_type: "image/jpeg".into(), bytes };
    Ok(WithFiles { value: remark, files: copy.map(file).into_iter().collect() })
}

fn about(path: &FilePath) -> impl Fn(Error) -> Error {
    move |error| Error { message: format!("{path} can't be read: {}.", error.message), ..error }
}

fn bytes_of(path: &FilePath) -> Result<Vec<u8>> {
    if std::fs::metadata(path)?.len() > MOST_BYTES {
        return Err(over_limit("it is", MOST_BYTES as usize));
    }
    Ok(std::fs::read(path)?)
}

fn read(path: &FilePath) -> Result<Contents> {
    let unpaged = |text: String| Contents { text: Some(text), pages: None };
    let bytes = bytes_of(path)?;
    let name = path.to_lowercase();
    if bytes.is_empty() {
        return Err(Error::invalid("it is empty"));
    }
    if bytes.starts_with(b"PK") {
        let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(damaged)?;
        let main = |folder: &str| {
            archive.file_names().flatten().find(|it| it.starts_with(folder) && it.ends_with(".xml")).map(String::from)
        };
        return match (main("word/document"), main("xl/workbook")) {
            (Some(main), _) => docx::text(&mut archive, &main).map(unpaged),
            (_, Some(_)) => xlsx::text(&bytes).map(unpaged),
            _ => Err(Error::invalid("it is a ZIP file, but neither DOCX nor XLSX. Save it as one of those, or as PDF")),
        };
    }
    if bytes.starts_with(COMPOUND) {
        return Err(Error::invalid(
            "it is in Office's old format, or has a password. Save it as DOCX or XLSX, without one",
        ));
    }
    // Some programs write a few bytes before the header.
    if bytes.windows(5).take(if name.ends_with(".pdf") { 1024 } else { 4 }).any(|it| it == b"%PDF-") {
        return pdf::read(bytes);
    }
    match html_text::decode(&bytes, "") {
        text if text.contains('\0') => Err(Error::invalid("it is not a PDF, DOCX, XLSX or HTML file")),
        text if html_text::looks_like_html(&text) || name.ends_with(".html") || name.ends_with(".htm") => {
            html_text::markdown(&text, None).map(unpaged)
        }
        text => Ok(unpaged(text)),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("it is damaged or incomplete ({cause}). Save or download it again"))
}

fn over_limit(what: &str, bytes: usize) -> Error {
    Error::new(FailureKind::Limit, format!("{what} over the limit of {} MiB. Split it into smaller files", bytes >> 20))
}

fn within_text_limit(text: &str) -> Result<()> {
    if text.len() <= MOST_TEXT { Ok(()) } else { Err(over_limit("its text is", MOST_TEXT)) }
}
