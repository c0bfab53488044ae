//! Schedules and webhooks. `scheduler` and `webhooks` say when one is due, and `firing` starts its thread.

mod firing;
mod form;
mod payload;
mod schedule;
mod scheduler;
mod webhooks;

use std::mem::discriminant;
use std::sync::Arc;

use calzone_core::{
    AutomationForm, AutomationId, Firing, Occurrence, Receipt, Remedy, RequestKey, Result, ThreadId, Trigger, err,
    limits, text,
};
use calzone_engine::Engine;
use calzone_registry::{DataFolder, LiveRegistry};
use calzone_store::StoredAutomation;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use utoipa::ToSchema;

use self::schedule::Schedule;
pub use self::schedule::ScheduleReading;
pub use self::webhooks::{Delivered, Delivery, Rejection, owner as secret_owner};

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
    /// The schedule in plain words.
    pub words: Option<String>,
    /// The next time that it runs. This is absent while it is switched off, or all automations are paused.
    pub next_at: Option<Timestamp>,
    /// Where a webhook takes deliveries.
    pub url: Option<String>,
    pub last: Option<Occurrence>,
    /// A webhook's secret. It is present only in the response to the request that created the secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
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
}

fn schedule_of(form: &AutomationForm) -> Option<Result<Schedule>> {
    let Trigger::Cron { cron, timezone, .. } = &form.trigger else { return None };
    Some(Schedule::new(cron, timezone.as_deref()))
}

pub struct Automations {
    pub(crate) data: Arc<DataFolder>,
    pub(crate) registry: Arc<LiveRegistry>,
    pub(crate) engine: Arc<Engine>,
    pub(crate) origin: String,
    /// This lock is held from reading an automation until the resulting change is on disk.
    lock: tokio::sync::Mutex<()>,
    changed: Notify,
    /// How far the schedules' clock is ahead of the system's. It is zero unless [`CLOCK`] is set.
    ahead: SignedDuration,
    webhooks: webhooks::Webhooks,
}

impl Automations {
    pub(crate) fn new(engine: &Arc<Engine>, origin: String, ahead: SignedDuration) -> Self {
        Self {
            data: engine.services.data.clone(),
            registry: engine.services.registry.clone(),
            engine: engine.clone(),
            origin,
            lock: Default::default(),
            changed: Notify::new(),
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
            automations.push(self.automation_view(it, None).await?);
        }
        Ok(AutomationList { automations, paused: self.are_paused() })
    }

    pub async fn automation(&self, id: AutomationId) -> Result<AutomationView> {
        self.automation_view(self.stored_automation(id).await?, None).await
    }

    pub async fn occurrences(&self, id: AutomationId) -> Result<Occurrences> {
        let id = self.stored_automation(id).await?.id;
        Ok(Occurrences { occurrences: self.data.store.occurrences(id, limits::SHOWN_OCCURRENCES).await? })
    }

    pub fn read_schedule(&self, cron: &str, timezone: Option<&str>) -> Result<ScheduleReading> {
        Ok(Schedule::new(cron, timezone)?.reading(self.now()))
    }

    /// A repeated request returns the same automation, and a webhook's secret with it.
    pub async fn add_automation(&self, form: AutomationForm, key: Option<RequestKey>) -> Result<AutomationView> {
        let add = async { Ok(self.add_automation_as(AutomationId::random(), form, key).await?.id) };
        let it = self.stored_automation(self.engine.receipts.once(key, add).await?).await?;
        let secret = if it.secret.is_some() { Some(self.read_secret(&it).await?) } else { None };
        self.automation_view(it, secret).await
    }

    pub(crate) async fn add_automation_as(
        &self,
        id: AutomationId,
        form: AutomationForm,
        key: Option<RequestKey>,
    ) -> Result<AutomationView> {
        let receipt = key.map(|key| key.answered(&id));
        let form = self.checked_form(form).await?;
        let _lock = self.lock.lock().await;
        if self.data.store.automations().await?.len() >= limits::AUTOMATIONS {
            return Err(err!(Limit, "There are already the limit of {} automations.", limits::AUTOMATIONS));
        }
        let it = StoredAutomation { next_at: self.first_time(&form), id, form, secret: None };
        match it.form.trigger {
            Trigger::Webhook { .. } => self.save_with_new_secret(it, receipt).await,
            Trigger::Cron { .. } => self.save_automation(it, None, receipt).await,
        }
    }

    pub async fn replace_automation(&self, id: AutomationId, form: AutomationForm) -> Result<AutomationView> {
        let form = self.checked_form(form).await?;
        self.edit_automation(id, move |old| match discriminant(&old.trigger) == discriminant(&form.trigger) {
            true => Ok(form),
            false => {
                Err(err!(Conflict, "A schedule can't become a webhook, or the other way round.").hint("Add a new one."))
            }
        })
        .await
    }

