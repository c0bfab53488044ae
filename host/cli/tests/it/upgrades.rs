//! The safe defaults reach a data folder of an earlier format.

use std::fs::File;

use flate2::read::GzDecoder;

use crate::harness::*;

#[tokio::test]
async fn format_6_gets_the_new_patterns_a_fixed_prompt_and_tidys_card() {
    let mut calzone = Calzone::unstarted(&[]).await;
    let archive = File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.0/data.tar.gz")).unwrap();
    tar::Archive::new(GzDecoder::new(archive)).unpack(calzone.home()).unwrap();
    let rules =
        json!({ "hidden": ["diary*", ".env*", ".env.sample"], "protected": ["thesis"], "expiry_seconds": 86_400_000 });
    let kept = json!({ "tool": "fetch__page", "within": null, "mode": "off" });
    let switches = json!([{ "tool": "tidy__apply", "within": "tidy", "mode": "allow" }, kept]);
    for (name, value) in [("rules", rules), ("switches", switches)] {
        calzone
            .database()
            .execute("REPLACE INTO settings (name, value) VALUES (?, ?)", (name, value.to_string()))
            .unwrap();
    }
    calzone.serve().await;

    let docs = calzone.grant("docs", "write").await;
    for (name, may_read, may_write) in [
        ("diary.md", false, false),
        (".env", false, false),
        (".env.sample", false, false),
        (".npmrc", false, false),
        ("thesis", true, false),
        (".config/autostart/a.desktop", true, false),
        (".env.example", true, true),
    ] {
        write(docs.join(name), "x");
        let file_path = format!("/local/docs/{name}");
        let reading = calzone.call("read_file", json!({ "file_path": file_path })).await;
        let writing = calzone.call("write_file", json!({ "file_path": file_path, "content": "y" })).await;
        assert_eq!((reading.is_ok(), writing.is_ok()), (may_read, may_write), "{name}");
    }
    assert_eq!(calzone.get("/api/rules").await["expiry_seconds"], 86_400_000);
    assert_eq!(calzone.get("/api/automations").await["automations"][0]["fixed_prompt"], true);
    assert_eq!(calzone.plugin("tidy").await["switches"], json!([]));
    assert_eq!(calzone.plugin("fetch").await["switches"], json!([kept]));
}
