//! Setting and removing secrets. A value goes in here, and comes out only in a request to its host.

use std::collections::BTreeMap;
use std::sync::Arc;

use calzone_core::{Code, Error, PluginRef, Result, Secret, SecretSource, SecretSpec, limits, text};
use calzone_sandbox::blocking;
use calzone_store::secrets;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;
use crate::plugins::installation_mut;
use crate::registry::Registry;

/// It has just one of `value`, `env` and `file`.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSecret {
    /// To keep in the system's secret store.
    pub value: Option<String>,
    /// A variable in the server's environment.
    pub env: Option<String>,
    /// The absolute path of a file on the server. No grant then reveals it.
    pub file: Option<String>,
    /// Where it goes, for a plugin that has no manifest to say so.
    pub spec: Option<SecretSpec>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SecretView {
    pub plugin: String,
    pub name: String,
    pub spec: SecretSpec,
    /// Absent until it is set.
    pub source: Option<SecretSource>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Secrets {
    pub secrets: Vec<SecretView>,
    /// Why the system's secret store can't be used. A secret then needs `env` or `file`.
    pub no_store: Option<Error>,
}

impl Registry {
    /// Those that it declares or was given. One that an update would send elsewhere counts as not set.
    pub fn secrets_of(&self, who: &PluginRef) -> BTreeMap<String, (&SecretSpec, Option<&Secret>)> {
        let Some((plugin, installation)) = self.installed_as(who).zip(self.installation(who)) else {
            return BTreeMap::new();
        };
        let set = &installation.secrets;
        match plugin.manifest() {
            Some(manifest) => manifest
                .secrets
                .iter()
                .map(|(name, spec)| (name.clone(), (spec, set.get(name).filter(|it| it.spec.goes_like(spec)))))
                .collect(),
            None => set.iter().map(|(name, secret)| (name.clone(), (&secret.spec, Some(secret)))).collect(),
        }
    }

    /// One whose value is not on this computer shows as not set. Blocks.
    pub fn secret_views(&self, who: &PluginRef, vault: &secrets::Vault) -> Vec<SecretView> {
        let view = |(name, (spec, secret)): (String, (&SecretSpec, Option<&Secret>))| SecretView {
            plugin: who.id.clone(),
            source: secret
                .map(|it| it.source.clone())
                .filter(|source| !vault.has_lost(&who.installation, &name, source)),
            name,
            spec: spec.clone(),
        };
        self.secrets_of(who).into_iter().map(view).collect()
    }
}

impl Engine {
    pub async fn secrets(&self) -> Result<Secrets> {
        let registry = self.registry();
        let vault = self.store.vault.clone();
        let secrets = blocking(move || {
            Ok(registry.plugins.iter().flat_map(|plugin| registry.secret_views(&plugin.who, &vault)).collect())
        })
        .await?;
        Ok(Secrets { secrets, no_store: store_trouble().await? })
    }

    /// Setting a secret also lets its plugin use it.
    pub async fn set_secret(
        self: &Arc<Self>,
        id: &str,
        name: String,
        NewSecret { value, env, file, spec }: NewSecret,
    ) -> Result<SecretView> {
        let who = self.registry().plugin(id)?.who.clone();
        let spec = self.spec_for(&who, &name, spec)?;
        let (owner, key, vault) = (who.installation.clone(), name.clone(), self.store.vault.clone());
        let if_readable = move |source: SecretSource| -> Result<SecretSource> {
            secrets::one_line(&vault.read(&owner, &key, &source)?)?;
            Ok(source)
        };
        let source = match (value, env, file) {
            (Some(value), None, None) => self.store_value(&who, &name, &spec, &value).await?,
            (None, Some(variable), None) => {
                blocking(move || if_readable(SecretSource::Env { variable: checked_variable(variable)? })).await?
            }
            (None, None, Some(path)) => {
                blocking(move || if_readable(SecretSource::File { path: real_path(&path)? })).await?
            }
            _ => return Err(Code::Invalid.because("Give just one of value, env and file.")),
        };
        let view =
            SecretView { plugin: who.id.clone(), name: name.clone(), spec: spec.clone(), source: Some(source.clone()) };
        self.replace_secret(who, name, Some(Secret { spec, source })).await.map(|_| view)
    }

    pub async fn remove_secret(self: &Arc<Self>, id: &str, name: String) -> Result<()> {
        let missing =
            Code::NotFound.because(format!("{} has no secret {} set.", text::line(id, 100), text::line(&name, 100)));
        let who = self.registry().plugin(id)?.who.clone();
        self.replace_secret(who, name, None).await?.map(drop).ok_or(missing.hint("List them with: calzone secret list"))
    }

    async fn store_value(
        self: &Arc<Self>,
        who: &PluginRef,
        name: &str,
        spec: &SecretSpec,
        value: &str,
    ) -> Result<SecretSource> {
        let value = secrets::one_line(value)?.to_owned();
        store_trouble().await?.map_or(Ok(()), Err)?;
        // The old one goes first, or for a moment the new value would go to its host.
        if self.registry().secrets_of(who).get(name).is_some_and(|(old, _)| !old.goes_like(spec)) {
            self.replace_secret(who.clone(), name.to_owned(), None).await?;
        }
        let (owner, key, vault) = (who.installation.clone(), name.to_owned(), self.store.vault.clone());
        blocking(move || vault.save(&owner, &key, &value)).await.map(|()| SecretSource::Store)
    }

    /// Gives the one that was there. Its value leaves the system's store unless the new one has taken its place.
    async fn replace_secret(
        self: &Arc<Self>,
        who: PluginRef,
        name: String,
        new: Option<Secret>,
    ) -> Result<Option<Secret>> {
        let (owner, key, is_stored) =
            (who.installation.clone(), name.clone(), new.as_ref().is_some_and(|it| it.source == SecretSource::Store));
        let old = self.change_permits(move |permits, _| {
            installation_mut(permits, &who)?;
            if new.is_none() {
                let foreign = format!("{}/{name}", who.id);
                permits.reach.values_mut().for_each(|reach| reach.secrets.retain(|it| *it != foreign));
            }
            let allowed = &mut permits.reach.entry(who.installation.clone()).or_default().secrets;
            let _ = if new.is_some() { allowed.insert(name.clone()) } else { allowed.remove(&name) };
            let secrets = &mut installation_mut(permits, &who)?.secrets;
            Ok(match new {
                Some(new) => secrets.insert(name, new),
                None => secrets.remove(&name),
            })
        });
        let old = old.await?;
        if !is_stored && old.as_ref().is_some_and(|old| old.source == SecretSource::Store) {
            let vault = self.store.vault.clone();
            blocking(move || vault.forget(&owner, &key, &SecretSource::Store)).await.map_err(left_in_store)?;
        }
        Ok(old)
    }

    fn spec_for(&self, who: &PluginRef, name: &str, given: Option<SecretSpec>) -> Result<SecretSpec> {
        let registry = self.registry();
        let (known, id) = (registry.secrets_of(who), &who.id);
        let has_manifest = registry.installed_as(who).is_none_or(|plugin| plugin.manifest().is_some());
        match (known.get(name), given) {
            (Some((spec, _)), None) => Ok((*spec).clone()),
            (Some(_), Some(_)) if has_manifest => Err(Code::Invalid
                .because(format!("The manifest of {id} says where that secret goes."))
                .hint("Give only its value.")),
            (None, _) if has_manifest => {
                let error = Code::NotFound
                    .because(format!("The manifest of {id} asks for no secret {}.", text::line(name, 100)));
                Err(error.hint("List them with: calzone secret list"))
            }
            (None, _) if known.len() >= limits::MANIFEST_ITEMS => {
                Err(Code::Limit.because(format!("{id} is at the limit of {} secrets.", limits::MANIFEST_ITEMS)))
            }
            (_, Some(spec)) => spec.check(name).map(|()| spec),
            (None, None) => Err(Code::Invalid
                .because(format!("{id} has no manifest to say where the secret goes."))
                .hint("Give its host, and a header, query or basic.")),
        }
    }
}

/// Why the system's secret store can't be used, if it can't.
pub async fn store_trouble() -> Result<Option<Error>> {
    blocking(|| Ok(secrets::store_trouble())).await
}

pub fn left_in_store(error: Error) -> Error {
    Code::Unavailable
        .because(format!("Calzone no longer uses the secret, but could not delete it. {}", error.message))
        .hint("Delete it there yourself, under “calzone”.")
}

pub fn checked_variable(variable: String) -> Result<String> {
    match (1..=200).contains(&variable.len()) && variable.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
        true => Ok(variable),
        false => Err(Code::Invalid
            .because("That is not the name of an environment variable.")
            .hint("Give its name, not its value.")),
    }
}

fn real_path(typed: &str) -> Result<String> {
    let real = std::fs::canonicalize(typed)
        .ok()
        .filter(|_| typed.starts_with('/'))
        .and_then(|it| it.into_os_string().into_string().ok());
    real.ok_or_else(|| {
        Code::Invalid.because("The secret's file does not exist on the server.").hint("Give its absolute path.")
    })
}
