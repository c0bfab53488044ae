//! The tool that carries out a plan, as the user approved or edited it.

use std::fs;
use std::path::{Component, Path};

use calzone_plugin::{Error, Result, tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::duplicates::same_bytes;
use crate::kinds::{free_name, is_a_name_for};
use crate::report::code;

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
    /// A folder such as Taxes/2026, or a new name with the file's own ending. Write it from the folder that is tidied, without ~ or .. in it.
    #[schemars(pattern(r"^(/local/|\./)?([^/~.\s]|~[^/]|\.[^/.]|\.\.[^/])[^/]*(/([^/.]|\.[^/.]|\.\.[^/])[^/]*)*/?$"))]
    pub to: String,
    /// The file that it is a copy of. It moves only if the two still have the same bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy_of: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Applied {
    /// These moves were made. They hold the names that the files really got.
    pub moved: Vec<Move>,
    /// These files were not moved. Each comes with the reason.
    pub skipped: Vec<(String, String)>,
}

// Running a plan again is safe, so it can be retried after a crash.
/// Moves files inside a folder. It never overwrites or deletes.
#[tool(writes, ask, private)]
fn apply(#[arguments] mut plan: Plan) -> Result<Applied> {
    let root = Path::new(&plan.folder);
    let mut applied = Applied::default();
    // Copies go first, while their originals are still in place to compare with.
    plan.moves.sort_by_key(|step| step.copy_of.is_none());
    for step in plan.moves {
        match carry_out(root, &step) {
            Ok(to) => applied.moved.push(Move { to, ..step }),
            Err(error) => applied.skipped.push((step.from, error.message)),
        }
    }
    Ok(applied)
}

fn carry_out(root: &Path, step: &Move) -> Result<String> {
    let (from, to) = (below(root, &step.from)?, below(root, &step.to)?);
    let exists = |path: &str| fs::symlink_metadata(root.join(path)).is_ok();
    if from == to {
        return Err(Error::invalid("the plan leaves it in place"));
    }
    let to = match !is_a_name_for(from, to) || root.join(to).is_dir() {
        true => format!("{}/{}", to.trim_end_matches('/'), from.rsplit('/').next().unwrap_or(from)),
        false => to.to_owned(),
    };
    if !exists(from) {
        // An attempt that was cut off may have moved it.
        let has_arrived = fs::symlink_metadata(root.join(&to)).is_ok_and(|it| !it.is_dir());
        return if has_arrived { Ok(to) } else { Err(Error::invalid("it is no longer there")) };
    }
    if let Some(original) = &step.copy_of
        && !same_bytes(&root.join(from), &root.join(below(root, original)?)).unwrap_or(false)
    {
        return Err(Error::invalid(format!("it is no longer a copy of {}", code(original))));
    }
    let to = free_name(&to, exists);
    if let Some((folder, _)) = to.rsplit_once('/').filter(|(folder, _)| !exists(folder)) {
        fs::create_dir_all(root.join(folder))?;
    }
    fs::rename(root.join(from), root.join(&to))?;
    Ok(to)
}

/// Returns the path relative to the folder, whether it was written as absolute or as relative.
fn below<'a>(root: &Path, path: &'a str) -> Result<&'a str> {
    let path = path.strip_prefix(&format!("{}/", root.display())).unwrap_or(path).trim_start_matches("./");
    match !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
        true => Ok(path),
        false => Err(Error::invalid("both paths must lie below the folder")),
    }
}
