//! Secrets reach their one host, and nothing and nobody else.

use std::process::Stdio;

use reqwest::Method;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::harness::*;

const SECRET: &str = "s3cr/t+VALUE=9f86d081";
/// What all its spellings have in common, and the base64 of `me:` and it.
const SIGNS: [&str; 2] = ["9f86d081", "bWU6czNjci90K1ZBTFVFPTlmODZkMDgx"];

fn manifest(site: &Site, other: &Site, place: &str) -> String {
    format!("hosts = ['{0}', '{1}']\n[secrets.key]\nhost = '{0}'\n{place}", site.host, other.host)
}

fn assert_is_nowhere(calzone: &Calzone, told: &[String]) {
    let files = tree(&calzone.home())
        .into_iter()
        .map(|file| String::from_utf8_lossy(&std::fs::read(calzone.home().join(file)).unwrap()).into_owned());
    for text in files.chain(told.iter().cloned()) {
        assert!(SIGNS.iter().all(|sign| !text.contains(sign)), "the secret is in: {text:.2000}");
    }
}

#[tokio::test]
async fn the_host_adds_a_secret_for_its_one_host_and_masks_its_echo() {
    let (calzone, site, other) =
        (Calzone::start_with(&[("RATES_KEY", SECRET)]).await, Site::start().await, Site::start().await);
    site.serve("/away", 302, &[("location", &other.url("/there"))], "");
    site.serve("/packed", 200, &[("content-encoding", "gzip")], "");
    let mut told = Vec::new();
    for (place, pointer, sent) in [
        ("header = 'Authorization'\nprefix = 'Bearer '", "/headers/authorization", format!("Bearer {SECRET}")),
        ("basic = 'me'", "/headers/authorization", format!("Basic {}", SIGNS[1])),
        ("query = 'key'", "/target", "/echo?a=1&key=s3cr%2Ft%2BVALUE%3D9f86d081".into()),
    ] {
        calzone
            .install_with("probe", &manifest(&site, &other, place), json!({ "hosts": [site.host, other.host] }))
            .await;
        assert_has(
            calzone.run(&["secret", "set", "probe", "key", "--env", "RATES_KEY"]).await,
            "read from RATES_KEY in the server's environment",
        );
        let echo = json!({ "request": ["GET", site.url("/echo?key=mine&a=1"), [["authorization", "mine"], ["range", "bytes=0-9"]], ""] });
        let steps = json!([getting(&site.url("/away")), getting(&site.url("/packed")), "environment", echo]);
        let id = calzone.ask([call("probe__blind", json!({ "steps": steps }))]).await;
        let outcomes = calzone.outcomes(&id).await;

        assert_eq!(site.requests().pop().unwrap().pointer(pointer), Some(&json!(sent)));
        assert!(site.requests().pop().unwrap()["headers"]["range"].is_null());
        assert_has(&outcomes[1]["error"], "ContentCoding");
        assert_has(&outcomes[3]["ok"]["body"], "********");
        told.extend(
            [json!(calzone.entries(&id).await), calzone.get("/api/secrets").await, calzone.plugin("probe").await]
                .map(|it| it.to_string()),
        );
        calzone.run(&["plugin", "remove", "probe"]).await;
    }
    assert_eq!(other.requests().len(), 3);
    told.extend([json!(other.requests()).to_string(), json!(calzone.model.requests()).to_string()]);
    assert_is_nowhere(&calzone, &told);
}

