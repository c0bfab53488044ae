//! `load_skill`: a skill's instructions and files join the main agent's conversation. The agent's reach stays as it is.

use std::sync::Arc;

use async_trait::async_trait;
use calzone_core::tool_names::{LOAD_SKILL, RUN_SCRIPT, TASK};
use calzone_core::{Card, Event, Folder, Mode, Need, Principal, Result, ToolSpec, err, limits};
use calzone_registry::{Caller, Readiness, Registry, Skill, Specialist};
use calzone_sandbox::blocking;
use serde_json::{Value, json};

use super::spec::{spec, string, string_up_to};
use crate::gate::{
    Action, Asking, CallContext, Callee, Callers, Effect, Lane, NeededAccess, Needs, Passed, Prepared, Tool,
};
use crate::programs::specialist::{about_its_files, unavailable};

pub struct LoadSkill;

#[async_trait]
impl Tool for LoadSkill {
    fn spec(&self) -> ToolSpec {
        let description = "Bring a skill's instructions into this conversation, and then follow them.\n\
            arguments is what the user gave for the skill, such as a file or a name.";
        let properties = json!({ "id": string(), "arguments": string_up_to(limits::QUESTION_CHARS) });
        spec(LOAD_SKILL, description, &["id"], properties)
    }

    /// Access to the skill itself is checked once the arguments have named it.
    fn needs(&self) -> Needs {
        Needs { access: NeededAccess::Nothing, callers: Callers::Agent, lane: Lane::Other }
    }

    async fn prepare(&self, context: Arc<CallContext>, arguments: Value) -> Result<Prepared> {
        context.services().registry.refresh().await;
        let registry = context.registry();
        let id = arguments["id"].as_str().unwrap_or_default().trim_start_matches('/');
        let skill = registry.skill(id)?;
        if context.caller.mode(id, &registry) == Some(Mode::Off) || !context.caller.reach(&registry).skills.has(id) {
            context.note(Need::Skill { name: id.to_owned() }, true);
            return Err(err!(Denied, "The skill {id} is switched off, or not open to this caller."));
        }
        let specialist = loadable(&registry, id, &context.caller.principal)?;
        let arguments = arguments["arguments"].as_str().unwrap_or_default().to_owned();
        let asks = would_borrow_access(&context, &specialist);
        let asking = Asking::about(Callee { asks, ..Callee::new(id, skill.owner()) }, skill.digest());
        Ok(Prepared { asking, action: Box::new(Loading { context, specialist, arguments }) })
    }
}

/// Whether a plugin's skill would direct an agent that has folders, memories or servers which the plugin lacks.
fn would_borrow_access(context: &CallContext, skill: &Specialist) -> bool {
    let registry = context.registry();
    let ours = context.caller.reach(&registry);
    let its = registry.reach_of_specialist(skill, &context.caller.thread_grants());
    let has = |folder: &Folder| its.folders.iter().any(|it| it.path == folder.path && it.access >= folder.access);
    let mut servers = registry.unshadowed_servers().filter(|it| context.caller.may_use_server(&it.who.id, &registry));
    !skill.owner.is_bundled()
        && (!ours.folders.iter().all(has)
            || ours.memories > its.memories
            || servers.any(|it| !its.tools.has(&format!("{}__*", it.who.id))))
}

struct Loading {
    context: Arc<CallContext>,
    specialist: Arc<Specialist>,
    arguments: String,
}

#[async_trait]
impl Action for Loading {
    async fn describe(self: Box<Self>, card: &mut Card) -> Result<()> {
        let Specialist { id, owner, .. } = &*self.specialist;
        card.title = format!("{} wants to follow the skill {id}.", self.context.caller.name());
        if !owner.is_bundled() {
            let access = "The agent would follow its instructions, and run its scripts, with the agent's own folders and servers.";
            card.notes.push(format!("The skill comes from the plugin {}. {access}", owner.id));
        }
        Ok(())
    }

    async fn get_ready(&mut self) -> Result<Effect> {
        Ok(Effect::None)
    }

    async fn run(self: Box<Self>) -> Result<Passed> {
        let Self { context, specialist, arguments } = *self;
        let offered = context.tools.offered_to(&context.caller);
        let loaded = blocking(move || Loaded::of(&specialist, &arguments, offered)).await?;
        let instructions = loaded.instructions.clone();
        for event in loaded.into_events(&context.registry(), false) {
            context.put(event);
        }
        Ok(Passed::Value(instructions.into()))
    }
}

