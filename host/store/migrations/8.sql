-- A plugin's secrets belong to its installation, so that a bundled plugin, which has no row here, can hold some.
INSERT INTO settings SELECT 'secrets', json_group_object(installation, json(secrets)) FROM plugins;
ALTER TABLE plugins DROP COLUMN secrets;

-- What was granted, installed, edited and taken away, as Access shows it.
CREATE TABLE access_history (
    number INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL,
    change TEXT    NOT NULL,
    text   TEXT    NOT NULL
) STRICT;
