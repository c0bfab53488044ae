//! From an occurrence to its thread.

use std::sync::Arc;

use calzone_core::{
    Attachment, AutomationId, AutomationKind, Confines, Event, Firing, Principal, RequestKey, Result, Status, Task,
    ThreadId,
};
use calzone_store::StoredAutomation;
use jiff::Timestamp;
use serde_json::json;

use crate::Engine;
use crate::runs::{opened, run_call};
use crate::standing::time_zone_of;
use crate::tools::TASK;
use crate::tools::files::local_minute;

/// In occurrences.
const LOOKED_BACK: u32 = 100;
/// A quiet automation's whole reply, when it has no other.
pub const NOTHING_TO_REPORT: &str = "NOTHING_TO_REPORT";

impl Engine {
    /// The caller has the turn. A skill that has gone or broken since fails in the thread, where the user sees it.
    pub(super) async fn fire(
        self: &Arc<Self>,
        StoredAutomation { id, form, .. }: &StoredAutomation,
        firing: Firing,
        prompt: Option<String>,
        payload: Option<Attachment>,
        key: Option<RequestKey>,
    ) -> Result<ThreadId> {
        let (name, quiet, mut reach) =
            (form.name.clone().unwrap_or_default(), form.quiet == Some(true), form.reach.clone());
        if let Some(skills) = reach.as_mut().and_then(|it| it.skills.as_mut()) {
            skills.extend(form.skill.clone());
        }
        let limits = Arc::new(Confines {
            reach,
            budget: form.budget.unwrap_or_default(),
            quiet,
            time_zone: form.timezone.clone(),
        });
        let zone = time_zone_of(Some(&limits));
        let since = if form.kind == AutomationKind::Cron { self.last_finished(id).await? } else { None };
        let remarks = [
            since
                .map(|at| format!("The last run of this schedule that finished began at {}.", local_minute(at, &zone))),
            quiet.then(|| format!("If there is nothing to report, answer with just {NOTHING_TO_REPORT}")),
        ];
        let remark = remarks.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
        let arguments = match &form.skill {
            Some(skill) => {
                let mut arguments = json!({ "subagent_type": skill, "input": form.input });
                if let Some(remark) = remark.as_ref().filter(|_| self.registry().specialists.contains_key(skill)) {
                    arguments["description"] = json!(remark);
                }
                Some(self.stash_now(arguments).await?)
            }
            None => None,
        };

        let (thread, attachments) = (self.open_new(), Vec::from_iter(payload));
        thread.write(|pen| {
            pen.put(None, Principal::User, opened(&name, true));
            pen.put(
                None,
                Principal::User,
                Event::Triggered { automation: id.clone(), name, occurrence: Some(firing), limits },
            );
            pen.put_receipt(key, &thread.id);
            match arguments {
                Some(arguments) => {
                    if !attachments.is_empty() {
                        pen.put(None, Principal::User, Event::Attached { attachments });
                    }
                    run_call(pen, Principal::User, TASK.to_owned(), arguments, form.model.clone());
                }
                None => {
                    let words =
                        prompt.or(form.prompt.clone()).unwrap_or_else(|| "Tell me what this webhook was sent.".into());
                    let text = [words].into_iter().chain(remark).collect::<Vec<_>>().join("\n\n");
                    pen.put(None, Principal::User, Event::Message { text, attachments });
                    pen.start_run(Task::Agent, form.model.clone());
                }
            }
        });
        thread.synced().await.map(|()| thread.id.clone())
    }

    /// Without it, a digest can't tell what is new.
    async fn last_finished(&self, id: &AutomationId) -> Result<Option<Timestamp>> {
        let mut newest = self.store.occurrences(id.clone(), LOOKED_BACK).await?.into_iter();
        Ok(newest.find(|it| it.status == Some(Status::Done)).map(|it| it.at))
    }
}
