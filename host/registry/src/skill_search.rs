//! How a model learns of skills: a short list in its prompt, and `find_skills` for the rest.

use std::cmp::Reverse;

use calzone_core::tool_names::FIND_SKILLS;
use calzone_core::{limits, text};

use crate::caller::Caller;
use crate::skill::{Skill, Specialist};
use crate::snapshot::{Readiness, Registry};
use crate::sources::Origin;

const DESCRIPTION_CHARS: usize = 300;
const MOST_FOUND: usize = 15;

impl Caller {
    /// Returns the id and description of each skill that can start now. SKILL.md files, which may be many, come last.
    fn startable_skills(&self, registry: &Registry) -> Vec<(String, String)> {
        let reach = self.reach(registry);
        let mut skills: Vec<_> = registry.skills().collect();
        skills.retain(|(id, skill)| reach.skills.has(id) && skill.admit(id, &self.principal).is_ok());
        let may_wait = |skill: &Skill<'_>| {
            let lacks_sign_in = |it: &Specialist| it.depends_on().into_iter().any(|id| registry.wants_sign_in(id));
            self.thread_limits.is_some() && matches!(skill, Skill::Specialist(it) if lacks_sign_in(it))
        };
        skills.retain(|(id, skill)| {
            may_wait(skill) || !matches!(registry.readiness(id, *skill), Readiness::Unavailable(_))
        });
        skills.sort_by_key(
            |(_, skill)| matches!(skill, Skill::Specialist(it) if matches!(it.origin, Origin::User | Origin::Plugin)),
        );
        skills.into_iter().map(|(id, skill)| (id, registry.describe(skill))).collect()
    }

    /// Returns the list of skills for a system prompt, and whether any were left out.
    pub fn skill_list(&self, registry: &Registry) -> (String, bool) {
        let mut list = "\nSkills for the task tool:".to_owned();
        let skills = self.startable_skills(registry);
        for (listed, (id, description)) in skills.iter().enumerate() {
            if list.len() > limits::SKILL_LIST_CHARS {
                let more = skills.len() - listed;
                return (format!("{list}\nThere are {more} more. Search for one that fits with {FIND_SKILLS}."), true);
            }
            list += &format!("\n- {id}: {}", text::line(description, DESCRIPTION_CHARS));
        }
        (if skills.is_empty() { list + " none." } else { list }, false)
    }

    /// A word scores higher the fewer skills have it, and highest when it is in a skill's id.
    pub fn find_skills(&self, registry: &Registry, query: &str) -> String {
        let skills = self.startable_skills(registry);
        let query = query.trim().to_lowercase();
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
        found.truncate(MOST_FOUND);
        let lines: Vec<String> =
            found.iter().map(|(_, (id, about))| format!("- {id}: {}", text::line(about, 1000))).collect();
        if lines.is_empty() { "No skill has those words. Try others.".to_owned() } else { lines.join("\n") }
    }
}
