//! `eval`: a script. It has no effect itself, since each of its own calls passes the gate.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::tool_names::EVAL;
use calzone_core::{Result, ToolSpec};
use serde_json::{Value, json};

use super::spec::{spec, string};
use crate::gate::{CallContext, Callers, Lane, NeededAccess, Needs, Prepared, Tool};

pub struct Eval;

#[async_trait]
impl Tool for Eval {
    fn spec(&self) -> ToolSpec {
        let description = "Run JavaScript and get its last value. Call tools like: await tools.readFile({file_path}). \
            parseCsv(text) gives an object of strings for each row of a CSV or XLSX, to calculate with.";
        spec(EVAL, description, &["code"], json!({ "code": string() }))
    }

    /// A script can't start another, since its interpreter is busy with it.
    fn needs(&self) -> Needs {
        Needs { access: NeededAccess::Nothing, callers: Callers::NotScripts, lane: Lane::Program }
    }

    async fn prepare(&self, context: Arc<CallContext>, _: Value) -> Result<Prepared> {
        Ok(Prepared::without_effect(async move { crate::programs::script::eval(&context).await }))
    }
}
