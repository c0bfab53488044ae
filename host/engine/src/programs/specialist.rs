//! A specialist: an agent loop inside a `task` call, with a conversation of its own.
//!
//! Its call can move whenever none of its own calls is open, and each move is one step. So it waits,
//! parks and survives a crash as the main agent does.

use std::path::Path;

use calzone_core::tool_names::{FIND_SKILLS, RUN_SCRIPT, TASK};
use calzone_core::{Code, Detail, Error, Event, Need, Principal, Remedy, Result, ToolSpec, err, limits, text};
use calzone_models::Progress;
use calzone_registry::{Caller, DataFolder, Link, Readiness, Registry, Skill, Specialist};
use calzone_sandbox::blocking;
use calzone_sandbox::files::ATTACHMENTS;
use serde_json::Value;

use super::agent::retrying;
use super::dialogue::{Dialogue, folder_list};
use super::{Assignment, within_nesting};
use crate::gate::{CallContext, Passed};
use crate::schemas::in_form;
use crate::state::{Conversation, Turn};
use crate::transcript::Transcript;

const MOST_SCRIPTS_NAMED: usize = 30;
const ONE_TASK: &str =
    "\n\nYou were handed one task. Call a tool only when you need one. Your last answer is all that its sender sees.";

pub fn unavailable(id: &str, cause: Error) -> Error {
    cause.within(Code::Unavailable, format!("The skill {id} can't run."))
}

/// A specialist is a model's work, so a component that starts one must have been given the model.
pub fn may_use_the_model(context: &CallContext) -> Result<()> {
    let Some(plugin) = context.caller.plugin() else { return Ok(()) };
    let may = context.caller.reach(&context.registry()).model;
    context.note(Need::Model, !may);
    let error = err!(Denied, "That skill is carried out by a model, which this caller may not ask.");
    let remedy = Remedy::AllowPlugin { plugin: plugin.who.id.clone(), need: Need::Model };
    may.then_some(()).ok_or_else(|| error.detail(Detail::NotGranted).remedy("Allow it.", remedy))
}

pub fn begin(context: &CallContext, specialist: &Specialist) -> Result<Passed> {
    within_nesting(context)?;
    let plugin = Some(specialist.owner.clone()).filter(|it| !it.is_bundled());
    let begun = context.active.write(|writer| {
        if writer.run.as_ref().is_some_and(|run| run.specialists.len() >= limits::OPEN_PROGRAMS) {
            return Err(err!(Limit, "The run is at its limit of {} specialists at once.", limits::OPEN_PROGRAMS));
        }
        writer.put_for(context.id, Event::Specialist { call: context.id, skill: specialist.id.clone(), plugin });
        Ok(())
    });
    begun.unwrap_or(Ok(())).map(|()| Passed::Waiting)
}

pub async fn step(context: &CallContext, task: &Assignment, link: &Link) -> Result<Passed> {
    let active = &context.active;
    let id = context.id;
    let kept = active.transcripts.lock().remove(&id);
    let Some(last) = active.thread.read(|state| Some(state.conversation_in(Some(id))?.turns.last().cloned())) else {
        return Ok(Passed::Waiting);
    };
    if let Some(Turn::Answer(answer, calls)) = last
        && calls.is_empty()
    {
        return in_form(answer.text(), task.response_schema.as_ref()).await.map(Passed::Value);
    }

    let inside = context.caller.inside(Some(link.clone()));
    let mut transcript = match kept {
        Some(transcript) => transcript,
        None => {
            if let Some(card) = start_servers(context, &inside).await?.and_then(|id| context.sign_in_card(&id)) {
                return Ok(card.into());
            }
            let (prompt, tools) = brief(context, &inside, task).await?;
            Transcript::new(prompt, tools, Some(opening(context, &inside, task)))
        }
    };
    may_use_the_model(context)?;
    let most_turns = inside.check(&context.registry())?.and_then(|it| it.file().ok()?.most_turns);
    let turns = |it: &Conversation| it.turns.iter().filter(|turn| matches!(turn, Turn::Answer(..))).count();
    if let Some(most) =
        most_turns.filter(|most| active.thread.read(|state| state.conversation_in(Some(id)).map(turns)) >= Some(*most))
    {
        return Err(err!(Limit, "The skill did not finish within its own maxTurns of {most}."));
    }
    let model = active.model(inside.named_model(&context.registry()).or_else(|| active.chosen_model())).await?;
    let mut listener = |progress: Progress<'_>| {
        if let Progress::Retrying { because, after, .. } = progress {
            context.put(Event::Progress { call: id, text: retrying(because, after) });
        }
    };
    let dialogue = Dialogue { active, within: Some(id), caller: &inside, model: &model };
    if let Some(answered) = dialogue.step(&mut transcript, &mut listener).await? {
        let cut_off = (answered.reply.cut_off && answered.is_last()).then(|| answered.reply.answer.text());
        if let Some(start) = cut_off.map(|it| text::clip(&it, limits::FAILURE_CHARS)) {
            active.write(|writer| {
                writer.put_for_run(Event::Spent { usage: active.charged(answered.reply.answer.usage, false) })
            });
            return Err(err!(Limit, "The specialist ran out of output tokens in mid-answer. It began: {start}"));
        }
        active.write(|writer| dialogue.record(writer, answered));
    }
    active.transcripts.lock().insert(id, transcript);
    Ok(Passed::Waiting)
}

