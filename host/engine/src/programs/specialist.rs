//! A specialist: an agent loop inside a `task` call, with a conversation of its own.
//!
//! Its call can move whenever none of its own calls is open, and each move is one step. So it waits,
//! parks and survives a crash as the main agent does.

use std::path::Path;
use std::sync::Arc;

use calzone_core::{Approval, Code, Error, Event, Need, Principal, Result, ToolSpec, limits, text};
use calzone_models::Progress;
use calzone_sandbox::blocking;
use calzone_sandbox::files::ATTACHMENTS;
use serde_json::Value;

use super::agent::retrying;
use super::dialogue::{Dialogue, Transcript, folder_list};
use super::task::Task;
use crate::Engine;
use crate::gate::{Asking, Passage, Passed, in_form};
use crate::registry::Registry;
use crate::shelves::Origin;
use crate::skills::{Readiness, Skill, Specialist};
use crate::standing::{Caller, Link};
use crate::state::{Conversation, Turn};
use crate::tools::{FIND_SKILLS, RUN_SCRIPT, TASK};

const MOST_SCRIPTS_NAMED: usize = 30;
const ONE_TASK: &str =
    "\n\nYou were handed one task. Call a tool only when you need one. Your last answer is all that its sender sees.";

fn unavailable(id: &str, cause: Error) -> Error {
    Error { code: Code::Unavailable, message: format!("The skill {id} can't run. {}", cause.message), hint: cause.hint }
}

pub fn approval_to_start(
    passage: &Passage,
    registry: &Registry,
    specialist: &Arc<Specialist>,
) -> Result<Option<Approval>> {
    let (id, skill) = (&specialist.id, Skill::Specialist(specialist));
    specialist.is_whole().map_err(|error| unavailable(id, error))?;
    // Nobody has agreed yet to that download, or to a browser that the model can point anywhere.
    let is_unchosen = |id: &&str| {
        registry.server(id).is_some_and(|it| it.origin == Origin::Bundled && it.plan.terms.network.is_none())
    };
    let asks = passage.caller.principal != Principal::User && specialist.depends_on().iter().any(is_unchosen);
    let mut approval =
        passage.needs_consent(id, Some(&Asking { asks, ..Asking::about(skill.owner(), skill.digest()) }));
    if let Some(approval) = approval.as_mut().filter(|_| asks) {
        if let Readiness::Unavailable(error) = passage.engine().readiness(registry, id, skill) {
            return Err(unavailable(id, error));
        }
        let note = "This downloads Playwright's MCP server from npm, and starts a browser that can reach any host, on your own network too.";
        approval.card.notes.push(note.into());
    }
    Ok(approval)
}

/// A specialist is a model's work, so a component that starts one must have been given the model.
pub fn may_use_the_model(passage: &Passage) -> Result<()> {
    let Some(plugin) = passage.caller.plugin() else { return Ok(()) };
    let may = passage.caller.reach(&passage.engine().registry()).model;
    passage.note(Need::Model, !may);
    let error = Code::Denied.because("That skill is carried out by a model, which is not in this caller's reach.");
    may.then_some(())
        .ok_or_else(|| error.hint(format!("Allow it with: calzone plugin allow {} --model", plugin.who.id)))
}

pub fn begin(passage: &Passage, specialist: &Specialist) -> Result<Passed> {
    passage.within_nesting()?;
    let (call, skill, plugin) =
        (passage.id, specialist.id.clone(), Some(specialist.owner.clone()).filter(|it| !it.is_bundled()));
    let begun = passage.drive.write(|pen| {
        if pen.run.as_ref().is_some_and(|run| run.specialists.len() >= limits::OPEN_PROGRAMS) {
            return Err(Code::Limit
                .because(format!("The run is at its limit of {} specialists at once.", limits::OPEN_PROGRAMS)));
        }
        pen.put_for(call, Event::Specialist { call, skill, plugin });
        Ok(())
    });
    begun.unwrap_or(Ok(())).map(|()| Passed::Journaled)
}

