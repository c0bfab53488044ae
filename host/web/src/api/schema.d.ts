// Generated from the server's OpenAPI document by `npm run types`.

export interface paths {
    "/api/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists what the main agent and each plugin has access to, has used and was denied. */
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
        /** Gives the main agent or a plugin access to one more thing. */
        post: operations["grant_need"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/access/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists every change to grants, plugins, skills and servers, newest first. */
        get: operations["get_access_history"];
        put?: never;
        post?: never;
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
        /** Revokes the main agent's or a plugin's access to one thing, at once. */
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
        /** Returns an approval, whether it is open or not. */
        get: operations["get_approval"];
        put?: never;
        /** Decides an approval. Repeating the same decision succeeds, and a different one answers 409. */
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
        /** Uploads the body as an attachment. One message, or one start of a skill, can then name its `id`. */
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
        /** Erases an attachment that no message has named. */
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
        /** Pauses or resumes all automations. Runs that are under way continue. */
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
        /** Lists the automations, oldest first. */
        get: operations["list_automations"];
        put?: never;
        /** Adds an automation. A secret that is made for a webhook appears only in this answer. */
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
        /** Returns one automation. */
        get: operations["get_automation"];
        /** Replaces an automation, except for its kind and its secret. Threads that it has started keep their limits. */
        put: operations["replace_automation"];
        post?: never;
        /** Removes an automation. Its threads stay. */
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
        /** Lists the last 200 times that an automation was due, including those that were skipped, and refused deliveries. */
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
        /** Starts an automation now, even if it is switched off. */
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
        /** Switches an automation on or off. A schedule doesn't catch up on the time that it was off. */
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
        /** Downloads the data folder as a `.tar.gz`, without the token and stored secrets. Runs continue meanwhile. */
        get: operations["take_backup"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/catalog": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists what can be connected. Nothing is contacted. */
        get: operations["get_catalog"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/connections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists the connected accounts, without their secrets. */
        get: operations["list_connections"];
        put?: never;
        /** Tests an account, and if it works, gives it to its plugin with its hosts. Or it adds a server of the catalogue. */
        post: operations["connect"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/connections/{plugin}/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Removes an account, with its secret and its hosts. */
        delete: operations["disconnect"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/connections/{plugin}/{name}/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Begins an account's OAuth sign-in anew. */
        post: operations["sign_in_to_connection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/connections/{plugin}/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Tests an account again. */
        post: operations["test_connection"];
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
        /** Lists the subfolders of a folder on the server, so that the user can choose one to grant. */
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
        /** Lists the variables that providers, servers and plugins would read from the server's environment, by name. */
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
        /** Streams every journal entry, with its sequence number as the event's id. Honours `Last-Event-ID`. */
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
        /** Lists the granted folders. */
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
        /** Revokes a grant at once, even for calls that are waiting or running. */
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
        /** Returns the number of threads in each queue, and the inbox's folders. */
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
        /** Lists the downloads and compiles that are under way for an inspection, an install or an update. */
        get: operations["list_inspections"];
        put?: never;
        /** Reports what a plugin contains, wants and imports. The plugin is run with no access, and is not installed. */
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
        /** Lists the newest 500 lines of the server's log. The log holds no prompt, answer, argument or secret. */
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
        /** Lists the plugins' tools that `calzone mcp serve` offers. */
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
        /** Calls a tool for a client of `calzone mcp serve`. If the call needs approval, the request waits for the decision. */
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
        /** Lists the MCP servers, including broken ones, and the confinement that is in force. */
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
    "/api/mcp-servers/{id}/callers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Keeps an MCP server for skills, or lets the main agent call it too. */
        put: operations["set_server_callers"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/config": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns the entry of one of the user's own servers, without its secrets. */
        get: operations["get_server_config"];
        /** Replaces the entry of one of the user's own servers. Another program or address starts without the old one's access. */
        put: operations["edit_server_config"];
        post?: never;
        delete?: never;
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
        /** Returns what an MCP server last printed and logged, with its secrets masked. */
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
        /** Replaces an MCP server's access, and restarts the server with it. */
        put: operations["set_server_reach"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/mcp-servers/{id}/reads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Replaces the list of an MCP server's tools that only read, and so run without asking. */
        put: operations["confirm_reads"];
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
        /** Ends an MCP server's process or connection, and starts a new one. */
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
        /** Begins an OAuth sign-in to an MCP server. */
        post: operations["begin_sign_in"];
        /** Signs out of an MCP server, and forgets its OAuth tokens and client registration. */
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
        /** Sets or unsets a variable that an MCP server's config names. No route returns its value. */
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
        /** Lists the memories, newest first, whether they are switched on or not. */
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
        /** Returns one memory's text. */
        get: operations["get_memory"];
        /** Saves a memory. It answers 409 if the file is no longer at `version`. */
        put: operations["save_memory"];
        post?: never;
        /** Deletes a memory. This can't be undone. */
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
        /** Lists the models that the providers offer now, and names the default. */
        get: operations["list_models"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/models/refresh": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Fetches the newest table of models, with their windows and prices. */
        post: operations["refresh_model_table"];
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
        /** Returns the settings for notifications about Action and Unread. The address is a secret, and is left out. */
        get: operations["get_notifier"];
        /** Sets up notifications, or changes their settings. */
        put: operations["set_notifier"];
        post?: never;
        /** Turns notifications off, and forgets the address. */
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
        /** Sends a test notification now. */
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
        /** Lists the bundled and installed plugins. */
        get: operations["list_plugins"];
        put?: never;
        /** Installs a plugin, with no access. Pass an inspection's digest to install exactly what was inspected. */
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
        /** Removes a plugin, and all the access that it was given. */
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
        /** Accepts or discards a plugin's pending update. Accepting it grants no access. */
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
        /** Replaces all of a plugin's access. */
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
    "/api/plugins/{id}/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Changes a plugin's settings. One that is null goes back to its default, and one that is left out stays. */
        patch: operations["set_plugin_settings"];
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
        /** Replaces a plugin's code, and keeps its access. An update that wants more access waits for consent. */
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
        /** Lists the models' prices: the built-in table, with the user's rows taking precedence. */
        get: operations["list_prices"];
        /** Adds or replaces the user's prices for a model. */
        put: operations["set_price"];
        post?: never;
        /** Removes the user's prices for a model. */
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
        /** Lists the providers, and where each of their settings comes from. API keys are left out. */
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
        /** Changes a provider's settings. A new `base_url` is only sent an API key that was set together with it. */
        put: operations["set_provider"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/providers/{id}/connect": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Saves a provider's settings, tests them, and makes one of its models the default if there is none. */
        post: operations["connect_provider"];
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
        /** Tests a provider by asking one of its models a short question. The provider bills for it. */
        post: operations["test_provider"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/push": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns the key that a browser subscribes to Web Push with, and the devices that have. */
        get: operations["get_push"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/push/subscriptions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Adds a device's subscription, or changes it. It ends when the browser that sent it is signed out. */
        post: operations["subscribe_to_push"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/push/subscriptions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Removes a device's subscription. */
        delete: operations["unsubscribe_from_push"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/push/subscriptions/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Sends a test to one device now. */
        post: operations["test_push"];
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
        /** Returns the hidden and protected patterns, and the time after which approvals expire. */
        get: operations["get_rules"];
        /** Replaces the rules. Patterns apply at once. A new expiry applies only to approvals that open from now on. */
        put: operations["set_rules"];
        post?: never;
        /** Resets the rules to their defaults. */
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
        /** Makes a messy sample folder among the server's temporary files, and grants it to the tidy plugin alone. */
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
        /** Describes a cron expression in plain words, and lists the next five times that it is due. */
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
        /** Lists the secrets that plugins want or have, and where each is kept. No route returns a secret's value. */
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
        /** Lists the browsers that are signed in. */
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
        /** Signs a browser out at once and ends its event streams. It voids unused links, which that browser may have made. */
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
        /** Lists the skills and servers that were replaced or removed, newest first. */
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
        /** Erases a set-aside skill or server for good, with its files and secrets. */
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
        /** Restores a skill or server that was set aside. Whatever has its name now is set aside in turn. */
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
        /** Returns the default model, the standing instructions, the budgets and today's spending. */
        get: operations["get_settings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Changes the settings. Runs that are under way follow the change from their next step. */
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
        /**
         * Imports the skills and plugins in the body, which is a SKILL.md or a ZIP, or in `source`. A skill becomes the user's
         *     own, and a plugin is installed with no access.
         */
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
        /** Lists the skills, including broken ones. */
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
        /** Returns one skill with its file. */
        get: operations["get_skill"];
        /** Saves a skill. A plugin's or bundled skill is saved as the user's own copy, which has the main agent's folders. */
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
        /** Writes a form's fields into a skill's text or, with no form, reads them from the text. Nothing is saved. */
        post: operations["convert_skill"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/spending": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Lists what was spent, by day, model and automation. */
        get: operations["get_spending"];
        put?: never;
        post?: never;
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
        /** Stops the server. Runs continue at its next start. */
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
        /** Reports the used and free disk space, and what keeping threads for only `days` would delete. */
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
        /** Lists one page of a queue's threads, or of a search in that queue. */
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
    "/api/threads/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Erases many threads for good, except those that hold the only copy of a file. */
        post: operations["erase_threads"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Makes the same change to many threads, and lists those that it changed. */
        post: operations["file_threads"];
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
        /** Returns a thread and its open approvals. This doesn't mark it read. */
        get: operations["get_thread"];
        put?: never;
        post?: never;
        /**
         * Ends the thread's run and erases the thread for good. What it did in granted folders stays.
         *     It answers 409 if the thread holds the only copy of a file that it deleted or replaced.
         */
        delete: operations["delete_thread"];
        options?: never;
        head?: never;
        /** Renames, pins, files, archives or snoozes a thread, or marks it read or unread. */
        patch: operations["file_thread"];
        trace?: never;
    };
    "/api/threads/{id}/automation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns a schedule that would repeat a thread's first task, with only the access that it used. Nothing is saved. */
        get: operations["repeat_thread"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/blobs/{digest}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns a blob that one of the thread's entries names: a large value as JSON, or a file. */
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
        /** Lists the user's files that a thread created, changed, moved or deleted. */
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
        /** Returns the diff of one changed file, from before the thread to after it. */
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
        /** Lists what was denied in a thread, each with what would allow it. */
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
        /** Lists one page of a thread's journal, oldest first. */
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
        /** Exports a whole thread as a file. Its attachments and other files are named, but not included. */
        get: operations["export_thread"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/threads/{id}/file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Returns a file as it is now, if the thread's agent could read it. */
        get: operations["get_linked_file"];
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
        /** Returns the version of a file that an `intent` or `change` entry wrote or moved. Its folder must still be granted. */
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
        /** Revokes access that was granted for one thread, at once. */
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
        /** Sends a message to a thread. A run that is under way reads it at its next step. */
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
        /** Lists the files that erasing a thread would lose for good. */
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
        /** Returns what the model has written so far of its current answer. `delta` events continue from here. */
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
        /** Marks a thread as read, which takes it out of Unread. */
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
         * Continues a failed or cancelled run from its last step.
         *     A run that is waiting out an outage retries at once. With a `model`, it also starts a run that waits for one.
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
        /** Undoes a thread's changes. If one of the files has changed since, it answers 409 and touches nothing. */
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
        /** Lists the tools that a skill's file can name now. */
        get: operations["list_tool_choices"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tools/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Gives a tool's description and the schema of its arguments. */
        get: operations["show_tool"];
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
        /** Calls a tool as the user, through the gate, with no model and no approval. A nested call that needs approval fails. */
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
        /** Sets a skill or tool to allow, ask or off. The name `<server>__*` stands for all of a server's tools. */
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
        /** Proves that this server knows the token, before a client sends the token over plain HTTP. */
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
        /** Returns metrics for Prometheus, which must send the token like any other client. */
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
        /** Finishes a sign-in when the browser returns. It needs no token, since `state` must match a sign-in begun here. */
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
        /** Answers as soon as the server is ready. */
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
         * Starts a webhook's thread. It takes the secret in `X-Trigger-Secret`, in `X-Gitlab-Token` or as a bearer token, or
         *     a signature as GitHub, Slack, Stripe or Standard Webhooks make it. The same `Idempotency-Key`, or the same id from
         *     such a sender, gives the same thread. Slack's challenge is answered, and starts nothing.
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
        AccessChange: {
            /** Format: date-time */
            at: string;
            change: components["schemas"]["AccessChangeKind"];
            /** @description A sentence that became true, stopped being true, or describes something that was edited. */
            text: string;
        };
        /** @enum {string} */
        AccessChangeKind: "added" | "changed" | "removed";
        AccessHistory: {
            changes: components["schemas"]["AccessChange"][];
        };
        AccessRequest: {
            disclosure?: components["schemas"]["Disclosure"] | null;
            offer: components["schemas"]["Loan"];
        } | {
            sign_in: string;
        };
        Added: {
            /** @description The ids in the config that the user had already. */
            clashes?: string[];
            ids: string[];
            /** @description Why each entry that could not be added was left out. */
            refused?: string[];
            /** @description The variables that now stand for the secrets in the config. */
            secrets: string[];
            /** @description Where the secrets are kept instead, if the system has no secret store. */
            warning?: string | null;
        };
        /** @description What approving a budget card lets its run spend. */
        Allowance: {
            /** @description The date whose daily budget was reached. Absent if the run reached its own budget. */
            day?: string | null;
            measure: components["schemas"]["Measure"];
            /**
             * Format: double
             * @description How much the run may spend beyond what it has spent at the time of the decision.
             */
            more: number;
        };
        /** @description What a model answered. The request is never journaled: it follows from the entries before it. */
        Answer: {
            /** @description The model that answered, as `provider:model`. */
            model: string;
            /** @description What the opaque items are valid for, in the provider's terms. */
            origin?: unknown;
            parts: components["schemas"]["Part"][];
            usage: components["schemas"]["Usage"];
        };
        /** @description A request that waits in Action for the user's decision. Each approval is used once. */
        Approval: components["schemas"]["ApprovalSubject"] & {
            arguments: components["schemas"]["Payload"];
            call?: components["schemas"]["CallId"] | null;
            card: components["schemas"]["Card"];
            /** @description The decisions that the user may make. Present only if a rule allows fewer than this kind of approval has. */
            decisions?: components["schemas"]["DecisionKind"][] | null;
            /** Format: date-time */
            expires_at?: string | null;
            id: components["schemas"]["ApprovalId"];
            tool?: string | null;
        };
        /** @description One decision that is put to the user. */
        ApprovalId: string;
        /** @enum {string} */
        ApprovalKind: "call" | "question" | "access" | "budget" | "unknown-outcome" | "erase";
        /** @description What the user is asked, with everything that follows from their decision. */
        ApprovalSubject: (components["schemas"]["CallTerms"] & {
            /** @enum {string} */
            kind: "call";
        }) | (components["schemas"]["CallConsent"] & {
            /** @enum {string} */
            kind: "unknown-outcome";
        }) | {
            inquiry?: components["schemas"]["Inquiry"] | null;
            /** @enum {string} */
            kind: "question";
        } | (components["schemas"]["AccessRequest"] & {
            /** @enum {string} */
            kind: "access";
        }) | (components["schemas"]["RunPause"] & {
            /** @enum {string} */
            kind: "budget";
        }) | {
            /** @enum {string} */
            kind: "erase";
        };
        ApprovalView: components["schemas"]["Card"] & {
            arguments: unknown;
            decisions: components["schemas"]["DecisionKind"][];
            /** @description The start of what a plugin or server says of its tool. These are its words, and nobody has checked them. */
            description?: string | null;
            /**
             * Format: date-time
             * @description When the approval is rejected if nobody has decided.
             */
            expires_at?: string | null;
            /** @description Whether approving with `for_thread` covers the later calls of this tool in this thread. */
            for_thread?: boolean;
            id: components["schemas"]["ApprovalId"];
            inquiry?: components["schemas"]["Inquiry"] | null;
            kind: components["schemas"]["ApprovalKind"];
            offer?: components["schemas"]["Need"] | null;
            remedy?: components["schemas"]["ErrorRemedy"] | null;
            /**
             * Format: int32
             * @description How often the card was rewritten because a file had changed. Send this with a decision.
             */
            revision?: number;
            /** @description The schema of the tool's arguments, if they may be edited. */
            schema?: unknown;
            switch?: components["schemas"]["Calls"] | null;
            thread: components["schemas"]["ThreadId"];
            tool?: string | null;
        };
        /** @description A file from the user, with the text or the smaller copy that was made when it was uploaded. */
        Attachment: components["schemas"]["FileRef"] & {
            id: components["schemas"]["AttachmentId"];
            /** @description What a reader has to know, such as a CSV's separator. */
            note?: string | null;
            /** @description Whether the file came from an automation's trigger rather than from the user. */
            outside?: boolean;
            /**
             * Format: int32
             * @description The number of pages, if the file is a PDF.
             */
            pages?: number | null;
            reduced?: components["schemas"]["FileRef"] | null;
            text?: components["schemas"]["Digest"] | null;
        };
        /** @description One uploaded file, which is known by this id until a message attaches it. */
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
             * @description The setuid, setgid and sticky bits of the mode.
             */
            special_bits: number;
        };
        /** @description The settings of an automation, as the user gives them. */
        AutomationForm: components["schemas"]["TriggerFields"] & {
            budget?: components["schemas"]["Budget"] | null;
            /** @description Defaults to true. */
            enabled?: boolean | null;
            input?: unknown;
            model?: string | null;
            /** @description The title of each thread that the automation starts. Defaults to the start of the prompt, or the skill's id. */
            name?: string | null;
            /** @description An automation has either a prompt or a `skill`. */
            prompt?: string | null;
            /** @description Whether the agent wrote the prompt. It may then hold private data, so its threads count as private. */
            proposed?: boolean;
            /** @description If true, a run that has nothing to report stays out of Unread. */
            quiet?: boolean | null;
            reach?: components["schemas"]["Ceiling"] | null;
            /**
             * @description A webhook's secret. Give one that the sender has issued, or leave it out to have one made. Only one that was
             *     made is ever sent back, in the answer to the request that made it.
             */
            secret?: string | null;
            skill?: string | null;
        };
        /** @description One schedule or webhook. */
        AutomationId: string;
        /** @enum {string} */
        AutomationKind: "cron" | "webhook" | "once" | "folder" | "mail";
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
             * @description The next time that it runs. This is absent while it is switched off, or all automations are paused.
             */
            next_at?: string | null;
            /** @description What its runs have cost in the last 30 days. */
            spent: components["schemas"]["Cost"];
            trouble?: components["schemas"]["Error"] | null;
            /** @description Where a webhook takes deliveries. */
            url?: string | null;
            /** @description When it runs, in plain words. A webhook has none. */
            words?: string | null;
        };
        /** @description A notice that a thread has a new entry, with the entry's type. */
        Brief: {
            seq: components["schemas"]["Seq"];
            thread: components["schemas"]["ThreadId"];
            type: string;
        };
        /**
         * @description What the host tells a model in the conversation, because the system prompt must not change if it is to be cached. An
         *     absent field has not changed since the model was last told.
         */
        Briefing: {
            date?: string | null;
            /** @description The user's standing instructions. An empty text means that the user has removed them. */
            instructions?: string | null;
            /** @description The list of what is in `/memories`. An empty text means that memories have been switched off. */
            memories?: string | null;
        };
        /** @description Limits on spending. A measure that is absent has no limit. */
        Budget: {
            /** Format: double */
            dollars?: number | null;
            /** Format: double */
            minutes?: number | null;
            /** Format: int64 */
            steps?: number | null;
            /**
             * Format: int64
             * @description Counts input and output tokens together, including cached ones.
             */
            tokens?: number | null;
        };
        /** @description What a plugin in Claude Code's layout holds in place of a component. */
        Bundle: {
            description: string;
            /** @description One sentence for each part of the bundle that Calzone never runs or can't read. */
            ignored: string[];
            /** @description The ids of its servers that were taken when it was installed, and so don't run. */
            left_out_servers?: string[];
            name: string;
            /** @description The bundle's MCP servers, each with what it runs or connects to. */
            servers: {
                [key: string]: string;
            };
            /** @description The bundle's skills and agents, each with its description. */
            skills: {
                [key: string]: string;
            };
            version: string;
        };
        /** @description What exactly the user agrees to. If any of it has changed when the call is to run, they are asked again. */
        CallConsent: {
            callee?: components["schemas"]["Digest"] | null;
            /** @description The files and folders as they were when the card was written. */
            expected?: components["schemas"]["Expected"][];
        };
        /**
         * Format: int32
         * @description The number of a call within its thread, from 1.
         */
        CallId: number;
        CallOutput: {
            error?: components["schemas"]["Error"] | null;
            /** @description The last part of what the plugin printed and logged. */
            log?: string;
            ok: boolean;
            output: string;
            thread?: components["schemas"]["ThreadId"] | null;
        };
        /** @description What approving a call covers. */
        CallTerms: components["schemas"]["CallConsent"] & {
            /** @description The outer skills whose rules ask too. "Always" sets the switch within each of them as well. */
            also_within?: string[];
            disclosure?: components["schemas"]["Disclosure"] | null;
            /** @description Whether the card would not be needed if the thread already let `trusts` have private data. */
            is_only_about_trust?: boolean;
            /**
             * Format: int32
             * @description How many times the card was rewritten because a file had changed.
             */
            revision?: number | null;
            switch?: components["schemas"]["Calls"] | null;
            /** @description The only folders, by their host paths, or the only recipients for which that switch would allow the tool. */
            switch_folders?: string[] | null;
            trusts?: components["schemas"]["InstallationId"] | null;
        };
        /** @description Which calls a switch is about. */
        Calls: {
            /** @description A plugin's or server's tool, a skill, or `<server>__*` for all of a server's tools. */
            tool: string;
            /** @description If present, the switch applies only to calls that are made within this skill. */
            within?: string | null;
        };
        /** @description What the host tells the user about an approval. Only the host and its bundled plugins write the title and notes. */
        Card: {
            /** @description A unified diff, for a change to a text file. */
            diff?: string | null;
            /** @description Says what access the call has, and anything else that the user should know. */
            notes?: string[];
            proposal?: components["schemas"]["Proposal"] | null;
            /** @description A request that would leave this computer: its method and address, its headers, and the start of its body. */
            request?: string | null;
            /** @description What the call does, in its plugin's words. */
            summary?: string | null;
            /** @description Says who asks, and for what. */
            title: string;
        };
        Catalog: {
            entries: components["schemas"]["CatalogEntry"][];
            mail_providers: components["schemas"]["MailProvider"][];
            /** @description The redirect address to give when you register an OAuth app of your own. */
            redirect: string;
        };
        CatalogEntry: {
            about: string;
            documentation?: string | null;
            /** @description A task to try it with. */
            example: string;
            fields?: components["schemas"]["CatalogField"][];
            id: string;
            name: string;
            /** @description What the user must have before they add it. */
            needs: string;
            publisher?: string;
            /** @description What it can reach, and what runs without asking. */
            reach: string;
            /** @description The body for `POST /api/connections`, to which the values of the fields are added. */
            request: {
                [key: string]: string;
            };
        };
        CatalogField: {
            about?: string;
            is_optional?: boolean;
            is_secret?: boolean;
            label: string;
            name: string;
        };
        /** @enum {string} */
        Cause: "schedule" | "catch-up" | "webhook" | "folder" | "mail" | "manual";
        /** @description The most that anything in a thread may reach. It grants nothing. */
        Ceiling: {
            /**
             * @description The most access allowed to each folder, by the name of its grant.
             * @default {}
             */
            folders?: {
                [key: string]: components["schemas"]["Access"];
            };
            /** @default null */
            memories?: components["schemas"]["Access"] | null;
            /**
             * @description The allowed skills, written in the same way as `tools`.
             * @default []
             */
            skills?: string[] | null;
            /**
             * @description The allowed tools of plugins and servers, each a name or a prefix and `*`. Null allows all, and absent none.
             * @default []
             */
            tools?: string[] | null;
        };
        Challenge: {
            /** @description A random value that is new for each challenge. */
            nonce: components["schemas"]["Digest"];
            /** @description The SHA-256 of three parts in a row: the bytes `client`, the token's SHA-256 and the nonce. */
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
            /** @description Everything that is deleted, by its path below `at`. The empty path is `at` itself. */
            before: {
                [key: string]: components["schemas"]["Node"];
            };
            /** @enum {string} */
            op: "delete";
        } | {
            /** @description Everything that a move out of scratch space brings, by its path below `to`. The user sees these as new. */
            brought?: {
                [key: string]: components["schemas"]["Node"];
            };
            from: components["schemas"]["Place"];
            /**
             * Format: int64
             * @description Identifies the moved file or folder after a crash.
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
        } | {
            at: components["schemas"]["Place"];
            /** @enum {string} */
            op: "make_link";
            target: string;
        } | {
            /** Format: int32 */
            after: number;
            at: components["schemas"]["Place"];
            /** Format: int32 */
            before: number;
            /** @enum {string} */
            op: "set_mode";
        };
        ChangedFile: {
            /** @description The path from which the file was moved. */
            from?: string | null;
            happened: components["schemas"]["Happened"];
            has_diff: boolean;
            /** @description The same path on the server. */
            host: string;
            /** @description The key with which to ask for the file's diff. */
            key: string;
            /** @description The path at which the thread left the file, or deleted it. */
            path: string;
            undone: boolean;
        };
        Changes: {
            files: components["schemas"]["ChangedFile"][];
        };
        Check: {
            finding: components["schemas"]["Finding"];
            /** @description How to fix it. */
            hint?: string | null;
            remedy?: components["schemas"]["ErrorRemedy"] | null;
            subject: string;
            text: string;
        };
        Checks: {
            checks: components["schemas"]["Check"][];
        };
        /** @description Several threads: those in `ids`, or else all that a queue or a search in it lists. */
        Chosen: {
            except?: components["schemas"]["ThreadId"][] | null;
            folder?: components["schemas"]["FolderId"] | null;
            ids?: components["schemas"]["ThreadId"][] | null;
            /** @description Search terms, as the list of threads takes them. */
            q?: string | null;
            queue?: components["schemas"]["Queue"] | null;
            /**
             * Format: date-time
             * @description Threads that have changed after this time are left alone, since the user has not seen them.
             */
            updated_up_to?: string | null;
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
        ConfirmedReads: {
            /** @description The tools that only read, with or without the server's id in front. They replace the earlier list. */
            tools: string[];
        };
        Connected: components["schemas"]["Tested"] & {
            /** @description Whether the tested model has become the default, because there was none. */
            is_new_default: boolean;
            provider: components["schemas"]["ProviderView"];
        };
        /** @enum {string} */
        ConnectionKind: "mail" | "calendar" | "search" | "site" | "web";
        ConnectionList: {
            connections: components["schemas"]["ConnectionView"][];
        };
        ConnectionTest: {
            /** @description What the test found. It is absent if the plugin has no test. */
            found?: string | null;
        };
        ConnectionView: {
            hosts: components["schemas"]["HostRule"][];
            kind: components["schemas"]["ConnectionKind"];
            name: string;
            plugin: string;
            /** @description It signs in through the browser. */
            uses_oauth: boolean;
        };
        Consent: {
            accept: boolean;
            /** @description The digest of the update that the user reviewed. */
            digest: components["schemas"]["Digest"];
        };
        /** @description What was spent on models. */
        Cost: {
            /** Format: double */
            dollars: number;
            /**
             * Format: int64
             * @description Input and output tokens together.
             */
            tokens: number;
            /** @description Whether some tokens had no known price, in which case the real cost is more than `dollars`. */
            unpriced: boolean;
        };
        Decision: {
            /** @description Whether the decision also applies beyond this call or thread. */
            always?: boolean;
            arguments?: components["schemas"]["Payload"] | null;
            /** @description Whether the approval expired before anyone decided. */
            expired?: boolean;
            /** @description Whether the approval also covers the later calls of that tool in this thread. */
            for_thread?: boolean;
            kind: components["schemas"]["DecisionKind"];
            /** @description The answer for `respond`, or the reason for `reject` and `skip`. */
            message?: string | null;
            /** @description Whether the card was about a budget, and closed because the user raised that budget. */
            released?: boolean;
        };
        /** @enum {string} */
        DecisionKind: "approve" | "edit" | "reject" | "respond" | "retry" | "skip";
        Delivered: {
            run_id: string;
            /** @description The status of the run that the delivery started. */
            status: components["schemas"]["Status"];
            thread_id: components["schemas"]["ThreadId"];
        };
        /** @description A piece of an answer that the model is still writing. A client may miss some pieces. */
        Delta: {
            /** @description How many answers the thread had before this one. */
            answer: number;
            /** @description The byte offset of this piece in the current attempt's text, or in its reasoning. */
            offset: number;
            reasoning: boolean;
            text: string;
            thread: components["schemas"]["ThreadId"];
        };
        Denials: {
            denials: components["schemas"]["Use"][];
        };
        /**
         * @description The tools and skills that a component declares. An unknown key is refused, since it might be a rule that would not
         *     be enforced.
         */
        Description: {
            skills?: components["schemas"]["SkillSpec"][];
            skipped?: components["schemas"]["Skipped"][];
            tools?: components["schemas"]["WasiToolSpec"][];
        };
        /**
         * @description Tells apart errors that have the same code.
         * @enum {string}
         */
        Detail: "not-granted" | "changed-since" | "stopped";
        /** @description Both keys are in base64url. */
        DeviceKeys: {
            auth: string;
            p256dh: string;
        };
        /** @description A SHA-256 hash, written in hexadecimal. */
        Digest: string;
        Disclosure: "call" | {
            /** @description Allows what this call sends to this host. */
            send: components["schemas"]["HostRule"];
        } | {
            /** @description Allows what this call sends to this host, and every later read from the host in this thread. */
            read: components["schemas"]["HostRule"];
        };
        /** @description A document as the inbox shows it. */
        DocumentPreview: {
            /** @description The number of a PDF's pages. */
            pages: number;
        } | {
            sheets: components["schemas"]["SheetPreview"][];
        } | {
            markdown: string;
        };
        /** @description The empty answer of a route that only reports success. */
        Done: Record<string, never>;
        /** @description A skill that a model proposes. Nothing is saved. */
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
        /** @description One line of a thread's journal. Its ids are numbered within the thread, so they stay valid in a copy of the thread. */
        Entry: components["schemas"]["Event"] & {
            /** Format: date-time */
            at: string;
            parent?: components["schemas"]["CallId"] | null;
            /** @example plugin:tidy */
            principal: string;
            run: components["schemas"]["RunId"];
        };
        Erased: {
            ids: components["schemas"]["ThreadId"][];
            refused: components["schemas"]["NotErased"][];
        };
        ErasingAll: {
            threads: components["schemas"]["Chosen"];
        };
        /** @description A refused request, a failed call or a failed run. Code decides by `code` and `detail`, and never by the words. */
        Error: {
            code: components["schemas"]["Code"];
            detail?: components["schemas"]["Detail"] | null;
            /** @description What to do next, in words that fit both the terminal and the page. */
            hint?: string | null;
            /** @description What went wrong. */
            message: string;
            remedy?: components["schemas"]["ErrorRemedy"] | null;
        };
        /**
         * @description What the user can do about an error. The terminal shows it as a command, and the page as a link or a button.
         *     `of` names the plugin, server, provider, grant, automation or thread that it is about.
         */
        ErrorRemedy: {
            /** @enum {string} */
            type: "list_threads";
        } | {
            /** @enum {string} */
            type: "list_approvals";
        } | {
            /** @enum {string} */
            type: "list_grants";
        } | {
            /** @enum {string} */
            type: "list_rules";
        } | {
            /** @enum {string} */
            type: "list_plugins";
        } | {
            /** @enum {string} */
            type: "list_secrets";
        } | {
            /** @enum {string} */
            type: "list_skills";
        } | {
            /** @enum {string} */
            type: "list_servers";
        } | {
            /** @enum {string} */
            type: "list_automations";
        } | {
            /** @enum {string} */
            type: "list_set_aside";
        } | {
            of: components["schemas"]["Access"];
            /** @enum {string} */
            type: "grant_folder";
        } | {
            of: string;
            /** @enum {string} */
            type: "remove_grant";
        } | {
            /** @enum {string} */
            type: "install_plugin";
        } | {
            /** @enum {string} */
            type: "import_skills";
        } | {
            of: string;
            /** @enum {string} */
            type: "inspect_plugin";
        } | {
            of: string;
            /** @enum {string} */
            type: "update_plugin";
        } | {
            of: string;
            /** @enum {string} */
            type: "switch_plugin";
        } | {
            of: {
                need: components["schemas"]["Need"];
                plugin: string;
            };
            /** @enum {string} */
            type: "allow_plugin";
        } | {
            of: {
                name: string;
                plugin: string;
            };
            /** @enum {string} */
            type: "set_secret";
        } | {
            /** @enum {string} */
            type: "add_server";
        } | {
            /** @description Names an entry of the catalogue. */
            of: string;
            /** @enum {string} */
            type: "connect";
        } | {
            of: string;
            /** @enum {string} */
            type: "sign_in";
        } | {
            of: string;
            /** @enum {string} */
            type: "trust_server";
        } | {
            of: string;
            /** @enum {string} */
            type: "read_server_log";
        } | {
            of: string;
            /** @enum {string} */
            type: "switch_off_server";
        } | {
            of: {
                host?: string | null;
                server: string;
            };
            /** @enum {string} */
            type: "allow_server";
        } | {
            of: string;
            /** @enum {string} */
            type: "open_server_network";
        } | {
            of: {
                access: components["schemas"]["Access"];
                path: string;
                server: string;
            };
            /** @enum {string} */
            type: "give_server";
        } | {
            of: {
                name: string;
                server: string;
            };
            /** @enum {string} */
            type: "set_variable";
        } | {
            of: string;
            /** @enum {string} */
            type: "set_provider";
        } | {
            of: string;
            /** @enum {string} */
            type: "test_provider";
        } | {
            /** @enum {string} */
            type: "choose_model";
        } | {
            /** @enum {string} */
            type: "switch_on_memories";
        } | {
            /** @enum {string} */
            type: "set_retention";
        } | {
            /** @enum {string} */
            type: "test_notifier";
        } | {
            /** @enum {string} */
            type: "resume_automations";
        } | {
            of: string;
            /** @enum {string} */
            type: "renew_webhook_secret";
        } | {
            of: string;
            /** @enum {string} */
            type: "undo_the_rest";
        } | {
            /** @enum {string} */
            type: "run_doctor";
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
            automation: components["schemas"]["AutomationId"];
            name: string;
            occurrence?: components["schemas"]["Firing"] | null;
            /** @enum {string} */
            type: "reminded";
        } | {
            from: components["schemas"]["ThreadId"];
            title: string;
            /** @enum {string} */
            type: "forked";
        } | {
            /** @enum {string} */
            type: "unsnoozed";
        } | {
            text: string;
            /** @enum {string} */
            type: "unfinished";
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
            /** @description Absent if the run uses the server's default model. */
            model?: string | null;
            /** @description Whether the run resumes the previous run's skill without repeating what was already done. */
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
             * @description The model's context window, if its provider has shown it to be smaller than Calzone had assumed.
             */
            window?: number | null;
        } | {
            call: components["schemas"]["CallId"];
            /** @description True for the thread's own plan, and false for that of a specialist that was handed part of the work. */
            shown: boolean;
            todos: components["schemas"]["Todo"][];
            /** @enum {string} */
            type: "plan";
        } | {
            model?: string | null;
            /** @enum {string} */
            type: "spent";
            usage: components["schemas"]["Usage"];
        } | {
            error: components["schemas"]["Error"];
            /** @description With this wait the outage reaches ten minutes, so the thread shows up in Unread. */
            is_long?: boolean;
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
            log?: string;
            /** @description What the call returns once the set has landed. */
            outcome: components["schemas"]["Outcome"];
            /** @description The digest of the stored change set. */
            set: components["schemas"]["Digest"];
            /** @enum {string} */
            type: "staged";
        } | {
            call: components["schemas"]["CallId"];
            /** @enum {string} */
            type: "rolled_back";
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
            /** @description Whether the agent had written the skill, which may then repeat what another thread read. */
            is_proposed?: boolean;
            plugin?: components["schemas"]["PluginRef"] | null;
            skill: string;
            /** @enum {string} */
            type: "specialist";
        } | {
            /** @description Whether it had rules then. If so, every call asks while its file is broken or gone. */
            has_rules?: boolean;
            /** @description Present if the user named the skill in the message before. Otherwise they are the result of `load_skill`. */
            instructions?: string | null;
            /** @description Whether the agent had written the skill, which may then repeat what another thread read. */
            is_proposed?: boolean;
            plugin?: components["schemas"]["PluginRef"] | null;
            skill: string;
            /** @enum {string} */
            type: "skill_loaded";
        } | {
            tools: string[];
            /** @enum {string} */
            type: "tools_found";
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
            /** @description Whether a script was interrupted. Such a script is never replayed, and the interpreter starts afresh. */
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
            change: number;
            part: number;
            target: components["schemas"]["Place"];
            /** @enum {string} */
            type: "undoing";
        } | {
            /** @description The change's index among the thread's entries that hold a change, from 0. */
            change: number;
            kept?: components["schemas"]["Digest"] | null;
            /** @description The part's index within that change. */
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
            /** @description Whether the download is complete and the component is being compiled. */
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
            /** @description The allowed values. This is empty if the field takes any text. */
            choices: string[];
            default?: string | null;
            help: string;
            key: string;
            label: string;
            secret: boolean;
            source?: components["schemas"]["FieldSource"] | null;
            /** @description The field's value. It is always absent for a secret. */
            value?: string | null;
            /** @description The variable that sets this field in the server's environment. */
            variable?: string | null;
        };
        FileDiff: {
            /** @description Whether the thread's version is gone, so that the diff leads to the file as it is now. */
            changed_since: boolean;
            /** @description A unified diff. It is absent if the file is not text, or is too large. */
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
        Filed: {
            ids: components["schemas"]["ThreadId"][];
        };
        /**
         * @description The most that a tool declares it will do with files.
         * @enum {string}
         */
        Files: "none" | "read" | "write";
        /** @description What the user changes about a thread's row. What is left out stays as it is. */
        Filing: {
            /** @description True puts the thread away until something happens in it. One that waits for a decision can't be archived. */
            archived?: boolean | null;
            folder?: components["schemas"]["FolderId"] | null;
            pinned?: boolean | null;
            /**
             * Format: date-time
             * @description Puts the thread away until this time, or until something happens in it. Null brings it back now.
             */
            snoozed_until?: string | null;
            title?: string | null;
            /** @description True ends the thread's run and moves the thread to the Trash. False restores it. */
            trashed?: boolean | null;
            unread?: boolean | null;
        };
        FilingAll: {
            threads: components["schemas"]["Chosen"];
            update: components["schemas"]["Filing"];
        };
        /** @enum {string} */
        Finding: "ok" | "warning" | "problem";
        /** @description One occurrence of an automation. It is stored with its thread's first entries, so a crash leaves both or neither. */
        Firing: {
            /** @enum {string} */
            cause: "schedule";
            /** Format: date-time */
            due: string;
            /** Format: date-time */
            next?: string | null;
        } | {
            /** @enum {string} */
            cause: "catch-up";
            /** Format: date-time */
            due: string;
            /** Format: date-time */
            next?: string | null;
        } | {
            /** @enum {string} */
            cause: "webhook";
            delivery?: components["schemas"]["Digest"] | null;
            signature?: components["schemas"]["Digest"] | null;
        } | {
            /** @enum {string} */
            cause: "folder";
            items: components["schemas"]["WatchedItem"][];
        } | {
            /** @enum {string} */
            cause: "mail";
            items: components["schemas"]["WatchedItem"][];
        } | {
            /** @enum {string} */
            cause: "manual";
        };
        /** @description A host folder that appears as `/local/<name>`. */
        Folder: {
            access: components["schemas"]["Access"];
            /** @description Every change needs approval. */
            ask: boolean;
            name: string;
            /** @description The absolute path on the host, with links resolved. */
            path: string;
        };
        /** @description A folder of the inbox, in which the user files threads. */
        FolderId: string;
        FolderName: {
            name: string;
        };
        Fork: {
            /** @description The last entry to copy: an `answer` entry, or a `run_ended` entry that has a reply. */
            at: components["schemas"]["Seq"];
        };
        FoundItem: {
            chosen: boolean;
            /** @description Its own words, which nobody has checked. */
            description: string;
            /** @description The repository that a plugin would be fetched from, if the source only points to it. */
            elsewhere?: string | null;
            id: string;
            is_plugin: boolean;
            /** @description Whether the user has a skill, or a plugin, with that id. */
            is_taken: boolean;
            /** @description `skill:ID` or `plugin:ID`. */
            key: string;
            /** @description The skills of a plugin. */
            skills: string[];
            /** @description Why a skill would not be ready, or why a plugin can't be installed. */
            trouble?: string | null;
        };
        /** @description How much of its model's window a conversation takes. */
        Fullness: {
            /** Format: int64 */
            tokens: number;
            /** Format: int64 */
            window: number;
        };
        Grant: components["schemas"]["Folder"] & {
            /** @description The one plugin or skill that the grant is for. Absent for the main agent. */
            to?: string | null;
        };
        Grants: {
            /** @description The names of the grants whose folder is not there now. */
            gone: string[];
            grants: components["schemas"]["Grant"][];
        };
        /** @enum {string} */
        Happened: "created" | "changed" | "deleted" | "moved";
        Held: {
            loan?: components["schemas"]["LoanView"] | null;
            /** @description The value to pass to take this access away, unless it is a thread grant. */
            need: components["schemas"]["Need"];
            /** @description A folder's path on the server. */
            path?: string | null;
            /** @description The access in words that follow "may". */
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
            /** @description Whether the holder has the main agent's folders as well. */
            bundled: boolean;
            holds: components["schemas"]["Held"][];
            /** @description The holder's id. It is absent for the main agent. */
            id?: string | null;
            /** @description What the holder used or was denied, newest first. A skill's uses are listed with its plugin. */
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
            /** @description Why the item was left, or what to know about it. */
            note?: string | null;
        };
        Imported: {
            /**
             * @description The ids of the chosen skills that the user had already.
             * @default []
             */
            clashes?: string[];
            /**
             * @description The digest of the source's files.
             * @default 0000000000000000000000000000000000000000000000000000000000000000
             */
            digest?: components["schemas"]["Digest"];
            /**
             * @description All that the source holds.
             * @default []
             */
            found?: components["schemas"]["FoundItem"][];
            /**
             * @description The plugins that were installed, with no access.
             * @default []
             */
            plugins?: components["schemas"]["Installed"][];
            /**
             * @description Why each chosen skill or plugin that was not added was left out.
             * @default []
             */
            refused?: string[];
            /**
             * @description The skills that are now the user's own. A broken one is among them, and is not ready.
             * @default []
             */
            skills?: components["schemas"]["SkillDetail"][];
        };
        InboxFolder: {
            id: components["schemas"]["FolderId"];
            name: string;
            /** Format: int32 */
            total: number;
            /** Format: int32 */
            unread: number;
        };
        /** @description What a thread holds from its start because another thread wrote its prompt, or the files in its `/automation`. */
        Inherited: {
            /** @description A stranger's words, such as a page or a payload. */
            outside_text: boolean;
            private_data: boolean;
        };
        /** @description An MCP server's request for input. All of its text comes from the server. */
        Inquiry: {
            message: string;
            /** @description The JSON Schema of a flat object, which the answer must match. */
            schema?: unknown;
            /** @description A page that the server wants the user to visit. */
            url?: string | null;
        };
        /** @description One release of a plugin. All but the digest and the imports is the plugin's own claim. */
        Inspection: {
            bundle?: components["schemas"]["Bundle"] | null;
            /** @description The plugin's tools and skills, and the functions that are skipped. */
            contents: components["schemas"]["Description"];
            digest: components["schemas"]["Digest"];
            id: string;
            /** @description The interfaces that the component really imports. This is empty for a bundled plugin. */
            imports: string[];
            manifest?: components["schemas"]["Manifest"] | null;
            /** @description What this release wants beyond the installed one. It is present only if another release has this id. */
            more?: string[] | null;
            /** @description Where the release came from. This is empty for a bundled plugin. */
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
        IssuedSecret: {
            /** @description The secret that the sender has issued. Without it, one is made. */
            secret?: string | null;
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
        /** @description Identifies a file together with its inode number, which the file system soon reuses for another file. */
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
            /** @description Whether the link's address is loopback, so that no other device can open it. */
            local: boolean;
            url: string;
        };
        /** @description Reach that the user gave for one thread. A fork doesn't inherit it. */
        Loan: {
            /** @description The id of the approval that asked for this grant. */
            id: components["schemas"]["ApprovalId"];
            to?: components["schemas"]["PluginRef"] | null;
            what: components["schemas"]["Lent"];
        };
        /** @description A grant that applies in one thread only. */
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
            /** @description The lines, newest first. */
            lines: components["schemas"]["LogLine"][];
            /**
             * Format: date-time
             * @description The value to pass as `before`, if there may be more lines.
             */
            next?: string | null;
        };
        MailProvider: {
            /** @description What the user must know about its passwords. */
            advice: string;
            /** @description Its CalDAV address, and the further hosts that its calendars lie on. */
            calendar?: string | null;
            calendar_hosts?: components["schemas"]["HostRule"][];
            domains: string[];
            /** @description Its server puts what is sent into the folder of sent mail by itself. */
            files_sent_mail?: boolean;
            imap: string;
            /** @description Who signs its users in with OAuth, and the scopes for mail. */
            issuer?: string | null;
            name: string;
            scopes?: string[];
            smtp: string;
        };
        /** @description The access that a plugin asks for. An unknown key is refused, since it might be a rule that would not be enforced. */
        Manifest: {
            accounts?: components["schemas"]["ConnectionKind"] | null;
            attachments?: boolean;
            description?: string;
            /** @description The plugin's folder slots. It sees the folder that the user binds to each as `/local/<slot>`. */
            folders?: {
                [key: string]: components["schemas"]["Slot"];
            };
            hosts?: components["schemas"]["HostRule"][];
            id: string;
            /** @description Which calls need approval. Each key is a tool's name, or a prefix followed by `*`. */
            interruptOn?: {
                [key: string]: components["schemas"]["Interrupt"];
            };
            memories?: components["schemas"]["Access"] | null;
            model?: boolean;
            secrets?: {
                [key: string]: components["schemas"]["SecretSpec"];
            };
            /** @description What the user may set. The plugin's tools get each through `wasi:config` and as an environment variable. */
            settings?: {
                [key: string]: components["schemas"]["SettingSpec"];
            };
            /** @description The skills of other plugins that this one wants to run. */
            skills?: string[];
            /** @description The tools of other plugins that this one wants to call. */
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
            /** @description The memory's first line, if that is a heading. */
            heading?: string | null;
            /** Format: date-time */
            modified?: string | null;
            /** @description The memory's path below `/memories`. */
            name: string;
            /** Format: int64 */
            size: number;
        };
        /**
         * @description What a switch does with a call. The values go from least to most strict.
         * @enum {string}
         */
        Mode: "allow" | "ask" | "off";
        ModelChoice: {
            /** @description The model for a thread that names none. */
            default?: string | null;
            /** @description The available models, each as `provider:model`. */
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
            name: string;
            /** @enum {string} */
            type: "connection";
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
            /** @description The provider, MCP server or plugin that needs the variable. */
            by: string;
            /** @description The command that has Calzone keep its value instead. */
            instead: string;
            name: string;
            /** @description Whether the variable may hold a secret. */
            secret: boolean;
        };
        NeededVariables: {
            variables: components["schemas"]["NeededVariable"][];
        };
        Network: components["schemas"]["Openness"] | components["schemas"]["HostRule"][];
        NewCall: {
            arguments?: unknown;
        };
        /** @description What to connect. `GET /api/catalog` says which keys each kind needs. */
        NewConnection: {
            address?: string | null;
            client_id?: string | null;
            client_secret?: string | null;
            /** @description The header for a site's key. */
            header?: string | null;
            /** @description The server's id in the catalogue. */
            id?: string | null;
            /** @description A host, perhaps with a port, and perhaps after `imaps://` or, for STARTTLS, `imap://`. */
            imap?: string | null;
            /** @description The address of whoever signs the user in with OAuth. It is known for Gmail and Outlook.com. */
            issuer?: string | null;
            key?: string | null;
            /** @description `mail`, `calendar`, `search`, `site`, `web`, or `server` for an MCP server of the catalogue. */
            kind: string;
            /** @description The connection's name. It replaces one of that name. By default it follows from the address. */
            name?: string | null;
            password?: string | null;
            /** @description The plugin that gets the connection. By default it is the bundled one. */
            plugin?: string | null;
            /** @description The OAuth scopes, with spaces between them. */
            scopes?: string | null;
            /** @description The name under which mail is sent. */
            sender?: string | null;
            /** @description `searxng`, `brave` or `tavily`. */
            service?: string | null;
            /** @description Like `imap`, with `smtps://` or `smtp://`. */
            smtp?: string | null;
            url?: string | null;
            user?: string | null;
        };
        NewFields: {
            /** @description The new values, by field key. Null clears a field, and fields that are left out keep their values. */
            fields: {
                [key: string]: string | null;
            };
        };
        NewFolder: {
            id: components["schemas"]["FolderId"];
        };
        NewGrant: {
            access: components["schemas"]["Access"];
            /** @description Whether every change in the folder needs approval. */
            ask?: boolean | null;
            /** @description The grant's name. The default is the folder's own name. */
            name?: string | null;
            /** @description The folder's path on the server. It is absolute, or starts with `~`. */
            path: string;
            /** @description The slot in that plugin's manifest to bind the folder to. */
            slot?: string | null;
            /** @description The id of the one plugin, MCP server or skill that the grant is for, or `mcp-client`. */
            to?: string | null;
        };
        NewLink: {
            /** @description Make the link with the address that this request came to, even if the server has a public one. */
            here?: boolean;
        };
        NewMessage: {
            /** @description The ids that `POST /api/attachments` returned. */
            attachments?: components["schemas"]["AttachmentId"][] | null;
            /** @description A model that the thread uses from now on. */
            model?: string | null;
            prompt: string;
        };
        NewModel: {
            /** @description The new model, or null for the server's default. */
            model?: string | null;
        };
        NewNotifier: {
            action: boolean;
            kind: components["schemas"]["NotifierKind"];
            unread: boolean;
            /** @description The address to notify. If it is left out, the stored address stays. */
            url?: string | null;
        };
        /** @description A model's prices, in dollars per million tokens. A field that is left out keeps its built-in value. */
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
             * @description The plugin's access to each folder, by the name of its grant.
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
             * @description The plugin's own secrets by name, and those of plugins it calls as `plugin/name`. If left out, they stay.
             * @default null
             */
            secrets?: string[] | null;
            /**
             * @description The skills of other plugins that it may start.
             * @default []
             */
            skills?: string[];
            /**
             * @description Which of those grants is bound to each slot. If this is left out, the bindings stay.
             * @default null
             */
            slots?: {
                [key: string]: string;
            } | null;
            /**
             * @description The tools of other plugins that it may call.
             * @default []
             */
            tools?: string[];
        };
        NewRelease: {
            /** @default null */
            digest?: string | null;
            /**
             * @description The source of the update. The default is where the plugin came from.
             * @default null
             */
            source?: string | null;
            /**
             * @description Whether to watch the source. By default this stays as it was. `false` with no source only ends the watch.
             * @default null
             */
            watch?: boolean | null;
        };
        /** @description A secret to set. Give just one of `value`, `env` and `file`. */
        NewSecret: {
            /** @description A variable in the server's environment. */
            env?: string | null;
            /** @description The absolute path of a file on the server. No grant then reveals it. */
            file?: string | null;
            spec?: components["schemas"]["SecretSpec"] | null;
            /** @description The value. It is kept in the system's secret store, or if there is none, in a private file of the data folder. */
            value?: string | null;
        };
        NewServerReach: {
            /**
             * @description Single files such as credentials, by their paths on the server. If this is left out, they stay.
             * @default null
             */
            files?: {
                [key: string]: components["schemas"]["Access"];
            } | null;
            /**
             * @description The server's access to each folder, by the name of its grant.
             * @default {}
             */
            folders?: {
                [key: string]: components["schemas"]["Access"];
            };
            /** @default null */
            network?: components["schemas"]["Network"] | null;
        };
        /** @description A change to the settings. What is left out stays as it is. */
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
            titles?: boolean | null;
        };
        /** @description A skill to save. Give just one of `form` and `text`. */
        NewSkill: {
            form?: components["schemas"]["SkillForm"] | null;
            revision?: components["schemas"]["Digest"] | null;
            /** @description The whole file. */
            text?: string | null;
        };
        /** @description A subscription as the browser gives it, and what its device wants to hear of. */
        NewSubscription: {
            action: boolean;
            endpoint: string;
            keys: components["schemas"]["DeviceKeys"];
            unread: boolean;
        };
        NewSwitch: {
            mode?: components["schemas"]["Mode"] | null;
            /** @description Apply the switch only to calls that are made within this skill. */
            within?: string | null;
        };
        NewTest: {
            /** @description The model to ask. Without it, the default model is asked if it is this provider's, or else the cheapest. */
            model?: string | null;
        };
        /** @description A prompt for the agent, or a skill with its input. */
        NewThread: {
            /** @description The ids that `POST /api/attachments` returned. */
            attachments?: components["schemas"]["AttachmentId"][] | null;
            input?: unknown;
            /** @description The model, as `provider:model`. Without it, the server's default is used. */
            model?: string | null;
            prompt?: string | null;
            skill?: string | null;
        };
        /** @description Give at most one of `value` and `env`. With neither, the variable is unset. */
        NewVariable: {
            /** @description A variable in the server's environment. */
            env?: string | null;
            /** @description A value to keep as a secret. */
            value?: string | null;
        };
        NewlyConnected: {
            connection?: components["schemas"]["ConnectionView"] | null;
            /** @description What the test found. */
            found?: string | null;
            /** @description The id of the MCP server that was added. */
            server?: string | null;
            /** @description The page on which the user must now sign in. The connection can be tested after that. */
            sign_in?: string | null;
            warning?: string | null;
        };
        /** @description The file, link or folder that was at a path. */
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
        NotErased: {
            error: components["schemas"]["Error"];
            id: components["schemas"]["ThreadId"];
        };
        /** @enum {string} */
        NotifierKind: "ntfy" | "webhook";
        NotifierView: {
            /** @description Why the last notification could not be sent. It will be tried again. */
            error?: string | null;
            notifier?: components["schemas"]["ShownNotifier"] | null;
            /** @description What the links in a notification start with. */
            origin: string;
        };
        Occurrence: {
            /** Format: date-time */
            at: string;
            cause: components["schemas"]["Cause"];
            /** Format: date-time */
            due?: string | null;
            /** @description Whether the occurrence's thread has been erased. */
            erased?: boolean;
            spent?: components["schemas"]["Cost"] | null;
            status?: components["schemas"]["Status"] | null;
            thread?: components["schemas"]["ThreadId"] | null;
        };
        Occurrences: {
            /** @description The occurrences, newest first. */
            occurrences: components["schemas"]["Occurrence"][];
            /** @description A webhook's refused deliveries, newest first. */
            refused?: components["schemas"]["RefusedDelivery"][];
        };
        /** @enum {string} */
        OnClash: "replace" | "keep-both" | "skip";
        OneNeed: {
            /** @description Whose access to change. Leave it out for the main agent. */
            holder?: string | null;
            need: components["schemas"]["Need"];
            /** @description The folder to grant, if the need names a slot or a folder that has no grant yet. */
            path?: string | null;
        };
        OnlyCopies: {
            files: components["schemas"]["OnlyCopy"][];
        };
        OnlyCopy: {
            /** @description Whether the thread deleted the file. Otherwise it replaced the file's contents. */
            deleted: boolean;
            /** @description Where the file was, on the server. */
            host: string;
        };
        /** @enum {string} */
        Openness: "off" | "open";
        /**
         * @description Where a skill or a server comes from. An origin overrides those that are listed after it.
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
            /** Format: int32 */
            archive?: number;
            /** @description Present while work waits for a plugin or the interpreter to be compiled for its first use. */
            compiling?: boolean;
            /** @description The inbox folders, sorted by name. */
            folders: components["schemas"]["InboxFolder"][];
            /** Format: int32 */
            snoozed?: number;
            /** Format: int32 */
            trash?: number;
            trouble?: components["schemas"]["Error"] | null;
            /** Format: int32 */
            unread: number;
        };
        /** @description One part of an answer. `opaque` is the provider's own item, which is sent back unchanged, to the same model only. */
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
        /** @description The answer written so far, for a client that connects late. Both texts are empty while the model is not writing. */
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
            /** @description Whether to only report the clashes, and add nothing. */
            dry_run?: boolean;
            /** @description The absolute path of the folder that the config came from. Its relative paths are resolved from there. */
            folder?: string | null;
            /** @description Whether an entry replaces the user's own server of that name, which is then set aside. */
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
        /** @description Everything that a replay needs besides the results of the program's calls. Its clock starts at the entry's time. */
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
            /** @description The path on the host, with links resolved. */
            host: string;
            /** @description The path as the caller wrote it. */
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
            /** @description The plugin's access to each folder, by the name of the grant. */
            folders: {
                [key: string]: components["schemas"]["Access"];
            };
            hosts?: components["schemas"]["HostRule"][];
            memories?: components["schemas"]["Access"] | null;
            model: boolean;
            /** @description The plugin's own secrets by name, and as `plugin/name` the secrets that the plugins it calls may use. */
            secrets?: string[];
            /** @description The skills of other plugins that this one may run. */
            skills: string[];
            /** @description The grant that is bound to each slot of the plugin's manifest. */
            slots?: {
                [key: string]: string;
            };
            /** @description The tools of other plugins that this one may call. */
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
            /** @description The settings that its tools get. */
            settings?: {
                [key: string]: string;
            };
            skills: string[];
            /** @description The switches of the plugin's tools and skills. */
            switches: components["schemas"]["Switch"][];
            /** @description The plugin's tools, under the names that callers use. */
            tools: string[];
            trouble?: components["schemas"]["Error"] | null;
            /** @description Whether the plugin is reloaded when its source changes. */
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
        /** @description A model's prices, in dollars for a million tokens. */
        Price: {
            /**
             * Format: double
             * @description If absent, cached tokens cost the same as other input.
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
            /** @description Whether the user has set a price of their own for this model. */
            edited?: boolean;
            model: string;
        };
        Prices: {
            prices: components["schemas"]["PriceRow"][];
        };
        /** @description An automation that the agent proposes, as its card shows it. */
        Proposal: {
            form: components["schemas"]["AutomationForm"];
            /** @description The next times that it would run. */
            next: string[];
            replaces?: components["schemas"]["AutomationForm"] | null;
            /** @description When it runs, in plain words. */
            words: string;
        };
        ProviderModels: {
            /** @description Each model is named as `provider:model`. */
            models: string[];
        };
        ProviderView: {
            fields: components["schemas"]["FieldView"][];
            id: string;
            name: string;
            /** @description Whether the provider has the settings that it needs. Only a test tells whether they are right. */
            ready: boolean;
            trouble?: components["schemas"]["Error"] | null;
            /** @description Whether its last request with these settings, since the server started, was answered. Absent if there was none. */
            works?: boolean | null;
        };
        Providers: {
            /** @description A warning, which is present if a key that is set here goes to a plain-text file. */
            no_store?: string | null;
            providers: components["schemas"]["ProviderView"][];
        };
        PushView: {
            /** @description The server's public key in base64url, which a browser subscribes with. */
            key: string;
            subscriptions: components["schemas"]["SubscriptionView"][];
        };
        /** @enum {string} */
        Queue: "all" | "unread" | "action" | "archive" | "snoozed" | "trash";
        /** @description A request that had an `Idempotency-Key`, with its answer. It is stored together with what the request did. */
        Receipt: {
            answer: unknown;
            of: components["schemas"]["RequestKey"];
        };
        /** @description An entry that is on disk. */
        Recorded: components["schemas"]["Entry"] & {
            seq: components["schemas"]["Seq"];
            thread: components["schemas"]["ThreadId"];
        };
        RefreshedTable: {
            /** @description How many models the new table lists for Calzone's providers. */
            models: number;
        };
        Refusal: {
            error: components["schemas"]["Error"];
        };
        /** @description Deliveries that a webhook refused for one reason, within one hour. */
        RefusedDelivery: {
            /**
             * Format: date-time
             * @description The time of the last of them.
             */
            at: string;
            /** Format: int32 */
            count: number;
            reason: string;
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
            /** @description The digest of the request's route and body. */
            request: components["schemas"]["Digest"];
        };
        Retry: {
            model?: string | null;
        };
        /** @description The rules that apply to every grant and every approval. */
        Rules: {
            /**
             * Format: int32
             * @description An approval is rejected after this long. If absent, approvals never expire.
             */
            expiry_seconds?: number | null;
            /** @description Patterns of what can't be read, listed, found or changed. One that starts with `!` is an exception. */
            hidden: string[];
            /** @description Patterns of what can't be changed. */
            protected: string[];
        };
        /**
         * Format: int32
         * @description The number of a run within its thread, from 1.
         */
        RunId: number;
        /** @description Why a whole run waits. */
        RunPause: {
            allowance: components["schemas"]["Allowance"];
            /** @description The same for the other budgets that it has reached. */
            also?: components["schemas"]["Allowance"][];
        } | {
            unpriced: string;
        } | {
            restored: boolean;
        };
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
            /** @description The user name for HTTP Basic authentication. The secret is the password. */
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
            /** @description True if a run was under way. That run reads the message at its next step. */
            queued: boolean;
            /** @description The titles of the approvals that must be decided before the run reads the message. */
            waiting_for: string[];
        };
        /**
         * Format: int64
         * @description An entry's place in the whole journal, and its event id.
         */
        Seq: number;
        ServerCallers: {
            /** @description If true, the main agent can't call the server's tools itself. */
            kept_for_skills: boolean;
        };
        /** @description One server's entry in the config, as JSON text. Its secrets stand in it as variables. */
        ServerConfig: {
            entry: string;
        };
        ServerLog: {
            /** @description The lines of the log, oldest first. */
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
            /** @description Whether the user chose that network. If not, it goes off with the server's first folder or file. */
            network_is_chosen?: boolean;
        };
        /** @enum {string} */
        ServerState: "connected" | "connecting" | "idle" | "needs-sign-in" | "needs-trust" | "failed" | "off";
        ServerSwitch: {
            enabled: boolean;
        };
        ServerView: {
            confinement?: components["schemas"]["Level"] | null;
            /** @description The start of what the server says of each tool. These are its words, and nobody has checked them. */
            descriptions: {
                [key: string]: string;
            };
            /** @description The digest of the server's config, to pass when trusting it. */
            digest: components["schemas"]["Digest"];
            enabled: boolean;
            /** @description The server's folders, each with its effective access. */
            folders: components["schemas"]["Folder"][];
            id: string;
            /** @description If true, the main agent can't call the server's tools itself. */
            kept_for_skills: boolean;
            plugin?: string | null;
            reach: components["schemas"]["ServerReach"];
            /** @description The tools that the user confirmed only read, and that the server has not changed since. They run without asking. */
            reads: string[];
            /** @description Whether the user has ever confirmed a list of reads for this server, even an empty one. */
            reads_are_confirmed: boolean;
            /** @description Why the server is not connected. */
            reason?: string | null;
            remote: boolean;
            /** @description The protocol revision that was agreed with the server. */
            revision?: string | null;
            /** @description The server's command line or address, with `…` for each secret. */
            runs: string;
            signed_in: boolean;
            /** @description The skills that have the server's tools. */
            skills: string[];
            source: components["schemas"]["Origin"];
            state: components["schemas"]["ServerState"];
            /** @description The tools that the server says only read, without those that take a web address. */
            suggested_reads: string[];
            /** @description The paths that the server's arguments and `env` name, and that it can't open. */
            suggestions: components["schemas"]["Suggestion"][];
            /** @description The switches of the server's tools. */
            switches: components["schemas"]["Switch"][];
            /** @description The server's tools, under the names that callers use. */
            tools: string[];
            trouble?: components["schemas"]["Error"] | null;
            /** @description Whether the server runs unconfined, so that its reach is not enforced. */
            trusted: boolean;
            variables: components["schemas"]["VariableView"][];
            /** @description Whether the server has asked for a sign-in, or for one with more scopes. */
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
            /** @description Whether this session made the request. */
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
            /** @description The folder on the server that holds the item's files. */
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
        SettingSpec: {
            default?: string | null;
            description?: string;
        };
        Settings: {
            day_budget: components["schemas"]["Budget"];
            instructions: string;
            memories: boolean;
            /** @description The default model. Without one it is `CALZONE_MODEL`, or else a local Ollama's. */
            model?: string | null;
            /**
             * Format: int32
             * @description How many idle days a finished, read and unpinned thread is kept. If this is absent, threads are kept for ever.
             */
            retention_days?: number | null;
            run_budget: components["schemas"]["Budget"];
            /** @description Whether a thread with a long first message gets a title from its model. */
            titles: boolean;
            /** @description What was spent since midnight in the server's time zone. */
            today: components["schemas"]["Spent"];
            warnings: string[];
        };
        SheetPreview: {
            /** @description The sheet has more rows or columns. */
            cut: boolean;
            /** @description What its charts, pictures and text boxes say, as Markdown. */
            drawings: string[];
            name: string;
            /** @description The columns that mostly hold numbers, counted from 0. */
            numeric: number[];
            /** @description The first rows that hold anything, each with its number. */
            rows: [
                number,
                string[]
            ][];
        };
        /** @description What the views `text` and `document` give. */
        Shown: components["schemas"]["Preview"] | components["schemas"]["DocumentPreview"];
        ShownNotifier: {
            action: boolean;
            /** @description The host of the address. The rest of the address is a secret. */
            host: string;
            kind: components["schemas"]["NotifierKind"];
            unread: boolean;
        };
        /**
         * @description How much access a skill takes to the folders that it could have. The values go from least to most strict.
         * @enum {string}
         */
        Sight: "all" | "read" | "none";
        SignIn: {
            /** @description The code from a sign-in link, which is the part after `#`. */
            code: string;
        };
        SignInPage: {
            /** @description The address to open in a browser. */
            url: string;
        };
        SignedIn: {
            /** @description The key to send along with the cookie, as `X-Calzone-Page-Key` or as `page_key` in the query. */
            page_key: components["schemas"]["Digest"];
        };
        SkillDetail: components["schemas"]["SkillView"] & {
            /** @description The tools that the skill's rules ask about, but that a switch within this skill allows. */
            allowed: string[];
            /** @description The path of the skill's file on the server, if the skill is the user's own. */
            file?: string | null;
            /** @description The folder access that results from all the keys of the skill's file. */
            folders: components["schemas"]["Sight"];
            form?: components["schemas"]["SkillForm"] | null;
            revision?: components["schemas"]["Digest"] | null;
            scripts: string[];
            /** @description The text of the skill's file, if it has one. */
            text?: string | null;
            /** @description The tools that the skill's file matches now, apart from the file tools. */
            tools: string[];
        };
        /** @description The parts of a skill that an editor changes. Tools have the names that the file gives them. */
        SkillForm: {
            /** @default  */
            description?: string;
            /** @default all */
            folders?: components["schemas"]["Sight"];
            /**
             * @description Which calls need approval. Each key is written like an item of `tools`.
             * @default {}
             */
            interrupt_on?: {
                [key: string]: components["schemas"]["Interrupt"];
            };
            /**
             * @description If absent, the skill uses its thread's model.
             * @default null
             */
            model?: string | null;
            /**
             * @description The body of the file, which is the skill's system prompt.
             * @default
             */
            prompt?: string;
            /**
             * @description The skill's tools, such as `mcp:server:tool`, `mcp:server:*`, `plugin:id:tool` and `builtin:eval`.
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
            /** @description Whether the user may start the skill. */
            for_user: boolean;
            id: string;
            kind: components["schemas"]["SkillKind"];
            /** @description Whether a message that starts with `/ID` loads the skill into the agent's conversation. */
            loadable: boolean;
            mode?: components["schemas"]["Mode"] | null;
            plugin?: string | null;
            ready: boolean;
            /** @description Why the skill is not ready. */
            reason?: string | null;
            /** @description The schema of the skill's input. */
            schema: unknown;
            source: components["schemas"]["Origin"];
            trouble?: components["schemas"]["Error"] | null;
            /** @description What the skill asks for and has to do without. */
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
        Spending: {
            /** @description Each date of the range in the server's time zone, oldest first. */
            days: string[];
            rows: components["schemas"]["SpendingRow"][];
        };
        /** @description What one model cost on one day, in one automation or outside all of them. */
        SpendingRow: components["schemas"]["Cost"] & {
            automation?: components["schemas"]["AutomationId"] | null;
            /** @description Absent if the automation has been removed. */
            automation_name?: string | null;
            day: string;
            /** @description Absent where the journal doesn't name the model. */
            model?: string | null;
        };
        Spent: {
            /**
             * Format: int64
             * @description How many of the input tokens came from the provider's cache.
             */
            cached_tokens: number;
            /** Format: double */
            dollars: number;
            /** Format: int64 */
            input_tokens: number;
            /**
             * Format: int64
             * @description The working time in milliseconds. Waiting for a decision or a timer doesn't count.
             */
            ms: number;
            /** Format: int64 */
            output_tokens: number;
            /**
             * Format: int64
             * @description The number of answers from agents and specialists.
             */
            steps: number;
            /** @description Whether some usage had no known price, in which case the real cost is more than `dollars`. */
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
             * @description The free space on the disk of the data folder.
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
        SubscriptionView: {
            action: boolean;
            device: string;
            /** @description The SHA-256 of the endpoint, by which a browser finds its own subscription. */
            endpoint_digest: components["schemas"]["Digest"];
            /** @description Why the last message could not be sent. */
            error?: string | null;
            id: string;
            unread: boolean;
        };
        Suggestion: {
            folder: boolean;
            path: string;
            /** @description Why the path can't be given to the server. */
            refusal?: string | null;
        };
        Switch: components["schemas"]["Calls"] & {
            /** @description If present, the switch allows only calls about these host paths, or to these recipients. "Always" sets it. */
            folders?: string[] | null;
            mode: components["schemas"]["Mode"];
            owners?: components["schemas"]["Digest"] | null;
        };
        TableSource: {
            /** @description The address of a table in the format of models.dev. The default is `https://models.dev/api.json`. */
            url?: string | null;
        };
        /**
         * @description What a run does.
         * @enum {string}
         */
        Task: "agent" | "call";
        Tested: {
            error?: components["schemas"]["Error"] | null;
            /** @description The model that was asked, if the test got that far. */
            model?: string | null;
        };
        /** @description One conversation or task in the inbox. */
        ThreadId: string;
        /** @description The limits that an automation sets for the whole life of a thread. */
        ThreadLimits: {
            budget: components["schemas"]["Budget"];
            inherited?: components["schemas"]["Inherited"];
            quiet: boolean;
            reach?: components["schemas"]["Ceiling"] | null;
            /** @description The IANA time zone of the schedule. The thread is told dates and times in this zone. */
            time_zone?: string | null;
        };
        ThreadPage: {
            /** @description The cursor of the next page. */
            next?: string | null;
            /** @description Pinned threads come first, then the newest. A search orders threads by their newest use of its rarest term. */
            threads: components["schemas"]["ThreadRow"][];
            /** @description The search words that were matched only as whole words, because too many other words start with them. */
            too_broad?: string[];
            /**
             * Format: int32
             * @description The number of threads in the whole queue. A search stops counting once it is past both 50 and this page.
             */
            total: number;
        };
        ThreadRow: {
            archived?: boolean;
            folder?: components["schemas"]["FolderId"] | null;
            hit?: components["schemas"]["Hit"] | null;
            id: components["schemas"]["ThreadId"];
            /** @description Whether the thread is sleeping until a model is set up. */
            needs_model: boolean;
            pinned: boolean;
            plan?: components["schemas"]["PlanProgress"] | null;
            /** @description One line of plain text: what the thread asks, why it failed, or else the last thing that was said. */
            snippet: string;
            /**
             * Format: date-time
             * @description When a snoozed thread comes back.
             */
            snoozed_until?: string | null;
            status: components["schemas"]["Status"];
            title: string;
            /**
             * Format: date-time
             * @description Present while the thread is in the Trash.
             */
            trashed_at?: string | null;
            unread: boolean;
            /** Format: date-time */
            updated_at: string;
        };
        ThreadView: components["schemas"]["ThreadRow"] & {
            /** @description The open approvals, including those of the thread's scripts and skills. */
            approvals: components["schemas"]["ApprovalView"][];
            context?: components["schemas"]["Fullness"] | null;
            /** @description Why the last run failed, and what to do. */
            error?: string | null;
            /** @description The model that was chosen for the thread. It is absent for the default model. */
            model?: string | null;
            /** @description The text of the last answer. */
            reply?: string | null;
            /** @description What all of the thread's runs have spent, including their specialists and summaries. */
            spent: components["schemas"]["Spent"];
            todos: components["schemas"]["Todo"][];
            /**
             * Format: date-time
             * @description When the thread's first timer runs out.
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
            /** @description Whether every skill has the tool, so that only a rule needs to name it. */
            always: boolean;
            description: string;
            /** @description The tool's server or plugin. This is absent for a built-in tool. */
            group?: string | null;
            /** @description The tool's name as a skill's file writes it. */
            name: string;
        };
        ToolChoices: {
            tools: components["schemas"]["ToolChoice"][];
        };
        /** @description A tool as it is offered to a model. */
        ToolSpec: {
            description: string;
            name: string;
            schema: unknown;
        };
        /** @description A trigger as the API and the database spell it. Fields that belong to another kind are null or absent. */
        TriggerFields: {
            /** @description When it runs once: a date and time in ISO 8601. Without an offset, it is read in `timezone`. */
            at?: string | null;
            /** @description Five fields, or six with the seconds first, or a word such as `@daily`. */
            cron?: string | null;
            /** @description If true, a delivery can't bring a prompt of its own. Defaults to true for a webhook that has a prompt. */
            fixed_prompt?: boolean | null;
            /** @description The watched folder: `/local/NAME`, or a folder below it. */
            folder?: string | null;
            kind: components["schemas"]["AutomationKind"];
            /** @description If true, an occurrence starts even while the previous one is still running. */
            overlap?: boolean | null;
            /** @description A glob such as `*.pdf`, in any letter case. Without a slash, it matches names at any depth. */
            pattern?: string | null;
            /**
             * Format: int32
             * @description How many deliveries the webhook accepts in a minute.
             */
            per_minute?: number | null;
            /** @description A search as `mail__search` takes it. It covers the inbox, unless it names a folder with `in:`. */
            query?: string | null;
            thread?: components["schemas"]["ThreadId"] | null;
            /** @description An IANA time zone name. Defaults to the server's zone at the time when the automation is saved. */
            timezone?: string | null;
        };
        Trust: {
            digest?: components["schemas"]["Digest"] | null;
        };
        UnderWay: {
            sources: components["schemas"]["Examining"][];
        };
        Undo: {
            /** @description Skip files that have changed since, and undo the rest. */
            skip_changed?: boolean;
        };
        Undone: {
            /** @description Why the other changes were not put back. */
            skipped: string[];
            /** @description How many files were put back, counted as the list of changes counts them. */
            undone: number;
        };
        Updated: {
            changed: boolean;
            /** @description The digest of the release that the source holds. */
            digest: components["schemas"]["Digest"];
            /** @description What the new release wants beyond the old one. If anything, it waits for consent and the old one keeps running. */
            more: string[];
        };
        Usage: {
            /** Format: int64 */
            cache_write_tokens?: number;
            /** Format: int64 */
            cached_tokens?: number;
            /**
             * Format: double
             * @description The cost at the prices of that moment. Absent if the model had no known price.
             */
            dollars?: number | null;
            /**
             * Format: int64
             * @description All input tokens, cached or not.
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
            /** @description The need as the start of a sentence which says that it was done. */
            done?: string;
            /** @description The plugin's id. It is absent for the main agent. */
            holder?: string | null;
            /** Format: date-time */
            last_at: string;
            last_thread?: components["schemas"]["ThreadId"] | null;
            need: components["schemas"]["Need"];
            remedy?: components["schemas"]["Remedy"] | null;
            /** @description The need in words that follow "wanted to". */
            text: string;
            /**
             * Format: int32
             * @description The number of threads and direct calls in which this happened.
             */
            threads: number;
        };
        VariableView: {
            name: string;
            /** @description Whether the variable has no default. */
            required: boolean;
            source?: components["schemas"]["SecretSource"] | null;
        };
        Verdict: {
            /**
             * @description Makes the decision last. If the card has an `offer`, approving grants it permanently instead of for this thread.
             *     If the card has a `switch`, approving sets that switch to allow, and rejecting sets it to off.
             */
            always?: boolean;
            /** @description The call's complete new arguments, if the decision is `edit`. */
            arguments?: unknown;
            decision: components["schemas"]["DecisionKind"];
            /** @description Approves the later calls of this tool in this thread too. It is only for a card that has `for_thread`. */
            for_thread?: boolean;
            /** @description The answer if the decision is `respond`, or the reason if it is `reject` or `skip`. */
            message?: string | null;
            /**
             * Format: int32
             * @description The revision of the card that the user saw. If the card has been rewritten since, approving it is refused.
             */
            revision?: number | null;
        };
        /** @enum {string} */
        View: "download" | "text" | "page" | "document" | "picture";
        Wanted: {
            /** @description The expected `sha256:…` of the component, or of the ZIP or OCI manifest that holds it. Anything else is refused. */
            digest?: string | null;
            /** @description The plugin's id. The default is the id in the manifest, or else the file's name. */
            id?: string | null;
            /** @description The absolute path of a `.wasm`, ZIP or folder on the server, an https or git URL, or an OCI reference. */
            source: string;
            /** @description Whether to update the plugin whenever the file or folder changes. */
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
        /** @description A file or a message that an automation has seen. */
        WatchedItem: {
            /** @description A file's host path, or what tells a message from all others. */
            key: string;
            /** @description A file's size, time and inode, or when a message arrived. */
            stamp: string;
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
export type AccessChange = components['schemas']['AccessChange'];
export type AccessChangeKind = components['schemas']['AccessChangeKind'];
export type AccessHistory = components['schemas']['AccessHistory'];
export type AccessRequest = components['schemas']['AccessRequest'];
export type Added = components['schemas']['Added'];
export type Allowance = components['schemas']['Allowance'];
export type Answer = components['schemas']['Answer'];
export type Approval = components['schemas']['Approval'];
export type ApprovalId = components['schemas']['ApprovalId'];
export type ApprovalKind = components['schemas']['ApprovalKind'];
export type ApprovalSubject = components['schemas']['ApprovalSubject'];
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
export type CallConsent = components['schemas']['CallConsent'];
export type CallId = components['schemas']['CallId'];
export type CallOutput = components['schemas']['CallOutput'];
export type CallTerms = components['schemas']['CallTerms'];
export type Calls = components['schemas']['Calls'];
export type Card = components['schemas']['Card'];
export type Catalog = components['schemas']['Catalog'];
export type CatalogEntry = components['schemas']['CatalogEntry'];
export type CatalogField = components['schemas']['CatalogField'];
export type Cause = components['schemas']['Cause'];
export type Ceiling = components['schemas']['Ceiling'];
export type Challenge = components['schemas']['Challenge'];
export type ChallengeAnswer = components['schemas']['ChallengeAnswer'];
export type Change = components['schemas']['Change'];
export type ChangedFile = components['schemas']['ChangedFile'];
export type Changes = components['schemas']['Changes'];
export type Check = components['schemas']['Check'];
export type Checks = components['schemas']['Checks'];
export type Chosen = components['schemas']['Chosen'];
export type ClientTools = components['schemas']['ClientTools'];
export type Code = components['schemas']['Code'];
export type Confinement = components['schemas']['Confinement'];
export type ConfirmedReads = components['schemas']['ConfirmedReads'];
export type Connected = components['schemas']['Connected'];
export type ConnectionKind = components['schemas']['ConnectionKind'];
export type ConnectionList = components['schemas']['ConnectionList'];
export type ConnectionTest = components['schemas']['ConnectionTest'];
export type ConnectionView = components['schemas']['ConnectionView'];
export type Consent = components['schemas']['Consent'];
export type Cost = components['schemas']['Cost'];
export type Decision = components['schemas']['Decision'];
export type DecisionKind = components['schemas']['DecisionKind'];
export type Delivered = components['schemas']['Delivered'];
export type Delta = components['schemas']['Delta'];
export type Denials = components['schemas']['Denials'];
export type Description = components['schemas']['Description'];
export type Detail = components['schemas']['Detail'];
export type DeviceKeys = components['schemas']['DeviceKeys'];
export type Digest = components['schemas']['Digest'];
export type Disclosure = components['schemas']['Disclosure'];
export type DocumentPreview = components['schemas']['DocumentPreview'];
export type Done = components['schemas']['Done'];
export type Draft = components['schemas']['Draft'];
export type End = components['schemas']['End'];
export type Entries = components['schemas']['Entries'];
export type Entry = components['schemas']['Entry'];
export type Erased = components['schemas']['Erased'];
export type ErasingAll = components['schemas']['ErasingAll'];
export type Error = components['schemas']['Error'];
export type ErrorRemedy = components['schemas']['ErrorRemedy'];
export type Event = components['schemas']['Event'];
export type Examining = components['schemas']['Examining'];
export type Expected = components['schemas']['Expected'];
export type FieldSource = components['schemas']['FieldSource'];
export type FieldView = components['schemas']['FieldView'];
export type FileDiff = components['schemas']['FileDiff'];
export type FileRef = components['schemas']['FileRef'];
export type Filed = components['schemas']['Filed'];
export type Files = components['schemas']['Files'];
export type Filing = components['schemas']['Filing'];
export type FilingAll = components['schemas']['FilingAll'];
export type Finding = components['schemas']['Finding'];
export type Firing = components['schemas']['Firing'];
export type Folder = components['schemas']['Folder'];
export type FolderId = components['schemas']['FolderId'];
export type FolderName = components['schemas']['FolderName'];
export type Fork = components['schemas']['Fork'];
export type FoundItem = components['schemas']['FoundItem'];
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
export type Inherited = components['schemas']['Inherited'];
export type Inquiry = components['schemas']['Inquiry'];
export type Inspection = components['schemas']['Inspection'];
export type InstallationId = components['schemas']['InstallationId'];
export type Installed = components['schemas']['Installed'];
export type Interrupt = components['schemas']['Interrupt'];
export type IssuedSecret = components['schemas']['IssuedSecret'];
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
export type MailProvider = components['schemas']['MailProvider'];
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
export type NewConnection = components['schemas']['NewConnection'];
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
export type NewSubscription = components['schemas']['NewSubscription'];
export type NewSwitch = components['schemas']['NewSwitch'];
export type NewTest = components['schemas']['NewTest'];
export type NewThread = components['schemas']['NewThread'];
export type NewVariable = components['schemas']['NewVariable'];
export type NewlyConnected = components['schemas']['NewlyConnected'];
export type Node = components['schemas']['Node'];
export type NotErased = components['schemas']['NotErased'];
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
export type Proposal = components['schemas']['Proposal'];
export type ProviderModels = components['schemas']['ProviderModels'];
export type ProviderView = components['schemas']['ProviderView'];
export type Providers = components['schemas']['Providers'];
export type PushView = components['schemas']['PushView'];
export type Queue = components['schemas']['Queue'];
export type Receipt = components['schemas']['Receipt'];
export type Recorded = components['schemas']['Recorded'];
export type RefreshedTable = components['schemas']['RefreshedTable'];
export type Refusal = components['schemas']['Refusal'];
export type RefusedDelivery = components['schemas']['RefusedDelivery'];
export type Remedy = components['schemas']['Remedy'];
export type Report = components['schemas']['Report'];
export type RequestKey = components['schemas']['RequestKey'];
export type Retry = components['schemas']['Retry'];
export type Rules = components['schemas']['Rules'];
export type RunId = components['schemas']['RunId'];
export type RunPause = components['schemas']['RunPause'];
export type ScheduleReading = components['schemas']['ScheduleReading'];
export type SecretSource = components['schemas']['SecretSource'];
export type SecretSpec = components['schemas']['SecretSpec'];
export type SecretView = components['schemas']['SecretView'];
export type Secrets = components['schemas']['Secrets'];
export type Sent = components['schemas']['Sent'];
export type Seq = components['schemas']['Seq'];
export type ServerCallers = components['schemas']['ServerCallers'];
export type ServerConfig = components['schemas']['ServerConfig'];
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
export type SettingSpec = components['schemas']['SettingSpec'];
export type Settings = components['schemas']['Settings'];
export type SheetPreview = components['schemas']['SheetPreview'];
export type Shown = components['schemas']['Shown'];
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
export type Spending = components['schemas']['Spending'];
export type SpendingRow = components['schemas']['SpendingRow'];
export type Spent = components['schemas']['Spent'];
export type Started = components['schemas']['Started'];
export type Status = components['schemas']['Status'];
export type Storage = components['schemas']['Storage'];
export type Subfolder = components['schemas']['Subfolder'];
export type SubscriptionView = components['schemas']['SubscriptionView'];
export type Suggestion = components['schemas']['Suggestion'];
export type Switch = components['schemas']['Switch'];
export type TableSource = components['schemas']['TableSource'];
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
export type TriggerFields = components['schemas']['TriggerFields'];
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
export type WatchedItem = components['schemas']['WatchedItem'];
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
            /** @description Success */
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
            /** @description Success */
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
    get_access_history: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AccessHistory"];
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description Repeating a request with the same key returns the first answer and has no further effect. */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description Repeating a request with the same key returns the first answer and has no further effect. */
                "Idempotency-Key"?: string | null;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
        requestBody: {
            content: {
                "application/json": components["schemas"]["IssuedSecret"];
            };
        };
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    get_catalog: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Catalog"];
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
    list_connections: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionList"];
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
    connect: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewConnection"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewlyConnected"];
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
    disconnect: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                plugin: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
    sign_in_to_connection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                plugin: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
    test_connection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                plugin: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionTest"];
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
                /** @description An absolute path, or one that starts with `~`. The default is the home folder. */
                path?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description Send only this thread's events. */
                thread?: string | null;
                /** @description The event id to start after, if there is no `Last-Event-ID`. By default the stream starts now. */
                after?: number | null;
                /** @description Also send answers as they are written, as `delta` events with no id. */
                deltas?: boolean | null;
                /**
                 * @description Send each entry as a `Brief`, for a client that fetches what it shows. A `rearranged` event with no id then
                 *     follows any change that has no entry, and a `beat` event follows 15 s of quiet.
                 */
                brief?: boolean | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description List only lines of this level or a more severe one. */
                level?: ("info" | "warn" | "error") | null;
                /** @description Words that a line's message or fields must all hold, in any case. */
                q?: string | null;
                /** @description The `next` value of the previous page. */
                before?: string | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    set_server_callers: {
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
                "application/json": components["schemas"]["ServerCallers"];
            };
        };
        responses: {
            /** @description Success */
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
    get_server_config: {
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerConfig"];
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
    edit_server_config: {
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
                "application/json": components["schemas"]["ServerConfig"];
            };
        };
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    confirm_reads: {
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
                "application/json": components["schemas"]["ConfirmedReads"];
            };
        };
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description The memory's path below `/memories`. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
            /** @description Success */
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
                /** @description The memory's path below `/memories`. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
            /** @description Success */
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
    refresh_model_table: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TableSource"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RefreshedTable"];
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    set_plugin_settings: {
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
                "application/json": {
                    [key: string]: string | null;
                };
            };
        };
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    connect_provider: {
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Connected"];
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
            /** @description Success */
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
            /** @description Success */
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
    get_push: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushView"];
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
    subscribe_to_push: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSubscription"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushView"];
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
    unsubscribe_from_push: {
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushView"];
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
    test_push: {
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
            /** @description Success */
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
    get_rules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            query?: {
                /** @description The name of the file that the body holds. */
                name?: string | null;
                /** @description With no body, what to fetch: a path on the server, an https URL or a git URL. With one, where it came from. */
                source?: string | null;
                /** @description A JSON list of the keys or ids of what to take. The default is all that a dry run reports as `chosen`. */
                only?: string | null;
                /** @description The `digest` of a dry run. If the files have changed since, nothing is imported. */
                digest?: components["schemas"]["Digest"] | null;
                /** @description The skill's id. The default is its folder's name, or else the name that the skill gives itself. */
                id?: string | null;
                /** @description Replace a skill that has the same id. The old skill is set aside. */
                replace?: boolean | null;
                /** @description A JSON object of `replace`, `keep-both` or `skip` for each id that is taken. `*` stands for all others. */
                choices?: string | null;
                /** @description Import nothing, and only report what was found. */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    get_spending: {
        parameters: {
            query?: {
                /** @description How many days to cover, up to and including today. It is from 1 to 366, and by default 30. */
                days?: number | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Spending"];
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description List only the threads in the folder with this id. */
                folder?: string | null;
                /** @description Search terms, all of which a thread must contain. A passage in quotes is one term. */
                q?: string | null;
                /** @description The `next` value of the previous page. */
                cursor?: string | null;
                /** @description The size of a page, from 1 to 500. The default is 50. */
                limit?: number | null;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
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
                /** @description Repeating a request with the same key returns the first answer and has no further effect. */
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
            /** @description Success */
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
    erase_threads: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ErasingAll"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erased"];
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
    file_threads: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FilingAll"];
            };
        };
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Filed"];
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
            /** @description Success */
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
                /** @description Erase the thread even if it holds the only copy of a file. */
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
            /** @description Success */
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
            /** @description Success */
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
    repeat_thread: {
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AutomationForm"];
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
                /** @description The name to save the file under. */
                name?: string | null;
                /** @description The page for the view `picture`, from 1. */
                page?: number | null;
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": unknown;
                    "application/json": components["schemas"]["Shown"];
                    "text/html": unknown;
                    "image/jpeg": unknown;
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description The `next` value of the previous page. */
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
            /** @description Success */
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
                /** @description The default is Markdown. */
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
            /** @description Success */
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
    get_linked_file: {
        parameters: {
            query: {
                /** @description The path as the thread's agent knows it, such as `/local/notes/plan.md`. */
                path: string;
                view?: components["schemas"]["View"] | null;
                /** @description The name to save the file under. */
                name?: string | null;
                /** @description The page for the view `picture`, from 1. */
                page?: number | null;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": unknown;
                    "application/json": components["schemas"]["Shown"];
                    "text/html": unknown;
                    "image/jpeg": unknown;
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
                /** @description The name to save the file under. */
                name?: string | null;
                /** @description The page for the view `picture`, from 1. */
                page?: number | null;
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": unknown;
                    "application/json": components["schemas"]["Shown"];
                    "text/html": unknown;
                    "image/jpeg": unknown;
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
                /** @description Repeating a request with the same key returns the first answer and has no further effect. */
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
            /** @description Success */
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
            /** @description Success */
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
                /** @description Repeating a request with the same key returns the first answer and has no further effect. */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
    show_tool: {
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
            /** @description Success */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolSpec"];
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
            /** @description Success */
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
