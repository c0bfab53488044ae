-- A thread gets a number for the search index, a snippet, and the user's filing.
CREATE TABLE threads_2 (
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
    place       INTEGER AS (sort_seq + (pinned << 52)) STORED -- its order in a queue, and a page's cursor
) STRICT;
INSERT INTO threads_2 (id, title, listed, status, unread, active, wake_at, sort_seq, updated_at, reply_seq, error)
SELECT id, title, listed, status, unread, active, wake_at, sort_seq, updated_at, reply_seq, error FROM threads;
DROP TABLE threads;
ALTER TABLE threads_2 RENAME TO threads;

-- With `= 1`, SQLite knows a column's value from the condition, so a count never reads the table.
CREATE INDEX threads_all ON threads (place) WHERE listed = 1;
CREATE INDEX threads_unread ON threads (place) WHERE listed = 1 AND unread = 1;
CREATE INDEX threads_action ON threads (place) WHERE listed = 1 AND status = 'waiting';
CREATE INDEX threads_filed ON threads (folder, place, unread) WHERE listed = 1 AND folder IS NOT NULL;
CREATE INDEX threads_active ON threads (sort_seq) WHERE active;
CREATE INDEX threads_waking ON threads (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX threads_needing ON threads (sort_seq) WHERE needs_model;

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
