//! The built-in tools, as a model is told of them. Small local models read all of this at every
//! step, so each word has to earn its place.

use std::sync::LazyLock;

use calzone_core::{ToolSpec, limits};
use jsonschema::Validator;
use serde_json::{Value, json};

use super::files::{self, ChangeTool, ReadTool};

pub const READ_FILE: &str = "read_file";
pub const EDIT_FILE: &str = "edit_file";
pub const EVAL: &str = "eval";
pub const TASK: &str = "task";
pub const MODEL: &str = "model";

pub const RUN_SCRIPT: &str = "run_script";
pub const FIND_SKILLS: &str = "find_skills";

#[derive(Clone, Copy)]
pub enum Kind {
    Read(ReadTool),
    Change(ChangeTool),
    Eval,
    Task,
    AskUser,
    RequestAccess,
    WriteTodos,
    Sleep,
    Model,
    RunScript,
    FindSkills,
}

pub struct Builtin {
    pub kind: Kind,
    pub spec: ToolSpec,
    pub validator: Validator,
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.spec.name == name)
}

fn tool(name: &str, kind: Kind, description: &str, required: &[&str], properties: Value) -> Builtin {
    let schema =
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
    Builtin {
        kind,
        validator: super::validator(&schema).expect("a built-in schema is valid"),
        spec: ToolSpec { name: name.into(), description: description.into(), schema },
    }
}

pub static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let text = json!({ "type": "string" });
    let object = json!({ "type": "object" });
    let from = |minimum: u8| json!({ "type": "integer", "minimum": minimum });
    let short = |most: usize| json!({ "type": "string", "maxLength": most });
    vec![
        tool(
            "ls",
            Kind::Read(files::ls),
            "List a folder, but for credentials, which are hidden.",
            &[],
            json!({ "path": text }),
        ),
        tool(
            READ_FILE,
            Kind::Read(files::read_file),
            "Read a text file.",
            &["file_path"],
            json!({ "file_path": text, "offset": from(0), "limit": from(1), "column": from(0) }),
        ),
        tool(
            "write_file",
            Kind::Change(files::write_file),
            "Create or replace a file.",
            &["file_path", "content"],
            json!({ "file_path": text, "content": text }),
        ),
        tool(
            EDIT_FILE,
            Kind::Change(files::edit_file),
            "Replace exact text in a file.",
            &["file_path", "old_string", "new_string"],
            json!({ "file_path": text, "old_string": text, "new_string": text, "replace_all": { "type": "boolean" } }),
        ),
        tool(
            "delete",
            Kind::Change(files::delete),
            "Delete a file or folder.",
            &["file_path"],
            json!({ "file_path": text }),
        ),
        tool(
            "move",
            Kind::Change(files::move_file),
            "Move or rename a file or folder.",
            &["from", "to"],
            json!({ "from": text, "to": text }),
        ),
        tool(
            "glob",
            Kind::Read(files::glob),
            "Find files by a pattern like **/*.md.",
            &["pattern"],
            json!({ "pattern": short(limits::PATTERN_CHARS), "path": text }),
        ),
        tool(
            "grep",
            Kind::Read(files::grep),
            "Search files for literal text.",
            &["pattern"],
            json!({
                "pattern": short(limits::PATTERN_CHARS),
                "path": text,
                "glob": short(limits::PATTERN_CHARS),
                "max_count": from(1),
                "output_mode": { "type": "string", "enum": ["content", "files_with_matches", "count"] },
            }),
        ),
        tool(
            EVAL,
            Kind::Eval,
            "Run JavaScript and get its last value. Call tools like: await tools.readFile({file_path}). \
             parseCsv(text) gives an object for each row of a CSV or XLSX, to calculate with.",
            &["code"],
            json!({ "code": text }),
        ),
        tool(
            TASK,
            Kind::Task,
            "Run the skill named in subagent_type.",
            &["subagent_type"],
            json!({ "subagent_type": text, "description": text, "input": object, "response_schema": object }),
        ),
        tool(
            "ask_user",
            Kind::AskUser,
            "Ask the user a question.",
            &["question"],
            json!({
                "question": short(limits::QUESTION_CHARS),
                "choices": { "type": "array", "items": short(limits::CHOICE_CHARS), "maxItems": limits::CHOICES },
            }),
        ),
        tool(
            "request_access",
            Kind::RequestAccess,
            "Ask the user for a folder on their computer, such as ~/Documents.",
            &["path"],
            json!({ "path": text, "access": { "type": "string", "enum": ["read", "write"] }, "reason": short(limits::CHOICE_CHARS) }),
        ),
        tool(
            "write_todos",
            Kind::WriteTodos,
            "For work of many steps, show the user your plan, and update it as you go.",
            &["todos"],
            json!({ "todos": { "type": "array", "maxItems": limits::TODOS, "items": {
                "type": "object",
                "properties": {
                    "content": short(limits::TODO_CHARS),
                    "status": { "type": "string", "enum": ["pending", "in_progress", "completed"] },
                },
                "required": ["content", "status"],
            } } }),
        ),
        tool(
            FIND_SKILLS,
            Kind::FindSkills,
            "Search the skills by a few words.",
            &["query"],
            json!({ "query": short(limits::SEARCH_CHARS) }),
        ),
        tool(
            RUN_SCRIPT,
            Kind::RunScript,
            "Run one of this skill's own scripts, offline, in /. Name each file that it needs in args.",
            &["script"],
            json!({ "script": text, "args": { "type": "array", "items": short(100_000), "maxItems": limits::LENT_FILES }, "input": text }),
        ),
        tool(
            "sleep",
            Kind::Sleep,
            "Wait.",
            &["ms"],
            json!({ "ms": { "type": "number", "minimum": 0, "maximum": limits::SLEEP.as_millis() } }),
        ),
        tool(
            MODEL,
            Kind::Model,
            "Ask the model once. With a schema, the answer is JSON of that form.",
            &["prompt"],
            json!({ "prompt": short(limits::PROMPT.bytes()), "schema": object, "files": { "type": "array", "items": text, "maxItems": limits::LENT_FILES } }),
        ),
    ]
});
