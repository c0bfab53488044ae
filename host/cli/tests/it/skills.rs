//! Component skills: replay, principals and ceilings.

use crate::harness::*;

fn question() -> Value {
    calling("ask_user", json!({ "question": "Go on?" }))
}

#[tokio::test]
async fn a_replay_sees_the_same_clock_chance_race_and_files() {
    let mut calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "ask").await;
    write(docs.join("a"), "as it was");
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    let steps = json!([
        { "act": "chance" },
        // The last of these ends during the next step, which waits for a timer of its own.
        { "race": [["sleep", { "ms": 1e9 }], ["sleep", { "ms": 1 }], ["sleep", { "ms": 300 }]] },
        { "act": { "sleep": 500 } },
        calling("read_file", json!({ "file_path": "/local/docs/a" })),
        { "files": "probe__bytes" },
        { "act": "chance" },
        { "record": "/local/docs/record" },
    ]);
    let id = calzone.skill("probe", json!({ "steps": steps })).await;
    let approval = calzone.approval(&id).await;
    assert_eq!(approval["title"], "The plugin probe wants to create /local/docs/record.");
    write(docs.join("a"), "changed since");
    calzone.crash_and_restart().await;
    calzone.approve(&approval).await;

    let replayed = calzone.outcomes(&id).await;
    assert_eq!(json!(replayed[..6]).to_string(), read(docs.join("record")));
    assert_eq!((&replayed[1]["ok"], &replayed[3]["ok"]), (&json!(1), &json!("as it was")));
    assert!(replayed[2]["ok"].as_u64().unwrap() >= 500);
    assert_eq!(replayed[4]["ok"][0], json!((0..=255).collect::<Vec<u8>>()));
    assert_eq!(calzone.entries_of(&id, "timer").await.len(), 4, "blocking on a timer is a journaled sleep");

    let other = calzone.outcomes(&calzone.skill("probe", json!({ "steps": [{ "act": "chance" }] })).await).await;
    for source in ["random", "insecure", "seeded", "wall"] {
        assert_ne!(other[0]["ok"][source], replayed[0]["ok"][source], "{source}");
    }
}

#[tokio::test]
async fn a_replay_that_differs_fails_the_run_and_does_not_go_on_live() {
    let mut calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    let steps = json!([{ "act": "chance" }, { "record": "/record" }, question(), { "record": "/local/docs/after" }]);
    let id = calzone.skill("probe", json!({ "steps": steps })).await;
    let approval = calzone.approval(&id).await;
    calzone.kill().await;
    let another_seed = "UPDATE entries SET event = json_set(event, '$.pin.seed', hex(randomblob(32))) WHERE event ->> 'type' = 'program'";
    calzone.database().execute_batch(another_seed).unwrap();
    calzone.serve().await;
    calzone.respond(&approval, "Yes").await;
    assert_has(&calzone.until(&id, "failed").await["error"], "its call 1, to write_file, has other arguments");
    assert!(tree(&docs).is_empty());
}

#[tokio::test]
async fn a_waiting_skill_outlives_its_plugin_and_the_cache_but_not_its_reach() {
    let mut calzone = Calzone::start_with(&[("CALZONE_CACHE", "")]).await;
    let docs = calzone.grant("docs", "write").await;
    let reach = json!({ "folders": { "docs": "write" } });
    calzone.install("probe", reach.clone()).await;
    let id = calzone.skill("probe", json!({ "steps": [question(), { "record": "/local/docs/after" }] })).await;
    let approval = calzone.approval(&id).await;
    assert_eq!(calzone.cli(&["plugin", "remove", "probe"]).await.0, 0);
    calzone.install("probe", reach).await;
    calzone.kill().await;
    std::fs::remove_dir_all(calzone.home().join("cache")).unwrap();
    calzone.serve().await;
    calzone.respond(&approval, "Yes").await;
    let outcomes = calzone.outcomes(&id).await;
    assert_eq!(outcomes[0]["ok"], "Yes");
    assert_has(&outcomes[1]["error"], "not a granted folder");
    assert!(tree(&docs).is_empty());
}

