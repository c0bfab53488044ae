//! Summaries, large results, plans, and what the host tells the model.

use crate::harness::*;

fn counted(tokens: u64, turn: Turn) -> Turn {
    Turn::Counted(tokens, Box::new(turn))
}

/// Its model takes 16,000 tokens and refuses more.
async fn with_a_small_window() -> (Calzone, Service) {
    let model = Service::scripted(16_000).await;
    let calzone = Calzone::start_with(&[("OPENAI_BASE_URL", &format!("{}/v1", model.url))]).await;
    calzone.set(json!({ "run_budget": {} })).await;
    write(calzone.grant("notes", "read").await.join("fact.md"), "FACT marmalade");
    (calzone, model)
}

/// It reads the fact at its fifth step, and at its last, looks for that in its history.
fn script(steps: u32) -> String {
    let look = |repeat: u32| json!({ "calls": [["ls", { "path": "/local" }]], "pad": 300, "repeat": repeat });
    let read = json!({ "calls": [["read_file", { "file_path": "/local/notes/fact.md" }]] });
    let recall = json!({ "calls": [["grep", { "pattern": "armalade", "path": "/history", "output_mode": "files_with_matches" }]] });
    format!("Count every tin twice.\nSCRIPT {}\n", json!([look(4), read, look(steps - 6), recall]))
}

#[tokio::test]
async fn two_thousand_steps_fit_a_small_window_with_the_first_instruction_and_an_early_fact() {
    let (mut calzone, model) = with_a_small_window().await;
    calzone.put("/api/prices", json!({ "model": "openai:scripted", "window": 16_000 })).await;
    let id = calzone.begin(json!({ "prompt": script(2000) })).await;
    eventually("half of it", async || {
        (calzone.thread(&id).await["spent"]["steps"].as_u64() > Some(1000)).then_some(())
    })
    .await;
    calzone.kill().await;
    std::fs::remove_dir_all(calzone.home().join(format!("scratch/{id}"))).unwrap();
    calzone.serve().await;
    let thread = calzone.until(&id, "done").await;
    assert_eq!((&thread["reply"], &thread["spent"]["steps"]), (&json!("RESULT /history/0001.md"), &json!(2001)));
    assert_eq!(thread["context"]["window"], 16_000);

    let (stats, last) = (model.get("/stats").await, model.get("/last").await.to_string());
    assert!(last.contains("Count every tin twice.") && last.contains("FACT marmalade"));
    assert_eq!(stats["refused"], 0);
    // The kill may cut off an answer, which is then asked for again.
    assert!(
        stats["repeated"].as_u64().unwrap() <= 1 && (10..100).contains(&stats["summaries"].as_u64().unwrap()),
        "{}",
        stats["summaries"]
    );
    assert_eq!(calzone.entries_of(&id, "result").await.len(), 2000);
}

#[tokio::test]
async fn a_specialist_learns_its_window_from_the_providers_refusal() {
    let (calzone, model) = with_a_small_window().await;
    calzone.write_skill("clerk", "");
    let id = calzone.skill("clerk", json!({ "description": script(400) })).await;
    assert_eq!(calzone.reply(&id).await, "RESULT /history/task-1/0001.md");
    let (stats, last) = (model.get("/stats").await, model.get("/last").await.to_string());
    assert!(last.contains("Count every tin twice.") && last.contains("FACT marmalade"));
    assert_eq!((&stats["refused"], &stats["repeated"]), (&json!(1), &json!(0)));
    assert!(calzone.entries_of(&id, "summary").await.iter().all(|it| it["call"] == 1 && it["window"] == 16_000));
}

