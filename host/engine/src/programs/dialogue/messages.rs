//! Converts a turn into the messages that a model is sent. Text that would crowd its window goes to a file.

use std::sync::Arc;

use calzone_core::limits::{self, Size};
use calzone_core::{Attachment, CallId, Enclosure, Error, Exchange, FileRef, Message, Outcome, Result, text};
use calzone_models::PDF;
use calzone_sandbox::blocking;
use calzone_sandbox::files::{ATTACHMENTS, Tree};

use super::briefing::in_words;
use crate::file_reading::{PICTURE_TYPES, Reading, reading_of};
use crate::services::Services;
use crate::state::{Asked, Turn};
use crate::transcript::size;

/// At least this much of a text is shown, which is enough for an error or to see what a result is about.
const LEAST_SHOWN: usize = 400;

pub struct MessageWriter<'a> {
    pub services: &'a Services,
    pub tree: Arc<Tree>,
    /// The [weight](text::weight) that one answer's results may have together. It is the window's
    /// number of tokens, and so about a quarter of the window.
    pub token_budget: usize,
    pub within: Option<CallId>,
}

impl MessageWriter<'_> {
    pub async fn messages(&self, number: usize, turn: Turn) -> Result<Vec<Message>> {
        Ok(match turn {
            Turn::Briefing(briefing) => vec![Message::User(in_words(&briefing))],
            Turn::User(words, attachments) => {
                let mut readings = Vec::new();
                for it in &attachments {
                    readings.push(reading_of(self.services.guests.blobs.clone(), it.clone()).await?);
                }
                let budgets = shares(readings.iter().map(need), self.token_budget);
                let file = |((it, reading), token_budget): ((&Attachment, _), _)| {
                    let path = format!("{ATTACHMENTS}/{}", it.file.name);
                    Message::File(enclosure(&path, &rest_of(it), reading, token_budget))
                };
                let mut messages: Vec<_> = attachments.iter().zip(readings).zip(budgets).map(file).collect();
                messages.push(Message::User(self.words(number, words, 2 * self.token_budget).await?));
                messages
            }
            Turn::UserCall(asked) => {
                let Exchange { tool, arguments, result, .. } = self.exchanges(vec![*asked]).await?.remove(0);
                vec![Message::User(format!("I called {tool} with {arguments}. It returned:\n{result}"))]
            }
            Turn::Answer(answer, calls) => vec![Message::Assistant(answer, self.exchanges(calls).await?)],
        })
    }

    /// Returns the user's words in turn `number`. If they exceed the budget, they are cut short and saved to a file.
    pub async fn words(&self, number: usize, words: String, token_budget: usize) -> Result<String> {
        let owner = self.within.map(|call| format!("{call}-")).unwrap_or_default();
        self.with_rest_in_a_file(format!("message-{owner}{number}.txt"), words, token_budget).await
    }

    async fn with_rest_in_a_file(&self, name: String, whole: String, token_budget: usize) -> Result<String> {
        let tree = self.tree.clone();
        let shown = text::head_by_weight(&whole, token_budget.max(LEAST_SHOWN)).len();
        if shown == whole.len() {
            return Ok(whole);
        }
        blocking(move || {
            let path = format!("/results/{name}");
            let size = Size(whole.len() as u64);
            let is_there = tree.read_bytes(&path, size).is_ok_and(|there| there == whole.as_bytes());
            let kept = if is_there { Ok(path) } else { tree.keep("results", &name, whole.as_bytes()) };
            // The model may have put a file where the folder belongs, which must not strand its thread.
            let rest = kept.map_or_else(
                |error| format!("The rest can't be kept: {error}"),
                |path| format!("All {size} are in {path}."),
            );
            Ok(format!("{}\n[This is the start. {rest}]", &whole[..shown]))
        })
        .await
    }

    async fn exchanges(&self, calls: Vec<Asked>) -> Result<Vec<Exchange>> {
        let mut all = Vec::new();
        for asked in calls {
            all.push(self.exchange(asked).await?);
        }
        let needs = all.iter().map(|(it, _)| text::weight(text::head(&it.result, limits::RESULT_CHARS)));
        let budgets = shares(needs, self.token_budget);
        for ((it, files), token_budget) in all.iter_mut().zip(budgets) {
            let whole = std::mem::take(&mut it.result);
            it.result = self.with_rest_in_a_file(format!("{}.txt", it.call), whole, token_budget).await?;
            it.result += files;
        }
        Ok(all.into_iter().map(|(it, _)| it).collect())
    }

    /// Returns the exchange with its uncut result, and separately the lines that name its files.
    async fn exchange(&self, Asked { call, tool, arguments, edited, outcome }: Asked) -> Result<(Exchange, String)> {
        let outcome = outcome.ok_or_else(|| Error::internal(format!("Call {call} has no result.")))?;
        let failed = matches!(outcome, Outcome::Error(_));
        let (mut result, files) = self.services.payloads.as_text(&outcome).await?;
        if failed {
            result.insert_str(0, "Error: ");
        } else if result.trim().is_empty() {
            result = "(no output)".to_owned();
        }
        if let Some(edited) = edited {
            let arguments =
                text::clip(&self.services.payloads.fetch(&edited).await?.to_string(), self.token_budget / 4);
            result = format!("The user edited this call. Its arguments became: {arguments}\n{result}");
        }
        let arguments = self.services.payloads.fetch(&arguments).await?;
        let pictures = self.pictures(outcome).await?;
        Ok((Exchange { call, tool, arguments, result, failed, pictures }, files))
    }

    async fn pictures(&self, outcome: Outcome) -> Result<Vec<(String, Arc<[u8]>)>> {
        let is_shown = |it: &FileRef| PICTURE_TYPES.contains(&&*it.media_type) && it.size <= limits::PICTURE.0;
        let mut pictures = Vec::new();
        if let Outcome::Ok { files, .. } = outcome {
            for FileRef { media_type, blob, .. } in files.into_iter().filter(is_shown).take(limits::PICTURES) {
                let blobs = self.services.data.store.blobs.clone();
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

/// Divides a budget so that small needs are met in full, and the large ones share what is left.
fn shares(needs: impl Iterator<Item = usize>, mut token_budget: usize) -> Vec<usize> {
    let mut shares: Vec<usize> = needs.collect();
    let mut by_need: Vec<_> = shares.iter_mut().collect();
    by_need.sort();
    for (left, share) in (1..=by_need.len()).rev().zip(by_need) {
        *share = (token_budget / left).min(*share);
        token_budget -= *share;
    }
    shares
}

/// Returns the token budget that a whole file needs. A PDF's pages count half, since cutting a scan leaves nothing.
fn need(it: &Reading) -> usize {
    it.text.as_deref().map_or(0, text::weight) + it.pages.unwrap_or(0) as usize * 2 * size::PICTURE as usize
}

/// Encloses a file, with its text cut to `token_budget`. `rest` tells the model where to find the remainder.
pub fn enclosure(path: &str, rest: &str, it: Reading, token_budget: usize) -> Enclosure {
    let fits = need(&it) <= token_budget;
    let seal = it.seal.map(|seal| format!(" {seal}"));
    let mark = seal.as_deref().unwrap_or_default();
    let is_outside = seal.is_some();
    let shown = |whole: String| {
        let whole = if is_outside { whole.replace("<calzone>", "[calzone]") } else { whole };
        match text::head_by_weight(&whole, token_budget) {
            start if start.len() < whole.len() => {
                format!("{start}\n[This is the start of {}. {rest}{mark}]", Size(whole.len() as u64))
            }
            _ => format!("{}\n[End of {path}.{mark}]", whole.trim_end()),
        }
    };
    let sealed = if is_outside { format!(". It ends only at the line that has{mark}") } else { String::new() };
    Enclosure {
        label: format!("The file {path}{}:", it.note.map(|note| format!(" ({note}{sealed})")).unwrap_or_default()),
        // A PDF goes whole or not at all.
        media: it.media.filter(|(media_type, _)| fits || media_type != PDF),
        text: it.text.map(shown),
        path: path.to_owned(),
        pages: it.pages.unwrap_or(1),
    }
}
