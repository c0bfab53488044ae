//! Where the providers' keys and the imported variables are kept.

use calzone_core::{InstallationId, Result, SecretSource};
use calzone_models::Keys;
use calzone_store::secrets::Vault;

pub struct StoredKeys(pub Vault);

pub fn provider_owner(provider: &str) -> InstallationId {
    InstallationId(format!("provider:{provider}"))
}

impl Keys for StoredKeys {
    fn of_provider(&self, provider: &str, key: &str, source: &SecretSource) -> Result<String> {
        self.0.read(&provider_owner(provider), key, source)
    }

    fn imported(&self, variable: &str, source: &SecretSource) -> Result<String> {
        self.0.read(&shared_owner(), variable, source)
    }
}

/// Returns the owner, in the secret store, of the variables that all of the user's own configs may name.
pub fn shared_owner() -> InstallationId {
    InstallationId("variables".into())
}