    pub async fn switch_automation(&self, id: AutomationId, enabled: bool) -> Result<AutomationView> {
        self.edit_automation(id, move |old| Ok(AutomationForm { enabled: Some(enabled), ..old })).await
    }

    /// Replaces a webhook's secret. The old secret stops working.
    pub async fn new_webhook_secret(&self, id: AutomationId) -> Result<AutomationView> {
        let _lock = self.lock.lock().await;
        let it = self.stored_automation(id).await?;
        it.secret.as_ref().ok_or_else(|| err!(Conflict, "Only a webhook has a secret."))?;
        self.save_with_new_secret(it, None).await
    }

    pub async fn remove_automation(&self, id: AutomationId) -> Result<()> {
        let _lock = self.lock.lock().await;
        let it = self.stored_automation(id).await?;
        self.data.store.remove_automation(it.id.clone()).await?;
        self.forget_secret(&it).await;
        Ok(())
    }

    /// Runs an automation now, even if it is switched off or its last occurrence is still running.
    pub async fn run_automation(&self, id: AutomationId, key: Option<RequestKey>) -> Result<ThreadId> {
        let fire = async {
            let _lock = self.lock.lock().await;
            self.fire(&self.stored_automation(id).await?, Firing::Manual, None, None, key).await
        };
        self.engine.receipts.once(key, fire).await
    }

    /// Occurrences that fall within a pause are not made up afterwards.
    pub async fn pause_automations(&self, paused: bool) -> Result<()> {
        let _lock = self.lock.lock().await;
        if self.are_paused() && !paused {
            let mut all = self.data.store.automations().await?;
            all.iter_mut().for_each(|it| it.next_at = self.first_time(&it.form));
            self.data.store.save_automations(all, None).await?;
        }
        self.registry.edit_config(move |config| config.preferences.automations_paused = paused).await?;
        self.changed.notify_one();
        Ok(())
    }

    /// Removes a grant from every automation's limit, so that no limit covers a later grant of the same name.
    pub(crate) async fn drop_from_limits(&self, grant: String) -> Result<()> {
        let _lock = self.lock.lock().await;
        let mut all = self.data.store.automations().await?;
        all.retain_mut(|it| it.form.reach.as_mut().is_some_and(|limit| limit.folders.remove(&grant).is_some()));
        if all.is_empty() { Ok(()) } else { self.data.store.save_automations(all, None).await }
    }

    fn are_paused(&self) -> bool {
        self.registry.current().config.preferences.automations_paused
    }

    fn first_time(&self, form: &AutomationForm) -> Option<Timestamp> {
        schedule_of(form).filter(|_| form.is_enabled())?.ok()?.next(self.now())
    }

    async fn edit_automation(
        &self,
        id: AutomationId,
        edit: impl FnOnce(AutomationForm) -> Result<AutomationForm>,
    ) -> Result<AutomationView> {
        let _lock = self.lock.lock().await;
        let old = self.stored_automation(id).await?;
        let form = edit(old.form.clone())?;
        // An occurrence that is due this moment must outlast an edit of the prompt.
        let times = |it: &AutomationForm| match it.trigger.clone() {
            Trigger::Cron { cron, timezone, .. } => Some((it.is_enabled(), cron, timezone)),
            Trigger::Webhook { .. } => None,
        };
        let next_at = if times(&form) == times(&old.form) { old.next_at } else { self.first_time(&form) };
        self.save_automation(StoredAutomation { form, next_at, ..old }, None, None).await
    }

    async fn save_automation(
        &self,
        it: StoredAutomation,
        secret: Option<String>,
        receipt: Option<Receipt>,
    ) -> Result<AutomationView> {
        self.data.store.save_automations(vec![it.clone()], receipt).await?;
        self.changed.notify_one();
        self.automation_view(it, secret).await
    }

    async fn stored_automation(&self, id: AutomationId) -> Result<StoredAutomation> {
        let missing = err!(NotFound, "There is no automation {}.", text::line(&id.0, 60));
        self.data.store.automation(id).await?.ok_or_else(|| missing.remedy("List them.", Remedy::ListAutomations))
    }

    async fn automation_view(&self, it: StoredAutomation, secret: Option<String>) -> Result<AutomationView> {
        Ok(AutomationView {
            words: schedule_of(&it.form).map(|it| it.map_or_else(|error| error.message, |it| it.words())),
            next_at: it.next_at.filter(|_| !self.are_paused()),
            url: it.secret.map(|_| format!("{}/triggers/{}/invoke", self.origin, it.id)),
            last: self.data.store.occurrences(it.id.clone(), 1).await?.pop(),
            id: it.id,
            form: it.form,
            secret,
        })
    }
}
