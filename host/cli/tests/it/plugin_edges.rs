//! Uncommon input to the bundled plugins and the Rust SDK.

use crate::harness::*;

async fn text_of_docx(parts: &[(&str, &str)]) -> String {
    let calzone = Calzone::start().await;
    write(calzone.grant("docs", "read").await.join("a.docx"), zip_of_texts(parts));
    calzone.call("documents__text", json!({ "path": "/local/docs/a.docx" })).await.unwrap()
}

#[tokio::test]
async fn a_footnote_and_an_endnote_with_one_id_have_different_marks() {
    let body = "<document><p><r><t>Pay</t><footnoteReference id='1'/><endnoteReference id='1'/></r></p></document>";
    let text = text_of_docx(&[
        ("word/document.xml", body),
        ("word/footnotes.xml", "<footnotes><footnote id='1'><p><t>Soon</t></p></footnote></footnotes>"),
        ("word/endnotes.xml", "<endnotes><endnote id='1'><p><t>In full</t></p></endnote></endnotes>"),
    ])
    .await;
    for part in ["Pay[^1][^e1]", "[^1]: Soon", "[^e1]: In full"] {
        assert_has(&text, part);
    }
}

#[tokio::test]
async fn lists_of_one_kind_count_on_until_one_restarts() {
    let levels = "<lvl ilvl='0'><numFmt val='decimal'/><lvlText val='%1.'/></lvl>\
        <lvl ilvl='1'><numFmt val='decimal'/><lvlText val='%1.%2'/></lvl>";
    let numbering = format!(
        "<numbering><abstractNum abstractNumId='0'>{levels}</abstractNum>\
        <abstractNum abstractNumId='1'>{levels}</abstractNum>\
        <num numId='1'><abstractNumId val='0'/></num>\
        <num numId='2'><abstractNumId val='0'/></num>\
        <num numId='3'><abstractNumId val='0'/><lvlOverride ilvl='0'><startOverride val='7'/></lvlOverride></num>\
        <num numId='4'><abstractNumId val='1'/></num></numbering>"
    );
    let items = [(1, 0), (2, 0), (1, 1), (2, 1), (4, 0), (3, 0), (3, 0), (1, 0), (2, 1)].map(|(list, level)| {
        format!("<p><pPr><numPr><ilvl val='{level}'/><numId val='{list}'/></numPr></pPr><t>x</t></p>")
    });
    let body = format!("<document>{}</document>", items.concat());
    let text = text_of_docx(&[("word/document.xml", body.as_str()), ("word/numbering.xml", numbering.as_str())]).await;
    let labels: Vec<&str> = text.split_whitespace().filter(|it| *it != "x").collect();
    assert_eq!(labels, ["1.", "2.", "2.1", "2.2", "1.", "7.", "8.", "9.", "9.1"]);
}

#[tokio::test]
async fn tidy_reports_a_missing_file_as_moved_only_if_it_is_at_its_destination() {
    let calzone = Calzone::start().await;
    let docs = calzone.grant("docs", "write").await;
    for name in ["filed.txt", "gone.txt", "Taxes/old.txt"] {
        write(docs.join(name), name);
    }
    let id = calzone.skill("tidy", json!({})).await;
    let approval = calzone.approval(&id).await;
    let mut plan = approval["arguments"].clone();
    plan["moves"] = json!([{ "from": "filed.txt", "to": "Taxes" }, { "from": "gone.txt", "to": "Taxes" }]);
    std::fs::rename(docs.join("filed.txt"), docs.join("Taxes/filed.txt")).unwrap();
    std::fs::remove_file(docs.join("gone.txt")).unwrap();
    calzone.decide(&approval, json!({ "decision": "edit", "arguments": plan })).await;

    let report = calzone.reply(&id).await;
    for part in ["Moved 1 file in", "`Taxes`: 1 file", "`gone.txt`: it is no longer there"] {
        assert_has(&report, part);
    }
}

#[tokio::test]
async fn a_folder_that_is_not_empty_is_a_conflict() {
    let calzone = Calzone::start().await;
    write(calzone.grant("docs", "write").await.join("old/a"), "a");
    calzone.install("probe", json!({ "folders": { "docs": "write" } })).await;
    let kinds = calzone.succeeds("write", json!([{ "remove_empty_folder": "/local/docs/old" }])).await;
    assert_has(&kinds[0], "Conflict");
}

#[tokio::test]
async fn a_letter_can_be_the_delimiter_of_a_csv() {
    let calzone = Calzone::start().await;
    for letter in ['e', 'n', 'd'] {
        let code = format!("parseCsv('a{letter}b\\n1{letter}2', {{delimiter: '{letter}'}})");
        assert_eq!(calzone.eval(&code).await.unwrap(), r#"[{"a":"1","b":"2"}]"#, "{code}");
    }
}
