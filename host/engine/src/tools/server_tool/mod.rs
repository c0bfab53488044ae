//! An MCP server's tool at the gate. It is taken to have an effect, unless the user confirmed that it only reads.

mod denial;
mod handed_files;

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::{
    Access, Approval, Card, Code, DecisionKind, Error, Event, Inquiry, Need, Network, Outcome, Payload, PluginRef,
    Principal, Result, Subject, ToolSpec, err, limits, texts_in,
};
use calzone_mcp::{Connection, Failure, Happening, Pending, Reply, Step, inquiry};
use calzone_registry::{Server, has_agent_access};
use calzone_sandbox::blocking;
use calzone_sandbox::guest::{File, Output};
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::time::{Duration, Instant, timeout_at};

use self::handed_files::HandedFiles;
use crate::gate::{
    Action, Asking, CallContext, Callee, Callers, Effect, Exposure, Lane, NeededAccess, Needs, Passed, Prepared, Tool,
};

/// Each progress report is a journal entry, so the pause between reports starts at this and doubles.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub struct ServerTool {
    pub server: Arc<Server>,
    pub connection: Arc<Connection>,
    pub tool: calzone_mcp::Tool,
}

impl ServerTool {
    /// Every tool of every server has these needs, so they can be checked before the server has connected.
    pub const NEEDS: Needs = Needs { access: NeededAccess::Grant, callers: Callers::ServerUsers, lane: Lane::Other };
}

#[async_trait]
impl Tool for ServerTool {
    fn spec(&self) -> ToolSpec {
        let calzone_mcp::Tool { name, description, schema, .. } = self.tool.clone();
        ToolSpec { name, description, schema }
    }

    fn needs(&self) -> Needs {
        Self::NEEDS
    }

    async fn prepare(&self, context: Arc<CallContext>, arguments: Value) -> Result<Prepared> {
        let Self { server, connection, tool } = self.clone();
        let connection = context.services().registry.supervisor.with_current_masks(&server, connection).await?;
        let registry = context.registry();
        let name = &context.call.tool;
        let only_reads = registry.only_reads(&server, &tool);
        // A skill of the user's that names the tool has its own rules for it, and a plugin was given it by name.
        let is_unnamed = match context.caller.specialist(&registry) {
            Some(specialist) => {
                specialist.server.is_some() || !specialist.names(name) || registry.is_proposed(&specialist.id)
            }
            None => context.caller.principal == Principal::Agent,
        };
        let callee = Callee {
            asks: is_unnamed && !only_reads,
            is_unnamed,
            exposure: if server.has_network() && !only_reads { Exposure::Server } else { Exposure::None },
            privacy: context.privacy_towards(&server.who, false),
            ..Callee::new(name, &server.who)
        };
        let tree = context.tree(&context.caller, true);
        let own = server.clone();
        let schema = tool.schema.clone();
        let grants = Vec::from_iter(registry.config.grants.iter().map(|it| it.folder.clone()));
        let files = blocking(move || HandedFiles::find(&tree, &own, &grants, &schema, only_reads, arguments)).await?;
        let asking = Asking {
            if_repeated: Some("The server may have done what it was asked, and a retry asks it again."),
            always_asks: files.need_approval(),
            ..Asking::about(callee, files.digest_with(server.digest_of(&tool)))
        };
        let mut resumed = json!({});
        if let Some(round) = &context.call.round {
            let round = context.payloads().fetch(round).await?;
            if let Some(next) = inquiry::in_round(&round)?.into_iter().nth(context.call.replies.len()) {
                return Ok(Prepared {
                    asking,
                    ..Prepared::without_effect(async move { Ok(card(&server, next).into()) })
                });
            }
            resumed = inquiry::resumption(&round, &context.call.replies, connection.roots())?;
        }
        Ok(Prepared {
            asking,
            action: Box::new(ServerCall { context, server, connection, tool, only_reads, files, resumed }),
        })
    }
}

struct ServerCall {
    context: Arc<CallContext>,
    server: Arc<Server>,
    connection: Arc<Connection>,
    tool: calzone_mcp::Tool,
    only_reads: bool,
    /// The call's arguments, with the files that they name.
    files: HandedFiles,
    /// The user's answers to the server's last round of questions.
    resumed: Value,
}

#[async_trait]
impl Action for ServerCall {
    async fn describe(self: Box<Self>, card: &mut Card) -> Result<()> {
        card.notes.extend(self.files.in_words(&self.server.who.id));
        card.notes.push(access_in_words(&self.server));
        Ok(())
    }

    /// What the server returns may come from its folders, and the thread must know that before anyone is told.
    async fn get_ready(&mut self) -> Result<Effect> {
        let Self { context, server, only_reads, files, .. } = self;
        context.note(Need::Tool { name: context.call.tool.clone() }, false);
        let folders = server.plan.folders.iter().map(|it| Need::Folder { name: it.name.clone(), access: it.access });
        let others = server.is_trusted() || !server.plan.terms.files.is_empty();
        let others = others.then(|| Need::Folder { name: "…".into(), access: Access::Read });
        folders.chain(others).for_each(|need| context.note_for(Some(&server.who), need, false));
        Ok(if *only_reads && !files.need_approval() { Effect::None } else { Effect::Uncheckable })
    }

