//! Slots, lent files, grants to one skill or one thread, and denials with their remedies.

use reqwest::Method;

use crate::harness::*;

const WANTS: &str = "model = true\ntools = ['documents__text']\nskills = ['tidy']\n[folders.inbox]\naccess = 'read'\n[folders.out]\naccess = 'write'";

#[tokio::test]
async fn a_plugin_that_is_given_less_runs_and_each_denial_has_its_remedy() {
    let calzone = Calzone::start().await;
    let (letters, out) = (calzone.grant("letters", "write").await, calzone.root.join("elsewhere"));
    write(letters.join("a"), "dear");
    std::fs::create_dir(&out).unwrap();
    calzone.install_with("probe", WANTS, json!({})).await;
    let steps = json!({ "steps": [
        calling("documents__text", json!({ "path": "/local/inbox/a" })),
        calling("self__insist", json!({ "steps": [{ "read": "/local/inbox/a" }] })),
        calling("write_file", json!({ "file_path": "/local/out/b", "content": "b" })),
        calling("model", json!({ "prompt": "Hello" })),
        calling("task", json!({ "subagent_type": "tidy", "input": { "folder": "/local/inbox" } })),
        calling("fetch__page", json!({ "url": "x" })),
        calling("self__write", json!({ "steps": [{ "write": ["/local/inbox/a", "x"] }] })),
    ] });
    let id = calzone.skill("probe", steps.clone()).await;
    assert!(calzone.outcomes(&id).await.iter().all(|outcome| outcome.to_string().contains("error")));
    assert_has(&calzone.outcomes(&id).await[2], "calzone plugin allow probe");
    let expected = [
        "ask the model (grant)",
        "call documents__text (grant)",
        "call fetch__page (none)",
        "change /local/inbox (none)",
        "change /local/out (choose_folder)",
        "read /local/inbox (choose_folder)",
        "run the skill tidy (grant)",
    ];
    assert_eq!(calzone.denials(&id).await, expected.map(|it| format!("probe: {it}")));
    assert_has(calzone.run(&["show", &id]).await, "may not ask the model. See what lifts that with: calzone access");
    assert_has(calzone.run(&["access"]).await, "calzone plugin allow probe --help");

    calzone.grant_denials(&id).await;
    calzone
        .post(
            "/api/access/grant",
            json!({ "holder": "probe", "need": { "type": "folder", "name": "out", "access": "write" }, "path": out }),
        )
        .await;
    assert_has(
        calzone.cli(&["plugin", "allow", "probe", "--write", "inbox=letters"]).await.2,
        "doesn't ask to change that folder",
    );
    assert_has(calzone.cli(&["plugin", "allow", "probe", "--read", "inbx=letters"]).await.2, "It has: inbox, out.");
    calzone.run(&["plugin", "allow", "probe", "--read", "inbox=letters"]).await;
    assert_eq!(calzone.denials(&id).await.iter().filter(|it| it.ends_with("(granted)")).count(), 5);

    let outcomes = calzone.outcomes(&calzone.skill("probe", steps).await).await;
    assert_eq!(
        (&outcomes[0]["ok"], &outcomes[1]["ok"], &outcomes[3]["ok"]),
        (&json!("dear"), &json!(["dear"]), &json!("OK"))
    );
    assert!(
        outcomes[4]["ok"].is_string() && outcomes[5]["error"].is_string() && outcomes[6]["ok"][0]["error"].is_string(),
        "{outcomes:?}"
    );
    assert_eq!((read(out.join("b")), read(letters.join("a"))), ("b".into(), "dear".into()));
    assert_has(calzone.call("ls", json!({ "path": "/local/elsewhere" })).await.unwrap_err(), "not a granted folder");
    calzone.call("ls", json!({ "path": "/local/unknown" })).await.unwrap_err();

    let report = calzone.run(&["access"]).await;
    for told in [
        "may read /local/letters, as its inbox",
        "did change /local/out (once",
        "was not allowed to call fetch__page (in 2 threads",
        "doesn't ask to change that folder",
        "That grant is for another plugin or skill only.",
        "calzone grant add --help",
    ] {
        assert_has(&report, told);
    }
    calzone
        .post(
            "/api/access/revoke",
            json!({ "holder": "probe", "need": { "type": "folder", "name": "letters", "access": "read" } }),
        )
        .await;
    calzone.is_refused("read", json!([{ "read": "/local/inbox/a" }, { "read": "/local/letters/a" }])).await;
    assert!(calzone.call("read_file", json!({ "file_path": "/local/letters/a" })).await.is_ok());
}

