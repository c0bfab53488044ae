//! `plugin new` and `plugin test`, short of a compiler.

use crate::harness::*;

#[tokio::test]
async fn a_new_project_names_no_path_of_this_checkout() {
    let calzone = Calzone::unstarted(&[]).await;
    let checkout = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().display().to_string();
    for (language, source) in [("rust", "src/lib.rs"), ("js", "plugin.js"), ("python", "plugin.py")] {
        let name = format!("my-{language}");
        assert_has(calzone.run(&["plugin", "new", &name, "--language", language]).await, source);
        let project = calzone.root.join(&name);
        assert!(
            [source, ".gitignore", "tests.toml", "sdk/wit/plugin.wit"].iter().all(|file| project.join(file).exists())
        );
        assert_has(read(project.join("calzone.toml")), &format!("id = \"{name}\""));
        for file in tree(&project) {
            let text = read(project.join(&file));
            assert!(
                !text.contains(&checkout) && !text.contains("example-plugin") && !text.contains("../plugins"),
                "{file}"
            );
        }
    }
    for (name, told) in [("my-rust", "is not empty"), ("two words", "can't be a plugin's id"), ("fetch", "bundled")] {
        assert_has(calzone.cli(&["plugin", "new", name]).await.2, told);
    }
    assert_has(calzone.cli(&["plugin", "build"]).await.2, "holds no calzone.toml");
    assert!(!calzone.home().exists());
}

const TESTS: &str = r#"
[[test]]
name = "passes with a result, a response, a decision, a file and a long sleep"
skill = "probe"
input.steps = [
    { call = ["model", { prompt = "two" }] }, { call = ["model", { prompt = "one" }] },
    { call = ["self__insist", { steps = [{ request = ["GET", "https://api.example.org/rate", [], ""] }] }] },
    { act = { sleep = 86400000 } }, { call = ["write_file", { file_path = "/local/out/a", content = "saved" }] },
]
results = [{ tool = "model", when = "one", value = 1 }, { tool = "model", when = "two", error = "No quota." }]
http = [{ url = "https://api.example.org/", body = { rate = 2 } }]
decisions = [{ decision = "edit", arguments = { file_path = "/local/out/b", content = "edited" } }]
expect.contains = '[{"error":"No quota."},{"ok":1},{"ok":[{"status":200'
expect.files = { "/local/out/a" = false, "/local/out/b" = "edited" }

[[test]]
name = "passes by failing as expected"
tool = "insist"
input.steps = [{ read = "/local/undeclared/a" }]
files."/local/undeclared/a" = "text"
expect.error = "Permission denied"

[[test]]
name = "has another result and file"
tool = "write"
input.steps = [{ write = ["/local/out/a", "this"] }]
expect = { result = [], files = { "/local/out/a" = "that", "/local/out/b" = true } }

[[test]]
name = "panics"
skill = "probe"
input.steps = [{ act = { panic = "out of cheese" } }]
expect.result = []

[[test]]
name = "lacks a decision, a result and a response"
skill = "probe"
input.steps = [
    { call = ["model", { prompt = "three" }] }, { call = ["self__blind", { steps = [{ http = "api.example.org" }] }] },
    { call = ["ask_user", { question = "Go on?" }] },
]
expect.contains = "ok"

[[test]]
name = "has a result and a decision to spare"
skill = "probe"
input.steps = []
results = [{ tool = "model", value = 1 }]
decisions = [{ decision = "approve" }]
expect.result = []

[[test]]
name = "expects nothing"
tool = "blind"
expect = {}
"#;

#[tokio::test]
async fn plugin_test_runs_the_real_component_against_a_script_and_says_what_went_wrong() {
    let calzone = Calzone::unstarted(&[]).await;
    let project = calzone.project(
        "kit",
        "model = true\nhosts = ['api.example.org']\ninterruptOn.write_file = true\nfolders.out.access = 'write'",
    );
    write(project.join("tests.toml"), TESTS);
    let (code, report, _) = calzone.cli(&["plugin", "test", "projects/kit"]).await;
    insta::with_settings!({ filters => vec![(r"acts.rs:\d+:\d+", "acts.rs:LINE")] }, { insta::assert_snapshot!(report) });
    assert_eq!((code, calzone.cli(&["plugin", "test", "projects/kit", "--only", "passes"]).await.0), (1, 0));
    assert!(calzone.model.requests().is_empty() && !calzone.home().exists());

    write(project.join("tests.toml"), TESTS.replace("expect.error", "expect.eror"));
    assert_has(calzone.cli(&["plugin", "test", "projects/kit"]).await.2, "tests.toml, line 21: unknown field `eror`");
}

#[tokio::test]
async fn each_test_of_a_plugin_starts_without_memories() {
    const TESTS: &str = r#"
[[test]]
name = "remembers"
tool = "write"
input.steps = [{ write = ["/memories/a.md", "kept"] }, { read = "/memories/a.md" }]
expect.contains = '{"ok":"kept"}'

[[test]]
name = "has forgotten"
tool = "read"
input.steps = [{ read = "/memories/a.md" }]
expect.contains = '"error"'
"#;
    let calzone = Calzone::unstarted(&[]).await;
    write(calzone.project("kit", "memories = 'write'").join("tests.toml"), TESTS);
    calzone.run(&["plugin", "test", "projects/kit"]).await;
}