#[tokio::test]
async fn what_is_larger_than_the_window_goes_to_files() {
    let (calzone, model) = with_a_small_window().await;
    calzone.put("/api/prices", json!({ "model": "openai:scripted", "window": 16_000 })).await;
    let big =
        |letter: &str| json!(["eval", { "code": format!("'{letter}'.repeat(90000) + '\\nthe end of {letter}'") }]);
    let turns = json!([
        { "calls": [big("a"), ["ls", { "path": "/local" }], big("b"), big("c"), big("d"), big("e")] },
        { "calls": [["read_file", { "file_path": "/results/1.txt" }]] },
        { "calls": [["grep", { "pattern": "the end of", "path": "/results" }]] },
    ]);
    let id =
        calzone.begin(json!({ "prompt": format!("SCRIPT {turns}\n{}\nthe end of it", "words ".repeat(30_000)) })).await;
    let reply = calzone.reply(&id).await;
    for found in ["/results/1.txt:2: the end of a", "/results/6.txt:2: the end of e", "the end of it"] {
        assert_has(&reply, found);
    }
    assert_has(&calzone.entries_of(&id, "result").await[6], "Read on with offset=0 and column=15800");
    assert_eq!(model.get("/stats").await["refused"], 0);
}

#[tokio::test]
async fn queued_messages_and_pages_of_chinese_fit_a_small_window() {
    let (calzone, model) = with_a_small_window().await;
    calzone.put("/api/prices", json!({ "model": "openai:scripted", "window": 16_000 })).await;
    write(calzone.root.join("notes/zh.txt"), "天地玄黄宇宙洪荒\n".repeat(9000));
    let turns = json!([{ "calls": [["ask_user", { "question": "And?" }]] }, { "calls": [["read_file", { "file_path": "/local/notes/zh.txt" }]] }]);
    let id = calzone.begin(json!({ "prompt": format!("SCRIPT {turns}") })).await;
    let question = calzone.approval(&id).await;
    for words in ["more words ", "日月盈昃", "and more ", "yet more ", "the last "] {
        calzone.tell(&id, json!({ "prompt": words.repeat(2000) })).await;
    }
    calzone.respond(&question, "Go on").await;
    let page = calzone.reply(&id).await;
    assert!(page.starts_with("RESULT 天地") && page.ends_with("Read on with offset=322.]"), "{page}");
    assert_eq!(model.get("/stats").await["refused"], 0);
}

#[tokio::test]
async fn a_summary_that_is_refused_or_empty_strands_nothing_and_what_follows_it_only_grows() {
    let calzone = Calzone::start().await;
    let refusal =
        || Turn::Status(400, None, json!({ "error": { "message": "The maximum context length is 128000 tokens" } }));
    let full = || counted(130_000, call("eval", json!({ "code": "'1,'.repeat(19000)" })));
    let plan = call("write_todos", json!({ "todos": [{ "content": "Bake", "status": "pending" }] }));
    let empty = Turn::Deltas(vec![], Some("stop"));
    let turns = [
        full(),
        refusal(),
        refusal(),
        refusal(),
        refusal(),
        say("FACT 4711"),
        full(),
        empty,
        plan,
        call("ask_user", json!({ "question": "And?" })),
    ];
    let id = calzone.ask(turns).await;
    let question = calzone.approval(&id).await;
    calzone.respond(&question, "Go on").await;
    calzone.reply(&id).await;
    let requests: Vec<_> =
        calzone.model.requests().iter().map(|it| it["messages"].as_array().unwrap().clone()).collect();
    assert!(json!(requests[5]).to_string().len() * 2 < json!(requests[1]).to_string().len());
    assert!(requests[8..].windows(2).all(|pair| pair[1].starts_with(&pair[0])));
    assert_has(calzone.model.heard("user").concat(), "FACT 4711\n(No notes could be written");

    let at = calzone.entries_of(&id, "answer").await[0]["seq"].clone();
    let fork = text(&calzone.post(&format!("/api/threads/{id}/fork"), json!({ "at": at })).await["id"]);
    calzone.model.script([call("ls", json!({ "path": "/history" }))]);
    calzone.tell(&fork, json!({ "prompt": "Look back" })).await;
    let listed = calzone.reply(&fork).await;
    assert!(listed.contains("0001.md") && !listed.contains("0002.md"), "{listed}");
}

