//! Writes down, for one call, what reach it used and what it was denied.

use std::sync::Arc;

use calzone_core::{CallId, Code, Error, Event, Need, PluginRef, Result};
use calzone_sandbox::files::Tree;

use super::Passage;
use crate::driver::Drive;
use crate::registry::plugin_of;
use crate::standing::Caller;
use crate::tools::{MODEL, is_builtin};

#[derive(Clone)]
pub struct Witness {
    pub drive: Arc<Drive>,
    pub call: CallId,
    /// Shared by its clones. A guest is told no more than that it was denied.
    pub last_denial: Arc<parking_lot::Mutex<Option<Need>>>,
}

impl Witness {
    /// The entry comes before the call's result, so nobody is told of a file before the thread knows that it was read.
    pub fn note(&self, holder: Option<&PluginRef>, need: Need, denied: bool) {
        if denied {
            *self.last_denial.lock() = Some(need.clone());
        }
        if self.drive.thread.read(|state| state.access.is_news(holder, &need, denied)) {
            self.drive.write(|pen| {
                if pen.access.is_news(holder, &need, denied) {
                    pen.put_for(self.call, Event::Reached { call: self.call, holder: holder.cloned(), need, denied });
                }
            });
        }
    }

    pub fn tree(&self, caller: &Caller, read_only: bool) -> Tree {
        let (witness, holder) = (self.clone(), caller.holder().cloned());
        let witness = move |need, denied| witness.note(holder.as_ref(), need, denied);
        Tree { witness: Some(Arc::new(witness)), ..self.drive.engine.tree(caller, read_only) }
    }

    /// Gives whether the call is still open, once the entry is on disk.
    pub async fn record(&self, event: Event) -> Result<bool> {
        let is_open = self.drive.write(|pen| pen.put_for(self.call, event)) == Some(true);
        self.drive.thread.synced().await.map(|()| is_open)
    }
}

impl Passage {
    /// For the caller's own use of a tool, a skill or the model.
    pub fn note(&self, need: Need, denied: bool) {
        self.witness().note(self.caller.holder(), need, denied);
    }

    pub(super) fn note_refused_tool(&self, error: &Error) {
        let registry = self.engine().registry();
        // No grant gives a skill a tool that it doesn't declare, or the agent a server's.
        let is_past_help = self.caller.specialist(&registry).is_some_and(|it| !it.declares(&self.call.tool))
            || (self.caller.holder().is_none_or(PluginRef::is_bundled)
                && registry.server(plugin_of(&self.call.tool)).is_some());
        match &*self.call.tool {
            _ if error.code != Code::Denied || is_past_help => {}
            MODEL if self.caller.is_program() => self.note(Need::Model, true),
            name if !is_builtin(name) => self.note(Need::Tool { name: name.to_owned() }, true),
            _ => {}
        }
    }
}