pub async fn step(passage: &Passage, task: &Task, link: &Link) -> Result<Passed> {
    let (drive, engine, id) = (&passage.drive, passage.engine(), passage.id);
    let kept = drive.transcripts.lock().remove(&id);
    let Some(last) = drive.thread.read(|state| Some(state.conversation_in(Some(id))?.turns.last().cloned())) else {
        return Ok(Passed::Journaled);
    };
    if let Some(Turn::Answer(answer, calls)) = last
        && calls.is_empty()
    {
        return in_form(answer.text(), task.response_schema.as_ref()).await.map(Passed::Value);
    }

    let inside = Passage {
        caller: passage.caller.inside(Some(link.clone())),
        drive: drive.clone(),
        id,
        call: passage.call.clone(),
    };
    let mut transcript = match kept {
        Some(transcript) => transcript,
        None => {
            if let Some(server) = engine.start_servers_of(&inside.caller).await?
                && let Some(asked) = passage.ask_to_sign_in(&server)
            {
                return asked;
            }
            let (prompt, tools) = engine.brief(&inside.caller, link, task).await?;
            Transcript::new(prompt, tools, Some(opening(passage, &inside.caller, task)))
        }
    };
    may_use_the_model(passage)?;
    let most_turns = inside.caller.check(&engine.registry())?.and_then(|it| it.file().ok()?.most_turns);
    let turns = |it: &Conversation| it.turns.iter().filter(|turn| matches!(turn, Turn::Answer(..))).count();
    if let Some(most) =
        most_turns.filter(|most| drive.thread.read(|state| state.conversation_in(Some(id)).map(turns)) >= Some(*most))
    {
        return Err(Code::Limit.because(format!("The skill did not finish within its own maxTurns of {most}.")));
    }
    let model = drive.model(inside.wanted_model()).await?;
    let mut listener = |progress: Progress<'_>| {
        if let Progress::Retrying { because, after, .. } = progress {
            drive.write(|pen| pen.put_for(id, Event::Progress { call: id, text: retrying(because, after) }));
        }
    };
    let dialogue = Dialogue { drive, within: Some(id), caller: &inside.caller, model: &model };
    if let Some(answered) = dialogue.step(&mut transcript, &mut listener).await? {
        let cut_off = (answered.reply.cut_off && answered.is_last()).then(|| answered.reply.answer.text());
        if let Some(start) = cut_off.map(|it| text::clip(&it, limits::FAILURE_CHARS)) {
            drive.write(|pen| {
                pen.put_for_run(Event::Spent { usage: drive.charged(answered.reply.answer.usage, false) })
            });
            return Err(Code::Limit
                .because(format!("The specialist ran out of output tokens in mid-answer. It began: {start}")));
        }
        drive.write(|pen| dialogue.record(pen, answered));
    }
    drive.transcripts.lock().insert(id, transcript);
    Ok(Passed::Journaled)
}

/// A skill that the user starts is shown the attachments. One that is handed a part of the work is told of them.
fn opening(passage: &Passage, inside: &Caller, task: &Task) -> Turn {
    let may_read = inside.reach(&passage.engine().registry()).attachments;
    let attached = passage.drive.thread.read(|state| state.access.attachments.clone());
    match passage.caller.principal {
        _ if !may_read || attached.is_empty() => Turn::User(task.words(), Vec::new()),
        Principal::User if !passage.caller.in_script => Turn::User(task.words(), attached),
        _ => Turn::User(format!("{}\n\nThe user's files are in {ATTACHMENTS}.", task.words()), Vec::new()),
    }
}

impl Engine {
    /// Connects to the servers that the specialist depends on. Gives one that wants a sign-in.
    async fn start_servers_of(&self, inside: &Caller) -> Result<Option<String>> {
        let registry = self.registry();
        let mut servers = inside.check(&registry)?.map(|it| it.depends_on()).unwrap_or_default();
        servers.retain(|id| inside.may_use_server(id, &registry));
        futures::future::join_all(servers.iter().map(|id| self.connected(id))).await;
        Ok(servers.into_iter().find(|id| self.registry().wants_sign_in(id)).map(str::to_owned))
    }

