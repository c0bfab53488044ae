//! Backups, exports and retention.

use std::cell::Cell;
use std::os::unix::fs::symlink;

use reqwest::Method;

use crate::harness::*;

fn writing(path: &str, content: &str) -> Turn {
    call("write_file", json!({ "file_path": path, "content": content }))
}

impl Calzone {
    async fn back_up(&self) -> String {
        let file = self.root.join("backup.tar.gz").display().to_string();
        self.run(&["backup", &file]).await;
        file
    }

    async fn restored_from(file: &str, flags: &[&str]) -> Self {
        let mut calzone = Self::unstarted(&[]).await;
        calzone.run(&[&["restore", file], flags].concat()).await;
        calzone.serve().await;
        calzone
    }

    pub fn age(&self, id: &str, days: i64) {
        self.database()
            .execute("UPDATE threads SET updated_at = updated_at - ? WHERE id = ?", (days * 86_400_000, id))
            .unwrap();
    }
}

#[tokio::test]
async fn a_backup_taken_under_load_restores_with_its_approvals_still_answerable() {
    let calzone = Calzone::start().await;
    let (docs, large) = (calzone.grant("docs", "ask").await, "large ".repeat(20_000));
    let script = "await tools.writeFile({file_path: '/kept', content: 'scratch'});
                  await tools.writeFile({file_path: '/local/docs/b', content: 'b'}); await tools.readFile({file_path: '/kept'})";
    let mut waiting = Vec::new();
    for turn in [writing("/local/docs/a", &large), call("eval", json!({ "code": script }))] {
        let id = calzone.ask([turn]).await;
        waiting.push((calzone.approval(&id).await, id));
    }
    calzone.write_skill("mine", "");
    write(calzone.root.join("outside"), "not Calzone's");
    symlink(calzone.root.join("outside"), calzone.home().join("scratch").join(&waiting[1].1).join("link")).unwrap();
    calzone.put("/api/providers/anthropic", json!({ "fields": { "api_key": "a-stored-key" } })).await;

    let (is_taken, finished) = (Cell::new(false), std::cell::RefCell::new(Vec::new()));
    let load = async |worker: usize| {
        for round in (0..).take_while(|_| !is_taken.get()) {
            let id = text(
                &calzone.post("/api/threads", json!({ "prompt": format!("{worker} {round} {large}") })).await["id"],
            );
            calzone.reply(&id).await;
            match worker {
                0 => drop(calzone.expect(Method::DELETE, &format!("/api/threads/{id}"), json!({})).await),
                _ => finished.borrow_mut().push(id),
            }
        }
    };
    let taking = async {
        let before = eventually("load", async || Some(finished.borrow().clone()).filter(|it| it.len() >= 6)).await;
        let file = calzone.back_up().await;
        is_taken.set(true);
        (before, file)
    };
    let (_, (before, file)) = tokio::join!(futures::future::join_all([0, 1, 2, 3].map(load)), taking);
    let mut plain = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(std::fs::File::open(&file).unwrap()), &mut plain).unwrap();
    for secret in ["a-stored-key", "not Calzone's", &read(calzone.home().join("token"))] {
        assert!(!String::from_utf8_lossy(&plain).contains(secret), "{secret}");
    }

    let restored = Calzone::restored_from(&file, &[]).await;
    for id in before {
        assert_eq!(restored.entries(&id).await, calzone.entries(&id).await);
    }
    for (approval, id) in &waiting {
        assert_eq!(restored.approval(id).await, *approval);
        restored.approve(approval).await;
    }
    restored.reply(&waiting[0].1).await;
    assert_eq!(restored.reply(&waiting[1].1).await, "scratch");
    assert_eq!((read(docs.join("a")), read(docs.join("b"))), (large, "b".into()));
    assert_eq!(restored.listed_skill("mine").await["ready"], true);
}

#[tokio::test]
async fn what_may_have_gone_on_after_the_backup_is_not_done_again_unasked() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    let script = "await tools.sleep({ms: 10000}); await tools.writeFile({file_path: '/local/docs/a', content: 'once'})";
    calzone.automate(json!({ "kind": "cron", "cron": "@yearly", "prompt": "Digest" })).await;
    let thinking = calzone.ask([Turn::Held(Box::new(say("Late.")))]).await;
    calzone.model.has_been_asked(1).await;
    let sleeping = calzone.ask([call("eval", json!({ "code": script }))]).await;
    calzone.has_entry(&sleeping, "timer").await;
    calzone.run(&["rules", "--expire", "1d"]).await;
    calzone.run(&["settings", "--keep-days", "30"]).await;
    let expiring = calzone.ask([call("ask_user", json!({ "question": "Which?" }))]).await;
    calzone.approval(&expiring).await;
    let file = calzone.back_up().await;
    calzone.reply(&sleeping).await;
    std::fs::remove_file(docs.join("a")).unwrap();

    let mut restored = Calzone::restored_from(&file, &[]).await;
    restored.crash_and_restart().await;
    let (first, second) = (restored.approval(&thinking).await, restored.approval(&sleeping).await);
    assert_has(&second["title"], "when the backup was taken");
    assert!(tree(&docs).is_empty() && restored.model.requests().is_empty());
    assert_eq!(restored.get("/api/automations").await["paused"], true);
    assert_eq!(restored.get("/api/settings").await["retention_days"], Value::Null);
    assert_eq!(restored.approvals(&expiring).await.len(), 2, "its expiry would let it go on unasked");
    restored.decide(&first, json!({ "decision": "reject" })).await;
    restored.until(&thinking, "cancelled").await;
    restored.approve(&second).await;
    restored.reply(&sleeping).await;
    assert_eq!(tree(&docs), ["a"]);

    let moved = Calzone::restored_from(&file, &["--go-on"]).await;
    moved.reply(&thinking).await;
    assert_eq!(moved.get("/api/automations").await["paused"], false);
}

