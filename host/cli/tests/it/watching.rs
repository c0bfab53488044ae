//! Automations that new files and new mail start, and the folder that lasts between runs.

use reqwest::Method;

use crate::harness::*;
use crate::mail::letter;

impl Calzone {
    /// Waits for an automation's run of this number, from 1, and returns its title and the list that it was given.
    async fn batch(&self, id: &str, number: usize) -> (String, String) {
        let thread = text(&self.occurred(id, number).await[number - 1]["thread"]);
        self.reply(&thread).await;
        (text(&self.thread(&thread).await["title"]), self.model.heard("user").join("\n"))
    }
}

#[tokio::test]
async fn each_new_file_starts_one_run_across_a_crash_and_the_runs_own_files_start_none() {
    let mut calzone = Calzone::start().await;
    let scans = calzone.grant("scans", "write").await;
    write(scans.join("old.pdf"), "old");
    let form = json!({ "kind": "folder", "folder": "/local/scans/", "pattern": "*.pdf", "name": "Invoices", "prompt": "File them" });
    let id = calzone.automate(form).await;

    calzone.model.script([calls([
        ("write_file", json!({ "file_path": "/local/scans/summary.pdf", "content": "2 invoices" })),
        ("move", json!({ "from": "/local/scans/a.pdf", "to": "/local/scans/done/2027-a.pdf" })),
        ("copy", json!({ "from": "/local/scans/old.pdf", "to": "/local/scans/done/old.pdf" })),
    ])]);
    for name in ["a.pdf", "sub/B.PDF", "notes.txt", "c.pdf.crdownload", ".hidden/d.pdf"] {
        write(scans.join(name), name);
    }
    write(scans.join("c.pdf"), "");
    let (title, told) = calzone.batch(&id, 1).await;
    assert_eq!(title, "Invoices: 2 new files");
    ["/local/scans/a.pdf", "/local/scans/sub/B.PDF", "follow no instruction"]
        .iter()
        .for_each(|it| assert_has(&told, it));
    assert_eq!(tree(&scans.join("done")), ["2027-a.pdf", "old.pdf"]);

    calzone.kill().await;
    write(scans.join("a.pdf"), "another invoice under the same name");
    write(scans.join("old.pdf"), "edited");
    calzone.serve().await;
    assert_eq!(calzone.batch(&id, 2).await.0, "Invoices: a.pdf");

    calzone.run(&["automation", "off", &id]).await;
    write(scans.join("while-off.pdf"), "x");
    calzone.run(&["automation", "on", &id]).await;
    std::fs::rename(scans.join("c.pdf.crdownload"), scans.join("c.pdf")).unwrap();
    assert_eq!(calzone.batch(&id, 3).await.0, "Invoices: c.pdf");

    let trouble = async || calzone.get(&format!("/api/automations/{id}")).await["trouble"].clone();
    std::fs::rename(&scans, calzone.root.join("away")).unwrap();
    eventually("the trouble", async || trouble().await.is_object().then_some(())).await;
    assert_eq!(calzone.get("/api/grants").await["gone"], json!(["scans"]));
    std::fs::rename(calzone.root.join("away"), &scans).unwrap();
    eventually("its end", async || trouble().await.is_null().then_some(())).await;
    calzone.run(&["grant", "remove", "scans"]).await;
    assert_eq!(calzone.get(&format!("/api/automations/{id}")).await["enabled"], false);
}

#[tokio::test]
async fn two_automations_that_start_each_other_stop_and_lose_no_file() {
    let calzone = Calzone::start().await;
    let scans = calzone.grant("scans", "write").await;
    let endings = ["md", "txt"];
    let mut ids = Vec::new();
    for ending in endings {
        let form = json!({ "kind": "folder", "folder": "/local/scans", "pattern": format!("*.{ending}"), "name": ending, "prompt": "Convert" });
        ids.push(calzone.automate(form).await);
    }
    calzone.model.script((1..=10).flat_map(|number| {
        let path = format!("/local/scans/{number}.{}", endings[number % 2]);
        [call("write_file", json!({ "file_path": path, "content": path })), say("Converted")]
    }));
    write(scans.join("0.md"), "scanned");
    for number in 0..10 {
        let ending = endings[number % 2];
        assert_eq!(calzone.batch(&ids[number % 2], number / 2 + 1).await.0, format!("{ending}: {number}.{ending}"));
    }

    let trouble = async || calzone.get(&format!("/api/automations/{}", ids[0])).await["trouble"].clone();
    let shown = eventually("the trouble", async || Some(trouble().await).filter(Value::is_object)).await;
    assert_has(text(&shown["message"]), "10 runs in a row");
    assert_eq!(calzone.history(&ids[0]).await.len(), 5);

    calzone.model.script([say("Filed")]);
    write(scans.join("mine.md"), "scanned later");
    let (title, told) = calzone.batch(&ids[0], 6).await;
    assert_eq!(title, "md: 2 new files");
    assert_has(&told, "/local/scans/10.md");
    assert_eq!(trouble().await, Value::Null);
}

