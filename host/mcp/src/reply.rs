//! Converts a result's content blocks to text and files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use calzone_core::{Code, Result, check_depth, limits, text};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Reply {
    pub text: String,
    pub structured: Option<Value>,
    pub attachments: Vec<Attachment>,
}

/// An attachment's type is detected from its bytes, whatever the server says.
pub struct Attachment {
    pub media_type: &'static str,
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl Reply {
    /// Reads the result of a tool call, or of reading or listing resources. An error is the tool's own failure.
    pub(crate) fn of(mut result: Value) -> Result<Self> {
        let mut reply = Self::default();
        let mut texts = Vec::new();
        let blocks = result["content"].as_array().or(result["contents"].as_array()).into_iter().flatten();
        for block in blocks.map(|block| block.get("resource").unwrap_or(block)) {
            match (block["text"].as_str(), block["data"].as_str().or(block["blob"].as_str())) {
                (Some(text), _) => texts.push(text.to_owned()),
                (None, Some(encoded)) => texts.extend(reply.attach(encoded)),
                (None, None) => texts.push(
                    json!({ "uri": block["uri"], "name": block["name"], "description": block["description"] })
                        .to_string(),
                ),
            }
        }
        reply.text = texts.join("\n");
        if result["isError"] == true {
            let words = if reply.text.is_empty() { "The tool failed, and did not say why." } else { &reply.text };
            return Err(Code::Failed.because(text::clip(words, limits::FAILURE_CHARS)));
        }
        reply.structured = match result.get("resources") {
            Some(resources) => Some(json!({ "resources": resources, "nextCursor": result["nextCursor"] })),
            None => result.get_mut("structuredContent").map(Value::take).filter(|it| !it.is_null()),
        };
        reply.structured.iter().try_for_each(check_depth)?;
        Ok(reply)
    }

    /// Attaches a file. If that fails, returns the text to show in its place.
    fn attach(&mut self, encoded: &str) -> Option<String> {
        let bare: Vec<u8> =
            encoded.rsplit(',').next()?.bytes().filter(|it| !it.is_ascii_whitespace() && *it != b'=').collect();
        let Ok(bytes) = STANDARD_NO_PAD.decode(bare) else { return Some("[A file that can't be decoded.]".into()) };
        if self.attachments.len() == limits::RESULT_FILES {
            return Some(format!("[A file over the limit of {}.]", limits::RESULT_FILES));
        }
        let (media_type, extension) = match infer::get(&bytes) {
            Some(kind) => (kind.mime_type(), kind.extension()),
            None if std::str::from_utf8(&bytes).is_ok() => ("text/plain", "txt"),
            None => ("application/octet-stream", "bin"),
        };
        self.attachments.push(Attachment { media_type, extension, bytes });
        None
    }
}