/// Returns the first turn. A skill that the user starts is shown the attachments, and others are told where they are.
fn opening(context: &CallContext, inside: &Caller, task: &Assignment) -> Turn {
    let may_read = inside.reach(&context.registry()).attachments;
    let attached = context.active.thread.read(|state| state.access.attachments.clone());
    match context.caller.principal {
        _ if !may_read || attached.is_empty() => Turn::User(task.words(), Vec::new()),
        Principal::User if !context.caller.in_script => Turn::User(task.words(), attached),
        _ => Turn::User(format!("{}\n\nThe user's files are in {ATTACHMENTS}.", task.words()), Vec::new()),
    }
}

/// Connects to the servers that the specialist depends on, and returns one that wants a sign-in.
async fn start_servers(context: &CallContext, inside: &Caller) -> Result<Option<String>> {
    let registry = context.registry();
    let mut servers = inside.check(&registry)?.map(|it| it.depends_on()).unwrap_or_default();
    servers.retain(|id| inside.may_use_server(id, &registry));
    futures::future::join_all(servers.iter().map(|id| context.services().registry.connected(id))).await;
    Ok(servers.into_iter().find(|id| context.registry().wants_sign_in(id)).map(str::to_owned))
}

/// Returns the specialist's system prompt and tools. Its servers must already be connected.
async fn brief(context: &CallContext, inside: &Caller, task: &Assignment) -> Result<(String, Vec<ToolSpec>)> {
    let registry = context.registry();
    let specialist =
        inside.check(&registry)?.ok_or_else(|| Error::internal("The call lies in no specialist."))?.clone();
    if let Readiness::Unavailable(error) = registry.readiness(&specialist.id, Skill::Specialist(&specialist)) {
        return Err(unavailable(&specialist.id, error));
    }
    let mut tools = context.tools.offered_to(inside);
    let data = context.services().data.clone();
    let inside = inside.clone();
    let form = task.response_schema.clone();
    blocking(move || Ok((prompt(&data, &registry, &specialist, &inside, form, &mut tools)?, tools))).await
}

/// Builds the prompt with blocking I/O, and drops the tools it gives no use for. `form` is the last answer's schema.
fn prompt(
    data: &DataFolder,
    registry: &Registry,
    specialist: &Specialist,
    inside: &Caller,
    form: Option<Value>,
    tools: &mut Vec<ToolSpec>,
) -> Result<String> {
    let folders = specialist.folders();
    if folders.iter().any(|it| Path::new(&it.path).starts_with(&registry.sources.bundled.root)) {
        registry.sources.unpack_bundled(data)?;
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
    let (skills, has_more) = if specialist.declares(TASK) { inside.skill_list(registry) } else { Default::default() };

    tools.retain(|tool| (tool.name != RUN_SCRIPT || !scripts.is_empty()) && (tool.name != FIND_SKILLS || has_more));
    Ok(prompt + &skills)
}

fn instructions(registry: &Registry, specialist: &Specialist) -> Result<String> {
    let mounted = specialist.mounted.iter().filter_map(|(id, found)| Some((id, found.as_ref()?)));
    let mut parts = Vec::new();
    for (id, found) in [(&specialist.found.id, &specialist.found)].into_iter().chain(mounted) {
        let form = &found.read.as_ref().map_err(Error::clone)?.form;
        let own = format!("/skills/{id}");
        let body = if form.prompt.is_empty() { &form.description } else { &form.prompt };
        let mut body = body.replace("${CLAUDE_SKILL_DIR}", &own).replace("{baseDir}", &own);
        if let Some(root) = specialist.plugin_root.as_ref().map(|it| format!("/skills/{}", it.name)) {
            for variable in ["${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT", "${PLUGIN_ROOT}"] {
                body = body.replace(variable, &root);
            }
        }
        parts.push(if parts.is_empty() { body } else { format!("Follow the skill {id} where it applies:\n\n{body}") });
    }
    let offer = specialist.server.as_ref().and_then(|who| registry.server(&who.id)?.live.offer());
    if let Some(offer) = offer.filter(|it| !it.instructions.is_empty()) {
        parts.push(format!("The server says this of itself:\n{}", offer.instructions));
    }
    Ok(parts.join("\n\n"))
}
