//! The gate, the programs and the runs: everything between the API and the disk.
//!
//! [`Engine`] is the one handle. A thread that something happens in is an `OpenThread`: the fold of
//! its journal, plus the only way to append to it. While its run has work, a `driver` looks at that
//! state and starts what is due: a step of the agent, or one call's passage through the `gate`.
//! Each of those ends by appending entries, which make the next thing due. Nothing else is
//! remembered anywhere, so parking a run is dropping its driver, and resuming is folding again.

mod access;
mod attachments;
mod automations;
mod changes;
mod clashes;
mod decisions;
mod deletion;
mod driver;
mod export;
mod filing;
mod fork;
mod gate;
mod giving;
mod grants;
mod holdings;
mod import;
mod inbox;
mod made;
mod memories;
mod model_choice;
mod notifier;
mod open_thread;
mod outage;
mod partial;
mod payloads;
mod permits;
mod plugins;
mod programs;
mod providers;
mod receipts;
mod recovery;
mod registry;
mod rehearsal;
mod room;
mod runs;
mod sample;
mod secrets;
mod servers;
mod sessions;
mod set_aside;
mod settings;
mod shelves;
mod skills;
mod spending;
mod standing;
mod state;
mod switches;
mod timers;
mod tools;
mod upkeep;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use calzone_core::{Code, Digest, Error, Result, ThreadId};
use calzone_models::Models;
use calzone_sandbox::files::Disk;
use calzone_sandbox::guest::{self, Guest, Runtime};
use calzone_sandbox::process::{self, Warden};
use calzone_store::{Store, StoredSession};
use futures::FutureExt;
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Notify, broadcast};
use tokio_util::sync::CancellationToken;

pub use access::{Held, Holder, Remedy, Use};
pub use automations::{AutomationList, AutomationView, Delivered, Delivery, Occurrences, ScheduleReading, Turned};
pub use calzone_models::Source as FieldSource;
pub use calzone_sandbox::files::{HostFolder, Preview, decode_text};
pub use calzone_sandbox::guest::{Options as GuestOptions, compile_from_stdin};
pub use calzone_sandbox::process::{Level, Options as ProcessOptions, handed_on, keep};
pub use calzone_sandbox::untilde;
pub use calzone_store::backup;
pub use changes::{ChangedFile, FileDiff, Happened, OnlyCopy, Undone};
pub use clashes::{ClashChoices, OnClash, choice_for};
pub use decisions::Verdict;
pub use export::ExportFormat;
pub use giving::{NewReach, needs};
pub use grants::NewGrant;
pub use import::{Import, Report};
pub use inbox::{ApprovalView, ThreadView};
pub use memories::{Memory, MemoryRow};
pub use model_choice::ModelChoice;
pub use notifier::{NewNotifier, NotifierView};
pub use partial::{Delta, Partial};
pub use plugins::{Examining, Inspection, Installed, NewRelease, PluginView, Updated, Wanted};
pub use providers::{FieldView, ProviderView, Providers, Tested};
pub use rehearsal::{Case, Rehearsal};
pub use runs::{CallOutput, Extras, Sent};
pub use secrets::{NewSecret, SecretView, Secrets};
pub use servers::{Added, NO_STORE, NewServerReach, NewVariable, Pasted, ServerView, Servers, State as ServerState};
pub use sessions::SessionView;
pub use set_aside::{SetAside, SetAsideKind};
pub use settings::{NewSettings, PriceRow, Settings};
pub use shelves::Origin;
pub use skills::{
    Draft, Imported, NewSkill, SkillDetail, SkillText, SkillUpload, SkillView, ToolChoice, Wish, convert_skill,
};
pub use upkeep::{
    Backup, Check, Checks, Finding, LOG_NAME, LogLevel, LogLine, LogLines, NeededVariable, RestoreReport, Storage,
    read_logs,
};

use crate::open_thread::OpenThread;
use crate::registry::Registry;

/// How long a clean stop waits for effects that are under way.
const STOP_GRACE: Duration = Duration::from_secs(3);
const DELTAS_BUFFERED: usize = 1024;

