//! A thread that is in memory, and the only way to append to its journal.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use calzone_core::{CallId, Code, End, Entry, Error, Event, Outcome, Principal, Result, RunId, Seq, Task, ThreadId};
use calzone_store::Appender;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{OnceCell, OwnedMutexGuard, watch};
use tokio_util::sync::CancellationToken;

use crate::partial::Partial;
use crate::recovery::Setback;
use crate::state::State;
use crate::{Engine, driver};

const ENTRIES_PER_READ: u32 = 2000;
/// How long ending a call waits for a file change that is under way.
const CHANGE_GRACE: Duration = Duration::from_secs(2);

/// There is at most one for each thread. It lives while anything uses it or is being written for it.
pub struct OpenThread {
    pub id: ThreadId,
    pub engine: Arc<Engine>,
    inner: Mutex<Inner>,
    loaded: OnceCell<()>,
    appender: Appender,
    /// How many entries are on disk, or why no more will be.
    durable: watch::Sender<Result<u64>>,
    changed: watch::Sender<()>,
    /// Held by a built-in file change from its intent to its result, by an undo, and while a card for a folder
    /// is given its name.
    pub changing: Arc<tokio::sync::Mutex<()>>,
    /// How often its run has had to do work again because a write failed.
    pub setbacks: AtomicU32,
    /// The answer that the model is writing.
    pub partial: Mutex<Partial>,
}

#[derive(Default)]
struct Inner {
    state: State,
    driver: Option<(RunId, CancellationToken)>,
}

impl Engine {
    pub(crate) async fn open(self: &Arc<Self>, id: &ThreadId) -> Result<Arc<OpenThread>> {
        let thread = self.handle(id);
        thread.loaded.get_or_try_init(|| thread.load()).await?;
        Ok(thread)
    }

    /// A thread with no entries yet.
    pub(crate) fn open_new(self: &Arc<Self>) -> Arc<OpenThread> {
        let thread = self.handle(&ThreadId::random());
        let _ = thread.loaded.set(());
        thread
    }

    /// Gives each entry of a thread that is on disk to `visit`, in order.
    pub(crate) async fn each_entry(&self, id: &ThreadId, mut visit: impl FnMut(Entry) + Send) -> Result<()> {
        let mut next = Some(Seq(0));
        while let Some(after) = next {
            let page = self.store.entries(Some(id.clone()), after, ENTRIES_PER_READ).await?;
            next = page.last().filter(|_| page.len() == ENTRIES_PER_READ as usize).map(|last| last.seq);
            for mut recorded in page {
                recorded.entry.event.places_mut().into_iter().for_each(|place| self.disk.relocate(place));
                visit(recorded.entry);
            }
        }
        Ok(())
    }

    fn handle(self: &Arc<Self>, id: &ThreadId) -> Arc<OpenThread> {
        let mut open = self.open.lock();
        open.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let thread = Arc::new(OpenThread {
                id: id.clone(),
                engine: self.clone(),
                inner: Mutex::default(),
                loaded: OnceCell::new(),
                appender: self.store.appender(id.clone()),
                durable: watch::Sender::new(Ok(0)),
                changed: watch::Sender::new(()),
                changing: Arc::default(),
                setbacks: AtomicU32::new(0),
                partial: Mutex::default(),
            });
            open.insert(id.clone(), Arc::downgrade(&thread));
            thread
        })
    }
}

pub fn no_such_thread(id: &ThreadId) -> Error {
    let id = calzone_core::text::line(&id.0, 60);
    Code::NotFound.because(format!("There is no thread {id}.")).hint("List them with: calzone inbox")
}

impl OpenThread {
    async fn load(&self) -> Result<()> {
        // A deleted thread's entries are erased only after its row.
        if !self.engine.store.has_thread(self.id.clone()).await? {
            return Err(no_such_thread(&self.id));
        }
        let mut state = State::default();
        self.engine.each_entry(&self.id, |entry| state.apply(&entry)).await?;
        self.durable.send_modify(|durable| *durable = Ok(state.length));
        self.inner.lock().state = state;
        Ok(())
    }

    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.inner.lock().state)
    }

    /// Decides and appends in one step. The entries count at once, and reach the disk together
    /// and in order. Afterwards the run has a driver if and only if it has work.
    pub fn write<T>(self: &Arc<Self>, write: impl FnOnce(&mut Pen<'_>) -> T) -> T {
        let mut inner = self.inner.lock();
        let mut pen = Pen { thread: self, state: &mut inner.state, entries: Vec::new() };
        let value = write(&mut pen);
        let entries = pen.entries;
        if !entries.is_empty() {
            let (thread, length, tasks) = (self.clone(), inner.state.length, tokio::runtime::Handle::current());
            self.appender.append(entries, move |written| match written {
                Ok(()) => thread.durable.send_modify(|durable| *durable = Ok(length)),
                Err(error) => thread.abandon(error, &tasks),
            });
            self.announce();
        }

        let due = inner.state.run.as_ref().filter(|run| !run.parked && self.durable.borrow().is_ok()).map(|run| run.id);
        if inner.driver.as_ref().map(|(run, _)| *run) != due {
            inner.driver.take().inspect(|(_, token)| token.cancel());
            inner.driver = due.map(|run| (run, driver::start(self.clone())));
        }
        value
    }

    /// Tells the driver and the programs to look at the state again.
    pub fn announce(&self) {
        self.changed.send_replace(());
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// Returns once all that was written so far is on disk.
    pub async fn synced(&self) -> Result<()> {
        self.synced_to(self.read(|state| state.length)).await
    }

    pub async fn synced_to(&self, length: u64) -> Result<()> {
        let mut durable = self.durable.subscribe();
        let reached = durable.wait_for(|durable| durable.as_ref().map_or(true, |on_disk| *on_disk >= length)).await;
        reached.map_err(Error::internal)?.clone().map(drop)
    }

    /// Waits for a file change that is under way, so that it gets its true result, and holds off others.
    pub async fn between_changes(&self) -> Option<OwnedMutexGuard<()>> {
        tokio::time::timeout(CHANGE_GRACE, self.changing.clone().lock_owned()).await.ok()
    }

    /// After a failed write, memory is ahead of the disk. Treat it as a crash, and start from the disk.
    fn abandon(&self, error: Error, tasks: &tokio::runtime::Handle) {
        if self.durable.borrow().is_err() {
            return;
        }
        if error.code != Code::Unwritable {
            tracing::error!(thread = self.id.0, cause = %error, "A thread is set back to its last entry on disk.");
        }
        self.engine.open.lock().remove(&self.id);
        self.durable.send_modify(|durable| *durable = Err(error.clone()));
        self.inner.lock().driver.take().inspect(|(_, token)| token.cancel());
        self.announce();
        let setback = Setback { error, earlier: self.setbacks.load(Ordering::Relaxed) };
        tasks.spawn(self.engine.clone().resume(self.id.clone(), Some(setback)));
    }
}

impl Drop for OpenThread {
    fn drop(&mut self) {
        let mut open = self.engine.open.lock();
        if open.get(&self.id).is_some_and(|other| other.strong_count() == 0) {
            open.remove(&self.id);
        }
    }
}

/// The state of a thread while it is being written to.
pub struct Pen<'a> {
    thread: &'a OpenThread,
    state: &'a mut State,
    entries: Vec<Entry>,
}