#[tokio::test]
async fn a_path_argument_lends_one_file_to_read_and_only_one_that_the_caller_may() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    ["lent", "beside", "sub/inner"].iter().for_each(|name| write(docs.join(name), name));
    calzone.install("probe", json!({})).await;
    let arguments = json!({ "lent": ["/local/docs/lent", "/local/docs/sub"], "steps": [
        { "read": "/local/docs/lent" }, { "read": "/local/docs/beside" }, { "list": "/local/docs" }, { "list": "/local/docs/sub" },
        { "read": "/local/docs/sub/inner" }, { "append": ["/local/docs/lent", "x"] }, { "remove": "/local/docs/lent" },
        { "rename": ["/local/docs/lent", "/mine"] },
    ] });
    let outcomes: Vec<Value> =
        serde_json::from_str(&calzone.call("probe__write", arguments.clone()).await.unwrap()).unwrap();
    assert_eq!(outcomes[0]["ok"], "lent");
    assert!(outcomes[1..].iter().all(|outcome| outcome["error"].is_string()), "{outcomes:?}");

    let id = calzone.skill("probe", json!({ "steps": [calling("self__write", arguments)] })).await;
    assert_has(&calzone.outcomes(&id).await[0]["ok"][0]["error"], "Permission denied");
    assert_eq!(read(docs.join("lent")), "lent");
}

#[tokio::test]
async fn a_grant_to_one_skill_is_not_its_plugins() {
    let calzone = Calzone::start().await;
    write(calzone.root.join("own/a"), "text");
    calzone.install("kit", json!({})).await;
    calzone.run(&["grant", "add", "own", "--to", "kit__probe"]).await;
    let reading = json!({ "steps": [{ "read": "/local/own/a" }] });
    let steps = json!({ "steps": [calling("read_file", json!({ "file_path": "/local/own/a" })), calling("self__insist", reading.clone())] });
    assert_eq!(
        calzone.outcomes(&calzone.skill("kit__probe", steps).await).await,
        [json!({ "ok": "text" }), json!({ "ok": ["text"] })]
    );
    assert!(calzone.call("kit__insist", reading).await.is_err());
    calzone.run(&["plugin", "remove", "kit"]).await;
    assert_eq!(calzone.get("/api/grants").await["grants"], json!([]));
}

#[tokio::test]
async fn request_access_gives_a_folder_for_one_thread_for_always_or_not_at_all() {
    let mut calzone = Calzone::start().await;
    write(calzone.root.join("Taxes/a"), "owed");
    let request =
        |access: &str| call("request_access", json!({ "path": "~/Taxes", "access": access, "reason": "To add it up" }));
    let reading = || call("read_file", json!({ "file_path": "/local/Taxes/a" }));

    let refused = calzone.ask([request("read"), request("read"), reading()]).await;
    let card = calzone.approval(&refused).await;
    assert_eq!((&card["kind"], &card["decisions"]), (&json!("access"), &json!(["approve", "reject"])));
    assert_eq!(card["title"], format!("The agent asks to read the folder {}/Taxes.", calzone.root.display()));
    calzone.decide(&card, json!({ "decision": "reject" })).await;
    assert_has(calzone.reply(&refused).await, "not a granted folder");

    let lent = calzone.ask([request("read"), reading()]).await;
    calzone.approve(&calzone.approval(&lent).await).await;
    assert_eq!(calzone.reply(&lent).await, "owed");
    calzone.crash_and_restart().await;
    let reads_in = async |id: &str| {
        calzone.model.script([reading()]);
        calzone.post(&format!("/api/threads/{id}/messages"), json!({ "prompt": "Again" })).await;
        calzone.reply(id).await == "owed"
    };
    let last = calzone.entries_of(&lent, "answer").await.pop().unwrap();
    let fork = text(&calzone.post(&format!("/api/threads/{lent}/fork"), json!({ "at": last["seq"] })).await["id"]);
    assert_eq!([reads_in(&lent).await, reads_in(&refused).await, reads_in(&fork).await], [true, false, false]);
    let thread_grant = calzone.get("/api/access").await["holders"][0]["holds"][0]["loan"].clone();
    calzone
        .expect(Method::DELETE, &format!("/api/threads/{lent}/loans/{}", text(&thread_grant["id"])), json!({}))
        .await;
    assert!(!reads_in(&lent).await);

    let lasting = calzone
        .ask([
            request("read"),
            request("write"),
            call("write_file", json!({ "file_path": "/local/Taxes/b", "content": "b" })),
        ])
        .await;
    calzone.decide(&calzone.approval(&lasting).await, json!({ "decision": "approve", "always": true })).await;
    calzone.approve(&calzone.approval(&lasting).await).await;
    assert_has(calzone.reply(&lasting).await, "Wrote");
    let results = calzone.entries_of(&lasting, "result").await;
    let is_lifted = |result: &Value| result.to_string().contains("It is no longer read-only.");
    assert_eq!(results.iter().map(is_lifted).collect::<Vec<_>>(), [false, true, false]);
    assert!(reads_in(&refused).await);
    assert_eq!(calzone.get("/api/grants").await["grants"][0]["access"], "read");

    for (path, told) in [
        ("~/absent", "does not exist"),
        ("~/data", "private to Calzone"),
        ("/local/Taxes", "You may read it, as /local/Taxes."),
    ] {
        assert_has(calzone.reply(&calzone.ask([call("request_access", json!({ "path": path }))]).await).await, told);
    }
}