#[tokio::test]
async fn a_request_that_stays_too_long_fails_with_the_cause() {
    let calzone = Calzone::start().await;
    let refusal =
        Turn::Status(400, None, json!({ "error": { "message": "Too long", "code": "context_length_exceeded" } }));
    let id = calzone.ask([vec![call("ls", json!({}))], vec![refusal; 20]].concat()).await;
    assert_has(&calzone.until(&id, "failed").await["error"], "no longer fits");
}

#[tokio::test]
async fn the_plan_shows_in_the_row_and_outlasts_a_summary_with_the_users_words() {
    let calzone = Calzone::start().await;
    calzone.write_skill("clerk", "");
    let plan = |todos: Value| call("write_todos", json!({ "todos": todos }));
    let todos = json!([
        { "content": "Buy flour", "status": "completed" },
        { "content": "Knead", "status": "in_progress" },
        { "content": "Bake", "status": "pending" },
    ]);
    let own = plan(json!([{ "content": "The clerk's own", "status": "pending" }]));
    let wrong = plan(json!([{ "content": "Rest", "status": "later" }]));
    let id = calzone.ask([plan(todos.clone()), wrong, task("clerk"), own, say("Did it"), say("So far")]).await;
    assert_eq!(calzone.until(&id, "done").await["todos"], todos);
    assert_eq!(
        calzone.get("/api/threads").await["threads"][0]["plan"],
        json!({ "done": 1, "total": 3, "current": "Knead" })
    );

    calzone.model.script([counted(130_000, call("ls", json!({}))), say("My notes"), say("Done")]);
    calzone.tell(&id, json!({ "prompt": "Use rye" })).await;
    assert_eq!(calzone.reply(&id).await, "Done");
    let heard = calzone.model.heard("user").concat();
    for part in ["Do the task", "Use rye", "My notes", "[>] Knead", "/history"] {
        assert_has(&heard, part);
    }
    assert_eq!(calzone.model.heard("tool"), [""; 0]);
}

#[tokio::test]
async fn instructions_and_the_date_reach_the_model_and_a_change_only_adds_to_what_was_sent() {
    let mut calzone = Calzone::start_with(&[("TZ", "Pacific/Pago_Pago")]).await;
    calzone.set(json!({ "instructions": "Answer in Welsh." })).await;
    let id = calzone.ask([call("ls", json!({})), call("ask_user", json!({ "question": "And?" }))]).await;
    let question = calzone.approval(&id).await;
    calzone.set(json!({ "instructions": "Answer in Breton." })).await;
    // It is always another day there.
    calzone.variables.push(("TZ", "Pacific/Kiritimati".into()));
    calzone.crash_and_restart().await;
    calzone.respond(&question, "Go on").await;
    calzone.reply(&id).await;

    let requests: Vec<_> =
        calzone.model.requests().iter().map(|it| it["messages"].as_array().unwrap().clone()).collect();
    assert!(requests.windows(2).all(|pair| pair[1].starts_with(&pair[0])));
    let date = |zone: &str, entry: &Value| {
        text(&entry["at"]).parse::<jiff::Timestamp>().unwrap().in_tz(zone).unwrap().date().to_string()
    };
    let answers = calzone.entries_of(&id, "answer").await;
    for (message, parts) in [
        (&requests[0][1], [&*date("Pacific/Pago_Pago", &answers[0]), "Welsh"]),
        (requests[2].last().unwrap(), [&*date("Pacific/Kiritimati", &answers[2]), "Breton"]),
    ] {
        parts.into_iter().for_each(|part| assert_has(message, part));
    }
    assert!(!requests[0][0].to_string().contains("Today") && !requests[1][2..].iter().any(|it| it["role"] == "user"));

    // The user's own skill gets them, but not below an installed plugin.
    calzone.write_skill("clerk", "");
    calzone.install("probe", json!({ "skills": ["clerk"], "model": true })).await;
    for (skill, gets_them) in [("clerk", true), ("probe", false)] {
        let steps = json!({ "steps": [calling("task", json!({ "subagent_type": "clerk" }))] });
        calzone.reply(&calzone.skill(skill, steps).await).await;
        let sent = calzone.model.requests().pop().unwrap().to_string();
        assert!(sent.contains("Today is") && sent.contains("Breton") == gets_them, "{skill}");
    }
}
