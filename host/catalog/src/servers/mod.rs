//! `.mcp.json`, in the dialects of Claude Code, Claude Desktop, Cursor, VS Code and OpenCode.

mod edit;
mod identity;
mod secrets;
mod variables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use calzone_core::manifest::{id_from, key_matches};
use calzone_core::{Error, Launch, OAuthClient, Remote, Result, Transport, err, limits, text};
use jsonc_parser::ParseOptions;
use serde_json::{Map, Value};

pub use self::edit::{with_entries, without_entry};
pub use self::secrets::{secrets_in, shown, take_secrets};
pub use self::variables::{expand, make_passed_on_optional, variables};

pub const SERVERS_FILE: &str = ".mcp.json";
const LISTS: [&str; 3] = ["mcpServers", "servers", "mcp"];
const EXAMPLE: &str = r#"Write it like {"mcpServers": {"name": {"command": "npx", "args": ["-y", "package"]}}}."#;
const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];

#[derive(Clone, Debug, PartialEq)]
pub struct ServerEntry {
    pub id: String,
    /// The name as the file spells it.
    pub name: String,
    pub json: Value,
    pub enabled: bool,
    pub transport: Result<Transport>,
}

/// Fails only if the whole file is unusable. An error in one entry is stored in that entry's `transport`.
pub fn parse(file: &str, whole: &str) -> Result<Vec<ServerEntry>> {
    // A README often shows one entry without the braces around it.
    let whole = if whole.trim_start().starts_with('"') { &format!("{{{whole}\n}}") } else { whole };
    of_json(file, read_json(file, whole)?)
}

pub fn read_json(file: &str, whole: &str) -> Result<Value> {
    let parsed = jsonc_parser::parse_to_ast(whole, &Default::default(), &ParseOptions::default());
    Ok(parsed.map_err(|error| malformed(file, &error))?.value.map_or_else(|| Map::new().into(), Value::from))
}

fn malformed(file: &str, error: &jsonc_parser::errors::ParseError) -> Error {
    err!(Invalid, "{file}, line {}: the JSON can't be read: {}.", error.line_display(), error.kind())
}

pub fn of_json(file: &str, json: Value) -> Result<Vec<ServerEntry>> {
    let invalid = |why: &str| err!(Invalid, "{file} {why}.");
    let mut list = &json;
    while let Some(inner) = LISTS.iter().find_map(|key| list.get(key).filter(|it| !is_entry(it))) {
        list = inner;
    }
    let entries = match list {
        _ if is_entry(list) => return Err(invalid("doesn't name its server").hint(EXAMPLE)),
        Value::Object(entries) if entries.len() > limits::SERVERS => {
            return Err(invalid(&format!("has more than the limit of {} servers", limits::SERVERS)));
        }
        Value::Object(entries) => entries,
        Value::Null => return Ok(Vec::new()),
        _ => return Err(invalid("is not a map of servers").hint(EXAMPLE)),
    };
    let named = entries.iter().filter(|(name, _)| !name.starts_with(['$', '/']) && *name != "inputs");
    Ok(named.map(|(name, json)| ServerEntry::new(name, json.clone())).collect())
}

fn is_entry(json: &Value) -> bool {
    json["command"].is_string() || json["command"].is_array() || URL_KEYS.iter().any(|key| json[key].is_string())
}

impl ServerEntry {
    pub fn new(name: &str, json: Value) -> Self {
        let enabled = json["enabled"] != false && json["disabled"] != true;
        Self { id: id_from(name), name: name.to_owned(), enabled, transport: transport(&json), json }
    }

    /// Makes the entry's relative paths absolute, for a config that came from `folder`. Of its command and arguments,
    /// only those change that start with `./` or `../`, or that name a file or lie in a folder there. This function blocks.
    pub fn resolved_from(mut self, folder: &Path) -> Self {
        let resolve = |json: &mut Value, is_a_path: &dyn Fn(&str) -> bool| {
            let relative = json.as_str().filter(|it| !it.starts_with(['/', '~', '$', '-']) && is_a_path(it));
            if let Some(path) = relative.map(|it| folder.join(it)) {
                // Links stay as they are, since a virtual environment's Python is one.
                *json = path.components().collect::<PathBuf>().display().to_string().into();
            }
        };
        let is_spelled_so = |it: &str| it == "." || it == ".." || it.starts_with("./") || it.starts_with("../");
        let is_a_file = |it: &str| match it.rsplit_once('/') {
            Some((above, _)) => folder.join(above).is_dir(),
            None => it.contains('.') && folder.join(it).is_file(),
        };
        let Some(fields) = self.json.as_object_mut() else { return self };
        let has_cwd = fields.get_mut("cwd").map(|cwd| resolve(cwd, &|_| true)).is_some();
        // With a working folder of its own, the server finds its files from there.
        for (_, json) in fields.iter_mut().filter(|(key, _)| !has_cwd && ["command", "args", "env"].contains(&&***key))
        {
            let values: Vec<&mut Value> = match json {
                Value::Array(items) => items.iter_mut().collect(),
                Value::Object(pairs) => pairs.values_mut().collect(),
                other => vec![other],
            };
            values.into_iter().for_each(|it| resolve(it, &|it| is_spelled_so(it) || is_a_file(it)));
        }
        Self::new(&self.name, self.json)
    }

