//! What a server needs that nobody watches: its log and metrics, retention, backups, and checks of its health.

mod backups;
mod doctor;
mod environment;
mod logs;
mod observer;
mod restoring;
mod retention;

pub use self::backups::Backup;
pub use self::doctor::{Check, Checks, Finding};
pub use self::environment::NeededVariable;
pub use self::logs::{LOG_NAME, LogLevel, LogLine, LogLines, read_logs};
pub use self::observer::Observer;
pub use self::restoring::RestoreReport;
pub use self::retention::{Storage, delete_old_threads, keep_thread, kept_since};