#[tokio::test]
async fn nobody_borrows_reach_by_calling_someone_else() {
    let calzone = Calzone::start().await;
    write(calzone.grant("docs", "write").await.join("a.txt"), "secret");
    calzone.install("other", json!({ "folders": { "docs": "write" }, "model": true })).await;
    calzone.install("probe", json!({})).await;
    let reading = json!({ "file_path": "/local/docs/a.txt" });
    let steps = json!({ "steps": [
        calling("read_file", reading.clone()),
        calling("eval", json!({ "code": format!("await tools.readFile({reading})") })),
        calling("other__read", json!({ "steps": [{ "read": "/local/docs/a.txt" }] })),
        calling("task", json!({ "subagent_type": "other__probe", "input": { "steps": [calling("read_file", reading)] } })),
        calling("task", json!({ "subagent_type": "other__probe", "input": { "steps": [calling("model", json!({ "prompt": "Hi" }))] } })),
        calling("task", json!({ "subagent_type": "tidy", "input": { "folder": "/local/docs" } })),
    ] });
    let run = async || calzone.outcomes(&calzone.skill("probe", steps.clone()).await).await;
    assert!(run().await.iter().all(|outcome| outcome["error"].is_string()));

    let mut reach = json!({ "tools": ["other__read"], "skills": ["other__probe", "tidy"] });
    calzone.allow("probe", reach.clone()).await;
    let outcomes = run().await;
    assert_has(&outcomes[2]["ok"][0]["error"], "Permission denied");
    assert_has(&outcomes[3]["ok"][0]["error"], "not a granted folder");
    assert_has(&outcomes[4]["ok"][0]["error"], "has no access to the tool");
    assert_has(&outcomes[5]["error"], "not a granted folder");
    assert!(calzone.model.requests().is_empty());

    (reach["folders"], reach["model"]) = (json!({ "docs": "read" }), json!(true));
    calzone.allow("probe", reach).await;
    let outcomes = run().await;
    assert!(outcomes[..4].iter().all(|outcome| outcome.to_string().contains(r#""ok":"secret""#)), "{outcomes:?}");
    assert_eq!(outcomes[4]["ok"][0]["ok"], "OK");
    assert_has(&outcomes[5]["ok"], "granted for reading only");
}

#[tokio::test]
async fn the_agent_delegates_to_a_plugin_with_reach_that_it_lacks_and_keeps_its_scratch_to_itself() {
    let calzone = Calzone::start().await;
    calzone.install("probe", json!({})).await;
    write(calzone.root.join("own/a"), "only for the plugin");
    calzone.cli(&["grant", "add", "own", "--to", "probe"]).await;
    let reading = |path| json!({ "file_path": path });
    let steps =
        json!({ "steps": [calling("read_file", reading("/local/own/a")), calling("read_file", reading("/mine"))] });
    let id = calzone
        .ask([
            call("write_file", json!({ "file_path": "/mine", "content": "x" })),
            calls([
                ("read_file", reading("/local/own/a")),
                ("task", json!({ "subagent_type": "probe", "description": steps.to_string() })),
            ]),
        ])
        .await;
    calzone.reply(&id).await;
    let results = calzone.model.heard("tool");
    assert_has(&results[1], "not a granted folder");
    assert_eq!(results[2], r#"[{"ok":"only for the plugin"},{"error":"/mine does not exist."}]"#);
    let callers: Vec<_> = calzone.entries_of(&id, "call").await.iter().map(|entry| text(&entry["principal"])).collect();
    assert_eq!(callers, ["agent", "agent", "agent", "plugin:probe", "plugin:probe"]);
}

#[tokio::test]
async fn more_programs_than_slots_all_finish() {
    let calzone = Calzone::start().await;
    let signals = calzone.grant("signals", "read").await;
    calzone.install("probe", json!({ "folders": { "signals": "read" } })).await;
    // Every one is blocked until all have started, so the last get in only if others give way.
    let waiting =
        json!({ "steps": [calling("probe__read", json!({ "steps": [{ "wait_for": "/local/signals/go" }] }))] });
    let inner = json!(["task", { "subagent_type": "probe", "input": waiting }]);
    let id = calzone.skill("probe", json!({ "steps": [{ "all": vec![inner; 80] }] })).await;
    eventually("all to call", async || (calzone.entries_of(&id, "call").await.len() == 1 + 2 * 80).then_some(())).await;
    write(signals.join("go"), "");
    assert_eq!(calzone.outcomes(&id).await[0]["ok"], json!(vec![json!({ "ok": [{ "ok": [{ "ok": null }] }] }); 80]));
}

#[tokio::test]
async fn a_run_whose_programs_spin_leaves_slots_for_other_runs() {
    let calzone = Calzone::start_with(&[("CALZONE_GUEST_CPU_SECONDS", "100000")]).await;
    calzone.install("probe", json!({})).await;
    let spinning = json!(["task", { "subagent_type": "probe", "input": { "steps": [{ "act": "spin" }] } }]);
    let id = calzone.skill("probe", json!({ "steps": [{ "all": vec![spinning; 80] }] })).await;
    eventually("all to begin", async || (calzone.entries_of(&id, "program").await.len() == 81).then_some(())).await;
    assert_eq!(calzone.reply(&calzone.skill("probe", json!({ "steps": [] })).await).await, "[]");
}

#[tokio::test]
async fn skills_nest_only_so_deep_and_what_one_leaves_open_is_closed() {
    let calzone = Calzone::start().await;
    calzone.install("probe", json!({})).await;
    let nested = (0..9).fold(
        json!({ "steps": [] }),
        |input, _| json!({ "steps": [calling("task", json!({ "subagent_type": "probe", "input": input }))] }),
    );
    assert_has(calzone.reply(&calzone.skill("probe", nested).await).await, "nested deeper than the limit of 8");

    let race = json!({ "steps": [{ "race": [["ask_user", { "question": "Quick?" }], ["sleep", { "ms": 200 }]] }] });
    let id = calzone.skill("probe", race).await;
    assert_eq!(calzone.outcomes(&id).await[0]["ok"], 1);
    assert_eq!(calzone.entries_of(&id, "result").await.len(), 3);
    assert!(calzone.queue("action").await.is_empty());
}

#[tokio::test]
async fn what_a_plugin_saved_in_scratch_cannot_be_read_through_it_by_another() {
    let calzone = Calzone::start().await;
    calzone.install("other", json!({})).await;
    calzone.install("probe", json!({ "tools": ["other__read"] })).await;
    let reading = json!({ "steps": [{ "read": "/cache" }] });
    let id = calzone
        .ask([
            call("other__write", json!({ "steps": [{ "write": ["/cache", "secret"] }] })),
            call(
                "task",
                json!({ "subagent_type": "probe", "input": { "steps": [calling("other__read", reading.clone())] } }),
            ),
            call("other__read", reading),
        ])
        .await;
    assert_eq!(calzone.reply(&id).await, r#"[{"ok":"secret"}]"#);
    assert_has(&calzone.model.heard("tool")[1], "No such file");
}

#[tokio::test]
async fn a_timer_is_not_held_up_by_calls_that_wait_their_turn() {
    let calzone = Calzone::start().await;
    calzone.install("probe", json!({})).await;
    let mut race = vec![json!(["probe__read", { "steps": [{ "wait_for": "/never" }] }]); 20];
    race.push(json!(["sleep", { "ms": 1 }]));
    let id = calzone.skill("probe", json!({ "steps": [{ "race": race }] })).await;
    assert_eq!(calzone.outcomes(&id).await[0]["ok"], 20);
}
