//! Setting up a provider, and trying it. A key goes in, and never comes out.

use std::collections::BTreeMap;
use std::sync::Arc;

use calzone_core::{Code, Error, InstallationId, ProviderSettings, Result, SecretSource};
use calzone_models::{ADDRESS, Field, Keys, Kind, Models, Source};
use calzone_sandbox::blocking;
use calzone_store::secrets::Vault;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::secrets::store_trouble;
use crate::servers::shared_owner;
use crate::{Engine, NO_STORE};

/// A local model may have to be loaded first.
const TEST_TIME: std::time::Duration = std::time::Duration::from_secs(120);

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Providers {
    pub providers: Vec<ProviderView>,
    /// Present if a key that is set here goes to a plain-text file.
    pub no_store: Option<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ProviderView {
    pub id: String,
    pub name: String,
    /// It has been given what it needs. Only a test tells whether that is right.
    pub ready: bool,
    pub fields: Vec<FieldView>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct FieldView {
    pub key: String,
    pub label: String,
    pub help: String,
    /// What sets it in the server's environment.
    pub variable: Option<String>,
    pub secret: bool,
    pub advanced: bool,
    /// Empty if it takes any text.
    pub choices: Vec<String>,
    pub default: Option<String>,
    /// Never that of a secret.
    pub value: Option<String>,
    /// Absent if it is not set.
    pub source: Option<Source>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Tested {
    /// The one that was asked, if it came to that.
    pub model: Option<String>,
    pub error: Option<Error>,
}

pub struct StoredKeys(pub Vault);

pub fn owner(provider: &str) -> InstallationId {
    InstallationId(format!("provider:{provider}"))
}

impl Keys for StoredKeys {
    fn of_provider(&self, provider: &str, key: &str, source: &SecretSource) -> Result<String> {
        self.0.read(&owner(provider), key, source)
    }

    fn imported(&self, variable: &str, source: &SecretSource) -> Result<String> {
        self.0.read(&shared_owner(), variable, source)
    }
}

impl Engine {
    pub async fn providers(&self) -> Result<Providers> {
        let providers = futures::future::try_join_all(Models::kinds().map(|kind| self.provider(kind))).await?;
        let no_store = store_trouble().await?.map(|_| format!("Calzone keeps the keys. {NO_STORE}"));
        Ok(Providers { providers, no_store })
    }

    async fn provider(&self, kind: &Kind) -> Result<ProviderView> {
        let setup = self.models().setup(kind).await?;
        let view = |field: &Field| FieldView {
            key: field.key.into(),
            label: field.label.into(),
            help: field.help.into(),
            variable: field.variables.first().map(|name| (*name).into()),
            secret: field.is_secret,
            advanced: field.is_advanced,
            choices: field.choices.iter().map(|choice| (*choice).into()).collect(),
            default: field.default.map(Into::into),
            value: setup.shown(field),
            source: setup.source(field.key).filter(|_| !setup.cannot_read(field.key)),
        };
        let fields = kind.fields.iter().map(view).collect();
        Ok(ProviderView { id: kind.id.into(), name: kind.name.into(), ready: setup.is_complete(), fields })
    }

    /// What is left out stays, and an empty value clears. A new address takes no stored key along.
    pub async fn set_provider(
        self: &Arc<Self>,
        id: &str,
        given: BTreeMap<String, Option<String>>,
    ) -> Result<ProviderView> {
        let (kind, mut changes) = (Models::kind(id)?, BTreeMap::new());
        for (key, value) in given {
            let value = value.map(|it| it.trim_start_matches('\u{feff}').trim().to_owned()).filter(|it| !it.is_empty());
            let field = kind.field(&key)?;
            value.iter().try_for_each(|value| field.check(value))?;
            changes.insert(field.key, value);
        }
        let engine = self.clone();
        // In a task of its own, so that the secret store and the settings agree even if the client goes away.
        let task = tokio::spawn(async move {
            let _turn = engine.editing.lock().await;
            let old = engine.provider_settings(kind);
            if changes.get(ADDRESS).is_some_and(|new| new.as_ref() != old.values.get(ADDRESS)) {
                // The address moves without keys, or a new one that took an old one's place could go to the old address.
                let mut keys = BTreeMap::new();
                for field in kind.fields.iter().filter(|field| field.is_secret) {
                    keys.insert(field.key, changes.insert(field.key, None).flatten());
                }
                if !old.secrets.is_empty() {
                    engine.change_provider(kind, changes.clone()).await?;
                }
                changes.extend(keys);
            }
            engine.change_provider(kind, changes).await
        });
        task.await.map_err(Error::internal)??;
        self.provider(kind).await
    }

    fn provider_settings(&self, kind: &Kind) -> ProviderSettings {
        self.registry().permits.preferences.providers.get(kind.id).cloned().unwrap_or_default()
    }

    async fn change_provider(
        self: &Arc<Self>,
        kind: &'static Kind,
        changes: BTreeMap<&'static str, Option<String>>,
    ) -> Result<()> {
        let (mut settings, vault) = (self.provider_settings(kind), self.store.vault.clone());
        let settings = blocking(move || {
            for (key, value) in changes {
                match (kind.field(key)?.is_secret, value) {
                    (true, Some(value)) => {
                        drop(settings.secrets.insert(key.into(), vault.keep(&owner(kind.id), key, &value)?))
                    }
                    (true, None) => {
                        settings.secrets.remove(key).map_or(Ok(()), |it| vault.forget(&owner(kind.id), key, &it))?
                    }
                    (false, Some(value)) => drop(settings.values.insert(key.into(), value)),
                    (false, None) => drop(settings.values.remove(key)),
                }
            }
            settings.revision += 1;
            Ok(settings)
        });
        let settings = settings.await?;
        self.change_permits(move |permits, _| {
            permits.preferences.providers.insert(kind.id.into(), settings);
            Ok(())
        })
        .await
    }

    pub async fn provider_models(&self, id: &str) -> Result<Vec<String>> {
        self.models().list_of(Models::kind(id)?).await
    }

    /// Asks a model one short question, since some providers list theirs to anyone.
    pub async fn test_provider(&self, id: &str, model: Option<String>) -> Result<Tested> {
        let (kind, models) = (Models::kind(id)?, self.models());
        let is_its = |name: &str| name.split_once(':').is_some_and(|(provider, _)| provider == kind.id);
        let named = model.map(|name| if is_its(&name) { name } else { format!("{id}:{name}") });
        let model = match named.or_else(|| models.default_model().filter(|name| is_its(name)).map(str::to_owned)) {
            Some(model) => model,
            None => match models.list_of(kind).await.and_then(|all| cheapest(&models, kind, all)) {
                Ok(model) => model,
                Err(error) => return Ok(Tested { model: None, error: Some(error) }),
            },
        };
        let asked = tokio::time::timeout(TEST_TIME, self.ask_once(Some(&model), "Say OK.".into(), None)).await;
        let slow = |_| Code::Unavailable.because(format!("{model} gave no answer in {} s.", TEST_TIME.as_secs()));
        Ok(Tested { error: asked.map_err(slow).flatten().err(), model: Some(model) })
    }
}

/// Of those with a price. What is free is often rationed, or no model to talk to.
fn cheapest(models: &Models, kind: &Kind, all: Vec<String>) -> Result<String> {
    let talk: Vec<String> = calzone_models::shipped_prices().map(|(name, _)| name).collect();
    let price =
        |name: &String| models.price(name).output.filter(|it| *it > 0.0 && talk.contains(name)).unwrap_or(f64::MAX);
    all.into_iter().min_by(|one, other| price(one).total_cmp(&price(other))).ok_or_else(|| {
        let error =
            Code::Unavailable.because(format!("{} answers, but offers no model that can call tools.", kind.name));
        error.hint(if kind.id == "ollama" { "Run `ollama pull qwen3`." } else { "Name a model to test." })
    })
}