    /// Its system prompt and its tools, once its servers are up.
    async fn brief(self: &Arc<Self>, inside: &Caller, link: &Link, task: &Task) -> Result<(String, Vec<ToolSpec>)> {
        let specialist =
            inside.check(&self.registry())?.ok_or_else(|| Error::internal("The call lies in no specialist."))?.clone();
        let id = link.skill.as_deref().unwrap_or_default();
        let (engine, inside, form) = (self.clone(), inside.clone(), task.response_schema.clone());
        let registry = self.registry();
        if let Readiness::Unavailable(error) = self.readiness(&registry, id, Skill::Specialist(&specialist)) {
            return Err(unavailable(id, error));
        }
        blocking(move || prompt_and_tools(&engine, &registry, &specialist, &inside, form)).await
    }
}

/// Blocks. `form` is the schema of its last answer.
fn prompt_and_tools(
    engine: &Engine,
    registry: &Registry,
    specialist: &Specialist,
    inside: &Caller,
    form: Option<Value>,
) -> Result<(String, Vec<ToolSpec>)> {
    let folders = specialist.folders();
    if folders.iter().any(|it| Path::new(&it.path).starts_with(&registry.shelves.bundled.root)) {
        registry.shelves.unpack_bundled()?;
    }
    let mut prompt = instructions(registry, specialist)? + ONE_TASK;
    if let Some(form) = form {
        prompt += &format!(" It must be JSON that fits this schema, and nothing else: {form}");
    }
    prompt += &folder_list(&inside.reach(registry));
    prompt.extend(folders.iter().map(|it| format!("\nThe files that come with {0} are in /skills/{0}.", it.name)));
    let scripts = specialist.scripts();
    if !scripts.is_empty() {
        let named = scripts[..scripts.len().min(MOST_SCRIPTS_NAMED)].join(", ");
        prompt += &format!("\nThere is no shell. Use {RUN_SCRIPT} for these: {named}");
    }
    let (skills, has_more) =
        if specialist.declares(TASK) { engine.skill_list(registry, inside) } else { Default::default() };
    let mut tools = inside.tools(registry);
    tools.retain(|tool| (tool.name != RUN_SCRIPT || !scripts.is_empty()) && (tool.name != FIND_SKILLS || has_more));
    Ok((prompt + &skills, tools))
}

fn instructions(registry: &Registry, specialist: &Specialist) -> Result<String> {
    let mounted = specialist.mounted.iter().filter_map(|(id, found)| Some((id, found.as_ref()?)));
    let mut parts = Vec::new();
    for (id, found) in [(&specialist.found.id, &specialist.found)].into_iter().chain(mounted) {
        let (form, own) = (&found.read.as_ref().map_err(Error::clone)?.form, format!("/skills/{id}"));
        let body = if form.prompt.is_empty() { &form.description } else { &form.prompt };
        let mut body = body.replace("${CLAUDE_SKILL_DIR}", &own).replace("{baseDir}", &own);
        if let Some(root) = specialist.plugin_root.as_ref().map(|it| format!("/skills/{}", it.name)) {
            body = ["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT", "${PLUGIN_ROOT}"]
                .iter()
                .fold(body, |body, it| body.replace(it, &root));
        }
        parts.push(if parts.is_empty() { body } else { format!("Follow the skill {id} where it applies:\n\n{body}") });
    }
    let offer = specialist.server.as_ref().and_then(|who| registry.server(&who.id)?.live.offer());
    parts.extend(
        offer
            .filter(|it| !it.instructions.is_empty())
            .map(|it| format!("The server says this of itself:\n{}", it.instructions)),
    );
    Ok(parts.join("\n\n"))
}
