//! Saving, importing, drafting and deleting the user's own skills.

use std::path::Path;
use std::sync::Arc;

use calzone_catalog::files::replace_file;
use calzone_catalog::skill_dir::{SKILL_FILE, check_id};
use calzone_catalog::{Contents, skill};
use calzone_core::encoding::decode_lines;
use calzone_core::manifest::{Interrupt, id_from};
use calzone_core::{Digest, Error, Remedy, Result, SkillForm, err, limits, text};
use calzone_engine::{ask_once, typed};
use calzone_registry::{Belongings, Origin, SetAsideKind, SkillDir, Specialist};
use calzone_sandbox::blocking;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{SkillDetail, Skills, text_of};
use crate::clashes::{ClashChoices, resolve, with_default};

/// A skill to save. Give just one of `form` and `text`.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSkill {
    /// Keys of the file that the form doesn't have stay as they are.
    pub form: Option<SkillForm>,
    /// The whole file.
    pub text: Option<String>,
    /// The revision of the file that was edited. It is absent for a new skill.
    pub revision: Option<Digest>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    /// What the skill should do.
    pub wish: String,
    pub model: Option<String>,
}

/// A skill that a model proposes. Nothing is saved.
#[derive(Serialize, ToSchema)]
pub struct Draft {
    pub id: String,
    pub form: SkillForm,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Imported {
    pub skills: Vec<SkillDetail>,
    /// The ids in the upload that the user had already.
    #[serde(default)]
    pub clashes: Vec<String>,
}

/// How to import an upload.
pub struct SkillUpload {
    pub name: String,
    pub id: Option<String>,
    pub replace: bool,
    pub choices: ClashChoices,
    /// Whether to only report the clashes, and import nothing.
    pub dry_run: bool,
}

/// A skill's file, and the form that it reads as.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SkillText {
    pub text: String,
    pub form: Option<SkillForm>,
}

/// Writes the form into the text if there is one, and otherwise reads the form from it. Nothing is saved.
pub fn convert_skill(id: &str, SkillText { text, form }: SkillText) -> Result<SkillText> {
    let text = match form {
        Some(form) => skill::rewrite(&text, id, &form)?,
        None => text,
    };
    checked(SKILL_FILE, text.as_bytes())?;
    Ok(SkillText { form: Some(skill::parse(&text).map_err(|fault| fault.in_file(SKILL_FILE))?.form), text })
}

impl Skills {
    /// Saving a plugin's or a bundled skill makes a copy that is the user's own, and overrides it.
    pub async fn save_skill(self: &Arc<Self>, id: String, new: NewSkill) -> Result<SkillDetail> {
        check_id(&id)?;
        let this = self.clone();
        let folder = self.data.home.join("skills").join(&id);
        let own_id = id.clone();
        let save = blocking(move || {
            let registry = this.registry.current();
            let old = registry.specialists.get(&own_id).filter(|it| it.origin != Origin::Server);
            let was = old.map(|it| text_of(it)).transpose()?;
            if was.as_ref().map(Digest::of) != new.revision {
                return Err(match new.revision {
                    None => err!(Conflict, "There is already a skill {own_id}.")
                        .hint("Choose another id, or edit that one."),
                    Some(_) => err!(Conflict, "Its file has changed since you opened it.")
                        .hint("Open it again, and redo your change."),
                });
            }
            let text = match (new.form, new.text) {
                (Some(form), None) => skill::rewrite(&was.unwrap_or_default(), &own_id, &form)?,
                (None, Some(text)) => text,
                _ => return Err(err!(Invalid, "Give either a form or a text.")),
            };
            checked(SKILL_FILE, text.as_bytes())?;
            registry.sources.unpack_bundled(&this.data)?;
            write_over(old.map(|it| &**it), &folder, text)
        });
        self.registry.edit_files(save).await?;
        self.skill(id).await
    }

