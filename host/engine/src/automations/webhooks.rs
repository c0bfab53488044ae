//! A delivery: whether it is genuine, new and within the rate.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use calzone_core::{
    AutomationId, Cause, Code, Digest, Error, Firing, InstallationId, Receipt, Result, Status, ThreadId, limits,
    random_bytes,
};
use calzone_sandbox::blocking;

use calzone_store::StoredAutomation;
use hmac::{Hmac, Mac};
use parking_lot::Mutex;
use serde::Serialize;

use subtle::ConstantTimeEq;
use utoipa::ToSchema;

use super::AutomationView;
use super::payload::unpack;
use crate::Engine;

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Webhooks {
    /// By their hashes, so that a stranger's request doesn't reach the system's secret store each time.
    secrets: Mutex<HashMap<Digest, String>>,
    /// Those of the last minute.
    deliveries: Mutex<HashMap<AutomationId, VecDeque<Instant>>>,
}

pub struct Delivery {
    /// Each that the request holds. A proxy may have added a bearer token of its own.
    pub secrets: Vec<String>,
    /// `sha256=` and an HMAC of the body.
    pub signature: Option<String>,
    pub id: Option<String>,
    /// What GitHub says has happened, which its body doesn't.
    pub event: Option<String>,
    pub body: Vec<u8>,
}

#[derive(Serialize, ToSchema)]
pub struct Delivered {
    pub run_id: String,
    pub thread_id: ThreadId,
    /// Of the run that the delivery started.
    pub status: Status,
}

/// Why a delivery was turned away.
pub enum Turned {
    Refused(Error),
    /// With how long it is until there is room.
    TooMany(Error, Duration),
}

impl From<Error> for Turned {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub fn owner(id: &AutomationId) -> InstallationId {
    InstallationId(format!("webhook:{id}"))
}

impl Engine {
    /// Each secret is kept under its hash, so that a crash leaves the one that the row names.
    pub(super) async fn save_with_new_secret(
        &self,
        old: StoredAutomation,
        receipt: Option<Receipt>,
    ) -> Result<AutomationView> {
        let secret = Digest(random_bytes()).to_string();
        let (vault, owner, hash, value) =
            (self.store.vault.clone(), owner(&old.id), Digest::of(&secret), secret.clone());
        let source = blocking(move || vault.keep(&owner, &hash.to_string(), &value)).await?;
        let saved = self
            .save_automation(StoredAutomation { secret: Some((hash, source)), ..old.clone() }, Some(secret), receipt)
            .await?;
        self.forget_secret(&old).await;
        Ok(saved)
    }

    /// Only a signature needs it. A secret that is sent is checked by its hash.
    pub(crate) async fn read_secret(&self, it: &StoredAutomation) -> Result<String> {
        let (hash, source) = it.secret.clone().ok_or_else(|| Error::internal("Only a webhook has a secret."))?;
        let (vault, owner) = (self.store.vault.clone(), owner(&it.id));
        blocking(move || vault.read(&owner, &hash.to_string(), &source)).await
    }

    pub(super) async fn forget_secret(&self, it: &StoredAutomation) {
        let Some((hash, source)) = it.secret.clone() else { return };
        self.automations.webhooks.secrets.lock().remove(&hash);
        let (vault, owner) = (self.store.vault.clone(), owner(&it.id));
        let forgotten = blocking(move || vault.forget(&owner, &hash.to_string(), &source)).await;
        if let Err(error) = forgotten {
            tracing::warn!(cause = %error, "An old webhook secret, which opens nothing, stays stored.");
        }
    }

    /// Anyone may ask. The same delivery again gives the same thread.
    pub async fn deliver(self: &Arc<Self>, id: AutomationId, delivery: Delivery) -> Result<Delivered, Turned> {
        let it = self.webhook(id).await?;
        self.take(&it, delivery).await.inspect_err(|turned| {
            let (Turned::Refused(error) | Turned::TooMany(error, _)) = turned;
            self.observer.refused_delivery(&it.id, error);
        })
    }