impl Deref for Pen<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        self.state
    }
}

impl DerefMut for Pen<'_> {
    fn deref_mut(&mut self) -> &mut State {
        self.state
    }
}

impl Pen<'_> {
    pub fn put(&mut self, parent: Option<CallId>, principal: Principal, event: Event) {
        let run = match event {
            Event::RunStarted { .. } => RunId(self.last_run + 1),
            Event::Approval { .. } | Event::Decision { .. } if self.run.is_none() => RunId::NONE,
            _ => self.run_id(),
        };
        // As precise as the database, so that a program sees the same clock live and on replay.
        let at = Timestamp::from_millisecond(Timestamp::now().as_millisecond()).unwrap_or_default();
        self.thread.engine.observer.see(&self.thread.id, &event);
        self.append(Entry { run, parent, principal, at, event });
    }

    pub fn append(&mut self, entry: Entry) {
        self.state.apply(&entry);
        self.entries.push(entry);
    }

    /// An entry about the run as a whole.
    pub fn put_for_run(&mut self, event: Event) {
        let by_agent = self.run.as_ref().is_some_and(|run| run.task != Task::Call);
        self.put(None, if by_agent { Principal::Agent } else { Principal::User }, event);
    }

    /// An entry about a call. Gives false, and writes nothing, if the call is no longer open.
    pub fn put_for(&mut self, id: CallId, event: Event) -> bool {
        let caller = self.open_call(id).map(|call| (call.parent, call.principal.clone()));
        caller.map(|(parent, principal)| self.put(parent, principal, event)).is_some()
    }

    pub fn settle(&mut self, call: CallId, outcome: Outcome) {
        self.put_for(call, Event::Result { call, outcome, log: String::new(), reset: false });
    }

    /// Gives each open call in a program, or in the whole run, the result that is true of it.
    pub fn close_calls(&mut self, within: Option<CallId>, why: &str) {
        let Some(run) = &self.run else { return };
        let inside = |id: &&CallId| within.is_none_or(|program| run.ancestors(**id).any(|(id, _)| id == program));
        // A call comes after the program that made it, and is closed before it.
        for id in run.open.iter().rev().filter(inside).copied().collect::<Vec<_>>() {
            let Some(call) = self.open_call(id) else { continue };
            let error = match call.intent.is_some() || call.has_begun() {
                false => Code::NotRun.because(format!("This call was not run: {why}.")),
                true => {
                    Code::OutcomeUnknown.because(format!("This call was cut off, and its outcome is unknown: {why}."))
                }
            };
            let reset = call.is_begun_script();
            self.put_for(id, Event::Result { call: id, outcome: Outcome::Error(error), log: String::new(), reset });
        }
    }

    pub fn end_run(&mut self, end: End) {
        if self.run.is_none() {
            return;
        }
        self.close_calls(None, if end == End::Cancelled { "the run was cancelled" } else { "the run failed" });
        let go_on = matches!(end, End::Done { .. }) && !self.conversation.unheard.is_empty();
        let is_quiet = self.has_nothing_to_report(&end);
        self.put_for_run(Event::RunEnded { end });
        if is_quiet {
            self.put_for_run(Event::Quiet);
        }
        if go_on {
            self.start_run(Task::Agent, None);
        }
    }

    /// Without a `model`, the thread keeps the one that it had.
    pub fn start_run(&mut self, task: Task, model: Option<String>) {
        self.start_attempt(task, model, false);
    }

    pub fn start_attempt(&mut self, task: Task, model: Option<String>, retry: bool) {
        let model = model.or_else(|| self.model.clone());
        self.put(None, Principal::User, Event::RunStarted { task, model, retry });
    }

    pub fn unpark(&mut self) {
        if self.run.as_ref().is_some_and(|run| run.parked) {
            self.put_for_run(Event::Resumed);
        }
    }
}
