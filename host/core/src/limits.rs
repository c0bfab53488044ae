//! Every cap on an input. docs/limits.md states them for users.

use std::fmt;
use std::time::Duration;

/// A number of bytes, which prints in binary units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    pub const fn bytes(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
        match units.into_iter().find(|(bits, _)| self.0 >> bits > 0) {
            Some((bits, unit)) => {
                let tenths = (self.0 as f64 / f64::from(1 << bits) * 10.0).round();
                write!(f, "{} {unit}", tenths / 10.0)
            }
            None => write!(f, "{} byte{}", self.0, if self.0 == 1 { "" } else { "s" }),
        }
    }
}

const fn kib(count: u64) -> Size {
    Size(count << 10)
}

const fn mib(count: u64) -> Size {
    Size(count << 20)
}

// Requests
pub const REQUEST_BODY: Size = mib(8);
pub const REQUEST_TIME: Duration = Duration::from_secs(30);
pub const PROMPT: Size = mib(1);
pub const NAME_CHARS: usize = 64;
pub const QUEUED_MESSAGES: usize = 100;
pub const PAGE_THREADS: u32 = 500;
/// This is well under the 128 levels that `serde_json` reads, so that a value still fits inside an entry or an answer.
pub const JSON_DEPTH: usize = 64;
/// Values are counted because one that is written in two bytes takes about fifty times that once it is parsed.
pub const JSON_VALUES: usize = 200_000;

// The inbox
pub const TITLE_CHARS: usize = 200;
pub const INBOX_FOLDERS: u32 = 200;
pub const SEARCH_CHARS: usize = 500;
pub const SEARCH_TERMS: usize = 16;
/// In a large inbox, a search term is matched as a prefix only if at most this many words start with it.
pub const SEARCH_ENDINGS: usize = 50;
/// How much of one message or answer is indexed for search. The next limit is the same for a call's arguments.
pub const INDEXED_CHARS: usize = 200_000;
pub const INDEXED_CALL_CHARS: usize = 1000;
pub const PREVIEW: Size = kib(256);
pub const PREVIEW_TAGS: usize = 10_000;
/// The total size of the scratch files that a fork copies.
pub const FORKED_FILES: Size = mib(1024);
pub const BROWSED_FOLDERS: usize = 2000;

// Signing in
pub const LINK_TIME: Duration = Duration::from_secs(600);
pub const OPEN_LINKS: usize = 100;
pub const SESSION_TIME: Duration = Duration::from_secs(365 * 24 * 3600);
pub const SESSIONS: usize = 100;

// Runs
pub const STEPS: u64 = 500;
/// The highest budget that can be set, in any measure.
pub const BUDGET: f64 = 1e12;
pub const INSTRUCTION_CHARS: usize = 8000;
pub const TODOS: usize = 100;
pub const TODO_CHARS: usize = 500;
pub const CALLS_PER_RUN: usize = 50_000;
/// The total size of the arguments and results of the calls that guests make.
pub const DATA_PER_RUN: Size = mib(512);
pub const OPEN_APPROVALS: usize = 1000;
pub const OPEN_PROGRAMS: usize = 200;
pub const NESTED_PROGRAMS: usize = 8;
pub const CALLS_AT_ONCE: usize = 16;
pub const QUESTION_CHARS: usize = 20_000;
pub const CHOICES: usize = 100;
pub const CHOICE_CHARS: usize = 1000;
pub const SLEEP: Duration = Duration::from_secs(366 * 24 * 3600);