/// Returns the skill if `who` may bring it into the main agent's conversation.
fn loadable(registry: &Registry, id: &str, who: &Principal) -> Result<Arc<Specialist>> {
    let skill = registry.skill(id)?;
    skill.admit(id, who)?;
    match (skill, registry.readiness(id, skill)) {
        (_, Readiness::Unavailable(error)) => Err(unavailable(id, error)),
        (Skill::Specialist(it), _) if registry.is_loadable(it) => Ok(it.clone()),
        _ => Err(err!(
            Invalid,
            "The skill {id} has limits or access of its own, so it runs only apart from this conversation."
        )
        .hint(format!("Start it with {TASK}."))),
    }
}

/// A skill as it is loaded.
pub struct Loaded {
    specialist: Arc<Specialist>,
    instructions: String,
    /// The agent's tools that the skill will want in the model's list.
    tools: Vec<String>,
}

impl Loaded {
    /// `offered` are the agent's tools. This function blocks.
    pub fn of(specialist: &Arc<Specialist>, arguments: &str, offered: Vec<ToolSpec>) -> Result<Self> {
        let id = &specialist.id;
        let owner = &specialist.owner;
        let from = if owner.is_bundled() { String::new() } else { format!(" of the plugin {}", owner.id) };
        let mut instructions = format!(
            "The skill {id}{from} is loaded. Follow it for this task. Where it names a tool that you lack, use the nearest \
             that you have: for a sub-agent, that is tools.model in eval. Where it asks the user something, use ask_user, \
             and go on with the answer.{}",
            about_its_files(specialist)
        );
        if !arguments.is_empty() && !specialist.file()?.form.prompt.contains("$ARGUMENTS") {
            instructions += &format!("\nIts arguments: {arguments}");
        }
        instructions += &format!("\n\n{}", specialist.instructions(arguments)?);
        let named = offered.into_iter().map(|it| it.name).filter(|it| it.contains("__") && specialist.names(it));
        let script_runner = (!specialist.scripts().is_empty()).then(|| RUN_SCRIPT.to_owned());
        let tools = named.take(limits::LISTED_TOOLS).chain(script_runner).collect();
        Ok(Self { specialist: specialist.clone(), instructions, tools })
    }

    /// Splits a message that starts with a slash into its first word and the rest.
    pub fn named_in(message: &str) -> Option<(&str, &str)> {
        let rest = message.trim_start().strip_prefix('/')?;
        Some(rest.split_once(char::is_whitespace).map_or((rest, ""), |(id, rest)| (id, rest.trim())))
    }

    /// Loads the skill that a message starts with, as in `/report last week`. Any other message loads nothing.
    pub async fn by_message(
        message: &str,
        registry: &Registry,
        offered: impl FnOnce(&Caller) -> Vec<ToolSpec>,
    ) -> Result<Option<Self>> {
        let Some((id, arguments)) = Self::named_in(message) else { return Ok(None) };
        if !registry.specialists.get(id).is_some_and(|it| registry.is_loadable(it)) {
            return Ok(None);
        }
        let specialist = loadable(registry, id, &Principal::User)?;
        let offered = offered(&Caller::new(calzone_core::ThreadId::random(), Principal::Agent));
        let arguments = arguments.to_owned();
        blocking(move || Self::of(&specialist, &arguments, offered).map(Some)).await
    }

    /// `is_by_message` says whether the entries must hold the instructions, since no call returns them.
    pub fn into_events(self, registry: &Registry, is_by_message: bool) -> impl Iterator<Item = Event> + use<> {
        let Self { specialist, instructions, tools } = self;
        let plugin = Some(specialist.owner.clone()).filter(|it| !it.is_bundled());
        let loaded = Event::SkillLoaded {
            skill: specialist.id.clone(),
            plugin,
            has_rules: specialist.has_rules(),
            is_proposed: registry.is_proposed(&specialist.id),
            instructions: is_by_message.then_some(instructions),
        };
        [loaded].into_iter().chain((!tools.is_empty()).then_some(Event::ToolsFound { tools }))
    }
}