    async fn take(self: &Arc<Self>, it: &StoredAutomation, delivery: Delivery) -> Result<Delivered, Turned> {
        let signature = self.authenticate(it, &delivery).await?;
        let id = it.id.clone();
        let firing =
            Firing { delivery: delivery.id.as_deref().map(Digest::of), signature, ..Firing::by(Cause::Webhook) };
        let taken = self.in_turn(async move |engine| {
            let it = engine.webhook(id.clone()).await?;
            if let Some((thread, status)) = engine.store.delivered(id, &firing).await? {
                return Ok(Ok((thread, status.unwrap_or(Status::Done))));
            } else if !it.form.is_enabled() || engine.are_paused() {
                return Err(Code::Conflict.because("This webhook is switched off, or all automations are paused."));
            } else if let Some(wait) = engine.automations.webhooks.wait_for_room(&it) {
                let error = Code::Limit.because("This webhook is at its limit of deliveries for a minute.");
                return Ok(Err(Turned::TooMany(error, wait)));
            }
            engine.require_writable()?;
            let blobs = engine.store.blobs.clone();
            let (prompt, payload) = blocking(move || unpack(delivery.body, delivery.event.as_deref(), &blobs)).await?;

            let thread =
                engine.fire(&it, firing, prompt.filter(|_| it.form.fixed_prompt != Some(true)), payload, None).await?;
            Ok(Ok((thread, Status::Running)))
        });
        let (thread_id, status) = taken.await??;
        Ok(Delivered { run_id: format!("{thread_id}-1"), thread_id, status })
    }

    async fn webhook(&self, id: AutomationId) -> Result<StoredAutomation> {
        let found = self.store.automation(id).await?.filter(|it| it.secret.is_some());
        found.ok_or_else(|| Code::NotFound.because("There is no such webhook.").hint("Check its address."))
    }

    /// Gives the digest of the signature, if that is the only proof. Whoever has seen one can send it again.
    async fn authenticate(&self, it: &StoredAutomation, delivery: &Delivery) -> Result<Option<Digest>> {
        let wrong = || {
            let hint = "Send it in X-Trigger-Secret or as a bearer token, or sign the body in X-Hub-Signature-256.";
            Code::Unauthorized.because("The webhook's secret is missing or wrong.").hint(hint)
        };
        let (hash, _) = it.secret.clone().ok_or_else(wrong)?;
        if delivery.secrets.iter().any(|secret| Digest::of(secret.trim()).0.ct_eq(&hash.0).into()) {
            return Ok(None);
        }
        let signature =
            delivery.signature.as_deref().and_then(|it| hex::decode(it.trim().strip_prefix("sha256=")?).ok());
        let (signature, known) =
            (signature.ok_or_else(wrong)?, self.automations.webhooks.secrets.lock().get(&hash).cloned());
        let secret = match known {
            Some(secret) => secret,
            None => self.read_secret(it).await.map_err(|error| {
                tracing::error!(cause = %error, "A webhook's signature can't be checked.");
                Error::internal("The signature can't be checked just now.")
            })?,
        };
        let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).map_err(Error::internal)?;
        self.automations.webhooks.secrets.lock().insert(hash, secret);
        mac.chain_update(&delivery.body).verify_slice(&signature).map_err(|_| wrong())?;
        Ok(Some(Digest::of(signature)))
    }
}

impl Webhooks {
    /// Absent if there is room, which this delivery then takes.
    fn wait_for_room(&self, it: &StoredAutomation) -> Option<Duration> {
        let mut all = self.deliveries.lock();
        let times = all.entry(it.id.clone()).or_default();
        while times.pop_front_if(|time| time.elapsed() >= MINUTE).is_some() {}
        if times.len() < it.form.per_minute.unwrap_or(limits::DELIVERIES_PER_MINUTE) as usize {
            times.push_back(Instant::now());
            return None;
        }
        times.front().map(|oldest| MINUTE.saturating_sub(oldest.elapsed()))
    }
}