// Models
/// The context window, in tokens, of a model whose real window is unknown.
pub const ASSUMED_WINDOW: u64 = 128_000;
pub const WINDOWS: std::ops::RangeInclusive<u64> = 2048..=100_000_000;
pub const PRICE: f64 = 1e6;
pub const OWN_PRICES: usize = 1000;
pub const REQUESTS_TO_A_PROVIDER: u64 = 100_000;
/// OpenAI and Groq take no more tools in one request, and no provider is known to take fewer.
pub const LISTED_TOOLS: usize = 128;
pub const FIRST_TOOLS: usize = 100;
/// The most of one result that a model is shown.
pub const RESULT_CHARS: usize = 40_000;
/// The reply of a skill that the user started, and the output of a direct call.
pub const REPLY_CHARS: usize = 1_000_000;
/// How many of one result's pictures a model is shown, and up to what size.
pub const PICTURES: usize = 4;
pub const PICTURE: Size = mib(3);
pub const MODEL_CALLS_PER_RUN: usize = 1000;
pub const MODEL_ANSWER: Size = mib(8);
/// How many times a model request is tried before its run goes to sleep.
pub const MODEL_ATTEMPTS: u32 = 5;
pub const MODEL_SILENCE: Duration = Duration::from_secs(300);
/// How long a model may write nothing while its connection stays alive.
pub const MODEL_THINKING: Duration = Duration::from_secs(3600);
/// An outage that has lasted this long puts its thread in Unread.
pub const OUTAGE_TOLD: Duration = Duration::from_secs(600);
pub const MODEL_TABLE: Size = mib(32);
/// How long a run waits for a provider to recover before it fails.
pub const OUTAGE: Duration = Duration::from_secs(12 * 3600);

// Automations
pub const AUTOMATIONS: usize = 1000;
pub const CRON_CHARS: usize = 200;
pub const WEBHOOK_BODY: Size = mib(1);
/// How far the time in a webhook's signature may be from the server's.
pub const SIGNATURE_AGE: Duration = Duration::from_secs(300);
/// A secret that a sender has issued has at least this many characters.
pub const LEAST_SECRET_CHARS: usize = 16;
pub const WATCHED_FILES: usize = 20_000;
/// The most files or messages that one run is given. The others go to the next.
pub const BATCH_ITEMS: usize = 200;
/// The most runs in a row that are each started by files which the one before may have made.
pub const CHAINED_RUNS: u32 = 10;
/// What `/automation` keeps between runs.
pub const AUTOMATION_FOLDER: Size = mib(1);
pub const AUTOMATION_FILES: usize = 100;
pub const PROPOSED_FILES: usize = 20;
pub const PUSH_SUBSCRIPTIONS: usize = 20;
pub const SPENDING_DAYS: u32 = 366;
pub const DELIVERIES_PER_MINUTE: u32 = 300;
pub const MOST_DELIVERIES_PER_MINUTE: u32 = 100_000;
/// How long the Trash keeps a thread.
pub const TRASH_TIME: Duration = Duration::from_secs(30 * 24 * 3600);
/// How long the same `Idempotency-Key` gets the same answer.
pub const RECEIPT_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);
pub const IDEMPOTENCY_KEY_BYTES: usize = 255;
/// How many links from public pages a private thread follows without asking. More choices could spell out a secret.
pub const FOLLOWED_LINKS: usize = 10;
/// How much of a request's body its card shows.
pub const SHOWN_BODY: Size = Size(16 << 10);
/// The size of a manifest, a token or an error from an OCI registry.
pub const REGISTRY_ANSWER: Size = mib(4);
/// How long an occurrence is kept, and so how long a webhook delivery's id is remembered.
pub const OCCURRENCE_KEPT: Duration = Duration::from_secs(90 * 24 * 3600);
pub const SHOWN_OCCURRENCES: u32 = 200;

// Unattended servers
pub const LEAST_FREE_SPACE: Size = mib(1);
pub const RETENTION_DAYS: u32 = 36_500;
pub const LOG_DAYS: usize = 14;
pub const SHOWN_LOG_LINES: usize = 500;
/// The next three limits are per minute. `OF_ONE` means from one client address.
pub const GUESSES_OF_ONE: usize = 10;
pub const FAILED_SIGN_INS_OF_ONE: usize = 100;
pub const FAILED_SIGN_INS: usize = 1000;

