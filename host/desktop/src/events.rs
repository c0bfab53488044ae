//! Follows the server's events for as long as the app runs, and keeps the tray and the notifications up to date.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use calzone_client::Client;
use calzone_core::{Code, Error, Overview, Result, Seq, ThreadId, ThreadRow, err};
use eventsource_stream::{Event, Eventsource};
use futures::StreamExt;
use reqwest::Method;
use serde::Deserialize;
use tauri::{AppHandle, Manager};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::inbox;
use crate::notifications::Notifications;
use crate::server::{Server, in_time};
use crate::tray::Tray;

/// The connection counts as lost after this long, which is three of the server's heartbeats.
const SILENCE: Duration = Duration::from_secs(45);
const BATCH_TIME: Duration = Duration::from_millis(500);
const RETRY_LOCAL: Duration = Duration::from_secs(1);
const RETRY_REMOTE: Duration = Duration::from_secs(10);
/// After a long gap, such as a night's sleep, only this many of the newest threads are checked.
const MOST_CANDIDATES: usize = 50;
const MOST_AT_ONCE: usize = 5;

#[derive(Deserialize)]
struct Brief {
    thread: ThreadId,
    r#type: String,
}

struct Listener {
    app: AppHandle,
    tray: Tray,
    notifications: Notifications,
    cursor: Cursor,
}

/// The position in one server's events. It outlasts a connection, so that events missed meanwhile still notify.
#[derive(Default)]
struct Cursor {
    profile: String,
    address: String,
    after: Option<Seq>,
    /// The threads that may have arrived in Action or Unread, newest first.
    candidates: VecDeque<ThreadId>,
}

pub async fn follow(app: AppHandle, tray: Tray, mut chosen: watch::Receiver<Option<Server>>) {
    let mut listener = Listener { app, tray, notifications: Notifications::default(), cursor: Cursor::default() };
    loop {
        let server = chosen.borrow_and_update().clone();
        tokio::select! {
            changed = chosen.changed() => if changed.is_err() { return },
            () = async { listener.keep_listening(server).await; std::future::pending().await } => {}
        }
    }
}

impl Listener {
    /// Ends when the token is refused, since every further try would count as a failed sign-in.
    async fn keep_listening(&mut self, server: Option<Server>) {
        let Some(server) = server else { return };
        let (retry, gone) = match server {
            Server::Local => (RETRY_LOCAL, "The server is stopped"),
            Server::Remote(_) => (RETRY_REMOTE, "The server doesn't answer"),
        };
        loop {
            if let Ok(Some(client)) = server.find(&self.app.state())
                && let Err(Error { code: Code::Unauthorized, .. }) = self.listen(&server, &client).await
            {
                return self.tray.show("The server refuses the token".into(), None);
            }
            self.tray.show(gone.into(), None);
            sleep(retry).await;
        }
    }

    async fn listen(&mut self, server: &Server, client: &Client) -> Result<Infallible> {
        if self.cursor.profile != server.profile() {
            self.cursor = Cursor { profile: server.profile(), ..Cursor::default() };
            self.notifications = Notifications::default();
        }
        let request = client.request(Method::GET, &["events"]).query(&[("brief", true)]);
        let response = in_time(client, client.send(request.query(&[("after", self.cursor.after)]))).await?;
        let mut events = response.bytes_stream().eventsource();
        if self.cursor.address != client.address() {
            self.cursor.address = client.address().to_owned();
            inbox::follow_to(&self.app, server, client).await;
        }
        loop {
            self.tell(client).await?;
            let mut event = timeout(SILENCE, events.next()).await.map_err(|silent| client.lost(&silent))?;
            let until = Instant::now() + BATCH_TIME;
            loop {
                let heard = event.ok_or_else(|| err!(Unavailable, "The server ended its events."))?;
                self.cursor.note(&heard.map_err(|error| client.lost(&error))?);
                match timeout_at(until, events.next()).await {
                    Ok(next) => event = next,
                    Err(_) => break,
                }
            }
        }
    }

    async fn tell(&mut self, client: &Client) -> Result<()> {
        let Overview { action, unread, trouble, .. } = in_time(client, client.get(&["inbox"])).await?;
        let state = if trouble.is_some() { "Work is paused at" } else { "Connected to" };
        self.tray.show(format!("{state} {}", client.address()), Some((action, unread)));
        let mut capacity = if inbox::is_watched(&self.app) { 0 } else { MOST_AT_ONCE };
        while let Some(thread) = self.cursor.candidates.front().filter(|_| capacity > 0) {
            match in_time(client, client.get::<ThreadRow>(&["threads", &thread.0])).await {
                Ok(row) => {
                    let app = self.app.clone();
                    capacity -=
                        usize::from(self.notifications.tell_of(&row, move |route| inbox::open(&app, Some(route))));
                }
                Err(Error { code: Code::NotFound, .. }) => {}
                Err(other) => return Err(other),
            }
            self.cursor.candidates.pop_front();
        }
        self.cursor.candidates.clear();
        Ok(())
    }
}

impl Cursor {
    fn note(&mut self, event: &Event) {
        self.after = event.id.parse().ok().map(Seq).or(self.after);
        // Heartbeats and notices that the inbox was rearranged are not entries, so they don't parse.
        let Ok(Brief { thread, r#type }) = serde_json::from_str(&event.data) else { return };
        if matches!(r#type.as_str(), "approval" | "run_ended") {
            self.candidates.retain(|other| *other != thread);
            self.candidates.push_front(thread);
            self.candidates.truncate(MOST_CANDIDATES);
        }
    }
}
