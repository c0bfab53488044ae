//! The attachments that come with a message, and their names in its thread.

use calzone_core::{Attachment, AttachmentId, Code, Digest, Need, Remedy, Result, err, limits, text};
use calzone_registry::{Registry, Skill, has_agent_access};
use calzone_store::Store;

pub async fn uploads_named(store: &Store, ids: Vec<AttachmentId>) -> Result<Vec<Attachment>> {
    if ids.len() > limits::ATTACHMENTS_PER_MESSAGE {
        let error = err!(Limit, "A message takes at most {} attachments.", limits::ATTACHMENTS_PER_MESSAGE);
        return Err(error.hint("Put the files in a folder, and grant that."));
    }
    let mut all = Vec::new();
    for id in ids {
        let gone = format!("The attachment {} was sent already, or has run out.", text::line(&id.0, 60));
        all.push(store.upload(id).await?.ok_or_else(|| Code::Invalid.because(gone).hint("Attach the file again."))?);
    }
    Ok(all)
}

/// Numbers each file whose name the thread already uses for other contents. Pasted pictures are all `image.png`.
pub fn with_unique_names(attachments: Vec<Attachment>, taken: &[(String, Digest)]) -> Vec<Attachment> {
    let mut taken = taken.to_vec();
    let mut all = Vec::<Attachment>::new();
    for mut it in attachments {
        let own = it.file.name.clone();
        let (stem, ending) = own.split_at(own.rfind('.').filter(|dot| *dot > 0).unwrap_or(own.len()));
        for number in 2.. {
            let clashes = |file: &(String, Digest)| {
                taken.iter().any(|other| other != file && text::folded(&other.0) == text::folded(&file.0))
            };
            if !it.files().iter().any(clashes) {
                break;
            }
            it.file.name = format!("{stem} ({number}){ending}");
        }
        if all.iter().all(|other| other.id != it.id) {
            taken.extend(it.files());
            all.push(it);
        }
    }
    all
}

pub fn may_read_attachments(registry: &Registry, id: &str) -> Result<()> {
    let skill = registry.skill(id)?;
    let reach = match skill {
        Skill::Component(plugin, _) => registry.reach_of(&plugin.who, Some(id), &[]),
        Skill::Specialist(it) => registry.reach_of_specialist(it, &[]),
    };
    let error = err!(Conflict, "The skill {id} may not read attachments.");
    match skill.owner() {
        _ if reach.attachments => Ok(()),
        owner if has_agent_access(owner) => Err(error.hint(
            "Its file says `folders: none`. Start it without them, or through a prompt that hands the work to it.",
        )),
        owner => {
            Err(error.remedy("Allow it.", Remedy::AllowPlugin { plugin: owner.id.clone(), need: Need::Attachments }))
        }
    }
}
