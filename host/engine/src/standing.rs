//! Who makes a call, and so what it may reach.

use std::sync::Arc;

use calzone_core::manifest::CLIENT;
use calzone_core::{
    CallId, Ceiling, Code, Confines, Digest, Loan, Mode, Pin, PluginRef, Principal, Reach, Result, Sight, ThreadId,
};
use calzone_sandbox::files::Tree;
use jiff::tz::TimeZone;

use crate::Engine;
use crate::registry::Registry;
use crate::skills::Specialist;
use crate::state::{Loans, State};

/// A call's place in its run. It is fixed when the call is made, while its reach is worked out
/// afresh from the grants whenever it is needed.
#[derive(Clone)]
pub struct Caller {
    pub principal: Principal,
    /// The plugins and specialists that the call comes through, outermost first.
    pub chain: Vec<Link>,
    /// How many programs it lies in.
    pub depth: usize,
    pub in_script: bool,
    /// A direct call has no thread in the inbox to wait in.
    pub can_wait: bool,
    /// It began with a client of `calzone mcp serve`, and not with the user or the agent.
    pub is_clients: bool,
    /// Present in a thread that an automation started.
    pub confines: Option<Arc<Confines>>,
    thread: ThreadId,
    loans: Loans,
    attachments: Arc<Vec<(String, Digest)>>,
}

#[derive(Clone)]
pub struct Link {
    pub who: PluginRef,
    /// As it is pinned. Absent for a specialist.
    pub component: Option<Digest>,
    /// The skill that runs here, or that called this tool of its own plugin.
    pub skill: Option<String>,
}

/// That of a thread's schedule, or else the server's.
pub fn time_zone_of(limits: Option<&Confines>) -> TimeZone {
    limits.and_then(|it| TimeZone::get(it.time_zone.as_ref()?).ok()).unwrap_or_else(TimeZone::system)
}

impl Link {
    /// Absent for a script.
    pub fn of(pin: &Pin) -> Option<Self> {
        pin.plugin.clone().map(|who| Self { who, component: Some(pin.component), skill: pin.skill.clone() })
    }

    /// As its file is now. Absent too if that is gone, or another's skill has taken its id.
    pub fn specialist<'a>(&self, registry: &'a Registry) -> Option<&'a Arc<Specialist>> {
        registry
            .specialists
            .get(self.skill.as_ref().filter(|_| self.component.is_none())?)
            .filter(|it| it.owner == self.who)
    }
}

impl Caller {
    pub fn at_top(thread: &ThreadId, state: &State, principal: Principal) -> Self {
        let (thread, loans) = (thread.clone(), state.access.loans.clone());
        Self {
            is_clients: principal == Principal::Client,
            principal,
            chain: Vec::new(),
            depth: 0,
            in_script: false,
            can_wait: state.listed,
            confines: state.confines.clone(),
            thread,
            loans,
            attachments: state.access.attached_files.clone(),
        }
    }

    pub fn of(thread: &ThreadId, state: &State, id: CallId) -> Option<Self> {
        let run = state.run.as_ref()?;
        let (principal, around) = (&run.calls.get(&id)?.principal, run.ancestors(id).collect::<Vec<_>>());
        let mut caller =
            Self::at_top(thread, state, around.last().map_or(principal, |(_, call)| &call.principal).clone());
        for (_, call) in around.into_iter().rev() {
            caller = caller.inside(call.specialist.clone().or_else(|| Link::of(&call.program.as_ref()?.pin)));
        }
        Some(Self { principal: principal.clone(), ..caller })
    }

    /// The caller of what a plugin's tool or skill does, or without one, of what a script does.
    pub fn inside(&self, link: Option<Link>) -> Self {
        let mut inner = Self { depth: self.depth + 1, in_script: link.is_none(), ..self.clone() };
        if let Some(mut link) = link {
            link.skill = link.skill.or_else(|| self.plugin().filter(|outer| outer.who == link.who)?.skill.clone());
            inner.principal = match link.skill.clone().filter(|_| link.component.is_none()) {
                Some(skill) => Principal::Skill(skill),
                None => Principal::Plugin(link.who.id.clone()),
            };
            inner.chain.push(link);
        }
        inner
    }

    /// The plugin whose call this is.
    pub fn plugin(&self) -> Option<&Link> {
        self.chain.last().filter(|link| link.component.is_some())
    }

