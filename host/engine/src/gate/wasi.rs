//! A plugin's tool at the gate. It can't pause, so it is approved once, before it starts.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::{
    Access, ApprovalKind, CallId, Change, Code, Event, Expected, Files, Keeper, Outcome, Place, Reach, Result,
    WasiToolSpec,
};
use calzone_sandbox::files::Tree;
use calzone_sandbox::guest::ToolHost;
use serde_json::Value;

use super::{Passage, Passed, Question};
use crate::driver::Drive;
use crate::registry::Plugin;
use crate::standing::Caller;

impl Passage {
    pub(super) async fn wasi_tool(&self, plugin: &Plugin, tool: &WasiToolSpec, arguments: &Value) -> Result<Passed> {
        let (engine, name, callee) = (self.engine(), &self.call.tool, Some(plugin.component));
        let inside = self.caller.inside(Some((plugin.who.clone(), plugin.component)));
        let reach = inside.reach(&engine.registry());
        let writes = tool.files == Files::Write;
        let question = |kind, title| {
            let mut question = Question { callee, expected: places(&inside, &reach), ..Question::new(kind, title) };
            question.card.notes = notes(tool.files, &reach);
            question
        };
        if self.call.intent.is_some() {
            let title =
                format!("Calzone stopped while {name} was running, after up to {} file changes.", self.call.changes);
            return self.ask(question(ApprovalKind::UnknownOutcome, title));
        }
        let host = Host {
            drive: self.drive.clone(),
            call: self.id,
            shown: self.call.consent.clone().filter(|it| it.callee == callee).map(|it| it.expected),
            caller: inside.clone(),
            is_direct: self.caller.is_direct(),
            writes,
        };
        if !host.is_approved() && (tool.ask || (writes && reach.may_write_where_asked())) {
            let is_own = self.caller.principal == inside.principal;
            let what = if is_own { format!("its “{}” tool", tool.name) } else { name.clone() };
            return self.ask(question(ApprovalKind::Call, format!("{} wants to run {what}.", self.caller.name())));
        }

        let guest = engine.guest(plugin.component).await?;
        let _effect = if writes { Some(engine.effects.read().await) } else { None };
        if writes && !self.intend(None).await? {
            return Ok(Passed::Journaled);
        }

        let host = (tool.files != Files::None).then(|| Arc::new(host) as Arc<dyn ToolHost>);
        let mut exit = engine.runtime()?.call_tool(&guest, tool.name.clone(), arguments.to_string(), host).await;
        let log = std::mem::take(&mut exit.log);
        let outcome = async { engine.stash_output(exit.result()?).await }.await;
        self.finish(outcome.unwrap_or_else(Outcome::Error), &log, false).await;
        Ok(Passed::Journaled)
    }
}

/// The folders that the tool may change. Its scratch space is among them, and names its installation.
fn places(tool: &Caller, reach: &Reach) -> Vec<Expected> {
    let writable = reach.effective().filter(|folder| folder.access == Access::Write);
    let places = writable.map(|folder| Place { path: format!("/local/{}", folder.name), host: folder.path });
    let scratch = Place { path: "/".into(), host: tool.scratch() };
    places.chain([scratch]).map(|at| Expected { at, contents: None }).collect()
}

fn notes(files: Files, reach: &Reach) -> Vec<String> {
    let folders = |access: Access| {
        let within =
            reach.effective().filter(|it| access == if files == Files::Write { it.access } else { Access::Read });
        within.map(|folder| format!("/local/{}", folder.name)).collect::<Vec<_>>().join(", ")
    };
    let (writable, readable) = (folders(Access::Write), folders(Access::Read));
    let mut notes = Vec::new();
    if files != Files::None && !writable.is_empty() {
        notes.push(format!(
            "It may change any file in {writable}. It can't pause, so this one decision covers all its changes."
        ));
    }
    if files != Files::None && !readable.is_empty() {
        notes.push(format!("It may read {readable}."));
    }
    if notes.is_empty() {
        notes.push("It reaches none of your folders.".into());
    }
    notes
}

struct Host {
    drive: Arc<Drive>,
    call: CallId,
    caller: Caller,
    writes: bool,
    is_direct: bool,
    /// What the card that the user approved had in its reach.
    shown: Option<Vec<Expected>>,
}

#[async_trait]
impl ToolHost for Host {
    fn tree(&self) -> Arc<Tree> {
        self.drive.engine.tree(&self.caller, !self.writes)
    }

    fn is_approved(&self) -> bool {
        let now = || places(&self.caller, &self.caller.reach(&self.drive.engine.registry()));
        self.is_direct || self.shown.as_ref().is_some_and(|shown| now().iter().all(|place| shown.contains(place)))
    }

    fn keeper(&self) -> Arc<dyn Keeper> {
        self.drive.engine.store.blobs.clone()
    }

    async fn journal(&self, change: Change) -> Result<()> {
        let event = Event::Change { call: self.call, change: Box::new(change) };
        match self.drive.write(|pen| pen.put_for(self.call, event)) {
            Some(true) => self.drive.thread.synced().await,
            _ => Err(Code::NotRun.because("The call has been stopped.")),
        }
    }
}
