//! The tool that carries out a plan, as the user approved or edited it.

use std::fs;
use std::path::{Component, Path};

use calzone_plugin::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kinds::free_name;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The folder that the moves happen in.
    pub folder: String,
    /// Remove a move to leave its file where it is.
    pub moves: Vec<Move>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// Where the file is, below the folder.
    pub from: String,
    /// Where it goes, below the folder. A name that is taken gets a number.
    pub to: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Applied {
    /// What was moved, with the names that the files really got.
    pub moved: Vec<Move>,
    /// What was not moved, and why.
    pub skipped: Vec<(String, String)>,
}

/// Running a plan again is safe, so it can be retried after a crash.
pub fn apply(plan: Plan) -> Result<Applied> {
    let root = Path::new(&plan.folder);
    let mut applied = Applied::default();
    for step in plan.moves {
        match carry_out(root, &step) {
            Ok(to) => applied.moved.push(Move { to, ..step }),
            Err(error) => applied.skipped.push((step.from, error.message)),
        }
    }
    Ok(applied)
}

fn carry_out(root: &Path, Move { from, to }: &Move) -> Result<String> {
    if !is_below(from) || !is_below(to) {
        return Err(Error::invalid("both paths must lie below the folder"));
    }
    let exists = |path: &str| fs::symlink_metadata(root.join(path)).is_ok();
    if from == to {
        return Err(Error::invalid("the plan leaves it in place"));
    }
    if !exists(from) {
        let gone = || Error::invalid("it is no longer there");
        return exists(to).then(|| to.clone()).ok_or_else(gone);
    }
    // People who edit a plan write `Taxes/` for "into Taxes".
    let to = match to.ends_with('/') || root.join(to).is_dir() {
        true => format!("{}/{}", to.trim_end_matches('/'), from.rsplit('/').next().unwrap_or(from)),
        false => to.clone(),
    };
    let to = free_name(&to, exists);
    if let Some((folder, _)) = to.rsplit_once('/').filter(|(folder, _)| !exists(folder)) {
        fs::create_dir_all(root.join(folder))?;
    }
    fs::rename(root.join(from), root.join(&to))?;
    Ok(to)
}

fn is_below(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    !path.is_empty() && parts.all(|part| matches!(part, Component::Normal(_)))
}