    async fn run(mut self: Box<Self>) -> Result<Passed> {
        let began = std::time::Instant::now();
        let home = self.context.services().registry.supervisor.home_of(&self.server);
        let call = format!("{}-{}", self.context.caller.thread, self.context.id);
        let files = std::mem::take(&mut self.files);
        let (arguments, handed) = blocking(move || files.hand_over(&home, &call)).await?;
        let pending = self.connection.call(&self.tool, arguments.clone(), self.resumed.take()).await;
        let mut reply = match async { self.follow(pending?).await }.await {
            Ok(Ok(reply)) => reply,
            Ok(Err(round)) => return self.pause(round).await,
            Err(Failure::Other(error)) if error.code == Code::Failed => {
                let message = handed.with_known_paths(self.server.live.masked(&error.message));
                let server = self.server.clone();
                let may_know_paths = self.context.caller.holder().is_none_or(has_agent_access);
                let tree = self.context.services().registry.tree(&self.context.caller, true);
                let paths = texts_in(&arguments).into_iter().filter(|it| may_know_paths && !tree.hides(it));
                let paths = Vec::from_iter(paths.map(str::to_owned));
                return blocking(move || Err(denial::explained(Error { message, ..error }, &server, &paths, began)))
                    .await;
            }
            Err(failure) => return self.failed(failure),
        };
        let tree = self.context.services().registry.tree(&self.context.caller, false);
        let id = self.context.id;
        let text = std::mem::take(&mut reply.text);
        reply.text = blocking(move || Ok(handed.with_known_paths(text) + &handed.bring_back(&tree, id))).await?;
        if let Some((listed, templates)) = reply.structured.as_mut().zip(self.connection.templates(&self.tool).await) {
            listed["templates"] = templates;
        }
        // Mask the server's keys, since a result goes into the journal and to the model's provider.
        reply.text = self.server.live.without_keys(&reply.text);
        reply.structured.iter_mut().for_each(|value| mask(value, &self.server));
        Ok(Passed::ended(self.outcome_of(reply).await.map_err(not_kept)?, String::new()))
    }
}

impl ServerCall {
    /// Waits for the server's reply. The inner error is a round of questions.
    async fn follow(&self, mut pending: Pending) -> Result<Result<Reply, Value>, Failure> {
        let last = Instant::now() + limits::SERVER_CALL;
        let mut pause = FIRST_PAUSE;
        let mut quiet_until = Instant::now();
        let mut asked = 0;
        let slow = |_| {
            let silence = limits::SERVER_SILENCE.as_secs();
            let hours = limits::SERVER_CALL.as_secs() / 3600;
            let limit = format!("the limit of {silence} s without a word, or {hours} hours in all");
            err!(OutcomeUnknown, "The server went over {limit}, and was told to stop. It may have had its effect.")
        };
        let mut early = None;
        loop {
            let deadline = last.min(Instant::now() + limits::SERVER_SILENCE);
            let step = match early.take() {
                Some(step) => step,
                None => timeout_at(deadline, pending.next()).await.map_err(slow)??,
            };
            match step {
                Step::Done(reply) => return Ok(Ok(reply)),
                Step::InputNeeded(round) => return Ok(Err(round)),
                Step::Happened(Happening::Progress(text)) if Instant::now() >= quiet_until => {
                    self.context.put(Event::Progress { call: self.context.id, text });
                    quiet_until = Instant::now() + pause;
                    pause = LONGEST_PAUSE.min(pause * 2);
                }
                Step::Happened(Happening::Progress(_)) => {}
                Step::Happened(Happening::Inquiry(inquiry, answer)) => {
                    asked += 1;
                    within_inquiries(asked)?;
                    tokio::select! {
                        given = self.ask_while_open(inquiry) => drop(answer.send(given?)),
                        ended = pending.end() => early = Some(ended?),
                    }
                }
            }
        }
    }

    /// Asks the user while an older server holds its call open. The run can't park meanwhile, so the card expires.
    async fn ask_while_open(&self, inquiry: Inquiry) -> Result<Value> {
        let CallContext { active, id, .. } = &*self.context;
        let mut changes = active.thread.changes();
        let known = active.thread.read(|state| state.open_call(*id).map_or(0, |it| it.replies.len()));
        let expires_at = Timestamp::now().checked_add(limits::INQUIRY_TIME).ok();
        self.context.ask(Approval { expires_at, ..card(&self.server, inquiry.clone()) })?;
        loop {
            if let Some(decision) = active.thread.read(|state| state.open_call(*id)?.replies.get(known).cloned()) {
                return active.thread.synced().await.and_then(|()| inquiry::answer(&inquiry, &decision));
            }
            changes.changed().await.map_err(Error::internal)?;
        }
    }

    async fn pause(&self, round: Value) -> Result<Passed> {
        within_inquiries(self.context.call.inquiries + inquiry::in_round(&round)?.len().max(1))?;
        calzone_core::check_depth(&round)?;
        let round = self.context.payloads().stash(round).await?;
        self.context.record(Event::InputNeeded { call: self.context.id, round }).await.map(|_| Passed::Waiting)
    }