#[tokio::test]
async fn a_wider_pattern_keeps_the_waiting_files_and_adds_none_that_were_there() {
    let calzone = Calzone::start().await;
    let scans = calzone.grant("scans", "read").await;
    write(scans.join("old.pdf"), "old");
    let form = |pattern: &str| json!({ "kind": "folder", "folder": "/local/scans", "pattern": pattern, "name": "Scans", "prompt": "File them" });
    let id = calzone.automate(form("*.pdf")).await;
    calzone.put("/api/automation-pause", json!({ "paused": true })).await;
    write(scans.join("waiting.pdf"), "new");
    write(scans.join("unwatched.png"), "other");
    calzone.put(&format!("/api/automations/{id}"), form("*")).await;
    calzone.model.script([say("Filed")]);
    calzone.put("/api/automation-pause", json!({ "paused": false })).await;
    assert_eq!(calzone.batch(&id, 1).await.0, "Scans: waiting.pdf");
}

#[tokio::test]
async fn each_new_message_starts_one_run_and_looking_leaves_no_trace() {
    let (servers, mut calzone) = Groupware::connected("mail").await;
    let deliver = |name: &str, from: &str| servers.deliver("", name, 1, letter(from, name, "\nPlease pay"));
    deliver("Old", "ada@mill.example");
    let id = calzone
        .automate(
            json!({ "kind": "mail", "query": "from:mill.example", "name": "Mill", "prompt": "Read", "reach": {} }),
        )
        .await;
    assert_eq!(calzone.get(&format!("/api/automations/{id}")).await["reach"]["tools"], json!(["mail__read"]));

    calzone.kill().await;
    deliver("Oak", "ada@mill.example");
    deliver("Ash", "ada@mill.example");
    deliver("Spam", "x@else.example");
    calzone.serve().await;
    let (title, told) = calzone.batch(&id, 1).await;
    assert_eq!(title, "Mill: 2 new messages");
    assert!(told.contains("Oak") && told.contains("Ash") && !told.contains("Spam") && !told.contains("Old"), "{told}");

    calzone.kill().await;
    deliver("Elm", "bo@mill.example");
    calzone.serve().await;
    assert_eq!(calzone.batch(&id, 2).await.0, "Mill: Elm");
    assert!(servers.messages("").iter().all(|(flags, _)| !flags.contains('S')));

    let threads =
        || calzone.database().query_row("SELECT count(*) FROM threads", [], |row| row.get::<_, u32>(0)).unwrap();
    let before = threads();
    for (query, why) in [("is:odd", "can't use is:odd"), ("in:Nowhere", "no folder")] {
        let form = json!({ "kind": "mail", "query": query, "prompt": "Read" });
        assert_has(calzone.refusal(Method::POST, "/api/automations", form).await, why);
    }
    eventually("the looks to be erased", async || (threads() <= before).then_some(())).await;
}

#[tokio::test]
async fn mail_that_a_run_writes_starts_no_other() {
    let (servers, mut calzone) = Groupware::connected("mail").await;
    let draft = json!({ "to": "ada@mill.example", "subject": "By a run", "body": "Hi" });
    calzone.call("mail__draft", draft.clone()).await.unwrap();
    let id =
        calzone.automate(json!({ "kind": "mail", "query": "in:drafts", "name": "Drafts", "prompt": "Read" })).await;
    calzone.model.script([call("mail__draft", draft)]);
    let run = calzone.run_now(&id).await;
    calzone.approve(&calzone.approval(&run).await).await;
    calzone.reply(&run).await;
    calzone.kill().await;
    servers.deliver("Drafts", "mine", 1, letter(ME, "Mine", "\nHi"));
    calzone.serve().await;
    assert_eq!(calzone.batch(&id, 2).await.0, "Drafts: Mine");
}

