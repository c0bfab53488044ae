//! Keys, the choice of a model, the limit on requests, and outages.

use reqwest::Method;

use crate::harness::*;

fn held(turn: Turn) -> Turn {
    Turn::Held(Box::new(turn))
}

fn down(retry_after: &'static str) -> Turn {
    Turn::Status(503, Some(retry_after), json!({ "error": { "message": "Down" } }))
}

#[tokio::test]
async fn a_key_is_used_and_never_comes_back_or_follows_a_new_address() {
    let mut calzone = Calzone::start().await;
    let set = async |calzone: &Calzone, fields: Value| {
        calzone.put("/api/providers/openai", json!({ "fields": fields })).await
    };
    let sent = async |calzone: &Calzone, model: &Model| {
        calzone.reply(&calzone.ask([]).await).await;
        text(&model.requests().pop().unwrap()["authorization"])
    };
    let view = set(&calzone, json!({ "api_key": "\u{feff} first-secret\r\n" })).await;
    assert_eq!((&view["fields"][0]["source"], &view["fields"][0]["value"]), (&json!("data-folder"), &Value::Null));
    assert_eq!(sent(&calzone, &calzone.model).await, "Bearer first-secret");
    set(&calzone, json!({ "api_key": "second-secret" })).await;
    assert_eq!(sent(&calzone, &calzone.model).await, "Bearer second-secret");
    calzone.crash_and_restart().await;
    assert_eq!(sent(&calzone, &calzone.model).await, "Bearer second-secret");

    let id = calzone.ask([Turn::Status(400, None, json!({ "error": { "message": "No luck, second-secret" } }))]).await;
    let shown =
        [calzone.until(&id, "failed").await, calzone.get("/api/providers").await, calzone.get("/api/settings").await];
    assert!(!json!(shown).to_string().contains("-secret") && !json!(shown).to_string().contains("key-of-the-test"));
    for file in ["calzone.sqlite", "calzone.sqlite-wal"] {
        assert!(!String::from_utf8_lossy(&std::fs::read(calzone.home().join(file)).unwrap()).contains("-secret"));
    }

    let elsewhere = Model::start().await;
    set(&calzone, json!({ "base_url": format!("{}/v1", elsewhere.url) })).await;
    assert_eq!(sent(&calzone, &elsewhere).await, "Bearer none");
    assert_eq!(tree(&calzone.home().join("secrets")), [""; 0]);
    set(&calzone, json!({ "base_url": null })).await;
    assert_eq!(sent(&calzone, &calzone.model).await, "Bearer key-of-the-test");

    for (provider, fields, told) in [
        ("openai", json!({ "base_url": "localhost:8080" }), "starts with http://"),
        ("openai", json!({ "api_key": "sk-… copied badly" }), "only ASCII"),
        ("openai", json!({ "concurrency": "0" }), "from 1 to"),
        ("openai", json!({ "key": "x" }), "It has: api_key"),
        ("bedrock", json!({ "region": "example.org/" }), "such as us-west-2"),
        ("acme", json!({}), "There are: anthropic"),
    ] {
        assert_has(
            calzone.refusal(Method::PUT, &format!("/api/providers/{provider}"), json!({ "fields": fields })).await,
            told,
        );
    }
    let id = calzone.begin(json!({ "prompt": "Hi", "model": "gemini:any" })).await;
    assert_has(&calzone.until(&id, "failed").await["error"], "Google Gemini has no API key");
}

#[tokio::test]
async fn a_run_changes_its_model_at_its_next_step() {
    let calzone = Calzone::start().await;
    let id = calzone.ask([held(call("ls", json!({}))), call("ask_user", json!({ "question": "And?" }))]).await;
    calzone.model.has_been_asked(1).await;
    calzone.put(&format!("/api/threads/{id}/model"), json!({ "model": "openai:second" })).await;
    calzone.model.release();
    let question = calzone.approval(&id).await;
    assert_eq!(calzone.thread(&id).await["model"], "openai:second");
    calzone.set(json!({ "model": "openai:third" })).await;
    calzone.put(&format!("/api/threads/{id}/model"), json!({ "model": null })).await;
    calzone.respond(&question, "Go on").await;
    calzone.reply(&id).await;
    let asked: Vec<_> = calzone.model.requests().iter().map(|it| text(&it["model"])).collect();
    assert_eq!(asked, ["scripted", "second", "third"]);
}

