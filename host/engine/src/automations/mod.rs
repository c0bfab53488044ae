//! Schedules and webhooks: what the user sets up. `scheduler` and `webhooks` say when one is due, and `firing` starts its thread.

mod firing;
mod form;
mod payload;
mod schedule;
mod scheduler;
mod webhooks;

use std::sync::Arc;

use calzone_core::{
    AutomationForm, AutomationId, AutomationKind, Cause, Code, Error, Firing, Occurrence, Receipt, RequestKey, Result,
    ThreadId, limits, text,
};
use calzone_store::StoredAutomation;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use utoipa::ToSchema;

pub use self::firing::NOTHING_TO_REPORT;
use self::schedule::Schedule;
pub use self::schedule::ScheduleReading;
pub use self::scheduler::keep_schedules;
pub use self::webhooks::{Delivered, Delivery, Turned, owner as secret_owner};
use crate::Engine;

const CLOCK: &str = "CALZONE_SCHEDULE_CLOCK";

pub struct Automations {
    /// Held from a look at an automation until what follows from it is on disk.
    turn: tokio::sync::Mutex<()>,
    changed: Notify,
    /// How far the schedules' clock is ahead of the system's. Zero unless [`CLOCK`] is set.
    ahead: SignedDuration,
    webhooks: webhooks::Webhooks,
}

impl Automations {
    pub fn new() -> Result<Self> {
        let start = |time: String| {
            let invalid =
                |_| Code::Invalid.because(format!("{CLOCK} is {time}, and not a time like 2027-03-28T00:59:00Z."));
            time.parse::<Timestamp>().map(|start| start.duration_since(Timestamp::now())).map_err(invalid)
        };
        let ahead = std::env::var(CLOCK).ok().filter(|it| !it.is_empty()).map(start).transpose()?.unwrap_or_default();
        Ok(Self { turn: Default::default(), changed: Notify::new(), ahead, webhooks: Default::default() })
    }

    fn now(&self) -> Timestamp {
        Timestamp::now() + self.ahead
    }
}

#[derive(Serialize, ToSchema)]
pub struct AutomationView {
    pub id: AutomationId,
    #[serde(flatten)]
    pub form: AutomationForm,
    /// Its schedule in plain words.
    pub words: Option<String>,
    /// Absent while it is switched off, or all are paused.
    pub next_at: Option<Timestamp>,
    /// Where a webhook takes deliveries.
    pub url: Option<String>,
    pub last: Option<Occurrence>,
    /// Only in the answer that makes it.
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
    /// Newest first.
    pub occurrences: Vec<Occurrence>,
}

fn schedule_of(form: &AutomationForm) -> Option<Result<Schedule>> {
    form.cron.as_ref().map(|cron| Schedule::new(cron, form.timezone.as_deref()))
}

impl Engine {
    pub async fn automations(&self) -> Result<AutomationList> {
        let mut automations = Vec::new();
        for it in self.store.automations().await? {
            automations.push(self.automation_view(it, None).await?);
        }
        Ok(AutomationList { automations, paused: self.are_paused() })
    }

    pub async fn automation(&self, id: AutomationId) -> Result<AutomationView> {
        self.automation_view(self.stored_automation(id).await?, None).await
    }

    pub async fn occurrences(&self, id: AutomationId) -> Result<Occurrences> {
        let id = self.stored_automation(id).await?.id;
        Ok(Occurrences { occurrences: self.store.occurrences(id, limits::SHOWN_OCCURRENCES).await? })
    }

    pub fn read_schedule(&self, cron: &str, timezone: Option<&str>) -> Result<ScheduleReading> {
        Ok(Schedule::new(cron, timezone)?.reading(self.automations.now()))
    }

    /// The same request again gets the same automation, with a webhook's secret.
    pub async fn add_automation(
        self: &Arc<Self>,
        form: AutomationForm,
        key: Option<RequestKey>,
    ) -> Result<AutomationView> {
        let add =
            async move |engine: Arc<Self>| Ok(engine.add_automation_as(AutomationId::random(), form, key).await?.id);
        let it = self.stored_automation(self.once(key, add).await?).await?;
        let secret = if it.secret.is_some() { Some(self.read_secret(&it).await?) } else { None };
        self.automation_view(it, secret).await
    }

    pub(crate) async fn add_automation_as(
        self: &Arc<Self>,
        id: AutomationId,
        form: AutomationForm,
        key: Option<RequestKey>,
    ) -> Result<AutomationView> {
        let receipt = key.map(|key| key.answered(&id));
        let form = self.checked_form(form).await?;
        self.in_turn(async move |engine| {
            if engine.store.automations().await?.len() >= limits::AUTOMATIONS {
                return Err(
                    Code::Limit.because(format!("There are already the limit of {} automations.", limits::AUTOMATIONS))
                );
            }
            let it = StoredAutomation { next_at: engine.first_time(&form), id, form, secret: None };
            match it.form.kind {
                AutomationKind::Webhook => engine.save_with_new_secret(it, receipt).await,
                AutomationKind::Cron => engine.save_automation(it, None, receipt).await,
            }
        })
        .await
    }

    pub async fn replace_automation(
        self: &Arc<Self>,
        id: AutomationId,
        form: AutomationForm,
    ) -> Result<AutomationView> {
        let form = self.checked_form(form).await?;
        self.edit_automation(id, move |old| match old.kind == form.kind {
            true => Ok(form),
            false => Err(Code::Conflict
                .because("A schedule can't become a webhook, or the other way round.")
                .hint("Add a new one.")),
        })
        .await
    }