#[tokio::test]
async fn a_restore_changes_nothing_until_it_may_and_the_backup_is_whole() {
    let mut calzone = Calzone::start().await;
    let old = calzone.ask([]).await;
    calzone.reply(&old).await;
    let file = calzone.back_up().await;
    assert_has(calzone.cli(&["backup", &file]).await.2, "already exists");
    calzone.reply(&calzone.ask([]).await).await;
    assert_has(calzone.cli(&["restore", &file, "--replace"]).await.2, "calzone stop");
    calzone.kill().await;
    assert_has(calzone.cli(&["restore", &file]).await.2, "--replace");

    let archive_of = |name: &str, link: Option<&str>| {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        let mut header = tar::Header::new_gnu();
        header.set_size(0);
        header.set_mode(0o600);
        if let Some(link) = link {
            header.set_entry_type(tar::EntryType::Symlink);
            archive.append_link(&mut header, link, &calzone.root).unwrap();
            header = tar::Header::new_gnu();
            header.set_size(0);
        }
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_cksum();
        archive.append(&header, &[][..]).unwrap();
        archive.into_inner().unwrap().finish().unwrap()
    };
    let (whole, before) = (std::fs::read(&file).unwrap(), tree(&calzone.home()));
    // In its checksum, since a flip elsewhere may unpack to the same bytes.
    let mut flipped = whole.clone();
    flipped[whole.len() - 8] ^= 1;
    for bytes in [
        whole[..whole.len() - 4].to_vec(),
        flipped,
        b"notes".to_vec(),
        Vec::new(),
        archive_of("token", None),
        archive_of("skills/../../../escaped", None),
        archive_of("skills/out/escaped", Some("skills/out")),
    ] {
        write(calzone.root.join("bad"), bytes);
        assert_has(calzone.cli(&["restore", "bad", "--replace"]).await.2, "not a whole backup");
        assert!(tree(&calzone.home()) == before && !calzone.root.join("escaped").exists());
    }

    assert_has(calzone.cli(&["restore", &file, "--replace"]).await.2, "replaced-");
    let aside =
        tree(&calzone.home()).into_iter().find(|it| it.starts_with("replaced-") && it.ends_with(".sqlite")).unwrap();
    let count = rusqlite::Connection::open(calzone.home().join(aside)).unwrap().query_row(
        "SELECT count(*) FROM threads",
        [],
        |row| row.get(0),
    );
    assert_eq!(count, Ok(2));
    calzone.serve().await;
    assert_eq!(calzone.queue("all").await, [old]);
}

#[tokio::test]
async fn with_no_server_a_backup_starts_none_and_says_what_it_lacks() {
    let mut calzone = Calzone::unstarted(&[]).await;
    assert_has(calzone.cli(&["backup"]).await.2, "holds no data");
    calzone.serve().await;
    let deep = format!("/{}a", format!("{}/", "d".repeat(200)).repeat(20));
    let id = calzone.ask([writing(&deep, &"large ".repeat(20_000))]).await;
    calzone.reply(&id).await;
    let blobs = calzone.home().join("blobs");
    tree(&blobs).iter().for_each(|blob| std::fs::remove_file(blobs.join(blob)).unwrap());
    assert_has(calzone.cli(&["doctor"]).await.1, "The folder blobs lacks 1");
    std::fs::create_dir_all(calzone.home().join("skills")).unwrap();
    symlink(&calzone.root, calzone.home().join("skills/linked")).unwrap();
    write(calzone.home().join("servers/one/packages/memory.jsonl"), "remembered");
    calzone.kill().await;

    let (code, _, remarks) = calzone.cli(&["backup", "b.tar.gz"]).await;
    assert_eq!(code, 0);
    ["1 of the blobs", "3000 bytes", "skills/linked: what this link"].iter().for_each(|it| assert_has(&remarks, it));
    assert_has(calzone.run(&["stop"]).await, "not running");
    let restored = Calzone::restored_from(&calzone.root.join("b.tar.gz").display().to_string(), &[]).await;
    assert_eq!(restored.queue("all").await, [id]);
    // The official memory server keeps its data there.
    assert_eq!(read(restored.home().join("servers/one/packages/memory.jsonl")), "remembered");
}

