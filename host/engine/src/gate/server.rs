//! An MCP server's tool at the gate. Whatever the server says of it, it is taken to have an effect.

use std::sync::Arc;

use calzone_core::{
    Access, Approval, ApprovalKind, Code, DecisionKind, Error, Event, Inquiry, Need, Network, Outcome, Payload, Result,
    limits,
};
use calzone_mcp::{Connection, Failure, Happening, Pending, Reply, Step, Tool, inquiry};
use calzone_sandbox::guest::{File, Output};
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::time::{Duration, Instant, timeout_at};

use super::{Asking, Passage, Passed};
use crate::servers::Server;

/// Each report is an entry, so the time between them doubles from here.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

pub struct Served {
    pub server: Arc<Server>,
    pub connection: Arc<Connection>,
    pub tool: Tool,
}

impl Passage {
    pub(super) async fn server_tool(&self, served: &Served, arguments: Value) -> Result<Passed> {
        let (Served { server, connection, tool }, engine) = (served, self.engine());
        if let Some(mut approval) = self.approval_for(served) {
            approval.card.notes.push(reach_in_words(server));
            return self.ask(approval);
        }
        let mut resumed = json!({});
        if let Some(round) = &self.call.round {
            let round = engine.fetch(round).await?;
            match inquiry::in_round(&round)?.into_iter().nth(self.call.replies.len()) {
                Some(next) => return self.ask(card(server, next)),
                None => resumed = inquiry::resumption(&round, &self.call.replies)?,
            }
        }

        self.note_use_of(server);
        let _effect = engine.effects.clone().read_owned().await;
        if !self.intend(None).await? {
            return Ok(Passed::Journaled);
        }
        let followed = async { self.follow(server, connection.call(tool, arguments, resumed).await?).await };
        let followed = match followed.await {
            Ok(followed) => followed,
            Err(failure) => {
                // The server turned the request away at its door, so making it again repeats nothing.
                let (is_unheard, error) = (matches!(failure, Failure::SignIn(_)), self.failed(served, failure));
                return is_unheard.then(|| self.ask_to_sign_in(&server.who.id)).flatten().unwrap_or(Err(error));
            }
        };
        let mut reply = match followed {
            Ok(reply) => reply,
            Err(round) => return self.pause(round).await,
        };
        if let Some((listed, templates)) = reply.structured.as_mut().zip(connection.templates(tool).await) {
            listed["templates"] = templates;
        }
        // A result goes into the journal and to the model's provider.
        reply.text = server.live.without_keys(&reply.text);
        reply.structured.iter_mut().for_each(|value| mask(value, server));
        self.finish(self.outcome_of(reply).await.map_err(not_kept)?, "", false).await;
        Ok(Passed::Journaled)
    }

    fn approval_for(&self, Served { server, tool, .. }: &Served) -> Option<Approval> {
        let (name, digest, registry) = (&self.call.tool, server.digest_of(tool), self.engine().registry());
        if self.call.intent.is_some() {
            let mut approval = Approval::new(ApprovalKind::UnknownOutcome, format!("{name} was cut off while it ran."));
            approval.card.notes.push("The server may have done what it was asked, and a retry asks it again.".into());
            return Some(Approval { callee: Some(digest), ..approval });
        }
        let asks = self.caller.specialist(&registry).is_some_and(|it| it.server.is_some());
        let network = if server.has_network() { super::asking::Network::Server } else { super::asking::Network::None };
        let privacy = self.privacy_for(&server.who, false);
        self.needs_consent(name, Some(&Asking { asks, network, privacy, ..Asking::about(&server.who, digest) }))
    }

    /// What it returns may come from its folders, and the thread must know that before anyone is told.
    fn note_use_of(&self, server: &Server) {
        self.note(Need::Tool { name: self.call.tool.clone() }, false);
        let folders = server.plan.folders.iter().map(|it| Need::Folder { name: it.name.clone(), access: it.access });
        let others = server.is_trusted() || !server.plan.terms.files.is_empty();
        let others = others.then(|| Need::Folder { name: "…".into(), access: Access::Read });
        folders.chain(others).for_each(|need| self.witness().note(Some(&server.who), need, false));
    }

    /// The inner error is a round of questions.
    async fn follow(&self, server: &Server, mut pending: Pending) -> Result<Result<Reply, Value>, Failure> {
        let (last, mut pause, mut quiet_until, mut asked) =
            (Instant::now() + limits::SERVER_CALL, FIRST_PAUSE, Instant::now(), 0);
        let slow = |_| {
            let (silence, hours) = (limits::SERVER_SILENCE.as_secs(), limits::SERVER_CALL.as_secs() / 3600);
            let limit = format!("the limit of {silence} s without a word, or {hours} hours in all");
            Code::OutcomeUnknown
                .because(format!("The server went over {limit}, and was told to stop. It may have had its effect."))
        };
        let mut early = None;
        loop {
            let step = match early.take() {
                Some(step) => step,
                None => timeout_at(last.min(Instant::now() + limits::SERVER_SILENCE), pending.next())
                    .await
                    .map_err(slow)??,
            };
            match step {
                Step::Done(reply) => return Ok(Ok(reply)),
                Step::InputNeeded(round) => return Ok(Err(round)),
                Step::Happened(Happening::Progress(text)) if Instant::now() >= quiet_until => {
                    self.drive.write(|pen| pen.put_for(self.id, Event::Progress { call: self.id, text }));
                    (quiet_until, pause) = (Instant::now() + pause, LONGEST_PAUSE.min(pause * 2));
                }
                Step::Happened(Happening::Progress(_)) => {}
                Step::Happened(Happening::Inquiry(inquiry, answer)) => {
                    asked += 1;
                    within_inquiries(asked)?;
                    tokio::select! {
                        given = self.ask_while_open(server, inquiry) => drop(answer.send(given?)),
                        ended = pending.end() => early = Some(ended?),
                    }
                }
            }
        }
    }