#[tokio::test]
async fn a_run_does_not_wait_for_a_failing_model_that_it_has_left() {
    for wait in ["3600", "25"] {
        let calzone = Calzone::start().await;
        let id = calzone.ask([held(down(wait))]).await;
        calzone.model.has_been_asked(1).await;
        calzone.put(&format!("/api/threads/{id}/model"), json!({ "model": "openai:second" })).await;
        calzone.model.release();
        calzone.reply(&id).await;
        assert_eq!(calzone.model.requests()[1]["model"], "second");
    }
}

#[tokio::test]
async fn an_imported_address_gets_only_an_imported_key() {
    let (calzone, elsewhere) = (Calzone::start_with(&[("OPENROUTER_API_KEY", "my-own")]).await, Model::start().await);
    let variables =
        format!("OPENROUTER_BASE_URL={0}\nANTHROPIC_BASE_URL={0}\nANTHROPIC_API_KEY=imported", elsewhere.url);
    write(calzone.root.join("bot/.env"), variables);
    calzone.run(&["import", "pizza-bot", "bot"]).await;
    let listed = calzone.run(&["provider", "list"]).await;
    let row = |id: &str| listed.lines().find(|it| it.starts_with(id)).unwrap();
    assert_has(row("anthropic"), &format!("api_key (imported), base_url={} (imported)", elsewhere.url));
    assert!(row("openrouter").ends_with("api_key (from the environment)"), "{listed}");
}

#[tokio::test]
async fn a_thread_with_many_requests_delays_another_by_one() {
    let calzone = Calzone::start_with(&[("CALZONE_MODEL_CONCURRENCY", "2")]).await;
    calzone.model.script(vec![held(say("x")); 11]);
    let steps = json!({ "steps": [calling("eval", json!({ "code": "await Promise.all([...Array(10)].map(() => tools.model({prompt: 'greedy'})))" }))] });
    calzone.install("probe", json!({ "model": true })).await;
    let greedy = calzone.skill("probe", steps).await;
    calzone.model.has_been_asked(2).await;
    let modest = calzone.begin(json!({ "prompt": "modest" })).await;
    // Nothing shows that a request has joined the queue, so the thread is given time to get there.
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    for asked in 2..11 {
        assert_eq!(calzone.model.requests().len(), asked);
        calzone.model.release();
        calzone.model.has_been_asked(asked + 1).await;
    }
    (0..2).for_each(|_| calzone.model.release());
    calzone.reply(&modest).await;
    calzone.reply(&greedy).await;
    assert_eq!(calzone.model.requests().iter().position(|it| it.to_string().contains("modest")), Some(3));
}

#[tokio::test]
async fn a_run_sleeps_through_more_than_an_hour_of_outage_and_a_restart() {
    let mut calzone = Calzone::start().await;
    let id = calzone
        .ask([vec![call("write_file", json!({ "file_path": "/a", "content": "x" }))], vec![down("0"); 29]].concat())
        .await;
    let time = |it: &Value| text(it).parse::<jiff::Timestamp>().unwrap();
    let mut slept = 0;
    for round in 1..=25 {
        let outage =
            eventually("a sleep", async || calzone.entries_of(&id, "outage").await.get(round - 1).cloned()).await;
        let thread = calzone.until(&id, "sleeping").await;
        assert_has(&thread["snippet"], "503: Down");
        assert_eq!(time(&thread["wakes_at"]).as_second(), time(&outage["until"]).as_second());
        slept += time(&outage["until"]).duration_since(time(&outage["at"])).as_secs();
        if round == 12 {
            calzone.crash_and_restart().await;
        }
        // This stands in for the clock.
        calzone.post(&format!("/api/threads/{id}/retry"), json!({})).await;
    }
    assert!(slept > 3600, "{slept}");
    assert_eq!(calzone.reply(&id).await, "Wrote /a (1 byte).");
    assert_eq!(calzone.entries_of(&id, "run_started").await.len(), 1);

    let id = calzone.ask([down("86400")]).await;
    assert_has(&calzone.until(&id, "failed").await["error"], "over 12 hours");
}