pub struct Options {
    /// The data folder, which exists and which the caller has locked.
    pub home: PathBuf,
    /// What links to the inbox start with.
    pub origin: String,
    pub guests: guest::Options,
    pub processes: process::Options,
}

pub struct Engine {
    /// The data folder and the cache, with links resolved.
    home: PathBuf,
    cache: PathBuf,
    origin: String,
    automations: automations::Automations,
    notifier_set: Notify,
    notifier_error: Mutex<Option<String>>,
    observer: upkeep::Observer,
    retention_set: Notify,
    /// When a run last found no room for a value, and why.
    short_of_room: Arc<Mutex<Option<(Instant, Error)>>>,
    warden: Warden,
    /// When the last look at the skills and configs began.
    looked_at_disk: tokio::sync::Mutex<Instant>,
    /// Held by whoever changes one of those files.
    editing: tokio::sync::Mutex<()>,
    sign_ins: servers::SignIns,
    store: Store,
    disk: Arc<Disk>,
    models: RwLock<Arc<Models>>,
    ledger: spending::Ledger,
    guest_options: guest::Options,
    /// Made on first use: many runs never need a guest.
    runtime: OnceLock<Result<Runtime>>,
    registry: RwLock<Arc<Registry>>,
    changing_permits: tokio::sync::Mutex<()>,
    /// Held from a decision for always until its switch is set, so that the very next call doesn't ask again.
    setting_a_switch: tokio::sync::RwLock<()>,
    workbench: plugins::Workbench,
    /// Present in a rehearsal.
    stage: Option<rehearsal::Stage>,
    sessions: tokio::sync::Mutex<Vec<StoredSession>>,
    /// Held by a deletion, and by a fork, a backup and an undo, which must not use a thread whose blobs are going.
    deleting: Arc<tokio::sync::Mutex<()>>,
    open: Mutex<HashMap<ThreadId, Weak<OpenThread>>>,
    /// Shared by every call between its intent and its result. A clean stop takes it whole.
    effects: Arc<tokio::sync::RwLock<()>>,
    key_locks: Box<receipts::KeyLocks>,
    timer_set: Notify,
    model_needed: Notify,
    deltas: broadcast::Sender<Arc<Delta>>,
    stopped: CancellationToken,
}

impl Engine {
    /// Opens the data folder, and goes on with every run that was under way.
    pub async fn start(options: Options) -> Result<Arc<Self>> {
        Self::start_on(options, None).await
    }

