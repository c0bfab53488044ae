//! `fetch` and `documents`. The files in `tests/documents` are one report, as several programs save it.

use std::path::Path;

use crate::harness::*;

#[tokio::test]
async fn each_bundled_description_is_what_its_component_says() {
    let calzone = Calzone::start().await;
    for id in ["tidy", "fetch", "documents"] {
        calzone.post("/api/plugins", json!({ "source": guest(id), "id": format!("my-{id}") })).await;
        let (mut said, bundled) =
            (calzone.plugin(&format!("my-{id}")).await["contents"].take(), calzone.plugin(id).await);
        assert!(bundled["trouble"].is_null() && bundled["manifest"]["id"] == id, "{bundled}");
        let is_same = said == bundled["contents"];
        said.as_object_mut().unwrap().remove("skipped");
        assert!(is_same, "plugins/{id}/description.json should be:\n{said:#}");
    }
}

#[tokio::test]
async fn fetch_asks_for_each_new_host_and_gives_markdown() {
    let (calzone, site, other) = (Calzone::start().await, Site::start().await, Site::start().await);
    let page = b"<!doctype html><meta charset=iso-8859-1><title>Men\xfa</title><script>steal()</script><nav>Home</nav>\
        <h1>Caf\xe9</h1><p>See <a href='../prices?a=1'>our <b>prices</b></a>.<img src='data:image/png;base64,AAAA' alt=Oven>\
        <table><tr><th>Dish<th>Price<tr><td>Calzone<td>9 &euro;</table>";
    site.serve("/moved", 301, &[("location", &other.url("/menu/today"))], "");
    other.serve("/menu/today", 200, &[("content-type", "text/html")], page);
    let id = calzone.ask([call("fetch__page", json!({ "url": site.url("/moved") }))]).await;
    for host in [&site.host, &other.host] {
        let card = calzone.approval(&id).await;
        assert_eq!(card["title"], format!("The plugin fetch wants to reach {host}."));
        assert_has(&card["notes"], "on this computer or its own network");
        calzone.decide(&card, json!({ "decision": "approve", "always": true })).await;
    }
    let expected = format!(
        "Title: Menú\n\n# Café\n\nSee [our **prices**]({}).(Image: Oven)\n\n| Dish | Price |\n| --- | --- |\n| Calzone | 9 € |",
        other.url("/prices?a=1")
    );
    assert_eq!(calzone.reply(&id).await, expected);

    let fetch = async |path: &str, offset: usize| {
        calzone.call("fetch__page", json!({ "url": site.url(path), "offset": offset })).await
    };
    site.serve("/long", 200, &[("content-type", "text/plain")], "é".repeat(30_000) + "end");
    site.serve("/gone", 404, &[("content-type", "text/html")], "<h1>No such page</h1>");
    site.serve("/photo", 200, &[("content-type", "image/png")], *b"\x89PNG\0\0");
    assert_has(fetch("/long", 0).await.unwrap(), "Read on with offset=30000.");
    assert_eq!(fetch("/long", 30_000).await.unwrap(), "end");
    assert_has(fetch("/gone", 0).await.unwrap_err(), "status 404. # No such page");
    assert_has(fetch("/photo", 0).await.unwrap_err(), "not a page but a file (image/png");
}

