//! Failed sign-ins, the log, metrics, the doctor and the service's file.

use reqwest::Method;

use crate::harness::*;

#[tokio::test]
async fn a_guesser_is_held_up_and_nobody_else() {
    let calzone = Calzone::start_with(&[("CALZONE_PUBLIC_URL", "https://inbox.example.org")]).await;
    let token = read(calzone.home().join("token"));
    let proxied = |method, route: &str, from: &str| {
        let request = calzone.http.request(method, format!("{}{route}", calzone.url));
        request.header("host", "inbox.example.org").header("x-forwarded-for", from)
    };
    let by_token = async |from: &str, token: &str| {
        proxied(Method::GET, "/api/inbox", from).bearer_auth(token).send().await.unwrap()
    };
    let by_link = async |from: &str, code: &str| {
        proxied(Method::POST, "/session", from).json(&json!({ "code": code })).send().await.unwrap()
    };
    for guess in 0..5 {
        assert_eq!(by_token(&format!("198.51.100.{guess}, 192.0.2.1"), &format!("token-{guess}")).await.status(), 401);
        assert_eq!(by_link("192.0.2.1", &format!("code-{guess}")).await.status(), 401);
    }
    let link = text(&calzone.post("/api/links", json!({})).await["url"]);
    let code = link.rsplit('#').next().unwrap();
    for refused in [by_token("192.0.2.1", &token).await, by_link("192.0.2.1", code).await] {
        assert_eq!(refused.status(), 429);
        assert!(refused.headers()["retry-after"].to_str().unwrap().parse::<u8>().unwrap() <= 61);
    }
    assert_eq!(by_token("192.0.2.2", &token).await.status(), 200);
    assert_eq!(by_link("192.0.2.2", code).await.status(), 200);

    for guess in 0..11 {
        calzone.http.get(format!("{}/api/inbox", calzone.url)).bearer_auth(guess).send().await.unwrap();
    }
    assert_has(calzone.run(&["logs", "--level", "warn"]).await, "A sign-in failed. from=192.0.2.1");
}

