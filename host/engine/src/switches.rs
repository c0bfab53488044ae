//! The user's switches: allow, ask or off, for a skill or a tool.

use std::collections::BTreeSet;
use std::sync::Arc;

use calzone_core::manifest::{CLIENT, key_matches};
use calzone_core::{Calls, Digest, Mode, Result, Switch};

use crate::Engine;
use crate::registry::{Registry, plugin_of};

impl Registry {
    pub fn mode<'a>(&self, tool: &str, skills: impl Iterator<Item = &'a str>) -> Option<Mode> {
        self.switch_for(tool, skills).map(|it| it.mode)
    }

    /// The strictest switch of the skills that a call lies in, or else the general one.
    pub fn switch_for<'a>(&self, tool: &str, skills: impl Iterator<Item = &'a str>) -> Option<&Switch> {
        let of_skills = skills.filter_map(|skill| self.switch_within(tool, Some(skill)));
        of_skills.max_by_key(|it| it.mode).or_else(|| self.switch_within(tool, None))
    }

    /// Without a skill, the general one. A tool's own comes before its server's.
    pub fn switch_within(&self, tool: &str, skill: Option<&str>) -> Option<&Switch> {
        // A skill that has had to give up its id stays under the switches that hold it back.
        let plain = self.specialists.get(tool).map(|it| it.plain_id());
        let is_about_it = |it: &Switch| {
            key_matches(&it.calls.tool, tool) || (it.mode != Mode::Allow && plain == Some(&it.calls.tool))
        };
        let about_it = self.permits.switches.iter().filter(|it| is_about_it(it) && it.calls.within.as_deref() == skill);
        about_it.filter(|it| self.holds(it)).max_by_key(|it| it.calls.tool == tool)
    }

    pub fn holds(&self, switch: &Switch) -> bool {
        switch.mode != Mode::Allow || switch.owners.is_none_or(|owners| owners == self.owners(&switch.calls))
    }

    /// A skill may be named like a tool, so both count.
    fn owners(&self, calls: &Calls) -> Digest {
        let of = |name: &String| {
            let specialist =
                self.specialists.get(name).into_iter().flat_map(|it| [Some(&it.owner), it.server.as_ref()]);
            let server = self.server(plugin_of(name)).filter(|_| name.contains("__")).map(|it| &it.who);
            let all = specialist.chain([server, self.plugin(plugin_of(name)).ok().map(|it| &it.who)]);
            all.flatten().map(|who| format!("{} ", who.installation)).collect::<String>()
        };
        Digest::of([Some(&calls.tool), calls.within.as_ref()].into_iter().flatten().map(of).collect::<String>())
    }

    /// What a card about this skill or tool would name as its callee now.
    pub fn digests_of(&self, name: &str) -> impl Iterator<Item = Digest> {
        let served = self.server(plugin_of(name)).and_then(|server| Some(server.digest_of(&server.tool(name)?)));
        [
            self.skill(name).ok().map(|it| it.digest()),
            served,
            self.plugin(plugin_of(name)).ok().map(|it| it.component()),
        ]
        .into_iter()
        .flatten()
    }

    /// Whether this is a tool of a server, or `<server>__*`. While the server is down, any name may be.
    pub fn is_served(&self, name: &str) -> bool {
        let server = self.server(plugin_of(name)).filter(|_| name.contains("__") && name.len() <= 200);
        server
            .is_some_and(|it| it.live.offer().is_none() || it.tools().iter().any(|tool| key_matches(name, &tool.name)))
    }
}

impl Engine {
    /// Without a `mode`, its own rules hold again. With `folders`, it allows only there and where it did before.
    pub async fn set_switch(
        self: &Arc<Self>,
        calls: Calls,
        mode: Option<Mode>,
        mut folders: Option<BTreeSet<String>>,
    ) -> Result<()> {
        self.look_at_disk().await;
        self.change_permits(move |permits, registry| {
            let is_skill =
                |id: &str| if registry.specialists.contains_key(id) { Ok(()) } else { registry.skill(id).map(drop) };
            if mode.is_some() && !registry.is_served(&calls.tool) {
                is_skill(&calls.tool).or_else(|_| registry.tool(&calls.tool).map(drop))?;
            }
            calls.within.iter().filter(|it| mode.is_some() && *it != CLIENT).try_for_each(|skill| is_skill(skill))?;
            let owners = Some(registry.owners(&calls)).filter(|_| mode == Some(Mode::Allow));
            let before = permits.switches.iter().find(|it| it.calls == calls && it.owners == owners);
            folders.iter_mut().for_each(|it| it.extend(before.and_then(|old| old.folders.clone()).unwrap_or_default()));
            permits.switches.retain(|switch| switch.calls != calls);
            permits.switches.extend(mode.map(|mode| Switch { calls, mode, owners, folders }));
            Ok(())
        })
        .await
    }
}
