//! `search`. The servers search, and only the headers and first lines of the hits are downloaded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use calzone_plugin::connections::{Account, chosen};
use calzone_plugin::{Error, Result, tool};
use html_text::mail::people;
use html_text::one_line;
use jiff::tz::TimeZone;
use mail_parser::MimeHeaders;
use serde::Serialize;

use crate::imap::{Fetched, Mode};
use crate::mailbox::{Id, Mailbox, local_time, zone_of};
use crate::query::Query;
use crate::reading::parsed;

const MOST_SHOWN: usize = 200;
/// Of each folder's hits, the dates of this many are compared.
pub const MOST_SORTED: usize = 1000;
const GLIMPSE: &str = "FLAGS BODY.PEEK[HEADER.FIELDS (FROM TO CC SUBJECT LIST-UNSUBSCRIBE CONTENT-TYPE CONTENT-TRANSFER-ENCODING)] BODY.PEEK[TEXT]<0.2048>";

#[derive(Default, Serialize)]
struct Found {
    total: usize,
    messages: Vec<Hit>,
    /// Each account's folders, if the query was empty.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    folders: BTreeMap<String, Vec<String>>,
    /// The accounts and folders that could not be searched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Hit {
    id: String,
    date: String,
    from: String,
    to: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cc: Option<String>,
    subject: String,
    marks: Vec<&'static str>,
    start: String,
}

/// Search mail, newest first. It gives each hit's id, people, subject and start, which is all of its text unless it ends in …. It marks nothing as seen.
#[tool(no_files)]
fn search(
    /// Words, "phrases", from: to: subject: is:unread is:flagged is:unanswered has:attachment after:2030-01-31 before: newer_than:2d in:inbox, OR, -not. Any part of a word or address matches. Without in:, it searches all but trash, junk and drafts. Empty gives the inbox and lists the folders.
    #[serde(default)]
    query: String,
    /// By default, all accounts.
    account: Option<String>,
    /// By default, 25.
    limit: Option<usize>,
    offset: Option<usize>,
) -> Result<Found> {
    let (limit, offset) = (limit.unwrap_or(25), offset.unwrap_or(0));
    if limit > MOST_SHOWN || offset > MOST_SORTED - limit {
        return Err(Error::invalid(format!(
            "A search gives up to {MOST_SHOWN} of the newest {MOST_SORTED} hits. Narrow it with before: or after:."
        )));
    }
    let accounts = chosen(account.as_deref())?;
    let zone = zone_of(&accounts[0]);
    let is_empty = query.trim().is_empty();
    let query = Query::parse(if is_empty { "in:inbox" } else { &query }, &zone)?;
    let mut found = Found::default();
    let (mut mailboxes, mut hits, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for account in accounts {
        match search_in(account.clone(), &query) {
            Ok((mailbox, own, others)) => {
                found.total += own.len() + others;
                found.folders.extend(is_empty.then(|| (account.name, mailbox.names())));
                found.problems.extend(mailbox.problems.clone());
                hits.extend(own);
                mailboxes.push(mailbox);
            }
            Err(error) => {
                found.problems.push(format!("{} was not searched: {error} Search it alone to see why.", account.name));
                errors.push(error);
            }
        }
    }
    if mailboxes.is_empty() {
        return Err(errors.remove(0));
    }
    hits.sort_by_key(|(id, it)| Reverse((it.arrived, id.uid)));
    let shown = Vec::from_iter(hits.into_iter().skip(offset).take(limit).map(|(id, _)| id));
    let mut glimpses = BTreeMap::new();
    for mailbox in &mut mailboxes {
        let mut by_folder = BTreeMap::<_, Vec<&Id>>::new();
        shown
            .iter()
            .filter(|id| id.account == mailbox.account.name)
            .for_each(|id| by_folder.entry(&id.folder).or_default().push(id));
        for ids in by_folder.into_values() {
            mailbox.open_at(ids[0], Mode::Read)?;
            let fetched = mailbox.imap.fetch(&Vec::from_iter(ids.iter().map(|it| it.uid)), GLIMPSE)?;
            glimpses.extend(fetched.into_iter().map(|it| (Id { uid: it.uid, ..ids[0].clone() }.to_string(), it)));
        }
    }
    found.messages =
        shown.iter().map(Id::to_string).filter_map(|id| Some(hit(glimpses.get(&id)?, id, &zone))).collect();
    Ok(found)
}

/// Returns the hits whose dates were fetched, and how many more there are.
#[expect(clippy::type_complexity, reason = "It has one caller, which takes the tuple apart at once.")]
fn search_in(account: Account, query: &Query) -> Result<(Mailbox, Vec<(Id, Fetched)>, usize)> {
    let mut mailbox = Mailbox::of(account)?;
    let folders = if query.folders.is_empty() { mailbox.kept() } else { mailbox.all_named(&query.folders)? };
    // Gmail keeps drafts among all its mail.
    let keys = if query.folders.is_empty() { query.keys.clone().words("UNDRAFT") } else { query.keys.clone() };
    let (mut hits, others) = mailbox.search(&folders, &keys, MOST_SORTED, "RFC822.SIZE")?;
    // A folder of all mail, as Gmail has, repeats what the other folders hold.
    let all = mailbox.folder_of_all();
    let is_in_all = |id: &Id| Some(&id.folder) == all.as_ref();
    let elsewhere: HashSet<_> =
        hits.iter().filter(|(id, _)| !is_in_all(id)).map(|(_, it)| (it.arrived, it.size)).collect();
    hits.retain(|(id, it)| query.covers(it.arrived) && !(is_in_all(id) && elsewhere.contains(&(it.arrived, it.size))));
    Ok((mailbox, hits, others))
}

fn hit(fetched: &Fetched, id: String, zone: &TimeZone) -> Hit {
    let message = parsed(&fetched.bytes);
    let has = |flag: &str| fetched.flags.iter().any(|it| it == flag);
    let marks = [
        (!has("\\seen"), "unread"),
        (has("\\flagged"), "flagged"),
        (has("\\answered"), "answered"),
        (has("\\draft"), "draft"),
        (message.is_content_type("multipart", "mixed"), "attachment"),
        (message.header("List-Unsubscribe").is_some(), "mailing list"),
    ];
    let short = |text: String| text.char_indices().nth(200).map(|(at, _)| format!("{}…", &text[..at])).unwrap_or(text);
    let start = short(one_line(&message.body_text(0).unwrap_or_default()));
    let is_cut = fetched.is_cut && !start.ends_with('…');
    Hit {
        id,
        date: local_time(fetched.arrived, zone),
        from: people(message.from()).map(short).unwrap_or_default(),
        to: people(message.to()).map(short).unwrap_or_default(),
        cc: people(message.cc()).map(short),
        subject: one_line(message.subject().unwrap_or_default()),
        marks: marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect(),
        start: if is_cut { start + "…" } else { start },
    }
}
