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
