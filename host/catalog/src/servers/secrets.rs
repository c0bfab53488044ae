//! Finds the secrets in a config, to move them out of it or to leave them out of what is shown.

use std::collections::BTreeMap;

use calzone_core::{Launch, Remote, Transport};
use serde_json::Value;

use super::ServerEntry;

const TELLING: [&str; 10] =
    ["key", "token", "secret", "pass", "pwd", "auth", "credential", "cookie", "session", "bearer"];

fn tells(name: &str) -> bool {
    let name = name.to_lowercase();
    TELLING.iter().any(|word| name.contains(word)) || name.split(['_', '-']).any(|word| ["pat", "dsn"].contains(&word))
}

fn is_path(value: &str) -> bool {
    ["~/", "./", "../"].iter().any(|start| value.starts_with(start))
        || (value.starts_with('/')
            && value.split('/').nth(1).is_some_and(|top| std::path::Path::new("/").join(top).exists()))
}

fn looks_random(word: &str) -> bool {
    let is_mixed = |run: &str| run.len() >= 16 && run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    let is_uuid = |run: &str| run.len() == 36 && run.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    let runs = |inside: &'static str| word.split(move |it: char| !it.is_ascii_alphanumeric() && !inside.contains(it));
    runs("").any(is_mixed) || runs("-").any(is_uuid)
}

/// `name` is that of a variable, a header or the option before an argument.
pub fn is_secret(name: &str, value: &str) -> bool {
    let is_plain = value.is_empty() || is_path(value) || ["true", "false"].contains(&value);
    let inner_names = value.rsplit_once(['=', ':']).filter(|_| !value.contains("://")).map(|(names, _)| names);
    let in_url = value.split_once("://").is_some_and(|(_, rest)| {
        rest.split('/').next().is_some_and(|it| it.contains('@'))
            || rest.split_once('?').is_some_and(|(_, it)| tells(it))
    });
    !is_plain && (tells(name) || inner_names.is_some_and(tells) || in_url || looks_random(value))
}

/// What may stay of a value that holds a secret, and the rest. It is all to stay if a variable stands for the secret.
fn parted(value: &str) -> Option<(&str, &str)> {
    let literal: String = value
        .split("${")
        .enumerate()
        .map(|(at, it)| if at == 0 { it } else { it.split_once('}').map_or(it, |it| it.1) })
        .collect();
    if value.contains("${") && !looks_random(&literal) {
        return None;
    }
    let origin = value.find("://").map(|at| at + 3).and_then(|host| {
        let end = host + value[host..].find(['/', '?'])? + 1;
        (!value[..end].contains(['@', '='])).then_some(end)
    });
    let option = value.find('=').filter(|_| value.starts_with('-')).map(|at| at + 1);
    Some(value.split_at(origin.or(option).unwrap_or(0)))
}

/// The option that a word is the value of.
fn option_before<'a>(words: &[&'a str], at: usize) -> &'a str {
    let before = at.checked_sub(1).map(|at| words[at]).filter(|it| it.starts_with('-') && !it.contains('='));
    before.filter(|_| !words[at].starts_with('-')).unwrap_or_default()
}

/// The command line or the address, with `…` for each secret.
pub fn shown(transport: &Transport) -> String {
    let words: Vec<&str> = match transport {
        Transport::Stdio(Launch { command, args, .. }) => [command].into_iter().chain(args).map(|it| &**it).collect(),
        Transport::Remote(Remote { url, .. }) => vec![url],
    };
    let word = |(at, word): (usize, &&str)| match parted(word).filter(|_| is_secret(option_before(&words, at), word)) {
        Some((kept, _)) => format!("{kept}…"),
        None if word.contains(' ') => format!("{word:?}"),
        None => (*word).to_owned(),
    };
    words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// Gives the entry with a variable in the place of each secret, and their values.
pub fn take_secrets(entry: &ServerEntry) -> (ServerEntry, BTreeMap<String, String>) {
    let (mut json, mut taken) = (entry.json.clone(), BTreeMap::new());
    if !json.is_object() {
        return (entry.clone(), taken);
    }
    if let Ok(Transport::Stdio(launch)) = &entry.transport
        && json["command"] != launch.command
    {
        (json["command"], json["args"]) = (launch.command.clone().into(), launch.args.clone().into());
    }
    let mut take = |name: &str, value: &mut Value| {
        let Some((kept, secret)) = value.as_str().and_then(parted) else { return };
        let mut name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        while taken.contains_key(&name) {
            name.push('_');
        }
        taken.insert(name.clone(), secret.to_owned());
        *value = format!("{kept}${{{name}}}").into();
    };
    for (key, value) in json.as_object_mut().into_iter().flatten() {
        match (&**key, value) {
            // Any of these may be a secret under a name that doesn't tell.
            ("env" | "environment" | "headers", Value::Object(fields)) => {
                for (name, value) in fields {
                    let text = value.as_str().unwrap_or_default();
                    if is_secret(name, text)
                        || (text.len() >= 12 && !is_path(text) && !text.starts_with("application/"))
                    {
                        take(
                            &if key == "headers" { format!("HEADER_{}", name.to_uppercase()) } else { name.clone() },
                            value,
                        );
                    }
                }
            }
            ("args", Value::Array(items)) => {
                let copy = items.clone();
                let words: Vec<&str> = copy.iter().map(|it| it.as_str().unwrap_or_default()).collect();
                for (at, item) in
                    items.iter_mut().enumerate().filter(|(at, _)| is_secret(option_before(&words, *at), words[*at]))
                {
                    take(&format!("ARGUMENT_{}", at + 1), item);
                }
            }
            ("url" | "serverUrl" | "httpUrl", url) if is_secret("", url.as_str().unwrap_or_default()) => {
                take("URL", url)
            }
            ("oauth", Value::Object(fields)) => {
                fields.get_mut("clientSecret").into_iter().for_each(|it| take("CLIENT_SECRET", it))
            }
            (_, other) if tells(key) => take(key, other),
            _ => {}
        }
    }
    (ServerEntry::new(&entry.name, json), taken)
}
