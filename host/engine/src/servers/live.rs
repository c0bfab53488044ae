//! Keeps one server connected, for as long as its plan holds.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use calzone_core::{Code, Error, Result, limits, text};
use calzone_mcp::{Account, Connection, Failure, Offer};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Server, State};
use crate::Engine;
use crate::registry::Registry;
use crate::shelves::Origin;

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A server that has run this long before it fails starts again with the first wait.
const STEADY: Duration = Duration::from_secs(30);
const END_TIME: Duration = Duration::from_secs(3);
const LINE_CHARS: usize = 2000;

#[derive(Clone)]
pub enum Status {
    /// It starts when it is first needed.
    Idle,
    Connecting,
    Connected(Arc<Connection>),
    /// It is tried again after a while, and at once when it is needed.
    Failed(Error),
    /// Only the user can mend it, which makes another plan.
    Blocked(State, Error),
}

impl Status {
    pub fn state(&self) -> State {
        match self {
            Self::Idle => State::Idle,
            Self::Connecting => State::Connecting,
            Self::Connected(_) => State::Connected,
            Self::Failed(_) => State::Failed,
            Self::Blocked(state, _) => *state,
        }
    }
}

pub struct Live {
    /// Setting it to `Connecting` asks for an attempt.
    status: watch::Sender<Status>,
    /// These two are handed on from plan to plan.
    log: Arc<Mutex<VecDeque<String>>>,
    running: Arc<tokio::sync::Mutex<()>>,
    has_begun: AtomicBool,
    over: CancellationToken,
    ended: CancellationToken,
    pub(super) seen: Mutex<Seen>,
    pub(super) account: OnceLock<Account>,
}

/// What the last attempt found.
#[derive(Default)]
pub struct Seen {
    /// To keep out of the log and of every reason.
    pub secrets: Vec<String>,
    /// Those of the secrets that no ordinary text holds by chance.
    pub keys: Vec<String>,
    /// Those of its arguments and variables that are paths.
    pub paths: Vec<String>,
    /// Present while it wants a sign-in, or a wider one.
    pub challenge: Option<String>,
    /// What it has said since that attempt began.
    pub lines: usize,
}

impl Live {
    pub fn after(earlier: Option<&Self>) -> Self {
        Self {
            status: watch::Sender::new(Status::Connecting),
            log: earlier.map(|it| it.log.clone()).unwrap_or_default(),
            running: earlier.map(|it| it.running.clone()).unwrap_or_default(),
            has_begun: AtomicBool::new(false),
            over: CancellationToken::new(),
            ended: CancellationToken::new(),
            seen: Mutex::default(),
            account: OnceLock::new(),
        }
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    pub(super) fn set(&self, status: Status) {
        self.status.send_replace(status);
    }

    pub fn offer(&self) -> Option<Arc<Offer>> {
        if let Status::Connected(connection) = &*self.status.borrow() { Some(connection.offer()) } else { None }
    }

    pub(super) fn wake(&self) {
        self.restart_if(|status| matches!(status, Status::Idle | Status::Failed(_)));
    }

    /// A call has found this connection to be broken.
    pub fn doubt(&self, connection: &Arc<Connection>) {
        self.restart_if(|status| matches!(status, Status::Connected(now) if Arc::ptr_eq(now, connection)));
    }

    fn restart_if(&self, test: impl FnOnce(&Status) -> bool) {
        self.status.send_if_modified(|status| test(status).then(|| *status = Status::Connecting).is_some());
    }

    pub fn want_sign_in(&self, id: &str, challenge: String) -> Error {
        self.seen.lock().challenge = Some(challenge);
        Code::Unauthorized
            .because("It wants you to sign in.")
            .hint(format!("Do that under MCP servers, or with: calzone mcp sign-in {id}"))
    }

    pub fn masked(&self, words: &str) -> String {
        mask(words, &self.seen.lock().secrets)
    }

    /// For a result, which must stay true where it holds the user's address or the word `postgres`.
    pub fn without_keys(&self, words: &str) -> String {
        mask(words, &self.seen.lock().keys)
    }

    pub(super) fn note(&self, line: &str) {
        let line = text::clip(self.masked(line).trim_end(), LINE_CHARS);
        self.seen.lock().lines += 1;
        let mut log = self.log.lock();
        let excess = (log.len() + 1).saturating_sub(limits::SERVER_LOG_LINES);
        log.drain(..excess);
        log.push_back(line);
    }

    pub fn log(&self) -> Vec<String> {
        self.log.lock().iter().cloned().collect()
    }

    async fn until_asked(&self) {
        let _ = self.status.subscribe().wait_for(|status| matches!(status, Status::Connecting)).await;
    }
}

fn mask(words: &str, secrets: &[String]) -> String {
    secrets.iter().fold(words.to_owned(), |words, secret| words.replace(secret, "[secret]"))
}

impl Server {
    pub(super) fn first_status(&self) -> Status {
        let blocked = |error: Error| Status::Blocked(State::Failed, error);
        match &self.plan.entry.transport {
            _ if self.is_shadowed => blocked(
                Code::Conflict
                    .because(format!("A plugin or another server has the id {}.", self.who.id))
                    .hint("Rename it in its config."),
            ),
            _ if !self.is_enabled() => Status::Blocked(State::Off, Code::Denied.because("It is switched off.")),
            Err(error) => blocked(error.clone()),
            // Starting it downloads it, which the user has not asked for.
            Ok(_) if self.origin == Origin::Bundled => Status::Idle,
            Ok(_) => Status::Connecting,
        }
    }
}

impl Engine {
    /// Ends the servers that `registry` no longer has, and starts those that are new in it.
    pub(crate) async fn tend_servers(self: &Arc<Self>, old: &[Arc<Server>], registry: &Registry) {
        for server in registry.servers.iter().filter(|it| !it.live.has_begun.swap(true, Ordering::Relaxed)) {
            let (engine, server) = (self.clone(), server.clone());
            tokio::spawn(async move {
                let _ended = server.live.ended.clone().drop_guard();
                let _turn = server.live.running.lock().await;
                engine.keep_connected(&server).await;
            });
        }
        end_all(old.iter().filter(|old| !registry.servers.iter().any(|it| Arc::ptr_eq(it, old)))).await;
    }

