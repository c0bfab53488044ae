//! Builds a registry, and callers in it, from short texts.
#![allow(dead_code, reason = "the engine's tables use this file too, and each uses a part of it")]

use std::sync::Arc;

use calzone_core::{
    Access, Calls, Folder, Grant, Installation, InstallationId, Mode, PluginReach, PluginRef, Principal, Reach,
    Release, Switch, ThreadId,
};
use calzone_registry::{Caller, DataFolder, Link, Registry, plugin_of};
use calzone_store::Config;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub struct Setup {
    pub data: DataFolder,
    pub config: Config,
    _home: tempfile::TempDir,
}

pub fn parsed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// `notes:w` is the folder /notes, which may be written. `r` is read-only, and `a` asks. `notes/old:r` is called `old`.
pub fn folder(text: &str) -> Folder {
    let (path, flags) = text.split_once(':').unwrap();
    let access = if flags == "r" { Access::Read } else { Access::Write };
    Folder { name: path.rsplit('/').next().unwrap().into(), path: format!("/{path}"), access, ask: flags == "a" }
}

/// The folders that really hold, each by its name and flag.
pub fn folders_of(reach: &Reach) -> String {
    let flag = |it: &Folder| match (it.access, it.ask) {
        (Access::Read, _) => "r",
        (_, true) => "a",
        (_, false) => "w",
    };
    let mut all: Vec<String> = reach.effective().map(|it| format!("{}:{}", it.name, flag(&it))).collect();
    all.sort();
    all.join(" ")
}

pub fn installed(id: &str) -> PluginRef {
    PluginRef { id: id.into(), installation: InstallationId(format!("installed-{id}")) }
}

/// What a plugin was given, from as much of its JSON as matters.
pub fn given(fields: Value) -> PluginReach {
    let mut all = json!({ "folders": {}, "tools": [], "skills": [], "model": false });
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    parsed(all)
}

/// It has the tools `look`, `send` and the private `inner`, and the skills `<id>` and `extra`.
pub fn release(id: &str, mut manifest: Value) -> Release {
    let entry = |name: &str| json!({ "name": name, "description": "", "schema": { "type": "object" } });
    let mut tools = ["look", "send", "inner"].map(entry);
    tools[2]["private"] = true.into();
    manifest.as_object_mut().map(|it| it.insert("id".into(), id.into()));
    let description = json!({ "tools": tools, "skills": [entry(id), entry("extra")] }).to_string().into();
    Release { description, manifest: manifest.is_object().then(|| manifest.to_string()), ..Release::default() }
}

impl Setup {
    /// Each grant is a [`folder`], with `@id` after it if it is for one plugin, skill or server only.
    pub fn granting(grants: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let data = DataFolder::open(home.path().into(), home.path().join("cache"), Vec::new()).unwrap();
        let grant = |text: &str| {
            let mut parts = text.split('@');
            Grant { folder: folder(parts.next().unwrap()), to: parts.next().map(str::to_owned) }
        };
        let config = Config { grants: grants.split_whitespace().map(grant).collect(), ..Config::default() };
        Self { data, config, _home: home }
    }

    /// Installs a plugin. With a null `manifest` it has none.
    pub fn plugin(mut self, id: &str, manifest: Value, reach: Value) -> Self {
        let plugin = installed(id);
        self.config.reach.insert(plugin.installation.clone(), given(reach));
        self.config.plugins.push(Installation { plugin, release: release(id, manifest), pending: None, watch: false });
        self
    }

    pub fn skill(self, id: &str, front_matter: &str) -> Self {
        let folder = self.data.home.join("skills").join(id);
        std::fs::create_dir_all(&folder).unwrap();
        let text = format!("---\ndescription: A skill\n{front_matter}\n---\nDo it.");
        std::fs::write(folder.join("SKILL.md"), text).unwrap();
        self
    }

    pub fn servers(self, servers: Value) -> Self {
        std::fs::write(self.data.home.join(".mcp.json"), json!({ "mcpServers": servers }).to_string()).unwrap();
        self
    }

    /// Each switch is `tool=mode`, or `skill/tool=mode` for one within a skill.
    pub fn switches(mut self, switches: &str) -> Self {
        for text in switches.split_whitespace() {
            let (calls, mode) = text.split_once('=').unwrap();
            let (within, tool) =
                calls.split_once('/').map_or((None, calls), |(skill, tool)| (Some(skill.into()), tool));
            let mode: Mode = parsed(mode.into());
            self.config.switches.push(Switch {
                calls: Calls { tool: tool.into(), within },
                mode,
                owners: None,
                folders: None,
            });
        }
        self
    }

    /// Its built-in tools are `ls`, which needs no grant, and `execute`, which does.
    pub fn registry(&self) -> Registry {
        let builtins = [("ls".to_owned(), false), ("execute".to_owned(), true)];
        Registry::new(&self.data, self.config.clone(), Arc::new(builtins.into())).unwrap()
    }
}

/// Who makes a call that comes through these, outermost first: `agent`, `user`, `direct` or `client`, and then any
/// plugins, skills and `script`, as in `agent > mail > script`.
pub fn caller(registry: &Registry, chain: &str) -> Caller {
    let mut names = chain.split(" > ");
    let (principal, can_wait) = match names.next().unwrap() {
        "agent" => (Principal::Agent, true),
        "user" => (Principal::User, true),
        "direct" => (Principal::User, false),
        "client" => (Principal::Client, false),
        other => panic!("{other} starts no call"),
    };
    let link = |name: &str| match registry.specialists.get(name) {
        Some(it) => Link { who: it.owner.clone(), component: None, skill: Some(name.into()) },
        None => {
            let plugin = registry.plugin(plugin_of(name)).unwrap();
            Link { who: plugin.who.clone(), component: Some(plugin.component()), skill: Some(name.into()) }
        }
    };
    let top = Caller { can_wait, ..Caller::new(ThreadId("thread".into()), principal) };
    names.fold(top, |caller, name| caller.inside((name != "script").then(|| link(name))))
}