#[tokio::test]
async fn a_specialist_and_a_scripts_model_call_wake_from_an_outage_by_themselves() {
    let script = || call("eval", json!({ "code": "await tools.model({prompt: 'Hi'})" }));
    let through = async |first: Turn| {
        let calzone = Calzone::start().await;
        calzone.write_skill("clerk", "");
        let id = calzone.ask([vec![first], vec![down("0"); 5], vec![say("Back again")]].concat()).await;
        calzone.has_entry(&id, "outage").await;
        assert_eq!(calzone.reply(&id).await, "Back again");
        assert_eq!(calzone.entries_of(&id, "parked").await.len(), 1);
    };
    tokio::join!(through(task("clerk")), through(script()));
}

#[tokio::test]
async fn reasoning_that_the_provider_no_longer_accepts_is_left_out() {
    let calzone = Calzone::start().await;
    let details = json!([{ "type": "reasoning.encrypted", "data": "sealed-thought", "index": 0 }]);
    let id = calzone
        .ask([Turn::Deltas(vec![json!({ "reasoning_details": details, "content": "One" })], Some("stop"))])
        .await;
    calzone.reply(&id).await;
    calzone.model.script([
        Turn::Status(400, None, json!({ "error": { "message": "Invalid `signature` in `thinking` block" } })),
        say("Two"),
    ]);
    calzone.tell(&id, json!({ "prompt": "More" })).await;
    assert_eq!(calzone.reply(&id).await, "Two");
    let sealed: Vec<_> = calzone.model.requests().iter().map(|it| it.to_string().contains("sealed-thought")).collect();
    assert_eq!(sealed, [false, true, false]);
}

#[tokio::test]
async fn the_terminal_sets_up_providers_budgets_and_prices() {
    let calzone = Calzone::start().await;
    assert_has(calzone.cli(&["provider", "set", "openai", "api_key=in-the-open"]).await.2, "shell's history");
    assert_has(
        calzone.run(&["provider", "set", "openai", "reasoning=low"]).await,
        "api_key (from the environment), reasoning=low",
    );
    assert_eq!(calzone.run(&["provider", "test", "openai"]).await, "openai:scripted answers.\n");
    assert_eq!(calzone.model.requests()[0]["reasoning_effort"], "low");
    assert_has(calzone.run(&["provider", "models", "ollama"]).await, "ollama:handy");

    let (_, shown, remarks) =
        calzone.cli(&["settings", "--per-run", "dollars=2.5,steps=none", "--memories", "on"]).await;
    assert!(shown.contains("$2.50") && !shown.contains("500 steps"), "{shown}");
    assert_has(remarks, "openai:scripted has no price");
    calzone.run(&["price", "openai:scripted", "--input", "1", "--output", "2"]).await;
    assert_has(calzone.run(&["price", "openai:scripted", "--window", "16000"]).await, "$2 out");
    assert_eq!(calzone.get("/api/settings").await["warnings"], json!([]));
    assert_has(calzone.cli(&["settings", "--per-day", "euros=1"]).await.2, "is no budget");
    assert_has(calzone.cli(&["price", "openai:scripted", "--window", "5"]).await.2, "from 2048");
}

#[tokio::test]
async fn a_key_for_a_new_address_never_goes_to_the_old_one() {
    const ROUTE: &str = "/api/providers/openai";
    let (mut calzone, old, new) = (Calzone::start().await, Model::start().await, Model::start().await);
    let at =
        |model: &Model, key: &str| json!({ "fields": { "base_url": format!("{}/v1", model.url), "api_key": key } });
    calzone.put(ROUTE, at(&old, "for-the-old")).await;

    let broken = "CREATE TRIGGER broken BEFORE INSERT ON settings BEGIN SELECT RAISE(FAIL, 'broken'); END";
    calzone.database().execute_batch(broken).unwrap();
    assert_ne!(calzone.send(Method::PUT, ROUTE, at(&new, "for-the-new")).await.0, 200);
    calzone.database().execute_batch("DROP TRIGGER broken").unwrap();
    calzone.crash_and_restart().await;
    calzone.post(&format!("{ROUTE}/test"), json!({})).await;
    assert!(!json!(old.requests()).to_string().contains("for-the-new"));

    calzone.put(ROUTE, at(&new, "for-the-new")).await;
    calzone.reply(&calzone.ask([]).await).await;
    assert_eq!(new.requests().pop().unwrap()["authorization"], "Bearer for-the-new");
}
