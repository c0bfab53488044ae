//! Finds and expands the variables in a config: `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `${input:name}`.

use std::collections::BTreeMap;
use std::ops::Range;

use calzone_core::Transport;

pub struct Mention<'a> {
    pub whole: Range<usize>,
    pub name: &'a str,
    pub default: Option<&'a str>,
}

/// Finds the outermost variables in a text. A `${` that is never closed is plain text, and hides no later variable.
pub fn mentions(text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::<Mention<'_>>::new();
    let mut open = Vec::new();
    let mut wholes = Vec::<Range<usize>>::new();
    for (at, brace) in text.match_indices(['{', '}']) {
        if brace == "{" {
            open.push(at);
        } else if let Some(start) = open.pop().filter(|start| text[..*start].ends_with('$')) {
            wholes.truncate(wholes.partition_point(|it| it.start < start));
            wholes.push(start - 1..at + 1);
        }
    }
    for whole in wholes {
        let inner = &text[whole.start + 2..whole.end - 1];
        let split = inner.split_once(":-").filter(|(name, _)| !name.contains('{'));
        let (name, default) = split.map_or((inner, None), |(name, default)| (name, Some(default)));
        let name = name.strip_prefix("env:").or(name.strip_prefix("input:")).unwrap_or(name);
        found.extend((!name.is_empty()).then_some(Mention { whole, name, default }));
    }
    found
}

/// Returns the variables that a config names, each with whether it must be set.
pub fn variables(transport: &Transport) -> BTreeMap<String, bool> {
    let mut names = BTreeMap::new();
    for text in transport.clone().strings_mut() {
        for Mention { name, default, .. } in mentions(text) {
            *names.entry(name.to_owned()).or_default() |= default.is_none();
            for inner in mentions(default.unwrap_or_default()) {
                names.entry(inner.name.to_owned()).or_default();
            }
        }
    }
    names
}

/// Expands the variables, or fails with the names of those that are not set. A variable's value is not expanded again.
pub fn expand(transport: &Transport, values: &BTreeMap<String, String>) -> Result<Transport, Vec<String>> {
    let mut transport = transport.clone();
    let mut unset = Vec::new();
    for text in transport.strings_mut() {
        *text = fill(text, values, &mut unset, true);
    }
    unset.sort();
    unset.dedup();
    if unset.is_empty() { Ok(transport) } else { Err(unset) }
}

fn fill(text: &str, values: &BTreeMap<String, String>, unset: &mut Vec<String>, is_outer: bool) -> String {
    let mut filled = String::new();
    let mut from = 0;
    for Mention { whole, name, default } in mentions(text) {
        filled += &text[from..whole.start];
        match (values.get(name).filter(|value| default.is_none() || !value.is_empty()), default) {
            (Some(value), _) => filled += value,
            (None, Some(default)) if is_outer => filled += &fill(default, values, unset, false),
            (None, Some(default)) => filled += default,
            (None, None) => unset.push(name.to_owned()),
        }
        from = whole.end;
    }
    filled + &text[from..]
}

/// Makes each `"X": "${X}"` optional, unless it is a credential. Plugins list every variable they might read that way.
pub fn make_passed_on_optional(transport: &mut Transport) {
    let Transport::Stdio(launch) = transport else { return };
    for (name, value) in &mut launch.env {
        let is_a_credential = ["KEY", "TOKEN", "SECRET", "PASS"].iter().any(|it| name.to_uppercase().contains(it));
        if *value == format!("${{{name}}}") && !is_a_credential {
            *value = format!("${{{name}:-}}");
        }
    }
}