    /// Applies the tool filters, for which each MCP client has its own keys. An unreadable list excludes every tool.
    pub fn offers(&self, tool: &str) -> bool {
        // Gemini CLI lets a tool's name be followed by its arguments, in brackets.
        let matches = |name: &str| key_matches(name.split('(').next().unwrap_or(name), tool);
        let names = |list: &Value| strings(list, "").ok().map(|names| names.iter().any(|it| matches(it)));
        let mut fields = self.json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        fields.all(|(key, list)| match &*key.to_lowercase().replace(['-', '_'], "") {
            "tools" | "includetools" | "allowedtools" | "enabledtools" => names(list) == Some(true),
            "excludetools" | "disabledtools" | "disallowedtools" | "blockedtools" => names(list) == Some(false),
            _ => true,
        })
    }
}

fn transport(json: &Value) -> Result<Transport> {
    let invalid = |why: &str| err!(Invalid, "Its entry {why}.");
    let first = |keys: &[&str]| keys.iter().find_map(|key| json.get(key).filter(|it| !it.is_null()));
    let kind = first(&["type", "transport", "transportType"]).and_then(Value::as_str).unwrap_or_default();
    let command = first(&["command"]);
    let url = first(&URL_KEYS);
    let is_sse = match &*kind.to_lowercase().replace(['-', '_'], "") {
        "" if command.is_some() => return launch(json).map(Transport::Stdio),
        "stdio" | "local" => return launch(json).map(Transport::Stdio),
        "" if url.is_none() => return Err(invalid("has no command and no url").hint("Give one of them.")),
        "" | "remote" => None,
        "http" | "streamablehttp" => Some(false),
        "sse" => Some(true),
        _ => return Err(invalid(&format!("has the type {}", text::line(kind, 60))).hint("Use stdio, http or sse.")),
    };
    let url = url.and_then(Value::as_str).map(str::trim).filter(|it| !it.is_empty());
    let url = url.ok_or_else(|| invalid("has an empty url").hint("Set url to the server's address."))?.to_owned();
    let field = |key: &str| json["oauth"][key].as_str().map(str::to_owned);
    let scopes = strings(&json["oauth"]["scopes"], "oauth.scopes")?.join(" ");
    let port = scalar(&json["oauth"]["callbackPort"]).map(|it| it.parse().ok().filter(|port| *port > 0));
    let callback_port =
        port.map(|it| it.ok_or_else(|| invalid("has an oauth.callbackPort that is no port"))).transpose()?;
    let oauth = OAuthClient {
        callback_port,
        id: field("clientId"),
        secret: field("clientSecret"),
        metadata_url: field("clientMetadataUrl"),
        scopes: scopes.split_whitespace().map(str::to_owned).collect(),
    };
    Ok(Transport::Remote(Remote { url, headers: pairs(&json["headers"], "headers")?, is_sse, oauth }))
}

/// Cursor accepts a whole command line as the command. A path may hold spaces, so only a bare name is split off.
fn is_command_line(command: &str) -> bool {
    command.split_once(' ').is_some_and(|(name, _)| !name.contains(['/', '$']))
}

fn launch(json: &Value) -> Result<Launch> {
    let mut words = strings(&json["command"], "command")?;
    let args = strings(&json["args"], "args")?;
    if let [line] = &words[..]
        && is_command_line(line)
    {
        let unclosed = err!(Invalid, "Its command has a quote that is never closed, or ends in a backslash.");
        words = shlex::split(line).ok_or(unclosed.hint("Put the program in command, and its arguments in args."))?;
    }
    let mut words = words.into_iter().chain(args);
    let empty = || err!(Invalid, "Its entry has an empty command.").hint("Set command to the program to run.");
    let command = words.next().filter(|it| !it.trim().is_empty()).ok_or_else(empty)?;
    if command.contains('\0') {
        return Err(err!(Invalid, "Its command holds a NUL character.").hint("Take that out."));
    }
    let env = pairs(json.get("env").unwrap_or(&json["environment"]), "env")?;
    Ok(Launch { command, args: words.collect(), env, cwd: json["cwd"].as_str().map(str::to_owned) })
}

fn scalar(json: &Value) -> Option<String> {
    match json {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}

fn strings(json: &Value, key: &str) -> Result<Vec<String>> {
    let read = match json {
        Value::Null => Some(Vec::new()),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).map(|it| vec![it]),
    };
    read.ok_or_else(|| err!(Invalid, "Its entry's {key} is not a list of strings."))
}

fn pairs(json: &Value, key: &str) -> Result<BTreeMap<String, String>> {
    let pair = |(name, value): (&String, &Value)| Some((name.clone(), scalar(value)?));
    let read = match json {
        Value::Null => Some(BTreeMap::new()),
        Value::Object(fields) => fields.iter().filter(|(_, value)| !value.is_null()).map(pair).collect(),
        _ => None,
    };
    read.ok_or_else(|| err!(Invalid, "Its entry's {key} is not a map of strings."))
}