// Attachments and memories
pub const ATTACHMENT: Size = mib(50);
pub const UPLOAD_TIME: Duration = Duration::from_secs(600);
pub const ATTACHMENTS_PER_MESSAGE: usize = 20;
/// How many uploads that no message has attached yet are kept.
pub const UPLOADS: usize = 200;
pub const UPLOAD_KEPT: Duration = Duration::from_secs(7 * 24 * 3600);
pub const MEMORY: Size = mib(1);
pub const MEMORIES: usize = 5000;
/// The length of the list of memories that an agent is given.
pub const MEMORY_LIST_CHARS: usize = 2000;

// Files
pub const PATH: Size = kib(4);
pub const LINKS_FOLLOWED: usize = 40;
pub const FOLDER_DEPTH: usize = 100;
pub const PAGE_LINES: usize = 2000;
pub const PAGE_CHARS: usize = 30_000;
/// The size of a file that is edited, or that a program reads whole.
pub const TEXT_FILE: Size = mib(32);
/// How much one change may replace or delete. It is limited because the journal keeps a copy.
pub const KEPT_PER_CHANGE: Size = mib(1024);
/// The size of the extended attributes of all that one change destroys. They are kept in its journal entry.
pub const KEPT_ATTRIBUTES: Size = mib(16);
pub const DELETED_ENTRIES: usize = 10_000;
pub const LISTED_ENTRIES: usize = 100_000;
/// How many entries or matches a model is shown unless it asks for more.
pub const SHOWN_ENTRIES: usize = 500;
pub const PATTERN_CHARS: usize = 1000;
pub const SEARCHED_ENTRIES: usize = 1_000_000;
pub const SEARCH_TIME: Duration = Duration::from_secs(60);
pub const GITIGNORE: Size = kib(256);
pub const BYTES_FILE: Size = mib(16);
pub const SEARCHED_LINE: Size = mib(64);
pub const MATCHED_LINE_CHARS: usize = 500;

// Guests
pub const GUEST_CPU: Duration = Duration::from_secs(30);
pub const TOOL_TIME: Duration = Duration::from_secs(600);
pub const GUEST_MEMORY: Size = mib(512);
/// The memory that each guest can get, however much the other guests have taken.
pub const ASSURED_MEMORY: Size = mib(32);
pub const SHARED_MEMORY: Size = mib(2048);
pub const GUEST_STACK: Size = mib(4);
pub const GUEST_LOG: Size = mib(1);
pub const GUEST_VALUE: Size = mib(32);
/// The length of a guest's failure message, and of the log that is kept with its result.
pub const FAILURE_CHARS: usize = 4000;
pub const RESULT_FILES: usize = 100;
pub const GUEST_HANDLES: usize = 1024;
pub const OPEN_FILES: usize = 128;
/// How much one tool call may write, replace and delete in total.
pub const TOOL_DISK: Size = mib(2048);
pub const TOOL_CHANGES: usize = 25_000;
pub const PROGRAM_SLOTS: usize = 64;
pub const PROGRAM_SLOTS_PER_RUN: usize = 16;
pub const TOOL_SLOTS: usize = 48;
pub const COMPONENT: Size = mib(64);
pub const DESCRIPTION: Size = kib(256);
/// The size of a schema once its references are expanded.
pub const SCHEMA: Size = kib(256);
pub const COMPILE_TIME: Duration = Duration::from_secs(300);
pub const COMPILE_MEMORY: Size = mib(4096);

// Plugins
/// The size of a ZIP, both packed and unpacked.
pub const ARCHIVE: Size = mib(128);
pub const ARCHIVE_ENTRIES: usize = 10_000;
pub const DOWNLOAD_TIME: Duration = Duration::from_secs(600);
pub const MANIFEST: Size = kib(64);
/// The number of items in each list of a manifest.
pub const MANIFEST_ITEMS: usize = 100;
pub const MANIFEST_TEXT_CHARS: usize = 1000;
/// The size of a byte list in a call by reflection. The host holds each byte as a separate value.
pub const REFLECTED_BYTES: Size = mib(4);
pub const COMPILED_CACHE: Size = mib(2048);
pub const TEST_FILE: Size = mib(8);

