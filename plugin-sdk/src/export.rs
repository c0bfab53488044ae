//! What the attributes expand to, and the component's exports over their list.

pub use inventory::submit;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::bindings::plugin_world::exports::calzone::plugin::plugin::Guest;
use crate::bindings::types::{Failure, Output};
use crate::{Context, Error, FailureKind, Reply, Result};

pub struct Export {
    pub name: &'static str,
    pub description: &'static str,
    pub kind: Kind,
    pub schema: fn() -> Value,
    pub run: fn(&str) -> Result<Output>,
}

#[derive(PartialEq)]
pub enum Kind {
    Tool { files: &'static str, ask: bool, private: bool },
    Skill,
}

inventory::collect!(Export);

pub fn schema_of<T: JsonSchema>() -> Value {
    // Some providers take neither `$schema` nor `$ref`.
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.meta_schema = None;
        settings.inline_subschemas = true;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

pub fn run_tool<A: DeserializeOwned, R: Reply>(json: &str, tool: impl FnOnce(A) -> Result<R>) -> Result<Output> {
    tool(serde_json::from_str(json)?)?.into_output()
}

pub fn run_skill<A: DeserializeOwned, R: Reply, F: Future<Output = Result<R>>>(
    json: &str,
    skill: impl FnOnce(Context, A) -> F,
) -> Result<Output> {
    let context = Context::default();
    context.run(skill(context.clone(), serde_json::from_str(json)?))?.into_output()
}

pub struct Component;

impl Guest for Component {
    fn describe() -> String {
        let mut exports: Vec<&Export> = inventory::iter::<Export>().collect();
        exports.sort_by_key(|export| export.name);
        let mut tools = Vec::new();
        let mut skills = Vec::new();
        for Export { name, description, kind, schema, .. } in exports {
            match kind {
                Kind::Skill => skills.push(json!({ "name": name, "description": description, "schema": schema() })),
                Kind::Tool { files, ask, private } => tools.push(json!({
                    "name": name, "description": description, "schema": schema(),
                    "files": files, "ask": ask, "private": private,
                })),
            }
        }
        json!({ "tools": tools, "skills": skills }).to_string()
    }

    fn call_tool(name: String, arguments: String) -> Result<Output, Failure> {
        run(&name, false, &arguments)
    }

    fn run_skill(name: String, input: String) -> Result<Output, Failure> {
        run(&name, true, &input)
    }
}

fn run(name: &str, is_skill: bool, json: &str) -> Result<Output, Failure> {
    let export = inventory::iter::<Export>().find(|it| it.name == name && (it.kind == Kind::Skill) == is_skill);
    let export = export.ok_or_else(|| Error::new(FailureKind::NotFound, format!("This plugin has no {name}.")))?;
    Ok((export.run)(json)?)
}

// A native linker chokes on these names, and an author's own unit tests are native.
#[cfg(target_family = "wasm")]
crate::bindings::plugin_world::export_plugin_world!(Component with_types_in crate::bindings::plugin_world);
