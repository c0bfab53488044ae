//! Automations. `scheduler`, `webhooks` and `watching` say when one is due, and `firing` starts its thread.

mod firing;
mod form;
mod from_thread;
mod payload;
mod proposing;
mod schedule;
mod scheduler;
pub mod signatures;
pub mod watching;
mod webhooks;

use std::collections::HashMap;
use std::sync::Arc;

use calzone_core::{
    AutomationForm, AutomationId, Cost, Error, Firing, Occurrence, Receipt, RefusedDelivery, Remedy, RequestKey,
    Result, ThreadId, Trigger, err, limits, text,
};
use calzone_engine::Engine;
use calzone_registry::{DataFolder, LiveRegistry};
use calzone_store::{StoredAutomation, Watched, day_of};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use utoipa::ToSchema;

use self::firing::Brought;
pub(crate) use self::proposing::{ListAutomations, ProposeAutomation};
use self::schedule::Schedule;
pub use self::schedule::ScheduleReading;
pub use self::webhooks::{Accepted, Delivered, Delivery, Rejection, owner as secret_owner};
use crate::deletion::Deletion;

/// An automation's cost is shown for today and this much time before it.
const COUNTED_TIME: SignedDuration = SignedDuration::from_hours(29 * 24);
const CLOCK: &str = "CALZONE_SCHEDULE_CLOCK";

/// Returns how far [`CLOCK`] sets the schedules' clock ahead of the system's.
pub(crate) fn clock_offset() -> Result<SignedDuration> {
    let Some(time) = std::env::var(CLOCK).ok().filter(|it| !it.is_empty()) else { return Ok(SignedDuration::ZERO) };
    let invalid = |_| err!(Invalid, "{CLOCK} is {time}, and not a time like 2027-03-28T00:59:00Z.");
    time.parse::<Timestamp>().map(|start| start.duration_since(Timestamp::now())).map_err(invalid)
}

#[derive(Serialize, ToSchema)]
pub struct AutomationView {
    pub id: AutomationId,
    #[serde(flatten)]
    pub form: AutomationForm,
    /// When it runs, in plain words. A webhook has none.
    pub words: Option<String>,
    /// The next time that it runs. This is absent while it is switched off, or all automations are paused.
    pub next_at: Option<Timestamp>,
    /// Where a webhook takes deliveries.
    pub url: Option<String>,
    pub last: Option<Occurrence>,
    /// Why new files or mail start no run just now.
    pub trouble: Option<Error>,
    /// What its runs have cost in the last 30 days.
    pub spent: Cost,
}

#[derive(Serialize, ToSchema)]
pub struct AutomationList {
    pub automations: Vec<AutomationView>,
    pub paused: bool,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Occurrences {
    /// The occurrences, newest first.
    pub occurrences: Vec<Occurrence>,
    /// A webhook's refused deliveries, newest first.
    #[serde(default)]
    pub refused: Vec<RefusedDelivery>,
}

fn schedule_of(form: &AutomationForm) -> Option<Result<Schedule>> {
    let Trigger::Cron { cron, timezone, .. } = &form.trigger else { return None };
    Some(Schedule::new(cron, timezone.as_deref()))
}

/// Says when an automation runs. A webhook has no such words.
fn in_words(form: &AutomationForm) -> Option<String> {
    Some(match &form.trigger {
        Trigger::Cron { .. } => schedule_of(form)?.map_or_else(|error| error.message, |it| it.words()),
        Trigger::Webhook { .. } => return None,
        Trigger::Once { at, .. } => {
            at.to_zoned(zone_of(&form.trigger)).strftime("Once, on %A %-d %B %Y at %H:%M.").to_string()
        }
        Trigger::Folder { folder, pattern: None } => format!("New files in {folder}."),
        Trigger::Folder { folder, pattern: Some(pattern) } => format!("New files in {folder} that match {pattern}."),
        Trigger::Mail { query } if query.is_empty() => "New mail in the inbox.".into(),
        Trigger::Mail { query } => format!("New mail that matches {query}."),
    })
}

fn zone_of(trigger: &Trigger) -> TimeZone {
    schedule::zone_named(trigger.time_zone().as_deref()).unwrap_or(TimeZone::UTC)
}

pub struct Automations {
    data: Arc<DataFolder>,
    registry: Arc<LiveRegistry>,
    engine: Arc<Engine>,
    deletion: Arc<Deletion>,
    origin: String,
    /// This lock is held from reading an automation until the resulting change is on disk.
    lock: tokio::sync::Mutex<()>,
    changed: watch::Sender<()>,
    troubles: parking_lot::Mutex<HashMap<AutomationId, watching::Trouble>>,
    /// How far the schedules' clock is ahead of the system's. It is zero unless [`CLOCK`] is set.
    ahead: SignedDuration,
    webhooks: webhooks::Webhooks,
}

impl Automations {
    pub(crate) fn new(engine: &Arc<Engine>, deletion: Arc<Deletion>, origin: String, ahead: SignedDuration) -> Self {
        Self {
            data: engine.services.data.clone(),
            registry: engine.services.registry.clone(),
            engine: engine.clone(),
            deletion,
            origin,
            lock: Default::default(),
            changed: watch::Sender::new(()),
            troubles: Default::default(),
            ahead,
            webhooks: Default::default(),
        }
    }

