//! Which tools there are, who may call each, and whether arguments fit.

mod builtin;
pub mod files;

use std::sync::Arc;

use calzone_core::manifest::SELF;
use calzone_core::{Code, Mode, Principal, Reach, Release, Result, ToolSpec, WasiToolSpec, text};
use calzone_sandbox::blocking;
use jsonschema::{PatternOptions, Validator};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use builtin::{Builtin, EDIT_FILE, EVAL, FIND_SKILLS, Kind, MODEL, READ_FILE, RUN_SCRIPT, TASK};

use crate::Engine;
use crate::gate::Served;
use crate::registry::{Plugin, Registry, plugin_of};
use crate::standing::{Caller, Link};

pub enum Callee {
    Builtin(&'static Builtin),
    Wasi(Arc<Plugin>, Box<WasiToolSpec>),
    Server(Box<Served>),
}

/// Which calls of a run may be under way together.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Read,
    Change,
    /// It mostly waits for calls of its own, so it must not keep them out.
    Program,
    /// It only sets a timer or asks.
    Wait,
    Other,
}

impl Lane {
    pub fn of(tool: &str) -> Self {
        match builtin_kind(tool) {
            Some(Kind::Read(_)) => Self::Read,
            Some(Kind::Change(_)) => Self::Change,
            Some(Kind::Eval | Kind::Task) => Self::Program,
            Some(Kind::Sleep | Kind::AskUser | Kind::RequestAccess) => Self::Wait,
            _ => Self::Other,
        }
    }

    pub fn does_work(self) -> bool {
        !matches!(self, Self::Program | Self::Wait)
    }
}

pub fn builtin_kind(tool: &str) -> Option<Kind> {
    builtin::find(tool).map(|builtin| builtin.kind)
}

pub fn is_builtin(tool: &str) -> bool {
    builtin::find(tool).is_some()
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    builtin::ALL.iter().map(|builtin| &*builtin.spec.name)
}

/// Every specialist has the file tools and a plan.
pub fn is_everyones(tool: &str) -> bool {
    calzone_catalog::skill::EVERYONES.contains(&tool)
}

/// Those that a skill's file may have use for.
pub fn builtins_for_models() -> impl Iterator<Item = &'static ToolSpec> {
    builtin::ALL.iter().filter(|it| !matches!(it.kind, Kind::Sleep | Kind::Model | Kind::FindSkills)).map(|it| &it.spec)
}

/// What follows `self__`, by which a plugin calls its own tools and skills.
pub fn own_name(name: &str) -> Option<&str> {
    name.strip_prefix(SELF)?.strip_prefix("__")
}

pub fn is_program(tool: &str) -> bool {
    Lane::of(tool) == Lane::Program
}

pub fn spec_of(name: &str, registry: &Registry) -> Option<ToolSpec> {
    let spec = |description: &String, schema: &Value| ToolSpec {
        name: name.to_owned(),
        description: description.clone(),
        schema: schema.clone(),
    };
    let served = || registry.server(plugin_of(name))?.tool(name).map(|it| spec(&it.description, &it.schema));
    builtin::find(name)
        .map(|it| it.spec.clone())
        .or_else(served)
        .or_else(|| registry.tool(name).ok().map(|it| spec(&it.description, &it.schema)))
}

impl Caller {
    /// A specialist has only what its file declares, and so has its script.
    fn declares(&self, name: &str, registry: &Registry) -> bool {
        !matches!(self.principal, Principal::Skill(_)) || self.specialist(registry).is_some_and(|it| it.declares(name))
    }

    fn may_call_builtin(&self, builtin: &Builtin, reach: &Reach, registry: &Registry) -> bool {
        let is_model = self.principal != Principal::User && !self.is_program();
        match builtin.kind {
            _ if self.is_clients => false,
            Kind::Sleep => !is_model,
            Kind::Model => !is_model && reach.model,
            // Its interpreter is busy with the script that asks.
            Kind::Eval if self.in_script => false,
            Kind::RunScript if self.specialist(registry).is_none() => false,
            Kind::FindSkills => self.plugin().is_none() && self.declares(TASK, registry),
            _ => self.declares(&builtin.spec.name, registry),
        }
    }

