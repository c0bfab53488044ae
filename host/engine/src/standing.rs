//! Who makes a call, and so what it may reach.

use std::sync::Arc;

use calzone_core::{CallId, Digest, PluginRef, Principal, Reach, ThreadId};
use calzone_sandbox::files::Tree;

use crate::Engine;
use crate::registry::Registry;
use crate::state::State;

/// A call's place in its run. It is fixed when the call is made, while its reach is worked out
/// afresh from the grants whenever it is needed.
#[derive(Clone)]
pub struct Caller {
    pub principal: Principal,
    /// The plugins that the call comes through, outermost first, each with its pinned component.
    chain: Vec<(PluginRef, Digest)>,
    /// How many programs it lies in.
    pub depth: usize,
    pub in_script: bool,
    /// A direct call has no thread in the inbox to wait in.
    pub can_wait: bool,
    thread: ThreadId,
}

impl Caller {
    pub fn at_top(thread: &ThreadId, principal: Principal, can_wait: bool) -> Self {
        Self { principal, chain: Vec::new(), depth: 0, in_script: false, can_wait, thread: thread.clone() }
    }

    pub fn of(thread: &ThreadId, state: &State, id: CallId) -> Option<Self> {
        let mut caller = Self::at_top(thread, Principal::User, state.listed);
        let run = state.run.as_ref()?;
        let programs: Vec<_> = run.ancestors(id).filter_map(|(_, call)| call.program.as_ref()).collect();
        for program in programs.into_iter().rev() {
            caller = caller.inside(program.pin.plugin.clone().map(|plugin| (plugin, program.pin.component)));
        }
        Some(Self { principal: run.calls.get(&id)?.principal.clone(), ..caller })
    }

    /// The caller of what a plugin's tool or skill does, or without one, of what a script does.
    pub fn inside(&self, plugin: Option<(PluginRef, Digest)>) -> Self {
        let mut inner = Self { depth: self.depth + 1, in_script: plugin.is_none(), ..self.clone() };
        if let Some((plugin, component)) = plugin {
            inner.principal = Principal::Plugin(plugin.id.clone());
            inner.chain.push((plugin, component));
        }
        inner
    }

    /// The plugin whose call this is.
    pub fn plugin(&self) -> Option<&(PluginRef, Digest)> {
        self.chain.last()
    }

    pub fn is_program(&self) -> bool {
        self.depth > 0
    }

    /// The user's own call with no thread around it, which needs no approval.
    pub fn is_direct(&self) -> bool {
        !self.can_wait && !self.is_program()
    }

    /// What the principal was granted, within the ceiling. The ceiling passes unchanged through
    /// the main agent and bundled plugins. Below an installed plugin it is that plugin's reach.
    pub fn reach(&self, registry: &Registry) -> Reach {
        let (mut reach, mut ceiling) = (registry.main_reach(), None);
        for (plugin, _) in &self.chain {
            let granted = registry.reach_of(plugin);
            reach = ceiling.as_ref().map_or_else(|| granted.clone(), |ceiling| granted.within(ceiling));
            if !plugin.is_bundled() {
                ceiling = Some(reach.clone());
            }
        }
        reach
    }

    /// Direct calls share one scratch space, so that one can read what another wrote. An installed
    /// plugin has its own, and another for each way in which other plugins call it, so that what it
    /// saved there with its full reach can't be read under a lower ceiling.
    pub fn scratch(&self) -> String {
        let thread = if self.can_wait { &self.thread.0 } else { "direct" };
        let installed = self.chain.iter().filter(|(plugin, _)| !plugin.is_bundled());
        let mut owners: Vec<&str> = installed.map(|(plugin, _)| &*plugin.installation.0).collect();
        owners.dedup();
        format!("{thread}/{}", if owners.is_empty() { "main".to_owned() } else { owners.join("-") })
    }

    /// How a card names the caller.
    pub fn name(&self) -> String {
        match (&self.principal, self.in_script) {
            (Principal::Plugin(id), false) => format!("The plugin {id}"),
            (Principal::Plugin(id), true) => format!("A script of the plugin {id}"),
            (_, false) => "The agent".to_owned(),
            (_, true) => "The agent's script".to_owned(),
        }
    }
}

impl Engine {
    /// The files as `caller` may see them at this moment.
    pub(crate) fn tree(&self, caller: &Caller, read_only: bool) -> Arc<Tree> {
        let registry = self.registry();
        Arc::new(Tree {
            disk: self.disk.clone(),
            reach: caller.reach(&registry),
            scratch: caller.scratch(),
            read_only,
            granted: registry.permits.grants.iter().map(|grant| grant.folder.path.clone()).collect(),
        })
    }
}
