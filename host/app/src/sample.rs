//! A messy folder to try tidy on, for someone who would rather not start with their own.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use calzone_core::{Access, Grant, Result, err};
use calzone_registry::{LiveRegistry, NewGrant};
use calzone_sandbox::blocking;

const DAY: Duration = Duration::from_secs(24 * 3600);
const INVOICE: &str = "item,amount\nFlour,18.40\nTomatoes,12.10\nMozzarella,31.75\n";
const LOGO: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><path d="M6 44a26 26 0 0 1 52 0z" fill="#d9822b"/></svg>"##;
const PLAN: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><path d="M8 8h48v48H8zM8 36h28V8" fill="none" stroke="#888"/></svg>"##;

/// Each file's name, age in days and text. A duplicate and a project are among them.
const FILES: &[(&str, u32, &str)] = &[
    ("invoice-0142.csv", 12, INVOICE),
    ("invoice-0142 (1).csv", 11, INVOICE),
    ("budget.csv", 400, "month,spent\nJanuary,820\nFebruary,790\n"),
    ("logo.svg", 30, LOGO),
    ("floor plan.svg", 420, PLAN),
    ("meeting notes.md", 3, "# Meeting notes\n\n- Order a second oven\n- Open on Sundays\n"),
    ("dough recipe.txt", 390, "500 g flour, 325 g water, 10 g salt, 2 g yeast. Rest overnight.\n"),
    ("packing list.txt", 45, "Passport, charger, walking boots\n"),
    ("export.json", 8, "{\"orders\": 214}\n"),
    ("website/package.json", 60, "{\"name\": \"website\"}\n"),
    ("website/index.html", 60, "<h1>Open from noon</h1>\n"),
];

/// Creates the sample folder among the system's temporary files, and grants it to tidy alone.
pub async fn grant_sample(registry: &Arc<LiveRegistry>) -> Result<Grant> {
    let failed = |error| {
        let error = err!(Unavailable, "The sample folder can't be made: {error}.");
        error.hint("Check that the system's temporary folder has room, or choose a folder of your own.")
    };
    let path = blocking(move || make().map_err(failed)).await?;
    let new = NewGrant { path, name: None, access: Access::Write, ask: None, to: Some("tidy".into()), slot: None };
    registry.grant(new).await
}

fn make() -> io::Result<String> {
    let private = tempfile::Builder::new().prefix("calzone-").permissions(Permissions::from_mode(0o700)).tempdir()?;
    let folder = private.path().join("sample");
    for (name, days, contents) in FILES {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut file = File::create_new(path)?;
        file.write_all(contents.as_bytes())?;
        file.set_modified(SystemTime::now() - DAY * *days)?;
    }
    Ok(private.keep().join("sample").display().to_string())
}