    /// An older server holds its call open meanwhile, so the run can't park, and the card runs out.
    async fn ask_while_open(&self, server: &Server, inquiry: Inquiry) -> Result<Value> {
        let thread = &self.drive.thread;
        let (mut changes, known) =
            (thread.changes(), thread.read(|state| state.open_call(self.id).map_or(0, |it| it.replies.len())));
        let expires_at = Timestamp::now().checked_add(limits::INQUIRY_TIME).ok();
        self.ask(Approval { expires_at, ..card(server, inquiry.clone()) })?;
        loop {
            if let Some(decision) = thread.read(|state| state.open_call(self.id)?.replies.get(known).cloned()) {
                return thread.synced().await.and_then(|()| inquiry::answer(&inquiry, &decision));
            }
            changes.changed().await.map_err(Error::internal)?;
        }
    }

    async fn pause(&self, round: Value) -> Result<Passed> {
        within_inquiries(self.call.inquiries + inquiry::in_round(&round)?.len().max(1))?;
        calzone_core::check_depth(&round)?;
        let round = self.engine().stash(round).await?;
        self.witness().record(Event::InputNeeded { call: self.id, round }).await.map(|_| Passed::Journaled)
    }

    fn failed(&self, Served { server, connection, .. }: &Served, failure: Failure) -> Error {
        match failure {
            Failure::SignIn(challenge) => {
                let error = server.unavailable(server.live.want_sign_in(&server.who.id, challenge));
                self.engine().store.announce();
                error
            }
            Failure::Other(error) if error.code == Code::Unavailable => {
                server.live.doubt(connection);
                let (id, cause) = (&server.who.id, server.live.masked(&error.message));
                Code::OutcomeUnknown
                    .because(format!("The MCP server {id} was lost in mid-call, so the outcome is unknown. {cause}"))
            }
            Failure::Other(error) => Error { message: server.live.masked(&error.message), ..error },
        }
    }

    /// A program gets the structured result, and a model the text.
    async fn outcome_of(&self, Reply { text, structured, attachments }: Reply) -> Result<Outcome> {
        let (tree, id, is_program) = (self.engine().tree(&self.caller, false), self.id, self.caller.is_program());
        let is_kept = self.caller.can_wait;
        let file = |(number, it): (u32, calzone_mcp::Attachment)| File {
            name: format!("{id}-{number}.{}", it.extension),
            media_type: it.media_type.into(),
            bytes: it.bytes,
        };
        let files: Arc<Vec<File>> = Arc::new((1..).zip(attachments).map(file).collect());
        let kept = files.clone();
        // The call has had its effect, so its words must reach the caller whatever becomes of its files.
        let place = move |it: &File| match tree.keep("results", &it.name, &it.bytes) {
            Ok(path) => Ok(format!("\n[A file is at {path}.]")),
            Err(error) if error.code == Code::Unwritable => Err(error),
            Err(error) => Ok(format!("\n[A file could not be put in /results. {}]", error.message)),
        };
        let places: String = match is_kept && !files.is_empty() {
            true => self.engine().with_room(move |_| kept.iter().map(&place).collect()).await?,
            false => String::new(),
        };
        let value = match structured {
            Some(structured) if is_program => structured,
            structured => {
                let text = structured.filter(|_| text.is_empty()).map_or(text, |it| it.to_string());
                format!("{text}{places}").trim_start_matches('\n').into()
            }
        };
        self.engine().stash_output(Output { json: value.to_string(), files: Arc::unwrap_or_clone(files) }).await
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

/// Any other error would read as if nothing had happened, and invite the caller to try again.
fn not_kept(cause: Error) -> Error {
    let what = "The server answered, so the call may have had its effect, but the reply can't be kept.";
    Error { code: Code::OutcomeUnknown, message: format!("{what} {}", cause.message), ..cause }
}

fn within_inquiries(count: usize) -> Result<()> {
    match count <= limits::INQUIRIES {
        true => Ok(()),
        false => Err(Code::Limit
            .because(format!("The server asked for input more than the limit of {} times.", limits::INQUIRIES))),
    }
}

fn card(server: &Server, inquiry: Inquiry) -> Approval {
    let mut approval =
        Approval::new(ApprovalKind::Question, format!("The MCP server {} has a question.", server.who.id));
    approval
        .card
        .notes
        .push("These are the server's own words, not Calzone's. Your answer goes to it, and grants it nothing.".into());
    approval.decisions = Some(vec![DecisionKind::Respond, DecisionKind::Reject]);
    approval.arguments = Payload::Json(json!({ "question": inquiry.message }));
    Approval { inquiry: Some(inquiry), ..approval }
}

fn reach_in_words(server: &Server) -> String {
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