async fn with_documents() -> (Calzone, std::path::PathBuf) {
    let calzone = Calzone::start().await;
    let (docs, samples) =
        (calzone.grant("docs", "read").await, Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/documents"));
    tree(&samples).iter().for_each(|name| write(docs.join(name), std::fs::read(samples.join(name)).unwrap()));
    (calzone, docs)
}

async fn text_of(calzone: &Calzone, name: &str) -> Result<String, String> {
    calzone.call("documents__text", json!({ "path": format!("/local/docs/{name}") })).await
}

#[tokio::test]
async fn documents_keeps_each_row_of_a_table_whole_whoever_wrote_the_file() {
    let (calzone, docs) = with_documents().await;
    let reports: Vec<String> = tree(&docs).into_iter().filter(|name| name.starts_with("report-")).collect();
    assert_eq!(reports.len(), 10);
    for name in reports {
        let text = text_of(&calzone, &name).await.unwrap();
        let cells = |line: &str| {
            line.split(['|', '\t'])
                .flat_map(|it| it.split("  "))
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join("|")
        };
        let rows: Vec<String> =
            text.lines().map(cells).filter(|row| row.starts_with("Order ") && row.contains('|')).collect();
        let row = |number: u32| {
            format!(
                "Order {number}|{}2026-03-{:02}|{number}.25",
                if number == 3 { "" } else { "Café Müller|" },
                number % 28 + 1
            )
        };
        assert_eq!(rows, (1..=70).map(row).collect::<Vec<_>>(), "{name}:\n{text}");
        assert!(text.contains("Quarterly orders") && text.contains("The office filed 12 €."), "{name}:\n{text}");
        if name.ends_with(".pdf") {
            assert_has(&text, "[Page 2 of ");
            // Where a cell is empty, the next one stays in its own column.
            let column = |order: &str| {
                text.lines().find(|it| it.contains(order)).unwrap().split("2026").next().unwrap().chars().count()
            };
            assert_eq!(column("Order 3 "), column("Order 4 "), "{name}:\n{text}");
        }
    }
}

#[tokio::test]
async fn documents_changes_no_figure_and_moves_no_cell() {
    let (calzone, docs) = with_documents().await;
    for (html, expected) in [
        (
            "<table><tr><th>Born<td>1815<tr><th>Died<td>1852</table>",
            "|  |  |\n| --- | --- |\n| Born | 1815 |\n| Died | 1852 |",
        ),
        (
            "<table><tr><td>a<td>b<td>c<tr><th rowspan=2>d<td colspan=2>e<tr><td><td>f|g</table>",
            "| d | e |  |\n| d |  | f\\|g |",
        ),
        ("<table><tr><td><h1>Menu</h1><td><p>Open</p></table>", "# Menu\n\nOpen"),
        ("<p>10<sup>2</sup> at <del>$50</del> $40", "10^2 at ~~$50~~ $40"),
    ] {
        write(docs.join("page.html"), html);
        assert_has(text_of(&calzone, "page.html").await.unwrap(), expected);
    }
    let paper = text_of(&calzone, "paper.pdf").await.unwrap();
    let lines: Vec<&str> =
        paper.lines().map(str::trim).filter(|it| it.contains(" column")).map(|it| &it[..6]).collect();
    assert_eq!(lines, [["Left c"; 12], ["Right "; 12]].concat(), "{paper}");
    ["It cost 100^2 in all", "DRAFT", "שלום 2026 עולם"].iter().for_each(|part| assert_has(&paper, part));
    assert_has(
        text_of(&calzone, "contract.docx").await.unwrap(),
        "1. Pay 10^2\n\n  a. Soon\n\n  b. In full\n\n2. See clause 1[^",
    );
}

#[tokio::test]
async fn documents_names_a_scan_and_what_else_it_cannot_read() {
    let (calzone, docs) = with_documents().await;
    for name in ["report-chromium.pdf", "report-pandoc.docx", "report-openpyxl.xlsx"] {
        write(docs.join(format!("half-{name}")), &std::fs::read(docs.join(name)).unwrap()[..200]);
        assert_has(text_of(&calzone, &format!("half-{name}")).await.unwrap_err(), "damaged or incomplete");
    }
    write(docs.join("old.doc"), b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
    write(docs.join("empty.pdf"), "");
    for (name, told) in [
        ("scan.pdf", "it is a scan"),
        ("locked.pdf", "it has a password"),
        ("old.doc", "old format"),
        ("empty.pdf", "it is empty"),
        ("absent.pdf", "No such file"),
    ] {
        assert_has(text_of(&calzone, name).await.unwrap_err(), told);
    }
    let mixed = text_of(&calzone, "partly-scanned.pdf").await.unwrap();
    assert!(mixed.contains("Quarterly orders") && mixed.contains("[Page 2 of 2: a scan"), "{mixed}");
}

#[tokio::test]
async fn fetch_adds_https_to_an_address_that_holds_another() {
    let (calzone, site) = (Calzone::start().await, Site::start().await);
    let url = format!("{}/saved/{}", site.host, site.url("/"));
    let id = calzone.ask([call("fetch__page", json!({ "url": url }))]).await;
    assert_has(&calzone.approval(&id).await["title"], &site.host);
}
