//! Checks values against JSON Schemas, with errors that a model can act on.

use calzone_core::{Result, SkillSpec, ToolSpec, err, parse_json, text};
use calzone_sandbox::blocking;
use jsonschema::{PatternOptions, Validator};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Checks a value on a blocking thread, since a guest's schema may be slow to evaluate.
pub async fn check_against(schema: &Value, name: &str, value: Value) -> Result<Value> {
    let schema = schema.clone();
    let name = name.to_owned();
    blocking(move || fits(&validator(&schema)?, &schema, &name, &value).map(|()| value)).await
}

pub fn validator(schema: &Value) -> Result<Validator> {
    let invalid = |error: jsonschema::ValidationError<'_>| {
        err!(Invalid, "A schema is not valid: {}.", text::line(&error.to_string(), 300))
    };
    // This regex engine never backtracks, so no pattern is slow.
    jsonschema::options().with_pattern_options(PatternOptions::regex()).build(schema).map_err(invalid)
}

pub fn fits(validator: &Validator, schema: &Value, name: &str, value: &Value) -> Result<()> {
    let describe = |error: jsonschema::ValidationError<'_>| {
        let place = error.instance_path().to_string();
        let subject = place.strip_prefix('/').unwrap_or("the value");
        // A regex tells a person nothing, so show the description beside it instead.
        let rule = error.schema_path().to_string();
        let explanation = rule.strip_suffix("/pattern").and_then(|it| schema.pointer(it)?["description"].as_str());
        let words = match explanation {
            Some(explanation) => {
                format!("{subject} can't be {}. {}", error.instance(), explanation.trim_end_matches('.'))
            }
            None => error.masked_with(subject.to_owned()).to_string(),
        };
        text::line(&words, 300)
    };
    let faults: Vec<String> = validator.iter_errors(value).take(3).map(describe).collect();
    match faults.is_empty() {
        true => Ok(()),
        false => Err(err!(Invalid, "That doesn't fit the schema of {name}: {}.", faults.join("; "))),
    }
}

/// Converts arguments that have passed their schema to the tool's own type.
pub fn typed<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments).map_err(|error| err!(Invalid, "The arguments don't fit: {error}."))
}

pub async fn check_input(id: &str, skill: &SkillSpec, input: Value) -> Result<Value> {
    let form = text::clip(&skill.schema["properties"].to_string(), 2000);
    check_against(&skill.schema, id, input)
        .await
        .map_err(|error| error.hint(format!("Its input has these properties: {form}")))
}

/// Returns a model's answer as text, or as checked JSON if there is a schema.
pub async fn in_form(answer: String, schema: Option<&Value>) -> Result<Value> {
    let Some(schema) = schema else { return Ok(answer.into()) };
    let unfenced = answer.trim().trim_start_matches("```json").trim_matches('`');
    let not_json = |_| err!(Failed, "The model's answer is not JSON: {}", text::line(&answer, 200));
    check_against(schema, "the model's answer", parse_json(unfenced).map_err(not_json)?).await
}

/// Checks the arguments for an MCP server, and drops the nulls that its schema doesn't allow. A schema in an unknown
/// dialect accepts any object, since the server checks for itself too. This function blocks.
pub fn check_for_server(ToolSpec { name, schema, .. }: &ToolSpec, mut arguments: Value) -> Result<Value> {
    let takes_null =
        |name: &String| validator(&schema["properties"][name]).map_or(true, |it| it.is_valid(&Value::Null));
    if let Some(fields) = arguments.as_object_mut() {
        fields.retain(|name, it| !it.is_null() || takes_null(name));
    }
    let validator = validator(schema).or_else(|_| validator(&json!({ "type": "object" })))?;
    fits(&validator, schema, name, &arguments).map(|()| arguments)
}
