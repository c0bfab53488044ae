//! One test of a plugin, as its author writes it in `tests.toml`.

use std::collections::BTreeMap;

use calzone_engine::{ScriptedResponse, ScriptedResult, Verdict};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    pub tool: Option<String>,
    pub skill: Option<String>,
    pub input: Option<Value>,
    /// The files that exist at the start, by their paths below `/local`.
    #[serde(default)]
    pub files: BTreeMap<String, Fixture>,
    #[serde(default)]
    pub results: Vec<ScriptedResult>,
    #[serde(default)]
    pub http: Vec<ScriptedResponse>,
    /// One decision for each approval card, in order.
    #[serde(default)]
    pub decisions: Vec<Verdict>,
    pub expect: Expectation,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a file's text, or { from = \"a path in the project\" }")]
pub enum Fixture {
    Text(String),
    Copy { from: String },
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expectation {
    pub result: Option<Value>,
    /// Text that the result holds.
    pub contains: Option<String>,
    /// Text that the error holds. Without this, the call must succeed.
    pub error: Option<String>,
    /// The whole text of each file, or whether it exists.
    pub files: BTreeMap<String, Ending>,
}

#[derive(PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected a file's text, or true or false for whether it exists")]
pub enum Ending {
    Text(String),
    Exists(bool),
}