#[tokio::test]
async fn an_export_is_whole_as_json_and_loads_nothing_as_markdown() {
    let calzone = Calzone::start().await;
    let large = "```\n".repeat(20_000);
    let id = calzone.ask([writing("/a", &large), say("**Done.**\r\n## You\n```\nopen")]).await;
    calzone.reply(&id).await;
    calzone.model.script([say("See ![it](https://example.org/x) and <img src=x>")]);
    calzone.post(&format!("/api/threads/{id}/messages"), json!({ "prompt": "<script>alert(1)</script>" })).await;
    calzone.reply(&id).await;

    let json: Value = serde_json::from_str(&calzone.run(&["export", &id, "--json"]).await).unwrap();
    let entries = json["entries"].as_array().unwrap();
    assert_eq!((&json["thread"], entries.len()), (&calzone.thread(&id).await, calzone.entries(&id).await.len()));
    assert_eq!(entries.iter().find(|it| it["type"] == "call").unwrap()["value"]["content"], large);

    let markdown = calzone.run(&["export", &id]).await;
    assert_has(&markdown, "> **Done.**");
    let pieces: Vec<_> = pulldown_cmark::Parser::new(&markdown).collect();
    use pulldown_cmark::{Event, Tag};
    assert!(
        !pieces.iter().any(|it| matches!(it, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. })))
    );
    assert_eq!(markdown.lines().filter(|line| line.starts_with("## You")).count(), 2);
    assert!(pieces.iter().any(|it| matches!(it, Event::Text(text) if text.contains("<img src=x>"))));
    assert_has(calzone.cli(&["export", "nothing"]).await.2, "no thread");
}

#[tokio::test]
async fn retention_deletes_only_what_is_old_finished_and_read_and_the_disk_gets_it_back() {
    let mut calzone = Calzone::start().await;
    let words = |count: usize| (0..count).map(|it| format!("w{it} ")).collect::<String>();
    let mut ids = Vec::new();
    for turns in [vec![writing("/a", &words(20_000)), say(&words(100_000))], vec![], vec![], vec![]] {
        ids.push(calzone.ask(turns).await);
        calzone.reply(ids.last().unwrap()).await;
    }
    let [old, recent, pinned, unread] = ids.try_into().unwrap();
    let waiting = calzone.ask([call("ask_user", json!({ "question": "Which?" }))]).await;
    calzone.approval(&waiting).await;
    for id in [&old, &recent, &pinned, &waiting] {
        calzone.post(&format!("/api/threads/{id}/read"), json!({})).await;
    }
    calzone.expect(Method::PATCH, &format!("/api/threads/{pinned}"), json!({ "pinned": true })).await;
    assert!(calzone.terminate().await);
    [&old, &pinned, &unread, &waiting].iter().for_each(|id| calzone.age(id, 31));
    calzone.age(&recent, 29);
    // As the formats before this one were.
    calzone.database().execute_batch("PRAGMA auto_vacuum = NONE; VACUUM").unwrap();
    let size = |calzone: &Calzone| calzone.home().join("calzone.sqlite").metadata().unwrap().len();
    let before = size(&calzone);
    calzone.serve().await;

    assert_eq!(calzone.get("/api/storage?days=30").await["would_delete"], 1);
    assert_has(calzone.cli(&["settings", "--keep-days", "0"]).await.2, "from 1 to");
    assert_has(calzone.run(&["settings", "--keep-days", "30"]).await, "30 days");
    eventually("the disk to be freed", async || {
        (tree(&calzone.home().join("blobs")).is_empty() && size(&calzone) < before / 2).then_some(())
    })
    .await;
    assert!(tree(&calzone.home().join("scratch")).is_empty());
    assert_eq!(calzone.queue("all").await, [pinned, waiting, unread, recent]);
}

#[tokio::test]
async fn a_restore_lists_the_access_that_it_brings_back_and_the_secrets_that_it_lacks() {
    let calzone = Calzone::start().await;
    calzone.grant("taxes", "write").await;
    let mut entry = probe_server("2025-11-25");
    entry["env"] = json!({ "MAIL_TOKEN": "a-long-secret-token" });
    calzone.add_server("mail", entry).await;
    let mut restored = Calzone::unstarted(&[]).await;
    let report = restored.run(&["restore", &calzone.back_up().await]).await;
    let (access, secrets) = report.split_once("Enter these again").expect(&report);
    assert_has(access, &calzone.root.join("taxes").display().to_string());
    assert_has(secrets, "MAIL_TOKEN");
    restored.serve().await;
    let server = restored.settled("mail").await;
    assert_has(&server["reason"], "MAIL_TOKEN");
    assert!(!server.to_string().contains("os error") && server["variables"][0]["source"].is_null(), "{server}");
}
