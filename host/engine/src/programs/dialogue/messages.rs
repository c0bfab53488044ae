//! From a turn to the messages that a model is sent. What would crowd its window goes to a file.

use std::sync::Arc;

use calzone_core::limits::{self, Size};
use calzone_core::{Attachment, CallId, Enclosure, Error, Exchange, FileRef, Message, Outcome, Result, text};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{ATTACHMENTS, Tree};

use super::briefing::in_words;
use crate::Engine;
use crate::attachments::{PDF, PICTURE_TYPES, Reading};
use crate::state::{Asked, Turn};

/// Enough for an error, or to see what a result is about.
const LEAST_SHOWN: usize = 400;

/// In characters, for the results of one answer together. That is a quarter of the window, or a third.
pub fn room_for_results(window: u64) -> usize {
    window as usize
}

pub struct Writer<'a> {
    pub engine: &'a Engine,
    pub tree: Arc<Tree>,
    pub window: u64,
    pub within: Option<CallId>,
}

impl Writer<'_> {
    pub async fn messages(&self, number: usize, turn: Turn) -> Result<Vec<Message>> {
        Ok(match turn {
            Turn::Briefing(briefing) => vec![Message::User(in_words(&briefing))],
            Turn::User(words, attachments) => {
                let (mut messages, room) = (Vec::new(), self.window as usize / attachments.len().max(1));
                for it in &attachments {
                    let (file, rest) = (format!("{ATTACHMENTS}/{}", it.file.name), rest_of(it));
                    messages.push(Message::File(enclosure(&file, &rest, self.engine.reading_of(it).await?, room)));
                }
                messages.push(Message::User(self.words(number, words, 2 * self.window as usize).await?));
                messages
            }
            Turn::UserCall(asked) => {
                let Exchange { tool, arguments, result, .. } = self.exchanges(vec![*asked]).await?.remove(0);
                vec![Message::User(format!("I called {tool} with {arguments}. It returned:\n{result}"))]
            }
            Turn::Answer(answer, calls) => vec![Message::Assistant(answer, self.exchanges(calls).await?)],
        })
    }

    /// The user's words in the turn of this number.
    pub async fn words(&self, number: usize, words: String, chars: usize) -> Result<String> {
        let owner = self.within.map(|call| format!("{call}-")).unwrap_or_default();
        self.with_rest_in_a_file(format!("message-{owner}{number}.txt"), words, chars).await
    }

    async fn with_rest_in_a_file(&self, name: String, whole: String, chars: usize) -> Result<String> {
        let (tree, shown) = (self.tree.clone(), text::head(&whole, chars).len());
        if shown == whole.len() {
            return Ok(whole);
        }
        blocking(move || {
            let (path, size) = (format!("/results/{name}"), Size(whole.len() as u64));
            let kept = if tree.size_of(&path) == Some(size.0) {
                Ok(path)
            } else {
                tree.keep("results", &name, whole.as_bytes())
            };
            // The model may have put a file where the folder belongs, which must not strand its thread.
            let rest = kept.map_or_else(
                |error| format!("The rest can't be kept: {error}"),
                |path| format!("All {size} are in {path}."),
            );
            Ok(format!("{}\n[This is the start. {rest}]", &whole[..shown]))
        })
        .await
    }

    /// Short results are shown whole, and the long ones share the room that is left.
    async fn exchanges(&self, calls: Vec<Asked>) -> Result<Vec<Exchange>> {
        let mut all = Vec::new();
        for asked in calls {
            all.push(self.exchange(asked).await?);
        }
        let (mut room, mut left) = (room_for_results(self.window), all.len());
        let mut by_length: Vec<_> = all.iter_mut().collect();
        by_length.sort_by_key(|(it, _)| it.result.len());
        for (it, files) in by_length {
            let chars = (room / left).clamp(LEAST_SHOWN, limits::RESULT_CHARS);
            it.result =
                self.with_rest_in_a_file(format!("{}.txt", it.call), std::mem::take(&mut it.result), chars).await?;
            (room, left) = (room.saturating_sub(it.result.len().min(chars)), left - 1);
            it.result += files;
        }
        Ok(all.into_iter().map(|(it, _)| it).collect())
    }

    /// With its whole result, and apart from that, the lines that name its files.
    async fn exchange(&self, Asked { call, tool, arguments, edited, outcome }: Asked) -> Result<(Exchange, String)> {
        let outcome = outcome.ok_or_else(|| Error::internal(format!("Call {call} has no result.")))?;
        let (failed, (mut result, files)) =
            (matches!(outcome, Outcome::Error(_)), self.engine.as_text(&outcome).await?);
        if failed {
            result.insert_str(0, "Error: ");
        } else if result.trim().is_empty() {
            result = "(no output)".to_owned();
        }
        if let Some(edited) = edited {
            let arguments =
                text::clip(&self.engine.fetch(&edited).await?.to_string(), room_for_results(self.window) / 4);
            result = format!("The user edited this call. Its arguments became: {arguments}\n{result}");
        }
        let (arguments, pictures) = (self.engine.fetch(&arguments).await?, self.pictures(outcome).await?);
        Ok((Exchange { call, tool, arguments, result, failed, pictures }, files))
    }

    async fn pictures(&self, outcome: Outcome) -> Result<Vec<(String, Arc<[u8]>)>> {
        let is_shown = |it: &FileRef| PICTURE_TYPES.contains(&&*it.media_type) && it.size <= limits::PICTURE.0;
        let mut pictures = Vec::new();
        if let Outcome::Ok { files, .. } = outcome {
            for FileRef { media_type, blob, .. } in files.into_iter().filter(is_shown).take(limits::PICTURES) {
                let blobs = self.engine.store.blobs.clone();
                pictures.push((media_type, blocking(move || blobs.get(blob)).await?.into()));
            }
        }
        Ok(pictures)
    }
}

