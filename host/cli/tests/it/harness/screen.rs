//! A command on a real terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use tokio::process::Child;

use super::{Calzone, eventually};

pub struct Screen {
    command: Child,
    keyboard: File,
    shown: Arc<Mutex<Vec<u8>>>,
    /// How much of that has been looked at.
    seen: usize,
}

impl Calzone {
    pub fn on_terminal(&self, arguments: &[&str]) -> Screen {
        let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        grantpt(&keyboard).and(unlockpt(&keyboard)).unwrap();
        let name = ptsname(&keyboard, []).unwrap().into_string().unwrap();
        let terminal = || File::options().read(true).write(true).open(&name).unwrap();
        let command = self.command(arguments).stdin(terminal()).stdout(terminal()).stderr(terminal()).spawn().unwrap();
        let (keyboard, shown) = (File::from(keyboard), Arc::new(Mutex::new(Vec::new())));
        let (display, filled) = (std::io::BufReader::new(keyboard.try_clone().unwrap()), shown.clone());
        std::thread::spawn(move || {
            display.bytes().map_while(Result::ok).for_each(|it| filled.lock().unwrap().push(it))
        });
        Screen { command, keyboard, shown, seen: 0 }
    }
}

impl Screen {
    /// Waits for this, after what was last seen.
    pub async fn sees(&mut self, part: &str) {
        let find =
            async || self.shown.lock().unwrap()[self.seen..].windows(part.len()).position(|it| it == part.as_bytes());
        self.seen += eventually(part, find).await + part.len();
    }

    pub async fn answers(&mut self, prompt: &str, keys: &str) {
        self.sees(prompt).await;
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Ctrl-C.
    pub fn interrupt(&self) {
        kill_process(Pid::from_raw(self.command.id().unwrap() as i32).unwrap(), Signal::INT).unwrap();
    }

    /// Its exit code, and all that it showed.
    pub async fn end(mut self) -> (i32, String) {
        let code = self.command.wait().await.unwrap().code().unwrap();
        (code, String::from_utf8_lossy(&self.shown.lock().unwrap()).into_owned())
    }
}