    /// The main agent has a server's tools only through a specialist, whose rules it can't go around.
    fn may_call_served(&self, name: &str, reach: &Reach, registry: &Registry) -> bool {
        let is_named = match &self.principal {
            Principal::User | Principal::Skill(_) => self.declares(name, registry),
            Principal::Plugin(_) => self.plugin().is_some_and(|link| !link.who.is_bundled()),
            Principal::Agent | Principal::Client => false,
        };
        is_named && reach.tools.has(name)
    }

    /// Whether it may have some of a server's tools, which are not known before that has connected.
    pub fn may_use_server(&self, id: &str, registry: &Registry) -> bool {
        let is_named = match self.specialist(registry) {
            Some(specialist) => specialist.depends_on().contains(&id),
            None => self.principal != Principal::Agent,
        };
        is_named && registry.server(id).is_some() && self.reach(registry).tools.has_any_of(&format!("{id}__"))
    }

    /// A plugin's own code adds nothing to its reach, so it may always call that.
    pub fn owns(&self, plugin: &Plugin) -> bool {
        self.plugin().is_some_and(|link| link.who == plugin.who)
    }

    fn may_call_tool(
        &self,
        plugin: &Plugin,
        name: &str,
        tool: &WasiToolSpec,
        reach: &Reach,
        registry: &Registry,
    ) -> bool {
        self.owns(plugin)
            || (reach.tools.has(name) && self.declares(name, registry) && (!tool.private || self.is_direct()))
    }

    /// Every tool that this caller may use, in an order that doesn't change.
    pub fn tools(&self, registry: &Registry) -> Vec<ToolSpec> {
        let reach = self.reach(registry);
        let builtins = builtin::ALL.iter().filter(|builtin| self.may_call_builtin(builtin, &reach, registry));
        let mut tools: Vec<ToolSpec> = builtins.map(|builtin| builtin.spec.clone()).collect();
        for plugin in &registry.plugins {
            for (name, tool) in plugin.tools().filter(|(name, tool)| {
                self.may_call_tool(plugin, name, tool, &reach, registry) && self.mode(name, registry) != Some(Mode::Off)
            }) {
                tools.push(ToolSpec { name, description: tool.description.clone(), schema: tool.schema.clone() });
            }
        }
        if !matches!(self.principal, Principal::Agent | Principal::Client) {
            let served = registry.servers.iter().flat_map(|server| server.tools());
            tools.extend(served.filter(|it| {
                self.may_call_served(&it.name, &reach, registry) && self.mode(&it.name, registry) != Some(Mode::Off)
            }));
        }
        tools
    }
}

impl Engine {
    pub(crate) async fn callee(&self, caller: &Caller, name: &str) -> Result<Callee> {
        let registry = self.registry();
        caller.check(&registry)?;
        let reach = caller.reach(&registry);
        let denied = || Code::Denied.because(format!("The tool {name} is not in this caller's reach."));
        if let Some(builtin) = builtin::find(name) {
            return caller
                .may_call_builtin(builtin, &reach, &registry)
                .then_some(Callee::Builtin(builtin))
                .ok_or_else(denied);
        }
        let switched_off = || Code::Denied.because(format!("The tool {name} is switched off."));
        if let Some(server) = registry.server(plugin_of(name)).filter(|_| name.contains("__")) {
            if !caller.may_call_served(name, &reach, &registry) {
                let error = denied();
                return Err(if caller.principal == Principal::Agent {
                    error.hint("Hand the work to a skill that has it, with task.")
                } else {
                    error
                });
            } else if caller.mode(name, &registry) == Some(Mode::Off) {
                return Err(switched_off());
            }
            let (server, connection) = self.connected(&server.who.id).await?;
            // Connecting may have taken minutes.
            if !Arc::ptr_eq(&registry, &self.registry()) {
                return Box::pin(self.callee(caller, name)).await;
            } else if let Some(tool) = server.tool(name) {
                return Ok(Callee::Server(Box::new(Served { server, connection, tool })));
            }
        }
        if let Some(plugin) = self.plugin_for(caller, &registry, plugin_of(name)).await? {
            plugin.read()?;
            if caller.mode(name, &registry) == Some(Mode::Off) {
                return Err(switched_off());
            }
            if let Some((_, tool)) = plugin.tools().find(|(other, _)| other == name) {
                let allowed = caller.may_call_tool(&plugin, name, tool, &reach, &registry);
                return allowed.then(|| Callee::Wasi(plugin.clone(), Box::new(tool.clone()))).ok_or_else(denied);
            }
        }
        let known: Vec<String> = caller.tools(&registry).into_iter().map(|tool| tool.name).collect();
        let error = Code::NotFound.because(format!("There is no tool {}.", text::line(name, 200)));
        Err(error.hint(format!("The tools are: {}.", text::clip(&known.join(", "), 2000))))
    }