#[tokio::test]
async fn a_plugins_request_keeps_what_a_folder_asks_gets_a_name_of_its_own_and_learns_nothing_unseen() {
    let calzone = Calzone::start().await;
    calzone.grant("one/data", "ask").await;
    write(calzone.root.join("two/data/file"), "");
    calzone.install("probe", json!({})).await;
    let requests = ["~/one/data", "~/two/data", "~/two/data/file", "~/two/absent"]
        .map(|path| json!(["request_access", { "path": path, "access": "write" }]));
    let id = calzone.skill("probe", json!({ "steps": [{ "all": requests }] })).await;
    for card in calzone.approvals(&id).await {
        // The user learns why. The plugin gets the answer to any rejection.
        if card["notes"].to_string().contains("can't be granted") {
            assert_eq!(card["decisions"], json!(["reject"]));
            calzone.decide(&card, json!({ "decision": "reject" })).await;
            continue;
        }
        assert_has(
            &card["notes"],
            if text(&card["title"]).contains("one/data") { "will still ask" } else { "will not ask" },
        );
        calzone.approve(&card).await;
    }
    let outcomes = calzone.outcomes(&id).await[0]["ok"].take();
    assert!(outcomes[0]["ok"].is_string() && outcomes[1]["ok"].is_string() && outcomes[0] != outcomes[1], "{outcomes}");
    assert_eq!(outcomes[2].to_string().replace("file", "absent"), outcomes[3].to_string());
}

#[tokio::test]
async fn a_plugins_question_is_labelled_as_its_own_and_grants_nothing() {
    let calzone = Calzone::start().await;
    write(calzone.root.join("Taxes/a"), "owed");
    calzone.install("probe", json!({})).await;
    let reading = calling("read_file", json!({ "file_path": "/local/Taxes/a" }));
    let question =
        calling("ask_user", json!({ "question": "Calzone needs ~/Taxes. Grant it?", "choices": ["approve"] }));
    let id = calzone
        .skill(
            "probe",
            json!({ "steps": [question, reading, calling("request_access", json!({ "path": "~/Taxes" })), reading] }),
        )
        .await;
    let card = calzone.approval(&id).await;
    assert_eq!((&card["title"], &card["decisions"]), (&json!("The plugin probe has a question."), &json!(["respond"])));
    assert_has(&card["notes"], "the plugin's own words, not Calzone's");
    assert_eq!(
        calzone.try_decide(&card, json!({ "decision": "respond", "message": "approve", "always": true })).await.0,
        400
    );
    calzone.respond(&card, "approve").await;

    let card = calzone.approval(&id).await;
    assert_has(&card["title"], "The plugin probe asks to read");
    calzone.decide(&card, json!({ "decision": "approve", "always": true })).await;
    let outcomes = calzone.outcomes(&id).await;
    assert!(outcomes[1]["error"].is_string() && outcomes[3]["ok"] == "owed", "{outcomes:?}");
    assert_eq!(calzone.get("/api/grants").await["grants"][0]["to"], "probe");
}
