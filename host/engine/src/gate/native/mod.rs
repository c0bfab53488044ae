//! `run_script`: one of a skill's own scripts, as a confined process with no network.

mod job;

use std::path::PathBuf;
use std::sync::Arc;

use calzone_core::{Access, Approval, ApprovalKind, Code, Error, Outcome, Result, limits, text};
use calzone_sandbox::blocking;
use calzone_sandbox::files::Tree;
use calzone_sandbox::process::Level;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use self::job::{Arguments, Prepared};
use super::{Passage, Passed};
use crate::tools::typed;

impl Passage {
    pub(super) async fn run_script(&self, arguments: Value) -> Result<Passed> {
        let (engine, arguments) = (self.engine().clone(), typed::<Arguments>(arguments)?);
        let (tree, asked) = (self.witness().tree(&self.caller, false), arguments.clone());
        let trusted = engine.warden.confinement().await.level == Level::None;
        let (prepared, tree) = blocking(move || Ok((job::prepare(&engine, &tree, asked, trusted)?, tree))).await?;
        if let Some(approval) = self.approval_to_run(&prepared) {
            return self.ask(approval);
        }

        let _effect = self.engine().effects.clone().read_owned().await;
        if !self.intend(None).await? {
            return Ok(Passed::Journaled);
        }
        let scratch = prepared.job.launch.cwd.clone().unwrap_or_default();
        let (mut process, pipes) = self.engine().warden.start(prepared.job, Arc::new(drop)).await?;
        let mut stdin = pipes.stdin;
        let feed = async move { drop(stdin.write_all(arguments.input.as_bytes()).await) };
        let ran = async { tokio::join!(feed, gather(pipes.stdout), gather(pipes.stderr), process.ended()) };
        let ran = async {
            let taken_away = "The script was ended, since a folder that it had was taken away.";
            tokio::select! {
                ran = ran => Ok(ran),
                () = self.until_it_loses(&prepared.doors) => Err(Code::Denied.because(taken_away)),
            }
        };
        let slow = |_| {
            Code::Limit.because(format!(
                "The script went over the limit of {} s, and was ended.",
                limits::SCRIPT_TIME.as_secs()
            ))
        };
        let ((), output, remarks, status) = tokio::time::timeout(limits::SCRIPT_TIME, ran).await.map_err(slow)??;

        let said = [output, remarks].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
        let said = with_known_paths(said, &tree, scratch);
        let outcome = match status?.code() {
            Some(0) => self.engine().stash_outcome(said.into()).await?,
            code => Outcome::Error(failure(code.unwrap_or(-1), &said)),
        };
        // A clean stop waits only while `_effect` is held.
        self.finish(outcome, "", false).await;
        Ok(Passed::Journaled)
    }

    async fn until_it_loses(&self, doors: &[(PathBuf, Access)]) {
        let mut changes = self.engine().rearranged();
        loop {
            let reach = self.caller.reach(&self.engine().registry());
            let has = |(door, access): &(PathBuf, Access)| {
                reach.folders.iter().any(|it| door.starts_with(&it.path))
                    && (*access == Access::Read || reach.may_write_all_of(&door.to_string_lossy()))
            };
            if !doors.iter().all(has) || changes.changed().await.is_err() {
                return;
            }
        }
    }

    /// No switch lifts this.
    fn approval_to_run(&self, Prepared { job, script, digest, given, .. }: &Prepared) -> Option<Approval> {
        let mut approval = match &self.call.consent {
            _ if self.call.intent.is_some() => {
                Approval::new(ApprovalKind::UnknownOutcome, format!("Calzone stopped while {script} was running."))
            }
            Some(consent) if consent.callee == Some(*digest) => return None,
            _ => Approval {
                decisions: self.rule_for(&self.call.tool, None).and_then(|it| it.decisions),
                ..Approval::new(ApprovalKind::Call, format!("{} wants to run its script {script}.", self.caller.name()))
            },
        };
        let notes = &mut approval.card.notes;
        if job.trusted {
            notes.push(
                "This system can't confine it, so it runs with all your rights: every file, and the network.".into(),
            );
        } else {
            let files = if given.is_empty() { "none of your files" } else { "of your files only those below" };
            notes.push(format!("It runs without a network, in a scratch folder, and gets {files}."));
            notes.extend(given.iter().map(|(path, access)| {
                format!("It may {} {path}.", if *access == Access::Write { "change" } else { "read" })
            }));
            notes.extend(
                given.first().map(|_| "Hidden and protected patterns, and undo, don't hold for a script.".into()),
            );
        }
        Some(Approval { callee: Some(*digest), ..approval })
    }
}

/// A script prints the host's paths, which its caller knows by other names.
fn with_known_paths(said: String, tree: &Tree, scratch: String) -> String {
    let folders = tree.reach.folders.iter().map(|it| (it.path.clone(), format!("/local/{}", it.name)));
    let skills = tree.skills.iter().map(|it| (it.path.clone(), format!("/skills/{}", it.name)));
    let names = [(scratch, String::new())].into_iter().chain(skills).chain(folders);
    names.fold(said, |said, (host, known)| said.replace(&format!("{host}/"), &format!("{known}/")))
}

/// It reads on past the limit, so that the script isn't held up.
async fn gather(mut stream: impl AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    let _ = (&mut stream).take(limits::SCRIPT_OUTPUT.0).read_to_end(&mut bytes).await;
    let dropped = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.unwrap_or(0);
    let remark =
        if dropped > 0 { format!("\n[Cut off at the limit of {}.]", limits::SCRIPT_OUTPUT) } else { String::new() };
    format!("{}{remark}", String::from_utf8_lossy(&bytes).trim_end())
}

fn failure(code: i32, said: &str) -> Error {
    let error = Code::Failed
        .because(format!("The script ended with the exit code {code}.\n{}", text::tail(said, limits::FAILURE_CHARS)));
    let signs = ["No module named ", "Cannot find module ", "Cannot find package "];
    let module = signs.iter().find_map(|sign| said.rsplit_once(sign)?.1.split_whitespace().next());
    match module.or_else(|| said.rsplit_once(": command not found")?.0.rsplit(' ').next()) {
        Some(name) => error.hint(format!(
            "It needs {}, which is not installed where a script can see it. It can't download that, so tell the user.",
            text::clip(name, 100)
        )),
        None => error,
    }
}
