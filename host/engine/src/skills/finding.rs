//! How a model learns of skills: a short list in its prompt, and `find_skills` for the rest.

use std::cmp::Reverse;

use calzone_core::{limits, text};

use super::{Readiness, Skill, Specialist};
use crate::Engine;
use crate::registry::Registry;
use crate::shelves::Origin;
use crate::standing::Caller;
use crate::tools::FIND_SKILLS;

const DESCRIPTION_CHARS: usize = 300;
const MOST_FOUND: usize = 15;

impl Registry {
    pub fn describe(&self, skill: Skill<'_>) -> String {
        let specialist = match skill {
            Skill::Component(_, spec) => return spec.description.clone(),
            Skill::Specialist(specialist) => specialist,
        };
        let own = specialist.file().map(|it| it.form.description.clone()).unwrap_or_default();
        let tools =
            specialist.server.as_ref().and_then(|who| self.server(&who.id)).map(|it| it.tools()).unwrap_or_default();
        let tools: Vec<&str> = tools.iter().filter_map(|it| Some(it.name.split_once("__")?.1)).collect();
        if tools.is_empty() { own } else { format!("{own} Its tools: {}.", tools.join(", ")) }
    }
}

impl Engine {
    /// The id and description of each that `caller` could start now. SKILL.md files, which may be many, come last.
    fn skills_for(&self, registry: &Registry, caller: &Caller) -> Vec<(String, String)> {
        let reach = caller.reach(registry);
        let mut skills: Vec<_> = registry
            .skills()
            .filter(|(id, skill)| reach.skills.has(id) && skill.admit(id, &caller.principal).is_ok())
            .collect();
        let may_wait = |skill: &Skill<'_>| {
            let lacks_sign_in = |it: &Specialist| it.depends_on().into_iter().any(|id| registry.wants_sign_in(id));
            caller.confines.is_some() && matches!(skill, Skill::Specialist(it) if lacks_sign_in(it))
        };
        skills.retain(|(id, skill)| {
            may_wait(skill) || !matches!(self.readiness(registry, id, *skill), Readiness::Unavailable(_))
        });
        skills.sort_by_key(
            |(_, skill)| matches!(skill, Skill::Specialist(it) if matches!(it.origin, Origin::User | Origin::Plugin)),
        );
        skills.into_iter().map(|(id, skill)| (id, registry.describe(skill))).collect()
    }

    /// For a system prompt. Also gives whether any are left out.
    pub(crate) fn skill_list(&self, registry: &Registry, caller: &Caller) -> (String, bool) {
        let (mut list, skills) = ("\nSkills for the task tool:".to_owned(), self.skills_for(registry, caller));
        for (listed, (id, description)) in skills.iter().enumerate() {
            if list.len() > limits::SKILL_LIST_CHARS {
                let more = skills.len() - listed;
                return (format!("{list}\nThere are {more} more. Search for one that fits with {FIND_SKILLS}."), true);
            }
            list += &format!("\n- {id}: {}", text::line(description, DESCRIPTION_CHARS));
        }
        (if skills.is_empty() { list + " none." } else { list }, false)
    }

    /// A word counts for more the fewer skills have it, and for most in an id.
    pub(crate) fn find_skills(&self, caller: &Caller, query: &str) -> String {
        let (skills, query) = (self.skills_for(&self.registry(), caller), query.trim().to_lowercase());
        let texts: Vec<[String; 2]> =
            skills.iter().map(|(id, about)| [id.to_lowercase(), about.to_lowercase()]).collect();
        let mut scores: Vec<usize> = texts.iter().map(|[id, _]| usize::from(*id == query) << 30).collect();
        for word in query.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).take(limits::SEARCH_TERMS)
        {
            let stem = word.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(word);
            let weight = |text: &String| {
                usize::from(text.contains(stem))
                    + usize::from(text.split(|it: char| !it.is_alphanumeric()).any(|it| it == word))
            };
            let hits: Vec<usize> = texts.iter().map(|[id, about]| 2 * weight(id) + weight(about)).collect();
            let rarity = 100 * skills.len() / hits.iter().filter(|it| **it > 0).count().max(1);
            scores.iter_mut().zip(hits).for_each(|(score, hit)| *score += hit * rarity);
        }
        let mut found: Vec<_> = scores.into_iter().zip(&skills).filter(|(score, _)| *score > 0).collect();
        found.sort_by_key(|(score, _)| Reverse(*score));
        let lines: Vec<String> = found
            .iter()
            .take(MOST_FOUND)
            .map(|(_, (id, about))| format!("- {id}: {}", text::line(about, 1000)))
            .collect();
        if lines.is_empty() { "No skill has those words. Try others.".to_owned() } else { lines.join("\n") }
    }
}
