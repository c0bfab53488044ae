//! Which paths the patterns hide or protect.

use calzone_core::Rules;
use calzone_sandbox::files::Patterns;

fn found(patterns: &Patterns, host: &str) -> &'static str {
    match [&patterns.hidden, &patterns.protected].map(|set| set.rule_for(host).is_some()) {
        [true, _] => "hidden",
        [false, true] => "protected",
        [false, false] => "open",
    }
}

#[test]
fn the_defaults_hold_at_any_depth_in_any_case_and_below() {
    let patterns = Patterns::new(&Rules::default()).unwrap();
    for (expected, paths) in [
        ("hidden", ".env a/.ENV.local prod.env .ssh/known_hosts .ssh/id_rsa.pub .ssh/.env.example server.pem"),
        ("hidden", "new\nline/.\u{17f}sh/config .npmrc .pgpass .kube/config .docker/config.json .zsh_history"),
        ("hidden", ".config/gh/hosts.yml .git/config .git/modules/a/b/config calzone-2027-01-04-030000.tar.gz"),
        ("protected", ".Git/Hooks/pre-commit .git bare.git/hooks/post-receive .zshrc .config/autostart/a.desktop"),
        (
            "protected",
            ".config/systemd/user/a.service .vscode/tasks.json .claude/settings.local.json .cursor/hooks.json",
        ),
        ("open", ".env.example .env.local.example id_rsa.pub .gitignore hooks/pre-commit .config environment.md"),
        ("open", "hosts.yml config.json settings.json .claude/notes.md calzone-0.1.0-linux.tar.gz"),
    ] {
        for path in paths.split(' ') {
            assert_eq!(found(&patterns, &format!("/p/{path}")), expected, "{path}");
        }
    }
}

#[test]
fn a_later_pattern_overrides_an_exception() {
    let mut rules = Rules::default();
    rules.hidden.extend(["*.example".into(), "!ca.pem".into()]);
    let patterns = Patterns::new(&rules).unwrap();
    assert_eq!(["/p/.env.example", "/p/ca.pem"].map(|it| found(&patterns, it)), ["hidden", "open"]);
}

#[test]
fn a_presentation_is_no_key_and_a_links_target_is_covered() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().canonicalize().unwrap();
    let files = [
        ("server.key", "-----BEGIN PRIVATE KEY-----", "hidden"),
        ("ssl.key/site", "-----BEGIN PRIVATE KEY-----", "hidden"),
        ("Talk.key", "PK\x03\x04", "open"),
        ("Old talk.key/Index.zip", "PK\x03\x04", "open"),
        ("dotfiles/rc", "", "protected"),
        ("dotfiles/logins", "", "hidden"),
        ("dotfiles/README.md", "", "open"),
    ];
    for (name, contents, _) in files {
        std::fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
        std::fs::write(home.join(name), contents).unwrap();
    }
    std::os::unix::fs::symlink("dotfiles/rc", home.join(".bashrc")).unwrap();
    std::os::unix::fs::symlink("dotfiles/logins", home.join(".netrc")).unwrap();
    let mut patterns = Patterns::new(&Rules::default()).unwrap();
    patterns.follow_links_in(&home);
    for (name, _, expected) in files {
        assert_eq!(found(&patterns, home.join(name).to_str().unwrap()), expected, "{name}");
    }
}
