-- The whole schema of format 6, the first that was released.

-- The journal. Rows are appended and never rewritten. AUTOINCREMENT keeps an event id from being
-- used twice, even once threads are deleted.
CREATE TABLE entries (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    thread    TEXT    NOT NULL,
    run       INTEGER NOT NULL,
    parent    INTEGER,
    principal TEXT    NOT NULL,
    at        INTEGER NOT NULL, -- milliseconds since 1970
    version   INTEGER NOT NULL, -- of the format of `event`
    event     TEXT    NOT NULL
) STRICT;
CREATE INDEX entries_of_thread ON entries (thread, seq);

-- The next three tables are projections, written in the transaction of their entry.
CREATE TABLE threads (
    number      INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT    NOT NULL UNIQUE,
    title       TEXT    NOT NULL,
    listed      INTEGER NOT NULL,
    status      TEXT    NOT NULL,
    unread      INTEGER NOT NULL,
    active      INTEGER NOT NULL, -- the run has work to do, so a restart resumes it
    wake_at     INTEGER,          -- the first timer of a parked run
    sort_seq    INTEGER NOT NULL, -- the last entry that moved the thread to the top
    updated_at  INTEGER NOT NULL,
    reply_seq   INTEGER,          -- the entry that holds the last reply
    error       TEXT,
    snippet     TEXT    NOT NULL DEFAULT '',
    needs_model INTEGER NOT NULL DEFAULT 0,
    pinned      INTEGER NOT NULL DEFAULT 0,
    folder      TEXT,
    place       INTEGER AS (sort_seq + (pinned << 52)) STORED, -- its order in a queue, and a page's cursor
    opened_at   INTEGER NOT NULL DEFAULT 0, -- an older entry is a fork's copy
    model       TEXT,
    plan        TEXT,             -- how far the thread has come
    plan_seq    INTEGER
) STRICT;
-- With `= 1`, SQLite knows a column's value from the condition, so a count never reads the table.
CREATE INDEX threads_all ON threads (place) WHERE listed = 1;
CREATE INDEX threads_unread ON threads (place) WHERE listed = 1 AND unread = 1;
CREATE INDEX threads_action ON threads (place) WHERE listed = 1 AND status = 'waiting';
CREATE INDEX threads_filed ON threads (folder, place, unread) WHERE listed = 1 AND folder IS NOT NULL;
CREATE INDEX threads_active ON threads (sort_seq) WHERE active;
CREATE INDEX threads_waking ON threads (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX threads_needing ON threads (sort_seq) WHERE needs_model;

CREATE TABLE approvals (
    id          TEXT PRIMARY KEY,
    thread      TEXT    NOT NULL,
    call        INTEGER,
    open        INTEGER NOT NULL,
    opened_seq  INTEGER NOT NULL,
    decided_seq INTEGER, -- absent when it was closed with its call, undecided
    expires_at  INTEGER
) STRICT;
CREATE INDEX approvals_open ON approvals (thread, call) WHERE open;
CREATE INDEX approvals_expiring ON approvals (expires_at) WHERE open AND expires_at IS NOT NULL;

CREATE TABLE thread_blobs (
    thread TEXT NOT NULL,
    blob   BLOB NOT NULL,
    PRIMARY KEY (thread, blob)
) STRICT, WITHOUT ROWID;

-- What the user granted and installed.
CREATE TABLE grants (
    name     TEXT PRIMARY KEY,
    path     TEXT    NOT NULL,
    writable INTEGER NOT NULL,
    ask      INTEGER NOT NULL,
    only_for TEXT -- a plugin's id; absent for the main agent
) STRICT;

CREATE TABLE plugins (
    id           TEXT PRIMARY KEY,
    installation TEXT NOT NULL UNIQUE,
    component    BLOB NOT NULL,
    description  TEXT NOT NULL,
    manifest     TEXT,
    imports      TEXT NOT NULL DEFAULT '[]',
    source       TEXT NOT NULL DEFAULT '',
    watch        INTEGER NOT NULL DEFAULT 0,
    secrets      TEXT NOT NULL DEFAULT '{}',
    pending      TEXT, -- an update that waits for consent
    bundle       TEXT  -- what a plugin without a component holds
) STRICT;

CREATE TABLE plugin_reach (
    installation TEXT PRIMARY KEY,
    reach        TEXT NOT NULL
) STRICT;

CREATE TABLE folders (
    id   TEXT PRIMARY KEY,
    name TEXT NOT NULL
) STRICT;

-- `words` are already folded and parted by spaces. A row's id holds its entry and its thread's number.
CREATE VIRTUAL TABLE search USING fts5(words, content = '', columnsize = 0, tokenize = 'ascii');
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE search_words USING fts5vocab(search, instance);

-- What a deletion has still to erase. A start finishes the work.
CREATE TABLE deleted_threads (
    id     TEXT PRIMARY KEY,
    number INTEGER -- absent if it was never in the search index
) STRICT;
CREATE TABLE loose_blobs (blob BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;
CREATE INDEX blobs_in_use ON thread_blobs (blob);

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    proof      BLOB    NOT NULL, -- a hash of the cookie and the token
    device     TEXT    NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE VIEW plugin_blobs (blob) AS
    SELECT component FROM plugins
    UNION ALL
    SELECT unhex(pending ->> 'component') FROM plugins WHERE pending IS NOT NULL;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- Two more projections of the journal.
CREATE TABLE reached (
    thread TEXT    NOT NULL,
    holder TEXT    NOT NULL, -- an installation, or empty for the main agent
    need   TEXT    NOT NULL,
    denied INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    PRIMARY KEY (thread, holder, need, denied)
) STRICT, WITHOUT ROWID;

CREATE TABLE loans (
    id     TEXT PRIMARY KEY,
    thread TEXT NOT NULL,
    loan   TEXT NOT NULL
) STRICT;
CREATE INDEX loans_of_thread ON loans (thread);

-- A projection. A day's row outlives its threads, so that deleting them frees no budget.
CREATE TABLE spending (
    owner          TEXT PRIMARY KEY, -- a thread's id, or a date in the server's time zone
    steps          INTEGER NOT NULL,
    input_tokens   INTEGER NOT NULL,
    output_tokens  INTEGER NOT NULL,
    cached_tokens  INTEGER NOT NULL,
    dollars        REAL    NOT NULL,
    unpriced       INTEGER NOT NULL,
    ms             INTEGER NOT NULL,
    context        TEXT
) STRICT, WITHOUT ROWID;

-- Attachments that no message names yet. Each holds its blobs in thread_blobs, as `upload:<id>`.
CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    attachment TEXT    NOT NULL,
    at         INTEGER NOT NULL
) STRICT;

CREATE TABLE automations (
    id      TEXT PRIMARY KEY,
    form    TEXT NOT NULL,
    secret  TEXT,   -- a webhook's: its hash, and where it is kept
    next_at INTEGER -- absent unless it is a schedule that is switched on
) STRICT;
CREATE INDEX automations_due ON automations (next_at) WHERE next_at IS NOT NULL;

-- One that started a thread is written with that thread's first entries, as is the new `next_at`.
CREATE TABLE occurrences (
    number     INTEGER PRIMARY KEY,
    automation TEXT    NOT NULL,
    at         INTEGER NOT NULL,
    cause      TEXT    NOT NULL,
    due        INTEGER,
    delivery   BLOB,
    thread     TEXT -- absent if it was skipped
) STRICT;
CREATE INDEX occurrences_by_time ON occurrences (automation, at);
CREATE INDEX occurrences_started ON occurrences (thread) WHERE thread IS NOT NULL;
CREATE UNIQUE INDEX occurrences_delivered ON occurrences (automation, delivery) WHERE delivery IS NOT NULL;
