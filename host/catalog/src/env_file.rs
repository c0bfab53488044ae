//! Parses a `.env` file as Node does. Rust's libraries would expand a `$` in a password.

use std::collections::BTreeMap;

/// Returns the variables, and the numbers of the lines that could not be parsed.
pub fn parse(whole: &str) -> (BTreeMap<String, String>, Vec<usize>) {
    let mut variables = BTreeMap::new();
    let mut unread = Vec::new();
    let mut lines = (1..).zip(whole.lines());
    while let Some((number, line)) = lines.next() {
        let line = line.trim_start();
        let assignment = line.strip_prefix("export ").unwrap_or(line);
        let pair = assignment.split_once('=').map(|(name, it)| (name.trim(), it.trim_start()));
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it));
        let Some((name, start)) = pair.filter(|(name, _)| is_name(name)) else {
            unread.extend((!line.is_empty() && !line.starts_with('#')).then_some(number));
            continue;
        };
        let value = match start.chars().next().filter(|it| "\"'`".contains(*it)) {
            None => start.split('#').next().map(|it| it.trim_end().to_owned()),
            Some(mark) => {
                let end =
                    |text: &str| text.match_indices(mark).map(|(at, _)| at).find(|at| !text[..*at].ends_with('\\'));
                let mut text = start[1..].to_owned();
                let mut ahead = lines.clone();
                // A Windows path may end in a backslash, which then doesn't escape the closing quote.
                let mut found = end(&text).or_else(|| text.trim_end().strip_suffix(mark).map(str::len));
                while let Some((_, more)) = found.is_none().then(|| ahead.next()).flatten() {
                    found = end(more).map(|at| text.len() + 1 + at);
                    text += &format!("\n{more}");
                }
                found
                    .inspect(|_| lines = ahead)
                    .map(|at| if mark == '"' { text[..at].replace("\\n", "\n") } else { text[..at].to_owned() })
            }
        };
        match value {
            Some(value) => drop(variables.insert(name.to_owned(), value)),
            None => unread.push(number),
        }
    }
    (variables, unread)
}
