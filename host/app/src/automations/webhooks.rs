//! A delivery: whether it is genuine, new and within the rate.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use calzone_core::{
    AutomationId, Digest, Error, Firing, InstallationId, Receipt, Result, Status, ThreadId, Trigger, err, random_bytes,
};
use calzone_sandbox::blocking;
use calzone_store::StoredAutomation;
use hmac::{Hmac, Mac};
use parking_lot::Mutex;
use serde::Serialize;
use subtle::ConstantTimeEq;
use utoipa::ToSchema;

use super::payload::unpack;
use super::{AutomationView, Automations};

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Webhooks {
    /// The secrets by their hashes, cached so that a stranger's requests don't each reach the system's secret store.
    secrets: Mutex<HashMap<Digest, String>>,
    /// The times of each webhook's deliveries in the last minute.
    deliveries: Mutex<HashMap<AutomationId, VecDeque<Instant>>>,
}

pub struct Delivery {
    /// Every secret that the request holds. A proxy may have added a bearer token of its own.
    pub secrets: Vec<String>,
    /// `sha256=` and an HMAC of the body.
    pub signature: Option<String>,
    pub id: Option<String>,
    /// The name of the GitHub event, which GitHub's body doesn't include.
    pub event: Option<String>,
    pub body: Vec<u8>,
}

#[derive(Serialize, ToSchema)]
pub struct Delivered {
    pub run_id: String,
    pub thread_id: ThreadId,
    /// The status of the run that the delivery started.
    pub status: Status,
}

/// Why a delivery was refused.
pub enum Rejection {
    Refused(Error),
    /// The webhook is over its rate, and has capacity again after this long.
    TooMany(Error, Duration),
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub fn owner(id: &AutomationId) -> InstallationId {
    InstallationId(format!("webhook:{id}"))
}

impl Automations {
    /// Each secret is stored under its hash, so that after a crash the one that the row names still exists.
    pub(super) async fn save_with_new_secret(
        &self,
        old: StoredAutomation,
        receipt: Option<Receipt>,
    ) -> Result<AutomationView> {
        let secret = Digest(random_bytes()).to_string();
        let owner = owner(&old.id);
        let hash = Digest::of(&secret);
        let value = secret.clone();
        let source = self.data.with_vault(move |vault| vault.keep(&owner, &hash.to_string(), &value)).await?;
        let new = StoredAutomation { secret: Some((hash, source)), ..old.clone() };
        let saved = self.save_automation(new, Some(secret), receipt).await?;
        self.forget_secret(&old).await;
        Ok(saved)
    }

    /// Only checking a signature needs the secret itself. A secret that is sent is checked by its hash.
    pub(crate) async fn read_secret(&self, it: &StoredAutomation) -> Result<String> {
        let (hash, source) = it.secret.clone().ok_or_else(|| Error::internal("Only a webhook has a secret."))?;
        let owner = owner(&it.id);
        self.data.with_vault(move |vault| vault.read(&owner, &hash.to_string(), &source)).await
    }

    pub(super) async fn forget_secret(&self, it: &StoredAutomation) {
        let Some((hash, source)) = it.secret.clone() else { return };
        self.webhooks.secrets.lock().remove(&hash);
        let owner = owner(&it.id);
        let forgotten = self.data.with_vault(move |vault| vault.forget(&owner, &hash.to_string(), &source)).await;
        if let Err(error) = forgotten {
            tracing::warn!(cause = %error, "An old webhook secret, which opens nothing, stays stored.");
        }
    }

    /// The sender is not yet authenticated. A repeated delivery returns the same thread.
    pub async fn deliver(&self, id: AutomationId, delivery: Delivery) -> Result<Delivered, Rejection> {
        let it = self.webhook(id).await?;
        self.accept(&it, delivery).await.inspect_err(|rejection| {
            let (Rejection::Refused(error) | Rejection::TooMany(error, _)) = rejection;
            self.engine.threads.observer.refused_delivery(&it.id, error);
        })
    }

