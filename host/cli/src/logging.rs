//! Where the server's log goes: a JSON object on each line, in a file for each day.

use calzone_client::Home;
use calzone_core::{Result, limits};
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::{MakeWriter, layer};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, Registry};

/// Lines of the level `echoed` or worse go to standard error too.
pub fn start(home: &Home, echoed: LevelFilter) -> Result<()> {
    let days = Builder::new().rotation(Rotation::DAILY).max_log_files(limits::LOG_DAYS);
    let files = days.filename_prefix(calzone_app::LOG_NAME).filename_suffix("jsonl").build(home.0.join("logs"));
    let files = files.map_err(|error| home.unusable(&std::io::Error::other(error)))?;
    tracing_subscriber::registry()
        .with(vec![lines(files, LevelFilter::INFO).boxed(), lines(std::io::stderr, echoed).boxed()])
        .init();

    // The log gets only a panic's location, since its message may quote whatever text was being processed.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual(panic);
        let place = panic.location().map(ToString::to_string);
        // Log from another thread, since this one may hold the log's lock.
        std::thread::spawn(move || tracing::error!(place, "Calzone hit a bug."));
    }));
    Ok(())
}

/// Logs only our own crates' lines. A library's lines may hold an address or a request, and so a secret.
fn lines(to: impl for<'a> MakeWriter<'a> + Send + Sync + 'static, level: LevelFilter) -> impl Layer<Registry> {
    let json = layer().json().flatten_event(true).with_target(false).with_current_span(false).with_span_list(false);
    json.log_internal_errors(false).with_writer(to).with_filter(Targets::new().with_target("calzone", level))
}
