//! A call through the gate that the user makes, or a client of `calzone mcp serve`.

use std::sync::Arc;

use calzone_core::{Code, End, Principal, Result, ThreadId, limits};
use calzone_registry::Caller;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Engine;
use crate::gate::Toolbox;
use crate::threads::OpenThread;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct CallOutput {
    pub ok: bool,
    pub output: String,
    /// Present if it changed any of the user's files. Its changes and their undo go by this id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread: Option<ThreadId>,
    /// The end of what a plugin printed and logged.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

impl Engine {
    /// The user's own call through the gate. It is cancelled if the caller stops waiting.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<CallOutput> {
        self.call_as(Principal::User, false, tool, arguments).await.map(|(output, _)| output)
    }

    /// What a client of `calzone mcp serve` is offered.
    pub fn client_tools(&self) -> Vec<calzone_core::ToolSpec> {
        self.tools.offered_to(&Caller::new(ThreadId::random(), Principal::Client))
    }

    /// Such a client's call. Only one that needs approval, and so has not begun, becomes a thread in the inbox.
    pub async fn client_call(&self, tool: &str, arguments: Value) -> Result<CallOutput> {
        match self.call_as(Principal::Client, false, tool, arguments.clone()).await? {
            (_, Some(Code::NeedsApproval)) => {
                self.call_as(Principal::Client, true, tool, arguments).await.map(|(output, _)| output)
            }
            (output, _) => Ok(output),
        }
    }

    async fn call_as(
        &self,
        who: Principal,
        listed: bool,
        tool: &str,
        arguments: Value,
    ) -> Result<(CallOutput, Option<Code>)> {
        // That a server is down is the call's result, and no fault of the request.
        let found = self.tools.find(&Caller::new(ThreadId::random(), who.clone()), tool).await;
        found.err().filter(|it| it.code != Code::Unavailable).map_or(Ok(()), Err)?;
        let title = if listed { format!("{tool}, for an MCP client") } else { tool.to_owned() };
        let thread = self.start_call(who, &title, listed, tool, arguments, None).await?;
        let (_waiting, gone) = tokio::sync::oneshot::channel::<()>();
        let watched = thread.clone();
        tokio::spawn(async move {
            let _ = gone.await;
            // A later run in this thread is the user's own.
            if watched.read(|state| state.first_end.is_none()) {
                let _ = watched.cancel().await;
            }
        });
        let mut changes = thread.changes();
        let end = loop {
            thread.synced_to(0).await?;
            match thread.read(|state| state.first_end.clone()) {
                Some(end) => break end,
                None => drop(changes.changed().await),
            }
        };
        thread.synced().await?;
        let log = thread.read(|state| state.last_log.clone());
        let code = if let End::Failed { error } = &end { Some(error.code) } else { None };
        let (ok, output) = match end {
            End::Done { .. } => {
                let outcome = thread.read(|state| state.conversation.user_call_outcome())?;
                (true, self.services.payloads.for_reader(&outcome, limits::REPLY_CHARS).await?)
            }
            End::Failed { error } => (false, error.to_string()),
            End::Cancelled => (false, "The call was cancelled.".into()),
        };
        let thread = thread.read(|state| state.has_changed_files).then(|| thread.id.clone());
        Ok((CallOutput { ok, output, thread, log }, code))
    }

    pub async fn start_call(
        &self,
        who: Principal,
        title: &str,
        listed: bool,
        tool: &str,
        arguments: Value,
        model: Option<String>,
    ) -> Result<Arc<OpenThread>> {
        let (thread, arguments) = self.open_for_call(arguments).await?;
        thread.write(|writer| {
            writer.put_title(title, listed);
            writer.run_call(who, tool.to_owned(), arguments, model);
        });
        Ok(thread)
    }
}