#[tokio::test]
async fn the_log_and_the_metrics_tell_what_happened_and_nothing_that_was_said() {
    let mut calzone = Calzone::unstarted(&[]).await;
    for day in 1..=20 {
        write(calzone.home().join(format!("logs/calzone.2020-01-{day:02}.jsonl")), "{\"timestamp\":\"2020-01-0");
    }
    calzone.serve().await;
    let (hook, secret) = calzone.webhook(json!({ "name": "PRIVATE name" })).await;
    let refused = Turn::Status(400, None, json!({ "error": { "message": "PRIVATE echo of key-of-the-test" } }));
    let asking = calls([
        ("read_file", json!({ "file_path": "/local/PRIVATE" })),
        ("ask_user", json!({ "question": "PRIVATE?" })),
    ]);
    calzone.model.script([Turn::Counted(700, Box::new(asking)), refused]);
    calzone.deliver(&hook, &[("x-trigger-secret", "PRIVATE guess")], "").await;
    let id =
        text(&calzone.deliver(&hook, &[("x-trigger-secret", &secret)], r#""PRIVATE prompt""#).await.1["thread_id"]);
    calzone.respond(&calzone.approval(&id).await, "PRIVATE answer").await;
    calzone.until(&id, "failed").await;

    assert_eq!(calzone.http.get(format!("{}/metrics", calzone.url)).send().await.unwrap().status(), 401);
    let metrics = calzone.request(Method::GET, "/metrics").send().await.unwrap().text().await.unwrap();
    for line in [
        r#"calzone_runs_total{status="failed"} 1"#,
        r#"calzone_tokens_total{kind="input"} 700"#,
        r#"calzone_occurrences_total{cause="webhook"} 1"#,
        r#"calzone_refused_deliveries_total{code="unauthorized"} 1"#,
        r#"calzone_threads{status="failed"} 1"#,
        r#"calzone_threads{status="waiting"} 0"#,
        "calzone_steps_total 1",
        "calzone_paused 0",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }

    calzone.crash_and_restart().await;
    let lines = calzone.get(&format!("/api/logs?q={id}")).await["lines"].as_array().unwrap().clone();
    assert_eq!((&lines[0]["level"], &lines[0]["fields"]["thread"]), (&json!("warn"), &json!(id)));
    assert_eq!(lines.last().unwrap()["message"], "An automation started a thread.");
    assert!(calzone.get("/api/logs?level=error").await["lines"].as_array().unwrap().is_empty());
    let files = tree(&calzone.home().join("logs"));
    assert!((2..=14).contains(&files.len()), "{files:?}");
    let all: String = files.iter().map(|name| read(calzone.home().join("logs").join(name))).chain([metrics]).collect();
    assert_has(&all, "A webhook refused a delivery.");
    for private in ["PRIVATE", "key-of-the-test", &secret, &read(calzone.home().join("token"))] {
        assert!(!all.contains(private), "{private}");
    }
}

#[tokio::test]
async fn the_doctor_names_each_fault_with_its_remedy() {
    let (mut calzone, site) = (
        Calzone::start_with(&[("CALZONE_MODEL", "ollama:handy"), ("OPENAI_API_KEY", ""), ("OPENAI_BASE_URL", "")])
            .await,
        Site::start().await,
    );
    let (code, healthy, _) = calzone.cli(&["doctor"]).await;
    assert_eq!(code, 0, "{healthy}");
    ["ok       Data folder", "ok       Database", "Secret store", "Confinement", "ok       Ollama"]
        .iter()
        .for_each(|it| assert_has(&healthy, it));

    site.serve("/v1/models", 401, &[], json!({ "error": { "message": "Incorrect API key" } }).to_string());
    calzone
        .put("/api/providers/openai", json!({ "fields": { "base_url": site.url("/v1"), "api_key": "wrong-key" } }))
        .await;
    write(calzone.home().join(".mcp.json"), json!({ "gone": { "command": "no-such-program" } }).to_string());
    std::fs::remove_dir(calzone.grant("unplugged", "read").await).unwrap();
    let (code, told, _) = calzone.cli(&["doctor"]).await;
    assert_eq!(code, 1);
    [
        "problem  Grant unplugged",
        "problem  OpenAI",
        "calzone provider set openai",
        "problem  MCP server gone",
        "Install it",
    ]
    .iter()
    .for_each(|it| assert_has(&told, it));
    assert!(!told.contains("wrong-key"));

    assert!(calzone.terminate().await);
    write(calzone.home().join("calzone.sqlite"), "not a database".repeat(100));
    let (code, told, _) = calzone.cli(&["doctor"]).await;
    assert_eq!(code, 1);
    assert_has(told, "calzone restore");
    assert_has(calzone.run(&["logs", "server stops"]).await, "The server stops.");
}

#[tokio::test]
async fn a_services_file_has_the_path_and_no_secret_and_says_which_it_lacks() {
    let path = r#"/opt/100% "odd" $HOME\bin & <more>:/usr/bin:/bin"#;
    let variables = [
        ("PATH", path),
        ("MAIL_TOKEN", "hidden-1"),
        ("HTTPS_PROXY", "http://me:hidden-2@127.0.0.1:9"),
        ("UNRELATED_KEY", "hidden-3"),
    ];
    let calzone = Calzone::start_with(&variables).await;
    write(
        calzone.home().join(".mcp.json"),
        json!({ "mail": { "command": "true", "env": { "TOKEN": "${MAIL_TOKEN}" } } }).to_string(),
    );
    let print = async |manager: &str| {
        let (code, file, remarks) = calzone.cli(&["service", "install", "--print", manager]).await;
        assert_eq!(code, 0, "{remarks}");
        ["OPENAI_API_KEY, for OpenAI", "MAIL_TOKEN, for the MCP server mail", "HTTPS_PROXY, since"]
            .iter()
            .for_each(|it| assert_has(&remarks, it));
        assert!(
            !["hidden-", "key-of-the-test", "UNRELATED"].iter().any(|it| file.contains(it) || remarks.contains(it))
        );
        file
    };
    let unit = print("systemd").await;
    assert_has(&unit, r#"Environment="PATH=/opt/100%% \"odd\" $HOME\\bin & <more>:/usr/bin:/bin""#);
    assert_has(&unit, r#""serve" "--no-open" "--host=127.0.0.1" "--port=7425""#);
    let agent: Value = plist::from_bytes(print("launchd").await.as_bytes()).unwrap();
    assert_eq!(agent["EnvironmentVariables"]["PATH"], path);
    assert_eq!(agent["EnvironmentVariables"]["CALZONE_MODEL"], "openai:scripted");
    assert_has(calzone.cli(&["service", "install", "--host", "0.0.0.0"]).await.2, "--allow-origin");
    calzone.get("/api/inbox").await;
}

#[tokio::test]
async fn a_service_keeps_the_addresses_of_bedrock() {
    let mut calzone = Calzone::start().await;
    let names = ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_BEDROCK", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"];
    let address = calzone.model.url.clone();
    calzone.variables.extend(names.map(|name| (name, address.clone())));
    let unit = calzone.run(&["service", "install", "--print", "systemd"]).await;
    for name in names {
        assert_has(&unit, &format!("{name}={address}"));
    }
}
