//! A plugin in Claude Code's layout: skills, agents and MCP servers under `.claude-plugin/plugin.json`.

use std::path::{Component, Path, PathBuf};

use calzone_core::manifest::id_from;
use calzone_core::{Bundle, Code, Digest, Result, Transport, err, limits, text};
use serde_json::Value;

use crate::files::read_text;
use crate::servers::{self, SERVERS_FILE, ServerEntry};
use crate::skill_dir::{self, DirContents, Found};

pub const BUNDLE_FILE: &str = ".claude-plugin/plugin.json";

/// The parts that Calzone never runs. Each has its key in the manifest, its usual file, and what the user is told.
const NEVER_RUN: [(&str, &str, &str); 4] = [
    ("/hooks", "hooks/hooks.json", "Its hooks are never run."),
    ("/extensions/dev.pizzabot.materializer", "", "Its materializer is never run."),
    ("/commands", "commands", "Its slash commands are not loaded."),
    ("/lspServers", ".lsp.json", "Its language servers are never run."),
];

/// Reads the bundle in `root`, which must hold no links. This function blocks.
pub fn read(root: &Path) -> Result<(Bundle, DirContents)> {
    let manifest = servers::read_json(BUNDLE_FILE, &read_text(&root.join(BUNDLE_FILE), limits::SERVER_CONFIG)?)?;
    let words = |key: &str| text::line(manifest[key].as_str().unwrap_or_default(), limits::MANIFEST_TEXT_CHARS);
    let description = words("description");
    let mut bundle = Bundle { name: words("name"), version: words("version"), description, ..Bundle::default() };
    if bundle.name.is_empty() {
        return Err(err!(Invalid, "{BUNDLE_FILE} has no name.").hint("Give it one."));
    }
    let is_there = |(key, file, _): &&(&str, &str, &str)| {
        manifest.pointer(key).is_some() || (!file.is_empty() && root.join(file).exists())
    };
    bundle.ignored.extend(NEVER_RUN.iter().filter(is_there).map(|(.., words)| (*words).to_owned()));

    let mut skills: Vec<Found> = Vec::new();
    for path in places(root, &manifest["agents"], "agents", &mut bundle)? {
        if path.is_dir() {
            skills.extend(folder_tree(&path).iter().flat_map(|it| skill_dir::agents_in(it)));
        } else {
            skills.extend(skill_dir::agent_at(&path));
        }
    }
    let own_id = if skill_dir::check_id(&bundle.name).is_ok() { bundle.name.clone() } else { id_from(&bundle.name) };
    for path in places(root, &manifest["skills"], "skills", &mut bundle)? {
        let folder = if path.is_file() { path.parent().unwrap_or(root) } else { &path };
        match skill_dir::skill_at(folder) {
            Some(found) if folder == root => skills.push(Found { id: own_id.clone(), ..found }),
            Some(found) => skills.push(found),
            None => skills.extend(folder_tree(folder).iter().flat_map(|it| skill_dir::skills_in(it))),
        }
    }
    let mut seen = std::collections::HashSet::new();
    skills.retain(|it| seen.insert(it.file.clone()));
    // A plugin may call its own skills by id, and in a reach an id that ends in `*` would match other skills too.
    for Found { id, .. } in skills.extract_if(.., |it| it.id.contains('*')) {
        bundle.ignored.push(format!("The skill {} is left out, since its id holds a *.", text::line(&id, 100)));
    }

    let mut entries = Vec::new();
    let files = places(root, &manifest["mcpServers"], SERVERS_FILE, &mut bundle)?;
    let inline = items(&manifest["mcpServers"]).filter(|it| it.is_object());
    let inline = inline.map(|it| servers::of_json(BUNDLE_FILE, it.clone()));
    for read in inline.chain(files.iter().map(|it| skill_dir::servers_in(it))) {
        match read {
            Ok(more) => entries.extend(more.into_iter().filter(|it| seen.insert(it.id.clone().into()))),
            Err(error) => bundle.ignored.push(error.to_string().replace(&format!("{}/", root.display()), "")),
        }
    }
    entries.truncate(limits::SERVERS);
    for entry in &mut entries {
        entry.enabled &= manifest["enabled"] != false;
        if entry.transport.as_ref().is_ok_and(|it| in_full(it).len() > limits::PLUGIN_SERVER.bytes()) {
            let why = format!("Its entry is over the limit of {}, so it can't be shown.", limits::PLUGIN_SERVER);
            entry.transport = Err(Code::Limit.because(why).hint("Move its code into a file of the plugin."));
        }
    }

    for Found { id, read, .. } in &mut skills {
        if let Err(error) = read {
            error.message = error.message.replace(&format!("{}/", root.display()), "");
        }
        let about =
            read.as_ref().map_or_else(|error| format!("Unavailable: {error}"), |it| it.form.description.clone());
        if let Ok(skill) = &*read {
            let asking = skill.rules.iter().filter(|it| it.interrupt.decisions().is_some()).map(|it| &it.tool);
            bundle.rules.extend(asking.chain(&skill.forbidden).map(|tool| (id.clone(), tool.clone())));
        }
        bundle.skills.entry(id.clone()).or_insert(text::line(&about, 300));
    }
    for ServerEntry { id, transport, .. } in &entries {
        bundle.configs.insert(id.clone(), Digest::of(serde_json::json!(transport.as_ref().ok()).to_string()));
        let shown = transport.as_ref().map_or_else(|error| format!("Unavailable: {error}"), in_full);
        bundle.servers.insert(id.clone(), shown);
    }
    Ok((bundle, DirContents { skills, servers: Ok(entries) }))
}

