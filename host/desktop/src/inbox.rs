//! The window with the server's own page.
//!
//! That page is given no token, only a one-time link. The one thing that it may ask of the app is the folder picker.

use std::path::{Path, PathBuf};

use calzone_client::{Client, Home};
use calzone_core::{Error, Result};
use reqwest::Url;
use serde::Deserialize;
use serde_json::json;
use tauri::ipc::CapabilityBuilder;
use tauri::webview::{DownloadEvent, NewWindowResponse};
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::{Mutex, oneshot};

use crate::server::{self, Server, in_time};
use crate::{Chosen, form, notifications};

/// The newest window. Each has a label of its own, so that none inherits what an earlier one's server was allowed.
#[derive(Default)]
pub struct Current(Mutex<Opened>);

#[derive(Default)]
struct Opened {
    number: u64,
    address: String,
}

impl Opened {
    fn label(&self) -> String {
        format!("inbox-{}", self.number)
    }
}

/// Brings the inbox forward, at `route` if there is one. What goes wrong is told in the form.
pub fn open(app: &AppHandle, route: Option<String>) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        if let Err(trouble) = show(&app, route.as_deref()).await {
            form::open(&app, Some(trouble));
        }
    });
}

pub async fn show(app: &AppHandle, route: Option<&str>) -> Result<()> {
    let (home, chosen, current) = (app.state::<Home>(), app.state::<Chosen>(), app.state::<Current>());
    let mut opened = current.0.lock().await;
    let known = chosen.borrow().clone();
    let server = match known {
        Some(server) => server,
        None => Server::stored(&home).await?,
    };
    let client = server.reach(&home).await;
    // Also if it is as before, so that the tray tries again at once. The user may have chosen another meanwhile.
    chosen.send_modify(|now| *now = now.take().or(Some(server.clone())));
    let client = client?;

    match app.get_webview_window(&opened.label()) {
        Some(window) if opened.address == client.address() => raise(&window, route).map_err(Error::internal)?,
        older => {
            let link = sign_in_link(&client).await?;
            *opened = Opened { number: opened.number + 1, address: client.address().to_owned() };
            build(app, &opened, link, route, matches!(server, Server::Local)).map_err(Error::internal)?;
            older.map_or(Ok(()), |older| older.destroy()).map_err(Error::internal)?;
        }
    }
    form::close(app);
    Ok(())
}

/// A local server may come back on another port, and an open window must follow it there.
pub async fn follow_to(app: &AppHandle, client: &Client) {
    let current = app.state::<Current>();
    let opened = current.0.lock().await;
    if opened.address != client.address() && app.get_webview_window(&opened.label()).is_some() {
        open(app, None);
    }
}

pub fn is_watched(app: &AppHandle) -> bool {
    app.webview_windows().iter().any(|(label, it)| label.starts_with("inbox-") && it.is_focused().unwrap_or(false))
}

/// Under the address that the user chose, whatever the server calls itself.
async fn sign_in_link(client: &Client) -> Result<Url> {
    #[derive(Deserialize)]
    struct Link {
        url: String,
    }
    let link: Link = in_time(client, client.post(&["links"], &json!({}))).await?;
    let code = link.url.rsplit('#').next().unwrap_or_default();
    Url::parse(&format!("{}/sign-in#{code}", client.address())).map_err(Error::internal)
}

fn raise(window: &WebviewWindow, route: Option<&str>) -> tauri::Result<()> {
    if let Some(route) = route {
        window.eval(format!("history.pushState(null, '', {})", json!(route)))?;
    }
    window.unminimize()?;
    window.set_focus()
}

fn build(app: &AppHandle, opened: &Opened, link: Url, route: Option<&str>, is_local: bool) -> tauri::Result<()> {
    let (label, origin) = (opened.label(), link.origin());
    // This computer's folders mean nothing to another.
    if is_local {
        let picker = CapabilityBuilder::new(&label).window(&label).local(false).permission("allow-pick-folder");
        app.add_capability(picker.remote(format!("{}/*", opened.address)))?;
    }
    let picker = if is_local { "(from) => window.__TAURI__.core.invoke('pick_folder', { from })" } else { "undefined" };
    let downloads = app.path().download_dir().or_else(|_| app.path().home_dir())?;
    WebviewWindowBuilder::new(app, label, WebviewUrl::External(link))
        .title("Calzone")
        .inner_size(1200.0, 780.0)
        .min_inner_size(360.0, 480.0)
        .center()
        .data_directory(server::folder(&app.state()).join("inbox"))
        .initialization_script(format!("window.calzoneDesktop = {{ start: {}, pickFolder: {picker} }}", json!(route)))
        // Or the page would never see a dropped file.
        .disable_drag_drop_handler()
        // On macOS, a link for a new window comes here first.
        .on_navigation(move |to| {
            if to.origin() != origin {
                open_in_browser(to.clone());
            }
            to.origin() == origin
        })
        .on_new_window(|to, _| {
            open_in_browser(to);
            NewWindowResponse::Deny
        })
        .on_document_title_changed(|window, title| drop(window.set_title(&title)))
        .on_download(move |_, event| {
            match event {
                DownloadEvent::Requested { destination, .. } => *destination = free_name(&downloads, destination),
                DownloadEvent::Finished { success: false, .. } => notifications::remark("The download failed", ""),
                DownloadEvent::Finished { path, .. } => {
                    notifications::remark("Saved", &path.unwrap_or(downloads.clone()).to_string_lossy());
                }
                _ => {}
            }
            true
        })
        .build()
        .map(drop)
}

fn open_in_browser(link: Url) {
    if matches!(link.scheme(), "http" | "https" | "mailto") {
        std::thread::spawn(move || webbrowser::open(link.as_str()));
    }
}

/// The web view's own choice is the working folder where the desktop names none for downloads.
fn free_name(folder: &Path, suggested: &Path) -> PathBuf {
    let name = suggested.file_name().unwrap_or_default().to_string_lossy();
    let mut path = folder.join(name.trim_start_matches('.'));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = folder.join(format!("{number}-{name}"));
    }
    path
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow, from: PathBuf) -> Option<PathBuf> {
    let (send, picked) = oneshot::channel();
    let picker = window.dialog().file().set_parent(&window).set_title("Choose a folder").set_directory(from);
    picker.pick_folder(|folder| drop(send.send(folder)));
    picked.await.ok()??.into_path().ok()
}

#[test]
fn a_download_replaces_nothing_and_is_never_hidden() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.md"), "mine").unwrap();
    let name = |suggested: &str| free_name(folder.path(), suggested.as_ref());
    assert_eq!(name("/elsewhere/notes.md"), folder.path().join("2-notes.md"));
    assert_eq!(name("/elsewhere/.profile"), folder.path().join("profile"));
}