    fn now(&self) -> Timestamp {
        Timestamp::now() + self.ahead
    }

    pub async fn automations(&self) -> Result<AutomationList> {
        let mut automations = Vec::new();
        for it in self.data.store.automations().await? {
            automations.push(self.automation_view(it).await?);
        }
        Ok(AutomationList { automations, paused: self.are_paused() })
    }

    pub async fn automation(&self, id: AutomationId) -> Result<AutomationView> {
        self.automation_view(self.stored_automation(id).await?).await
    }

    pub async fn occurrences(&self, id: AutomationId) -> Result<Occurrences> {
        let id = self.stored_automation(id).await?.id;
        self.write_refusals().await?;
        Ok(Occurrences {
            occurrences: self.data.store.occurrences(id.clone(), limits::SHOWN_OCCURRENCES).await?,
            refused: self.data.store.refused(id, limits::SHOWN_OCCURRENCES).await?,
        })
    }

    pub fn read_schedule(&self, cron: &str, timezone: Option<&str>) -> Result<ScheduleReading> {
        Ok(Schedule::new(cron, timezone)?.reading(self.now()))
    }

    /// A repeated request returns the same automation, and with it a webhook's secret that was made.
    pub async fn add_automation(&self, form: AutomationForm, key: Option<RequestKey>) -> Result<AutomationView> {
        let is_secret_made = form.secret.is_none();
        let add = async {
            self.refuse_past(&form)?;
            Ok(self.add_automation_as(AutomationId::random(), form, key).await?.id)
        };
        let mut it = self.stored_automation(self.engine.receipts.once(key, add).await?).await?;
        if it.secret.is_some() && is_secret_made {
            it.form.secret = Some(self.read_secret(&it).await?);
        }
        self.automation_view(it).await
    }

    /// A single time that has passed is due at once.
    pub(crate) async fn add_automation_as(
        &self,
        id: AutomationId,
        form: AutomationForm,
        key: Option<RequestKey>,
    ) -> Result<AutomationView> {
        let receipt = key.map(|key| key.answered(&id));
        let mut form = self.checked_form(form, &[]).await?;
        let seen = self.baseline(&form).await?;
        let _lock = self.lock.lock().await;
        self.make_room().await?;
        let issued = form.secret.take();
        let next_at = match form.trigger {
            Trigger::Once { at, .. } => form.is_enabled().then_some(at),
            _ => self.first_time(&form),
        };
        let it = StoredAutomation { next_at, id, form, secret: None };
        match it.form.trigger {
            Trigger::Webhook { .. } => self.save_with_new_secret(it, issued, receipt).await,
            _ => self.save_automation(it, seen, receipt).await,
        }
    }

