//! Decides whether two entries are the same server, so that an edited entry may keep the access that it was given.

use calzone_core::{Launch, Transport};

use super::ServerEntry;

/// Programs that run another program. A command matches if its name starts with one of these.
const RUNNERS: [&str; 14] =
    ["npx", "npm", "pnpm", "yarn", "bun", "deno", "node", "uv", "pipx", "python", "java", "sh", "bash", "env"];
const VERBS: [&str; 5] = ["run", "exec", "dlx", "tool", "x"];
/// The options that take no value. Any other option is assumed to take one.
const FLAGS: [&str; 13] =
    ["-y", "--yes", "-i", "-it", "--interactive", "--rm", "--init", "-q", "--quiet", "-u", "-A", "--frozen", "--"];
/// The options whose value is the program, or where it is.
const NAMING: [&str; 7] = ["--from", "--package", "--directory", "--project", "-m", "-jar", "-c"];
const SCRIPTS: [&str; 8] = [".js", ".mjs", ".cjs", ".ts", ".mts", ".py", ".rb", ".sh"];

impl ServerEntry {
    /// Returns what the entry runs and the addresses it names, without versions, options and folders that may change.
    pub fn identity(&self) -> String {
        let without_query = |url: &str| url.split('?').take(1).collect::<String>();
        match &self.transport {
            Ok(Transport::Stdio(launch)) => {
                let addresses =
                    launch.args.iter().filter(|it| it.contains("://")).map(|it| match it.starts_with("git+") {
                        true => unversioned(it, '@'),
                        false => without_query(it),
                    });
                // The program may be only a runner, as in `npx tsx server.ts`.
                let script = launch.args.iter().find(|it| SCRIPTS.iter().any(|end| it.ends_with(end)));
                let places = script.into_iter().chain(&launch.cwd).cloned();
                let words = [launch.command.clone()].into_iter().chain(program(launch)).chain(places).chain(addresses);
                words.collect::<Vec<_>>().join(" ")
            }
            Ok(Transport::Remote(remote)) => without_query(&remote.url),
            Err(_) => String::new(),
        }
    }
}

fn unversioned(word: &str, mark: char) -> String {
    let mark = word.rfind(mark).filter(|at| *at > 0 && !word[*at..].contains(['/', ' ']));
    word[..mark.or(word.find("==").filter(|_| !word.contains(' '))).unwrap_or(word.len())].to_owned()
}

fn program(launch: &Launch) -> Vec<String> {
    let name = launch.name();
    let is_container = launch.is_container();
    let mut words = launch.args.iter().map(|it| &**it);
    let mut found = Vec::new();
    let unversioned = |word: &str| unversioned(word, if is_container { ':' } else { '@' });
    while let Some(word) = words.next() {
        match word.split_once('=').filter(|_| word.starts_with('-')) {
            _ if !is_container && !RUNNERS.iter().any(|it| name.starts_with(it)) => return found,
            _ if VERBS.contains(&word) || FLAGS.contains(&word) => {}
            Some((option, value)) => found.extend(NAMING.contains(&option).then(|| unversioned(value))),
            None if NAMING.contains(&word) && !is_container => {
                found.extend(words.next().map(unversioned));
                if !word.starts_with("--") {
                    return found;
                }
            }
            None if word == "-p" && name == "npx" => found.extend(words.next().map(unversioned)),
            // The next word may be the program itself, if this option takes no value after all.
            None if word.starts_with('-') => {
                found.extend(words.next().filter(|it| it.contains('/') && !is_container).map(unversioned))
            }
            None => return [found, vec![unversioned(word)]].concat(),
        }
    }
    launch.args.clone()
}
