//! Which server the app shows: the data folder's own, or one whose token is in the system's secret store.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::time::Duration;

use calzone_client::{Client, Home, is_loopback};
use calzone_core::{Code, Digest, Error, Overview, Result, err, limits};
use keyring::Entry;
use reqwest::Url;
use serde::{Deserialize, Serialize};

const ANSWER_TIME: Duration = Duration::from_secs(20);
const ADDRESS_CHARS: usize = 2000;

#[derive(Clone)]
pub enum Server {
    Local,
    Remote(Client),
}

/// The contents of `desktop/server.json` in the data folder.
#[derive(Default, Serialize, Deserialize)]
struct Stored {
    /// This is `None` for the local server.
    address: Option<String>,
}

impl Server {
    pub async fn stored(home: &Home) -> Result<Self> {
        match stored_address(home)? {
            Some(address) => remote(origin_of(&address)?, "").await.map(|(client, _)| Self::Remote(client)),
            None => Ok(Self::Local),
        }
    }

    /// Saves the choice only once that server has answered. An empty token means the one stored for that address.
    pub async fn choose(home: &Home, address: Option<&str>, token: &str) -> Result<Self> {
        let before = stored_address(home).ok().flatten();
        let (server, address) = match address {
            Some(address) => {
                let (client, token) = remote(origin_of(address)?, token).await?;
                in_time(&client, client.get::<Overview>(&["inbox"])).await?;
                let address = client.address().to_owned();
                with_entry(&address, move |entry| entry.set_password(&token)).await?;
                (Self::Remote(client), Some(address))
            }
            None => (Self::Local.reach(home).await.map(|_| Self::Local)?, None),
        };
        store(home, &Stored { address: address.clone() }).map_err(|error| home.unusable(&error))?;
        if let Some(left) = before.filter(|before| Some(before) != address.as_ref()) {
            // A locked secret store must not keep the user from switching servers.
            let _ = with_entry(&left, Entry::delete_credential).await;
        }
        Ok(server)
    }

    /// Names the server's window and cookie jar. A cookie goes to every port of its host, so no two servers share one.
    pub fn profile(&self) -> String {
        match self {
            Self::Local => "local".into(),
            Self::Remote(client) => format!("remote-{}", &Digest::of(client.address()).to_string()[..16]),
        }
    }

    /// Starts the local server if it is not running.
    pub async fn reach(&self, home: &Home) -> Result<Client> {
        match self.find(home)? {
            Some(client) => Ok(client),
            None => Ok(Client::start(home, &program()?).await?.0),
        }
    }

    /// Unlike `reach`, this never starts the server, so that it stays stopped after `calzone stop`.
    pub fn find(&self, home: &Home) -> Result<Option<Client>> {
        match self {
            Self::Local => Client::of(home),
            Self::Remote(client) => Ok(Some(client.clone())),
        }
    }
}

pub async fn in_time<T>(client: &Client, request: impl Future<Output = Result<T>>) -> Result<T> {
    let answer = tokio::time::timeout(ANSWER_TIME, request).await.map_err(|late| client.lost(&late))?;
    answer.map_err(|error| match error.code {
        Code::Unauthorized => error.hint("Enter that server's CALZONE_TOKEN, or the file token in its data folder."),
        _ => error,
    })
}

/// Agents can't reach the data folder, which makes it the place for the window's cookie too.
pub fn folder(home: &Home) -> PathBuf {
    home.0.join("desktop")
}

fn file(home: &Home) -> PathBuf {
    folder(home).join("server.json")
}

pub fn stored_address(home: &Home) -> Result<Option<String>> {
    let text = match std::fs::read_to_string(file(home)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| error.to_string()),
    };
    let parse = |text: String| serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|it| it.to_string());
    text.and_then(parse)
        .map(|stored: Stored| stored.address)
        .map_err(|why| err!(Invalid, "{} can't be read: {why}.", file(home).display()).hint("Choose a server anew."))
}

fn store(home: &Home, stored: &Stored) -> std::io::Result<()> {
    std::fs::create_dir_all(folder(home))?;
    let mut new = tempfile::NamedTempFile::new_in(folder(home))?;
    new.write_all(&serde_json::to_vec(stored)?)?;
    new.as_file().sync_all()?;
    Ok(new.persist(file(home)).map(drop)?)
}