    /// At the limit, this removes the oldest automation whose single time is over, and fails if there is none.
    async fn make_room(&self) -> Result<()> {
        let all = self.data.store.automations().await?;
        let is_over = |it: &&StoredAutomation| {
            it.next_at.is_none() && matches!(it.form.trigger, Trigger::Once { at, .. } if at < self.now())
        };
        match all.iter().find(is_over) {
            _ if all.len() < limits::AUTOMATIONS => Ok(()),
            Some(over) => self.data.store.remove_automation(over.id.clone()).await,
            None => Err(err!(Limit, "There are already the limit of {} automations.", limits::AUTOMATIONS)),
        }
    }

    pub async fn replace_automation(&self, id: AutomationId, form: AutomationForm) -> Result<AutomationView> {
        if form.secret.is_some() {
            return Err(err!(Invalid, "A secret is changed by itself.").hint("Send it to /api/automations/ID/secret."));
        }
        let form = self.checked_form(form, &[]).await?;
        self.edit_automation(id, move |old| {
            refuse_other_kind(old, &form)?;
            if old.trigger != form.trigger {
                self.refuse_past(&form)?;
            }
            // An edit may have left the agent's words in the prompt.
            Ok(AutomationForm { proposed: form.proposed || old.proposed, ..form.clone() })
        })
        .await
    }

    pub async fn switch_automation(&self, id: AutomationId, enabled: bool) -> Result<AutomationView> {
        self.edit_automation(id, move |old| {
            let mut form = AutomationForm { enabled: Some(enabled), ..old.clone() };
            if enabled {
                form::allow_watched_folder(&mut form);
            }
            Ok(form)
        })
        .await
    }

    /// Replaces a webhook's secret with one that the sender has `issued`, or else a new one. The old one stops working.
    pub async fn new_webhook_secret(&self, id: AutomationId, issued: Option<String>) -> Result<AutomationView> {
        let _lock = self.lock.lock().await;
        let it = self.stored_automation(id).await?;
        it.secret.as_ref().ok_or_else(|| err!(Conflict, "Only a webhook has a secret."))?;
        self.save_with_new_secret(it, issued, None).await
    }

    pub async fn remove_automation(&self, id: AutomationId) -> Result<()> {
        let _lock = self.lock.lock().await;
        let it = self.stored_automation(id).await?;
        self.data.store.remove_automation(it.id.clone()).await?;
        self.forget_secret(&it).await;
        self.troubles.lock().remove(&it.id);
        Ok(())
    }

    /// Runs an automation now, even if it is switched off or its last occurrence is still running.
    pub async fn run_automation(&self, id: AutomationId, key: Option<RequestKey>) -> Result<ThreadId> {
        let fire = async {
            let _lock = self.lock.lock().await;
            self.fire(&self.stored_automation(id).await?, Firing::Manual, Brought { key, ..Brought::default() }).await
        };
        self.engine.receipts.once(key, fire).await
    }

    /// A schedule's times within a pause are not made up afterwards. A single time, new files and new mail wait.
    pub async fn pause_automations(&self, paused: bool) -> Result<()> {
        let _lock = self.lock.lock().await;
        if self.are_paused() && !paused {
            let mut all = self.data.store.automations().await?;
            all.retain(|it| schedule_of(&it.form).is_some());
            all.iter_mut().for_each(|it| it.next_at = self.first_time(&it.form));
            self.data.store.save_automations(all).await?;
        }
        self.registry.edit_config(move |config| config.preferences.automations_paused = paused).await?;
        self.changed.send_replace(());
        Ok(())
    }

    /// Removes a grant from every automation's limit, and switches off those that watch it, so that none takes
    /// a later grant of the same name for it.
    pub(crate) async fn drop_from_limits(&self, grant: String) -> Result<()> {
        let _lock = self.lock.lock().await;
        let mut all = self.data.store.automations().await?;
        all.retain_mut(|StoredAutomation { form, .. }| {
            let watches_it =
                matches!(&form.trigger, Trigger::Folder { folder, .. } if form::grant_in(folder) == Some(&grant));
            form.enabled = form.enabled.map(|it| it && !watches_it);
            form.reach.as_mut().is_some_and(|limit| limit.folders.remove(&grant).is_some()) || watches_it
        });
        if all.is_empty() { Ok(()) } else { self.data.store.save_automations(all).await }
    }

