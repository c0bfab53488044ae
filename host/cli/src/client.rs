//! The server as a command meets it: this same binary, started when none is running.

use calzone_client::{Client, Home};
use calzone_core::{Error, Result, ThreadId};
use calzone_engine::ThreadView;

use crate::terminal;

/// Says so if it had to start the server.
pub async fn connect() -> Result<Client> {
    let (client, is_new) = find_or_start().await?;
    if is_new {
        terminal::note(&format!(
            "Started Calzone in the background at {}. End it with: calzone stop",
            client.address()
        ));
    }
    Ok(client)
}

/// With whether it started one.
pub async fn find_or_start() -> Result<(Client, bool)> {
    match Client::find()? {
        Some(client) => Ok((client, false)),
        None => Client::start(&Home::find()?, &std::env::current_exe().map_err(Error::internal)?).await,
    }
}

pub async fn view_of(client: &Client, thread: &ThreadId) -> Result<ThreadView> {
    client.get(&["threads", &thread.0]).await
}
