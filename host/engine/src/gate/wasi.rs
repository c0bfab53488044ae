//! A plugin's tool at the gate. It can't pause, so it is approved once, before it starts.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::{
    Access, Approval, ApprovalKind, Change, Code, Error, Event, Expected, Files, Keeper, Need, Outcome, Place,
    PluginRef, Reach, Result, WasiToolSpec, limits, rest_of, schema, texts_in,
};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{Tree, normalise};
use calzone_sandbox::guest::{ToolHost, ToolReach};
use serde_json::Value;

use super::asking::Network;
use super::egress::{Course, Requests};
use super::privacy::{Privacy, RequestFilter};
use super::witness::Witness;
use super::{Asking, Passage, Passed};
use crate::registry::Plugin;
use crate::standing::{Caller, Link};

impl Passage {
    pub(super) async fn wasi_tool(&self, plugin: &Plugin, tool: &WasiToolSpec, arguments: &Value) -> Result<Passed> {
        let (engine, name, component) = (self.engine(), &self.call.tool, plugin.component());
        let inside =
            self.caller.inside(Some(Link { who: plugin.who.clone(), component: Some(component), skill: None }));
        let witness = self.witness();
        let host = Host {
            witness: witness.clone(),
            shown: self.call.consent.clone().filter(|it| it.callee == Some(component)).map(|it| it.expected),
            lent: self.lendable(tool, arguments).await?,
            lender: self.caller.clone(),
            tool: inside.clone(),
            writes: tool.files == Files::Write,
        };
        let asking = self.asking_about_tool(plugin, tool, &host, arguments);
        if let Some(approval) = self.needed_approval(&asking, tool, &host) {
            return self.ask(approval);
        }
        if !self.caller.owns(plugin) {
            self.note(Need::Tool { name: name.clone() }, false);
        }
        let filter = RequestFilter {
            drive: self.drive.clone(),
            call: self.id,
            privacy: if self.is_allowed(name, &asking) { Privacy::Public } else { asking.privacy },
            disclosures: self.call.disclosures.clone(),
            is_bundled: plugin.who.is_bundled(),
            redirects: Default::default(),
        };
        let (guest, requests) =
            (engine.guest(component).await?, Arc::new(Requests::new(witness.clone(), inside, filter)));
        if host.writes && !requests.intend().await? {
            return Ok(Passed::Journaled);
        }
        let files = (tool.files != Files::None).then(|| Arc::new(host) as Arc<dyn ToolHost>);
        let reach = ToolReach { files, egress: Some(requests.clone()) };
        let mut exit = engine.runtime()?.call_tool(&guest, tool.name.clone(), arguments.to_string(), reach).await;
        if let Some(question) = requests.course().question(&self.caller.name(), name) {
            return self.ask(Approval { callee: Some(component), ..self.with_switch(question, name, &asking) });
        }
        let log = std::mem::take(&mut exit.log);
        let outcome = match exit.result() {
            Ok(output) => engine.stash_output(output).await,
            Err(error) => {
                match self.ask_for_host(&requests.course(), &plugin.who, witness.last_denial.lock().take(), error) {
                    Ok(passed) => return Ok(passed),
                    Err(error) => Err(error),
                }
            }
        };
        self.finish(outcome.unwrap_or_else(Outcome::Error), &log, false).await;
        Ok(Passed::Journaled)
    }