    /// Imports a lone Markdown file, or a ZIP of one or more skills. If one skill is refused, none is written.
    pub async fn import_skills(
        self: &Arc<Self>,
        SkillUpload { name, id, replace, choices, dry_run }: SkillUpload,
        bytes: Vec<u8>,
    ) -> Result<Imported> {
        let skill_dir = self.data.home.join("skills");
        let own_dir = self.registry.current().sources.own.clone();
        let ids = self.data.run_blocking(move |data| {
            let mut found = in_upload(&name, bytes)?;
            match (id, &mut found[..]) {
                (Some(id), [(own, _)]) => *own = id,
                (Some(_), _) => return Err(err!(Invalid, "It holds several skills, so it takes no id.")),
                (None, _) => {}
            }
            for (at, (id, _)) in found.iter().enumerate() {
                check_id(id)?;
                if found[..at].iter().any(|(other, _)| other == id) {
                    return Err(err!(Invalid, "It holds two skills called {id}.")
                        .hint("Import them one by one, each with an id."));
                } else if is_hidden_by_an_agent(&own_dir, id) {
                    return Err(err!(Conflict, "You have an agent {id}, which would hide this skill.")
                        .hint("Give this one another id, or remove the agent."));
                }
            }
            let is_taken = |id: &str| skill_dir.join(id).symlink_metadata().is_ok();
            let clashes: Vec<String> = found.iter().map(|(id, _)| id.clone()).filter(|id| is_taken(id)).collect();
            if dry_run {
                return Ok((Vec::new(), clashes));
            }
            let mut ids = Vec::new();
            for (id, contents) in resolve(found, is_taken, &with_default(choices, replace), "skill")? {
                if is_taken(&id) {
                    data.set_aside(Belongings::files(SetAsideKind::Skill, &id, vec![skill_dir.join(&id)]))?;
                }
                contents.write(&skill_dir.join(&id))?;
                ids.push(id);
            }
            Ok((ids, clashes))
        });
        let (ids, clashes) = self.registry.edit_files(ids).await?;
        let mut skills = Vec::new();
        for id in ids {
            skills.push(self.skill(id).await?);
        }
        Ok(Imported { skills, clashes })
    }

    /// Sets the skill's files aside, or just the link if its folder is one. A skill that it overrode comes back, with
    /// none of the deleted skill's grants or switches.
    pub async fn delete_skill(self: &Arc<Self>, id: String) -> Result<()> {
        let delete = async {
            let registry = self.registry.current();
            registry.skill(&id)?;
            let not_theirs = || err!(Conflict, "{id} is not one of your own skills.").hint("You can switch it off.");
            let own = registry.specialists.get(&id).filter(|it| it.origin == Origin::User);
            let found = &own.ok_or_else(not_theirs)?.found;
            let skills = self.data.home.join("skills");
            let path = if found.file.starts_with(&skills) { skills.join(&id) } else { found.file.clone() };
            let belongings = Belongings::files(SetAsideKind::Skill, &id, vec![path]);
            self.data.run_blocking(move |data| data.set_aside(belongings)).await?;
            self.registry
                .change(move |config, registry| {
                    let is_only_its = registry.server(&id).is_none() && registry.plugin(&id).is_err();
                    config.grants.retain(|grant| !is_only_its || grant.to.as_ref() != Some(&id));
                    config.switches.retain(|it| it.calls.tool != id && it.calls.within.as_ref() != Some(&id));
                    Ok(())
                })
                .await
        };
        self.registry.edit_files(delete).await
    }

    pub async fn draft_skill(&self, Wish { wish, model }: Wish) -> Result<Draft> {
        #[derive(Deserialize)]
        struct Written {
            id: String,
            description: String,
            instructions: String,
            tools: Vec<String>,
            ask_before: Vec<String>,
        }
        if wish.trim().is_empty() || wish.chars().count() > limits::QUESTION_CHARS {
            return Err(err!(Invalid, "Say what the skill should do, in up to {} characters.", limits::QUESTION_CHARS));
        }
        let choices = self.tool_choices();
        let line = |it: &super::ToolChoice| format!("\n- {}: {}", it.name, text::clip(&it.description, 100));
        let listed: String = choices.iter().filter(|it| !it.always).map(line).collect();
        let prompt = format!(
            "Write a skill, which is instructions for an assistant that does one kind of task. The user wants: {wish}\n\n\
             Give it a short id in lower case with hyphens, one sentence of description that says when to use it, and \
             instructions as numbered steps. It can always read and write files. Under tools, list the fewest others that \
             it needs. Under ask_before, list those of them that send, publish, buy or delete. The tools:{}",
            text::clip(&listed, limits::RESULT_CHARS)
        );
        let words = json!({ "type": "string" });
        let list = json!({ "type": "array", "items": { "type": "string" } });
        let properties =
            json!({ "id": words, "description": words, "instructions": words, "tools": list, "ask_before": list });
        let schema = json!({ "type": "object", "properties": properties, "required": ["id", "description", "instructions", "tools", "ask_before"] });
        let Written { id, description, instructions, mut tools, ask_before } =
            typed(ask_once(&self.registry.current().models, model.as_deref(), prompt, Some(schema)).await?)?;
        tools.retain(|name| choices.iter().any(|it| it.name == *name && !it.always));
        let has = |name: &String| tools.iter().any(|key| calzone_core::manifest::key_matches(key, name));
        let is_real = |name: &String| choices.iter().any(|it| it.name == *name && (it.always || has(name)));
        let interrupt_on = ask_before.into_iter().filter(is_real).map(|name| (name, Interrupt::Always(true))).collect();
        let form = SkillForm { description, prompt: instructions, tools, interrupt_on, ..SkillForm::default() };
        Ok(Draft { id: id_from(&id.to_lowercase()), form })
    }
}

