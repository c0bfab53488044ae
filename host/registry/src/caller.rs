//! Who makes a call, and so what it may reach.

use std::sync::Arc;

use calzone_core::manifest::CLIENT;
use calzone_core::{
    Ceiling, Digest, FolderAccess, Mode, Pin, PluginRef, Principal, Reach, Result, ThreadGrant, ThreadId, ThreadLimits,
    err,
};
use jiff::tz::TimeZone;

use crate::plugin::has_agent_access;
use crate::skill::Specialist;
use crate::snapshot::Registry;

/// What the user has granted to one thread. It is shared with the calls that are under way, so that revoking a grant
/// closes on them at once.
pub type ThreadGrants = Arc<parking_lot::RwLock<Vec<ThreadGrant>>>;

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
    pub thread_limits: Option<Arc<ThreadLimits>>,
    pub thread: ThreadId,
    pub thread_grants: ThreadGrants,
    /// The names and blobs of what lies in `/attachments`.
    pub attachments: Arc<Vec<(String, Digest)>>,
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
pub fn time_zone_of(limits: Option<&ThreadLimits>) -> TimeZone {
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
    /// A caller at the top of a thread that has no limits, grants or attachments, and no row in the inbox.
    pub fn new(thread: ThreadId, principal: Principal) -> Self {
        Self {
            is_clients: principal == Principal::Client,
            principal,
            chain: Vec::new(),
            depth: 0,
            in_script: false,
            can_wait: false,
            thread_limits: None,
            thread,
            thread_grants: Arc::default(),
            attachments: Arc::default(),
        }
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
            let gone = || err!(Unavailable, "The skill {id} was removed or replaced while it ran.");
            link.specialist(registry).ok_or_else(gone)?.is_whole()?;
            if registry.mode(id, std::iter::empty()) == Some(Mode::Off) {
                return Err(err!(Denied, "The skill {id} was switched off while it ran."));
            }
        }
        Ok(self.specialist(registry))
    }

    /// Whose reach decides: that of the nearest installed plugin, since a bundled one only passes it on.
    pub fn holder(&self) -> Option<&PluginRef> {
        self.chain.iter().rfind(|link| !has_agent_access(&link.who)).or(self.plugin()).map(|link| &link.who)
    }

    /// The plugins that must each have been granted a host or a secret: the caller, and every ceiling.
    pub fn bounds(&self) -> impl Iterator<Item = &PluginRef> {
        let ceilings = self.chain.iter().rev().skip(1).rev().filter(|link| !has_agent_access(&link.who));
        ceilings.chain(self.plugin()).map(|link| &link.who)
    }

    pub fn skills(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.is_clients.then_some(CLIENT).into_iter().chain(self.chain.iter().filter_map(|link| link.skill.as_deref()))
    }

    /// How the user set the switch for this caller's calls to a plugin's tool or skill.
    pub fn mode(&self, tool: &str, registry: &Registry) -> Option<Mode> {
        registry.mode(tool, self.skills())
    }

    pub fn thread_grants(&self) -> Vec<ThreadGrant> {
        self.thread_grants.read().clone()
    }

    /// The model that the nearest specialist names, if any does.
    pub fn named_model(&self, registry: &Registry) -> Option<String> {
        self.chain.iter().rev().find_map(|link| link.specialist(registry)?.file().ok()?.form.model.clone())
    }

    /// Whether this is the plugin's own call. Its own code adds nothing to its access, so it may always call that.
    pub fn is_plugin(&self, who: &PluginRef) -> bool {
        self.plugin().is_some_and(|link| link.who == *who)
    }

    /// Whether it may have some of a server's tools, which are not known before that has connected.
    pub fn may_use_server(&self, id: &str, registry: &Registry) -> bool {
        let is_named = match self.specialist(registry) {
            Some(specialist) => specialist.depends_on().contains(&id),
            None => self.principal != Principal::Agent,
        };
        is_named && registry.server(id).is_some() && self.reach(registry).tools.has_any_of(&format!("{id}__"))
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
        self.thread_limits.as_ref()?.reach.as_ref()
    }

    pub fn time_zone(&self) -> TimeZone {
        time_zone_of(self.thread_limits.as_deref())
    }

    /// Without what was lent to this thread.
    pub fn lasting_reach(&self, registry: &Registry) -> Reach {
        Self { thread_grants: ThreadGrants::default(), ..self.clone() }.reach(registry)
    }

    /// What the principal was granted, within the ceiling. The ceiling is at first an automation's, if any, and
    /// passes unchanged through the main agent and bundled plugins. Below an installed plugin, or a specialist
    /// that declares fewer folders, it is the reach of that.
    pub fn reach(&self, registry: &Registry) -> Reach {
        let thread_grants = self.thread_grants.read();
        let base = if self.is_clients { registry.reach_by_name(CLIENT) } else { registry.main_reach(&thread_grants) };
        // What was lent to a plugin lifts the limit only for what runs in it.
        let is_ours = |thread_grant: &&ThreadGrant| {
            thread_grant.to.as_ref().is_none_or(|to| self.chain.iter().any(|link| link.who == *to))
        };
        let mut ceiling = self.limit().map(|it| registry.reach_of_ceiling(it, thread_grants.iter().filter(is_ours)));
        let mut reach = ceiling.as_ref().map_or_else(|| base.clone(), |ceiling| base.within(ceiling));
        for link in &self.chain {
            let specialist = link.specialist(registry);
            let granted = match (link.component, specialist) {
                (Some(_), _) if self.is_clients && has_agent_access(&link.who) => base.clone(),
                (Some(_), _) => registry.reach_of(&link.who, link.skill.as_deref(), &thread_grants),
                (None, Some(specialist)) => registry.reach_of_specialist(specialist, &thread_grants),
                (None, None) => Reach::nothing(),
            };
            reach = ceiling.as_ref().map_or_else(|| granted.clone(), |ceiling| granted.within(ceiling));
            // A skill that declares less must not get the rest through a bundled tool.
            if !has_agent_access(&link.who)
                || specialist.is_some_and(|it| it.file().is_ok_and(|it| it.folder_access() != FolderAccess::All))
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
        let installed = self.chain.iter().filter(|link| !has_agent_access(&link.who));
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
