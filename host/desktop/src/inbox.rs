//! The window with the server's own page.
//!
//! That page is given no token, only a one-time link. The one thing that it may ask of the app is the folder picker.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use calzone_client::{Client, Home};
use calzone_core::{Digest, Error, Result};
use reqwest::Url;
use serde::Deserialize;
use serde_json::json;
use tauri::ipc::CapabilityBuilder;
use tauri::webview::{NewWindowResponse, PermissionKind, PermissionResponse};
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::{Mutex, oneshot};

use crate::server::{self, Server, in_time};
use crate::{Chosen, external, form};

/// The address at which each window was last opened, by the window's label, which is its server's profile.
#[derive(Default)]
pub struct Opened(Mutex<HashMap<String, String>>);

/// Brings the inbox forward, at `route` if there is one. Any error is shown in the form.
pub fn open(app: &AppHandle, route: Option<String>) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        if let Err(trouble) = show(&app, route.as_deref()).await {
            form::open(&app, Some(trouble));
        }
    });
}

pub async fn show(app: &AppHandle, route: Option<&str>) -> Result<()> {
    let home = app.state::<Home>();
    let chosen = app.state::<Chosen>();
    let opened = app.state::<Opened>();
    let mut opened = opened.0.lock().await;
    let known = chosen.borrow().clone();
    let server = match known {
        Some(server) => server,
        None => Server::stored(&home).await?,
    };
    let client = server.reach(&home).await;
    // Notify even if nothing changed, so that the tray retries at once. Keep a server that the user chose meanwhile.
    chosen.send_modify(|now| *now = now.take().or(Some(server.clone())));
    let client = client?;
    let label = server.profile();

    match app.get_webview_window(&label).filter(|_| opened.get(&label).is_some_and(|it| it == client.address())) {
        Some(window) => raise(&window, route).map_err(Error::internal)?,
        None => {
            let link = sign_in_link(&client).await?;
            windows(app).try_for_each(|older| older.destroy()).map_err(Error::internal)?;
            // A label is free only once the main thread has seen its window go.
            while app.get_webview_window(&label).is_some() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
            build(app, &server, link, route, !opened.contains_key(&label)).map_err(Error::internal)?;
            opened.insert(label, client.address().to_owned());
        }
    }
    form::close(app);
    Ok(())
}

/// A local server may come back on another port, and an open window must follow it there.
pub async fn follow_to(app: &AppHandle, server: &Server, client: &Client) {
    let label = server.profile();
    let opened = app.state::<Opened>();
    let has_moved = opened.0.lock().await.get(&label).is_some_and(|it| it != client.address());
    if has_moved && app.get_webview_window(&label).is_some() {
        open(app, None);
    }
}

pub fn is_watched(app: &AppHandle) -> bool {
    windows(app).any(|it| it.is_focused().unwrap_or(false))
}

fn windows(app: &AppHandle) -> impl Iterator<Item = WebviewWindow> + use<> {
    app.webview_windows().into_values().filter(|it| it.label() != form::LABEL)
}

/// Builds the link from the address that the user chose, whatever the server calls itself.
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

fn build(app: &AppHandle, server: &Server, link: Url, route: Option<&str>, is_first: bool) -> tauri::Result<()> {
    let label = server.profile();
    let origin = link.origin();
    let mut picker = "undefined";
    // Only the local server gets the folder picker, since this computer's folders mean nothing to another.
    if let Server::Local = server {
        let allowed = CapabilityBuilder::new(&label).window(&label).local(false).permission("allow-pick-folder");
        app.add_capability(allowed.remote(format!("{}/*", origin.ascii_serialization())))?;
        picker = "(from) => window.__TAURI__.core.invoke('pick_folder', { from })";
    }
    let window = WebviewWindowBuilder::new(app, &label, WebviewUrl::External(link))
        .title("Calzone")
        .inner_size(1200.0, 780.0)
        .min_inner_size(360.0, 480.0)
        .center()
        // Linux separates cookies by the data directory, and macOS by the profile identifier.
        .data_directory(server::folder(&app.state()).join(&label))
        .profile_identifier(Digest::of(&label).0.as_chunks().0[0])
        .initialization_script(format!("window.calzoneDesktop = {{ start: {}, pickFolder: {picker} }}", json!(route)))
        // With Tauri's own handler, the page would never see a dropped file.
        .disable_drag_drop_handler()
        // On macOS, a link for a new window comes here first.
        .on_navigation(move |to| {
            if to.origin() != origin {
                external::open_in_browser(to.clone());
            }
            to.origin() == origin
        })
        .on_new_window(|to, _| {
            external::open_in_browser(to);
            NewWindowResponse::Deny
        })
        .on_permission_request(|_, kind| match kind {
            PermissionKind::Camera | PermissionKind::Microphone => PermissionResponse::Deny,
            _ => PermissionResponse::Default,
        })
        .on_document_title_changed(|window, title| drop(window.set_title(&title)));
    // On Linux the download handler outlasts its window, and also serves later windows with the same label.
    if is_first || !cfg!(target_os = "linux") { window.on_download(external::download) } else { window }
        .build()
        .map(drop)
}

#[tauri::command]
pub async fn pick_folder(window: WebviewWindow, from: PathBuf) -> Option<PathBuf> {
    let (send, picked) = oneshot::channel();
    let picker = window.dialog().file().set_parent(&window).set_title("Choose a folder").set_directory(from);
    picker.pick_folder(|folder| drop(send.send(folder)));
    picked.await.ok()??.into_path().ok()
}

#[tauri::command]
pub async fn choose(app: AppHandle, address: Option<String>, token: String) -> Result<()> {
    let server = Server::choose(&app.state::<Home>(), address.as_deref(), &token).await?;
    app.state::<Chosen>().send_replace(Some(server));
    show(&app, None).await
}
