//! What the bundled guests make of input that is rare, but no mistake of the caller's.

use crate::harness::*;

#[tokio::test]
async fn a_script_may_pass_on_text_that_it_cut_through_an_emoji() {
    let calzone = Calzone::start().await;
    let code = r"const file_path = '/cut.txt';
        await tools.writeFile({file_path, content: '\\ud83c 🍕🍕'.slice(0, -1)});
        await tools.readFile({file_path})";
    assert_eq!(calzone.eval(code).await.as_deref(), Ok("\\ud83c 🍕\u{fffd}"));
}

#[tokio::test]
async fn fetch_adds_https_to_an_address_that_holds_another() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    let url = format!("{}/saved/{}", site.host, site.url("/"));
    let id = calzone.ask([call("fetch__page", json!({ "url": url }))]).await;
    assert_has(&calzone.approval(&id).await["title"], &site.host);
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
