use calzone_core::Result;
use calzone_engine::SkillView;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::client::Client;
use crate::terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the skills. With --json, each has the schema of its input
    List(Format),
}

pub async fn skill(Command::List(format): Command) -> Result<()> {
    #[derive(Serialize, Deserialize)]
    struct Skills {
        skills: Vec<SkillView>,
    }
    let skills: Skills = Client::connect().await?.get(&["skills"]).await?;
    let row = |skill: SkillView| {
        [skill.id, skill.reason.map_or(skill.description, |reason| format!("Unavailable: {reason}"))]
    };
    match format.json {
        true => terminal::json(&skills),
        false => terminal::table(skills.skills.into_iter().map(row), ""),
    }
    Ok(())
}
