// Generated from the server's OpenAPI document by `npm run types`.

export interface paths {
    "/api/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What the main agent and each plugin may reach, has used and was denied. */
        get: operations["get_access"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/access/grant": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Adds one thing to what a holder may reach. */
        post: operations["grant_need"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/access/revoke": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Takes one thing away, at once. */
        post: operations["revoke_need"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/approvals/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** An approval, whether it is open or not. */
        get: operations["get_approval"];
        put?: never;
        /** Decides an approval. The same decision again succeeds, and another one is a 409. */
        post: operations["decide"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/attachments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Reads and keeps a file, whose `id` one message or start of a skill can then name. The body is its bytes. */
        post: operations["upload_attachment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/attachments/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Erases a file that no message has named. */
        delete: operations["discard_attachment"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automation-pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** The one switch for all. Runs that are under way go on. */
        put: operations["pause_automations"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Oldest first. */
        get: operations["list_automations"];
        put?: never;
        /** Adds a schedule, or a webhook, whose secret only this answer holds. */
        post: operations["add_automation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One automation. */
        get: operations["get_automation"];
        /** Replaces all of it but its kind and its secret. Threads that it has started keep their limits. */
        put: operations["replace_automation"];
        post?: never;
        /** Its threads stay. */
        delete: operations["remove_automation"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automations/{id}/occurrences": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The newest 200 times that it was due, those that were skipped too. */
        get: operations["list_occurrences"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automations/{id}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Starts it now, even if it is switched off. */
        post: operations["run_automation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automations/{id}/secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Gives a webhook a new secret, in place of its old one. */
        post: operations["renew_webhook_secret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/automations/{id}/switch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** A schedule doesn't catch up on the time that it was off. */
        put: operations["switch_automation"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/backup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The data folder as a `.tar.gz`, without the token and stored secrets. Runs go on meanwhile. */
        get: operations["take_backup"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/disk": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The folders in one of the server's, to choose one to grant. */
        get: operations["browse"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/doctor": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Checks the data folder, the secret store, confinement, providers and servers. It may take 20 s. */
        get: operations["run_checks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/environment": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The names of the variables that providers, servers and plugins would read from the server's environment. */
        get: operations["list_needed_variables"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every journal entry, with its sequence number as the event's id. Honours `Last-Event-ID`. */
        get: operations["events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/folders": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Makes a folder in the inbox. */
        post: operations["add_folder"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/folders/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Removes a folder of the inbox. Its threads stay. */
        delete: operations["remove_folder"];
        options?: never;
        head?: never;
        /** Renames a folder of the inbox. */
        patch: operations["rename_folder"];
        trace?: never;
    };
    "/api/grants": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every granted folder. */
        get: operations["list_grants"];
        put?: never;
        /** Grants a folder, or changes its grant. */
        post: operations["add_grant"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/grants/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revokes a grant at once, for calls that wait or are running too. */
        delete: operations["remove_grant"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/imports/pizza-bot": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Brings over Pizza Bot's skills, agents, plugins, MCP servers, memories, triggers and variables. */
        post: operations["import_pizza_bot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/inbox": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How many threads each queue holds, and the inbox's folders. */
        get: operations["get_overview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/inspections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The downloads and compiles that are under way, for an inspection, an install or an update. */
        get: operations["list_inspections"];
        put?: never;
        /** Says what a plugin holds, wants and imports. It runs with no reach to say so, and is not installed. */
        post: operations["inspect_plugin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Makes a link that signs one browser in. */
        post: operations["make_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/logs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The newest 500 lines of the server's log. It holds no prompt, answer, argument or secret. */
        get: operations["list_logs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-client/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The plugins' tools that `calzone mcp serve` offers. */
        get: operations["list_client_tools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-client/tools/{name}/call": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** A call by one of its clients. If it needs approval, it waits in Action, and so does this request. */
        post: operations["call_as_client"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every server, broken ones included, and the confinement that is in force. */
        get: operations["list_servers"];
        put?: never;
        /** Adds a config's servers to `.mcp.json`, with the network and no folders. Its secrets go to the secret store. */
        post: operations["add_servers"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Removes one of the user's own servers, with its grants, secrets and private home. */
        delete: operations["remove_server"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What it last printed and logged, with its secrets masked. */
        get: operations["get_server_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/reach": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Replaces what a server may reach, and starts it again with that. */
        put: operations["set_server_reach"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/reconnect": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Ends its process or connection, and begins another. */
        post: operations["reconnect_server"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Begins an OAuth sign-in. */
        post: operations["begin_sign_in"];
        /** Forgets its tokens and its registration. */
        delete: operations["sign_out_of_server"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/switch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Switches a server on or off, whatever its config says. */
        put: operations["switch_server"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/trust": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Lets a server run unconfined, until its config or its plugin changes. */
        put: operations["trust_server"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/variables/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Sets or unsets a variable that its config names. No route gives a value. */
        put: operations["set_variable"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The newest first, whether memories are switched on or not. */
        get: operations["list_memories"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/memories/file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One memory's text. */
        get: operations["get_memory"];
        /** Answers 409 if the file is no longer at `version`. */
        put: operations["save_memory"];
        post?: never;
        /** There is no undo. */
        delete: operations["delete_memory"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The models that the providers offer now, and the default among them. */
        get: operations["list_models"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/notifier": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Where Calzone tells of what lands in Action or Unread, without the address, which is a secret. */
        get: operations["get_notifier"];
        /** Sets that up, or changes it. */
        put: operations["set_notifier"];
        post?: never;
        /** Ends it, and forgets the address. */
        delete: operations["remove_notifier"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/notifier/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Sends one notification now. */
        post: operations["test_notifier"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plugins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The bundled and installed plugins. */
        get: operations["list_plugins"];
        put?: never;
        /** Installs a plugin, with no reach. With the digest of an inspection, it is what that showed. */
        post: operations["install_plugin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plugins/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Removes a plugin with all that it was given. */
        delete: operations["remove_plugin"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plugins/{id}/consent": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Takes or drops the update that waits. Taking it grants nothing. */
        post: operations["consent_to_update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plugins/{id}/reach": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Replaces all that a plugin may reach. */
        put: operations["set_reach"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plugins/{id}/secrets/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Sets a secret, and lets its plugin use it. */
        put: operations["set_secret"];
        post?: never;
        /** Removes a secret, from the system's store too. */
        delete: operations["remove_secret"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/plugins/{id}/update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replaces a plugin's code, and keeps what it was given. An update that wants more waits for consent. */
        post: operations["update_plugin"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/prices": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The table that ships, with the user's rows laid over it. */
        get: operations["list_prices"];
        /** Adds or replaces the user's row for a model. */
        put: operations["set_price"];
        post?: never;
        /** Removes the user's row for a model. */
        delete: operations["reset_price"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/providers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every provider, and where each of its settings comes from. No key is among them. */
        get: operations["list_providers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/providers/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Changes a provider's settings. A new `base_url` gets no key but one that comes with it. */
        put: operations["set_provider"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/providers/{id}/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Asks the provider for its models. */
        get: operations["list_provider_models"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/providers/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Asks one of the provider's models a short question, which it bills. */
        post: operations["test_provider"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The hidden and protected patterns, and the expiry of approvals. */
        get: operations["get_rules"];
        /** Replaces the rules. Patterns hold at once, and an expiry for the approvals that open from now on. */
        put: operations["set_rules"];
        post?: never;
        /** Goes back to the default rules. */
        delete: operations["reset_rules"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sample": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Makes a messy folder among the server's temporary files, and grants it to tidy alone. */
        post: operations["grant_sample"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/schedule": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A cron expression in plain words, with its next five times. */
        get: operations["read_schedule"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/secrets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every secret that a plugin wants or has, and where it is kept. No route gives a value. */
        get: operations["list_secrets"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The browsers that are signed in. */
        get: operations["list_sessions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sessions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Signs a browser out at once, and ends its events. Unused links are void, since it may have made them. */
        delete: operations["end_session"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/set-aside": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The skills and servers that were replaced or removed, newest first. */
        get: operations["list_set_aside"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/set-aside/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Erases one for good, with its files and secrets. */
        delete: operations["erase_set_aside"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/set-aside/{id}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Brings one back. Whatever has its name now is set aside in turn. */
        post: operations["bring_back"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The default model, the standing instructions, the budgets and what today has spent. */
        get: operations["get_settings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Runs that are under way heed a change at their next step. */
        patch: operations["change_settings"];
        trace?: never;
    };
    "/api/skill-drafts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Has the model write a skill. Nothing is saved. */
        post: operations["draft_skill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/skill-imports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Imports the body, which is a SKILL.md or a ZIP of one skill or several, as the user's own. */
        post: operations["import_skills"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/skills": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every skill, broken ones included. */
        get: operations["list_skills"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/skills/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One skill with its file. */
        get: operations["get_skill"];
        /** Creates or changes a skill. Saving a plugin's or a bundled one makes the user's own copy, which has the main agent's folders. */
        put: operations["save_skill"];
        post?: never;
        /** Deletes one of the user's own skills with its folder, or the link to that. */
        delete: operations["delete_skill"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/skills/{id}/conversion": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Writes a form into a skill's text, or without one reads the form from the text. Nothing is saved. */
        post: operations["convert_skill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stops the server. Runs go on at its next start. */
        post: operations["stop"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/storage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How much room the data takes and has, and what a retention would delete. */
        get: operations["get_storage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One page of a queue, or of a search in it. */
        get: operations["list_threads"];
        put?: never;
        /** Starts a thread, and answers at once. */
        post: operations["start_thread"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A thread and its open approvals. This doesn't mark it read. */
        get: operations["get_thread"];
        put?: never;
        post?: never;
        /**
         * Ends the thread's run and erases the thread for good. What it did in granted folders stays.
         *     A thread that holds the only copy of a file which it deleted or replaced is a 409.
         */
        delete: operations["delete_thread"];
        options?: never;
        head?: never;
        /** Renames, pins or files a thread, or marks it read or unread. */
        patch: operations["file_thread"];
        trace?: never;
    };
    "/api/threads/{id}/blobs/{digest}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A blob that one of the thread's entries names: a large value as JSON, or a file. */
        get: operations["get_blob"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Ends the thread's run, and closes its open calls and approvals. */
        post: operations["cancel_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Each of the user's files that the thread created, changed, moved or deleted. */
        get: operations["list_changes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/changes/{key}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One of those files, from before the thread to after it. */
        get: operations["get_diff"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/denials": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What was denied in a thread, each with what would lift it. */
        get: operations["list_denials"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/entries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One page of a thread's journal, oldest first. */
        get: operations["list_entries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A whole thread as a file. Its attachments and other files are named, and not included. */
        get: operations["export_thread"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/files/{seq}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The file that an `intent` or `change` entry wrote or moved, as it is now. Its folder must still be granted. */
        get: operations["get_file"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/fork": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Copies a thread up to one of its answers, with its scratch files as they are now. */
        post: operations["fork_thread"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/loans/{loan}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Ends what was granted for one thread, at once. */
        delete: operations["recall_loan"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Writes to a thread. A run that is under way takes the message in at its next step. */
        post: operations["send_message"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/model": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Changes the thread's model. A run that is under way uses it from its next step. */
        put: operations["set_thread_model"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/only-copies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The files that erasing the thread would lose for good. */
        get: operations["list_only_copies"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/partial": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The answer that the model is writing, as far as it has got. `delta` events go on from here. */
        get: operations["get_partial"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/read": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Takes a thread out of Unread. */
        post: operations["mark_read"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * After a run failed or was cancelled, the agent or the skill goes on from its last step.
         *     A run that sleeps through an outage tries at once. With a `model`, it also starts a run that waits for one.
         */
        post: operations["retry_run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/undo": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Puts back all that the thread changed. If any of it has changed since, that is a 409 and nothing is touched. */
        post: operations["undo_thread"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The tools that a skill's file can name now. */
        get: operations["list_tool_choices"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tools/{name}/call": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The user's own call through the gate, with no model and no approval. A call below it that needs one fails. */
        post: operations["call_tool"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tools/{name}/switch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Sets the switch of a skill, of a plugin's or server's tool, or with `<server>__*`, of all of a server's. */
        put: operations["set_switch"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/variables/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Deletes a variable that an import brought. */
        delete: operations["remove_shared_variable"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/challenge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Shows that this server knows the token, before a client sends it over plain HTTP. */
        post: operations["answer_challenge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** For Prometheus, which sends the token like any other client. */
        get: operations["get_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/oauth/callback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Where the browser comes back to from a sign-in. It needs no token, since only a sign-in that was begun here has its state. */
        get: operations["finish_sign_in"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ping": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Answers once the server serves. */
        get: operations["ping"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/session": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Trades a link's code for the session cookie and the page's key. A browser that is signed in keeps its session. */
        post: operations["sign_in"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/triggers/{id}/invoke": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Starts a webhook's thread. It takes the secret in `X-Trigger-Secret` or as a bearer token, or a signature in
         *     `X-Hub-Signature-256`. The same `Idempotency-Key` or `X-GitHub-Delivery` again gives the same thread.
         */
        post: operations["invoke_trigger"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @enum {string} */
        Access: "read" | "write";
        Added: {
            /** @description The ids in the config that the user had already. */
            clashes?: string[];
            ids: string[];
            /** @description The variables that now stand for its secrets. */
            secrets: string[];
            /** @description Present if the system has no secret store. It says where they are instead. */
            warning?: string | null;
        };
        /** @description What approving a budget card lets its run spend. */
        Allowance: {
            /** @description The date whose budget it is. Absent for the run's own. */
            day?: string | null;
            measure: components["schemas"]["Measure"];
            /**
             * Format: double
             * @description Beyond what it has spent when that is decided.
             */
            more: number;
        };
        /** @description What a model answered. The request is never journaled: it follows from the entries before it. */
        Answer: {
            /** @description `provider:model`. */
            model: string;
            /** @description What the opaque items are valid for, in the provider's terms. */
            origin?: unknown;
            parts: components["schemas"]["Part"][];
            usage: components["schemas"]["Usage"];
        };
        /** @description A decision that waits in Action. It belongs to one call and is used once. */
        Approval: {
            allowance?: components["schemas"]["Allowance"] | null;
            arguments: components["schemas"]["Payload"];
            call?: components["schemas"]["CallId"] | null;
            callee?: components["schemas"]["Digest"] | null;
            card: components["schemas"]["Card"];
            /** @description Where a rule allows fewer than its kind has. */
            decisions?: components["schemas"]["DecisionKind"][] | null;
            disclosure?: components["schemas"]["Disclosure"] | null;
            /** @description The files and folders as they were when the card was written. */
            expected?: components["schemas"]["Expected"][];
            /** Format: date-time */
            expires_at?: string | null;
            id: components["schemas"]["ApprovalId"];
            inquiry?: components["schemas"]["Inquiry"] | null;
            kind: components["schemas"]["ApprovalKind"];
            offer?: components["schemas"]["Loan"] | null;
            /** @description It asks whether a run from a backup may go on, and holds up every call until then. */
            restored?: boolean;
            /**
             * Format: int32
             * @description How often its card was written anew because a file had changed.
             */
            revision?: number | null;
            /** @description The MCP server that wants a sign-in. Signing in there approves this. */
            sign_in?: string | null;
            switch?: components["schemas"]["Calls"] | null;
            /** @description For a tool that changes files, the host paths of the only folders in which that switch would allow it. */
            switch_folders?: string[] | null;
            tool?: string | null;
            trusts?: components["schemas"]["InstallationId"] | null;
        };
        /** @description One decision that is put to the user. */
        ApprovalId: string;
        /** @enum {string} */
        ApprovalKind: "call" | "question" | "access" | "budget" | "unknown-outcome" | "erase";
        ApprovalView: components["schemas"]["Card"] & {
            arguments: unknown;
            decisions: components["schemas"]["DecisionKind"][];
            /** @description The start of what a plugin or server says of its tool. These are its words, and nobody has checked them. */
            description?: string | null;
            /**
             * Format: date-time
             * @description When it is rejected if nobody has decided.
             */
            expires_at?: string | null;
            id: components["schemas"]["ApprovalId"];
            inquiry?: components["schemas"]["Inquiry"] | null;
            kind: components["schemas"]["ApprovalKind"];
            offer?: components["schemas"]["Need"] | null;
            /**
             * Format: int32
             * @description How often its card was written anew because a file had changed. Send it with a decision.
             */
            revision?: number;
            /** @description Of the tool's arguments, where they may be edited. */
            schema?: unknown;
            switch?: components["schemas"]["Calls"] | null;
            thread: components["schemas"]["ThreadId"];
            tool?: string | null;
        };
        /** @description A file from the user, with what was made of it when it was uploaded. */
        Attachment: components["schemas"]["FileRef"] & {
            id: components["schemas"]["AttachmentId"];
            /** @description What a reader has to know, such as a CSV's separator. */
            note?: string | null;
            /** @description A webhook brought it, and not the user. */
            outside?: boolean;
            /**
             * Format: int32
             * @description Of a PDF.
             */
            pages?: number | null;
            reduced?: components["schemas"]["FileRef"] | null;
            text?: components["schemas"]["Digest"] | null;
        };
        /** @description One upload, until a message names it. */
        AttachmentId: string;
        /** @description What the file system knows of a file, link or folder, besides its contents and permissions. */
        Attributes: {
            /** Format: date-time */
            accessed: string;
            /** @description The extended attributes, with their values in hex. On Linux, an ACL is one of them. */
            extended?: {
                [key: string]: string;
            };
            /** Format: int32 */
            group: number;
            /** Format: date-time */
            modified: string;
            /** Format: int32 */
            owner: number;
            /**
             * Format: int32
             * @description The setuid, setgid and sticky bits of its mode.
             */
            special_bits: number;
        };
        /** @description All that the user says of an automation. */
        AutomationForm: {
            budget?: components["schemas"]["Budget"] | null;
            /** @description Five fields, or six with the seconds first, or a word such as `@daily`. */
            cron?: string | null;
            /** @description By default true. */
            enabled?: boolean | null;
            /** @description A delivery can't bring a prompt of its own. By default true for a webhook that has a prompt. */
            fixed_prompt?: boolean | null;
            input?: unknown;
            kind: components["schemas"]["AutomationKind"];
            model?: string | null;
            /** @description It is each thread's title. By default the start of the prompt, or the skill's id. */
            name?: string | null;
            /** @description An occurrence starts even while the last one runs. */
            overlap?: boolean | null;
            /**
             * Format: int32
             * @description How many deliveries it takes in a minute.
             */
            per_minute?: number | null;
            /** @description It has this or a `skill`. */
            prompt?: string | null;
            /** @description A run that has nothing to report stays out of Unread. */
            quiet?: boolean | null;
            reach?: components["schemas"]["Ceiling"] | null;
            skill?: string | null;
            /** @description An IANA name. By default the server's zone, as it is when this is saved. */
            timezone?: string | null;
        };
        /** @description One schedule or webhook. */
        AutomationId: string;
        /** @enum {string} */
        AutomationKind: "cron" | "webhook";
        AutomationList: {
            automations: components["schemas"]["AutomationView"][];
            paused: boolean;
        };
        AutomationSwitch: {
            enabled: boolean;
        };
        AutomationView: components["schemas"]["AutomationForm"] & {
            id: components["schemas"]["AutomationId"];
            last?: components["schemas"]["Occurrence"] | null;
            /**
             * Format: date-time
             * @description Absent while it is switched off, or all are paused.
             */
            next_at?: string | null;
            /** @description Only in the answer that makes it. */
            secret?: string | null;
            /** @description Where a webhook takes deliveries. */
            url?: string | null;
            /** @description Its schedule in plain words. */
            words?: string | null;
        };
        /** @description That a thread has a new entry, and of which type. */
        Brief: {
            seq: components["schemas"]["Seq"];
            thread: components["schemas"]["ThreadId"];
            type: string;
        };
        /**
         * @description What the host tells a model in the conversation, and not in the system prompt, which must stay as
         *     it is to be cached. What is absent has not changed since the model was last told.
         */
        Briefing: {
            date?: string | null;
            /** @description The user's standing instructions. Empty once they have none any more. */
            instructions?: string | null;
            /** @description What is in `/memories`. Empty once they are switched off. */
            memories?: string | null;
        };
        /** @description What is absent has no limit. */
        Budget: {
            /** Format: double */
            dollars?: number | null;
            /** Format: double */
            minutes?: number | null;
            /** Format: int64 */
            steps?: number | null;
            /**
             * Format: int64
             * @description Input and output together, cached ones too.
             */
            tokens?: number | null;
        };
        /** @description What a plugin in Claude Code's layout holds in place of a component. */
        Bundle: {
            description: string;
            /** @description What it holds that Calzone never runs or can't read, each as a sentence. */
            ignored: string[];
            name: string;
            /** @description Its MCP servers, each with what it runs or connects to. */
            servers: {
                [key: string]: string;
            };
            /** @description Its skills and agents, each with its description. */
            skills: {
                [key: string]: string;
            };
            version: string;
        };
        /**
         * Format: int32
         * @description Counts the calls of a thread from 1.
         */
        CallId: number;
        CallOutput: {
            /** @description The end of what a plugin printed and logged. */
            log?: string;
            ok: boolean;
            output: string;
            thread?: components["schemas"]["ThreadId"] | null;
        };
        /** @description Which calls a switch is about. */
        Calls: {
            /** @description A plugin's or server's tool, a skill, or `<server>__*` for all of a server's tools. */
            tool: string;
            /** @description Only those that are made within this skill. */
            within?: string | null;
        };
        /** @description What the host tells the user about an approval. No guest or model words the title or the notes. */
        Card: {
            /** @description A unified diff, for a change to a text file. */
            diff?: string | null;
            /** @description With what reach, and what else to know. */
            notes?: string[];
            /** @description A request that would leave this computer: its method and address, its headers, and the start of its body. */
            request?: string | null;
            /** @description Who asks, and for what. */
            title: string;
        };
        /** @enum {string} */
        Cause: "schedule" | "catch-up" | "webhook" | "manual";
        /** @description The most that anything in a thread may reach. It grants nothing. */
        Ceiling: {
            /**
             * @description By the name of the grant.
             * @default {}
             */
            folders?: {
                [key: string]: components["schemas"]["Access"];
            };
            /** @default null */
            memories?: components["schemas"]["Access"] | null;
            /**
             * @description The same.
             * @default []
             */
            skills?: string[] | null;
            /**
             * @description Those of plugins and servers, each a name or the start of one and `*`. Null for all, and absent for none.
             * @default []
             */
            tools?: string[] | null;
        };
        Challenge: {
            /** @description Random, and new each time. */
            nonce: components["schemas"]["Digest"];
            /** @description The SHA-256 of the bytes of `client`, of the token's SHA-256 and of the nonce. */
            proof: components["schemas"]["Digest"];
        };
        ChallengeAnswer: {
            answer: components["schemas"]["Digest"];
        };
        /** @description One change to the file tree, with what was there before. It is journaled before it is made. */
        Change: {
            after: components["schemas"]["Digest"];
            at: components["schemas"]["Place"];
            before?: components["schemas"]["Node"] | null;
            /** @description How many of the folders above it had to be made. */
            made?: number;
            /** @enum {string} */
            op: "write";
            /** Format: int64 */
            size: number;
        } | {
            at: components["schemas"]["Place"];
            /** @description By path below `at`. The empty path is `at` itself. */
            before: {
                [key: string]: components["schemas"]["Node"];
            };
            /** @enum {string} */
            op: "delete";
        } | {
            /** @description For a move out of scratch space, which to the user is no move: all that arrives, as in a delete. */
            brought?: {
                [key: string]: components["schemas"]["Node"];
            };
            from: components["schemas"]["Place"];
            /**
             * Format: int64
             * @description How the moved thing is recognised after a crash.
             */
            inode: number;
            likeness?: components["schemas"]["Likeness"] | null;
            /** @description How many of the folders above `to` had to be made. */
            made?: number;
            /** @enum {string} */
            op: "move";
            replaced?: components["schemas"]["Node"] | null;
            to: components["schemas"]["Place"];
        } | {
            at: components["schemas"]["Place"];
            /** @enum {string} */
            op: "make_folder";
        };
        ChangedFile: {
            /** @description Where it was moved from. */
            from?: string | null;
            happened: components["schemas"]["Happened"];
            has_diff: boolean;
            /** @description The same on the server. */
            host: string;
            /** @description For its diff. */
            key: string;
            /** @description Where the thread left it, or deleted it. */
            path: string;
            undone: boolean;
        };
        Changes: {
            files: components["schemas"]["ChangedFile"][];
        };
        Check: {
            finding: components["schemas"]["Finding"];
            /** @description How to mend it. */
            hint?: string | null;
            subject: string;
            text: string;
        };
        Checks: {
            checks: components["schemas"]["Check"][];
        };
        ClientTools: {
            tools: components["schemas"]["ToolSpec"][];
        };
        /** @enum {string} */
        Code: "invalid" | "not-found" | "unauthorized" | "denied" | "needs-access" | "needs-approval" | "rejected" | "conflict" | "limit" | "not-run" | "outcome-unknown" | "unavailable" | "failed" | "unwritable" | "internal";
        /** @description What this system can enforce, as found by trying. */
        Confinement: {
            /**
             * Format: int32
             * @description The version of Landlock in force.
             */
            landlock?: number | null;
            level: components["schemas"]["Level"];
            /** @description What that means, for the user. */
            text: string;
        };
        Consent: {
            accept: boolean;
            /** @description Of the update that the user looked at. */
            digest: components["schemas"]["Digest"];
        };
        Decision: {
            /** @description It is to hold beyond this call or thread. */
            always?: boolean;
            arguments?: components["schemas"]["Payload"] | null;
            /** @description Nobody decided in time. */
            expired?: boolean;
            kind: components["schemas"]["DecisionKind"];
            /** @description With `respond`: the answer. With `reject` and `skip`: the reason. */
            message?: string | null;
        };
        /** @enum {string} */
        DecisionKind: "approve" | "edit" | "reject" | "respond" | "retry" | "skip";
        Delivered: {
            run_id: string;
            /** @description Of the run that the delivery started. */
            status: components["schemas"]["Status"];
            thread_id: components["schemas"]["ThreadId"];
        };
        /** @description One piece of it, which a client may miss. */
        Delta: {
            /** @description How many answers the thread had before this one. */
            answer: number;
            /** @description How many bytes of this attempt's text, or of its reasoning, came before. */
            offset: number;
            reasoning: boolean;
            text: string;
            thread: components["schemas"]["ThreadId"];
        };
        Denials: {
            denials: components["schemas"]["Use"][];
        };
        /**
         * @description What a component says that it holds. A key that we don't know might be a rule that we would
         *     not enforce, so it is refused.
         */
        Description: {
            skills?: components["schemas"]["SkillSpec"][];
            skipped?: components["schemas"]["Skipped"][];
            tools?: components["schemas"]["WasiToolSpec"][];
        };
        /** @description A SHA-256 hash, written in hexadecimal. */
        Digest: string;
        Disclosure: "call" | {
            /** @description What this call sends to this host. */
            send: components["schemas"]["HostRule"];
        } | {
            /** @description That, and every later read from this host in the thread. */
            read: components["schemas"]["HostRule"];
        };
        /** @description The answer of a route that has nothing to tell but its success. */
        Done: Record<string, never>;
        /** @description What a model proposes. Nothing is saved. */
        Draft: {
            form: components["schemas"]["SkillForm"];
            id: string;
        };
        End: {
            /** @description The result of a skill that the user started. An agent's reply is its last answer. */
            reply?: string | null;
            /** @enum {string} */
            status: "done";
        } | {
            error: components["schemas"]["Error"];
            /** @enum {string} */
            status: "failed";
        } | {
            /** @enum {string} */
            status: "cancelled";
        };
        Entries: {
            entries: components["schemas"]["Recorded"][];
            next?: components["schemas"]["Seq"] | null;
        };
        /** @description One line of a thread's journal. Its ids count within the thread, so a copy of it stays whole. */
        Entry: components["schemas"]["Event"] & {
            /** Format: date-time */
            at: string;
            parent?: components["schemas"]["CallId"] | null;
            /** @example plugin:tidy */
            principal: string;
            run: components["schemas"]["RunId"];
        };
        /** @description A refused request, a failed call or a failed run. */
        Error: {
            code: components["schemas"]["Code"];
            /** @description The next step. */
            hint?: string | null;
            /** @description The cause. */
            message: string;
        };
        Event: {
            /** @description A call that the user makes directly has a journal, but no row in the inbox. */
            listed: boolean;
            title: string;
            /** @enum {string} */
            type: "opened";
        } | {
            automation: components["schemas"]["AutomationId"];
            limits: components["schemas"]["ThreadLimits"];
            name: string;
            occurrence?: components["schemas"]["Firing"] | null;
            /** @enum {string} */
            type: "triggered";
        } | {
            receipt: components["schemas"]["Receipt"];
            /** @enum {string} */
            type: "received";
        } | {
            /** @enum {string} */
            type: "quiet";
        } | {
            attachments?: components["schemas"]["Attachment"][];
            text: string;
            /** @enum {string} */
            type: "message";
        } | {
            attachments: components["schemas"]["Attachment"][];
            /** @enum {string} */
            type: "attached";
        } | {
            model?: string | null;
            /** @enum {string} */
            type: "model_chosen";
        } | {
            /** @description Absent for the server's default. */
            model?: string | null;
            /** @description It takes up the skill of the last run, and does nothing again that was done there. */
            retry?: boolean;
            task: components["schemas"]["Task"];
            /** @enum {string} */
            type: "run_started";
        } | {
            answer: components["schemas"]["Answer"];
            briefing?: components["schemas"]["Briefing"] | null;
            context?: components["schemas"]["Fullness"] | null;
            /** @description How many of the thread's messages the model had been given. */
            heard: number;
            /** @enum {string} */
            type: "answer";
        } | {
            call?: components["schemas"]["CallId"] | null;
            model: string;
            text: string;
            turns: number;
            /** @enum {string} */
            type: "summary";
            usage: components["schemas"]["Usage"];
            /**
             * Format: int64
             * @description The model's window, if its provider has shown that to be smaller than was known.
             */
            window?: number | null;
        } | {
            call: components["schemas"]["CallId"];
            /** @description It is the thread's plan, and not that of a specialist which was handed a part of it. */
            shown: boolean;
            todos: components["schemas"]["Todo"][];
            /** @enum {string} */
            type: "plan";
        } | {
            /** @enum {string} */
            type: "spent";
            usage: components["schemas"]["Usage"];
        } | {
            error: components["schemas"]["Error"];
            /** @enum {string} */
            type: "outage";
            /** Format: date-time */
            until: string;
        } | {
            arguments: components["schemas"]["Payload"];
            call: components["schemas"]["CallId"];
            fault?: components["schemas"]["Error"] | null;
            hash?: components["schemas"]["Digest"] | null;
            tool: string;
            /** @enum {string} */
            type: "call";
        } | {
            approval: components["schemas"]["Approval"];
            /** @enum {string} */
            type: "approval";
        } | {
            approval: components["schemas"]["ApprovalId"];
            decision: components["schemas"]["Decision"];
            /** @enum {string} */
            type: "decision";
        } | {
            call: components["schemas"]["CallId"];
            file: components["schemas"]["Place"];
            /** @enum {string} */
            type: "read";
            version?: components["schemas"]["Digest"] | null;
        } | {
            call: components["schemas"]["CallId"];
            change?: components["schemas"]["Change"] | null;
            /** @enum {string} */
            type: "intent";
        } | {
            call: components["schemas"]["CallId"];
            change: components["schemas"]["Change"];
            /** @enum {string} */
            type: "change";
        } | {
            call: components["schemas"]["CallId"];
            pin: components["schemas"]["Pin"];
            /** @enum {string} */
            type: "program";
        } | {
            call: components["schemas"]["CallId"];
            plugin?: components["schemas"]["PluginRef"] | null;
            skill: string;
            /** @enum {string} */
            type: "specialist";
        } | {
            answer: components["schemas"]["Answer"];
            briefing?: components["schemas"]["Briefing"] | null;
            call: components["schemas"]["CallId"];
            context?: components["schemas"]["Fullness"] | null;
            /** @enum {string} */
            type: "specialist_answer";
        } | {
            call: components["schemas"]["CallId"];
            round: components["schemas"]["Payload"];
            /** @enum {string} */
            type: "input_needed";
        } | {
            call: components["schemas"]["CallId"];
            text: string;
            /** @enum {string} */
            type: "progress";
        } | {
            call: components["schemas"]["CallId"];
            /** @enum {string} */
            type: "timer";
            /** Format: date-time */
            until: string;
        } | {
            call: components["schemas"]["CallId"];
            /** @description The end of what a guest logged. */
            log?: string;
            outcome: components["schemas"]["Outcome"];
            /** @description A script was cut off, so it is never replayed and the interpreter starts afresh. */
            reset?: boolean;
            /** @enum {string} */
            type: "result";
        } | {
            call: components["schemas"]["CallId"];
            denied: boolean;
            holder?: components["schemas"]["PluginRef"] | null;
            need: components["schemas"]["Need"];
            /** @enum {string} */
            type: "reached";
        } | {
            address: string;
            call: components["schemas"]["CallId"];
            /** @enum {string} */
            type: "followed";
        } | {
            loan: components["schemas"]["Loan"];
            /** @enum {string} */
            type: "lent";
        } | {
            loan: components["schemas"]["ApprovalId"];
            /** @enum {string} */
            type: "recalled";
        } | {
            /** @description Counts the thread's entries that hold a change, from 0. */
            change: number;
            kept?: components["schemas"]["Digest"] | null;
            /** @description Counts that change's parts. */
            part: number;
            /** @enum {string} */
            type: "undone";
        } | {
            text: string;
            /** @enum {string} */
            type: "notice";
        } | {
            no_model?: components["schemas"]["Error"] | null;
            /** @enum {string} */
            type: "parked";
            /** Format: date-time */
            until?: string | null;
        } | {
            /** @enum {string} */
            type: "resumed";
        } | {
            end: components["schemas"]["End"];
            /** @enum {string} */
            type: "run_ended";
        };
        /** @description How far the work on one source has come. */
        Examining: {
            /** Format: int64 */
            bytes: number;
            /** @description It has all come, and is being compiled. */
            compiling: boolean;
            source: string;
            /** Format: int64 */
            total?: number | null;
        };
        /** @description A place and its contents when the user was asked. If they differ later, the approval is stale. */
        Expected: {
            at: components["schemas"]["Place"];
            contents?: components["schemas"]["Digest"] | null;
        };
        /** @enum {string} */
        FieldSource: "setting" | "store" | "data-folder" | "environment" | "imported";
        FieldView: {
            advanced: boolean;
            /** @description Empty if it takes any text. */
            choices: string[];
            default?: string | null;
            help: string;
            key: string;
            label: string;
            secret: boolean;
            source?: components["schemas"]["FieldSource"] | null;
            /** @description Never that of a secret. */
            value?: string | null;
            /** @description What sets it in the server's environment. */
            variable?: string | null;
        };
        FileDiff: {
            /** @description What the thread left is gone, so the diff leads to the file as it is now. */
            changed_since: boolean;
            /** @description Unified. Absent for what is no text file, or is too large. */
            diff?: string | null;
        };
        /** @description Bytes that a tool returned beside its value. */
        FileRef: {
            blob: components["schemas"]["Digest"];
            media_type: string;
            name: string;
            /** Format: int64 */
            size: number;
        };
        /**
         * @description The most that a tool declares it will do with files.
         * @enum {string}
         */
        Files: "none" | "read" | "write";
        /** @description What the user changes about a thread's row. What is left out stays as it is. */
        Filing: {
            folder?: components["schemas"]["FolderId"] | null;
            pinned?: boolean | null;
            title?: string | null;
            /** @description True ends its run and moves it to the Trash. False brings it back. */
            trashed?: boolean | null;
            unread?: boolean | null;
        };
        /** @enum {string} */
        Finding: "ok" | "warning" | "problem";
        /** @description One occurrence. It is stored together with its thread's first entries, so a crash leaves both or neither. */
        Firing: {
            cause: components["schemas"]["Cause"];
            delivery?: components["schemas"]["Digest"] | null;
            /** Format: date-time */
            due?: string | null;
            /**
             * Format: date-time
             * @description When its schedule is due again.
             */
            next?: string | null;
            signature?: components["schemas"]["Digest"] | null;
        };
        /** @description A host folder that appears as `/local/<name>`. */
        Folder: {
            access: components["schemas"]["Access"];
            /** @description Every change needs approval. */
            ask: boolean;
            name: string;
            /** @description Absolute, with links resolved. */
            path: string;
        };
        /** @description A folder of the inbox, in which the user files threads. */
        FolderId: string;
        FolderName: {
            name: string;
        };
        Fork: {
            /** @description An `answer` entry, or a `run_ended` entry that has a reply. */
            at: components["schemas"]["Seq"];
        };
        /** @description How much of its model's window a conversation takes. */
        Fullness: {
            /** Format: int64 */
            tokens: number;
            /** Format: int64 */
            window: number;
        };
        Grant: components["schemas"]["Folder"] & {
            /** @description The one plugin or skill that it is for. Absent for the main agent. */
            to?: string | null;
        };
        Grants: {
            grants: components["schemas"]["Grant"][];
        };
        /** @enum {string} */
        Happened: "created" | "changed" | "deleted" | "moved";
        Held: {
            loan?: components["schemas"]["LoanView"] | null;
            /** @description What to pass to take it away, unless it is a loan. */
            need: components["schemas"]["Need"];
            /** @description A folder's path on the server. */
            path?: string | null;
            /** @description To follow "may". */
            text: string;
        };
        /** @description A match in an entry, with a little of the text on each side. */
        Hit: {
            after: string;
            before: string;
            seq: components["schemas"]["Seq"];
            text: string;
        };
        /** @description The main agent, a plugin, or a skill or MCP server that has any reach of its own. */
        Holder: {
            /** @description It has the main agent's folders as well. */
            bundled: boolean;
            holds: components["schemas"]["Held"][];
            /** @description Absent for the main agent. */
            id?: string | null;
            /** @description Newest first. A skill's are listed with its plugin. */
            uses: components["schemas"]["Use"][];
        };
        Holders: {
            holders: components["schemas"]["Holder"][];
        };
        HostFolder: {
            /** @description By name. */
            folders: components["schemas"]["Subfolder"][];
            /** @description There are more than are listed. */
            more: boolean;
            parent?: string | null;
            /** @description Absolute, with links resolved. */
            path: string;
        };
        HostRule: string;
        Import: {
            /** @description Only report what would be done. */
            dry_run?: boolean;
            /** @description Pizza Bot's data folder, on the server. */
            path: string;
        };
        ImportItem: {
            /** @description `skill`, `agent`, `plugin`, `server`, `memory`, `variable`, `schedule`, `webhook` or `file`. */
            kind: string;
            name: string;
            /** @description Why it was left, or what to know about it. */
            note?: string | null;
        };
        Imported: {
            /** @description The ids in the upload that the user had already. */
            clashes?: string[];
            skills: components["schemas"]["SkillDetail"][];
        };
        InboxFolder: {
            id: components["schemas"]["FolderId"];
            name: string;
            /** Format: int32 */
            total: number;
            /** Format: int32 */
            unread: number;
        };
        /** @description A server's request for input. All of it is the server's own words. */
        Inquiry: {
            message: string;
            /** @description Of a flat object, to which the answer is held. */
            schema?: unknown;
            /** @description A page that it wants the user to visit. */
            url?: string | null;
        };
        /** @description One release of a plugin. But for its digest and imports, all of it is the plugin's own word. */
        Inspection: {
            bundle?: components["schemas"]["Bundle"] | null;
            /** @description Its tools and skills, and the functions that are skipped. */
            contents: components["schemas"]["Description"];
            digest: components["schemas"]["Digest"];
            id: string;
            /** @description The interfaces that the component really imports. Empty for a bundled plugin. */
            imports: string[];
            manifest?: components["schemas"]["Manifest"] | null;
            /** @description Present if it is not installed and another release has its id: what it wants beyond that one. */
            more?: string[] | null;
            /** @description Empty for a bundled plugin. */
            source: string;
        };
        /** @description One installation of a plugin. Reach belongs to it, and not to the plugin's name. */
        InstallationId: string;
        Installed: {
            digest: components["schemas"]["Digest"];
            id: string;
        };
        Interrupt: boolean | {
            allowedDecisions: components["schemas"]["DecisionKind"][];
        };
        Kept: {
            source?: components["schemas"]["SecretSource"] | null;
        };
        Lent: {
            folder: components["schemas"]["Folder"];
        } | {
            host: components["schemas"]["HostRule"];
        };
        /** @enum {string} */
        Level: "none" | "landlock" | "full";
        /** @description An inode's number is soon given to another file, so it identifies nothing without these. */
        Likeness: {
            /**
             * Format: date-time
             * @description Absent where the file system doesn't record it.
             */
            created?: string | null;
            /** Format: date-time */
            modified: string;
            /** Format: int64 */
            size: number;
        };
        Link: {
            /** Format: date-time */
            expires_at: string;
            /** @description Its address is loopback, so no other device can open it. */
            local: boolean;
            url: string;
        };
        /** @description Reach that the user gave for one thread. A fork doesn't inherit it. */
        Loan: {
            /** @description Of the approval that asked for it. */
            id: components["schemas"]["ApprovalId"];
            to?: components["schemas"]["PluginRef"] | null;
            what: components["schemas"]["Lent"];
        };
        /** @description It holds in one thread only. */
        LoanView: {
            id: components["schemas"]["ApprovalId"];
            thread: components["schemas"]["ThreadId"];
            title: string;
        };
        /** @enum {string} */
        LogLevel: "info" | "warn" | "error";
        LogLine: {
            /** Format: date-time */
            at: string;
            /** @description Ids, codes and counts, such as `thread`. */
            fields: {
                [key: string]: unknown;
            };
            level: components["schemas"]["LogLevel"];
            message: string;
        };
        LogLines: {
            /** @description Newest first. */
            lines: components["schemas"]["LogLine"][];
            /**
             * Format: date-time
             * @description To pass as `before`, if there may be more.
             */
            next?: string | null;
        };
        /** @description A key that we don't know might be a rule that we would not enforce, so it is refused. */
        Manifest: {
            attachments?: boolean;
            description?: string;
            /** @description The plugin sees the folder that the user binds to each as `/local/<slot>`. */
            folders?: {
                [key: string]: components["schemas"]["Slot"];
            };
            hosts?: components["schemas"]["HostRule"][];
            id: string;
            /** @description By a tool's name, or the start of one and `*`. */
            interruptOn?: {
                [key: string]: components["schemas"]["Interrupt"];
            };
            memories?: components["schemas"]["Access"] | null;
            model?: boolean;
            secrets?: {
                [key: string]: components["schemas"]["SecretSpec"];
            };
            /** @description Other plugins' skills. */
            skills?: string[];
            /** @description Other plugins' tools. */
            tools?: string[];
            version?: string;
        };
        Mark: {
            /** @description True puts the thread back in Unread. */
            unread?: boolean;
        };
        /** @enum {string} */
        Measure: "steps" | "tokens" | "dollars" | "minutes";
        Memories: {
            memories: components["schemas"]["MemoryRow"][];
        };
        Memory: {
            name: string;
            text: string;
            version?: components["schemas"]["Digest"] | null;
        };
        MemoryRow: {
            /** @description Its first line, if that is a heading. */
            heading?: string | null;
            /** Format: date-time */
            modified?: string | null;
            /** @description Its path below `/memories`. */
            name: string;
            /** Format: int64 */
            size: number;
        };
        /**
         * @description In order of strictness.
         * @enum {string}
         */
        Mode: "allow" | "ask" | "off";
        ModelChoice: {
            /** @description What a thread gets that names none. */
            default?: string | null;
            /** @description Each as `provider:model`. */
            models: string[];
            reason?: components["schemas"]["Error"] | null;
        };
        /** @description One piece of reach, which a call used or was denied. */
        Need: {
            access: components["schemas"]["Access"];
            name: string;
            /** @enum {string} */
            type: "folder";
        } | {
            host: components["schemas"]["HostRule"];
            /** @enum {string} */
            type: "host";
        } | {
            address: components["schemas"]["HostRule"];
            of: components["schemas"]["HostRule"];
            /** @enum {string} */
            type: "address";
        } | {
            name: string;
            /** @enum {string} */
            type: "tool";
        } | {
            name: string;
            /** @enum {string} */
            type: "skill";
        } | {
            /** @enum {string} */
            type: "model";
        } | {
            access: components["schemas"]["Access"];
            /** @enum {string} */
            type: "memories";
        } | {
            /** @enum {string} */
            type: "attachments";
        } | {
            name: string;
            /** @enum {string} */
            type: "secret";
        } | {
            access: components["schemas"]["Access"];
            path: string;
            /** @enum {string} */
            type: "file";
        } | {
            /** @enum {string} */
            type: "network";
        } | {
            /** @enum {string} */
            type: "trust";
        } | {
            /** @enum {string} */
            type: "sign_in";
        } | {
            path: string;
            /** @enum {string} */
            type: "hidden";
        } | {
            path: string;
            /** @enum {string} */
            type: "protected";
        };
        /** @description A variable that the server reads from its environment, if it is there. */
        NeededVariable: {
            /** @description Who needs it. */
            by: string;
            /** @description The command that has Calzone keep its value instead. */
            instead: string;
            name: string;
            /** @description It may hold a secret. */
            secret: boolean;
        };
        NeededVariables: {
            variables: components["schemas"]["NeededVariable"][];
        };
        Network: components["schemas"]["Openness"] | components["schemas"]["HostRule"][];
        NewCall: {
            arguments?: unknown;
        };
        NewFields: {
            /** @description By key. Null clears one, and those that are left out stay. */
            fields: {
                [key: string]: string | null;
            };
        };
        NewFolder: {
            id: components["schemas"]["FolderId"];
        };
        NewGrant: {
            access: components["schemas"]["Access"];
            /** @description Every change needs approval. */
            ask?: boolean | null;
            /** @description By default the folder's own name. */
            name?: string | null;
            /** @description On the server: absolute, or starting with `~`. */
            path: string;
            /** @description The slot of that plugin's manifest to bind it to. */
            slot?: string | null;
            /** @description The id of the one plugin, MCP server or skill that it is for, or `mcp-client`. */
            to?: string | null;
        };
        NewLink: {
            /** @description Under the address that this request came to, even if the server has a public one. */
            here?: boolean;
        };
        NewMessage: {
            /** @description From `POST /api/attachments`. */
            attachments?: components["schemas"]["AttachmentId"][] | null;
            /** @description It becomes the thread's. */
            model?: string | null;
            prompt: string;
        };
        NewModel: {
            /** @description Null for the server's default. */
            model?: string | null;
        };
        NewNotifier: {
            action: boolean;
            kind: components["schemas"]["NotifierKind"];
            unread: boolean;
            /** @description Left out, it stays. */
            url?: string | null;
        };
        /** @description In dollars for a million tokens. For what is left out, the row that ships holds. */
        NewPrice: {
            /** Format: double */
            cache_read?: number | null;
            /** Format: double */
            cache_write?: number | null;
            /** Format: double */
            input?: number | null;
            model: string;
            /** Format: double */
            output?: number | null;
            /**
             * Format: int64
             * @description The model's context window, in tokens.
             */
            window?: number | null;
        };
        NewReach: {
            /** @default false */
            attachments?: boolean;
            /**
             * @description By the name of the grant.
             * @default {}
             */
            folders?: {
                [key: string]: components["schemas"]["Access"];
            };
            /** @default [] */
            hosts?: components["schemas"]["HostRule"][];
            /** @default null */
            memories?: components["schemas"]["Access"] | null;
            /** @default false */
            model?: boolean;
            /**
             * @description Its own by name, and as `plugin/name` those of plugins that it calls. Left out, they stay.
             * @default null
             */
            secrets?: string[] | null;
            /**
             * @description Other plugins' skills.
             * @default []
             */
            skills?: string[];
            /**
             * @description Which of those grants is bound to each slot. Left out, the bindings stay.
             * @default null
             */
            slots?: {
                [key: string]: string;
            } | null;
            /**
             * @description Other plugins' tools.
             * @default []
             */
            tools?: string[];
        };
        NewRelease: {
            /** @default null */
            digest?: string | null;
            /**
             * @description By default where it came from.
             * @default null
             */
            source?: string | null;
            /**
             * @description By default as it was. `false` by itself only ends the watch.
             * @default null
             */
            watch?: boolean | null;
        };
        /** @description It has just one of `value`, `env` and `file`. */
        NewSecret: {
            /** @description A variable in the server's environment. */
            env?: string | null;
            /** @description The absolute path of a file on the server. No grant then reveals it. */
            file?: string | null;
            spec?: components["schemas"]["SecretSpec"] | null;
            /** @description To keep in the system's secret store. */
            value?: string | null;
        };
        NewServerReach: {
            /**
             * @description Single files such as credentials, by their paths on the server. Left out, they stay.
             * @default null
             */
            files?: {
                [key: string]: components["schemas"]["Access"];
            } | null;
            /**
             * @description By the name of the grant.
             * @default {}
             */
            folders?: {
                [key: string]: components["schemas"]["Access"];
            };
            /** @default null */
            network?: components["schemas"]["Network"] | null;
        };
        /** @description What is left out stays as it is. */
        NewSettings: {
            day_budget?: components["schemas"]["Budget"] | null;
            instructions?: string | null;
            /** @description The instructions that were edited. If they have been changed since, the new ones are refused. */
            instructions_were?: string | null;
            memories?: boolean | null;
            model?: string | null;
            /** Format: int32 */
            retention_days?: number | null;
            run_budget?: components["schemas"]["Budget"] | null;
        };
        /** @description It has just one of `form` and `text`. */
        NewSkill: {
            form?: components["schemas"]["SkillForm"] | null;
            revision?: components["schemas"]["Digest"] | null;
            /** @description The whole file. */
            text?: string | null;
        };
        NewSwitch: {
            mode?: components["schemas"]["Mode"] | null;
            /** @description Only for calls that are made within this skill. */
            within?: string | null;
        };
        NewTest: {
            /** @description Without one, the default model if it is this provider's, or else its cheapest. */
            model?: string | null;
        };
        /** @description A prompt for the agent, or a skill with its input. */
        NewThread: {
            /** @description From `POST /api/attachments`. */
            attachments?: components["schemas"]["AttachmentId"][] | null;
            input?: unknown;
            /** @description `provider:model`. By default the server's. */
            model?: string | null;
            prompt?: string | null;
            skill?: string | null;
        };
        /** @description It has at most one of these. With neither, the variable is unset. */
        NewVariable: {
            /** @description A variable in the server's environment. */
            env?: string | null;
            /** @description To keep as a secret. */
            value?: string | null;
        };
        /** @description What stood at a path. */
        Node: {
            attributes?: components["schemas"]["Attributes"] | null;
            blob: components["schemas"]["Digest"];
            /** Format: int32 */
            mode: number;
            /** Format: int64 */
            size: number;
            /** @enum {string} */
            type: "file";
        } | {
            attributes?: components["schemas"]["Attributes"] | null;
            target: string;
            /** @enum {string} */
            type: "link";
        } | {
            attributes?: components["schemas"]["Attributes"] | null;
            /** Format: int32 */
            mode?: number | null;
            /** @enum {string} */
            type: "folder";
        };
        /** @enum {string} */
        NotifierKind: "ntfy" | "webhook";
        NotifierView: {
            /** @description Why the last one could not be sent. It is tried again. */
            error?: string | null;
            notifier?: components["schemas"]["ShownNotifier"] | null;
            /** @description What its links start with. */
            origin: string;
        };
        Occurrence: {
            /** Format: date-time */
            at: string;
            cause: components["schemas"]["Cause"];
            /** Format: date-time */
            due?: string | null;
            /** @description Its thread has been erased. */
            erased?: boolean;
            status?: components["schemas"]["Status"] | null;
            thread?: components["schemas"]["ThreadId"] | null;
        };
        Occurrences: {
            /** @description Newest first. */
            occurrences: components["schemas"]["Occurrence"][];
        };
        /** @enum {string} */
        OnClash: "replace" | "keep-both" | "skip";
        OneNeed: {
            /** @description Absent for the main agent. */
            holder?: string | null;
            need: components["schemas"]["Need"];
            /** @description The folder to grant, for a slot or a name that no grant has. */
            path?: string | null;
        };
        OnlyCopies: {
            files: components["schemas"]["OnlyCopy"][];
        };
        OnlyCopy: {
            /** @description The thread deleted it. Otherwise it replaced its contents. */
            deleted: boolean;
            /** @description Where the file was, on the server. */
            host: string;
        };
        /** @enum {string} */
        Openness: "off" | "open";
        /**
         * @description Where a skill or a server comes from. An earlier one overrides a later.
         * @enum {string}
         */
        Origin: "user" | "plugin" | "bundled" | "server";
        /** @description How a call ended, exactly as its caller was told. */
        Outcome: {
            ok: {
                files?: components["schemas"]["FileRef"][];
                value: components["schemas"]["Payload"];
            };
        } | {
            error: components["schemas"]["Error"];
        };
        /** @description How many threads each queue and folder holds. */
        Overview: {
            /** Format: int32 */
            action: number;
            /** Format: int32 */
            all: number;
            /** @description By name. */
            folders: components["schemas"]["InboxFolder"][];
            /** Format: int32 */
            trash?: number;
            trouble?: components["schemas"]["Error"] | null;
            /** Format: int32 */
            unread: number;
        };
        /** @description `opaque` is the provider's own item, which goes back unchanged to the same model and no other. */
        Part: {
            opaque?: unknown;
            text: string;
            /** @enum {string} */
            type: "text";
        } | {
            opaque?: unknown;
            text: string;
            /** @enum {string} */
            type: "reasoning";
        } | {
            opaque?: unknown;
            /** @enum {string} */
            type: "call";
        };
        /** @description All of it so far, for a client that comes late. Both texts are empty while the model writes nothing. */
        Partial: {
            /** @description How many answers the thread had before this one. */
            answer: number;
            reasoning: string;
            text: string;
        };
        Pasted: {
            /** @description What becomes of each entry whose id is taken. `*` stands for all others. */
            choices?: {
                [key: string]: components["schemas"]["OnClash"];
            };
            /** @description An `.mcp.json`, as text or as JSON. */
            config: unknown;
            /** @description Only its clashes are found. */
            dry_run?: boolean;
            /** @description An entry then takes the place of one of the user's own with its name, which is set aside. */
            replace?: boolean;
        };
        Pause: {
            paused: boolean;
        };
        /** @description A JSON value in the journal. A large one is stored once, as a blob. */
        Payload: {
            json: unknown;
        } | {
            blob: {
                digest: components["schemas"]["Digest"];
                /** Format: int64 */
                size: number;
            };
        };
        /** @description All that a replay needs besides the program's results. Its clock starts at the entry's time. */
        Pin: {
            /** @description The component's bytes are kept as a blob, so an upgrade strands no run. */
            component: components["schemas"]["Digest"];
            plugin?: components["schemas"]["PluginRef"] | null;
            seed: components["schemas"]["Digest"];
            setting: components["schemas"]["Setting"];
            /** @description The id of the skill. */
            skill?: string | null;
        };
        Place: {
            /** @description Where that led on the host, with links resolved. */
            host: string;
            /** @description As the caller spelled it. */
            path: string;
        };
        PlanProgress: {
            /** @description The first item that is in progress. */
            current?: string | null;
            done: number;
            total: number;
        };
        /** @description What the user gave one plugin. */
        PluginReach: {
            attachments?: boolean;
            /** @description By the name of the grant. */
            folders: {
                [key: string]: components["schemas"]["Access"];
            };
            hosts?: components["schemas"]["HostRule"][];
            memories?: components["schemas"]["Access"] | null;
            model: boolean;
            /** @description Its own by name, and as `plugin/name` those that the plugins which it calls may use. */
            secrets?: string[];
            /** @description Other plugins' skills. */
            skills: string[];
            /** @description The grant that is bound to each of its manifest's slots. */
            slots?: {
                [key: string]: string;
            };
            /** @description Other plugins' tools. */
            tools: string[];
        };
        PluginRef: {
            id: string;
            installation: components["schemas"]["InstallationId"];
        };
        PluginView: components["schemas"]["Inspection"] & {
            bundled: boolean;
            has_the_agents_folders: boolean;
            pending?: components["schemas"]["Inspection"] | null;
            reach: components["schemas"]["PluginReach"];
            secrets: components["schemas"]["SecretView"][];
            skills: string[];
            /** @description Those of its tools and skills. */
            switches: components["schemas"]["Switch"][];
            /** @description By the names that callers use. */
            tools: string[];
            trouble?: components["schemas"]["Error"] | null;
            /** @description It is reloaded when its source changes. */
            watch: boolean;
        };
        Plugins: {
            plugins: components["schemas"]["PluginView"][];
        };
        /** @description The start of a text file, for a person to look at. */
        Preview: {
            /** @description The file goes on. */
            cut: boolean;
            /** Format: int64 */
            size: number;
            /** @description Absent for a binary file. */
            text?: string | null;
        };
        /** @description In dollars for a million tokens. */
        Price: {
            /**
             * Format: double
             * @description Without one, cached tokens cost what other input does.
             */
            cache_read?: number | null;
            /** Format: double */
            cache_write?: number | null;
            /** Format: double */
            input?: number | null;
            /** Format: double */
            output?: number | null;
            /**
             * Format: int64
             * @description The model's context window, in tokens.
             */
            window?: number | null;
        };
        PriceRow: components["schemas"]["Price"] & {
            /** @description The user has a row of their own for it. */
            edited?: boolean;
            model: string;
        };
        Prices: {
            prices: components["schemas"]["PriceRow"][];
        };
        ProviderModels: {
            /** @description Each as `provider:model`. */
            models: string[];
        };
        ProviderView: {
            fields: components["schemas"]["FieldView"][];
            id: string;
            name: string;
            /** @description It has been given what it needs. Only a test tells whether that is right. */
            ready: boolean;
        };
        Providers: {
            /** @description Present if a key that is set here goes to a plain-text file. */
            no_store?: string | null;
            providers: components["schemas"]["ProviderView"][];
        };
        /** @enum {string} */
        Queue: "all" | "unread" | "action" | "trash";
        /** @description Such a request with its answer. It is stored together with what the request did. */
        Receipt: {
            answer: unknown;
            of: components["schemas"]["RequestKey"];
        };
        /** @description An entry that is on disk. */
        Recorded: components["schemas"]["Entry"] & {
            seq: components["schemas"]["Seq"];
            thread: components["schemas"]["ThreadId"];
        };
        Refusal: {
            error: components["schemas"]["Error"];
        };
        /** @description What would lift a denial. */
        Remedy: {
            /** @enum {string} */
            type: "granted";
        } | {
            /** @enum {string} */
            type: "grant";
        } | {
            need: components["schemas"]["Need"];
            /** @enum {string} */
            type: "choose_folder";
        } | {
            name: string;
            plugin: string;
            /** @enum {string} */
            type: "set_secret";
        } | {
            /** @enum {string} */
            type: "none";
            why: string;
        };
        Report: {
            brought: components["schemas"]["ImportItem"][];
            left: components["schemas"]["ImportItem"][];
            notes: string[];
        };
        /** @description A request that came with an `Idempotency-Key`. */
        RequestKey: {
            key: components["schemas"]["Digest"];
            /** @description Of its route and body. */
            request: components["schemas"]["Digest"];
        };
        Retry: {
            model?: string | null;
        };
        /** @description What holds in every grant and for every approval. */
        Rules: {
            /**
             * Format: int32
             * @description After this long, an approval is rejected. Absent for never.
             */
            expiry_seconds?: number | null;
            /** @description Patterns of what can't be read, listed, found or changed. One that starts with `!` is an exception. */
            hidden: string[];
            /** @description Patterns of what can't be changed. */
            protected: string[];
        };
        /**
         * Format: int32
         * @description Counts the runs of a thread from 1.
         */
        RunId: number;
        ScheduleReading: {
            /** @description The next five times. */
            next: string[];
            timezone: string;
            words: string;
        };
        SecretSource: {
            /** @enum {string} */
            type: "store";
        } | {
            /** @enum {string} */
            type: "data_folder";
        } | {
            /** @enum {string} */
            type: "env";
            variable: string;
        } | {
            path: string;
            /** @enum {string} */
            type: "file";
        };
        /**
         * @description The one host that a secret belongs to, and where in a request it goes. It has just one of
         *     `header`, `query` and `basic`.
         */
        SecretSpec: {
            /** @description The user name whose password it is. */
            basic?: string | null;
            description?: string;
            /** @description The name of a header. */
            header?: string | null;
            host: components["schemas"]["HostRule"];
            /** @description What comes before the secret in that header, such as `Bearer `. */
            prefix?: string | null;
            /** @description The name of a query parameter. */
            query?: string | null;
        };
        SecretView: {
            name: string;
            plugin: string;
            source?: components["schemas"]["SecretSource"] | null;
            spec: components["schemas"]["SecretSpec"];
        };
        Secrets: {
            no_store?: components["schemas"]["Error"] | null;
            secrets: components["schemas"]["SecretView"][];
        };
        Sent: {
            /** @description A run was under way, which takes the message in at its next step. */
            queued: boolean;
            /** @description The titles of the approvals that come before that step. */
            waiting_for: string[];
        };
        /**
         * Format: int64
         * @description An entry's place in the whole journal, and its event id.
         */
        Seq: number;
        ServerLog: {
            /** @description Oldest first. */
            lines: string[];
        };
        ServerReach: {
            files: {
                [key: string]: components["schemas"]["Access"];
            };
            folders: {
                [key: string]: components["schemas"]["Access"];
            };
            network: components["schemas"]["Network"];
            /** @description The user chose that network. Otherwise it goes off with the server's first folder or file. */
            network_is_chosen?: boolean;
        };
        /** @enum {string} */
        ServerState: "connected" | "connecting" | "idle" | "needs-sign-in" | "needs-trust" | "failed" | "off";
        ServerSwitch: {
            enabled: boolean;
        };
        ServerView: {
            confinement?: components["schemas"]["Level"] | null;
            /** @description The start of what the server says of each. These are its words, and nobody has checked them. */
            descriptions: {
                [key: string]: string;
            };
            /** @description Of its config, to pass when trusting it. */
            digest: components["schemas"]["Digest"];
            enabled: boolean;
            /** @description Its folders, with the access that really holds. */
            folders: components["schemas"]["Folder"][];
            id: string;
            plugin?: string | null;
            reach: components["schemas"]["ServerReach"];
            /** @description Why it is not connected. */
            reason?: string | null;
            remote: boolean;
            /** @description Of the protocol, as agreed with it. */
            revision?: string | null;
            /** @description Its command line or its address, with `…` for each secret. */
            runs: string;
            signed_in: boolean;
            /** @description The skills that have its tools. */
            skills: string[];
            source: components["schemas"]["Origin"];
            state: components["schemas"]["ServerState"];
            /** @description What its arguments and `env` name and it can't open. */
            suggestions: components["schemas"]["Suggestion"][];
            /** @description Those of its tools. */
            switches: components["schemas"]["Switch"][];
            /** @description By the names that callers use. */
            tools: string[];
            /** @description It runs unconfined, so its reach doesn't hold. */
            trusted: boolean;
            variables: components["schemas"]["VariableView"][];
            /** @description It has asked for a sign-in, or for a wider one. */
            wants_sign_in: boolean;
        };
        Servers: {
            confinement: components["schemas"]["Confinement"];
            /** @description The system has no secret store, so secrets and sign-ins are kept in plain text in the data folder. */
            no_store: boolean;
            servers: components["schemas"]["ServerView"][];
            /** @description The imported variables, which any of the user's own configs may name. */
            shared_variables: string[];
            trouble?: components["schemas"]["Error"] | null;
        };
        /** @description One browser that is signed in. */
        SessionId: string;
        SessionView: {
            /** Format: date-time */
            created_at: string;
            /** @description It is the one that asks. */
            current: boolean;
            /** @description The browser and its system, as it named them. */
            device: string;
            id: components["schemas"]["SessionId"];
        };
        Sessions: {
            sessions: components["schemas"]["SessionView"][];
        };
        SetAside: {
            /** Format: date-time */
            at: string;
            /** @description Where its files are, on the server. */
            folder?: string;
            id: string;
            kind: components["schemas"]["SetAsideKind"];
            name: string;
        };
        SetAsideItems: {
            items: components["schemas"]["SetAside"][];
        };
        /** @enum {string} */
        SetAsideKind: "skill" | "server" | "server-files";
        Setting: {
            locale: string;
            time_zone: string;
            tools: string[];
        };
        Settings: {
            day_budget: components["schemas"]["Budget"];
            instructions: string;
            memories: boolean;
            /** @description The default model. Without one it is `CALZONE_MODEL`, or else a local Ollama's. */
            model?: string | null;
            /**
             * Format: int32
             * @description A thread that is finished, read and not pinned is deleted this many days after it last moved. Absent for never.
             */
            retention_days?: number | null;
            run_budget: components["schemas"]["Budget"];
            /** @description Since midnight in the server's time zone. */
            today: components["schemas"]["Spent"];
            warnings: string[];
        };
        ShownNotifier: {
            action: boolean;
            /** @description The rest of the address is a secret. */
            host: string;
            kind: components["schemas"]["NotifierKind"];
            unread: boolean;
        };
        /**
         * @description How much it takes of the folders that it could have.
         *     In order of strictness.
         * @enum {string}
         */
        Sight: "all" | "read" | "none";
        SignIn: {
            /** @description The fragment of a link. */
            code: string;
        };
        SignInPage: {
            /** @description To open in a browser. */
            url: string;
        };
        SignedIn: {
            /** @description To send with the cookie, as `X-Calzone-Page-Key` or as `page_key` in the query. */
            page_key: components["schemas"]["Digest"];
        };
        SkillDetail: components["schemas"]["SkillView"] & {
            /** @description The tools that its rules ask about, and that a switch within this skill allows. */
            allowed: string[];
            /** @description The path of its file on the server, if it is the user's own. */
            file?: string | null;
            /** @description What all the keys of its file leave it of its folders. */
            folders: components["schemas"]["Sight"];
            form?: components["schemas"]["SkillForm"] | null;
            revision?: components["schemas"]["Digest"] | null;
            scripts: string[];
            /** @description Absent if it has no file. */
            text?: string | null;
            /** @description Those beyond the file tools that its names stand for now. */
            tools: string[];
        };
        /** @description The parts that an editor changes. Tools are named as the file names them. */
        SkillForm: {
            /** @default  */
            description?: string;
            /** @default all */
            folders?: components["schemas"]["Sight"];
            /**
             * @description By the same kind of name.
             * @default {}
             */
            interrupt_on?: {
                [key: string]: components["schemas"]["Interrupt"];
            };
            /**
             * @description Absent for its thread's.
             * @default null
             */
            model?: string | null;
            /**
             * @description The body, which is its system prompt.
             * @default
             */
            prompt?: string;
            /**
             * @description Such as `mcp:server:tool`, `mcp:server:*`, `plugin:id:tool` and `builtin:eval`.
             * @default []
             */
            tools?: string[];
        };
        /** @enum {string} */
        SkillKind: "component" | "specialist" | "agent";
        SkillSpec: {
            description: string;
            name: string;
            schema: unknown;
        };
        /** @description A skill's file, and the form that it reads as. */
        SkillText: {
            form?: components["schemas"]["SkillForm"] | null;
            text: string;
        };
        SkillView: {
            description: string;
            id: string;
            kind: components["schemas"]["SkillKind"];
            mode?: components["schemas"]["Mode"] | null;
            plugin?: string | null;
            ready: boolean;
            /** @description Why it is not ready. */
            reason?: string | null;
            /** @description Of its input. */
            schema: unknown;
            source: components["schemas"]["Origin"];
            /** @description What it asks for and does without. */
            warnings: string[];
        };
        Skills: {
            skills: components["schemas"]["SkillView"][];
        };
        /** @description An exported function that can't be a tool. */
        Skipped: {
            name: string;
            reason: string;
        };
        Slot: {
            access: components["schemas"]["Access"];
            description?: string;
        };
        Spent: {
            /**
             * Format: int64
             * @description Those of the input that came from the provider's cache.
             */
            cached_tokens: number;
            /** Format: double */
            dollars: number;
            /** Format: int64 */
            input_tokens: number;
            /**
             * Format: int64
             * @description Of work. Waiting for a decision or a timer doesn't count.
             */
            ms: number;
            /** Format: int64 */
            output_tokens: number;
            /**
             * Format: int64
             * @description The answers of agents and specialists.
             */
            steps: number;
            /** @description Some of it had no price, so it cost more than `dollars`. */
            unpriced: boolean;
        };
        Started: {
            id: components["schemas"]["ThreadId"];
        };
        /** @enum {string} */
        Status: "running" | "waiting" | "sleeping" | "done" | "failed" | "cancelled";
        Storage: {
            /** Format: int64 */
            database_bytes: number;
            /**
             * Format: int64
             * @description On the disk of the data folder.
             */
            free_bytes?: number | null;
            /**
             * Format: int32
             * @description How many threads a retention of the `days` that were asked about would delete now.
             */
            would_delete?: number | null;
        };
        Subfolder: {
            name: string;
            path: string;
        };
        Suggestion: {
            folder: boolean;
            path: string;
            /** @description Why it can't be given. */
            refusal?: string | null;
        };
        Switch: components["schemas"]["Calls"] & {
            /** @description Set by "always" on the card of a tool that changes files: it allows calls about these host paths only. */
            folders?: string[] | null;
            mode: components["schemas"]["Mode"];
            owners?: components["schemas"]["Digest"] | null;
        };
        /**
         * @description What a run does.
         * @enum {string}
         */
        Task: "agent" | "call";
        Tested: {
            error?: components["schemas"]["Error"] | null;
            /** @description The one that was asked, if it came to that. */
            model?: string | null;
        };
        /** @description One conversation or task in the inbox. */
        ThreadId: string;
        /** @description What an automation sets for a thread, for as long as that lasts. */
        ThreadLimits: {
            budget: components["schemas"]["Budget"];
            quiet: boolean;
            reach?: components["schemas"]["Ceiling"] | null;
            /** @description A schedule's IANA name, in which the thread is told dates and times. */
            time_zone?: string | null;
        };
        ThreadPage: {
            /** @description The cursor of the next page. */
            next?: string | null;
            /** @description The pinned ones first, and then the newest. In a search, by their newest use of the rarest term. */
            threads: components["schemas"]["ThreadRow"][];
            /** @description The words of a search that begin too many others to find those, and were taken as whole words. */
            too_broad?: string[];
            /**
             * Format: int32
             * @description In the whole queue. A search stops counting once it is past both 50 and the end of this page.
             */
            total: number;
        };
        ThreadRow: {
            folder?: components["schemas"]["FolderId"] | null;
            hit?: components["schemas"]["Hit"] | null;
            id: components["schemas"]["ThreadId"];
            /** @description It sleeps until there is a model. */
            needs_model: boolean;
            pinned: boolean;
            plan?: components["schemas"]["PlanProgress"] | null;
            /** @description One plain line: what it asks, why it failed, or else the last thing that was said. */
            snippet: string;
            status: components["schemas"]["Status"];
            title: string;
            /**
             * Format: date-time
             * @description Present while it is in the Trash.
             */
            trashed_at?: string | null;
            unread: boolean;
            /** Format: date-time */
            updated_at: string;
        };
        ThreadView: components["schemas"]["ThreadRow"] & {
            /** @description The open ones, those of its scripts and skills included. */
            approvals: components["schemas"]["ApprovalView"][];
            context?: components["schemas"]["Fullness"] | null;
            /** @description Why the last run failed, and what to do. */
            error?: string | null;
            /** @description The one that was chosen for it. Absent for the default. */
            model?: string | null;
            /** @description The text of the last answer. */
            reply?: string | null;
            /** @description By all its runs, with their specialists and summaries. */
            spent: components["schemas"]["Spent"];
            todos: components["schemas"]["Todo"][];
            /**
             * Format: date-time
             * @description When its first timer runs out.
             */
            wakes_at?: string | null;
        };
        Todo: {
            content: string;
            status: components["schemas"]["TodoStatus"];
        };
        /** @enum {string} */
        TodoStatus: "pending" | "in_progress" | "completed";
        /** @description A tool that an editor can offer. */
        ToolChoice: {
            /** @description Every skill has it, so only a rule need name it. */
            always: boolean;
            description: string;
            /** @description The server or plugin. Absent for a built-in tool. */
            group?: string | null;
            /** @description As a skill's file names it. */
            name: string;
        };
        ToolChoices: {
            tools: components["schemas"]["ToolChoice"][];
        };
        /** @description A tool as a model is offered it. */
        ToolSpec: {
            description: string;
            name: string;
            schema: unknown;
        };
        Trust: {
            digest?: components["schemas"]["Digest"] | null;
        };
        UnderWay: {
            sources: components["schemas"]["Examining"][];
        };
        Undo: {
            /**
             * @description Leave what has changed since as it is, and undo the rest.
             * @default false
             */
            skip_changed?: boolean;
        };
        Undone: {
            /** @description Why others were left as they are. */
            skipped: string[];
            /** @description How many changes were put back. */
            undone: number;
        };
        Updated: {
            changed: boolean;
            /** @description Of the release that the source holds. */
            digest: components["schemas"]["Digest"];
            /** @description If it wants anything more, it waits for consent and the old one goes on running. */
            more: string[];
        };
        Usage: {
            /** Format: int64 */
            cache_write_tokens?: number;
            /** Format: int64 */
            cached_tokens?: number;
            /**
             * Format: double
             * @description At the prices of that moment. Absent for a model that had none.
             */
            dollars?: number | null;
            /**
             * Format: int64
             * @description All of them, cached or not.
             */
            input_tokens: number;
            /**
             * Format: int64
             * @description How long the run has worked since its last entry that has a usage.
             */
            ms?: number;
            /** Format: int64 */
            output_tokens: number;
        };
        Use: {
            /** @description A plugin's id. Absent for the main agent. */
            holder?: string | null;
            /** Format: date-time */
            last_at: string;
            last_thread?: components["schemas"]["ThreadId"] | null;
            need: components["schemas"]["Need"];
            remedy?: components["schemas"]["Remedy"] | null;
            /** @description To follow "wanted to". */
            text: string;
            /**
             * Format: int32
             * @description In how many threads and direct calls.
             */
            threads: number;
        };
        VariableView: {
            name: string;
            /** @description It has no default. */
            required: boolean;
            source?: components["schemas"]["SecretSource"] | null;
        };
        Verdict: {
            /**
             * @description On a card with an `offer`, approving is then for good and not for this thread. On one with a
             *     `switch`, approving sets that to allow, and rejecting to off.
             */
            always?: boolean;
            /** @description With `edit`: all of the call's new arguments. */
            arguments?: unknown;
            decision: components["schemas"]["DecisionKind"];
            /** @description With `respond`: the answer. With `reject` and `skip`: the reason. */
            message?: string | null;
            /**
             * Format: int32
             * @description That of the card as it was shown. If the card has been written anew since, approving it is refused.
             */
            revision?: number | null;
        };
        /** @enum {string} */
        View: "download" | "text" | "page";
        Wanted: {
            /** @description `sha256:…`, of the component, or of the ZIP or OCI manifest that holds it. Anything else is refused. */
            digest?: string | null;
            /** @description By default the manifest's, or else the file's name. */
            id?: string | null;
            /** @description The absolute path of a `.wasm`, ZIP or folder on the server, an https URL, or an OCI reference. */
            source: string;
            /** @description Update it whenever the file or folder changes. */
            watch?: boolean;
        };
        WasiToolSpec: {
            /** @description Every call needs approval. */
            ask?: boolean;
            description: string;
            files?: components["schemas"]["Files"];
            name: string;
            /** @description Only the plugin's own skills and the user may call it. */
            private?: boolean;
            schema: unknown;
        };
        Wish: {
            model?: string | null;
            /** @description What the skill should do. */
            wish: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Access = components['schemas']['Access'];
export type Added = components['schemas']['Added'];
export type Allowance = components['schemas']['Allowance'];
export type Answer = components['schemas']['Answer'];
export type Approval = components['schemas']['Approval'];
export type ApprovalId = components['schemas']['ApprovalId'];
export type ApprovalKind = components['schemas']['ApprovalKind'];
export type ApprovalView = components['schemas']['ApprovalView'];
export type Attachment = components['schemas']['Attachment'];
export type AttachmentId = components['schemas']['AttachmentId'];
export type Attributes = components['schemas']['Attributes'];
export type AutomationForm = components['schemas']['AutomationForm'];
export type AutomationId = components['schemas']['AutomationId'];
export type AutomationKind = components['schemas']['AutomationKind'];
export type AutomationList = components['schemas']['AutomationList'];
export type AutomationSwitch = components['schemas']['AutomationSwitch'];
export type AutomationView = components['schemas']['AutomationView'];
export type Brief = components['schemas']['Brief'];
export type Briefing = components['schemas']['Briefing'];
export type Budget = components['schemas']['Budget'];
export type Bundle = components['schemas']['Bundle'];
export type CallId = components['schemas']['CallId'];
export type CallOutput = components['schemas']['CallOutput'];
export type Calls = components['schemas']['Calls'];
export type Card = components['schemas']['Card'];
export type Cause = components['schemas']['Cause'];
export type Ceiling = components['schemas']['Ceiling'];
export type Challenge = components['schemas']['Challenge'];
export type ChallengeAnswer = components['schemas']['ChallengeAnswer'];
export type Change = components['schemas']['Change'];
export type ChangedFile = components['schemas']['ChangedFile'];
export type Changes = components['schemas']['Changes'];
export type Check = components['schemas']['Check'];
export type Checks = components['schemas']['Checks'];
export type ClientTools = components['schemas']['ClientTools'];
export type Code = components['schemas']['Code'];
export type Confinement = components['schemas']['Confinement'];
export type Consent = components['schemas']['Consent'];
export type Decision = components['schemas']['Decision'];
export type DecisionKind = components['schemas']['DecisionKind'];
export type Delivered = components['schemas']['Delivered'];
export type Delta = components['schemas']['Delta'];
export type Denials = components['schemas']['Denials'];
export type Description = components['schemas']['Description'];
export type Digest = components['schemas']['Digest'];
export type Disclosure = components['schemas']['Disclosure'];
export type Done = components['schemas']['Done'];
export type Draft = components['schemas']['Draft'];
export type End = components['schemas']['End'];
export type Entries = components['schemas']['Entries'];
export type Entry = components['schemas']['Entry'];
export type Error = components['schemas']['Error'];
export type Event = components['schemas']['Event'];
export type Examining = components['schemas']['Examining'];
export type Expected = components['schemas']['Expected'];
export type FieldSource = components['schemas']['FieldSource'];
export type FieldView = components['schemas']['FieldView'];
export type FileDiff = components['schemas']['FileDiff'];
export type FileRef = components['schemas']['FileRef'];
export type Files = components['schemas']['Files'];
export type Filing = components['schemas']['Filing'];
export type Finding = components['schemas']['Finding'];
export type Firing = components['schemas']['Firing'];
export type Folder = components['schemas']['Folder'];
export type FolderId = components['schemas']['FolderId'];
export type FolderName = components['schemas']['FolderName'];
export type Fork = components['schemas']['Fork'];
export type Fullness = components['schemas']['Fullness'];
export type Grant = components['schemas']['Grant'];
export type Grants = components['schemas']['Grants'];
export type Happened = components['schemas']['Happened'];
export type Held = components['schemas']['Held'];
export type Hit = components['schemas']['Hit'];
export type Holder = components['schemas']['Holder'];
export type Holders = components['schemas']['Holders'];
export type HostFolder = components['schemas']['HostFolder'];
export type HostRule = components['schemas']['HostRule'];
export type Import = components['schemas']['Import'];
export type ImportItem = components['schemas']['ImportItem'];
export type Imported = components['schemas']['Imported'];
export type InboxFolder = components['schemas']['InboxFolder'];
export type Inquiry = components['schemas']['Inquiry'];
export type Inspection = components['schemas']['Inspection'];
export type InstallationId = components['schemas']['InstallationId'];
export type Installed = components['schemas']['Installed'];
export type Interrupt = components['schemas']['Interrupt'];
export type Kept = components['schemas']['Kept'];
export type Lent = components['schemas']['Lent'];
export type Level = components['schemas']['Level'];
export type Likeness = components['schemas']['Likeness'];
export type Link = components['schemas']['Link'];
export type Loan = components['schemas']['Loan'];
export type LoanView = components['schemas']['LoanView'];
export type LogLevel = components['schemas']['LogLevel'];
export type LogLine = components['schemas']['LogLine'];
export type LogLines = components['schemas']['LogLines'];
export type Manifest = components['schemas']['Manifest'];
export type Mark = components['schemas']['Mark'];
export type Measure = components['schemas']['Measure'];
export type Memories = components['schemas']['Memories'];
export type Memory = components['schemas']['Memory'];
export type MemoryRow = components['schemas']['MemoryRow'];
export type Mode = components['schemas']['Mode'];
export type ModelChoice = components['schemas']['ModelChoice'];
export type Need = components['schemas']['Need'];
export type NeededVariable = components['schemas']['NeededVariable'];
export type NeededVariables = components['schemas']['NeededVariables'];
export type Network = components['schemas']['Network'];
export type NewCall = components['schemas']['NewCall'];
export type NewFields = components['schemas']['NewFields'];
export type NewFolder = components['schemas']['NewFolder'];
export type NewGrant = components['schemas']['NewGrant'];
export type NewLink = components['schemas']['NewLink'];
export type NewMessage = components['schemas']['NewMessage'];
export type NewModel = components['schemas']['NewModel'];
export type NewNotifier = components['schemas']['NewNotifier'];
export type NewPrice = components['schemas']['NewPrice'];
export type NewReach = components['schemas']['NewReach'];
export type NewRelease = components['schemas']['NewRelease'];
export type NewSecret = components['schemas']['NewSecret'];
export type NewServerReach = components['schemas']['NewServerReach'];
export type NewSettings = components['schemas']['NewSettings'];
export type NewSkill = components['schemas']['NewSkill'];
export type NewSwitch = components['schemas']['NewSwitch'];
export type NewTest = components['schemas']['NewTest'];
export type NewThread = components['schemas']['NewThread'];
export type NewVariable = components['schemas']['NewVariable'];
export type Node = components['schemas']['Node'];
export type NotifierKind = components['schemas']['NotifierKind'];
export type NotifierView = components['schemas']['NotifierView'];
export type Occurrence = components['schemas']['Occurrence'];
export type Occurrences = components['schemas']['Occurrences'];
export type OnClash = components['schemas']['OnClash'];
export type OneNeed = components['schemas']['OneNeed'];
export type OnlyCopies = components['schemas']['OnlyCopies'];
export type OnlyCopy = components['schemas']['OnlyCopy'];
export type Openness = components['schemas']['Openness'];
export type Origin = components['schemas']['Origin'];
export type Outcome = components['schemas']['Outcome'];
export type Overview = components['schemas']['Overview'];
export type Part = components['schemas']['Part'];
export type Partial = components['schemas']['Partial'];
export type Pasted = components['schemas']['Pasted'];
export type Pause = components['schemas']['Pause'];
export type Payload = components['schemas']['Payload'];
export type Pin = components['schemas']['Pin'];
export type Place = components['schemas']['Place'];
export type PlanProgress = components['schemas']['PlanProgress'];
export type PluginReach = components['schemas']['PluginReach'];
export type PluginRef = components['schemas']['PluginRef'];
export type PluginView = components['schemas']['PluginView'];
export type Plugins = components['schemas']['Plugins'];
export type Preview = components['schemas']['Preview'];
export type Price = components['schemas']['Price'];
export type PriceRow = components['schemas']['PriceRow'];
export type Prices = components['schemas']['Prices'];
export type ProviderModels = components['schemas']['ProviderModels'];
export type ProviderView = components['schemas']['ProviderView'];
export type Providers = components['schemas']['Providers'];
export type Queue = components['schemas']['Queue'];
export type Receipt = components['schemas']['Receipt'];
export type Recorded = components['schemas']['Recorded'];
export type Refusal = components['schemas']['Refusal'];
export type Remedy = components['schemas']['Remedy'];
export type Report = components['schemas']['Report'];
export type RequestKey = components['schemas']['RequestKey'];
export type Retry = components['schemas']['Retry'];
export type Rules = components['schemas']['Rules'];
export type RunId = components['schemas']['RunId'];
export type ScheduleReading = components['schemas']['ScheduleReading'];
export type SecretSource = components['schemas']['SecretSource'];
export type SecretSpec = components['schemas']['SecretSpec'];
export type SecretView = components['schemas']['SecretView'];
export type Secrets = components['schemas']['Secrets'];
export type Sent = components['schemas']['Sent'];
export type Seq = components['schemas']['Seq'];
export type ServerLog = components['schemas']['ServerLog'];
export type ServerReach = components['schemas']['ServerReach'];
export type ServerState = components['schemas']['ServerState'];
export type ServerSwitch = components['schemas']['ServerSwitch'];
export type ServerView = components['schemas']['ServerView'];
export type Servers = components['schemas']['Servers'];
export type SessionId = components['schemas']['SessionId'];
export type SessionView = components['schemas']['SessionView'];
export type Sessions = components['schemas']['Sessions'];
export type SetAside = components['schemas']['SetAside'];
export type SetAsideItems = components['schemas']['SetAsideItems'];
export type SetAsideKind = components['schemas']['SetAsideKind'];
export type Setting = components['schemas']['Setting'];
export type Settings = components['schemas']['Settings'];
export type ShownNotifier = components['schemas']['ShownNotifier'];
export type Sight = components['schemas']['Sight'];
export type SignIn = components['schemas']['SignIn'];
export type SignInPage = components['schemas']['SignInPage'];
export type SignedIn = components['schemas']['SignedIn'];
export type SkillDetail = components['schemas']['SkillDetail'];
export type SkillForm = components['schemas']['SkillForm'];
export type SkillKind = components['schemas']['SkillKind'];
export type SkillSpec = components['schemas']['SkillSpec'];
export type SkillText = components['schemas']['SkillText'];
export type SkillView = components['schemas']['SkillView'];
export type Skills = components['schemas']['Skills'];
export type Skipped = components['schemas']['Skipped'];
export type Slot = components['schemas']['Slot'];
export type Spent = components['schemas']['Spent'];
export type Started = components['schemas']['Started'];
export type Status = components['schemas']['Status'];
export type Storage = components['schemas']['Storage'];
export type Subfolder = components['schemas']['Subfolder'];
export type Suggestion = components['schemas']['Suggestion'];
export type Switch = components['schemas']['Switch'];
export type Task = components['schemas']['Task'];
export type Tested = components['schemas']['Tested'];
export type ThreadId = components['schemas']['ThreadId'];
export type ThreadLimits = components['schemas']['ThreadLimits'];
export type ThreadPage = components['schemas']['ThreadPage'];
export type ThreadRow = components['schemas']['ThreadRow'];
export type ThreadView = components['schemas']['ThreadView'];
export type Todo = components['schemas']['Todo'];
export type TodoStatus = components['schemas']['TodoStatus'];
export type ToolChoice = components['schemas']['ToolChoice'];
export type ToolChoices = components['schemas']['ToolChoices'];
export type ToolSpec = components['schemas']['ToolSpec'];
export type Trust = components['schemas']['Trust'];
export type UnderWay = components['schemas']['UnderWay'];
export type Undo = components['schemas']['Undo'];
export type Undone = components['schemas']['Undone'];
export type Updated = components['schemas']['Updated'];
export type Usage = components['schemas']['Usage'];
export type Use = components['schemas']['Use'];
export type VariableView = components['schemas']['VariableView'];
export type Verdict = components['schemas']['Verdict'];
export type View = components['schemas']['View'];
export type Wanted = components['schemas']['Wanted'];
export type WasiToolSpec = components['schemas']['WasiToolSpec'];
export type Wish = components['schemas']['Wish'];
export type $defs = Record<string, never>;
export interface operations {
    get_access: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Holders"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    grant_need: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OneNeed"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    revoke_need: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["OneNeed"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_approval: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApprovalView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    decide: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Verdict"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    upload_attachment: {
        parameters: {
            query: {
                /** @description The file's name. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/octet-stream": unknown;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attachment"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    discard_attachment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    pause_automations: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Pause"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_automations: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationList"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    add_automation: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same request with the same key gets the first answer, and does nothing again. */
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AutomationForm"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_automation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    replace_automation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AutomationForm"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_automation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_occurrences: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Occurrences"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    run_automation: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same request with the same key gets the first answer, and does nothing again. */
                "Idempotency-Key"?: string | null;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    renew_webhook_secret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    switch_automation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AutomationSwitch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    take_backup: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/gzip": unknown;
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    browse: {
        parameters: {
            query?: {
                /** @description Absolute, or starting with `~`. By default the home folder. */
                path?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HostFolder"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    run_checks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Checks"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_needed_variables: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NeededVariables"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    events: {
        parameters: {
            query?: {
                /** @description Only this thread's events. */
                thread?: string | null;
                /** @description Where to start if there is no `Last-Event-ID`. By default, now. */
                after?: number | null;
                /** @description Also send answers as they are written, as `delta` events with no id. */
                deltas?: boolean | null;
                /**
                 * @description For a client that fetches what it shows. Each entry comes as a `Brief`, and a `rearranged` event
                 *     with no id follows whatever changes without an entry. After 15 s of quiet comes a `beat` event.
                 */
                brief?: boolean | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": components["schemas"]["Recorded"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    add_folder: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FolderName"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewFolder"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_folder: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    rename_folder: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FolderName"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_grants: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Grants"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    add_grant: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewGrant"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Grant"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_grant: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    import_pizza_bot: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Import"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Report"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_overview: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Overview"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_inspections: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UnderWay"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    inspect_plugin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Wanted"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Inspection"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    make_link: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewLink"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Link"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_logs: {
        parameters: {
            query?: {
                /** @description This or worse. */
                level?: ("info" | "warn" | "error") | null;
                /** @description Words that a line's message or fields must all hold, in any case. */
                q?: string | null;
                /** @description The last page's `next`. */
                before?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LogLines"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_client_tools: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClientTools"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    call_as_client: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewCall"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallOutput"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_servers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Servers"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    add_servers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Pasted"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Added"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_server: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_server_log: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerLog"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_server_reach: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewServerReach"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    reconnect_server: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    begin_sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInPage"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    sign_out_of_server: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    switch_server: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ServerSwitch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    trust_server: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Trust"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_variable: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewVariable"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Kept"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_memories: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Memories"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_memory: {
        parameters: {
            query: {
                /** @description Its path below `/memories`. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Memory"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    save_memory: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Memory"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Memory"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    delete_memory: {
        parameters: {
            query: {
                /** @description Its path below `/memories`. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_models: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelChoice"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_notifier: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NotifierView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_notifier: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewNotifier"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NotifierView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_notifier: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NotifierView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    test_notifier: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_plugins: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plugins"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    install_plugin: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Wanted"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Installed"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_plugin: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    consent_to_update: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Consent"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_reach: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewReach"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_secret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSecret"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SecretView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_secret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    update_plugin: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRelease"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Updated"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_prices: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Prices"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_price: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewPrice"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    reset_price: {
        parameters: {
            query: {
                model: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_providers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Providers"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewFields"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_provider_models: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderModels"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    test_provider: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewTest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tested"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_rules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rules"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_rules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Rules"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rules"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    reset_rules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Rules"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    grant_sample: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Grant"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    read_schedule: {
        parameters: {
            query: {
                cron: string;
                timezone?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScheduleReading"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_secrets: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Secrets"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_sessions: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sessions"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    end_session: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_set_aside: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SetAsideItems"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    erase_set_aside: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    bring_back: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SetAside"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_settings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Settings"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    change_settings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSettings"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Settings"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    draft_skill: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Wish"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Draft"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    import_skills: {
        parameters: {
            query: {
                /** @description The file's name. */
                name: string;
                /** @description By default its folder's name, or else the one that it gives itself. */
                id?: string | null;
                /** @description It then takes the place of a skill with that id, which is set aside. */
                replace?: boolean | null;
                /** @description A JSON object of `replace`, `keep-both` or `skip` for each id that is taken. `*` stands for all others. */
                choices?: string | null;
                /** @description Only its clashes are found. */
                dry_run?: boolean | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/octet-stream": unknown;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Imported"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_skills: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Skills"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_skill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SkillDetail"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    save_skill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSkill"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SkillDetail"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    delete_skill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    convert_skill: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SkillText"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SkillText"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    stop: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_storage: {
        parameters: {
            query?: {
                days?: number | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Storage"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_threads: {
        parameters: {
            query?: {
                queue?: components["schemas"]["Queue"] | null;
                /** @description Only the threads in the folder with this id. */
                folder?: string | null;
                /** @description Terms that the thread holds, all of them. A passage in quotes is one term. */
                q?: string | null;
                /** @description The last page's `next`. */
                cursor?: string | null;
                /** @description From 1 to 500. By default 50. */
                limit?: number | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ThreadPage"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    start_thread: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same request with the same key gets the first answer, and does nothing again. */
                "Idempotency-Key"?: string | null;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewThread"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_thread: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ThreadView"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    delete_thread: {
        parameters: {
            query?: {
                /** @description Erase it even if it holds the only copy of a file. */
                force?: boolean | null;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    file_thread: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Filing"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_blob: {
        parameters: {
            query?: {
                view?: components["schemas"]["View"] | null;
                /** @description The name to save it under. */
                name?: string | null;
            };
            header?: never;
            path: {
                id: string;
                digest: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": unknown;
                    "application/json": components["schemas"]["Preview"];
                    "text/html": unknown;
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    cancel_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_changes: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Changes"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_diff: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                key: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FileDiff"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_denials: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Denials"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_entries: {
        parameters: {
            query?: {
                /** @description The last page's `next`. */
                after?: number | null;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entries"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    export_thread: {
        parameters: {
            query?: {
                /** @description By default Markdown. */
                format?: ("markdown" | "json") | null;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": unknown;
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_file: {
        parameters: {
            query?: {
                view?: components["schemas"]["View"] | null;
                /** @description The name to save it under. */
                name?: string | null;
            };
            header?: never;
            path: {
                id: string;
                seq: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": unknown;
                    "application/json": components["schemas"]["Preview"];
                    "text/html": unknown;
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    fork_thread: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same request with the same key gets the first answer, and does nothing again. */
                "Idempotency-Key"?: string | null;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Fork"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Started"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    recall_loan: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                loan: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    send_message: {
        parameters: {
            query?: never;
            header?: {
                /** @description The same request with the same key gets the first answer, and does nothing again. */
                "Idempotency-Key"?: string | null;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewMessage"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_thread_model: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewModel"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_only_copies: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OnlyCopies"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_partial: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Partial"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    mark_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Mark"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    retry_run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Retry"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    undo_thread: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Undo"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Undone"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    list_tool_choices: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolChoices"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    call_tool: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewCall"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallOutput"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    set_switch: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSwitch"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    remove_shared_variable: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    answer_challenge: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Challenge"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChallengeAnswer"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    get_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/openmetrics-text": unknown;
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    finish_sign_in: {
        parameters: {
            query: {
                state: string;
                code?: string | null;
                iss?: string | null;
                error?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    ping: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignIn"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignedIn"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
    invoke_trigger: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "*/*": unknown;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Delivered"];
                };
            };
            /** @description A refusal */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refusal"];
                };
            };
        };
    };
}
