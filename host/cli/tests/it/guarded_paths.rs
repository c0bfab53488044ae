//! What is hidden or never writable inside a grant, for the built-in tools and for `std::fs` alike.

use std::os::unix::fs::symlink;

use reqwest::Method;

use crate::harness::*;

#[tokio::test]
async fn what_is_hidden_is_not_read_listed_found_or_moved_into_view() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let hidden = [".env", "app/.ENV.local", ".ssh/config", "keys/id_ed25519", "keys/server.pem"];
    hidden.iter().chain(&["plain.txt"]).for_each(|name| write(docs.join(name), "needle"));
    symlink(".env", docs.join("notes")).unwrap();
    symlink(".ssh", docs.join("folder")).unwrap();
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    let (at, before) = (|name: &str| format!("/local/docs/{name}"), tree(&docs));

    let readable: Vec<String> = hidden.iter().chain(&["notes", "folder/config"]).map(|name| at(name)).collect();
    for path in &readable {
        assert_has(calzone.call("read_file", json!({ "file_path": path })).await.unwrap_err(), "hidden");
        assert_has(calzone.call("documents__text", json!({ "path": path })).await.unwrap_err(), "denied");
        assert!(calzone.call("write_file", json!({ "file_path": path, "content": "" })).await.is_err());
        calzone.is_refused("write", json!([{ "read": path }, { "append": [path, "x"] }])).await;
    }
    for (from, to) in [(".env", "env.txt"), (".ssh", "ssh"), ("keys", "other"), ("plain.txt", ".env.new")] {
        assert!(calzone.call("move", json!({ "from": at(from), "to": at(to) })).await.is_err(), "{from}");
        calzone.is_refused("write", json!([{ "rename": [at(from), at(to)] }])).await;
    }
    assert_has(
        calzone.call("delete", json!({ "file_path": at("app") })).await.unwrap_err(),
        "the pattern .env* hides or protects something in it",
    );
    calzone.is_refused("write", json!([{ "remove_folder": at("app") }, { "list": at(".ssh") }])).await;
    assert_eq!(calzone.succeeds("read", json!([{ "list": at("keys") }])).await, [json!([])]);
    let search = async || {
        calzone
            .call("grep", json!({ "pattern": "needle", "path": "/local", "output_mode": "files_with_matches" }))
            .await
            .unwrap()
    };
    assert_eq!(search().await, at("plain.txt"));
    assert_eq!(calzone.call("glob", json!({ "pattern": "**/*", "path": at("") })).await.unwrap(), at("plain.txt"));
    assert_has(
        calzone.refusal(Method::POST, "/api/grants", json!({ "path": docs.join(".ssh"), "access": "read" })).await,
        "the pattern .ssh hides it",
    );
    assert_eq!((tree(&docs), read(docs.join(".env"))), (before, "needle".into()));

    calzone.expect(Method::PUT, "/api/rules", json!({ "hidden": ["plain.*"], "protected": [] })).await;
    calzone.succeeds("read", json!(readable.iter().map(|path| json!({ "read": path })).collect::<Vec<_>>())).await;
    assert!(!search().await.contains("plain"));
}

