-- A thread in the Trash has `listed` = 2.
ALTER TABLE threads ADD COLUMN trashed_at INTEGER;
CREATE INDEX threads_trashed ON threads (place) WHERE listed = 2;

-- The first answer to each request that had an Idempotency-Key.
CREATE TABLE answered_requests (
    key     BLOB PRIMARY KEY,
    request BLOB    NOT NULL, -- a hash of its route and body
    owner   TEXT    NOT NULL, -- the thread or automation that it made or wrote to
    answer  TEXT    NOT NULL,
    at      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX answered_by_time ON answered_requests (at);

-- Signed deliveries. They outlast the history, since a signature is good for as long as its secret.
CREATE TABLE signatures (
    automation TEXT NOT NULL,
    signature  BLOB NOT NULL,
    thread     TEXT NOT NULL,
    PRIMARY KEY (automation, signature)
) STRICT, WITHOUT ROWID;

-- How the run that an occurrence started has ended, whatever became of its thread afterwards.
ALTER TABLE occurrences ADD COLUMN outcome TEXT;
UPDATE occurrences SET outcome = (
    SELECT event ->> '$.end.status' FROM entries
    WHERE entries.thread = occurrences.thread AND event ->> 'type' = 'run_ended' ORDER BY seq LIMIT 1
);

-- Format 6 stored `false` for a choice that nobody had made.
UPDATE automations SET form = json_set(form, '$.fixed_prompt', json(iif(form ->> 'prompt' IS NULL, 'null', 'true')))
WHERE form ->> 'kind' = 'webhook' AND NOT form ->> 'fixed_prompt';

-- "Always allow" on one of tidy's plans held in every folder.
UPDATE settings SET value = (
    SELECT json_group_array(json(switch.value)) FROM json_each(settings.value) AS switch
    WHERE (switch.value ->> 'tool', switch.value ->> 'within', switch.value ->> 'mode') IS NOT ('tidy__apply', 'tidy', 'allow')
) WHERE name = 'switches';

-- A user who has changed the rules gets the new patterns too. A later pattern wins, so the new exceptions come after
-- the old defaults that they narrow, and before all else that the user has.
CREATE TEMP TABLE added (list TEXT, patterns TEXT);
INSERT INTO added VALUES
    ('$.hidden', '["?*.env", ".dev.vars", ".flaskenv", "!.env.example", "!.env.*.example", "!.env.sample", "!.env.template",
        "!.env.dist", "!example.env", "!sample.env", "!id_*.pub", "*.p8", "*.jks", "*.keystore", "*.ovpn",
        ".config/sops", ".gitconfig", ".config/git/config", ".config/git/credentials", "*.git/config",
        "*.git/config.worktree", "*.git/modules/**/config", "gh/hosts.yml", ".config/hub", ".config/glab-cli",
        ".npmrc", ".yarnrc.yml", ".pypirc", "pip.conf", "pypoetry/auth.toml", ".cargo/credentials*",
        ".gem/credentials", ".bundle/config", ".m2/settings*.xml", ".gradle/gradle.properties", ".composer/auth.json",
        ".config/composer/auth.json", "nuget.config", ".azure", ".oci", ".config/gcloud", ".config/doctl", ".kube",
        "kubeconfig", "*.kubeconfig", ".docker/config.json", ".dockercfg", "containers/auth.json", ".terraformrc",
        "credentials.tfrc.json", "*.tfstate", "*.tfstate.backup", ".vault-token", ".s3cfg", ".boto", "rclone.conf",
        "_netrc", ".authinfo*", ".pgpass", ".pg_service.conf", ".my.cnf", ".mylogin.cnf", ".msmtprc", ".mbsyncrc",
        ".htpasswd", ".mcp.json", ".claude.json", ".credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json",
        ".cursor/mcp.json", "claude_desktop_config.json", ".config/github-copilot", "huggingface/token",
        ".password-store", "*.kdbx", ".local/share/keyrings", ".local/share/kwalletd", "Library/Keychains",
        ".mozilla", ".thunderbird", ".config/google-chrome", ".config/chromium", ".config/BraveSoftware",
        ".config/microsoft-edge", "Library/Cookies", "Library/*/Firefox", "Library/*/Google/Chrome", ".*_history",
        "fish_history", "calzone-????-??-??-*.tar.gz"]'),
    ('$.protected', '[".config/git", ".githooks", ".husky", ".pre-commit-config.yaml", "lefthook.yml", ".bashrc.d", ".oh-my-zsh",
        ".config/nushell", ".tmux.conf", ".config/tmux", ".local/bin", ".config/autostart", ".config/systemd",
        ".local/share/systemd", ".config/environment.d", ".local/share/applications", ".local/share/dbus-1",
        ".config/plasma-workspace", ".xinitrc", ".xprofile", ".xsession", ".xsessionrc", ".pam_environment",
        "Library/LaunchAgents", "Library/LaunchDaemons", ".vscode/tasks.json", ".vscode/settings.json",
        ".vscode/launch.json", ".vscode/mcp.json", ".vscode/extensions", "User/settings.json", "User/tasks.json",
        ".devcontainer", ".idea/workspace.xml", ".idea/*Tasks.xml", ".zed", ".config/zed", ".vim", ".vimrc", ".exrc",
        ".nvim.lua", ".config/nvim", ".emacs", ".emacs.d", ".config/emacs", ".dir-locals.el",
        ".claude/settings*.json", ".claude/hooks", ".claude/plugins", ".codex/config.toml", ".codex/hooks.json",
        ".gemini/settings.json", ".cursor/hooks*", ".windsurf/hooks.json", ".kiro/hooks", ".kiro/settings",
        ".github/hooks", "opencode.json*", ".opencode/plugin*"]');
CREATE TEMP TABLE merged AS
SELECT list, json_group_array(pattern ORDER BY part, place) AS patterns FROM (
    SELECT list, old.value AS pattern, iif(old.value = '.env*' OR old.value GLOB 'id_*[*]', 0, 2) AS part, old.key AS place
    FROM added, settings, json_each(settings.value, list) AS old WHERE name = 'rules'
    UNION ALL
    SELECT list, new.value, 1, new.key FROM added, settings, json_each(patterns) AS new
    WHERE name = 'rules' AND new.value NOT IN (SELECT old.value FROM json_each(settings.value, list) AS old)
) GROUP BY list;
UPDATE settings SET value = json_set(
    value,
    '$.hidden', json((SELECT patterns FROM merged WHERE list = '$.hidden')),
    '$.protected', json((SELECT patterns FROM merged WHERE list = '$.protected'))
) WHERE name = 'rules' AND value != 'null';
DROP TABLE added;
DROP TABLE merged;
