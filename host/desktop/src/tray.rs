//! The tray icon, with how many threads wait in Action, and its menu.

use tauri::menu::{Menu, MenuItem, PredefinedMenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Wry};

use crate::{form, icon, inbox};

pub struct Tray {
    icon: TrayIcon,
    state: MenuItem<Wry>,
    action: MenuItem<Wry>,
    unread: MenuItem<Wry>,
    shown: (String, Option<(u32, u32)>),
}

impl Tray {
    pub fn new(app: &AppHandle) -> tauri::Result<Self> {
        let item = |id: &str, label: &str| MenuItem::with_id(app, id, label, id != "state", None::<&str>);
        let state = item("state", "Connecting")?;
        let action = item("action", "Action")?;
        let unread = item("unread", "Unread")?;
        let menu = Menu::with_items(
            app,
            &[
                &item("open", "Open Calzone")?,
                &action,
                &unread,
                &PredefinedMenuItem::separator(app)?,
                &state,
                &item("server", "Change server…")?,
                &PredefinedMenuItem::separator(app)?,
                &item("quit", "Quit (runs go on)")?,
            ],
        )?;
        let icon = TrayIconBuilder::with_id("calzone").icon(icon::with_count(None)?).menu(&menu);
        let icon = icon.on_menu_event(|app, event| match event.id().as_ref() {
            "open" => inbox::open(app, None),
            queue @ ("action" | "unread") => inbox::open(app, Some(format!("/{queue}"))),
            "server" => form::open(app, None),
            "quit" => app.exit(0),
            _ => {}
        });
        Ok(Self { icon: icon.build(app)?, state, action, unread, shown: Default::default() })
    }

    /// `counts` holds the numbers of threads in Action and Unread, if they are known.
    pub fn show(&mut self, state: String, counts: Option<(u32, u32)>) {
        let now = (state, counts);
        if self.shown != now && self.draw(&now.0, counts).is_ok() {
            self.shown = now;
        }
    }

    fn draw(&self, state: &str, counts: Option<(u32, u32)>) -> tauri::Result<()> {
        let (action, unread) = counts.unzip();
        let label = |name: &str, count: Option<u32>| count.map_or(name.to_owned(), |it| format!("{name} ({it})"));
        self.state.set_text(state)?;
        self.action.set_text(label("Action", action))?;
        self.unread.set_text(label("Unread", unread))?;
        self.icon.set_tooltip(Some(action.map_or(state.to_owned(), |it| format!("Calzone: {it} in Action"))))?;
        self.icon.set_icon(Some(icon::with_count(action)?))
    }
}
