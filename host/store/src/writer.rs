//! The one thread that writes, and the grouping of commits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use calzone_core::{Entry, Error, Event, Result, Seq, ThreadId};
use rusqlite::Connection;
use tokio::sync::{oneshot, watch};

use crate::{Blobs, Store, failed, journal, projection};

/// Bounds how long the first of a group waits for the rest to be written.
const MOST_PER_COMMIT: usize = 512;
/// A call is soon followed by its intent or its result, and nothing waits for it before that.
/// Holding its commit this long at most lets the two share a sync.
const LINGER: Duration = Duration::from_millis(2);

enum Job {
    Append(Append),
    Run(Box<dyn FnOnce(&mut Connection) + Send>),
}

struct Append {
    to: Arc<Target>,
    entries: Vec<Entry>,
    done: Box<dyn FnOnce(Result<()>) + Send>,
}

impl Append {
    fn ends_with_a_call(&self) -> bool {
        matches!(self.entries.last(), Some(Entry { event: Event::Call { .. }, .. }))
    }
}

struct Target {
    thread: ThreadId,
    broken: AtomicBool,
}

/// Appends to one thread's journal, in order. After a failed write it refuses all later ones,
/// so that a journal never has a gap. A new appender starts again from what is on disk.
pub struct Appender {
    target: Arc<Target>,
    jobs: mpsc::Sender<Job>,
}

impl Appender {
    /// Queues entries that are written together or not at all. `done` hears when they are on
    /// disk. It is called on the writer thread, so it must be brief.
    pub fn append(&self, entries: Vec<Entry>, done: impl FnOnce(Result<()>) + Send + 'static) {
        let (to, done) = (self.target.clone(), Box::new(done));
        let sent = self.jobs.send(Job::Append(Append { to, entries, done }));
        sent.expect("the writer runs while anything can send to it");
    }
}

impl Store {
    pub fn appender(&self, thread: ThreadId) -> Appender {
        let broken = AtomicBool::new(false);
        Appender { target: Arc::new(Target { thread, broken }), jobs: self.writer.jobs.clone() }
    }
}

pub struct Writer {
    jobs: mpsc::Sender<Job>,
    pub newest: watch::Receiver<Seq>,
}

impl Writer {
    pub fn start(mut db: Connection, blobs: Arc<Blobs>) -> Result<Self> {
        let (announce, newest) = watch::channel(journal::newest(&db).map_err(failed)?);
        let (jobs, queue) = mpsc::channel();
        let work = move || {
            while let Ok(first) = queue.recv() {
                let (mut group, mut next, until) = (Vec::new(), Some(first), Instant::now() + LINGER);
                while let Some(job) = next.take() {
                    match job {
                        Job::Append(append) => group.push(append),
                        Job::Run(run) => {
                            commit(&mut db, std::mem::take(&mut group), &announce, &blobs);
                            run(&mut db);
                        }
                    }
                    if group.len() < MOST_PER_COMMIT {
                        let lingers = group.iter().all(Append::ends_with_a_call);
                        let wait =
                            if lingers { until.saturating_duration_since(Instant::now()) } else { Duration::ZERO };
                        next = queue.recv_timeout(wait).ok();
                    }
                }
                commit(&mut db, group, &announce, &blobs);
            }
        };
        std::thread::Builder::new().name("journal".into()).spawn(work).map_err(Error::internal)?;
        Ok(Self { jobs, newest })
    }

    /// Runs `write` after everything that is already queued.
    pub async fn run<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let job = Job::Run(Box::new(move |db| drop(answer.send(write(db)))));
        self.jobs.send(job).map_err(Error::internal)?;
        answered.await.map_err(Error::internal)?.map_err(failed)
    }
}

fn commit(db: &mut Connection, group: Vec<Append>, announce: &watch::Sender<Seq>, blobs: &Blobs) {
    let (refused, group): (Vec<_>, Vec<_>) = group.into_iter().partition(|it| it.to.broken.load(Ordering::Relaxed));
    for append in refused {
        (append.done)(Err(Error::internal("An earlier write to this thread failed.")));
    }
    if group.is_empty() {
        return;
    }
    let written = write(db, &group).map_err(failed);
    if let Ok(Some(newest)) = written {
        announce.send_replace(newest);
        // An approval only repeats its call's arguments.
        let events = group.iter().flat_map(|append| &append.entries).map(|entry| &entry.event);
        events.filter(|it| !matches!(it, Event::Approval { .. })).flat_map(Event::blobs).for_each(|it| blobs.named(it));
    }
    for append in group {
        append.to.broken.fetch_or(written.is_err(), Ordering::Relaxed);
        (append.done)(written.clone().map(drop));
    }
}

fn write(db: &mut Connection, group: &[Append]) -> rusqlite::Result<Option<Seq>> {
    let transaction = db.transaction()?;
    let mut newest = None;
    for Append { to, entries, .. } in group {
        for entry in entries {
            let seq = journal::insert(&transaction, &to.thread, entry)?;
            projection::apply(&transaction, &to.thread, seq, entry)?;
            newest = Some(seq);
        }
    }
    transaction.commit()?;
    Ok(newest)
}
