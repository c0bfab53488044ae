//! A server that a client started in the background, until it is known to serve.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};

use calzone_core::{Error, Result, err};

use crate::home::{Home, Lock};

pub struct Started {
    child: std::process::Child,
    /// The log file, positioned where this server's output begins.
    log: File,
}

impl Started {
    pub fn in_background(program: &Path, home: &Home) -> Result<Self> {
        home.create()?;
        let start = || {
            let output = File::options().create(true).append(true).open(home.log())?;
            let mut log = File::open(home.log())?;
            log.seek(SeekFrom::End(0))?;
            let mut server = Command::new(program);
            server.args(["serve", "--no-open", "--own-session"]).env("CALZONE_HOME", &home.0).current_dir("/");
            let child = server.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()?;
            Ok(Self { child, log })
        };
        start().map_err(|error| home.unusable(&error))
    }

    /// Returns whether our server holds the lock. If another got there first, ours is killed so it can't take over.
    pub fn has_won(mut self, home: &Home) -> bool {
        let has_won = matches!(home.look(), Lock::Held(Some(holder)) if holder.pid == self.child.id());
        if !has_won {
            let _ = self.child.kill();
        }
        // The desktop window outlives its servers, which would stay behind as zombies.
        std::thread::spawn(move || self.child.wait());
        has_won
    }

    /// Fails if the server has exited, with the error that it printed.
    pub fn check(&mut self, home: &Home) -> Result<()> {
        if matches!(self.child.try_wait(), Ok(None)) {
            return Ok(());
        }
        let mut said = String::new();
        let _ = self.log.read_to_string(&mut said);
        let (cause, hint) = match said.trim().trim_start_matches("error: ") {
            // The log is on that disk too, so a full disk leaves it empty.
            "" => (
                format!("The disk of {} may be full.", home.0.display()),
                Some("Free some space, or run `calzone serve` to see why."),
            ),
            said => said
                .split_once("\nhint: ")
                .map_or((said.to_owned(), None), |(cause, hint)| (cause.to_owned(), Some(hint))),
        };
        Err(Error { hint: hint.map(str::to_owned), ..err!(Unavailable, "The server did not start. {cause}") })
    }
}