/// Checks a skill's file, and returns the name that the file declares.
fn checked(file: &str, bytes: &[u8]) -> Result<Option<String>> {
    let text = decode_lines(bytes).filter(|it| it.len() <= limits::SKILL_FILE.bytes());
    let text = text.ok_or_else(|| err!(Invalid, "{file} is not text of up to {}.", limits::SKILL_FILE))?;
    skill::parse(&text).map(|it| it.name).map_err(|fault| fault.in_file(file))
}

/// An agent wins over a skill with the same id, so such a skill is of use only to an agent that lists it.
fn is_hidden_by_an_agent(own: &SkillDir, id: &str) -> bool {
    let mut listed = own.skills.iter().flat_map(|it| &it.read).flat_map(|file| &file.skills);
    own.skills.iter().any(|it| it.id == id && it.folder.is_none())
        && !listed.any(|it| it.rsplit(':').next() == Some(id))
}

fn write_over(old: Option<&Specialist>, folder: &Path, text: String) -> Result<()> {
    match old {
        Some(old) if old.origin == Origin::User => replace_file(&old.found.file, text.as_bytes()),
        Some(Specialist { found, .. }) if let Some(from) = found.folder.as_ref().filter(|_| !folder.exists()) => {
            let mut contents = Contents::of_folder(from)?;
            contents.files.retain(|path, _| !path.eq_ignore_ascii_case(SKILL_FILE));
            contents.files.insert(SKILL_FILE.into(), (text.into(), false));
            contents.write(folder)
        }
        _ => replace_file(&folder.join(SKILL_FILE), text.as_bytes()),
    }
}

/// Returns each skill with its id: its folder's name, or else the name that it declares, or else the upload's name.
fn in_upload(name: &str, bytes: Vec<u8>) -> Result<Vec<(String, Contents)>> {
    let all = match bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        true => Contents::of_zip(&bytes)?,
        false => Contents { files: [(SKILL_FILE.to_owned(), (bytes, false))].into(), skipped: Vec::new() },
    };
    if all.files.keys().any(|path| path.ends_with(calzone_catalog::bundle::BUNDLE_FILE)) {
        return Err(err!(Invalid, "That is a plugin.").remedy("Install it as one.", Remedy::InstallPlugin));
    }
    let is_skill_file = |path: &&String| path.rsplit('/').next().is_some_and(|it| it.eq_ignore_ascii_case(SKILL_FILE));
    let tops: Vec<(&String, &str)> =
        all.files.keys().filter(is_skill_file).map(|it| (it, it.trim_end_matches(|it| it != '/'))).collect();
    let outermost =
        tops.iter().filter(|(_, top)| !tops.iter().any(|(_, outer)| outer != top && top.starts_with(outer)));
    let one = |(file, top): &(&String, &str)| {
        let own = checked(&text::line(if top.is_empty() { name } else { file }, 200), &all.files[*file].0)?
            .map(|it| id_from(&it));
        let of_upload =
            Path::new(name).file_stem().and_then(|it| it.to_str()).filter(|it| !it.eq_ignore_ascii_case("skill"));
        let id = top.rsplit('/').nth(1).map(str::to_owned).or(own).or(of_upload.map(id_from));
        Ok::<_, Error>((id.unwrap_or_else(|| "imported-skill".into()), all.below(top)))
    };
    match outermost.map(one).collect::<Result<Vec<_>>>()? {
        none if none.is_empty() => Err(err!(Invalid, "The ZIP holds no {SKILL_FILE}.")),
        found => Ok(found),
    }
}
