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
    id         TEXT PRIMARY KEY,
    title      TEXT    NOT NULL,
    listed     INTEGER NOT NULL,
    status     TEXT    NOT NULL,
    unread     INTEGER NOT NULL,
    active     INTEGER NOT NULL, -- the run has work to do, so a restart resumes it
    wake_at    INTEGER,          -- the first timer of a parked run
    sort_seq   INTEGER NOT NULL, -- the last entry that moved the thread to the top
    updated_at INTEGER NOT NULL,
    reply_seq  INTEGER,          -- the entry that holds the last reply
    error      TEXT
) STRICT;
CREATE INDEX threads_all ON threads (sort_seq) WHERE listed;
CREATE INDEX threads_unread ON threads (sort_seq) WHERE listed AND unread;
CREATE INDEX threads_action ON threads (sort_seq) WHERE listed AND status = 'waiting';
CREATE INDEX threads_active ON threads (sort_seq) WHERE active;
CREATE INDEX threads_waking ON threads (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE approvals (
    id          TEXT PRIMARY KEY,
    thread      TEXT    NOT NULL,
    call        INTEGER,
    open        INTEGER NOT NULL,
    opened_seq  INTEGER NOT NULL,
    decided_seq INTEGER -- absent when it was closed with its call, undecided
) STRICT;
CREATE INDEX approvals_open ON approvals (thread, call) WHERE open;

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
    description  TEXT NOT NULL
) STRICT;

CREATE TABLE plugin_reach (
    installation TEXT PRIMARY KEY,
    reach        TEXT NOT NULL
) STRICT;