#[tokio::test]
async fn without_a_store_a_value_goes_to_a_private_file_and_a_named_file_is_hidden_from_every_grant() {
    let calzone = Calzone::start_with(&[("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent")]).await;
    let (site, docs) = (Site::start().await, calzone.grant("docs", "write").await);
    calzone.install("probe", json!({ "hosts": [site.host], "folders": { "docs": "write" } })).await;
    let spec = json!({ "host": site.host, "header": "x-key" });
    if cfg!(target_os = "linux") {
        let route = "/api/plugins/probe/secrets/key";
        let set = calzone.put(route, json!({ "value": SECRET, "spec": spec })).await;
        assert_eq!(set["source"]["type"], "data_folder");
        let [file] = tree(&calzone.home().join("secrets")).try_into().unwrap();
        let mode = std::os::unix::fs::MetadataExt::mode(&calzone.home().join("secrets").join(file).metadata().unwrap());
        assert_eq!(mode & 0o077, 0);
        calzone.expect(Method::DELETE, route, json!({})).await;
        assert_is_nowhere(&calzone, &[set.to_string()]);
    }
    let unset =
        calzone.refusal(Method::PUT, "/api/plugins/probe/secrets/key", json!({ "env": "ABSENT", "spec": spec })).await;
    assert_has(unset, "the server's environment has no ABSENT");
    assert_eq!(calzone.get("/api/secrets").await["secrets"], json!([]));

    write(docs.join("in/rates.txt"), format!("\u{feff}{SECRET}\r\n"));
    let said = calzone
        .run(&[
            "secret",
            "set",
            "probe",
            "key",
            "--file",
            "docs/in/rates.txt",
            "--host",
            &site.host,
            "--header",
            "x-key",
        ])
        .await;
    assert_has(said, "in plain text");
    calzone
        .is_refused(
            "write",
            json!([{ "read": "/local/docs/in/rates.txt" }, { "rename": ["/local/docs/in", "/local/docs/out"] }]),
        )
        .await;
    calzone.succeeds("blind", json!([getting(&site.url("/"))])).await;
    calzone.run(&["secret", "remove", "probe", "key"]).await;
    calzone.succeeds("read", json!([getting(&site.url("/")), { "read": "/local/docs/in/rates.txt" }])).await;
    assert_eq!(
        site.requests().iter().map(|it| it["headers"]["x-key"].clone()).collect::<Vec<_>>(),
        [json!(SECRET), Value::Null]
    );
}

#[tokio::test]
async fn a_secret_is_neither_borrowed_nor_moved_by_an_update_nor_inherited() {
    let (calzone, site, other) =
        (Calzone::start_with(&[("RATES_KEY", SECRET)]).await, Site::start().await, Site::start().await);
    let hosts = json!({ "hosts": [site.host, other.host] });
    calzone.install_with("rates", &manifest(&site, &other, "header = 'x-key'"), hosts.clone()).await;
    calzone.run(&["secret", "set", "rates", "key", "--env", "RATES_KEY"]).await;
    let visit = |site: &Site| json!({ "steps": [getting(&site.url("/"))] });
    let was_sent = |site: &Site| site.requests().pop().unwrap()["headers"]["x-key"] == SECRET;

    calzone.install("probe", json!({ "hosts": [site.host], "tools": ["rates__blind"] })).await;
    let steps = json!({ "steps": [calling("rates__blind", visit(&site))] });
    let id = calzone.skill("probe", steps.clone()).await;
    calzone.reply(&id).await;
    assert!(!was_sent(&site));
    assert_eq!(calzone.denials(&id).await, ["probe: use the secret rates/key (grant)"]);
    calzone.grant_denials(&id).await;
    calzone.reply(&calzone.skill("probe", steps).await).await;
    assert!(was_sent(&site));

    calzone.project("rates", &manifest(&other, &site, "header = 'x-key'"));
    assert_has(
        calzone.run(&["plugin", "update", "rates", "--accept"]).await,
        &format!("to use the secret key at {}", other.host),
    );
    let id = calzone.ask([call("rates__blind", visit(&other))]).await;
    calzone.reply(&id).await;
    assert!(!was_sent(&other));
    assert_eq!(calzone.denials(&id).await, ["rates: use the secret key (set_secret)"]);

    calzone.run(&["plugin", "remove", "rates"]).await;
    calzone.install_with("rates", &manifest(&site, &other, "header = 'x-key'"), hosts).await;
    calzone.call("rates__blind", visit(&site)).await.unwrap();
    assert!(!was_sent(&site));
}

