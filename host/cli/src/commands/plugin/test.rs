use std::process::ExitCode;

use calzone_app::{Case, PluginTest};
use calzone_client::Home;
use calzone_core::{Result, err, limits};
use serde::Deserialize;

use super::build::Project;
use crate::commands::serve::guest_options;
use crate::progress;
use crate::terminal::{self, DIM, GREEN, PLAIN, RED, To, one_line};

const TEST_FILE: &str = "tests.toml";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  calzone plugin test --only report --verbose")]
pub struct Args {
    #[command(flatten)]
    project: Project,
    /// Run only the tests whose names contain this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Show the calls and the log of tests that pass too
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tests {
    #[serde(default)]
    test: Vec<Case>,
}

pub async fn test(Args { project, only, verbose }: Args) -> Result<ExitCode> {
    let folder = project.built()?;
    let file = calzone_catalog::files::read_file(&folder.join(TEST_FILE), limits::TEST_FILE)?;
    let Tests { test: mut cases } = calzone_catalog::from_toml(TEST_FILE, &file)?;
    cases.retain(|case| case.name.contains(only.as_deref().unwrap_or_default()));
    if cases.is_empty() {
        return Err(err!(NotFound, "{TEST_FILE} holds no such test.").hint("Each begins with [[test]] and has a name."));
    }
    let plugin_test = progress::during("Compiling", PluginTest::of(&folder, guest_options(&Home::find()?)?)).await?;
    let total = cases.len();
    let mut failed = 0;
    for case in cases {
        let name = one_line(&case.name);
        let (faults, replays, transcript) = match progress::during("Testing", plugin_test.run(case)).await {
            Ok(report) => (report.faults, report.replays, report.transcript),
            Err(error) => (vec![error.to_string()], 0, Vec::new()),
        };
        failed += usize::from(!faults.is_empty());
        let (style, mark) = if faults.is_empty() { (GREEN, "ok      ") } else { (RED.bold(), "FAILED  ") };
        To::Output.write(style, mark);
        To::Output.write(PLAIN, &name);
        To::Output.line(DIM, &if replays > 0 { format!(" (replays: {replays})") } else { String::new() });
        for line in transcript.iter().filter(|_| verbose || !faults.is_empty()) {
            To::Output.line(DIM, &format!("        {}", one_line(line)));
        }
        faults.iter().for_each(|fault| To::Output.line(RED, &format!("        {}", one_line(fault))));
    }
    terminal::say(&format!("{} of {total} passed.", total - failed));
    Ok(ExitCode::from(u8::from(failed > 0)))
}