    async fn start_on(options: Options, stage: Option<rehearsal::Stage>) -> Result<Arc<Self>> {
        let store = Store::open(&options.home)?;

        let (home, cache) = (real_folder(options.home)?, real_folder(options.guests.cache.clone())?);
        // Through /proc a grant of / would reach the server's own environment and memory.
        let hidden = vec![home.clone(), cache.clone(), "/proc".into(), "/sys".into()];
        let (home, cache, permits, looked) =
            (PathBuf::from(home), PathBuf::from(cache), store.permits().await?, Instant::now());
        let shelves = shelves::Shelves::read(&home, &cache, &store.blobs, &permits, None);
        let (registry, scratch) = (Registry::new(permits, shelves, None)?, real_folder(home.join("scratch"))?);
        let (models, disk) = (models_for(&registry, &store, None), Arc::new(Disk::new(scratch.into(), hidden)));
        // What a crash left of an upload.
        disk.remove_scratch(&ThreadId(attachments::UPLOADS.into()))?;
        let engine = Arc::new(Self {
            origin: options.origin,
            automations: automations::Automations::new()?,
            notifier_set: Notify::new(),
            notifier_error: Mutex::default(),
            ledger: spending::Ledger::load(&store).await?,
            warden: Warden::new(options.processes, vec![home.clone(), cache.clone()]),
            home,
            cache,
            looked_at_disk: looked.into(),
            editing: tokio::sync::Mutex::default(),
            sign_ins: servers::SignIns::default(),
            sessions: store.sessions().await?.into(),
            deleting: Arc::default(),
            observer: upkeep::Observer::default(),
            retention_set: Notify::new(),
            short_of_room: Arc::default(),
            store,
            disk,
            models: models.into(),
            guest_options: options.guests,
            runtime: OnceLock::new(),
            registry: RwLock::new(Arc::new(registry)),
            changing_permits: tokio::sync::Mutex::default(),
            setting_a_switch: tokio::sync::RwLock::default(),
            workbench: plugins::Workbench::default(),
            stage,
            open: Mutex::default(),
            effects: Arc::default(),
            key_locks: Box::default(),
            timer_set: Notify::new(),
            model_needed: Notify::new(),
            deltas: broadcast::Sender::new(DELTAS_BUFFERED),
            stopped: CancellationToken::new(),
        });
        let prober = engine.clone();
        tokio::spawn(async move { prober.warden.confinement().await.level });
        engine.tend_servers(&[], &engine.registry()).await;
        // These are cancelled, which must come before their timers can wake them.
        for call in engine.store.unfinished_calls().await? {
            engine.clone().resume(call, None).await;
        }
        engine.hold_restored_runs().await?;
        for thread in engine.store.active_threads().await? {
            tokio::spawn(engine.clone().resume(thread, None));
        }
        for duty in [
            timers::wake_sleepers(engine.clone()).boxed(),
            model_choice::wake_for_model(engine.clone()).boxed(),
            plugins::reload_watched(engine.clone()).boxed(),
            shelves::watch(engine.clone()).boxed(),
            automations::keep_schedules(engine.clone()).boxed(),
            notifier::notify(engine.clone()).boxed(),
            upkeep::delete_old_threads(engine.clone()).boxed(),
        ] {
            tokio::spawn(engine.stopped.clone().run_until_cancelled_owned(duty));
        }
        tokio::spawn(engine.clone().finish_deletions());
        Ok(engine)
    }

    /// Leaves every run where it is, to go on at the next start.
    pub async fn stop(&self) -> Result<()> {
        let _quiet = tokio::time::timeout(STOP_GRACE, self.effects.write()).await;
        self.stopped.cancel();
        self.end_servers().await;
        self.store.close().await
    }

    fn registry(&self) -> Arc<Registry> {
        self.registry.read().clone()
    }

    fn models(&self) -> Arc<Models> {
        self.models.read().clone()
    }

    fn runtime(&self) -> Result<&Runtime> {
        let runtime = self.runtime.get_or_init(|| Runtime::new(self.guest_options.clone()));
        runtime.as_ref().map_err(Error::clone)
    }

    /// A component from the binary or the blobs, ready to run.
    async fn guest(&self, digest: Digest) -> Result<Guest> {
        let blobs = self.store.blobs.clone();
        let bytes = move || bundled_bytes(digest).map_or_else(|| blobs.get(digest), |bytes| Ok(bytes.to_vec()));
        self.runtime()?.load(digest, bytes).await
    }
}

fn models_for(Registry { permits, .. }: &Registry, store: &Store, earlier: Option<&Models>) -> Arc<Models> {
    let keys = Arc::new(providers::StoredKeys(store.vault.clone()));
    Arc::new(Models::new(&permits.preferences, &permits.variables, keys, earlier))
}

fn bundled_bytes(digest: Digest) -> Option<&'static [u8]> {
    calzone_catalog::BUNDLED.iter().find(|guest| guest.digest == digest).map(|guest| guest.bytes)
}

/// Makes the folder if need be, private to the user, and gives its path with links resolved.
fn real_folder(path: PathBuf) -> Result<String> {
    use std::os::unix::fs::DirBuilderExt;

    let unusable =
        |why: &dyn std::fmt::Display| Code::Unavailable.because(format!("{} can't be used: {why}.", path.display()));
    let made = std::fs::DirBuilder::new().recursive(true).mode(0o700).create(&path);
    let real = made.and_then(|()| path.canonicalize()).map_err(|error| unusable(&error))?;
    real.into_os_string().into_string().map_err(|_| unusable(&"its name is not UTF-8"))
}