    pub fn asking<'a>(&self, plugin: &'a Plugin) -> Asking<'a> {
        let (who, has_network) = (&plugin.who, self.engine().registry().has_network(&plugin.who, &self.caller.loans()));
        let network = if has_network { Network::Unwatched } else { Network::None };
        Asking { network, privacy: self.privacy_for(who, false), ..Asking::about(who, plugin.component()) }
    }

    fn asking_about_tool<'a>(
        &self,
        plugin: &'a Plugin,
        tool: &WasiToolSpec,
        host: &Host,
        arguments: &Value,
    ) -> Asking<'a> {
        // A scratch file too, since the caller can write to it while the tool runs.
        let mut asking = Asking {
            asks: tool.ask,
            privacy: self.privacy_for(&plugin.who, !host.lent.is_empty()),
            ..self.asking(plugin)
        };
        // A tool that only reads can be stopped at a request and run again, so it is the request that asks.
        if !host.writes && asking.network == Network::Unwatched {
            asking.network = Network::Watched;
        }
        asking.folders = host.writes.then(|| folders_of_call(&host.tool.reach(&self.engine().registry()), arguments));
        asking
    }

    fn needed_approval(&self, asking: &Asking<'_>, tool: &WasiToolSpec, host: &Host) -> Option<Approval> {
        let (name, registry) = (&self.call.tool, self.engine().registry());
        let reach = host.tool.reach(&registry);
        let mut approval = if self.call.intent.is_some() {
            let title = format!("{name} was cut off while it ran, after up to {} file changes.", self.call.changes);
            Approval::new(ApprovalKind::UnknownOutcome, title)
        } else if host.is_approved() {
            return None;
        } else {
            let by_rule = self.rule_for(name, Some(asking));
            let mut approval = match (by_rule, host.writes && reach.may_write_where_asked()) {
                (by_rule, false) => by_rule?,
                // No switch lifts what a folder asks.
                (by_rule, true) => Approval {
                    switch: None,
                    ..by_rule.unwrap_or_else(|| Approval::new(ApprovalKind::Call, String::new()))
                },
            };
            let what = if self.caller.principal == host.tool.principal {
                format!("its “{}” tool", tool.name)
            } else {
                name.clone()
            };
            approval.card.title = format!("{} wants to run {what}.", self.caller.name());
            approval
        };
        (approval.callee, approval.expected) = (Some(asking.digest), places(&host.tool, &reach));
        let hosts: Vec<String> =
            registry.hosts_of(asking.who, &self.caller.loans()).take(20).map(ToString::to_string).collect();
        if approval.kind == ApprovalKind::UnknownOutcome && !hosts.is_empty() {
            approval.card.notes.push("It may already have sent requests, and a retry sends them again.".into());
        }
        approval.card.notes.extend(notes(tool.files, &reach, &host.lent, &hosts));
        if let Some(folders) = approval.switch.as_ref().and(asking.folders.as_ref()).filter(|it| !it.is_empty()) {
            approval.card.notes.push(format!(
                "Allowing it for always holds only in {}.",
                Vec::from_iter(folders.iter().cloned()).join(", ")
            ));
        }
        Some(approval)
    }

    /// The files that the arguments name where the schema says `"format": "path"`, if the caller may read them.
    async fn lendable(&self, tool: &WasiToolSpec, arguments: &Value) -> Result<Vec<String>> {
        if tool.files == Files::None || !schema::marks_a_path(&tool.schema) {
            return Ok(Vec::new());
        }
        let (tree, schema, arguments) =
            (self.engine().tree(&self.caller, true), tool.schema.clone(), arguments.clone());
        blocking(move || match schema::paths(&schema, &arguments)? {
            paths if paths.len() > limits::LENT_FILES => {
                Err(Code::Limit
                    .because(format!("The arguments name more than the limit of {} files.", limits::LENT_FILES)))
            }
            paths => {
                Ok(paths.into_iter().filter_map(|path| normalise(path).ok()).filter(|path| tree.lends(path)).collect())
            }
        })
        .await
    }

    /// After a tool has failed. An error is its result.
    fn ask_for_host(&self, course: &Course, who: &PluginRef, denial: Option<Need>, mut error: Error) -> Result<Passed> {
        let (changes, privacy) = self.drive.thread.read(|state| {
            (
                state.open_call(self.id).map_or(0, |it| it.changes),
                self.engine().registry().privacy_of(&state.access, who),
            )
        });
        // The requests of a model's own call are each judged as they come.
        let is_private =
            privacy > Privacy::Public && (self.caller.plugin().is_some() || !self.call.disclosures.is_empty());
        if let Some(why) = course.trouble.clone().or(denial.map(|need| format!("It may not {need}."))) {
            error.message = format!("{}. {why}", error.message.trim_end_matches('.'));
        }
        match (course.offer(&self.call.tool, changes, is_private), &course.wanted) {
            (Some(approval), _) if self.caller.can_wait => self.ask(approval),
            (_, Some((who, _, host))) => Err(Code::NeedsAccess
                .because(error.message)
                .hint(format!("Grant it with: calzone plugin allow {} --host {host}", who.id))),
            _ => Err(error),
        }
    }
}