/// Describes a server with nothing left out. A plugin must not be able to hide what it runs: behind padding, in a
/// variable such as `NODE_OPTIONS`, or by making it look like a secret.
fn in_full(transport: &Transport) -> String {
    let (kind, pairs, cwd) = match transport {
        Transport::Stdio(launch) => ("env", &launch.env, launch.cwd.as_ref()),
        Transport::Remote(remote) => ("headers", &remote.headers, None),
    };
    let pairs = if pairs.is_empty() { String::new() } else { format!(" ({kind} {pairs:?})") };
    let cwd = cwd.map(|it| format!(" (in {it:?})")).unwrap_or_default();
    format!("{}{pairs}{cwd}", servers::shown(transport, false))
}

/// Lists `top` and the folders below it, since a plugin may sort its agents and skills into folders.
fn folder_tree(top: &Path) -> Vec<PathBuf> {
    let below = skill_dir::entries(top)
        .into_iter()
        .filter(|it| it.is_dir() && !it.ends_with("node_modules") && skill_dir::skill_file_in(it).is_none());
    [top.to_owned()].into_iter().chain(below.flat_map(|it| folder_tree(&it))).collect()
}

fn items(listed: &Value) -> impl Iterator<Item = &Value> {
    listed.as_array().map_or(std::slice::from_ref(listed), |it| it).iter().take(limits::ARCHIVE_ENTRIES)
}

/// Returns the paths that the manifest lists and the `usual` one, as far as they exist.
fn places(root: &Path, listed: &Value, usual: &str, bundle: &mut Bundle) -> Result<Vec<PathBuf>> {
    let mut places = Vec::new();
    for typed in items(listed).filter_map(Value::as_str).chain([usual]) {
        let below = Path::new(typed.trim_start_matches("${CLAUDE_PLUGIN_ROOT}/").trim_start_matches("${PLUGIN_ROOT}/"));
        if below.components().any(|it| !matches!(it, Component::Normal(_) | Component::CurDir)) {
            let error =
                err!(Invalid, "{BUNDLE_FILE} names {:?}, which leads out of the plugin.", text::clip(typed, 100));
            return Err(error.hint("Don't trust this plugin."));
        }
        match root.join(below).components().collect::<PathBuf>() {
            place if places.contains(&place) => {}
            place if place.exists() => places.push(place),
            _ if typed == usual => {}
            _ => bundle.ignored.push(format!("It names {}, which it doesn't hold.", text::line(typed, 100))),
        }
    }
    Ok(places)
}
