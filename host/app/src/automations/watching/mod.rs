//! Looks for new files and new mail, and starts one run for each batch of them.
//!
//! What has been seen is on the disk, and an item is recorded together with the first entries of its thread. So each
//! starts one run, whenever the server stops.

mod chains;
pub mod files;
pub mod mail;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use calzone_core::{
    AutomationForm, AutomationId, AutomationKind, End, Error, Event, Firing, Item, Principal, Result, Task, Trigger,
    limits, rest_of,
};
use calzone_registry::Caller;
use calzone_sandbox::blocking;
use calzone_sandbox::files::WatchedFolder;
use calzone_store::{StoredAutomation, Watched};
use jiff::Timestamp;
use serde_json::{Value, json};

use self::chains::Chains;
use self::files::Stillness;
use super::Automations;
use super::firing::Brought;
use super::payload::from_outside;

/// A look that took long is followed by a pause this many times as long, so a large folder keeps no core busy.
const REST_PER_WORK: u32 = 10;
/// Trouble that has lasted this long is told in Unread.
const TELL_AFTER: Duration = Duration::from_secs(3600);

/// How one look differs from what was known.
#[derive(Debug, Default)]
pub struct Difference {
    pub removed: Vec<Watched>,
    pub added: Vec<Watched>,
    /// What should start a run, oldest first.
    pub new: Vec<Item>,
}

pub(super) struct Trouble {
    pub error: Error,
    /// When the trouble began. This is absent once the user has been told.
    untold_since: Option<Instant>,
}

impl Automations {
    /// Looks at all automations of one kind, over and over.
    pub(crate) async fn keep_watching(self: Arc<Self>, kind: AutomationKind, every: Duration) {
        let mut changed = self.changed.subscribe();
        let mut stillness = HashMap::<AutomationId, Stillness>::new();
        let mut chains = Chains::default();
        loop {
            self.data.store.until_writable().await;
            let began = Instant::now();
            let all = self.data.store.automations().await;
            let is_watching = |it: &&StoredAutomation| it.form.trigger.kind() == kind && it.form.is_enabled();
            let watching = Vec::from_iter(all.iter().flatten().filter(is_watching).filter(|_| !self.are_paused()));
            stillness.retain(|id, _| watching.iter().any(|it| it.id == *id));
            chains.retain(|id| stillness.contains_key(id));
            for it in &watching {
                let looked = match &it.form.trigger {
                    Trigger::Mail { query } => self.look_for_mail(it, query).await,
                    _ => self.look_for_files(it, stillness.entry(it.id.clone()).or_default(), &mut chains).await,
                };
                self.set_trouble(it, looked.err());
            }
            let is_idle = all.is_ok() && watching.is_empty();
            let pause =
                if is_idle { Duration::MAX } else { (began.elapsed() * REST_PER_WORK).clamp(every, every * 30) };
            let _ = tokio::time::timeout(pause, changed.changed()).await;
        }
    }

    /// Returns all that is there now, which starts no run. It is `None` for an automation that watches nothing.
    pub(super) async fn baseline(&self, form: &AutomationForm) -> Result<Option<Vec<Watched>>> {
        let now = Timestamp::now();
        Ok(Some(match &form.trigger {
            Trigger::Folder { .. } => files::compare(&[], &self.list_files(form, None).await?, now).added,
            Trigger::Mail { query } => {
                let accounts = self.list_mail(query, &[], now).await?;
                if accounts.iter().all(|it| it.problem.is_some()) {
                    mail::problem_in(&accounts)?;
                }
                mail::compare(&[], &accounts, now).added
            }
            _ => return Ok(None),
        }))
    }

    /// Lists the folder that an automation has watched up to an edit. One that can't be listed has no waiting files.
    pub(super) async fn last_look(&self, was: &AutomationForm) -> Option<WatchedFolder> {
        if was.is_enabled() && matches!(was.trigger, Trigger::Folder { .. }) {
            self.list_files(was, None).await.ok()
        } else {
            None
        }
    }

    /// Lists the folder as `caller` sees it, or else as the agent of a new thread does.
    pub(super) async fn list_files(&self, form: &AutomationForm, caller: Option<&Caller>) -> Result<WatchedFolder> {
        let Trigger::Folder { folder, pattern } = form.trigger.clone() else { return Err(Error::bug()) };
        let agent = Caller::new(calzone_core::ThreadId::random(), Principal::Agent);
        let tree = self.registry.tree(caller.unwrap_or(&agent), true);
        blocking(move || tree.watch(&folder, pattern.as_deref())).await
    }

    async fn list_mail(&self, query: &str, known: &[Watched], now: Timestamp) -> Result<Vec<mail::Account>> {
        let (journal, listed) = self.engine.call_for_value(mail::TOOL, mail::arguments(query, known, now)).await?;
        self.deletion.delete(journal, true).await?;
        serde_json::from_value(listed?).map_err(Error::internal)
    }