fn rest_of(attachment: &Attachment) -> String {
    let name = attachment.files().pop().map(|(name, _)| name).unwrap_or_default();
    format!("Read on, or search, in {ATTACHMENTS}/{name}.")
}

/// A file in at most `room` characters, or as many tokens' worth. `rest` says where more can be had.
pub fn enclosure(path: &str, rest: &str, Reading { media, text, note, .. }: Reading, room: usize) -> Enclosure {
    let whole = text.as_deref().unwrap_or_default();
    let start = text::head(whole, room);
    let mut it = Enclosure {
        label: format!("The file {path}{}:", note.map(|note| format!(" ({note})")).unwrap_or_default()),
        text: match &text {
            None => "[It is a picture or a scan, which you can't be shown. Say so if it matters.]".to_owned(),
            Some(_) if start.len() < whole.len() => {
                format!("{start}\n[This is the start of {}. {rest}]", Size(whole.len() as u64))
            }
            Some(_) => format!("{}\n[End of {path}.]", whole.trim_end()),
        },
        media,
    };
    // A PDF goes whole or not at all.
    if it.media.as_ref().is_some_and(|(media_type, _)| media_type == PDF)
        && (start.len() < whole.len() || size::of_file(&it) > room as u64 / 2)
    {
        it.media = None;
    }
    it
}

/// Guesses, in tokens. Every model counts in its own way, and the provider's count corrects these at each step.
pub mod size {
    use calzone_core::{Enclosure, Exchange, Message, Part, Payload, ToolSpec};

    const PICTURE: u64 = 1600;
    const SCANNED_PAGE_BYTES: u64 = 200_000;
    const FRAME: u64 = 8;

    pub fn of_text(text: &str) -> u64 {
        (text.len() + text.bytes().filter(|byte| !byte.is_ascii()).count()) as u64 / 4
    }

    pub fn of_tool(tool: &ToolSpec) -> u64 {
        2 * FRAME + of_text(&tool.description) + of_text(&tool.schema.to_string())
    }

    pub fn of_result(it: &Exchange) -> u64 {
        2 * FRAME + of_text(&it.result) + PICTURE * it.pictures.len() as u64
    }

    /// A provider reads each page of a PDF as text and as a picture.
    pub fn of_file(it: &Enclosure) -> u64 {
        let pictures = it.media.as_ref().map_or(0, |(media_type, bytes)| match it.text.matches("[Page ").count() {
            _ if media_type != super::PDF => 1,
            0 => 1 + bytes.len() as u64 / SCANNED_PAGE_BYTES,
            pages => pages as u64,
        });
        of_text(&it.label) + of_text(&it.text) + PICTURE * pictures
    }

    pub fn of_message(message: &Message) -> u64 {
        let of_part = |part: &Part| match part {
            Part::Text { text, .. } | Part::Reasoning { text, .. } => of_text(text),
            Part::Call { .. } => 2 * FRAME,
        };
        let of_call = |it: &Exchange| {
            Payload::size_of(&it.arguments).min(it.arguments.to_string().len() as u64) / 4 + of_result(it)
        };
        FRAME
            + match message {
                Message::User(text) => of_text(text),
                Message::File(file) => of_file(file),
                Message::Assistant(answer, calls) => {
                    answer.parts.iter().map(of_part).chain(calls.iter().map(of_call)).sum()
                }
            }
    }
}