#[tokio::test]
async fn what_is_protected_is_read_and_never_changed_by_any_road() {
    let mut calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    for name in [
        "repo/.git/config",
        "repo/.git/hooks/pre-push",
        "repo/.git/HEAD",
        ".bashrc",
        "staged/hooks/pre-commit",
        "linked/scripts/a",
        "loose",
    ] {
        write(docs.join(name), "mine");
    }
    std::fs::create_dir(docs.join("linked/.git")).unwrap();
    symlink("../scripts", docs.join("linked/.git/hooks")).unwrap();
    symlink("repo/.git/hooks", docs.join("shortcut")).unwrap();
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    let (at, before) = (|name: &str| format!("/local/docs/{name}"), tree(&docs));

    let files = [
        "repo/.git/hooks/new",
        "fresh/.GIT/Hooks/new",
        "shortcut/new",
        "linked/.git/hooks/new",
        "staged/.git",
        "repo/.git/HEAD",
        ".bashrc",
        ".vscode/tasks.json",
    ];
    for name in files {
        assert_has(
            calzone.call("write_file", json!({ "file_path": at(name), "content": "x" })).await.unwrap_err(),
            "protect",
        );
        calzone.is_refused("write", json!([{ "write": [at(name), "x"] }, { "rename": [at("loose"), at(name)] }])).await;
    }
    for (from, to) in [("repo/.git", "repo/open"), ("repo", "other"), ("staged", ".git"), (".bashrc", "old")] {
        assert_has(calzone.call("move", json!({ "from": at(from), "to": at(to) })).await.unwrap_err(), "pattern");
        calzone.is_refused("write", json!([{ "rename": [at(from), at(to)] }])).await;
    }
    assert!(calzone.call("delete", json!({ "file_path": at("repo") })).await.is_err());
    calzone.is_refused("write", json!([{ "remove": at(".bashrc") }])).await;
    assert_eq!((tree(&docs), read(docs.join("repo/.git/config"))), (before, "mine".into()));
    calzone.succeeds("write", json!([{ "read": at(".bashrc") }, { "write": [at("repo/.gitignore"), "x"] }])).await;

    assert_has(calzone.cli(&["rules", "--hide", "[a"]).await.2, "malformed");
    assert_has(calzone.cli(&["rules", "--hide", "/local/docs/loose"]).await.2, "would match nothing");
    calzone.run(&["rules", "--unprotect", ".bashrc", "--protect", "loose"]).await;
    calzone.crash_and_restart().await;
    calzone.succeeds("write", json!([{ "write": [at(".bashrc"), "x"] }])).await;
    calzone.is_refused("write", json!([{ "write": [at("loose"), "x"] }])).await;
    assert_has(calzone.run(&["rules", "--reset"]).await, ".bashrc");
}

#[tokio::test]
async fn the_defaults_cover_credentials_and_what_starts_programs_but_not_their_look_alikes() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let keynote = zip_of_texts(&[("Index/Document.iwa", "slides")]);
    for (name, bytes, expected) in [
        (".npmrc", &b"x"[..], "hidden"),
        (".pgpass", b"x", "hidden"),
        (".kube/config", b"x", "hidden"),
        (".docker/config.json", b"x", "hidden"),
        (".config/gh/hosts.yml", b"x", "hidden"),
        ("prod.env", b"x", "hidden"),
        ("repo/.git/config", b"x", "hidden"),
        ("server.key", b"-----BEGIN PRIVATE KEY-----", "hidden"),
        (".config/autostart/a.desktop", b"x", "protected"),
        (".config/systemd/user/a.service", b"x", "protected"),
        (".claude/settings.json", b"x", "protected"),
        (".vscode/tasks.json", b"x", "protected"),
        (".env.example", b"x", "free"),
        ("Talk.key", &keynote, "free"),
    ] {
        write(docs.join(name), bytes);
        let path = format!("/local/docs/{name}");
        let found = match calzone
            .call(
                "move",
                json!({ "from": path, "to": "/local/docs/moved/".to_owned() + &name.replace(['/', '.'], "-") }),
            )
            .await
        {
            Ok(_) => "free",
            Err(refusal) if refusal.contains("hidden") => "hidden",
            Err(refusal) if refusal.contains("protects it") => "protected",
            Err(refusal) => panic!("{refusal}"),
        };
        assert_eq!(found, expected, "{name}");
    }
}

#[tokio::test]
async fn a_servers_program_is_protected_before_and_after_it_is_built() {
    let calzone = Calzone::start().await;
    let project = calzone.grant("project", "write").await;
    let server = json!({ "command": project.join("bin/server"), "disabled": true });
    calzone.post("/api/mcp-servers", json!({ "config": { "mine": server } })).await;
    let writing = |path: &str| json!({ "file_path": format!("/local/project/{path}"), "content": "changed" });
    std::fs::create_dir(project.join("bin")).unwrap();
    assert_has(calzone.call("write_file", writing("bin/server")).await.unwrap_err(), "protects it");

    write(project.join("built"), "the program");
    std::os::unix::fs::symlink(project.join("built"), project.join("bin/server")).unwrap();
    // A listing looks at the disk first.
    calzone.mcp_server("mine").await;
    assert_has(calzone.call("write_file", writing("built")).await.unwrap_err(), "protects it");
    calzone.call("write_file", writing("notes.md")).await.unwrap();
}
