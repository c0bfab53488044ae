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
