//! Searching the inbox.

use reqwest::Method;

use crate::harness::*;

async fn find(calzone: &Calzone, words: &str, more: &str) -> Value {
    let words: String = words.bytes().map(|byte| format!("%{byte:02x}")).collect();
    calzone.get(&format!("/api/threads?q={words}{more}")).await
}

#[tokio::test]
async fn text_is_found_as_it_is_typed() {
    let calzone = Calzone::start().await;
    let cases: [(&str, &[&str], &[&str]); 12] = [
        ("Crème brûlée in Straße 5", &["creme", "BRÛLÉE", "cre\u{300}me", "strasse", "brul", "5 crème"], &["rulee"]),
        ("I like C++ and 100% of C#", &["c++", "100%", "C#", "%"], &["c--", "100$"]),
        ("我们明天去北京开会", &["北京", "京", "明天 开会", "北京。"], &["京北", "上海"]),
        ("東京でがんばる", &["東京", "がんばる"], &["かんばる"]),
        ("Write to ada@example.org", &["ada@example.org", "example.org", "@example"], &["ada@example.com"]),
        ("It isn’t read_file, is it?", &["isn't", "read_file", "isn’t it?"], &["read-file"]),
        ("NOT this OR (that) NEAR* x:y", &["NOT", "OR (that)", "NEAR*", "x:y", "\"this OR"], &["NOT milk"]),
        ("red onions, green olives", &["\"green olives\"", "olives red"], &["\"red olives\"", "\"green oliv\""]),
        ("Привет, МИР", &["мир", "прив"], &["пока"]),
        ("A pizza 🍕 **boldly** made", &["🍕", "boldly"], &["🍔"]),
        ("今天的**会议**纪要, the `cargo` build of my\\_app", &["会议纪要", "\"cargo build\"", "my_app"], &["*"]),
        ("A lone \" sign", &["\""], &["'; DROP TABLE threads; --", "\u{0}zz"]),
    ];
    for (reply, hits, misses) in cases {
        let id = calzone.ask([say(reply)]).await;
        calzone.reply(&id).await;
        let answer = calzone.entries_of(&id, "answer").await.remove(0);
        for words in hits {
            let found = &find(&calzone, words, "").await["threads"][0];
            assert_eq!((&found["id"], &found["hit"]["seq"]), (&json!(id), &answer["seq"]), "{words} in {reply}");
            assert_has(reply.replace(['*', '`', '\\'], ""), &text(&found["hit"]["text"]));
        }
        for words in misses {
            assert_eq!(find(&calzone, words, "").await["total"], 0, "{words} in {reply}");
        }
    }
}

#[tokio::test]
async fn terms_may_lie_in_different_entries_and_a_search_pages_within_its_queue() {
    let calzone = Calzone::start().await;
    let mut ids = Vec::new();
    for _ in 0..5 {
        ids.insert(
            0,
            calzone
                .ask([
                    call("write_file", json!({ "content": "x ".repeat(900), "file_path": "/anchovy" })),
                    say("No capers"),
                ])
                .await,
        );
        calzone.reply(&ids[0]).await;
    }
    calzone.post(&format!("/api/threads/{}/read", ids.remove(2)), json!({})).await;
    let first = find(&calzone, "task anchovy capers", "&queue=unread&limit=3").await;
    let rest = find(&calzone, "task anchovy capers", &format!("&queue=unread&cursor={}", text(&first["next"]))).await;
    let pages = [&first, &rest].map(|page| page["threads"].as_array().unwrap());
    assert_eq!(pages.into_iter().flatten().map(|it| text(&it["id"])).collect::<Vec<_>>(), ids);
    assert_eq!((&first["total"], &rest["next"]), (&json!(4), &Value::Null));
}

#[tokio::test]
async fn in_a_large_inbox_a_word_that_begins_too_many_others_is_taken_whole_and_the_answer_says_so() {
    let calzone = Calzone::start().await;
    let mut numbers = (1..).map(|it: u64| it.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut add = async |words: &str| {
        let filler: String = numbers.by_ref().take(5000).map(|it| format!(" part{it:x}{it:x}")).collect();
        calzone.reply(&calzone.ask([say(&format!("{words}{filler}"))]).await).await;
    };
    let check = async |cases: &[(&str, u32, Value)]| {
        for (words, total, too_broad) in cases {
            let page = find(&calzone, words, "").await;
            assert_eq!((&page["total"], &page["too_broad"]), (&json!(total), too_broad), "{words}");
        }
    };
    add("a part of the invoice").await;
    add("read_invoices").await;
    check(&[("part", 2, Value::Null), ("invoi", 2, Value::Null)]).await;
    for _ in 0..26 {
        add("").await;
    }
    check(&[
        ("part", 1, json!(["part"])),
        ("invoi", 2, Value::Null),
        ("read_inv", 1, Value::Null),
        ("zzz", 0, Value::Null),
    ])
    .await;
}

#[tokio::test]
async fn common_and_rare_terms_find_the_same_threads_as_reading_them_all() {
    let calzone = Calzone::start().await;
    let has = |thread: usize, word: &str| thread.is_multiple_of(word[1..].parse().unwrap());
    let words = |thread, words: &[&str]| {
        words.iter().filter(|it| has(thread, it)).fold("x".to_owned(), |all, it| all + " " + it)
    };
    let mut ids = Vec::new();
    for thread in 0..700 {
        let prompt = words(thread, &["n1", "n2", "n02", "n7", "n50"]);
        ids.push(text(&calzone.post("/api/threads", json!({ "prompt": prompt })).await["id"]));
        calzone.reply(&ids[thread]).await;
        // Some go on much later, so that their entries lie around those of others.
        if let Some(earlier) = thread.checked_sub(40).filter(|it| it % 3 == 0) {
            calzone.post(&format!("/api/threads/{}/messages", ids[earlier]), json!({ "prompt": "n3" })).await;
            calzone.reply(&ids[earlier]).await;
        }
    }
    for search in ["n1", "n1 n2", "n1 n50", "n3 n1 n50", "n3 n1", "n2 n3", "n7 n2", "n7 n02", "n1 n1"] {
        let (mut found, mut cursor) = (Vec::new(), json!(""));
        while let Some(from) = cursor.as_str() {
            let mut page = find(&calzone, search, &format!("&limit=70&cursor={from}")).await;
            found.extend(
                page["threads"].as_array().unwrap().iter().map(|it| ids.iter().position(|id| it["id"] == *id).unwrap()),
            );
            cursor = page["next"].take();
        }
        found.sort_unstable();
        let holds_all = |thread: &usize| search.split(' ').all(|it| has(*thread, it) && (it != "n3" || *thread < 660));
        assert_eq!(found, (0..700).filter(holds_all).collect::<Vec<_>>(), "{search}");
    }
}

#[tokio::test]
async fn a_new_title_is_found_and_the_old_one_is_not() {
    let calzone = Calzone::start().await;
    let id = calzone.ask([say("Done")]).await;
    for title in ["Oregano", "Basil"] {
        calzone.expect(Method::PATCH, &format!("/api/threads/{id}"), json!({ "title": title })).await;
    }
    assert_eq!(find(&calzone, "oregano", "").await["total"], 0);
    assert_eq!(find(&calzone, "basil", "").await["threads"][0]["hit"]["text"], "Basil");
}
