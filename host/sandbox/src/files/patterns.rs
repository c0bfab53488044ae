//! What is hidden, and what is never writable, inside every grant.

use calzone_core::text::folded;
use calzone_core::{Code, Result, Rules, lies_within, limits, text};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

#[derive(Default)]
pub struct Patterns {
    pub hidden: Guard,
    pub protected: Guard,
}

#[derive(Default)]
pub struct Guard {
    /// Two globs for each pattern: itself, and all below it.
    globs: GlobSet,
    patterns: Vec<String>,
    /// Host paths that it covers whatever the patterns say.
    pub paths: Vec<String>,
}

impl Patterns {
    pub fn new(rules: &Rules) -> Result<Self> {
        Ok(Self { hidden: Guard::new(&rules.hidden)?, protected: Guard::new(&rules.protected)? })
    }
}

impl Guard {
    fn new(patterns: &[String]) -> Result<Self> {
        if patterns.len() > limits::PATTERNS {
            return Err(Code::Limit.because(format!("There are more than the limit of {} patterns.", limits::PATTERNS)));
        }
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let invalid =
                |why: &str| Code::Invalid.because(format!("The pattern {:?} {why}.", text::clip(pattern, 60)));
            let bare = pattern.trim().trim_start_matches("~/").trim_start_matches("./").trim_matches('/');
            if pattern.trim().starts_with("/local/") {
                return Err(invalid("would match nothing, since patterns go by the paths on your computer")
                    .hint("Give its name, or its real path."));
            } else if bare.is_empty() || bare.starts_with('!') || bare.chars().count() > limits::PATTERN_CHARS {
                let form = format!(
                    "Write a name or a path such as *.pem or .git/hooks, of up to {} characters.",
                    limits::PATTERN_CHARS
                );
                return Err(invalid("is empty, too long or an exception").hint(form));
            }
            for ending in ["", "/**"] {
                let glob = GlobBuilder::new(&format!("**/{}{ending}", folded(bare))).literal_separator(true).build();
                globs.add(glob.map_err(|error| invalid(&format!("is malformed: {}", error.kind())))?);
            }
        }
        let globs = globs
            .build()
            .map_err(|error| Code::Limit.because(format!("The patterns can't be used: {}.", error.kind())))?;
        Ok(Self { globs, patterns: patterns.to_vec(), paths: Vec::new() })
    }

    /// The rule that covers a host path, as a refusal names it.
    pub fn rule_for(&self, host: &str) -> Option<String> {
        let by_pattern =
            self.globs.matches(folded(host)).first().map(|glob| format!("the pattern {}", self.patterns[glob / 2]));
        by_pattern.or_else(|| {
            self.paths
                .iter()
                .any(|path| lies_within(host, path))
                .then(|| "the set-up of a plugin, skill or server".to_owned())
        })
    }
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
            ("/p/.git", false, true),
            ("/p/bare.git/hooks/post-receive", false, true),
            ("/p/.gitignore", false, false),
            ("/p/hooks/pre-commit", false, false),
            ("/p/.config", false, false),
            ("/p/.zshrc", false, true),
        ] {
            let found = [&patterns.hidden, &patterns.protected].map(|guard| guard.rule_for(host).is_some());
            assert_eq!(found, [hidden, protected], "{host}");
        }
    }
}
