//! The templates, the references and the tutorial, followed in an empty folder with each language's real toolchain.

use std::path::Path;

use crate::harness::*;

const API: &str = "api.freecurrencyapi.com";

/// The fenced block of a page whose first line ends in this name.
fn block(page: &str, file: &str) -> String {
    let page = read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page));
    let mut blocks = page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    format!(
        "{}\n",
        blocks.find(|(info, _)| info.ends_with(&format!(" {file}"))).unwrap_or_else(|| panic!("no block for {file}")).1
    )
}

/// With the environment that compilers and package managers need.
async fn tests_of_the_project(calzone: &Calzone, only: &str) -> String {
    let mut author = calzone.command(&["plugin", "test", "invoices", "--only", only]);
    author.envs(std::env::vars().filter(|(name, _)| !name.starts_with("CALZONE_") && name != "RUSTFLAGS"));
    let output =
        author.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("authors")).output().await.unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{report}");
    report
}

async fn follow(language: &str, page: &str, source: &str) {
    let (mut calzone, rates) = (Calzone::start_with(&[("RATES_KEY", "key-of-the-test")]).await, Site::start().await);
    calzone.run(&["plugin", "new", "invoices", "--language", language]).await;
    assert_has(tests_of_the_project(&calzone, "").await, "3 of 3 passed");

    // The reference's example. Rust's has a manifest and a test of its own, and the others fit the template's first.
    let project = calzone.root.join("invoices");
    if language == "rust" {
        [source, "calzone.toml", "tests.toml"].iter().for_each(|file| write(project.join(file), block("sdk.md", file)));
    } else {
        write(project.join(source), block(page, "example"));
    }
    assert_has(tests_of_the_project(&calzone, "count").await, "1 of 1 passed");

    // The one departure from the page: the API is a server of our own.
    for (page, file) in [(page, source), ("tutorial.md", "calzone.toml"), ("tutorial.md", "tests.toml")] {
        write(
            project.join(file),
            block(page, file).replace(&format!("https://{API}"), &rates.url("")).replace(API, &rates.host),
        );
    }
    assert_has(tests_of_the_project(&calzone, "").await, "3 of 3 passed");
    assert!(rates.requests().is_empty());

    let folder = calzone.root.join("Bills");
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/documents");
    for name in ["report-chromium.pdf", "report-reportlab.pdf"] {
        write(folder.join(name), std::fs::read(samples.join(name)).unwrap());
    }
    calzone.run(&["plugin", "install", "invoices", "--watch"]).await;
    calzone
        .run(&[
            "plugin",
            "allow",
            "invoices",
            "--write",
            "invoices=~/Bills",
            "--host",
            &rates.host,
            "--tool",
            "documents__text",
            "--model",
        ])
        .await;
    calzone.run(&["secret", "set", "invoices", "api_key", "--env", "RATES_KEY"]).await;
    rates.serve("/v1/latest", 302, &[("location", "/moved")], "");
    rates.serve("/moved", 200, &[], r#"{"data": {"EUR": 0.5}}"#);
    let invoice = say(r#"{"vendor": "Müller, \"Café\"", "date": "2026-03-02", "total": 25, "currency": "USD"}"#);
    calzone.model.script([invoice.clone(), invoice]);

    let id = calzone.skill("invoices", json!({})).await;
    let question = calzone.approval(&id).await;
    calzone.crash_and_restart().await;
    calzone.respond(&question, "Yes").await;
    assert_eq!(calzone.reply(&id).await, "Saved 2 invoices.");
    let row = "\"Müller, \"\"Café\"\"\",2026-03-02,12.50,EUR\n";
    assert_eq!(read(folder.join("invoices.csv")), format!("vendor,date,total,currency\n{row}{row}"));
    assert_has(&calzone.model.heard("user")[0], "Order 70");
    let first = &rates.requests()[0];
    assert_eq!(
        (&first["target"], rates.requests().len()),
        (&json!("/v1/latest?base_currency=USD&currencies=EUR&apikey=key-of-the-test"), 4)
    );
}

#[tokio::test]
#[ignore = "builds a project, and fetches its crates"]
async fn in_rust() {
    follow("rust", "tutorial.md", "src/lib.rs").await;
}

#[tokio::test]
#[ignore = "builds a project, and fetches componentize-js"]
async fn in_javascript() {
    follow("js", "javascript.md", "plugin.js").await;
}

#[tokio::test]
#[ignore = "builds a project, and fetches componentize-py"]
async fn in_python() {
    follow("python", "python.md", "plugin.py").await;
}