    /// The specialist whose call this is, or whose script's.
    pub fn specialist<'a>(&self, registry: &'a Registry) -> Option<&'a Arc<Specialist>> {
        self.chain.last()?.specialist(registry)
    }

    /// Fails if a specialist on the way has lost its file, since nobody then knows its rules. Gives the innermost.
    pub fn check<'a>(&self, registry: &'a Registry) -> Result<Option<&'a Arc<Specialist>>> {
        for link in self.chain.iter().filter(|link| link.component.is_none()) {
            let id = link.skill.as_deref().unwrap_or_default();
            let gone = || Code::Unavailable.because(format!("The skill {id} was removed or replaced while it ran."));
            link.specialist(registry).ok_or_else(gone)?.is_whole()?;
            if registry.mode(id, std::iter::empty()) == Some(Mode::Off) {
                return Err(Code::Denied.because(format!("The skill {id} was switched off while it ran.")));
            }
        }
        Ok(self.specialist(registry))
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
        self.is_clients.then_some(CLIENT).into_iter().chain(self.chain.iter().filter_map(|link| link.skill.as_deref()))
    }

    /// How the user set the switch for this caller's calls to a plugin's tool or skill.
    pub fn mode(&self, tool: &str, registry: &Registry) -> Option<Mode> {
        registry.mode(tool, self.skills())
    }

    pub fn loans(&self) -> Vec<Loan> {
        self.loans.read().clone()
    }

    /// A guest, as against a model or a person.
    pub fn is_program(&self) -> bool {
        self.in_script || self.plugin().is_some()
    }

    /// The user's own call with no thread around it, which needs no approval.
    pub fn is_direct(&self) -> bool {
        !self.can_wait && self.depth == 0 && !self.is_clients
    }

    /// Its automation's, if that has one.
    pub fn limit(&self) -> Option<&Ceiling> {
        self.confines.as_ref()?.reach.as_ref()
    }

    pub fn time_zone(&self) -> TimeZone {
        time_zone_of(self.confines.as_deref())
    }

    /// Without what was lent to this thread.
    pub fn lasting_reach(&self, registry: &Registry) -> Reach {
        Self { loans: Loans::default(), ..self.clone() }.reach(registry)
    }

    /// What the principal was granted, within the ceiling. The ceiling is at first an automation's, if any, and
    /// passes unchanged through the main agent and bundled plugins. Below an installed plugin, or a specialist
    /// that declares fewer folders, it is the reach of that.
    pub fn reach(&self, registry: &Registry) -> Reach {
        let loans = self.loans.read();
        let base = if self.is_clients { registry.reach_by_name(CLIENT) } else { registry.main_reach(&loans) };
        // What was lent to a plugin lifts the limit only for what runs in it.
        let is_ours = |loan: &&Loan| loan.to.as_ref().is_none_or(|to| self.chain.iter().any(|link| link.who == *to));
        let mut ceiling = self.limit().map(|it| registry.reach_of_ceiling(it, loans.iter().filter(is_ours)));
        let mut reach = ceiling.as_ref().map_or_else(|| base.clone(), |ceiling| base.within(ceiling));
        for link in &self.chain {
            let specialist = link.specialist(registry);
            let granted = match (link.component, specialist) {
                (Some(_), _) if self.is_clients && link.who.is_bundled() => base.clone(),
                (Some(_), _) => registry.reach_of(&link.who, link.skill.as_deref(), &loans),
                (None, Some(specialist)) => registry.reach_of_specialist(specialist, &loans),
                (None, None) => Reach::nothing(),
            };
            reach = ceiling.as_ref().map_or_else(|| granted.clone(), |ceiling| granted.within(ceiling));
            // A skill that declares less must not get the rest through a bundled tool.
            if !link.who.is_bundled() || specialist.is_some_and(|it| it.file().is_ok_and(|it| it.sight() != Sight::All))
            {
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
        format!(
            "{thread}/{}",
            if owners.is_empty() { if self.is_clients { CLIENT } else { "main" }.to_owned() } else { owners.join("-") }
        )
    }

    /// How a card names the caller.
    pub fn name(&self) -> String {
        match (&self.principal, self.in_script) {
            (Principal::Plugin(id), false) => format!("The plugin {id}"),
            (Principal::Plugin(id), true) => format!("A script of the plugin {id}"),
            (Principal::Skill(id), false) => format!("The skill {id}"),
            (Principal::Skill(id), true) => format!("A script of the skill {id}"),
            (Principal::Client, _) => "An MCP client".to_owned(),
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
            attachments: caller.attachments.clone(),
            skills: caller.specialist(&registry).map(|it| it.folders()).unwrap_or_default(),
        }
    }
}
