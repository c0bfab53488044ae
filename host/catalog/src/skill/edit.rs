//! Writes a form back into its file. Only the keys that changed are touched.

use calzone_core::manifest::Interrupt;
use calzone_core::{FolderAccess, Result, SkillForm, err};
use serde_json::json;

use super::front::{begins_key, is_example, key_of, split};
use super::parse;

/// Returns the file's new text. `old` is empty for a new skill. Values are quoted as JSON, which is also valid YAML.
pub fn rewrite(old: &str, id: &str, new: &SkillForm) -> Result<String> {
    let invalid = |fault: super::Fault| fault.in_file("SKILL.md");
    let (was, parts) = match old.is_empty() {
        true => (SkillForm::default(), None),
        false => (parse(old).map_err(invalid)?.form, Some(split(old).map_err(invalid)?)),
    };
    let mut lines: Vec<String> = parts.iter().flat_map(|it| &it.front).map(|(_, line)| (*line).to_owned()).collect();
    if lines.is_empty() {
        lines.push(format!("name: {}", json!(id)));
    }
    if was.description != new.description {
        replace(&mut lines, &["description"], Some(format!("description: {}", json!(new.description.trim()))));
    }
    if was.model != new.model {
        replace(&mut lines, &["model"], new.model.as_ref().map(|model| format!("model: {}", json!(model))));
    }
    if was.folders != new.folders {
        let line = (new.folders != FolderAccess::All).then(|| format!("folders: {}", json!(new.folders)));
        replace(&mut lines, &["folders"], line);
    }
    if was.tools != new.tools {
        let items: String = new.tools.iter().map(|tool| format!("\n  - {}", json!(tool))).collect();
        let keys = ["tools", "mcp", "allowed-tools", "pizza-bot-tools"];
        // The file's own key is kept, because Claude Code may read it too and treats the two keys differently.
        let key = if lines.iter().any(|it| it.starts_with("allowed-tools:")) { "allowed-tools" } else { "tools" };
        replace(&mut lines, &keys, (!items.is_empty()).then(|| format!("{key}:{items}")));
    }
    if was.interrupt_on != new.interrupt_on {
        let rule = |(tool, rule): (&String, &Interrupt)| match rule {
            Interrupt::Always(asks) => format!("\n  {}: {asks}", json!(tool)),
            Interrupt::Limited { allowed_decisions: it } => {
                format!("\n  {}:\n    allowedDecisions: {}", json!(tool), json!(it))
            }
        };
        let rules: String = new.interrupt_on.iter().map(rule).collect();
        let keys = ["interruptOn", "pizza-bot-interrupt-on"];
        replace(&mut lines, &keys, (!rules.is_empty()).then(|| format!("interruptOn:{rules}")));
    }
    let before = parts.map_or("", |it| it.before);
    let text = format!("{before}---\n{}\n---\n\n{}\n", lines.join("\n"), new.prompt.replace("\r\n", "\n").trim());
    let read = parse(&text).map_err(invalid)?.form;
    if read.model != new.model {
        return Err(err!(Invalid, "The model names no provider.").hint("Write it like ollama:qwen3."));
    }
    let is_described =
        new.description.trim().is_empty() || new.description.trim().starts_with(read.description.trim_end_matches('…'));
    if is_described && read.tools.iter().all(|it| new.tools.contains(it)) && read.interrupt_on == new.interrupt_on {
        return Ok(text);
    }
    Err(err!(Conflict, "This file is written in a way that the form can't change.").hint("Edit it as text."))
}

/// Removes each of these keys with its value, and puts `block` where the first top-level one was.
fn replace(lines: &mut Vec<String>, keys: &[&str], block: Option<String>) {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_it = |line: &String| {
        let named = key_of(line.trim_start()).map(|(key, _)| key).filter(|key| keys.contains(key));
        named.is_some_and(|key| (indent(line) > 0) == key.starts_with("pizza-bot"))
    };
    let mut place = None;
    while let Some(start) = lines.iter().position(is_it) {
        let depth = indent(&lines[start]);
        let is_dialogue = lines.iter().any(|line| line.contains("<example>"));
        let is_under = |line: &&String| match depth {
            0 => {
                (!begins_key(line) && !line.starts_with('#'))
                    || (keys == ["description"] && is_dialogue && is_example(line))
            }
            _ => indent(line) > depth,
        };
        let end = start + 1 + lines[start + 1..].iter().take_while(is_under).count();
        lines.drain(start..end);
        place = match place {
            Some(place) if place > start => Some(place - (end - start)),
            _ => place.or((depth == 0).then_some(start)),
        };
    }
    let place = place.unwrap_or(lines.len());
    lines.splice(place..place, block);
}
