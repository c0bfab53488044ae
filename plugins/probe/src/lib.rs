//! A guest for the tests, which really tries whatever it is told to. It is not bundled.
//!
//! Its tools differ only in what they declare. Each, like the skill, takes a list of steps and
//! reports how every one went.

mod acts;
mod skill;

use calzone_plugin::{File, Files, Plugin, Result, Skill, Tool, WithFiles, export_plugin};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
struct Steps<Step> {
    steps: Vec<Step>,
}

fn outcome(result: Result<Value>) -> Value {
    match result {
        Ok(value) => json!({ "ok": value }),
        Err(error) => json!({ "error": error.message }),
    }
}

fn attempt(Steps { steps }: Steps<acts::Act>) -> Result<Vec<Value>> {
    Ok(steps.into_iter().map(|act| outcome(act.attempt())).collect())
}

fn bytes(_: serde_json::Map<String, Value>) -> Result<WithFiles<&'static str>> {
    let file =
        File { name: "all.bin".into(), media_type: "application/octet-stream".into(), bytes: (0..=255).collect() };
    Ok(WithFiles { value: "every byte", files: vec![file] })
}

export_plugin!(
    Plugin::new()
        .tool(Tool::new("write", "Tries steps, and may write.", attempt).files(Files::Write))
        .tool(Tool::new("read", "Tries steps, and may read.", attempt).files(Files::Read))
        .tool(Tool::new("blind", "Tries steps, with no files.", attempt))
        .tool(Tool::new("bytes", "Returns a file.", bytes).private())
        .skill(Skill::new("probe", "Tries steps as a program.", skill::probe))
);
