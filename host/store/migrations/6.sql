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