    fn are_paused(&self) -> bool {
        self.registry.current().config.preferences.automations_paused
    }

    fn first_time(&self, form: &AutomationForm) -> Option<Timestamp> {
        match form.trigger {
            _ if !form.is_enabled() => None,
            Trigger::Once { at, .. } => Some(at).filter(|at| *at > self.now()),
            _ => schedule_of(form)?.ok()?.next(self.now()),
        }
    }

    /// What arrived while an automation was off, or watched something else, is not new to it. A file that was
    /// waiting for a run goes on waiting, if it is still watched.
    async fn edit_automation(
        &self,
        id: AutomationId,
        edit: impl Fn(&AutomationForm) -> Result<AutomationForm>,
    ) -> Result<AutomationView> {
        // An occurrence that is due this moment must outlast an edit of the prompt.
        let when = |it: &AutomationForm| match it.trigger.clone() {
            Trigger::Cron { cron, timezone, .. } => (it.is_enabled(), Trigger::Cron { cron, timezone, overlap: false }),
            trigger => (it.is_enabled(), trigger),
        };
        loop {
            let was = self.stored_automation(id.clone()).await?.form;
            let form = edit(&was)?;
            let is_anew = when(&form) != when(&was);
            // A mailbox may be slow, so it is listed before the lock is taken.
            let mut seen = if is_anew && form.is_enabled() { self.baseline(&form).await? } else { None };
            // This look comes second, so that it has every waiting file that the baseline has.
            let last_look = if seen.is_some() { self.last_look(&was).await } else { None };
            let _lock = self.lock.lock().await;
            let old = self.stored_automation(id.clone()).await?;
            if old.form == was {
                if let Some((seen, last_look)) = seen.as_mut().zip(last_look) {
                    let known = self.data.store.watched(id.clone()).await?;
                    watching::files::keep_waiting(seen, &known, &last_look);
                }
                self.troubles.lock().remove(&id);
                let next_at = if is_anew { self.first_time(&form) } else { old.next_at };
                return self.save_automation(StoredAutomation { form, next_at, ..old }, seen, None).await;
            }
        }
    }

    async fn save_automation(
        &self,
        it: StoredAutomation,
        seen: Option<Vec<Watched>>,
        receipt: Option<Receipt>,
    ) -> Result<AutomationView> {
        self.data.store.save_automation(it.clone(), seen, receipt).await?;
        self.changed.send_replace(());
        self.automation_view(it).await
    }

    async fn stored_automation(&self, id: AutomationId) -> Result<StoredAutomation> {
        let missing = err!(NotFound, "There is no automation {}.", text::line(&id.0, 60));
        self.data.store.automation(id).await?.ok_or_else(|| missing.remedy("List them.", Remedy::ListAutomations))
    }

    async fn automation_view(&self, it: StoredAutomation) -> Result<AutomationView> {
        let trouble = self.troubles.lock().get(&it.id).map(|it| it.error.clone());
        Ok(AutomationView {
            words: in_words(&it.form),
            trouble,
            spent: self.data.store.cost_of(it.id.clone(), day_of(Timestamp::now() - COUNTED_TIME)).await?,
            next_at: it.next_at.filter(|_| !self.are_paused()),
            url: it.secret.map(|_| format!("{}/triggers/{}/invoke", self.origin, it.id)),
            last: self.data.store.occurrences(it.id.clone(), 1).await?.pop(),
            id: it.id,
            form: it.form,
        })
    }
}

fn refuse_other_kind(old: &AutomationForm, new: &AutomationForm) -> Result<()> {
    let other = || err!(Conflict, "An automation can't become one of another kind.").hint("Add a new one.");
    (old.trigger.kind() == new.trigger.kind()).then_some(()).ok_or_else(other)
}
