//! Handles what leaves the inbox's window: links for the browser, and downloads.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use reqwest::Url;
use serde_json::json;
use tauri::webview::DownloadEvent;
use tauri::{Manager, Webview};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons};

use crate::notifications;

/// Links open no more often than this, so that a page can't bury the screen in tabs.
const BETWEEN_LINKS: Duration = Duration::from_secs(1);

pub fn open_in_browser(link: Url) {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    let Ok(mut last) = LAST.lock() else { return };
    if matches!(link.scheme(), "http" | "https" | "mailto") && last.is_none_or(|at| at.elapsed() > BETWEEN_LINKS) {
        *last = Some(Instant::now());
        std::thread::spawn(move || webbrowser::open(link.as_str()));
    }
}

/// The state of the download prompt. Only one is open at a time, so that a page can't pile them up.
enum Consent {
    Unasked,
    Asking,
    Given(Url),
}

static CONSENT: Mutex<Consent> = Mutex::new(Consent::Unasked);

/// Returns whether the download may go on. We pick the folder, as the web view falls back on the working directory.
pub fn download(view: Webview, event: DownloadEvent<'_>) -> bool {
    let folder = view.path().download_dir().or_else(|_| view.path().home_dir().map(|home| home.join("Downloads")));
    let Ok(folder) = folder else { return false };
    match event {
        DownloadEvent::Requested { url, destination } => {
            let Ok(mut consent) = CONSENT.lock() else { return false };
            *destination = free_name(&folder, destination);
            match std::mem::replace(&mut *consent, Consent::Asking) {
                Consent::Given(approved) if approved == url => *consent = Consent::Unasked,
                Consent::Asking => return false,
                Consent::Unasked | Consent::Given(_) => {
                    ask_to_download(view, url, destination);
                    return false;
                }
            }
            return std::fs::create_dir_all(folder).is_ok();
        }
        // A download that was stopped for the question ends as a failed one.
        DownloadEvent::Finished { success: false, .. }
            if CONSENT.lock().is_ok_and(|it| matches!(*it, Consent::Asking)) => {}
        DownloadEvent::Finished { success: false, .. } => notifications::remark("The download failed", ""),
        DownloadEvent::Finished { path, .. } => {
            notifications::remark("Saved", &path.unwrap_or(folder).to_string_lossy())
        }
        _ => {}
    }
    true
}

/// The web view can't wait for an answer, so the download is stopped, and started again after a yes.
fn ask_to_download(view: Webview, url: Url, destination: &Path) {
    let question = view.dialog().message(format!("Save this file?\n\n{}", destination.display())).title("Download");
    question.buttons(MessageDialogButtons::OkCancelCustom("Save".into(), "Cancel".into())).show(move |is_approved| {
        let Ok(mut consent) = CONSENT.lock() else { return };
        *consent = if is_approved { Consent::Given(url.clone()) } else { Consent::Unasked };
        drop(consent);
        let link = json!({ "href": url.as_str(), "download": "" });
        if is_approved && view.eval(format!("Object.assign(document.createElement('a'), {link}).click()")).is_err() {
            notifications::remark("The download failed", "");
        }
    });
}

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

#[test]
fn a_download_replaces_nothing_and_is_never_hidden() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.md"), "mine").unwrap();
    let name = |suggested: &str| free_name(folder.path(), suggested.as_ref());
    assert_eq!(name("/elsewhere/notes.md"), folder.path().join("2-notes.md"));
    assert_eq!(name("/elsewhere/.profile"), folder.path().join("profile"));
}