/// Accepts any URL of the inbox, as people copy it. Plain HTTP is allowed only to this computer, as for a tunnel.
fn origin_of(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    if typed.chars().count() > ADDRESS_CHARS {
        return Err(err!(Limit, "An address is limited to {ADDRESS_CHARS} characters."));
    }
    let whole = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
    let url = Url::parse(&whole).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| {
        err!(Invalid, "That is not a server's address.").hint("Enter one like https://calzone.example.org.")
    })?;
    if url.scheme() == "http" && !is_loopback(&url) {
        let error = err!(Denied, "Over http://, the token and your threads would travel unencrypted.");
        return Err(error.hint("Put a proxy with TLS in front of the server, or reach it through an SSH tunnel."));
    }
    Url::parse(&url.origin().ascii_serialization()).map_err(Error::internal)
}

async fn remote(origin: Url, typed: &str) -> Result<(Client, String)> {
    let address = origin.origin().ascii_serialization();
    let token = match typed.trim_start_matches('\u{feff}').trim() {
        "" => with_entry(&address, Entry::get_password).await?,
        typed if typed.len() <= limits::SECRET.bytes() && !typed.contains(char::is_control) => typed.to_owned(),
        _ => return Err(err!(Invalid, "A token is one line of at most {}.", limits::SECRET)),
    };
    let is_local = is_loopback(&origin);
    Ok((Client::new(origin, token.clone(), is_local)?, token))
}

async fn with_entry<T: Send + 'static>(
    address: &str,
    work: impl FnOnce(&Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T> {
    let name = address.to_owned();
    let done = tauri::async_runtime::spawn_blocking(move || work(&Entry::new("calzone-desktop", &name)?));
    done.await.map_err(Error::internal)?.map_err(|error| match error {
        keyring::Error::NoEntry => err!(Unauthorized, "No token is kept for {address}.").hint("Enter its token."),
        other => err!(Unavailable, "The system's secret store can't be used: {other}.")
            .hint("Unlock it, or install one such as GNOME Keyring, and start this app again."),
    })
}

/// An app that is started from a menu lacks the shell's PATH, so the usual places are tried too.
fn program() -> Result<PathBuf> {
    let beside = std::env::current_exe().ok().and_then(|app| Some(app.parent()?.to_owned()));
    let path = std::env::var_os("PATH").unwrap_or_default();
    let usual = std::env::home_dir().into_iter().flat_map(|home| [home.join(".local/bin"), home.join(".cargo/bin")]);
    let folders = beside.into_iter().chain(std::env::split_paths(&path)).chain(usual);
    let mut found = folders.filter(|it| it.is_absolute()).filter_map(|it| which::which(it.join("calzone")).ok());
    found.next().ok_or_else(|| {
        let error = err!(Unavailable, "The calzone program is not beside this app or on the PATH.");
        error.hint("Install it, or connect to another computer.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_taken_as_people_copy_it_and_only_if_the_token_is_safe_there() {
        for (typed, expected) in [
            (" calzone.example.org\n", Ok("https://calzone.example.org/")),
            ("HTTPS://me:pw@Example.org:8443/action/abc?q=1#code", Ok("https://example.org:8443/")),
            ("http://localhost:7425/all", Ok("http://localhost:7425/")),
            ("http://[::1]:7425", Ok("http://[::1]:7425/")),
            ("http://192.0.2.1:7425", Err(Code::Denied)),
            ("http://localhost@example.org", Err(Code::Denied)),
            ("http://127.0.0.1.example.org", Err(Code::Denied)),
            ("file:///etc/passwd", Err(Code::Invalid)),
            ("two words", Err(Code::Invalid)),
            ("", Err(Code::Invalid)),
            (&"a".repeat(ADDRESS_CHARS + 1), Err(Code::Limit)),
        ] {
            assert_eq!(origin_of(typed).map(String::from).map_err(|it| it.code), expected.map(String::from), "{typed}");
        }
    }

    #[test]
    fn the_stored_choice_is_read_as_an_editor_saves_it_and_a_broken_one_is_named() {
        let data = tempfile::tempdir().unwrap();
        let home = Home(data.path().to_owned());
        assert_eq!(stored_address(&home), Ok(None));
        store(&home, &Stored::default()).unwrap();
        assert_eq!(stored_address(&home), Ok(None));
        std::fs::write(file(&home), "\u{feff}{\r\n  \"address\": \"https://example.org\"\r\n}\r\n").unwrap();
        assert_eq!(stored_address(&home), Ok(Some("https://example.org".into())));
        std::fs::write(file(&home), "{\"addr").unwrap();
        assert!(stored_address(&home).unwrap_err().message.contains("server.json can't be read"));
    }
}