    async fn look_for_files(
        &self,
        it: &StoredAutomation,
        stillness: &mut Stillness,
        chains: &mut Chains,
    ) -> Result<()> {
        let now = Timestamp::now();
        // A run's change is journaled before it is made, so what is read after this listing has each of its own files.
        let listing = self.list_files(&it.form, None).await?;
        let _lock = self.lock.lock().await;
        let Some((it, known)) = self.if_unchanged(it).await? else { return Ok(()) };
        let Difference { removed, added, new } = files::compare(&known, &listing, now);
        self.data.store.update_watched(it.id.clone(), removed, added).await?;
        let at_work = match chains.arrivals_since(&it.id, &new) {
            Some(since) => self.data.store.folder_watchers_at_work(since).await?,
            None => Vec::new(),
        };
        chains.note_look(&it.id, &new, &at_work, now);
        let mut items = stillness.ready(new, Instant::now());
        let length = chains.next_length(&it.id, &items)?;
        items.truncate(limits::BATCH_ITEMS);
        let Trigger::Folder { folder, .. } = &it.form.trigger else { return Err(Error::bug()) };
        let path = |item: &Item| format!("{folder}{}", rest_of(&item.key, &listing.host).unwrap_or_default());
        let paths = Vec::from_iter(items.iter().map(path));
        let about = match &paths[..] {
            [path] => path.rsplit('/').next().unwrap_or_default().to_owned(),
            _ => format!("{} new files", paths.len()),
        };
        let list = ("new-files.json", "the paths of the files that are new in the watched folder", json!(paths));
        if self.start_batch(&it, Firing::Folder { items }, about, list).await? {
            chains.note_run(&it.id, length);
        }
        Ok(())
    }

    async fn look_for_mail(&self, it: &StoredAutomation, query: &str) -> Result<()> {
        let now = Timestamp::now();
        let mut accounts = self.list_mail(query, &self.data.store.watched(it.id.clone()).await?, now).await?;
        // An automation that writes mail could start itself without end, so it passes over all that Calzone wrote.
        if self.data.store.has_used(it.id.clone(), mail::WRITING_TOOLS).await? {
            self.data.store.update_watched(it.id.clone(), Vec::new(), mail::take_own(&mut accounts, now)).await?;
        }
        let _lock = self.lock.lock().await;
        let Some((it, known)) = self.if_unchanged(it).await? else { return Ok(()) };
        let Difference { removed, added, new: mut items } = mail::compare(&known, &accounts, now);
        self.data.store.update_watched(it.id.clone(), removed, added).await?;
        items.truncate(limits::BATCH_ITEMS);
        let messages = mail::messages_of(&accounts, &items);
        let about = match &messages[..] {
            [message] => message.subject.clone(),
            _ => format!("{} new messages", messages.len()),
        };
        let list = ("new-mail.json", "the new messages, whose ids mail__read takes", json!(messages));
        self.start_batch(&it, Firing::Mail { items }, about, list).await?;
        mail::problem_in(&accounts)
    }

    /// Returns the automation as it is now and what it has seen, unless it has been changed to watch something else.
    async fn if_unchanged(&self, was: &StoredAutomation) -> Result<Option<(StoredAutomation, Vec<Watched>)>> {
        let is_same = |it: &StoredAutomation| it.form.trigger == was.form.trigger && it.form.is_enabled();
        let Some(it) = self.data.store.automation(was.id.clone()).await?.filter(is_same) else { return Ok(None) };
        Ok(Some((it, self.data.store.watched(was.id.clone()).await?)))
    }

    /// Starts a run for a list that is not empty, and returns true if it did. While the last run is under way, the
    /// items wait for the next batch.
    async fn start_batch(
        &self,
        it: &StoredAutomation,
        firing: Firing,
        about: String,
        (name, what, list): (&'static str, &'static str, Value),
    ) -> Result<bool> {
        if list == json!([]) || self.are_paused() || self.data.store.is_under_way(it.id.clone()).await? {
            return Ok(false);
        }
        let blobs = self.data.store.blobs.clone();
        let text = format!("{list:#}");
        let payload = blocking(move || from_outside(name, text.as_bytes(), Some(&text), what, &blobs)).await?;
        self.fire(it, firing, Brought { payload: Some(payload), about: Some(about), ..Brought::default() })
            .await
            .map(|_| true)
    }

    fn set_trouble(&self, it: &StoredAutomation, error: Option<Error>) {
        let mut troubles = self.troubles.lock();
        let old = troubles.remove(&it.id);
        if old.as_ref().map(|it| &it.error) != error.as_ref() {
            self.data.store.announce();
        }
        let Some(error) = error else { return };
        let mut untold_since = old.map_or_else(|| Some(Instant::now()), |it| it.untold_since);
        if untold_since.take_if(|since| since.elapsed() >= TELL_AFTER).is_some() {
            let name = it.form.name.clone().unwrap_or_default();
            let text = format!("This automation has been held up for an hour, and keeps trying. {error}");
            self.engine.threads.open_new().write(|writer| {
                writer.put_title(&name, true);
                writer.start_run(Task::Agent, None);
                writer.put_for_run(Event::Notice { text: "Nothing was started.".into() });
                writer.end_run(End::Done { reply: Some(text) });
            });
        }
        troubles.insert(it.id.clone(), Trouble { error, untold_since });
    }
}