    pub(crate) async fn end_servers(&self) {
        end_all(self.registry().servers.iter()).await;
    }

    async fn keep_connected(self: &Arc<Self>, server: &Arc<Server>) {
        let (live, mut wait) = (&server.live, FIRST_WAIT);
        let logged = Mutex::new(None);
        let set = |status: Status| {
            match (status.state(), &server.who.id) {
                // A server that fails is tried again for ever.
                (state, _) if logged.lock().replace(state) == Some(state) => {}
                (State::Connected, server) => tracing::info!(server, "An MCP server is connected."),
                (State::Failed, server) => tracing::warn!(server, "An MCP server failed. Its own log says why."),
                (State::NeedsSignIn, server) => tracing::warn!(server, "An MCP server wants a sign-in."),
                _ => {}
            }
            live.set(status);
            self.store.announce();
        };
        let mut is_wanted = server.origin != Origin::Bundled;
        while !live.over.is_cancelled() && !self.stopped.is_cancelled() && !matches!(live.status(), Status::Blocked(..))
        {
            let began = Instant::now();
            is_wanted |= matches!(live.status(), Status::Connecting);
            let failure = match live.over.run_until_cancelled(self.begin_session(server, is_wanted)).await {
                None => return,
                Some(Ok(None)) => {
                    live.status
                        .send_if_modified(|it| matches!(it, Status::Failed(_)).then(|| *it = Status::Idle).is_some());
                    self.store.announce();
                    live.over.run_until_cancelled(live.until_asked()).await;
                    continue;
                }
                Some(Ok(Some(mut session))) => {
                    set(Status::Connected(session.connection.clone()));
                    let lost = tokio::select! {
                        lost = session.lost(|| self.store.announce()) => Some(lost),
                        () = live.until_asked() => None,
                        () = super::start::until_a_file_is_replaced(server) => None,
                        () = live.over.cancelled() => None,
                    };
                    live.doubt(&session.connection);
                    match session.end(live, lost).await {
                        // After one mishap its skills are not to count as unavailable.
                        Some(Failure::Other(error)) if wait == FIRST_WAIT || began.elapsed() > STEADY => {
                            live.note(&format!("Calzone starts it again. {}", error.message));
                            wait = 2 * FIRST_WAIT;
                            continue;
                        }
                        Some(lost) => lost,
                        None => continue,
                    }
                }
                Some(Err(failure)) => failure,
            };
            set(match failure {
                Failure::SignIn(challenge) => {
                    Status::Blocked(State::NeedsSignIn, live.want_sign_in(&server.who.id, challenge))
                }
                Failure::Other(error) if error.code == Code::NeedsApproval => Status::Blocked(State::NeedsTrust, error),
                Failure::Other(error) => Status::Failed(Error { message: live.masked(&error.message), ..error }),
            });
            wait = if began.elapsed() > STEADY { FIRST_WAIT } else { wait };
            let _ = live.over.run_until_cancelled(tokio::time::timeout(wait, live.until_asked())).await;
            wait = LONGEST_WAIT.min(wait * 2);
        }
    }

    /// Starts it if it is idle or has failed, and waits for that one attempt.
    pub(crate) async fn connected(&self, id: &str) -> Result<(Arc<Server>, Arc<Connection>)> {
        loop {
            let registry = self.registry();
            let server = registry
                .server(id)
                .ok_or_else(|| Code::NotFound.because(format!("The MCP server {id} has been removed.")))?;
            server.live.wake();
            let mut status = server.live.status.subscribe();
            let settled = async { status.wait_for(|it| !matches!(it, Status::Connecting)).await.map(|it| it.clone()) };
            match server.live.over.run_until_cancelled(settled).await {
                Some(Ok(Status::Connected(connection))) => return Ok((server.clone(), connection)),
                Some(Ok(Status::Failed(error) | Status::Blocked(_, error))) => return Err(server.unavailable(error)),
                _ if self.stopped.is_cancelled() => return Err(Code::NotRun.because("Calzone is stopping.")),
                _ => tokio::task::yield_now().await,
            }
        }
    }
}

async fn end_all<'a>(servers: impl Iterator<Item = &'a Arc<Server>>) {
    let ending: Vec<_> =
        servers.inspect(|it| it.live.over.cancel()).map(|it| it.live.ended.clone().cancelled_owned()).collect();
    let _ = tokio::time::timeout(END_TIME, futures::future::join_all(ending)).await;
}
