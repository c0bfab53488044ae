//! `file`: moving messages and marking them. Nothing here erases a message.

use std::collections::BTreeMap;

use calzone_plugin::{Error, Result, tool};
use html_text::one_line;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::counted;
use crate::imap::{self, Command, Mode};
use crate::mailbox::{Id, Mailbox, gone};
use crate::reading::parsed;

const MOST_MESSAGES: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Filing {
    messages: Vec<Named>,
    /// Where to move them: archive, trash, junk, inbox or a folder's name.
    folder: Option<String>,
    /// Make that folder if there is none.
    #[serde(default)]
    new_folder: bool,
    seen: Option<bool>,
    flagged: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    id: String,
    /// As the search gave it. The user sees it on the card.
    subject: String,
}

/// Move messages to a folder, or mark them as seen or flagged. A moved message gets a new id.
#[tool(no_files, ask)]
fn file(#[arguments] filing: Filing) -> Result<String> {
    if filing.steps().is_empty() || !(1..=MOST_MESSAGES).contains(&filing.messages.len()) {
        return Err(Error::invalid(format!(
            "Give 1 to {MOST_MESSAGES} messages, and at least one of folder, seen and flagged."
        )));
    }
    let mut accounts = BTreeMap::<_, BTreeMap<_, Vec<(Id, &str)>>>::new();
    for Named { id, subject } in &filing.messages {
        let id = Id::parse(id)?;
        accounts
            .entry(id.account.clone())
            .or_default()
            .entry((id.folder.clone(), id.validity))
            .or_default()
            .push((id, subject));
    }
    // All is checked before anything is changed.
    let mut checked = Vec::new();
    for folders in accounts.into_values().map(|it| Vec::from_iter(it.into_values())) {
        let mut mailbox = Mailbox::holding(&folders[0][0].0)?;
        folders.iter().try_for_each(|messages| confirm(&mut mailbox, messages))?;
        let target = filing.folder.as_ref().map(|name| mailbox.find_or_make(name, filing.new_folder)).transpose()?;
        checked.push((mailbox, folders, target));
    }
    let mut done = 0;
    for (mut mailbox, folders, target) in checked {
        for messages in folders {
            let partly = |error: Error| Error {
                message: format!("{error} {done} of the messages were filed before that."),
                ..error
            };
            filing.apply(&mut mailbox, &messages, target.as_deref()).map_err(partly)?;
            done += messages.len();
        }
    }
    Ok(format!("Done, for {}: {}.", counted(done, "message", "messages"), filing.steps().join(" and ")))
}

/// Say what would be filed.
#[tool(no_files, private)]
fn file_summary(#[arguments] filing: Filing) -> Result<String> {
    Ok(format!("File {}: {}", counted(filing.messages.len(), "message", "messages"), filing.steps().join(" and ")))
}

/// Fails unless these are the messages that the card showed.
fn confirm(mailbox: &mut Mailbox, messages: &[(Id, &str)]) -> Result<()> {
    mailbox.open_at(&messages[0].0, Mode::Read)?;
    let fetched = mailbox.imap.fetch(&uids(messages), "BODY.PEEK[HEADER.FIELDS (SUBJECT)]")?;
    for (id, shown) in messages {
        let headers = &fetched.iter().find(|it| it.uid == id.uid).ok_or_else(|| gone(id))?.bytes;
        let subject = one_line(parsed(headers).subject().unwrap_or_default());
        if subject != one_line(shown) {
            return Err(Error::invalid(format!("Nothing was changed, since the subject of {id} is {subject:?}.")));
        }
    }
    Ok(())
}

fn uids(messages: &[(Id, &str)]) -> Vec<u32> {
    messages.iter().map(|(id, _)| id.uid).collect()
}

impl Filing {
    fn steps(&self) -> Vec<String> {
        let seen = self.seen.map(|it| if it { "mark as read" } else { "mark as unread" }.to_owned());
        let flagged = self.flagged.map(|it| if it { "flag" } else { "remove the flag" }.to_owned());
        [self.folder.as_ref().map(|it| format!("move to {it}")), seen, flagged].into_iter().flatten().collect()
    }

    fn apply(&self, mailbox: &mut Mailbox, messages: &[(Id, &str)], target: Option<&str>) -> Result<()> {
        let (first, set) = (&messages[0].0, imap::set(&uids(messages)));
        mailbox.open_at(first, Mode::Change)?;
        let imap = &mut mailbox.imap;
        let store = |flag: &str, on: bool| {
            Command::new(format!(r"UID STORE {set} {}FLAGS.SILENT (\{flag})", if on { '+' } else { '-' }))
        };
        for (flag, on) in [("Seen", self.seen), ("Flagged", self.flagged)] {
            on.map_or(Ok(()), |on| imap.run(store(flag, on)))?;
        }
        let Some(target) = target.filter(|it| *it != first.folder) else { return Ok(()) };
        if imap.has("MOVE")? {
            return imap.run(Command::new(format!("UID MOVE {set}")).folder(target));
        }
        imap.run(Command::new(format!("UID COPY {set}")).folder(target))?;
        imap.run(store("Deleted", true))?;
        // A plain EXPUNGE would also erase whatever else the user has marked as deleted.
        if imap.has("UIDPLUS")? { imap.run(Command::new(format!("UID EXPUNGE {set}"))) } else { Ok(()) }
    }
}
