//! Finds the secrets in a config, to move them out of it or to leave them out of what is shown.
//!
//! Taking too much does no harm, since a variable stands for exactly the text that it replaced.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use calzone_core::{Launch, Remote, Transport};
use regex::Regex;
use serde_json::Value;

use super::variables::mentions;
use super::{ServerEntry, is_command_line};

const SECRET_WORDS: &str =
    r"(?i-u:key|token|secret|pass|pwd|auth|credential|cookie|session|bearer|(?:\b|_)(?:pw|pat|dsn)\b)";
/// No variable is expanded under these keys.
const LITERAL: [&str; 7] =
    ["includeTools", "excludeTools", "disabledTools", "autoApprove", "alwaysAllow", "scopes", "description"];
/// Calzone sets these variables itself.
const RESERVED: [&str; 4] = ["HOME", "PATH", "USER", "LANG"];
/// A shorter value is taken for a setting, unless its name suggests a secret.
const SHORTEST_SUSPECT_VALUE: usize = 12;

static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(SECRET_WORDS));
/// Finds a secret in an address, after `name=` or `name:`, and after `--name` in a shell command.
static PLACES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        // Digits before a slash are a port.
        r"://[^/ :@]*:([0-9]+[^ /0-9][^ ]*|[^ 0-9][^ ]*|[0-9]+)@".to_owned(),
        format!(r#"{SECRET_WORDS}[A-Za-z0-9_-]*["']? *[=:] *["']?((?:[A-Z][a-z]+ )?[^ &"']+)"#),
        format!(r"--[a-z-]*{SECRET_WORDS}[a-z-]* +([^ -][^ ]*)"),
    ]
    .map(|it| pattern(&it))
});
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z0-9_+-]{16,}"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

fn is_plain(value: &str) -> bool {
    let is_here = |top: &str| std::path::Path::new("/").join(top).exists();
    let is_absolute = value.strip_prefix('/').and_then(|it| it.split('/').next()).is_some_and(is_here);
    ["", "true", "false"].contains(&value)
        || (!value.contains('=')
            && (is_absolute || ["~/", "./", "../", "${HOME}/"].iter().any(|it| value.starts_with(it))))
}

fn looks_random(word: &str) -> bool {
    let is_mixed = |run: &str| run.len() >= 16 && run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    word.split(['-', '_']).any(is_mixed)
        || (word.len() >= 32 && word.chars().all(|it| it.is_ascii_hexdigit() || it == '-'))
}

/// Returns the secrets' byte ranges, in order. `name` is the variable, header or option that has this value.
fn spans(name: &str, value: &str, is_suspect: bool) -> Vec<Range<usize>> {
    let has_secret_name = NAME.is_match(name);
    let named = mentions(value);
    if is_plain(value) {
        return Vec::new();
    } else if named.is_empty() && (has_secret_name || is_suspect) {
        return std::iter::once(0..value.len()).collect();
    }
    let mut literal = value.to_owned();
    let mut found = Vec::new();
    for mention in &named {
        literal.replace_range(mention.whole.clone(), &"\0".repeat(mention.whole.len()));
        let default = mention
            .default
            .filter(|it| (has_secret_name || NAME.is_match(mention.name)) && !is_plain(it) && !it.contains("${"));
        found.extend(default.map(|it| mention.whole.end - 1 - it.len()..mention.whole.end - 1));
    }
    let placed = PLACES.iter().flat_map(|it| it.captures_iter(&literal)).filter_map(|it| it.get(1));
    let random = WORD.find_iter(&literal).filter(|it| looks_random(it.as_str()));
    let secrets = placed.chain(random).filter(|it| !it.as_str().contains('\0') && !is_plain(it.as_str()));
    found.extend(secrets.map(|it| it.range()));
    if !found.is_empty() {
        // A `${` that is plain text goes too. It could start a variable once a secret's own braces are gone.
        found.extend(literal.match_indices("${").map(|(at, text)| at..at + text.len()));
    }
    found.sort_by_key(|it| it.start);
    found.dedup_by(|later, earlier| {
        (later.start <= earlier.end).then(|| earlier.end = earlier.end.max(later.end)).is_some()
    });
    found
}

pub fn secrets_in<'a>(name: &str, value: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    spans(name, value, false).into_iter().map(|span| &value[span])
}

fn replaced(value: &str, spans: Vec<Range<usize>>, mut with: impl FnMut(&str) -> String) -> String {
    let mut text = String::new();
    let mut from = 0;
    for span in spans {
        text += &format!("{}{}", &value[from..span.start], with(&value[span.clone()]));
        from = span.end;
    }
    text + &value[from..]
}