// Reach
pub const HOSTS: usize = 1000;
pub const PATTERNS: usize = 1000;
pub const SECRET: Size = kib(8);
pub const LENT_FILES: usize = 100;
/// How many different denials, and how many used hosts, one thread records for each plugin or agent.
pub const NOTED_PER_HOLDER: usize = 100;
pub const REQUESTS_PER_CALL: usize = 1000;
pub const REQUESTS_AT_ONCE: usize = 16;
pub const CONNECT_TIME: Duration = Duration::from_secs(30);
/// How long to wait for the start of a response.
pub const RESPONSE_TIME: Duration = Duration::from_secs(300);

// Skills
pub const SKILL_FILE: Size = mib(1);
pub const FRONT_MATTER: Size = kib(64);
pub const SKILLS: usize = 5000;
/// The length of the list of skills in an agent's prompt. `find_skills` finds the rest.
pub const SKILL_LIST_CHARS: usize = 3000;
pub const SKILL_UPLOAD: Size = mib(32);
/// Linux takes no longer argument than four times this in bytes.
pub const COMMAND_CHARS: usize = 30_000;
pub const LONGEST_COMMAND: Duration = Duration::from_secs(3600);
/// How many hosts a command may name, and how many packages.
pub const COMMAND_NAMES: usize = 20;
/// The files and folders that a command may have written at one time, including those that don't land.
pub const STAGED_ENTRIES: usize = 200_000;
/// The defaults for a native program together with all that it starts.
pub const PROGRAM_MEMORY: Size = mib(4096);
pub const PROGRAM_PROCESSES: u64 = 2048;
pub const PROGRAM_CPU: Duration = Duration::from_secs(3600);
pub const PROGRAM_DISK: Size = mib(4096);
pub const SCRIPT_TIME: Duration = Duration::from_secs(600);
/// The size of a script's stdout, and of its stderr.
pub const SCRIPT_OUTPUT: Size = mib(8);

// MCP servers
pub const SERVERS: usize = 200;
pub const SERVER_CONFIG: Size = mib(1);
/// The size of a plugin's server entry: command or address, with variables or headers. An install shows all of it.
pub const PLUGIN_SERVER: Size = kib(16);
/// This is long because a server may have to download itself first.
pub const SERVER_START: Duration = Duration::from_secs(120);
/// How long a run waits for servers that are still connecting, before it goes on without their tools.
pub const WAIT_FOR_SERVERS: Duration = Duration::from_secs(15);
/// How long to wait for a call's result or its next progress report.
pub const SERVER_SILENCE: Duration = Duration::from_secs(600);
pub const SERVER_CALL: Duration = Duration::from_secs(6 * 3600);
pub const SERVER_MESSAGE: Size = mib(32);
pub const HANDED_FILE: Size = mib(20);
pub const SERVER_TOOLS: usize = 1000;
pub const SERVER_LOG_LINES: usize = 500;
pub const SERVER_FILES: usize = 100;
pub const VARIABLE: Size = kib(64);
/// How many times one call may ask for input.
pub const INQUIRIES: usize = 20;
/// How long a call to a server on an older protocol is held open for the user's answer.
pub const INQUIRY_TIME: Duration = Duration::from_secs(600);
pub const PROXY_CONNECTIONS: usize = 256;

/// How many changes to grants, plugins, skills and servers stay on record. The oldest are dropped first.
pub const ACCESS_CHANGES: u32 = 2000;

/// The value of a plugin's setting.
pub const SETTING: Size = kib(8);
pub const CONNECTIONS_PER_PLUGIN: usize = 20;
/// How many sessions with mail servers one call of a tool may open.
pub const SESSIONS_PER_CALL: usize = 50;
/// How long a mail server may be silent.
pub const MAIL_SERVER_SILENCE: Duration = Duration::from_secs(120);
