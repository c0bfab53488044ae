use std::path::PathBuf;

use calzone_app::{Imported, SkillDetail, SkillView};
use calzone_catalog::Contents;
use calzone_core::{Result, limits, text};
use calzone_server::bodies::Skills;
use reqwest::Method;

use super::{Format, set_aside};
use crate::client::connect;
use crate::progress::Meter;
use crate::terminal::{self, one_line};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the skills. With --json, each has the schema of its input
    #[command(after_help = "Example:\n  calzone skill list --json")]
    List(Format),
    /// Show a skill: whether it is ready, its tools and its scripts
    #[command(after_help = "Example:\n  calzone skill show tidy")]
    Show {
        id: String,
        #[command(flatten)]
        format: Format,
    },
    /// Copy in a SKILL.md, a skill's folder or a ZIP, as your own
    #[command(after_help = "Example:\n  calzone skill import ~/.claude/skills")]
    Import {
        path: PathBuf,
        /// The skill's id. The default is its folder's name
        #[arg(long)]
        id: Option<String>,
        #[command(flatten)]
        clashes: set_aside::Clashes,
    },
    /// Remove one of your own skills. Its folder is set aside
    #[command(after_help = "Example:\n  calzone skill remove weekly-report")]
    Remove { id: String },
}

pub async fn skill(command: Command) -> Result<()> {
    let client = connect().await?;
    match command {
        Command::List(format) => format.print(client.get::<Skills>(&["skills"]).await?, |all| list(all.skills)),
        Command::Show { id, format } => format.print(&client.get::<SkillDetail>(&["skills", &id]).await?, show),
        Command::Import { path, id, clashes } => {
            let meter = Meter::start("Importing");
            let choices = clashes.choices();
            let (name, bytes) = upload(path)?;
            let import = |dry_run: bool| {
                let query = [
                    ("name", Some(name.clone())),
                    ("id", id.clone()),
                    ("choices", Some(serde_json::json!(choices).to_string())),
                    ("dry_run", Some(dry_run.to_string())),
                ];
                let request = client.request(Method::POST, &["skill-imports"]).query(&query).body(bytes.clone());
                client.read::<Imported>(request)
            };
            let Imported { skills, clashes } =
                set_aside::with_flags(import(false).await, async || Ok(import(true).await?.clashes), &choices).await?;
            drop(meter);
            set_aside::tell_what_was_replaced(&clashes, &choices);
            skills.iter().for_each(show);
            terminal::note("As your own, a skill has the agent's folders and the tools that it names.");
        }
        Command::Remove { id } => {
            client.delete(&["skills", &id]).await?;
            terminal::say(&format!("Removed {id}."));
            terminal::note(set_aside::GET_IT_BACK);
        }
    }
    Ok(())
}

/// Returns the name and bytes to upload. A folder is zipped, since the server may be on another computer.
fn upload(path: PathBuf) -> Result<(String, Vec<u8>)> {
    let real = path.canonicalize().unwrap_or(path);
    let name = real.file_name().unwrap_or_default().display().to_string();
    if !real.is_dir() {
        return Ok((name, calzone_catalog::files::read_file(&real, limits::SKILL_UPLOAD)?));
    }
    let Contents { files, skipped } = Contents::of_folder(&real)?;
    skipped.iter().for_each(|link| {
        terminal::note(&one_line(&format!("{link} is left out, since it is no file in that folder.")))
    });
    let files = files.into_iter().map(|(path, file)| (format!("{name}/{path}"), file)).collect();
    Ok((name, Contents { files, skipped }.zipped()?))
}

fn list(skills: Vec<SkillView>) {
    let warned = skills.iter().filter(|it| !it.warnings.is_empty()).count();
    let row = |skill: SkillView| match skill.reason {
        Some(reason) => [skill.id, format!("Unavailable: {reason}")],
        None => [skill.id, text::line(&skill.description, 200)],
    };
    terminal::table(skills.into_iter().map(row), "");
    if warned > 0 {
        terminal::note(&format!(
            "Skills that do without something they ask for: {warned}. See what with: calzone skill show ID"
        ));
    }
}

fn show(SkillDetail { skill, file, tools, scripts, .. }: &SkillDetail) {
    let state = skill.reason.as_ref().map_or_else(|| "ready".to_owned(), |reason| format!("unavailable. {reason}"));
    terminal::To::Output.line(terminal::BOLD, &one_line(&format!("{}: {state}", skill.id)));
    let listed = |title: &str, names: &[String]| (!names.is_empty()).then(|| format!("{title}: {}", names.join(", ")));
    let about = (!skill.description.is_empty()).then(|| format!("“{}”", text::line(&skill.description, 300)));
    let lines = [about, file.clone(), listed("Tools", tools), listed("Scripts", scripts)].into_iter().flatten();
    lines.chain(skill.warnings.iter().cloned()).for_each(|line| terminal::say(&format!("  {}", one_line(&line))));
}
