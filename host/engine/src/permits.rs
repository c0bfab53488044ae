//! Changing what the user has granted, installed and ruled. Nothing else widens reach, but for a loan.

use std::sync::Arc;

use calzone_core::{Code, Error, Result, Rules};
use calzone_sandbox::blocking;
use calzone_store::Permits;

use crate::Engine;
use crate::registry::Registry;
use crate::shelves::Shelves;

const LONGEST_EXPIRY: u32 = 366 * 24 * 3600;

impl Engine {
    /// It takes in the skills and configs as they are on the disk, too.
    ///
    /// In a task of its own, so that the disk and the registry agree even if the client goes away.
    pub(crate) async fn change_permits<T: Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Permits, &Registry) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.clone();
        let task = tokio::spawn(async move {
            let _turn = engine.changing_permits.lock().await;
            let registry = engine.registry();
            let mut permits = registry.permits.clone();
            let value = change(&mut permits, &registry)?;
            // A later grant under the name of a revoked one must not fall to whoever had that.
            for reach in permits.reach.values_mut() {
                reach.folders.retain(|name, _| permits.grants.iter().any(|grant| grant.folder.name == *name));
                reach.slots.retain(|_, grant| reach.folders.contains_key(grant));
            }
            for terms in permits.servers.values_mut() {
                terms.folders.retain(|name, _| permits.grants.iter().any(|grant| grant.folder.name == *name));
            }
            let (reader, old) = (engine.clone(), registry.clone());
            let next = Arc::new(
                blocking(move || {
                    let shelves =
                        Shelves::read(&reader.home, &reader.cache, &reader.store.blobs, &permits, Some(&old.shelves));
                    Registry::new(permits, shelves, Some(&old))
                })
                .await?,
            );
            if next.permits != registry.permits {
                engine.store.set_permits(next.permits.clone()).await?;
            }
            let models = crate::models_for(&next, &engine.store, Some(&engine.models()));
            (*engine.registry.write(), *engine.models.write()) = (next.clone(), models);
            engine.tend_servers(&registry.servers, &next).await;
            // Whoever heard of the write may have looked before the swap.
            engine.store.announce();
            blocking(move || {
                next.shelves.tidy();
                Ok(())
            })
            .await?;
            Ok(value)
        });
        task.await.map_err(Error::internal)?
    }

    pub fn rules(&self) -> Rules {
        self.registry().rules.clone()
    }

    /// Without any, the defaults hold again.
    pub async fn set_rules(self: &Arc<Self>, rules: Option<Rules>) -> Result<()> {
        if rules
            .as_ref()
            .and_then(|it| it.expiry_seconds)
            .is_some_and(|seconds| !(1..=LONGEST_EXPIRY).contains(&seconds))
        {
            return Err(Code::Invalid
                .because("An expiry is from 1 second to 366 days.")
                .hint("Leave it out for none."));
        }
        self.change_permits(move |permits, _| {
            permits.rules = rules;
            Ok(())
        })
        .await
    }
}
