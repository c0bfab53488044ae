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

pub use builtin::{Builtin, EVAL, Kind, MODEL, TASK};

use crate::Engine;
use crate::registry::{Plugin, Registry, plugin_of};
use crate::standing::Caller;

pub enum Callee {
    Builtin(&'static Builtin),
    Wasi(Arc<Plugin>, Box<WasiToolSpec>),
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
        match builtin::find(tool).map(|builtin| builtin.kind) {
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

pub fn is_builtin(tool: &str) -> bool {
    builtin::find(tool).is_some()
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    builtin::ALL.iter().map(|builtin| &*builtin.spec.name)
}

/// What follows `self__`, by which a plugin calls its own tools and skills.
pub fn own_name(name: &str) -> Option<&str> {
    name.strip_prefix(SELF)?.strip_prefix("__")
}

pub fn is_program(tool: &str) -> bool {
    Lane::of(tool) == Lane::Program
}

pub fn schema_of(tool: &str, registry: &Registry) -> Option<Value> {
    builtin::find(tool).map(|it| &it.spec.schema).or_else(|| Some(&registry.tool(tool).ok()?.schema)).cloned()
}

impl Caller {
    fn may_call_builtin(&self, builtin: &Builtin, reach: &Reach) -> bool {
        let is_model = self.principal == Principal::Agent && !self.is_program();
        match builtin.kind {
            Kind::Sleep => !is_model,
            Kind::Model => !is_model && reach.model,
            // Its interpreter is busy with the script that asks.
            Kind::Eval => !self.in_script,
            _ => true,
        }
    }

    /// A plugin's own code adds nothing to its reach, so it may always call that.
    pub fn owns(&self, plugin: &Plugin) -> bool {
        self.plugin().is_some_and(|link| link.who == plugin.who)
    }

    fn may_call_tool(&self, plugin: &Plugin, name: &str, tool: &WasiToolSpec, reach: &Reach) -> bool {
        self.owns(plugin) || (reach.tools.has(name) && (!tool.private || self.is_direct()))
    }

    /// Every tool that this caller may use, in an order that doesn't change.
    pub fn tools(&self, registry: &Registry) -> Vec<ToolSpec> {
        let reach = self.reach(registry);
        let builtins = builtin::ALL.iter().filter(|builtin| self.may_call_builtin(builtin, &reach));
        let mut tools: Vec<ToolSpec> = builtins.map(|builtin| builtin.spec.clone()).collect();
        for plugin in &registry.plugins {
            for (name, tool) in plugin.tools().filter(|(name, tool)| {
                self.may_call_tool(plugin, name, tool, &reach) && self.mode(name, registry) != Some(Mode::Off)
            }) {
                tools.push(ToolSpec { name, description: tool.description.clone(), schema: tool.schema.clone() });
            }
        }
        tools
    }
}

impl Engine {
    pub(crate) async fn callee(&self, caller: &Caller, name: &str) -> Result<Callee> {
        let registry = self.registry();
        let reach = caller.reach(&registry);
        let denied = || Code::Denied.because(format!("The tool {name} is not in this caller's reach."));
        if let Some(builtin) = builtin::find(name) {
            return caller.may_call_builtin(builtin, &reach).then_some(Callee::Builtin(builtin)).ok_or_else(denied);
        }
        if let Some(plugin) = self.plugin_for(caller, &registry, plugin_of(name)).await? {
            plugin.read()?;
            if caller.mode(name, &registry) == Some(Mode::Off) {
                return Err(Code::Denied.because(format!("The tool {name} is switched off.")));
            }
            if let Some((_, tool)) = plugin.tools().find(|(other, _)| other == name) {
                let allowed = caller.may_call_tool(&plugin, name, tool, &reach);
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
            (Some(link), Some(plugin)) if link.who == plugin.who && link.component != plugin.component() => {
                let description = self.runtime()?.describe(&self.guest(link.component).await?).await?.into();
                let release = Release { component: link.component, description, ..plugin.release.clone() };
                Ok(Some(Arc::new(Plugin::new(link.who.clone(), release))))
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
            Self::Builtin(builtin) => {
                // Models write null for an argument that they mean to leave out.
                if let Value::Object(fields) = &mut arguments {
                    fields.retain(|_, value| !value.is_null());
                }
                fits(&builtin.validator, &builtin.spec.name, &arguments).map(|()| arguments)
            }
        }
    }
}

/// A guest's schema may be slow, so this runs apart from the async threads.
pub async fn check_against(schema: &Value, name: &str, value: Value) -> Result<Value> {
    let (schema, name) = (schema.clone(), name.to_owned());
    blocking(move || fits(&validator(&schema)?, &name, &value).map(|()| value)).await
}

pub fn validator(schema: &Value) -> Result<Validator> {
    let invalid = |error: jsonschema::ValidationError<'_>| {
        Code::Invalid.because(format!("A schema is not valid: {}.", text::line(&error.to_string(), 300)))
    };
    // This engine never backtracks, so no pattern is slow.
    jsonschema::options().with_pattern_options(PatternOptions::regex()).build(schema).map_err(invalid)
}

fn fits(validator: &Validator, name: &str, value: &Value) -> Result<()> {
    let describe = |error: jsonschema::ValidationError<'_>| {
        let place = error.instance_path().to_string();
        let subject = place.strip_prefix('/').unwrap_or("the value");
        text::line(&error.masked_with(subject.to_owned()).to_string(), 300)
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