    async fn accept(&self, it: &StoredAutomation, delivery: Delivery) -> Result<Delivered, Rejection> {
        let signature = self.authenticate(it, &delivery).await?;
        let name = delivery.id.as_deref().map(Digest::of);
        let delivered = |thread_id: ThreadId, status| Delivered { run_id: format!("{thread_id}-1"), thread_id, status };
        let _lock = self.lock.lock().await;
        let it = self.webhook(it.id.clone()).await?;
        let Trigger::Webhook { fixed_prompt, per_minute } = it.form.trigger else {
            return Err(Error::internal("Only a webhook has a secret.").into());
        };
        if let Some((thread, status)) = self.data.store.delivered(it.id.clone(), name, signature).await? {
            return Ok(delivered(thread, status.unwrap_or(Status::Done)));
        } else if !it.form.is_enabled() || self.are_paused() {
            return Err(err!(Conflict, "This webhook is switched off, or all automations are paused.").into());
        } else if let Some(wait) = self.webhooks.wait_for_capacity(&it.id, per_minute) {
            let error = err!(Limit, "This webhook is at its limit of deliveries for a minute.");
            return Err(Rejection::TooMany(error, wait));
        }
        self.data.store.trouble().map_or(Ok(()), Err)?;
        let blobs = self.data.store.blobs.clone();
        let (prompt, payload) = blocking(move || unpack(delivery.body, delivery.event.as_deref(), &blobs)).await?;
        let firing = Firing::Webhook { delivery: name, signature };
        let thread = self.fire(&it, firing, prompt.filter(|_| fixed_prompt != Some(true)), payload, None).await?;
        Ok(delivered(thread, Status::Running))
    }

    async fn webhook(&self, id: AutomationId) -> Result<StoredAutomation> {
        let found = self.data.store.automation(id).await?.filter(|it| it.secret.is_some());
        found.ok_or_else(|| err!(NotFound, "There is no such webhook.").hint("Check its address."))
    }

    /// Returns the signature's digest if that is the only proof, since whoever has seen a signature can replay it.
    async fn authenticate(&self, it: &StoredAutomation, delivery: &Delivery) -> Result<Option<Digest>> {
        let wrong = || {
            let hint = "Send it in X-Trigger-Secret or as a bearer token, or sign the body in X-Hub-Signature-256.";
            err!(Unauthorized, "The webhook's secret is missing or wrong.").hint(hint)
        };
        let (hash, _) = it.secret.clone().ok_or_else(wrong)?;
        if delivery.secrets.iter().any(|secret| Digest::of(secret.trim()).0.ct_eq(&hash.0).into()) {
            return Ok(None);
        }
        let signature =
            delivery.signature.as_deref().and_then(|it| hex::decode(it.trim().strip_prefix("sha256=")?).ok());
        let signature = signature.ok_or_else(wrong)?;
        let known = self.webhooks.secrets.lock().get(&hash).cloned();
        let secret = match known {
            Some(secret) => secret,
            None => self.read_secret(it).await.map_err(|error| {
                tracing::error!(cause = %error, "A webhook's signature can't be checked.");
                Error::internal("The signature can't be checked just now.")
            })?,
        };
        let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).map_err(Error::internal)?;
        self.webhooks.secrets.lock().insert(hash, secret);
        mac.chain_update(&delivery.body).verify_slice(&signature).map_err(|_| wrong())?;
        Ok(Some(Digest::of(signature)))
    }
}

impl Webhooks {
    /// Returns how long to wait if the webhook is over its rate. Otherwise it counts this delivery.
    fn wait_for_capacity(&self, id: &AutomationId, per_minute: u32) -> Option<Duration> {
        let mut all = self.deliveries.lock();
        let times = all.entry(id.clone()).or_default();
        while times.pop_front_if(|time| time.elapsed() >= MINUTE).is_some() {}
        if times.len() < per_minute as usize {
            times.push_back(Instant::now());
            return None;
        }
        times.front().map(|oldest| MINUTE.saturating_sub(oldest.elapsed()))
    }
}
