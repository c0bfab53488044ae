use std::process::ExitCode;

use calzone_app::{Check, Checks, Finding};
use calzone_core::Result;

use super::Format;
use crate::client::connect;
use crate::progress;
use crate::terminal::{BOLD, DIM, GREEN, PLAIN, RED, To, YELLOW, one_line};

/// The server runs the checks, since its environment may differ from this shell's.
pub async fn doctor(format: Format) -> Result<ExitCode> {
    let asked: Result<Checks> = match connect().await {
        Ok(client) => progress::during("Checking", client.get(&["doctor"])).await,
        Err(error) => Err(error),
    };
    let all = asked.unwrap_or_else(|error| Checks {
        checks: vec![Check::problem("Server", error, "Fix that, and run this again for the other checks.")],
    });
    format.print(&all, |all| all.checks.iter().for_each(print));
    Ok(ExitCode::from(u8::from(all.checks.iter().any(|it| it.finding == Finding::Problem))))
}

fn print(Check { subject, finding, text, hint, remedy }: &Check) {
    let (style, mark) = match finding {
        Finding::Ok => (GREEN, "ok       "),
        Finding::Warning => (YELLOW, "warning  "),
        Finding::Problem => (RED, "problem  "),
    };
    To::Output.write(style, mark);
    To::Output.write(BOLD, &format!("{}: ", one_line(subject)));
    To::Output.line(PLAIN, &calzone_core::text::line(text, 1000));
    let hint = hint.as_ref().map(|hint| remedy.as_ref().map_or_else(|| hint.clone(), |it| it.after(hint)));
    hint.iter().for_each(|hint| To::Output.line(DIM, &format!("         {}", one_line(hint))));
}
