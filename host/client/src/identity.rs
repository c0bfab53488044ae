//! Making sure that the other end is the user's own server, before each request that carries the token. A port may
//! change hands at any time, as when a server stops or a tunnel drops.

use calzone_core::{Challenge, Code, Digest, Result, random_bytes};
use reqwest::Url;
use serde::Deserialize;

use crate::{Client, Home, Lock};

#[derive(Clone)]
pub enum Identity {
    /// The server holds the lock of this data folder, and the lock file names its address.
    Lock(Home),
    /// The server's TLS certificate proves who it is.
    Certificate,
    /// The server must prove that it knows the token. The value is the data folder that the token came from, if any.
    Challenge(Option<Home>),
}

fn address_of(home: &Home) -> Option<Url> {
    let Lock::Held(Some(holder)) = home.look() else { return None };
    holder.url.parse().ok()
}

impl Client {
    /// Checks the server's identity, and returns the address that the token may be sent to.
    pub(crate) async fn confirm_server(&self) -> Result<Url> {
        match &self.identity {
            Identity::Certificate => Ok(self.url.clone()),
            Identity::Lock(home) => address_of(home).ok_or_else(|| self.lost(&std::io::Error::other("it has stopped"))),
            // A stranger could relay the challenge to the data folder's server, so we talk to that server directly.
            Identity::Challenge(home) => {
                self.challenge().await.map(|()| home.as_ref().and_then(address_of).unwrap_or_else(|| self.url.clone()))
            }
        }
    }

    async fn challenge(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Answer {
            answer: Digest,
        }
        let token = Digest::of(&self.token);
        let challenge = Challenge::new(token, Digest(random_bytes()));
        let request = self.http.post(format!("{}/challenge", self.address())).json(&challenge);
        let answer = match self.success_of(request.send().await.map_err(|error| self.lost(&error))?).await {
            Ok(response) => response.json::<Answer>().await.ok(),
            Err(error) if matches!(error.code, Code::Unauthorized | Code::Denied | Code::Limit) => return Err(error),
            Err(_) => None,
        };
        answer.filter(|it| it.answer == challenge.answer(token)).map(drop).ok_or_else(|| {
            let at = self.address();
            let what =
                format!("What answers at {at} did not show that it is your Calzone, so it was not sent the token.");
            Code::Unavailable
                .because(what)
                .hint("Check that your server or its tunnel is up, and no older than this client.")
        })
    }
}
