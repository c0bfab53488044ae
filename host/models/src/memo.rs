//! Encodes each turn of a conversation once.
//!
//! rig builds every request from the whole history, which in a long thread costs more than the rest of a step. But
//! every wire format writes the history as one array, turn by turn. So rig is given only the newest turns, and what it
//! wrote for the earlier ones is put in front as the request leaves. The tools go in then too, since rig would copy
//! their schemas several times for each request.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use calzone_core::{Digest, Message};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::Error;
use serde_json::value::RawValue;
use sha2::{Digest as _, Sha256};

use crate::{Fault, Request};

/// The fields of a request that hold the history, and the tools. Each wire format has one of each.
const HISTORY_FIELDS: [&str; 3] = ["messages", "contents", "input"];
const TOOL_FIELDS: [&str; 2] = ["tools", "toolConfig"];

type Fields<'a> = BTreeMap<&'a str, &'a RawValue>;

/// The encoded turns of one conversation with one model. The conversation may change only after its last answer.
#[derive(Clone, Default)]
pub struct Memo(Arc<Mutex<Earlier>>);

#[derive(Default)]
struct Earlier {
    /// The API that `json` was written for.
    api: String,
    /// How many messages `json` stands for. The message after them is an answer.
    count: usize,
    /// The start of every later request: its opening, and the encoded messages, each with a comma after it. A request
    /// shares this until it has been sent.
    json: Arc<String>,
    /// How many bytes of `json` have been hashed, and the state of that hash.
    hashed: (usize, Sha256),
    left_out: LeftOut,
}

/// What the model has refused, and so is no longer sent.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LeftOut {
    pub media: bool,
    /// The reasoning of the messages before this one is left out. A gap in it would invalidate what follows.
    pub reasoning_before: usize,
    pub thinking_off: bool,
    pub schema: bool,
}

/// The messages of one request that rig has to encode.
pub struct Newest<'a> {
    pub messages: &'a [Message],
    /// How many messages come before these. If any do, these start with an answer and need a placeholder in front.
    pub before: usize,
    pub left_out: LeftOut,
    memo: Memo,
    /// The index of the last answer, if the messages before it can be told from it once they are encoded.
    last_answer: Option<usize>,
}

impl Memo {
    pub(crate) fn left_out(&self) -> LeftOut {
        self.0.lock().left_out
    }

    /// Leaves out what the provider may have refused. Returns false if that would not change the request.
    pub(crate) fn gives_way_to(&self, fault: &Fault, request: &Request<'_>) -> bool {
        let is_rejected = matches!(fault, Fault::Rejected(_));
        (fault.is_about_reasoning() && self.leave_out(|it| LeftOut { reasoning_before: request.messages.len(), ..it }))
            || (fault.is_about_thinking_off() && self.leave_out(|it| LeftOut { thinking_off: true, ..it }))
            // The prompt states the schema too, and the answer is checked against it.
            || (is_rejected && request.schema.is_some() && self.leave_out(|it| LeftOut { schema: true, ..it }))
            // There is no reliable way to know in advance whether a server takes pictures, or how many.
            || (fault.may_be_about_media() && request.has_media() && self.leave_out(|it| LeftOut { media: true, ..it }))
    }

    fn leave_out(&self, more: impl FnOnce(LeftOut) -> LeftOut) -> bool {
        let mut earlier = self.0.lock();
        let left_out = more(earlier.left_out);
        (left_out != earlier.left_out).then(|| *earlier = Earlier { left_out, ..Earlier::default() }).is_some()
    }

    pub(crate) fn newest<'a>(&self, all: &'a [Message], api: &str) -> Newest<'a> {
        let mut earlier = self.0.lock();
        if earlier.api != api {
            *earlier = Earlier { api: api.to_owned(), left_out: earlier.left_out, ..Earlier::default() };
        }
        // An answer without calls may be encoded as nothing, and has no results to part it from the next.
        let lacks_calls = |it: &Message| matches!(it, Message::Assistant(_, calls) if calls.is_empty());
        let stands_apart = |at: &usize| !lacks_calls(&all[*at]) && all[..*at].last().is_some_and(|it| !lacks_calls(it));
        let last_answer = all.iter().rposition(|it| matches!(it, Message::Assistant(..))).filter(stands_apart);
        let Earlier { count, left_out, .. } = *earlier;
        Newest { messages: &all[count..], before: count, left_out, memo: self.clone(), last_answer }
    }
}

