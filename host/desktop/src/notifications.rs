//! The system's notifications. A click on one opens its thread.

use std::collections::VecDeque;

use calzone_core::{Status, ThreadId, ThreadRow, text};
use notify_rust::Notification;
use tokio::sync::oneshot;

/// The number is limited because each notification holds a connection while it waits for a click.
const MOST_SHOWN: usize = 20;

/// The notifications that may still be on the screen, newest first. Dropping a sender withdraws its notification.
#[derive(Default)]
pub struct Notifications(VecDeque<(ThreadId, oneshot::Sender<()>)>);

impl Notifications {
    /// Shows a notification if the thread is in Action or Unread, and returns whether it did.
    /// A click calls `open` with the thread's route.
    pub fn tell_of(&mut self, row: &ThreadRow, open: impl FnOnce(String) + Send + 'static) -> bool {
        let (queue, what) = match row.status {
            Status::Waiting => ("action", "Needs you"),
            Status::Done if row.unread => ("unread", "Finished"),
            Status::Failed if row.unread => ("unread", "Failed"),
            _ => return false,
        };
        let (keep, withdrawn) = oneshot::channel();
        self.0.retain(|(thread, _)| *thread != row.id);
        self.0.push_front((row.id.clone(), keep));
        self.0.truncate(MOST_SHOWN);
        let route = format!("/{queue}/{}", row.id);
        let title = format!("{what}: {}", row.title);
        let body = row.snippet.clone();
        tauri::async_runtime::spawn(async move {
            if is_clicked(title, body, withdrawn).await {
                open(route);
            }
        });
        true
    }
}

/// Shows a notification that opens nothing when it is clicked.
pub fn remark(title: &'static str, body: &str) {
    let body = body.to_owned();
    tauri::async_runtime::spawn_blocking(move || notification(title, &body).show().map(drop));
}

/// This function blocks. It escapes the body, since a model wrote it and some Linux desktops read it as markup.
fn notification(title: &str, body: &str) -> Notification {
    let plain = |words: &str| text::line(&words.replace(char::is_control, " "), 200);
    let title = plain(title);
    let body = plain(body);
    #[cfg(target_os = "linux")]
    let body = match notify_rust::get_capabilities().is_ok_and(|it| !it.iter().any(|it| it == "body-markup")) {
        true => body,
        false => body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
    };
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application("org.calzone.desktop");
    Notification::new().appname("Calzone").icon("calzone-desktop").summary(&title).body(&body).finalize()
}

#[cfg(target_os = "linux")]
async fn is_clicked(title: String, body: String, withdrawn: oneshot::Receiver<()>) -> bool {
    use notify_rust::NotificationResponse;

    let show = move || notification(&title, &body).action("default", "Open").show();
    let Ok(Ok(shown)) = tauri::async_runtime::spawn_blocking(show).await else { return false };
    let mut is_clicked = false;
    tokio::select! {
        () = shown.wait_for_action_async(|it| is_clicked = !matches!(it, NotificationResponse::Closed(_))) => {}
        _ = withdrawn => {}
    }
    shown.close_async().await;
    is_clicked
}

/// On macOS a notification can't be withdrawn.
#[cfg(target_os = "macos")]
async fn is_clicked(title: String, body: String, _: oneshot::Receiver<()>) -> bool {
    let (click, clicked) = oneshot::channel();
    std::thread::spawn(move || {
        if let Ok(shown) = notification(&title, &body).action("default", "Open").show() {
            shown.wait_for_action(|action| {
                let _ = click.send(action != "__closed");
            });
        }
    });
    clicked.await.unwrap_or(false)
}
