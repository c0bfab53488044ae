ALTER TABLE plugins ADD COLUMN manifest TEXT;
ALTER TABLE plugins ADD COLUMN imports TEXT NOT NULL DEFAULT '[]';
ALTER TABLE plugins ADD COLUMN source TEXT NOT NULL DEFAULT '';
ALTER TABLE plugins ADD COLUMN watch INTEGER NOT NULL DEFAULT 0;
ALTER TABLE plugins ADD COLUMN secrets TEXT NOT NULL DEFAULT '{}'; -- where each goes and is kept, never a value
ALTER TABLE plugins ADD COLUMN pending TEXT; -- an update that waits for consent

CREATE VIEW plugin_blobs (blob) AS
    SELECT component FROM plugins
    UNION ALL
    SELECT unhex(pending ->> 'component') FROM plugins WHERE pending IS NOT NULL;

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

ALTER TABLE approvals ADD COLUMN expires_at INTEGER;
CREATE INDEX approvals_expiring ON approvals (expires_at) WHERE open AND expires_at IS NOT NULL;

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
