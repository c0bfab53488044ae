//! `run_script`: one of a skill's own scripts, as a confined process with no network.
//!
//! It works in the scratch space. Of the user's files it gets just those that its arguments name.

use std::path::PathBuf;
use std::sync::Arc;

use calzone_catalog::shelf::interpreter_of;
use calzone_core::{
    Access, Approval, ApprovalKind, Code, Digest, Error, Launch, Network, Outcome, Result, limits, text,
};
use calzone_sandbox::blocking;
use calzone_sandbox::files::{ATTACHMENTS, Kind, Tree, normalise};
use calzone_sandbox::process::{Job, Level, find_program};
use serde::Deserialize;
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::{Passage, Passed};
use crate::Engine;
use crate::tools::typed;

#[derive(Clone, Deserialize)]
struct Arguments {
    script: String,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    input: String,
}

struct Prepared {
    job: Job,
    /// As the caller knows it.
    script: String,
    /// Of the script's bytes and of all that it is given.
    digest: Digest,
    /// The user's own, each as the caller knows it.
    given: Vec<(String, Access)>,
    /// The same, on the host.
    doors: Vec<(PathBuf, Access)>,
}

impl Passage {
    pub(super) async fn run_script(&self, arguments: Value) -> Result<Passed> {
        let (engine, arguments) = (self.engine().clone(), typed::<Arguments>(arguments)?);
        let (tree, asked) = (self.witness().tree(&self.caller, false), arguments.clone());
        let trusted = engine.warden.confinement().await.level == Level::None;
        let (prepared, tree) = blocking(move || Ok((engine.prepare(&tree, asked, trusted)?, tree))).await?;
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
            tokio::select! {
                ran = ran => Ok(ran),
                () = self.until_it_loses(&prepared.doors) => Err(Code::Denied.because("The script was ended, since a folder that it had was taken away.")),
            }
        };
        let slow = |_| {
            Code::Limit.because(format!(
                "The script went over the limit of {} s, and was ended.",
                limits::SCRIPT_TIME.as_secs()
            ))
        };
        let ((), output, remarks, status) = tokio::time::timeout(limits::SCRIPT_TIME, ran).await.map_err(slow)??;

        let folders = tree.reach.folders.iter().map(|it| (it.path.clone(), format!("/local/{}", it.name)));
        let skills = tree.skills.iter().map(|it| (it.path.clone(), format!("/skills/{}", it.name)));
        let names: Vec<_> = [(scratch, String::new())].into_iter().chain(skills).chain(folders).collect();
        let said = [output, remarks].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
        let said =
            names.iter().fold(said, |said, (host, known)| said.replace(&format!("{host}/"), &format!("{known}/")));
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

impl Engine {
    /// Blocks.
    fn prepare(&self, tree: &Tree, Arguments { script, mut args, .. }: Arguments, trusted: bool) -> Result<Prepared> {
        let (script, host, skill) = find_script(tree, &script)?;
        let (scratch, mut given, mut doors) = (tree.on_host("/")?.0, Vec::new(), Vec::<(PathBuf, Access)>::new());
        for word in &mut args {
            let start = word.find("=/").filter(|_| word.starts_with('-')).map_or(0, |at| at + 1);
            let Some((path, host)) = self.lend(tree, &word[start..], &mut doors)? else { continue };
            given.extend(doors.last().filter(|_| path.starts_with("/local/")).map(|(door, access)| {
                (
                    path.strip_suffix(host.strip_prefix(&*door.to_string_lossy()).unwrap_or_default())
                        .unwrap_or(&path)
                        .to_owned(),
                    *access,
                )
            }));
            word.replace_range(start.., &host);
        }
        let bytes = calzone_catalog::files::read_file(host.as_ref(), limits::ARCHIVE)?;
        let digest = Digest::of(format!("{} {doors:?} {trusted}", Digest::of(bytes)));

        let command = match interpreter_of(&host) {
            None => host,
            Some(name) => {
                let missing =
                    Code::Unavailable.because(format!("{script} needs {name}, which is not on the server's PATH."));
                find_program(name).ok_or(missing.hint("Tell the user, who can install it."))?;
                args.insert(0, host);
                name.to_owned()
            }
        };
        let own = tree
            .skills
            .iter()
            .map(|it| (it.path.clone().into(), Access::Read))
            .chain([(scratch.clone().into(), Access::Write)]);
        let all = doors.iter().cloned().chain(own).collect();
        let env = ["CLAUDE_SKILL_DIR", "PYTHONPATH"].map(|name| (name.to_owned(), skill.clone())).into();
        let (home, launch) = (format!("{scratch}.home").into(), Launch { command, args, env, cwd: Some(scratch) });
        let job = Job {
            launch,
            home,
            shipped_in: Some(skill.into()),
            helpers: Vec::new(),
            given: all,
            network: Network::OFF,
            trusted,
        };
        Ok(Prepared { job, script, digest, given, doors })
    }

    /// Gives the path that an argument is, and where that is on the host. A file that is yet to be made brings its folder.
    fn lend(&self, tree: &Tree, word: &str, doors: &mut Vec<(PathBuf, Access)>) -> Result<Option<(String, String)>> {
        let Some(path) = normalise(word).ok().filter(|_| word.starts_with('/') && word != "/") else { return Ok(None) };
        // A blob has no name that a script could tell its format by.
        if let Some(name) = calzone_core::rest_of(&path, ATTACHMENTS).and_then(|rest| rest.strip_prefix('/')) {
            let copy = tree.keep("attached", name, &tree.read_bytes(&path, limits::ARCHIVE)?)?;
            return Ok(Some((path, tree.on_host(&copy)?.0)));
        }
        let is_the_users = path.starts_with("/local/");
        let (host, kind) = match tree.on_host(&path) {
            // It may be a pattern that starts with a slash.
            Ok((_, None))
                if !is_the_users
                    && !path.rsplit('.').next().is_some_and(|it| it.chars().all(char::is_alphanumeric)) =>
            {
                return Ok(None);
            }
            Err(_) if !is_the_users => return Ok(None),
            located => located?,
        };
        if is_the_users {
            let folder =
                || std::path::Path::new(&host).ancestors().find(|it| it.is_dir()).map(|it| it.display().to_string());
            let door = if kind.is_some() { host.clone() } else { folder().unwrap_or_default() };
            self.refuse_for_process(&door)?;
            let is_guarded = tree.patterns.protected.rule_for(&host).is_some()
                || self.registry().set_up_around(&door).next().is_some();
            let access = if tree.reach.may_write_all_of(&door) && !is_guarded { Access::Write } else { Access::Read };
            doors.push((door.into(), access));
        }
        Ok(Some((path, host)))
    }
}

/// As the caller knows it, on the host, and its skill's folder there.
fn find_script(tree: &Tree, typed: &str) -> Result<(String, String, String)> {
    for skill in &tree.skills {
        let top = format!("/skills/{}/", skill.name);
        let path = normalise(&if typed.starts_with('/') { typed.to_owned() } else { format!("{top}{typed}") })?;
        if let Some((host, Some(Kind::File))) = tree.on_host(&path).ok().filter(|_| path.starts_with(&top)) {
            return Ok((path, host, skill.path.clone()));
        }
    }
    let error = Code::NotFound.because(format!("{} is not one of this skill's own files.", text::line(typed, 200)));
    Err(error.hint("Give the path of a script under /skills, and its arguments in args."))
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