impl Newest<'_> {
    /// `tools` is the JSON of the request's tools, if it has any.
    pub fn splice(&self, tools: Option<Bytes>) -> Splice {
        Splice { memo: self.memo.clone(), before: self.before, last_answer: self.last_answer, tools }
    }
}

/// Makes one request whole.
#[derive(Clone)]
pub struct Splice {
    memo: Memo,
    before: usize,
    last_answer: Option<usize>,
    tools: Option<Bytes>,
}

fn take<'a>(fields: &mut Fields<'a>, names: &[&'static str]) -> Option<(&'static str, &'a RawValue)> {
    names.iter().find_map(|name| Some((*name, fields.remove(name)?)))
}

/// Returns the JSON of the tools in a request's body.
pub fn tools_in(body: &[u8]) -> serde_json::Result<Bytes> {
    let tools = take(&mut serde_json::from_slice(body)?, &TOOL_FIELDS);
    tools.map(|(_, it)| it.get().to_owned().into()).ok_or_else(|| Error::missing_field("tools"))
}

/// Returns true if an item of the history is an answer, or in Responses a part of one.
fn is_the_models(item: &&RawValue) -> bool {
    #[derive(Deserialize)]
    struct Item<'a> {
        role: Option<&'a str>,
        r#type: Option<&'a str>,
    }
    serde_json::from_str::<Item<'_>>(item.get()).is_ok_and(|it| match it.role {
        Some(role) => matches!(role, "assistant" | "model"),
        None => it.r#type.is_some_and(|kind| !kind.ends_with("_output")),
    })
}

impl Splice {
    /// Returns the whole request: what rig has written, with the earlier turns and the tools. It remembers the turns that
    /// can't change any more.
    pub fn pieces(&self, body: &[u8]) -> serde_json::Result<Vec<Bytes>> {
        self.pieces_after(&mut self.memo.0.lock(), body)
    }

    /// Returns the whole request and its SHA-256. Each earlier turn is hashed only once.
    pub fn pieces_with_digest(&self, body: &[u8]) -> serde_json::Result<(Vec<Bytes>, Digest)> {
        let mut earlier = self.memo.0.lock();
        let pieces = self.pieces_after(&mut earlier, body)?;
        let (length, hash) = &mut earlier.hashed;
        hash.update(&pieces[0][*length..]);
        *length = pieces[0].len();
        let whole = pieces[1..].iter().fold(hash.clone(), |hash, piece| hash.chain_update(piece));
        Ok((pieces, Digest(whole.finalize().into())))
    }

    /// The first piece is `earlier.json`.
    fn pieces_after(&self, earlier: &mut Earlier, body: &[u8]) -> serde_json::Result<Vec<Bytes>> {
        let mut fields: Fields<'_> = serde_json::from_slice(body)?;
        let (name, history) = take(&mut fields, &HISTORY_FIELDS).ok_or_else(|| Error::missing_field("messages"))?;
        let history: Vec<&RawValue> = serde_json::from_str(history.get())?;
        let first = if self.before == 0 { Some(0) } else { history.iter().position(is_the_models) };
        let mut open = &history[first.ok_or_else(|| Error::custom("the newest turns start with no answer"))?..];

        if earlier.count != self.before {
            return Err(Error::custom("another request has changed the earlier turns"));
        }
        if earlier.json.is_empty() {
            earlier.json = Arc::new(format!("{{\"{name}\":["));
        }
        if let Some((count, end)) = self.last_answer.zip(open.iter().rposition(is_the_models)) {
            let start = open[..end].iter().rposition(|it| !is_the_models(it)).map_or(0, |at| at + 1);
            Arc::make_mut(&mut earlier.json).extend(open[..start].iter().flat_map(|item| [item.get(), ","]));
            earlier.count = count;
            open = &open[start..];
        }

        let tools = self.tools.clone().and_then(|json| Some((take(&mut fields, &TOOL_FIELDS)?.0, json)));
        let mut rest = Vec::from_iter(open.iter().map(|it| it.get())).join(",") + "]";
        rest.extend(fields.into_iter().flat_map(|(name, json)| [",\"", name, "\":", json.get()]));
        rest.extend(tools.iter().flat_map(|(name, _)| [",\"", name, "\":"]));
        let earlier = Bytes::from_owner(SharedText(earlier.json.clone()));
        let tools = tools.map(|(_, json)| json).unwrap_or_default();
        let pieces = [earlier, rest.into(), tools, "}".into()];
        Ok(pieces.into_iter().filter(|it| !it.is_empty()).collect())
    }
}

struct SharedText(Arc<String>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}
