use std::time::{Duration, Instant};

use calzone_client::{Client, Home, Lock, variable};
use calzone_core::{Result, err};
use reqwest::Method;

use crate::progress::Meter;
use crate::terminal;

const STOP_TIME: Duration = Duration::from_secs(30);

pub async fn stop() -> Result<()> {
    terminal::say(if end().await? { "Stopped. Runs go on at the next start." } else { "Calzone is not running." });
    Ok(())
}

/// Stops the server, and returns whether one was running.
pub async fn end() -> Result<bool> {
    let Some(client) = Client::find()? else { return Ok(false) };
    let _meter = Meter::start("Stopping Calzone");
    client.send(client.request(Method::POST, &["stop"])).await?;
    let home = Home::find()?;
    let began = Instant::now();
    while variable("CALZONE_URL").is_none() && matches!(home.look(), Lock::Held(_)) {
        if began.elapsed() > STOP_TIME {
            return Err(err!(Unavailable, "The server was told to stop, and is still running.")
                .hint("Killing it loses nothing."));
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Ok(true)
}
