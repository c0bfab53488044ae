use reqwest::Method;

use crate::harness::*;

async fn find(calzone: &Calzone, words: &str, more: &str) -> Value {
    let words: String = words.bytes().map(|byte| format!("%{byte:02x}")).collect();
    calzone.get(&format!("/api/threads?q={words}{more}")).await
}

#[tokio::test]
async fn text_is_found_as_it_is_typed() {
    let calzone = Calzone::start().await;
    let cases: [(&str, &[&str], &[&str]); 11] = [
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
        ("A lone \" sign", &["\""], &["'; DROP TABLE threads; --", "\u{0}zz"]),
    ];
    for (reply, hits, misses) in cases {
        let id = calzone.ask([say(reply)]).await;
        calzone.reply(&id).await;
        let answer = calzone.entries_of(&id, "answer").await.remove(0);
        for words in hits {
            let found = &find(&calzone, words, "").await["threads"][0];
            assert_eq!((&found["id"], &found["hit"]["seq"]), (&json!(id), &answer["seq"]), "{words} in {reply}");
            assert_has(reply, &text(&found["hit"]["text"]));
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
        ids.insert(0, calzone.ask([call("glob", json!({ "pattern": "anchovy*" })), say("No capers")]).await);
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
async fn a_word_begins_others_however_many_there_are() {
    let calzone = Calzone::start().await;
    for number in 0..6 {
        let words: Vec<_> = (0..400).map(|it| format!("part{number}x{it}")).collect();
        calzone.reply(&calzone.ask([say(&words.join(" "))]).await).await;
    }
    for (words, total) in [("par", 6), ("part5", 1), ("part5x39", 1), ("part0x0-", 0), ("par part2x7", 1)] {
        assert_eq!(find(&calzone, words, "").await["total"], total, "{words}");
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
