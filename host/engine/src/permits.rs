//! Changing what the user has granted, installed and ruled. Nothing else widens reach, but for a loan.

use std::sync::Arc;

use calzone_core::{Calls, Code, Error, Mode, Result, Rules, Switch};
use calzone_store::Permits;

use crate::Engine;
use crate::registry::Registry;

const LONGEST_EXPIRY: u32 = 366 * 24 * 3600;

impl Engine {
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
            let next = Registry::new(permits, Some(&registry))?;
            engine.store.set_permits(next.permits.clone()).await?;
            *engine.registry.write() = Arc::new(next);
            // Whoever heard of the write may have looked before the swap.
            engine.store.announce();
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

    /// Without a `mode`, the plugin's own rules hold again.
    pub async fn set_switch(self: &Arc<Self>, calls: Calls, mode: Option<Mode>) -> Result<()> {
        self.change_permits(move |permits, registry| {
            if mode.is_some() {
                registry.skill(&calls.tool).map(drop).or_else(|_| registry.tool(&calls.tool).map(drop))?;
                calls.within.iter().try_for_each(|skill| registry.skill(skill).map(drop))?;
            }
            permits.switches.retain(|switch| switch.calls != calls);
            permits.switches.extend(mode.map(|mode| Switch { calls, mode }));
            Ok(())
        })
        .await
    }
}
