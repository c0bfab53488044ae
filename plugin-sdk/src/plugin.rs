use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bindings::types::Output;
use crate::{Context, Error, FailureKind, File, Result};

type Body = Box<dyn Fn(&str) -> Result<Output>>;

/// The tools and skills of one component.
#[derive(Default, Serialize)]
pub struct Plugin {
    tools: Vec<Tool>,
    skills: Vec<Skill>,
}

impl Plugin {
    /// A plugin that holds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tool, which others call as `<plugin id>__<name>`.
    pub fn tool(mut self, tool: Tool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Adds a skill.
    pub fn skill(mut self, skill: Skill) -> Self {
        self.skills.push(skill);
        self
    }

    #[doc(hidden)]
    pub fn describe(&self) -> String {
        serde_json::to_string(self).expect("a description holds only JSON values")
    }

    #[doc(hidden)]
    pub fn call_tool(&self, name: &str, arguments: &str) -> Result<Output> {
        Export::run(self.tools.iter().map(|tool| &tool.export), name, arguments)
    }

    #[doc(hidden)]
    pub fn run_skill(&self, name: &str, input: &str) -> Result<Output> {
        Export::run(self.skills.iter().map(|skill| &skill.0), name, input)
    }
}

#[derive(Serialize)]
struct Export {
    name: &'static str,
    description: &'static str,
    schema: Value,
    #[serde(skip)]
    body: Body,
}

impl Export {
    fn new<A: DeserializeOwned + JsonSchema, R: Reply>(
        name: &'static str,
        description: &'static str,
        body: impl Fn(A) -> Result<R> + 'static,
    ) -> Self {
        // Some providers take neither `$schema` nor `$ref`.
        let settings = SchemaSettings::draft2020_12().with(|settings| {
            settings.meta_schema = None;
            settings.inline_subschemas = true;
        });
        let mut schema = settings.into_generator().into_root_schema_for::<A>();
        schema.remove("title");
        Self {
            name,
            description,
            schema: schema.to_value(),
            body: Box::new(move |json| body(serde_json::from_str(json)?)?.into_output()),
        }
    }

    fn run<'a>(mut all: impl Iterator<Item = &'a Self>, name: &str, json: &str) -> Result<Output> {
        let missing = || Error::new(FailureKind::NotFound, format!("This plugin has no {name}."));
        (all.find(|export| export.name == name).ok_or_else(missing)?.body)(json)
    }
}

/// The most that a tool may do with the folders in its plugin's reach. The host enforces it.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Files {
    /// It sees no files.
    #[default]
    None,
    /// It reads. After a crash the host simply runs it again.
    Read,
    /// It reads and writes. After a crash the user decides whether it runs again.
    Write,
}

/// One step: arguments in, result out, in a fresh instance each time.
#[derive(Serialize)]
pub struct Tool {
    #[serde(flatten)]
    export: Export,
    files: Files,
    ask: bool,
    private: bool,
}

impl Tool {
    /// A tool whose schema comes from its argument's type.
    pub fn new<A: DeserializeOwned + JsonSchema, R: Reply>(
        name: &'static str,
        description: &'static str,
        body: impl Fn(A) -> Result<R> + 'static,
    ) -> Self {
        Self { export: Export::new(name, description, body), files: Files::None, ask: false, private: false }
    }

    /// Declares what the tool does with files. By default it sees none.
    pub fn files(self, files: Files) -> Self {
        Self { files, ..self }
    }

    /// Puts every call to the user first, who may edit its arguments.
    pub fn ask(self) -> Self {
        Self { ask: true, ..self }
    }

    /// Keeps the tool for this plugin's skills and the user. No model is offered it.
    pub fn private(self) -> Self {
        Self { private: true, ..self }
    }
}

/// A workflow of many calls, which the host replays after a pause.
#[derive(Serialize)]
pub struct Skill(Export);

impl Skill {
    /// A skill whose schema comes from its input's type.
    pub fn new<A: DeserializeOwned + JsonSchema, R: Reply, F: Future<Output = Result<R>>>(
        name: &'static str,
        description: &'static str,
        body: impl Fn(Context, A) -> F + 'static,
    ) -> Self {
        Self(Export::new(name, description, move |input| {
            let context = Context::default();
            context.run(body(context.clone(), input))
        }))
    }
}

/// A value with files beside it, for results that JSON would carry badly.
pub struct WithFiles<T> {
    /// The JSON part of the result.
    pub value: T,
    /// The bytes.
    pub files: Vec<File>,
}

/// What a tool or skill may return: anything `Serialize`, or [`WithFiles`].
pub trait Reply {
    #[doc(hidden)]
    fn into_output(self) -> Result<Output>;
}

impl<T: Serialize> Reply for T {
    fn into_output(self) -> Result<Output> {
        let (value, files) = (self, Vec::new());
        WithFiles { value, files }.into_output()
    }
}

impl<T: Serialize> Reply for WithFiles<T> {
    fn into_output(self) -> Result<Output> {
        Ok(Output { json: serde_json::to_string(&self.value)?, files: self.files })
    }
}
