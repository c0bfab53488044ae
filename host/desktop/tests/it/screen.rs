//! A desktop of its own for one test: an X server, a window manager, a bus, notifications and a secret store.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(120);
const MENU: &str = "/org/ayatana/NotificationItem/tray_icon_tray_app_calzone/Menu";

pub struct Screen {
    pub root: tempfile::TempDir,
    display: String,
    children: Vec<Child>,
    app: Option<Child>,
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("waited in vain for {what}");
}

fn binaries() -> PathBuf {
    let built = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/debug/calzone");
    let binary = std::env::var_os("CALZONE_BINARY").map_or_else(built, PathBuf::from);
    binary.canonicalize().expect("build the server first, with cargo build").parent().unwrap().to_owned()
}

impl Screen {
    pub fn start() -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut screen = Self { root, display: String::new(), children: Vec::new(), app: None };
        let number = screen.announcing("Xvfb", &["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]);
        screen.display = format!(":{number}");

        // With no services to start by itself, the bus leaves no process behind.
        let rules = "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/>";
        let config = format!("<listen>{}</listen><policy context='default'>{rules}</policy>", screen.bus());
        std::fs::write(screen.root.path().join("bus.conf"), format!("<busconfig>{config}</busconfig>")).unwrap();
        screen.announcing("dbus-daemon", &["--nofork", "--print-address", "--config-file", "bus.conf"]);

        std::fs::write(screen.root.path().join("dunstrc"), "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n")
            .unwrap();
        screen.spawn("openbox", &[]);
        screen.spawn("dunst", &["-conf", "dunstrc"]);
        let keyring = screen.spawn("gnome-keyring-daemon", &["--foreground", "--unlock", "--components=secrets"]);
        keyring.stdin.take().unwrap().write_all(b"password").unwrap();
        eventually("the window manager", || screen.run("xdotool", &["get_num_desktops"]));
        eventually("the notifications", || screen.run("dunstctl", &["count"]));
        eventually("the secret store", || screen.run("secret-tool", &["search", "service", "none"]));
        screen
    }

    fn bus(&self) -> String {
        format!("unix:path={}/bus", self.root.path().display())
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let (mut command, root) = (Command::new(program), self.root.path());
        let path = format!("{}:{}", binaries().display(), std::env::var("PATH").unwrap());
        command.args(arguments).current_dir(root).env_clear().env("PATH", path).env("LANG", "C.UTF-8");
        command.env("HOME", root).env("XDG_RUNTIME_DIR", root).env("NO_AT_BRIDGE", "1");
        command.env("DISPLAY", &self.display).env("DBUS_SESSION_BUS_ADDRESS", self.bus());
        command
    }

    fn spawn(&mut self, program: &str, arguments: &[&str]) -> &mut Child {
        let mut command = self.command(program, arguments);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        self.children.push(child.unwrap_or_else(|error| panic!("{program}: {error}")));
        self.children.last_mut().unwrap()
    }

    /// Gives the last word of the program's first line.
    pub fn announcing(&mut self, program: &str, arguments: &[&str]) -> String {
        let line = BufReader::new(self.spawn(program, arguments).stdout.as_mut().unwrap()).lines().next();
        line.unwrap().unwrap().split_whitespace().last().unwrap().to_owned()
    }

    /// Its output, if it succeeds.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program, arguments).output().unwrap_or_else(|error| panic!("{program}: {error}"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    #[track_caller]
    pub fn calzone(&self, home: &str, arguments: &[&str]) -> String {
        let output = self.command("calzone", arguments).env("CALZONE_HOME", home).output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    #[track_caller]
    pub fn json(&self, home: &str, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.calzone(home, &[arguments, &["--json"]].concat())).unwrap()
    }

    /// A second start only brings the first one's window forward.
    pub fn start_app(&mut self) {
        let mut app = self.command(env!("CARGO_BIN_EXE_calzone-desktop"), &[]).spawn().unwrap();
        match self.app {
            Some(_) => assert!(app.wait().unwrap().success()),
            None => self.app = Some(app),
        }
    }

    pub fn quit_app(&mut self) {
        self.choose_in_tray("Quit");
        let app = self.app.as_mut().unwrap();
        assert!(eventually("the app's end", || app.try_wait().unwrap()).success());
        self.app = None;
    }

    pub fn find_window(&self, title: &str) -> Option<String> {
        self.run("xdotool", &["search", "--onlyvisible", "--name", title])
    }

    /// `title` is a pattern.
    #[track_caller]
    pub fn window(&self, title: &str) -> String {
        eventually(title, || self.find_window(title))
    }

    pub fn close_window(&self, title: &str) {
        self.keys(&self.window(title), &["key", "alt+F4"]);
        eventually("the window's end", || self.find_window(title).is_none().then_some(()));
    }

    pub fn keys(&self, window: &str, action: &[&str]) {
        self.run("xdotool", &[&["windowactivate", "--sync", window], action].concat()).unwrap();
    }

    fn ask_bus(&self, name: &str, path: &str, method: &str, arguments: &[&str]) -> Option<String> {
        let call = ["call", "--session", "--timeout", "5", "--dest", name, "--object-path", path, "--method", method];
        self.run("gdbus", &[&call, &["--"][..], arguments].concat())
    }

    /// The connection that has the tray's menu, and the id of the item whose label begins so.
    #[track_caller]
    pub fn tray_item(&self, label: &str) -> (String, String) {
        let ask = |method: &str, arguments: &[&str]| {
            self.ask_bus("org.freedesktop.DBus", "/", &format!("org.freedesktop.DBus.{method}"), arguments)
        };
        let app = format!("uint32 {},", self.app.as_ref().unwrap().id());
        eventually(label, || {
            let names = ask("ListNames", &[])?;
            let is_the_apps =
                |name: &&str| ask("GetConnectionUnixProcessID", &[name]).is_some_and(|it| it.contains(&app));
            names.split('\'').filter(|name| name.starts_with(':')).filter(is_the_apps).find_map(|name| {
                let layout = self.ask_bus(name, MENU, "com.canonical.dbusmenu.GetLayout", &["0", "-1", "['label']"])?;
                let (before, _) = layout.split_once(&format!(", {{'label': <'{label}"))?;
                Some((name.to_owned(), before.rsplit('(').next()?.to_owned()))
            })
        })
    }

    pub fn choose_in_tray(&self, label: &str) {
        let (name, item) = self.tray_item(label);
        // Quit may leave no time for an answer.
        self.ask_bus(&name, MENU, "com.canonical.dbusmenu.Event", &[&item, "clicked", "<0>", "0"]);
    }

    pub fn click_notification(&self) {
        eventually("a notification", || self.run("dunstctl", &["count", "displayed"]).filter(|it| it == "1"));
        // The app listens for the click only once the notification shows, and takes it back when it has heard one.
        eventually("its end", || {
            self.run("dunstctl", &["action", "0"]);
            self.run("dunstctl", &["count", "displayed"]).filter(|it| it == "0")
        });
    }

    /// The title and body of the last one that was closed.
    pub fn last_notification(&self) -> (String, String) {
        let history: Value = serde_json::from_str(&self.run("dunstctl", &["history"]).unwrap()).unwrap();
        let field = |name: &str| history["data"][0][0][name]["data"].as_str().unwrap().to_owned();
        (field("summary"), field("body"))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.command("calzone", &["stop"]).output();
        for mut child in self.app.take().into_iter().chain(self.children.drain(..).rev()) {
            let _ = Command::new("kill").arg(child.id().to_string()).status();
            let _ = child.wait();
        }
    }
}
