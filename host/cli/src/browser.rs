//! The user's browser.

use calzone_client::variable;

/// Returns whether a browser can open. With no display, the system would start a text browser, which is no use.
pub fn is_at_hand() -> bool {
    cfg!(target_os = "macos")
        || ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].into_iter().any(|name| variable(name).is_some())
}

pub async fn open(url: String) {
    if let Ok(Err(error)) = tokio::task::spawn_blocking(move || webbrowser::open(&url)).await {
        crate::terminal::note(&format!("No browser opened: {error}. Use the link above."));
    }
}
