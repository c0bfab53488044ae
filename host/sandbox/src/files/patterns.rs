//! What is hidden, and what is never writable, inside every grant.

use calzone_core::{Code, Result, Rules, lies_within, limits, text};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::path::folded;

#[derive(Default)]
pub struct Patterns {
    hidden: GlobSet,
    protected: GlobSet,
    /// The folders on the way to something protected, such as `.git`.
    on_the_way: GlobSet,
    /// Host paths that are hidden whatever the patterns say.
    pub hidden_paths: Vec<String>,
    pub protected_paths: Vec<String>,
}

impl Patterns {
    pub fn new(rules: &Rules) -> Result<Self> {
        let (hidden, protected) = (tidied(&rules.hidden)?, tidied(&rules.protected)?);
        let on_the_way = protected.iter().flat_map(|it| it.match_indices('/').map(|(slash, _)| &it[..slash]));
        // `docs/*/final` must not stop every file in `docs` from being written.
        let on_the_way = on_the_way.filter(|start| !start.contains(['*', '?', '[', '{']));
        Ok(Self {
            hidden: set(hidden.iter().map(|it| &**it), &["", "/**"])?,
            protected: set(protected.iter().map(|it| &**it), &["", "/**"])?,
            on_the_way: set(on_the_way, &[""])?,
            ..Self::default()
        })
    }

    pub fn hides(&self, host: &str) -> bool {
        self.hidden.is_match(folded(host)) || self.hidden_paths.iter().any(|path| lies_within(host, path))
    }

    /// A file called `.git` tells git to look for its hooks elsewhere, so only a folder may have such a name.
    pub(super) fn protects(&self, host: &str, is_folder: bool) -> bool {
        let path = folded(host);
        self.protected.is_match(&path)
            || (!is_folder && self.on_the_way.is_match(&path))
            || self.protected_paths.iter().any(|path| lies_within(host, path))
    }
}

fn tidied(patterns: &[String]) -> Result<Vec<String>> {
    if patterns.len() > limits::PATTERNS {
        return Err(Code::Limit.because(format!("There are more than the limit of {} patterns.", limits::PATTERNS)));
    }
    let tidy = |pattern: &String| {
        let bare = pattern.trim().trim_start_matches("~/").trim_start_matches("./").trim_matches('/');
        match bare.is_empty() || bare.starts_with('!') || bare.chars().count() > limits::PATTERN_CHARS {
            false => Ok(folded(bare)),
            true => {
                let error = Code::Invalid.because(format!("{:?} is no pattern.", text::clip(pattern, 60)));
                Err(error.hint(format!("Write a name or a path such as *.pem or .git/hooks, of up to {} characters. There are no exceptions with !.", limits::PATTERN_CHARS)))
            }
        }
    };
    patterns.iter().map(tidy).collect()
}

fn set<'a>(patterns: impl Iterator<Item = &'a str>, endings: &[&str]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        for ending in endings {
            let glob = GlobBuilder::new(&format!("**/{pattern}{ending}")).literal_separator(true).build();
            set.add(glob.map_err(|error| {
                Code::Invalid.because(format!(
                    "The pattern {} is malformed: {}.",
                    text::line(pattern, 60),
                    error.kind()
                ))
            })?);
        }
    }
    set.build().map_err(|error| Code::Limit.because(format!("The patterns can't be used: {}.", error.kind())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_hold_at_any_depth_in_any_case_and_below() {
        let patterns = Patterns::new(&Rules::default()).unwrap();
        for (host, hidden, protected) in [
            ("/p/.env", true, false),
            ("/p/a/.ENV.local", true, false),
            ("/p/.ssh/known_hosts", true, false),
            ("/p/new\nline/.\u{17f}sh/config", true, false),
            ("/p/server.pem", true, false),
            ("/p/my.env", false, false),
            ("/p/.Git/Hooks/pre-commit", false, true),
            ("/p/.git/config", false, true),
            ("/p/.git", false, true),
            ("/p/.git/HEAD", false, false),
            ("/p/hooks/pre-commit", false, false),
            ("/p/.zshrc", false, true),
        ] {
            assert_eq!((patterns.hides(host), patterns.protects(host, false)), (hidden, protected), "{host}");
        }
        assert!(!patterns.protects("/p/.git", true));
    }
}
