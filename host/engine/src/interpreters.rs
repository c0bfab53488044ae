//! The JavaScript interpreters that a run keeps between its scripts.

use std::collections::HashMap;

use calzone_core::{CallId, Opaque};
use calzone_sandbox::guest::Interpreter;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

/// The idle interpreters of a run, by the skill that owns each. The agent's is under `None`.
#[derive(Default)]
pub struct Interpreters(Mutex<HashMap<Option<CallId>, Idle>>);

struct Idle {
    last_script: CallId,
    instance: Opaque<Mutex<Option<Interpreter>>>,
    _eviction: AbortOnDropHandle<()>,
}

impl Interpreters {
    pub fn keep(&self, owner: Option<CallId>, last_script: CallId, instance: Interpreter) {
        let in_the_way = instance.is_in_the_way();
        let instance = Opaque::from(Mutex::new(Some(instance)));
        let held = instance.clone();
        let eviction = tokio::spawn(async move {
            in_the_way.await;
            held.lock().take();
        });
        self.0.lock().insert(owner, Idle { last_script, instance, _eviction: AbortOnDropHandle::new(eviction) });
    }

    pub fn take(&self, owner: Option<CallId>, last_script: Option<&CallId>) -> Option<Interpreter> {
        let idle = self.0.lock().remove(&owner).filter(|idle| Some(&idle.last_script) == last_script)?;
        idle.instance.lock().take()
    }

    pub fn forget(&self, owner: CallId) {
        self.0.lock().remove(&Some(owner));
    }
}