/// Returns the option whose value is the word at `at`. `-p` means a password, unless a package or a port follows.
fn option_before<'a>(words: &[&'a str], at: usize) -> &'a str {
    let before = at.checked_sub(1).map_or("", |at| words[at]);
    let word = words[at];
    let is_mixed = word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
    let is_option = word.starts_with("--") || (word.starts_with('-') && word.len() == 2);
    match before {
        "-p" if is_mixed && !word.contains(['/', '@', ':']) => "password",
        _ if !before.starts_with('-') || before.contains('=') || is_option => "",
        _ => before,
    }
}

/// Returns the command line or the address. With `is_private`, each secret is replaced by `…`.
pub fn shown(transport: &Transport, is_private: bool) -> String {
    let words: Vec<&str> = match transport {
        Transport::Stdio(Launch { command, args, .. }) => [command].into_iter().chain(args).map(|it| &**it).collect(),
        Transport::Remote(Remote { url, .. }) => vec![url],
    };
    let word = |(at, word): (usize, &&str)| {
        let secrets = if is_private { spans(option_before(&words, at), word, false) } else { Vec::new() };
        let word = replaced(word, secrets, |_| "…".into());
        if word.contains(' ') { format!("{word:?}") } else { word }
    };
    words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// Replaces each secret in the entry with a variable. Returns the new entry and the variables' values.
pub fn take_secrets(entry: &ServerEntry) -> (ServerEntry, BTreeMap<String, String>) {
    let mut json = entry.json.clone();
    if let Ok(Transport::Stdio(launch)) = &entry.transport
        && json["command"] != launch.command
    {
        json["command"] = launch.command.clone().into();
        json["args"] = launch.args.clone().into();
    }
    let mut extractor = SecretExtractor { whole: json.to_string(), taken: BTreeMap::new() };
    extractor.visit("", "", &mut json);
    // Without quotes, a name with a space in it would be read as a command line.
    if matches!(entry.transport, Ok(Transport::Stdio(_)))
        && let Some(name) = json["command"].as_str().filter(|it| is_command_line(it))
        && let Ok(quoted) = shlex::try_quote(name).map(String::from)
    {
        json["command"] = quoted.into();
    }
    (ServerEntry::new(&entry.name, json), extractor.taken)
}

struct SecretExtractor {
    whole: String,
    taken: BTreeMap<String, String>,
}

impl SecretExtractor {
    fn visit(&mut self, parent: &str, key: &str, json: &mut Value) {
        let is_a_variable = ["env", "environment", "headers"].contains(&parent);
        match json {
            _ if LITERAL.contains(&key) && !is_a_variable => {}
            Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| self.visit(key, name, value)),
            Value::Array(items) => {
                let copy = items.clone();
                let words: Vec<&str> = copy.iter().map(|it| it.as_str().unwrap_or_default()).collect();
                for (at, item) in items.iter_mut().enumerate() {
                    match item.is_object() {
                        true => self.visit(parent, key, item),
                        false => self.take(option_before(&words, at), &format!("ARGUMENT_{}", at + 1), item, false),
                    }
                }
            }
            // Any variable or header may hold a secret, even if its name doesn't suggest one.
            _ if is_a_variable => {
                let is_suspect = key != "PATH"
                    && json
                        .as_str()
                        .is_some_and(|it| it.len() >= SHORTEST_SUSPECT_VALUE && !it.starts_with("application/"));
                let variable =
                    if parent == "headers" { format!("HEADER_{}", key.to_uppercase()) } else { key.to_owned() };
                self.take(key, &variable, json, is_suspect);
            }
            _ => self.take(key, &key.to_uppercase(), json, false),
        }
    }

    fn take(&mut self, name: &str, variable: &str, json: &mut Value, is_suspect: bool) {
        let value = if json.is_number() { json.to_string() } else { json.as_str().unwrap_or_default().to_owned() };
        let found = spans(name, &value, is_suspect);
        if found.is_empty() {
            return;
        }
        let stand_in = |secret: &str| {
            let first = variable.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let is_named = |name: &String| self.whole.split(['{', ':', '}']).any(|it| it == name);
            let mut names = [first.clone()].into_iter().chain((2..).map(|number: u32| format!("{first}_{number}")));
            let name = names
                .find(|it| {
                    !it.is_empty() && !RESERVED.contains(&&**it) && !self.taken.contains_key(it) && !is_named(it)
                })
                .unwrap_or_default();
            self.taken.insert(name.clone(), secret.to_owned());
            format!("${{{name}}}")
        };
        *json = replaced(&value, found, stand_in).into();
    }
}
