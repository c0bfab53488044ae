//! One line on standard error that says what a command waits for. A pipe never gets it.
//!
//! It shows only once the screen has been still for a moment, so quick work leaves no trace, and it makes way for
//! whatever is printed.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use calzone_core::limits::Size;
use calzone_core::text;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
/// The width to assume if the terminal doesn't report one.
const USUAL_WIDTH: u16 = 80;

static SCREEN: Mutex<Screen> = Mutex::new(Screen { drawn: 0, is_mid_line: false, printed_at: None });

struct Screen {
    /// How many columns the meter takes now.
    drawn: usize,
    /// Whether the cursor is in the middle of an answer or a question, which the meter must not overwrite.
    is_mid_line: bool,
    printed_at: Option<Instant>,
}

impl Screen {
    fn draw(&mut self, doing: &str, began: Instant) {
        let waited = self.printed_at.map_or(began, |at| at.max(began)).elapsed();
        if self.is_mid_line || waited < DELAY {
            return;
        }
        // A line that wraps can't be written over.
        let width = rustix::termios::tcgetwinsize(std::io::stderr()).map_or(0, |size| size.ws_col);
        let capacity = usize::from(if width == 0 { USUAL_WIDTH } else { width }) - 1;
        let line = text::clip(&format!("{}… {} s", doing.escape_debug(), waited.as_secs()), capacity);
        let drawn = self.drawn.max(line.chars().count());
        let _ = std::io::stderr().write_all(format!("\r{line:drawn$}").as_bytes());
        self.drawn = drawn;
    }

    fn erase(&mut self) {
        if self.drawn > 0 {
            let _ = std::io::stderr().write_all(format!("\r{}\r", " ".repeat(self.drawn)).as_bytes());
            self.drawn = 0;
        }
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A meter shows until it is dropped. Drop it before asking the user anything, and keep only one at a time.
#[must_use]
pub struct Meter(Arc<Mutex<Option<String>>>);

impl Meter {
    pub fn start(doing: &str) -> Self {
        let shared = Arc::new(Mutex::new(Some(doing.to_owned())));
        let began = Instant::now();
        if std::io::stderr().is_terminal() {
            let shared = shared.clone();
            // The meter has its own thread, since the work may block the runtime's only one.
            std::thread::spawn(move || tick(&shared, began));
        }
        Self(shared)
    }

    pub fn show(&self, doing: &str) {
        *lock(&self.0) = Some(doing.to_owned());
    }

    pub fn show_bytes(&self, doing: &str, done: u64, total: Option<u64>) {
        let total = total.map(|total| format!(" of {}", Size(total))).unwrap_or_default();
        self.show(&format!("{doing} {}{total}", Size(done)));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        *lock(&self.0) = None;
        lock(&SCREEN).erase();
    }
}

/// Redraws the meter while holding its lock, so nothing is drawn once the meter has been dropped.
fn tick(shared: &Mutex<Option<String>>, began: Instant) {
    loop {
        std::thread::sleep(TICK);
        let held = lock(shared);
        let Some(doing) = held.as_deref() else { return };
        lock(&SCREEN).draw(doing, began);
    }
}

pub async fn during<T>(doing: &str, work: impl Future<Output = T>) -> T {
    let _meter = Meter::start(doing);
    work.await
}

/// Keeps the meter off the screen while `print` writes `text`.
pub fn make_way<T>(text: &[u8], print: impl FnOnce() -> T) -> T {
    let mut screen = lock(&SCREEN);
    screen.erase();
    let printed = print();
    screen.is_mid_line = text.last().map_or(screen.is_mid_line, |last| *last != b'\n');
    screen.printed_at = Some(Instant::now());
    printed
}

/// Records that the user pressed Enter, whose echo has ended the line.
pub fn entered() {
    lock(&SCREEN).is_mid_line = false;
}
