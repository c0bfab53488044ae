//! Changes a config's entries, and leaves its comments and layout as they are.

use calzone_core::{Result, err};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use super::{EXAMPLE, LISTS, SERVERS_FILE, ServerEntry, is_entry, malformed};

/// Adds entries to a config. Each replaces any existing entry with the same name.
pub fn with_entries(whole: &str, entries: &[ServerEntry]) -> Result<String> {
    edit(whole, |list| {
        for ServerEntry { name, json, .. } in entries {
            match property(list, name) {
                Some(old) => old.set_value(input(json)),
                None => drop(list.append(name, input(json))),
            }
        }
    })
}

pub fn without_entry(whole: &str, name: &str) -> Result<String> {
    edit(whole, |list| std::iter::from_fn(|| list.get(name)).for_each(|entry| entry.remove()))
}

fn edit(whole: &str, change: impl FnOnce(&CstObject)) -> Result<String> {
    let root = CstRootNode::parse(whole, &ParseOptions::default()).map_err(|error| malformed(SERVERS_FILE, &error))?;
    let not_a_map = || err!(Invalid, "{SERVERS_FILE} is not a map of servers.").hint(EXAMPLE);
    let mut list = root.object_value_or_create().ok_or_else(not_a_map)?;
    if list.properties().is_empty() {
        list.object_value_or_set(LISTS[0]);
    }
    let value = |it: &CstObjectProp| it.to_serde_value().unwrap_or_default();
    while let Some(inner) = LISTS.iter().find_map(|key| property(&list, key).filter(|it| !is_entry(&value(it)))) {
        if !matches!(value(&inner), Value::Object(_) | Value::Null) {
            return Err(not_a_map());
        }
        list = inner.object_value_or_set();
    }
    change(&list);
    Ok(format!("{}\n", root.to_string().trim_end()))
}

/// Of two properties with one name, returns the later, since that is the one that is read.
fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    let is_named = |it: &CstObjectProp| it.name().is_some_and(|it| it.decoded_value().is_ok_and(|it| it == name));
    object.properties().into_iter().rfind(is_named)
}

fn input(json: &Value) -> CstInputValue {
    match json {
        Value::Null => CstInputValue::Null,
        Value::Bool(it) => CstInputValue::Bool(*it),
        Value::Number(it) => CstInputValue::Number(it.to_string()),
        Value::String(it) => CstInputValue::String(it.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}