#[tokio::test]
#[ignore = "needs dbus-daemon, gnome-keyring-daemon and secret-tool"]
async fn a_secret_lives_in_the_systems_store_and_leaves_it_with_its_plugin() {
    let (mut calzone, site) = (Calzone::unstarted(&[]).await, Site::start().await);
    let (root, bus) = (calzone.root.clone(), format!("unix:path={}/bus", calzone.root.display()));
    let on_bus = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .env("DBUS_SESSION_BUS_ADDRESS", &bus)
            .env("HOME", &root)
            .env("XDG_RUNTIME_DIR", &root)
            .env_remove("XDG_DATA_HOME");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap()
    };
    // With no services to start by itself, the bus leaves no process behind.
    let config = format!(
        "<busconfig><listen>{bus}</listen><policy context='default'><allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    );
    write(root.join("bus.conf"), config);
    let mut daemon =
        on_bus("dbus-daemon", &["--print-address", "--config-file", root.join("bus.conf").to_str().unwrap()]);
    BufReader::new(daemon.stdout.as_mut().unwrap()).lines().next_line().await.unwrap();
    let mut keyring = on_bus("gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"]);
    keyring.stdin.take().unwrap().write_all(b"password").await.unwrap();
    let stored = async || {
        let output = on_bus("secret-tool", &["search", "service", "calzone"]).wait_with_output().await.unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    };
    eventually("the store", &stored).await;

    calzone.variables.push(("DBUS_SESSION_BUS_ADDRESS", bus.clone()));
    calzone.serve().await;
    calzone.install_with("probe", &manifest(&site, &site, "header = 'x-key'"), json!({ "hosts": [site.host] })).await;
    let mut set = calzone
        .command(&["secret", "set", "probe", "key"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    set.stdin.take().unwrap().write_all(format!("{SECRET}\n").as_bytes()).await.unwrap();
    assert_has(String::from_utf8_lossy(&set.wait_with_output().await.unwrap().stdout), "in the system's secret store");
    assert_has(stored().await.unwrap(), SECRET);

    calzone.crash_and_restart().await;
    let outcomes = calzone.succeeds("blind", json!([getting(&site.url("/"))])).await;
    assert_eq!(site.requests()[0]["headers"]["x-key"], SECRET);
    assert_is_nowhere(&calzone, &[json!(outcomes).to_string(), calzone.run(&["secret", "list", "--json"]).await]);
    let mut server = probe_server("2025-11-25");
    server["env"] = json!({ "API_KEY": "its-key" });
    assert_eq!(
        calzone.post("/api/mcp-servers", json!({ "config": { "native": server } })).await["warning"],
        Value::Null
    );
    assert_has(calzone.call("native__env", json!({})).await.unwrap(), "its-key");
    assert!(!calzone.home().join("secrets").exists());
    assert!(
        calzone.call("native__dial", json!({ "path": root.join("bus") })).await.is_err(),
        "the store is out of its reach"
    );
    calzone.run(&["mcp", "remove", "native"]).await;

    calzone.run(&["plugin", "remove", "probe"]).await;
    assert_eq!(stored().await.unwrap(), "");
}

#[tokio::test]
async fn a_secret_that_is_refused_leaves_the_old_one() {
    let calzone = Calzone::start_with(&[("RATES_KEY", "the old value")]).await;
    calzone.install("probe", json!({})).await;
    let (route, spec) = ("/api/plugins/probe/secrets/key", |host: &str| json!({ "host": host, "header": "x-key" }));
    calzone.put(route, json!({ "env": "RATES_KEY", "spec": spec("old.example.com") })).await;
    let before = calzone.get("/api/secrets").await;

    let moved = spec("new.example.com");
    for (new, why) in [
        (json!({ "value": "two\nlines", "spec": moved }), "one line"),
        (json!({ "value": "the new value", "env": "RATES_KEY", "spec": moved }), "just one of"),
    ] {
        assert_has(calzone.refusal(Method::PUT, route, new).await, why);
        assert_eq!(calzone.get("/api/secrets").await, before);
    }
}
