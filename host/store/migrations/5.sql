ALTER TABLE threads ADD COLUMN opened_at INTEGER NOT NULL DEFAULT 0; -- an older entry is a fork's copy
ALTER TABLE threads ADD COLUMN model TEXT;
ALTER TABLE threads ADD COLUMN plan TEXT; -- how far it has come
ALTER TABLE threads ADD COLUMN plan_seq INTEGER;
UPDATE threads SET model = (
    SELECT event ->> 'model' FROM entries
    WHERE thread = threads.id AND event ->> 'type' = 'run_started' ORDER BY seq DESC LIMIT 1
);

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
INSERT INTO spending
SELECT thread, count(*), CAST(total(event ->> '$.answer.usage.input_tokens') AS INTEGER),
       CAST(total(event ->> '$.answer.usage.output_tokens') AS INTEGER), 0, 0, 1, 0, NULL
FROM entries
WHERE event ->> 'type' IN ('answer', 'specialist_answer') AND thread IN (SELECT id FROM threads)
GROUP BY thread;

-- Attachments that no message names yet. Each holds its blobs in thread_blobs, as `upload:<id>`.
CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    attachment TEXT    NOT NULL,
    at         INTEGER NOT NULL
) STRICT;
