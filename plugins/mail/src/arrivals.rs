//! `arrivals`, with which the host looks for new mail.

use std::collections::{BTreeMap, HashMap};

use calzone_plugin::connections::{Account, chosen};
use calzone_plugin::{Error, Result, tool};
use html_text::mail::people;
use html_text::one_line;
use jiff::civil::Date;
use serde::Serialize;

use crate::imap::Mode;
use crate::letter::OWN_MARK;
use crate::mailbox::{Mailbox, zone_of};
use crate::query::Query;
use crate::reading::parsed;
use crate::search::MOST_SORTED;

const ITEMS: &str = "RFC822.SIZE BODY.PEEK[HEADER.FIELDS (MESSAGE-ID FROM SUBJECT)]";

/// Each folder's UIDVALIDITY, and the number of its next message.
type Marks = BTreeMap<String, [u32; 2]>;

#[derive(Default, Serialize)]
struct OfAccount {
    account: String,
    messages: Vec<Arrival>,
    marks: Marks,
    /// Why the account could not be searched.
    problem: Option<String>,
}

#[derive(Serialize)]
struct Arrival {
    /// This stays the same when the message is moved, or its folder is numbered anew.
    key: String,
    id: String,
    /// In seconds since 1970.
    arrived: i64,
    from: String,
    subject: String,
    /// Whether this plugin wrote it.
    is_own: bool,
}

/// List each account's messages that match a search, and that arrived from a date on or came into their folder after its mark.
#[tool(no_files, private)]
fn arrivals(query: String, since: String, marks: BTreeMap<String, Marks>) -> Result<Vec<OfAccount>> {
    let accounts = chosen(None)?;
    let mut query = Query::parse(&query, &zone_of(&accounts[0]))?;
    if query.folders.is_empty() {
        query.folders.push("inbox".into());
    }
    let since = since.parse().map_err(|_| Error::invalid("since is no date."))?;
    let of_account = |account: Account| {
        let name = account.name.clone();
        let found = look(account, &query, since, marks.get(&name).unwrap_or(&Marks::new()));
        OfAccount {
            account: name,
            ..found.unwrap_or_else(|it| OfAccount { problem: Some(it.message), ..OfAccount::default() })
        }
    };
    Ok(accounts.into_iter().map(of_account).collect())
}

fn look(account: Account, query: &Query, since: Date, marks: &Marks) -> Result<OfAccount> {
    let mut mailbox = Mailbox::of(account)?;
    let mut found = OfAccount::default();
    let short = |text: &str| one_line(text).chars().take(200).collect::<String>();
    let since = since.strftime("SINCE %d-%b-%Y");
    for folder in mailbox.all_named(&query.folders)? {
        let opened = mailbox.imap.open(&folder, Mode::Read)?;
        found.marks.extend(opened.next.map(|next| (folder.clone(), [opened.validity, next])));
        let recent = match marks.get(&folder) {
            Some([validity, next]) if *validity == opened.validity => format!("OR {since} UID {next}:{}", u32::MAX),
            _ => since.to_string(),
        };
        let (hits, _) = mailbox.search(&[folder], &query.keys.clone().words(recent), MOST_SORTED, ITEMS)?;
        let mut twins = HashMap::<_, u32>::new();
        for (id, fetched) in hits.into_iter().filter(|(_, it)| query.covers(it.arrived)) {
            let message = parsed(&fetched.bytes);
            let subject = short(message.subject().unwrap_or_default());
            let arrived = fetched.arrived.as_second();
            let key = format!("{arrived} {} {}", fetched.size, message.message_id().map_or(subject.clone(), short));
            // Messages without an id may agree in all of that, and are then counted.
            let twin = twins.entry(key.clone()).and_modify(|it| *it += 1).or_default();
            let is_own = message.message_id().is_some_and(|it| it.contains(OWN_MARK));
            let from = short(&people(message.from()).unwrap_or_default());
            found.messages.push(Arrival {
                key: format!("{key} {twin}"),
                id: id.to_string(),
                arrived,
                from,
                subject,
                is_own,
            });
        }
    }
    Ok(found)
}