/// The folders that the tool may change. Its scratch space is among them, and names its installation.
fn places(tool: &Caller, reach: &Reach) -> Vec<Expected> {
    let writable = reach.effective().filter(|folder| folder.access == Access::Write);
    let places = writable.map(|folder| Place { path: format!("/local/{}", folder.name), host: folder.path });
    let scratch = Place { path: "/".into(), host: tool.scratch() };
    places.chain([scratch]).map(|at| Expected { at, contents: None }).collect()
}

/// The host paths of the writable folders that a call's arguments name, or of all if they name none.
fn folders_of_call(reach: &Reach, arguments: &Value) -> BTreeSet<String> {
    let paths: Vec<_> = texts_in(arguments).into_iter().filter_map(|text| normalise(text).ok()).collect();
    let is_named = |folder: &str| paths.iter().any(|path| rest_of(path, folder).is_some());
    let writable = reach.effective().filter(|it| it.access == Access::Write);
    let (named, others): (Vec<_>, Vec<_>) = writable.partition(|it| is_named(&format!("/local/{}", it.name)));
    if named.is_empty() { others } else { named }.into_iter().map(|it| it.path).collect()
}

fn notes(files: Files, reach: &Reach, lent: &[String], hosts: &[String]) -> Vec<String> {
    let folders = |access: Access| {
        let within =
            reach.effective().filter(|it| access == if files == Files::Write { it.access } else { Access::Read });
        within.filter(|_| files != Files::None).map(|folder| format!("/local/{}", folder.name)).collect::<Vec<_>>()
    };
    let (writable, readable) = (folders(Access::Write), [&folders(Access::Read), lent].concat());
    let mut notes = Vec::new();
    if !writable.is_empty() {
        notes.push(format!(
            "It may change any file in {}. It can't pause, so this one decision covers all its changes.",
            writable.join(", ")
        ));
    }
    if !readable.is_empty() {
        notes.push(format!("It may read {}.", readable.join(", ")));
    }
    if files != Files::None {
        let memories = reach
            .memories
            .map(|access| Need::Memories { access: if files == Files::Write { access } else { Access::Read } });
        notes.extend(memories.map(|need| format!("It may {need}.")));
    }
    if notes.is_empty() {
        notes.push("It reaches none of your folders.".into());
    }
    if !hosts.is_empty() {
        notes.push(format!("It may reach {}.", hosts.join(", ")));
    }
    notes
}

struct Host {
    witness: Witness,
    /// The tool, as the caller of what it does.
    tool: Caller,
    lender: Caller,
    lent: Vec<String>,
    writes: bool,
    /// What the card that the user approved had in its reach.
    shown: Option<Vec<Expected>>,
}

#[async_trait]
impl ToolHost for Host {
    fn tree(&self) -> Arc<Tree> {
        let lent =
            (!self.lent.is_empty()).then(|| (self.lent.clone(), Arc::new(self.witness.tree(&self.lender, true))));
        Arc::new(Tree { lent, ..self.witness.tree(&self.tool, !self.writes) })
    }

    fn is_approved(&self) -> bool {
        let now = || places(&self.tool, &self.tool.reach(&self.witness.drive.engine.registry()));
        self.lender.is_direct()
            || self.shown.as_ref().is_some_and(|shown| now().iter().all(|place| shown.contains(place)))
    }

    fn keeper(&self) -> Arc<dyn Keeper> {
        self.witness.drive.engine.store.blobs.clone()
    }

    fn is_outdated(&self, change: &Change) -> bool {
        let (thread, call) = (&self.witness.drive.thread, self.witness.call);
        thread.read(|state| state.run.as_ref().is_some_and(|run| state.seen_files.is_outdated(run, call, change)))
    }

    async fn journal(&self, change: Change) -> Result<()> {
        match self.witness.record(Event::Change { call: self.witness.call, change: Box::new(change) }).await? {
            true => Ok(()),
            false => Err(Code::NotRun.because("The call has been stopped.")),
        }
    }
}