    fn failed(&self, failure: Failure) -> Result<Passed> {
        let Server { who: PluginRef { id, .. }, live, .. } = &*self.server;
        match failure {
            // The server turned the request away unread, so making it again repeats nothing.
            Failure::SignIn(challenge) => {
                let error = self.server.unavailable(live.want_sign_in(id, challenge));
                self.context.services().data.store.announce();
                self.context.sign_in_card(id).map(Passed::from).ok_or(error)
            }
            Failure::Other(error) if error.code == Code::Unavailable => {
                live.doubt(&self.connection);
                let cause = live.masked(&error.message);
                let message = format!("The MCP server {id} was lost in mid-call, so the outcome is unknown. {cause}");
                Err(Code::OutcomeUnknown.because(message))
            }
            Failure::Other(error) => Err(Error { message: live.masked(&error.message), ..error }),
        }
    }

    /// A program gets the structured result, and a model the text.
    async fn outcome_of(&self, Reply { text, structured, attachments }: Reply) -> Result<Outcome> {
        let context = &self.context;
        let tree = context.services().registry.tree(&context.caller, false);
        let file = |(number, it): (u32, calzone_mcp::Attachment)| File {
            name: format!("{}-{number}.{}", context.id, it.extension),
            media_type: it.media_type.into(),
            bytes: it.bytes,
        };
        let files: Arc<Vec<File>> = Arc::new((1..).zip(attachments).map(file).collect());
        let kept = files.clone();
        // The call has had its effect, so its words must reach the caller whatever becomes of its files.
        let place = move |it: &File| match tree.keep("results", &it.name, &it.bytes[..]) {
            Ok(path) => Ok(format!("\n[A file is at {path}.]")),
            Err(error) if error.code == Code::Unwritable => Err(error),
            Err(error) => Ok(format!("\n[A file could not be put in /results. {}]", error.message)),
        };
        let places: String = match context.caller.can_wait && !files.is_empty() {
            true => context.payloads().with_free_space(move |_| kept.iter().map(&place).collect()).await?,
            false => String::new(),
        };
        let value = match structured {
            Some(structured) if context.caller.is_program() => structured,
            structured => {
                let text = structured.filter(|_| text.is_empty()).map_or(text, |it| it.to_string());
                format!("{text}{places}").trim_start_matches('\n').into()
            }
        };
        context.payloads().stash_output(Output { json: value.to_string(), files: Arc::unwrap_or_clone(files) }).await
    }
}

fn mask(value: &mut Value, server: &Server) {
    match value {
        Value::String(text) => *text = server.live.without_keys(text),
        Value::Array(items) => items.iter_mut().for_each(|it| mask(it, server)),
        Value::Object(fields) => fields.values_mut().for_each(|it| mask(it, server)),
        _ => {}
    }
}

/// Reports an unknown outcome, since any other error would suggest that nothing happened and invite a retry.
fn not_kept(cause: Error) -> Error {
    let what = "The server answered, so the call may have had its effect, but the reply can't be kept.";
    cause.within(Code::OutcomeUnknown, what)
}

fn within_inquiries(count: usize) -> Result<()> {
    match count <= limits::INQUIRIES {
        true => Ok(()),
        false => Err(err!(Limit, "The server asked for input more than the limit of {} times.", limits::INQUIRIES)),
    }
}

fn card(server: &Server, inquiry: Inquiry) -> Approval {
    let arguments = Payload::Json(json!({ "question": inquiry.message }));
    let title = format!("The MCP server {} has a question.", server.who.id);
    let approval = Approval::new(Subject::Question { inquiry: Some(inquiry) }, title).with_notes([
        "These are the server's own words, not Calzone's. Your answer goes to it, and grants it nothing.",
    ]);
    Approval { arguments, decisions: Some(vec![DecisionKind::Respond, DecisionKind::Reject]), ..approval }
}

fn access_in_words(server: &Server) -> String {
    let id = &server.who.id;
    let folders = server.plan.folders.iter().map(|it| (&it.path, &it.access)).chain(&server.plan.terms.files);
    let folders: Vec<String> = folders
        .map(|(path, access)| format!("{} {path}", if *access == Access::Write { "change" } else { "read" }))
        .collect();
    let network = match server.network() {
        off if off.is_off() => "no network".to_owned(),
        Network::Hosts(hosts) => {
            format!("the hosts {}", hosts.iter().take(20).map(ToString::to_string).collect::<Vec<_>>().join(", "))
        }
        Network::All(_) => "an open network".to_owned(),
    };
    match (server.is_remote(), server.is_trusted()) {
        (true, _) => format!("This goes to {}.", server.runs()),
        (_, true) => format!("You trust the MCP server {id}, so it has all your rights."),
        _ if folders.is_empty() => format!("The MCP server {id} has none of your folders, and {network}."),
        _ => format!("The MCP server {id} may {}, with no undo, and has {network}.", folders.join(", and ")),
    }
}
