//! Simplifies the JSON Schemas that guests supply.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::{Result, err, limits};

/// Each `unevaluated…` keyword that is nested in another doubles the time that validation takes.
const MOST_UNEVALUATED: usize = 4;

/// Expands every `$ref` and drops `$schema`. Some providers accept neither, and references let a small schema take
/// forever to check. Where a schema refers to itself, any value is accepted.
pub fn flatten(schema: &Value) -> Result<Value> {
    Flattener { root: schema, open_refs: vec!["#"], left: limits::SCHEMA.0, unevaluated: 0 }.visit(schema, 0)
}

/// Returns the strings in `value` that a flattened schema marks with `"format": "path"`.
pub fn paths<'a>(schema: &Value, value: &'a Value) -> Result<BTreeSet<&'a str>> {
    let mut found = BTreeSet::new();
    let mut pending = Vec::from_iter(marks_a_path(schema).then_some((schema, value)));
    // Each branch of a schema may look at every item of a list.
    let mut left = limits::JSON_VALUES * 5;
    while let Some((schema, value)) = pending.pop() {
        let known = pending.len();
        match value {
            _ if !schema.is_object() => continue,
            Value::String(path) if schema["format"] == "path" => drop(found.insert(&**path)),
            Value::Array(items) => pending.extend(items.iter().map(|item| (&schema["items"], item))),
            Value::Object(fields) => {
                pending.extend(fields.iter().map(|(name, field)| (&schema["properties"][name], field)))
            }
            _ => {}
        }
        let branches = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
        pending.extend(branches.map(|branch| (branch, value)));
        let over = || err!(Limit, "The arguments are too large to look through for paths.").hint("Pass fewer at once.");
        left = left.checked_sub(pending.len() - known).ok_or_else(over)?;
    }
    Ok(found)
}

pub fn marks_a_path(schema: &Value) -> bool {
    match schema {
        Value::Array(items) => items.iter().any(marks_a_path),
        Value::Object(fields) => schema["format"] == "path" || fields.values().any(marks_a_path),
        _ => false,
    }
}

struct Flattener<'a> {
    root: &'a Value,
    open_refs: Vec<&'a str>,
    left: u64,
    unevaluated: usize,
}

impl<'a> Flattener<'a> {
    fn visit(&mut self, value: &'a Value, depth: usize) -> Result<Value> {
        let size = 2 + value.as_str().map_or(2, str::len) as u64;
        self.spend(size, depth)?;
        match value {
            Value::Array(items) => items.iter().map(|item| self.visit(item, depth + 1)).collect(),
            Value::Object(fields) => self.object(fields, depth).map(Value::Object),
            plain => Ok(plain.clone()),
        }
    }

    fn object(&mut self, fields: &'a Map<String, Value>, depth: usize) -> Result<Map<String, Value>> {
        let mut flat = Map::new();
        for (key, value) in fields {
            // A keyword has a string for its value. A property of the same name has a schema.
            match (&**key, value.as_str()) {
                ("$ref" | "$dynamicRef" | "$recursiveRef", Some(target)) => {
                    if let Value::Object(referred) = self.referred(target, depth)? {
                        flat = referred.into_iter().chain(flat).collect();
                    }
                }
                ("$schema" | "$id", Some(_)) => {}
                ("unevaluatedProperties" | "unevaluatedItems", _) if self.unevaluated >= MOST_UNEVALUATED => {
                    let error = err!(Limit, "The schema uses {key} over the limit of {MOST_UNEVALUATED} times.");
                    return Err(error.hint("Use additionalProperties or items instead."));
                }
                ("$defs" | "definitions", _) if depth == 0 => {}
                _ => {
                    self.unevaluated += usize::from(key.starts_with("unevaluated"));
                    self.spend(key.len() as u64, depth)?;
                    flat.insert(key.clone(), self.visit(value, depth + 1)?);
                }
            }
        }
        Ok(flat)
    }

    fn referred(&mut self, target: &'a str, depth: usize) -> Result<Value> {
        if self.open_refs.contains(&target) {
            return Ok(json!({}));
        }
        let found = target.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
        let found = found.ok_or_else(|| err!(Invalid, "The schema refers to {target}, which is not in it."))?;
        self.open_refs.push(target);
        let flat = self.visit(found, depth + 1);
        self.open_refs.pop();
        flat
    }

    fn spend(&mut self, size: u64, depth: usize) -> Result<()> {
        let most = limits::SCHEMA;
        let deepest = limits::JSON_DEPTH;
        let over = || err!(Limit, "Written out, the schema is over the limit of {most} or {deepest} levels.");
        self.left = self.left.checked_sub(size).filter(|_| depth <= deepest).ok_or_else(over)?;
        Ok(())
    }
}