    pub async fn switch_automation(self: &Arc<Self>, id: AutomationId, enabled: bool) -> Result<AutomationView> {
        self.edit_automation(id, move |old| Ok(AutomationForm { enabled: Some(enabled), ..old })).await
    }

    /// The old one stops working.
    pub async fn new_webhook_secret(self: &Arc<Self>, id: AutomationId) -> Result<AutomationView> {
        self.in_turn(async move |engine| {
            let it = engine.stored_automation(id).await?;
            it.secret.as_ref().ok_or_else(|| Code::Conflict.because("Only a webhook has a secret."))?;
            engine.save_with_new_secret(it, None).await
        })
        .await
    }

    pub async fn remove_automation(self: &Arc<Self>, id: AutomationId) -> Result<()> {
        self.in_turn(async move |engine| {
            let it = engine.stored_automation(id).await?;
            engine.store.remove_automation(it.id.clone()).await?;
            engine.forget_secret(&it).await;
            Ok(())
        })
        .await
    }

    /// Also while it is switched off, or the last occurrence runs.
    pub async fn run_automation(self: &Arc<Self>, id: AutomationId, key: Option<RequestKey>) -> Result<ThreadId> {
        let fire = async move |engine: Arc<Self>| {
            engine.fire(&engine.stored_automation(id).await?, Firing::by(Cause::Manual), None, None, key).await
        };
        self.once(key, async move |engine| engine.in_turn(fire).await).await
    }

    /// No schedule catches up on a pause.
    pub async fn pause_automations(self: &Arc<Self>, paused: bool) -> Result<()> {
        self.in_turn(async move |engine| {
            if engine.are_paused() && !paused {
                let mut all = engine.store.automations().await?;
                all.iter_mut().for_each(|it| it.next_at = engine.first_time(&it.form));
                engine.store.save_automations(all, None).await?;
            }
            engine
                .change_permits(move |permits, _| {
                    Ok(std::mem::replace(&mut permits.preferences.automations_paused, paused))
                })
                .await
                .map(drop)
        })
        .await
    }

    /// A later grant under this name must not fall inside the limits that name it now.
    pub(crate) async fn drop_from_limits(self: &Arc<Self>, grant: String) -> Result<()> {
        self.in_turn(move |engine| async move {
            let mut all = engine.store.automations().await?;
            all.retain_mut(|it| it.form.reach.as_mut().is_some_and(|limit| limit.folders.remove(&grant).is_some()));
            if all.is_empty() { Ok(()) } else { engine.store.save_automations(all, None).await }
        })
        .await
    }

    fn are_paused(&self) -> bool {
        self.registry().permits.preferences.automations_paused
    }

    fn first_time(&self, form: &AutomationForm) -> Option<Timestamp> {
        schedule_of(form).filter(|_| form.is_enabled())?.ok()?.next(self.automations.now())
    }

    async fn edit_automation(
        self: &Arc<Self>,
        id: AutomationId,
        edit: impl FnOnce(AutomationForm) -> Result<AutomationForm> + Send + 'static,
    ) -> Result<AutomationView> {
        self.in_turn(async move |engine| {
            let old = engine.stored_automation(id).await?;
            let form = edit(old.form.clone())?;
            // An occurrence that is due this moment must outlast an edit of the prompt.
            let times = |it: &AutomationForm| (it.is_enabled(), it.cron.clone(), it.timezone.clone());
            let next_at = if times(&form) == times(&old.form) { old.next_at } else { engine.first_time(&form) };
            engine.save_automation(StoredAutomation { form, next_at, ..old }, None, None).await
        })
        .await
    }

    async fn save_automation(
        &self,
        it: StoredAutomation,
        secret: Option<String>,
        receipt: Option<Receipt>,
    ) -> Result<AutomationView> {
        self.store.save_automations(vec![it.clone()], receipt).await?;
        self.automation_view(it, secret).await
    }

    /// In a task of its own, so that the turn isn't given up with a write under way if the client goes away.
    async fn in_turn<T: Send + 'static, F: Future<Output = Result<T>> + Send>(
        self: &Arc<Self>,
        work: impl FnOnce(Arc<Self>) -> F + Send + 'static,
    ) -> Result<T> {
        let engine = self.clone();
        let task = tokio::spawn(async move {
            let _turn = engine.automations.turn.lock().await;
            let done = work(engine.clone()).await;
            engine.automations.changed.notify_one();
            done
        });
        task.await.map_err(Error::internal)?
    }

    async fn stored_automation(&self, id: AutomationId) -> Result<StoredAutomation> {
        let missing = Code::NotFound.because(format!("There is no automation {}.", text::line(&id.0, 60)));
        self.store.automation(id).await?.ok_or_else(|| missing.hint("List them with: calzone automation list"))
    }

    async fn automation_view(&self, it: StoredAutomation, secret: Option<String>) -> Result<AutomationView> {
        Ok(AutomationView {
            words: schedule_of(&it.form).map(|it| it.map_or_else(|error| error.message, |it| it.words())),
            next_at: it.next_at.filter(|_| !self.are_paused()),
            url: it.secret.map(|_| format!("{}/triggers/{}/invoke", self.origin, it.id)),
            last: self.store.occurrences(it.id.clone(), 1).await?.pop(),
            id: it.id,
            form: it.form,
            secret,
        })
    }
}
