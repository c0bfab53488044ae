//! The desktop app: a window on the server's own page, a tray icon and notifications.
//!
//! It holds no state but which [`server`] to use. [`inbox`] shows that server's page, signed in, and [`form`] asks for
//! another. [`events`] follows the server for the [`tray`] and for [`notifications`], with or without a window.
//! The server is a process of its own, so nothing here can stop a run.

mod events;
mod external;
mod form;
mod icon;
mod inbox;
mod notifications;
mod server;
mod tray;

use calzone_client::Home;
use tauri::{Manager, RunEvent};
use tokio::sync::watch;

use crate::server::Server;

/// The server in use. It is `None` until the server's token has been read.
type Chosen = watch::Sender<Option<Server>>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (chosen, changes) = watch::channel(None::<Server>);
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, _, _| inbox::open(app, None)))
        .plugin(tauri_plugin_dialog::init())
        .manage(Home::find()?)
        .manage::<Chosen>(chosen)
        .manage(inbox::Opened::default())
        .manage(form::Trouble::default())
        .invoke_handler(tauri::generate_handler![form::choice, inbox::choose, inbox::pick_folder])
        .setup(|app| {
            app.state::<Home>().create()?;
            let tray = tray::Tray::new(app.handle())?;
            tauri::async_runtime::spawn(events::follow(app.handle().clone(), tray, changes));
            inbox::open(app.handle(), None);
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|_app, event| match event {
        // Without an exit code, the last window has closed and the app stays in the tray. Quit passes a code.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => inbox::open(_app, None),
        _ => {}
    });
    Ok(())
}
