//! Who makes a call, and so what it may reach.

use std::sync::Arc;

use calzone_core::{CallId, Digest, Loan, Mode, Pin, PluginRef, Principal, Reach, ThreadId};
use calzone_sandbox::files::Tree;

use crate::Engine;
use crate::registry::Registry;
use crate::state::{Loans, State};

/// A call's place in its run. It is fixed when the call is made, while its reach is worked out
/// afresh from the grants whenever it is needed.
#[derive(Clone)]
pub struct Caller {
    pub principal: Principal,
    /// The plugins that the call comes through, outermost first.
    pub chain: Vec<Link>,
    /// How many programs it lies in.
    pub depth: usize,
    pub in_script: bool,
    /// A direct call has no thread in the inbox to wait in.
    pub can_wait: bool,
    thread: ThreadId,
    loans: Loans,
}

#[derive(Clone)]
pub struct Link {
    pub who: PluginRef,
    /// As it is pinned.
    pub component: Digest,
    /// The skill that runs here, or that called this tool of its own plugin.
    pub skill: Option<String>,
}

impl Link {
    /// Absent for a script.
    pub fn of(pin: &Pin) -> Option<Self> {
        pin.plugin.clone().map(|who| Self { who, component: pin.component, skill: pin.skill.clone() })
    }
}

impl Caller {
    pub fn at_top(thread: &ThreadId, state: &State, principal: Principal) -> Self {
        let (thread, loans) = (thread.clone(), state.access.loans.clone());
        Self { principal, chain: Vec::new(), depth: 0, in_script: false, can_wait: state.listed, thread, loans }
    }

    pub fn of(thread: &ThreadId, state: &State, id: CallId) -> Option<Self> {
        let mut caller = Self::at_top(thread, state, Principal::User);
        let run = state.run.as_ref()?;
        let programs: Vec<_> = run.ancestors(id).filter_map(|(_, call)| call.program.as_ref()).collect();
        for program in programs.into_iter().rev() {
            caller = caller.inside(Link::of(&program.pin));
        }
        Some(Self { principal: run.calls.get(&id)?.principal.clone(), ..caller })
    }

    /// The caller of what a plugin's tool or skill does, or without one, of what a script does.
    pub fn inside(&self, link: Option<Link>) -> Self {
        let mut inner = Self { depth: self.depth + 1, in_script: link.is_none(), ..self.clone() };
        if let Some(mut link) = link {
            link.skill = link.skill.or_else(|| self.plugin().filter(|outer| outer.who == link.who)?.skill.clone());
            inner.principal = Principal::Plugin(link.who.id.clone());
            inner.chain.push(link);
        }
        inner
    }

    /// The plugin whose call this is.
    pub fn plugin(&self) -> Option<&Link> {
        self.chain.last()
    }

    /// Whose reach decides: that of the nearest installed plugin, since a bundled one only passes it on.
    pub fn holder(&self) -> Option<&PluginRef> {
        self.chain.iter().rfind(|link| !link.who.is_bundled()).or(self.plugin()).map(|link| &link.who)
    }

    /// The plugins that must each have been granted a host or a secret: the caller, and every ceiling.
    pub fn bounds(&self) -> impl Iterator<Item = &PluginRef> {
        let ceilings = self.chain.iter().rev().skip(1).rev().filter(|link| !link.who.is_bundled());
        ceilings.chain(self.plugin()).map(|link| &link.who)
    }

    pub fn skills(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.chain.iter().filter_map(|link| link.skill.as_deref())
    }

    /// How the user set the switch for this caller's calls to a plugin's tool or skill.
    pub fn mode(&self, tool: &str, registry: &Registry) -> Option<Mode> {
        registry.mode(tool, self.skills())
    }

    pub fn loans(&self) -> Vec<Loan> {
        self.loans.read().clone()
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
        let loans = self.loans.read();
        let (mut reach, mut ceiling) = (registry.main_reach(&loans), None);
        for Link { who, skill, .. } in &self.chain {
            let granted = registry.reach_of(who, skill.as_deref(), &loans);
            reach = ceiling.as_ref().map_or_else(|| granted.clone(), |ceiling| granted.within(ceiling));
            if !who.is_bundled() {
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
        let installed = self.chain.iter().filter(|link| !link.who.is_bundled());
        let mut owners: Vec<&str> = installed.map(|link| &*link.who.installation.0).collect();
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
    /// The files as `caller` may see them at this moment, with nobody to witness.
    pub(crate) fn tree(&self, caller: &Caller, read_only: bool) -> Tree {
        let registry = self.registry();
        let reach = caller.reach(&registry);
        let grants = registry.permits.grants.iter().map(|grant| &grant.folder);
        Tree {
            disk: self.disk.clone(),
            granted: grants.chain(&reach.folders).map(|folder| folder.path.clone()).collect(),
            reach,
            scratch: caller.scratch(),
            read_only,
            patterns: Arc::clone(&registry.patterns),
            plugin: caller.holder().filter(|who| !who.is_bundled()).map(|who| who.id.clone()),
            witness: None,
            lent: None,
        }
    }
}
