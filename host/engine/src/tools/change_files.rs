//! The built-in tools that change files.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::tool_names::EDIT_FILE;
use calzone_core::{Result, ToolSpec};
use calzone_sandbox::files::{Content, Edit, Request};
use serde_json::{Value, json};

use super::spec::{spec, string};
use crate::gate::{CallContext, Callers, Lane, NeededAccess, Needs, Prepared, Tool, prepare_file_change};

/// The function turns arguments that fit the schema into the change that they ask for.
pub struct ChangeFiles(ToolSpec, fn(&Value) -> Request);

fn field(arguments: &Value, name: &str) -> String {
    arguments[name].as_str().unwrap_or_default().to_owned()
}

impl ChangeFiles {
    pub fn write_file() -> Self {
        let properties = json!({ "file_path": string(), "content": string() });
        Self(spec("write_file", "Create or replace a file.", &["file_path", "content"], properties), |it| {
            Request::Write(field(it, "file_path"), Content::Bytes(field(it, "content").into_bytes().into()))
        })
    }

    pub fn edit_file() -> Self {
        let properties = json!({
            "file_path": string(), "old_string": string(), "new_string": string(), "replace_all": { "type": "boolean" },
        });
        let required = ["file_path", "old_string", "new_string"];
        Self(spec(EDIT_FILE, "Replace exact text in a file.", &required, properties), |it| {
            let all = it["replace_all"] == true;
            let edit = Edit { old: field(it, "old_string"), new: field(it, "new_string"), all };
            Request::Edit(field(it, "file_path"), edit)
        })
    }

    pub fn delete() -> Self {
        let spec = spec("delete", "Delete a file or folder.", &["file_path"], json!({ "file_path": string() }));
        Self(spec, |it| Request::Delete(field(it, "file_path")))
    }

    pub fn move_file() -> Self {
        let properties = json!({ "from": string(), "to": string() });
        let spec = spec("move", "Move or rename a file or folder.", &["from", "to"], properties);
        Self(spec, |it| Request::Move(field(it, "from"), field(it, "to")))
    }
}

#[async_trait]
impl Tool for ChangeFiles {
    fn spec(&self) -> ToolSpec {
        self.0.clone()
    }

    fn needs(&self) -> Needs {
        Needs { access: NeededAccess::Nothing, callers: Callers::Any, lane: Lane::Change }
    }

    async fn prepare(&self, context: Arc<CallContext>, arguments: Value) -> Result<Prepared> {
        prepare_file_change(context, self.1(&arguments)).await
    }

    fn file_change(&self, arguments: Value) -> Option<Request> {
        Some(self.1(&arguments))
    }
}