    /// A skill that began before an upgrade keeps calling the tools of the component it is pinned to.
    async fn plugin_for(&self, caller: &Caller, registry: &Registry, id: &str) -> Result<Option<Arc<Plugin>>> {
        let current = registry.plugin(id).ok().cloned();
        match (caller.plugin(), &current) {
            (Some(Link { who, component: Some(component), .. }), Some(plugin))
                if *who == plugin.who && *component != plugin.component() =>
            {
                let description = self.runtime()?.describe(&self.guest(*component).await?).await?.into();
                let release = Release { component: *component, description, ..plugin.release.clone() };
                Ok(Some(Arc::new(Plugin::new(who.clone(), release))))
            }
            _ => Ok(current),
        }
    }
}

impl Callee {
    /// Gives the arguments back if they fit the tool's schema.
    pub async fn check(&self, mut arguments: Value) -> Result<Value> {
        match self {
            Self::Wasi(_, tool) => check_against(&tool.schema, &tool.name, arguments).await,
            // A server checks for itself too, so a schema in a dialect that we can't read stands in nobody's way.
            Self::Server(served) => {
                let (schema, name) = (served.tool.schema.clone(), served.tool.name.clone());
                let fitting = move || {
                    let takes_null = |name: &String| {
                        validator(&schema["properties"][name]).map_or(true, |it| it.is_valid(&Value::Null))
                    };
                    arguments
                        .as_object_mut()
                        .into_iter()
                        .for_each(|fields| fields.retain(|name, it| !it.is_null() || takes_null(name)));
                    let validator =
                        validator(&schema).or_else(|_| validator(&serde_json::json!({ "type": "object" })))?;
                    fits(&validator, &schema, &name, &arguments).map(|()| arguments)
                };
                blocking(fitting).await
            }
            Self::Builtin(builtin) => {
                // Models write null for an argument that they mean to leave out.
                if let Value::Object(fields) = &mut arguments {
                    fields.retain(|_, value| !value.is_null());
                }
                fits(&builtin.validator, &builtin.spec.schema, &builtin.spec.name, &arguments).map(|()| arguments)
            }
        }
    }
}

/// A guest's schema may be slow, so this runs apart from the async threads.
pub async fn check_against(schema: &Value, name: &str, value: Value) -> Result<Value> {
    let (schema, name) = (schema.clone(), name.to_owned());
    blocking(move || fits(&validator(&schema)?, &schema, &name, &value).map(|()| value)).await
}

pub fn validator(schema: &Value) -> Result<Validator> {
    let invalid = |error: jsonschema::ValidationError<'_>| {
        Code::Invalid.because(format!("A schema is not valid: {}.", text::line(&error.to_string(), 300)))
    };
    // This engine never backtracks, so no pattern is slow.
    jsonschema::options().with_pattern_options(PatternOptions::regex()).build(schema).map_err(invalid)
}

fn fits(validator: &Validator, schema: &Value, name: &str, value: &Value) -> Result<()> {
    let describe = |error: jsonschema::ValidationError<'_>| {
        let place = error.instance_path().to_string();
        let subject = place.strip_prefix('/').unwrap_or("the value");
        // A pattern tells a person nothing, and the description beside it does.
        let rule = error.schema_path().to_string();
        let explanation = rule.strip_suffix("/pattern").and_then(|it| schema.pointer(it)?["description"].as_str());
        let words = match explanation {
            Some(explanation) => {
                format!("{subject} can't be {}. {}", error.instance(), explanation.trim_end_matches('.'))
            }
            None => error.masked_with(subject.to_owned()).to_string(),
        };
        text::line(&words, 300)
    };
    let faults: Vec<String> = validator.iter_errors(value).take(3).map(describe).collect();
    match faults.is_empty() {
        true => Ok(()),
        false => Err(Code::Invalid.because(format!("That doesn't fit the schema of {name}: {}.", faults.join("; ")))),
    }
}

/// Arguments that passed [`Callee::check`], as the tool's own type.
pub fn typed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments)
        .map_err(|error| Code::Invalid.because(format!("The arguments don't fit: {error}.")))
}