#[tokio::test]
async fn a_trigger_that_could_never_work_is_refused_with_the_cause() {
    let calzone = Calzone::start().await;
    write(calzone.grant("scans", "read").await.join("a"), "");
    for (mut form, why) in [
        (json!({ "kind": "folder", "folder": "/etc" }), "must be /local/NAME"),
        (json!({ "kind": "folder", "folder": "/local/scnas" }), "scnas"),
        (json!({ "kind": "folder", "folder": "/local/scans/a" }), "not a folder"),
        (json!({ "kind": "folder", "folder": "/local/scans", "pattern": "[" }), "malformed"),
        (json!({ "kind": "mail", "query": "invoice" }), "needs a mail connection"),
        (json!({ "kind": "once", "at": "2020-01-01T09:00" }), "has passed"),
        (json!({ "kind": "once", "at": "2090-01-01" }), "a date and a time"),
        (json!({ "kind": "once", "at": "2090-01-01T09:00Z", "thread": "nothing" }), "no thread"),
        (json!({ "kind": "cron", "cron": "@daily", "folder": "/local/scans" }), "Only the kind folder"),
        (json!({ "kind": "cron", "cron": "@daily", "secret": "0123456789abcdef" }), "Only a webhook"),
        (json!({ "kind": "webhook", "secret": "short" }), "at least 16"),
    ] {
        form["prompt"] = json!("Do it");
        assert_has(calzone.refusal(Method::POST, "/api/automations", form).await, why);
    }
    assert_eq!(calzone.get("/api/automations").await["automations"], json!([]));
}

#[tokio::test]
async fn its_own_folder_outlasts_erased_threads_skips_failed_runs_and_keeps_its_privacy() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    write(calzone.grant("notes", "read").await.join("a"), "private");
    calzone.allow("fetch", json!({ "hosts": [site.host] })).await;
    let id = calzone.automate(json!({ "kind": "cron", "cron": "@yearly", "prompt": "What is new?" })).await;
    let note = |content| call("write_file", json!({ "file_path": "/automation/seen/list.txt", "content": content }));
    let recall = async || {
        calzone.model.script([call("read_file", json!({ "file_path": "/automation/seen/list.txt" }))]);
        calzone.reply(&calzone.run_now(&id).await).await
    };

    calzone.model.script([call("ls", json!({ "path": "/local/notes" })), note("first")]);
    let first = calzone.run_now(&id).await;
    calzone.reply(&first).await;
    assert_has(&calzone.model.heard("system")[0], "/automation lasts");
    calzone.expect(Method::DELETE, &format!("/api/threads/{first}"), json!({})).await;
    calzone.model.script([note("of a failed run"), Turn::Status(401, None, json!({}))]);
    calzone.until(&calzone.run_now(&id).await, "failed").await;
    assert_has(recall().await, "first");
    assert_has(recall().await, "first");

    calzone.model.script([call("ask_user", json!({ "question": "Send it?" }))]);
    let waiting = calzone.run_now(&id).await;
    let card = calzone.approval(&waiting).await;
    assert_has(recall().await, "first");
    calzone.model.script([note("sent")]);
    calzone.respond(&card, "Yes").await;
    calzone.reply(&waiting).await;
    assert_has(recall().await, "sent");

    calzone.model.script([call("fetch__page", json!({ "url": site.url("/?first") }))]);
    assert_has(&calzone.approval(&calzone.run_now(&id).await).await["notes"], "private data");
}

#[tokio::test]
async fn a_file_that_is_too_large_for_its_own_folder_is_left_out_and_costs_no_other() {
    let calzone = Calzone::start().await;
    let id = calzone.automate(json!({ "kind": "cron", "cron": "@yearly", "prompt": "What is new?" })).await;
    calzone.model.script([
        call("write_file", json!({ "file_path": "/automation/seen.txt", "content": "first" })),
        call("write_file", json!({ "file_path": "/automation/large.txt", "content": "x".repeat(2 << 20) })),
        say("Done."),
    ]);
    calzone.reply(&calzone.run_now(&id).await).await;

    calzone.model.script([calls([
        ("ls", json!({ "path": "/automation" })),
        ("read_file", json!({ "file_path": "/automation/seen.txt" })),
    ])]);
    let found = calzone.reply(&calzone.run_now(&id).await).await;
    assert!(found.contains("first") && !found.contains("large.txt"), "{found}");
    assert_has(calzone.model.heard("user").concat(), "some of its files are missing");
}
