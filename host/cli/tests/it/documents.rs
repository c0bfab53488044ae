//! The `documents` guest on uncommon files.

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
async fn a_sparse_sheet_of_four_billion_cells_is_over_the_limit() {
    let calzone = Calzone::start_with(&[("CALZONE_GUEST_CPU_SECONDS", "1000")]).await;
    let cell = "<c><v>1</v></c>";
    let (wide, narrow) = (cell.repeat(1 << 14), format!("<row>{cell}</row>").repeat((1 << 18) - 1));
    let sheet = format!("<worksheet><sheetData><row>{wide}</row>{narrow}</sheetData></worksheet>");
    let link = |kind: &str, to: &str| {
        format!(r#"<Relationships><Relationship Id="a" Type="/relationships/{kind}" Target="{to}"/></Relationships>"#)
    };
    let book = zip_of_texts(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_str()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "sheet.xml").as_str()),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Sparse" id="a"/></sheets></workbook>"#),
        ("xl/sheet.xml", sheet.as_str()),
    ]);
    write(calzone.grant("docs", "read").await.join("sparse.xlsx"), book);
    let read = calzone.call("documents__text", json!({ "path": "/local/docs/sparse.xlsx" })).await;
    assert_has(read.unwrap_err(), "its text is over the limit");
}
