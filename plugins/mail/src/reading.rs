//! `read`: a message or its conversation as text, with the attachments as files.

use std::collections::HashSet;

use calzone_plugin::{Error, FailureKind, File, Result, WithFiles, tool};
use html_text::mail::{attachment_name, bytes_of};
use html_text::one_line;
use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders};

use crate::imap::{self, Command, Fetched};
use crate::mailbox::{Id, Mailbox, local_time, zone_of};

pub const THREADING: &str = "FLAGS RFC822.SIZE BODY.PEEK[HEADER.FIELDS (MESSAGE-ID IN-REPLY-TO REFERENCES)]";
const MOST_MESSAGES: usize = 30;
/// The host takes a result of 32 MiB and 100 files.
const RESULT_BYTES: usize = (32 << 20) - (64 << 10);
const MOST_FILES: usize = 100;
/// An attached text of up to this size is shown in place too.
const SHOWN_TEXT: usize = 2000;
/// A picture that is placed in the text and is no larger than this is taken for a logo.
const LOGO_BYTES: usize = 16 << 10;

/// Read a message. Its attachments become files. It marks nothing as seen.
#[tool(no_files)]
fn read(
    id: String,
    /// Read the whole conversation, with the user's own replies, oldest first.
    #[serde(default)]
    conversation: bool,
    /// Fetch only the attachment of this name.
    attachment: Option<String>,
) -> Result<WithFiles<String>> {
    let id = Id::parse(&id)?;
    let mut mailbox = Mailbox::holding(&id)?;
    let own = mailbox.fetch(&id, THREADING)?;
    let mut all = if conversation { conversation_of(&mut mailbox, id, own)? } else { vec![(id, own)] };
    let mut result = WithFiles { value: String::new(), files: Vec::new() };
    if all.len() > MOST_MESSAGES {
        result.value += &format!("[These are the last {MOST_MESSAGES} of {} messages.]\n\n", all.len());
        all.drain(..all.len() - MOST_MESSAGES);
    }
    for (id, Fetched { size, flags, arrived, .. }) in all {
        if size >= imap::MOST_BYTES {
            let message = format!(
                "The message {id} is over the limit of {} MiB. Open it in a mail program.",
                imap::MOST_BYTES >> 20
            );
            return Err(Error::new(FailureKind::Limit, message));
        }
        let bytes = mailbox.fetch(&id, "BODY.PEEK[]")?.bytes;
        let message = parsed(&bytes);
        if flags.iter().any(|it| it == "\\draft") {
            result.value += "[This is a draft, and was not sent.]\n";
        }
        result.value += &format!(
            "Id: {id}\nArrived: {}\n{}",
            local_time(arrived, &zone_of(&mailbox.account)),
            html_text::mail::text(&message)?
        );
        add_attachments(&message, attachment.as_deref(), &mut result);
        result.value += "\n---\n\n";
    }
    result.value.truncate(result.value.len() - "\n---\n\n".len());
    Ok(result)
}

/// Bytes that are no mail give an empty one. It has a part, since `Message` panics without one.
pub fn parsed(bytes: &[u8]) -> Message<'_> {
    let empty = || Message { parts: vec![MessagePart::default()], ..Message::default() };
    MessageParser::new().parse(bytes).unwrap_or_else(empty)
}

fn add_attachments(message: &Message<'_>, only: Option<&str>, result: &mut WithFiles<String>) {
    for part in message.attachments() {
        let (name, bytes) = (one_line(attachment_name(part)), bytes_of(message, part));
        let media_type = part.content_type().and_then(|it| Some(format!("{}/{}", it.ctype(), it.subtype()?)));
        let media_type = media_type.unwrap_or("application/octet-stream".into());
        let taken = result.value.len() + result.files.iter().map(|it| it.bytes.len()).sum::<usize>();
        let is_a_logo = part.content_id().is_some() && media_type.starts_with("image/") && bytes.len() <= LOGO_BYTES;
        let why_not = match only {
            _ if bytes.len() > RESULT_BYTES => " It is over the limit of 32 MiB, so open it in a mail program.",
            Some(wanted) if wanted != name => " It was not fetched.",
            None if is_a_logo => " It is a small picture in the text, and was not fetched.",
            _ if taken + bytes.len() > RESULT_BYTES || result.files.len() >= MOST_FILES => {
                " It doesn't fit in this result, so fetch it by its name."
            }
            _ => "",
        };
        result.value += &format!("\n[Attachment: {name}, {} bytes.{why_not}]", bytes.len());
        if let Some(text) = part.text_contents().filter(|it| it.len() <= SHOWN_TEXT && !it.contains('\u{fffd}')) {
            result.value += &format!("\n{}\n[End of {name}]", text.trim_end());
        }
        result.files.extend(why_not.is_empty().then_some(File { name, media_type, bytes }));
    }
}

/// Returns the Message-IDs of a message's forebears, the first one first, and then its own.
pub fn lineage(headers: &[u8]) -> Vec<String> {
    let message = parsed(headers);
    let earlier =
        [message.references(), message.in_reply_to()].into_iter().filter_map(|it| it.as_text_list()).flatten();
    let mut seen = HashSet::new();
    let all = earlier.map(|it| &**it).chain(message.message_id());
    all.filter(|it| it.bytes().all(|it| it.is_ascii_graphic()) && seen.insert(*it)).map(str::to_owned).collect()
}

fn conversation_of(mailbox: &mut Mailbox, id: Id, own: Fetched) -> Result<Vec<(Id, Fetched)>> {
    let lineage = lineage(&own.bytes);
    // Some programs name only a message's parent, and others all its forebears.
    let sought = HashSet::<&String>::from_iter(lineage.first().into_iter().chain(lineage.iter().rev().take(2)));
    let each = sought.into_iter().flat_map(|it| {
        ["Message-ID", "In-Reply-To", "References"]
            .map(|header| Command::new(format!("HEADER {header}")).text(&format!("<{it}>")))
    });
    let Some(keys) = each.reduce(|one, other| Command::new("OR").then(one).then(other)) else {
        return Ok(vec![(id, own)]);
    };
    let mut folders = mailbox.kept();
    folders.extend((!folders.contains(&id.folder)).then(|| id.folder.clone()));
    let (mut all, _) = mailbox.search(&folders, &keys, 500, THREADING)?;
    all.insert(0, (id, own));
    let mut seen = HashSet::new();
    // Copies of a message share its Message-ID. A message without one is known only by its place.
    all.retain(|(id, it)| {
        let message = parsed(&it.bytes);
        seen.insert(message.message_id().map_or_else(|| id.to_string(), str::to_owned))
    });
    all.sort_by_key(|(_, it)| it.arrived);
    Ok(all)
}
