use std::io::{IsTerminal, Write};

use calzone_core::{Result, err};
use reqwest::Method;

use super::ThreadArgs;
use crate::client::connect;
use crate::terminal::{PLAIN, To};

pub async fn export(ThreadArgs { thread, format }: ThreadArgs) -> Result<()> {
    let client = connect().await?;
    let format = if format.json { "json" } else { "markdown" };
    let mut response =
        client.send(client.request(Method::GET, &["threads", &thread, "export"]).query(&[("format", format)])).await?;
    if std::io::stdout().is_terminal() {
        To::Output.write(PLAIN, &response.text().await.map_err(|error| client.lost(&error))?);
        return Ok(());
    }
    while let Some(piece) = response.chunk().await.map_err(|error| client.lost(&error))? {
        match std::io::stdout().write_all(&piece) {
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => break,
            written => written.map_err(|error| err!(Failed, "The export can't be written: {error}."))?,
        }
    }
    Ok(())
}
