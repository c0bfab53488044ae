//! A guest for the tests, which really tries whatever it is told to. It is not bundled.
//!
//! Its tools differ only in what they declare. Each, like the skill, takes a list of steps and
//! reports how every one went.

mod acts;
mod skill;

use calzone_plugin::{File, FilePath, Result, WithFiles, tool};
use serde_json::{Value, json};

use crate::acts::Act;

fn outcome(result: Result<Value>) -> Value {
    match result {
        Ok(value) => json!({ "ok": value }),
        Err(error) => json!({ "error": error.message }),
    }
}

fn attempt(steps: Vec<Act>) -> Result<Vec<Value>> {
    Ok(steps.into_iter().map(|act| outcome(act.attempt())).collect())
}

/// Tries steps, and may write.
#[tool(writes)]
fn write(steps: Vec<Act>, #[serde(rename = "lent")] _lent: Option<Vec<FilePath>>) -> Result<Vec<Value>> {
    attempt(steps)
}

/// Tries steps, and may read.
#[tool]
fn read(steps: Vec<Act>) -> Result<Vec<Value>> {
    attempt(steps)
}

/// Tries steps, with no files.
#[tool(no_files)]
fn blind(steps: Vec<Act>) -> Result<Vec<Value>> {
    attempt(steps)
}

// That this builds shows that a keyword can name a parameter.
/// Takes steps, and fails with the first that does.
#[tool]
fn insist(#[serde(rename = "steps")] r#in: Vec<Act>) -> Result<Vec<Value>> {
    r#in.into_iter().map(Act::attempt).collect()
}

/// Returns a file.
#[tool(no_files, private)]
fn bytes() -> Result<WithFiles<&'static str>> {
    let file =
        File { name: "all.bin".into(), media_type: "application/octet-stream".into(), bytes: (0..=255).collect() };
    Ok(WithFiles { value: "every byte", files: vec![file] })
}
