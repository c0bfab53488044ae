//! The workflow: choose a folder, survey it, propose, report.

use calzone_plugin::{Context, Error, FailureKind, Result, skill};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::apply::{Applied, Move, Plan};
use crate::duplicates::Found;
use crate::kinds::{is_version_control, marks_a_project};
use crate::plan::{self, By, Entry};
use crate::report::{self, code};

/// This cap keeps a plan inside the limits of one tool call.
const MOST_MOVES: usize = 10_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// The folder to sort, such as /local/downloads. Not needed when only one is granted.
    folder: Option<String>,
    /// Images/ (kind), Images/2026/ (year) or Images/2026-03/ (month).
    #[serde(default)]
    by: By,
    /// The task in words, if it names the folder.
    description: Option<String>,
}

/// Sorts a folder's loose files by kind and date and sets duplicates aside. Asks first.
#[skill]
async fn tidy(cx: Context, #[arguments] input: Input) -> Result<String> {
    let grants = ls(&cx, "/local").await?;
    let folder = choose_folder(&cx, &input, &grants).await?;
    let entries = ls(&cx, &folder).await?;
    if plan::movable(&entries).is_empty() {
        return Ok(format!("{} is already tidy. Nothing was moved.", code(&folder)));
    }
    if stays_whole(&cx, &folder, &entries).await? {
        return Ok(format!("{} belongs to a project, so it stays whole. Nothing was moved.", code(&folder)));
    }

    let found: Found = cx.call("self__duplicates", json!({ "folder": folder })).await?;
    let zone = TimeZone::get(&cx.setting().time_zone).unwrap_or(TimeZone::UTC);
    let mut moves = Vec::<Move>::new();
    for (target, files) in plan::sort(&entries, &found, input.by, &zone) {
        let there = contents(&cx, &folder, &entries, &target).await;
        moves.extend(plan::moves_into(&target, files, &there));
    }
    if moves.is_empty() {
        return Ok(format!("Links point to all the loose files in {}, so nothing was moved.", code(&folder)));
    }
    let left = moves.split_off(moves.len().min(MOST_MOVES)).len();
    let plan = Plan { folder, moves };

    let holds_folder = |grant: &&Entry| plan.folder.split('/').nth(2) == Some(&grant.name);
    if grants.iter().filter(holds_folder).any(|grant| grant.access.as_deref() == Some("read")) {
        return Ok(report::read_only(&plan));
    }
    match cx.call::<Applied>("self__apply", serde_json::to_value(&plan)?).await {
        Ok(applied) => Ok(report::done(&plan.folder, &applied, &found, &entries, left)),
        Err(error) if error.kind == FailureKind::Rejected => Ok(format!("Nothing was moved. {error}")),
        Err(error) => Err(error),
    }
}

async fn ls(cx: &Context, path: &str) -> Result<Vec<Entry>> {
    cx.call("ls", json!({ "path": path })).await
}

/// Lists a folder that may not exist yet. It checks each parent's listing first, so that the thread shows no failures.
async fn contents(cx: &Context, top: &str, entries: &[Entry], below: &str) -> Vec<Entry> {
    let mut path = top.to_owned();
    let mut listed = None::<Vec<Entry>>;
    for name in below.split('/') {
        if !listed.as_deref().unwrap_or(entries).iter().any(|entry| entry.name == name) {
            return Vec::new();
        }
        path = format!("{path}/{name}");
        listed = Some(ls(cx, &path).await.unwrap_or_default());
    }
    listed.unwrap_or_default()
}

async fn choose_folder(cx: &Context, input: &Input, grants: &[Entry]) -> Result<String> {
    let paths: Vec<String> = grants.iter().map(|grant| format!("/local/{}", grant.name)).collect();
    let mentioned = input.description.as_deref().and_then(|text| mentioned(text, &paths));
    let named = match (input.folder.as_deref().or(mentioned), &paths[..]) {
        (Some(folder), _) => folder.to_owned(),
        (None, [only]) => only.clone(),
        (None, []) => {
            let how = "No folder is granted. Grant one with: calzone grant add PATH --write";
            return Err(Error::new(FailureKind::Denied, how));
        }
        (None, _) => cx.ask("Which folder should be tidied?", &paths).await?,
    };
    let named = named.trim().trim_end_matches('/');
    Ok(match named.starts_with('/') {
        true => named.to_owned(),
        false => format!("/local/{named}"),
    })
}

/// Returns the first path in a sentence. The path ends at its closing quote, or else at a space after its grant's name.
fn mentioned<'a>(text: &'a str, grants: &[String]) -> Option<&'a str> {
    let (before, path) = text.split_at(text.find("/local/")?);
    if let Some(quote) = before.chars().next_back().filter(|it| "\"'`".contains(*it)) {
        return path.split(quote).next();
    }
    let grant = grants.iter().filter(|grant| path.starts_with(*grant)).map(String::len).max().unwrap_or(0);
    let end = path[grant..].find(char::is_whitespace).map_or(path.len(), |space| grant + space);
    Some(path[..end].trim_end_matches(['.', ',']))
}

/// Returns whether the folder is left as it is. A repository always is, with every folder in it. A build file alone
/// may be a stray download, so then the user decides.
async fn stays_whole(cx: &Context, folder: &str, entries: &[Entry]) -> Result<bool> {
    let is_repository = |entries: &[Entry]| entries.iter().any(|entry| is_version_control(&entry.name));
    if is_repository(entries) {
        return Ok(true);
    }
    for (slash, _) in folder.match_indices('/').skip(2) {
        if is_repository(&ls(cx, &folder[..slash]).await?) {
            return Ok(true);
        }
    }
    let Some(mark) = entries.iter().find(|entry| marks_a_project(&entry.name)) else {
        return Ok(false);
    };
    let question = format!("{folder} holds {}, as a project would. Sort it anyway?", mark.name);
    let answer = cx.ask(&question, &["Yes", "No"]).await?;
    Ok(!matches!(&*answer.trim().to_lowercase(), "yes" | "y"))
}
