//! What the probe can try as a program.

use calzone_plugin::{Context, Result, skill};
use futures_util::FutureExt;
use futures_util::future::{join_all, select_all};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::acts::Act;
use crate::outcome;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Act(Act),
    Call(String, Value),
    /// Gives the bytes of the files that a tool returns.
    Files(String),
    All(Vec<(String, Value)>),
    /// Gives the index of the call that settles first.
    Race(Vec<(String, Value)>),
    /// Writes every outcome so far to a file, so that a replay which differs is caught.
    Record(String),
}

/// Tries steps as a program.
#[skill]
async fn probe(cx: Context, steps: Vec<Step>) -> Result<Vec<Value>> {
    let start = |(tool, arguments): (String, Value)| cx.call::<Value>(&tool, arguments);
    let mut outcomes = Vec::new();
    for step in steps {
        let result = match step {
            Step::Act(act) => act.attempt(),
            Step::Call(tool, arguments) => start((tool, arguments)).await,
            Step::Files(tool) => {
                let reply = cx.call_with_files::<Value>(&tool, json!({})).await;
                reply.map(|reply| reply.files.iter().map(|file| json!(file.bytes)).collect())
            }
            Step::All(calls) => {
                let results = join_all(calls.into_iter().map(start)).await;
                Ok(results.into_iter().map(outcome).collect())
            }
            Step::Race(calls) => {
                let calls = calls.into_iter().map(|call| start(call).boxed_local());
                Ok(json!(select_all(calls).await.1))
            }
            Step::Record(path) => {
                let written = cx.write_file(&path, &json!(outcomes).to_string()).await;
                written.map(Value::from)
            }
        };
        outcomes.push(outcome(result));
    }
    Ok(outcomes)
}
