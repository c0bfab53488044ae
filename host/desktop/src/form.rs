//! The small window that asks which server to use, and says why one can't be reached.

use std::sync::Mutex;

use calzone_core::Error;
use serde::Serialize;
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindowBuilder};

use crate::server;

pub const LABEL: &str = "form";

/// Why the form was opened, if the user didn't ask for it.
#[derive(Default)]
pub struct Trouble(Mutex<Option<Error>>);

#[derive(Serialize)]
pub struct Choice {
    address: Option<String>,
    trouble: Option<Error>,
}

pub fn open(app: &AppHandle, trouble: Option<Error>) {
    if let Ok(mut kept) = app.state::<Trouble>().0.lock() {
        *kept = trouble;
    }
    let opened = match app.get_webview_window(LABEL) {
        Some(window) => window.reload().and_then(|()| window.set_focus()),
        None => WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
            .title("Connect")
            .on_document_title_changed(|window, title| drop(window.set_title(&title)))
            .inner_size(480.0, 560.0)
            .center()
            .data_directory(server::folder(&app.state()).join("form"))
            .build()
            .map(drop),
    };
    if let Err(error) = opened {
        eprintln!("No window can be opened: {error}");
    }
}

pub fn close(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL) {
        let _ = window.destroy();
    }
}

#[tauri::command]
pub fn choice(app: AppHandle) -> Choice {
    let trouble = app.state::<Trouble>().0.lock().ok().and_then(|kept| kept.clone());
    Choice { address: server::stored_address(&app.state()).ok().flatten(), trouble }
}
