//! Which models there are, and the runs that wait until there is one.

use std::sync::Arc;
use std::time::Duration;

use calzone_core::{Error, Event, Result};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Engine;
use crate::driver::Drive;

/// Ollama tells nobody when it starts or has pulled a model, so it is asked this often while a run waits.
const LOOK_EVERY: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ModelChoice {
    /// Each as `provider:model`.
    pub models: Vec<String>,
    /// What a thread gets that names none.
    pub default: Option<String>,
    /// Why there is no default, and how to get one.
    pub reason: Option<Error>,
}

impl Engine {
    pub async fn model_choice(&self) -> ModelChoice {
        let all = self.models();
        let (models, default) = tokio::join!(all.list(), all.choose(None));
        ModelChoice { models, reason: default.clone().err(), default: default.ok() }
    }
}

impl Drive {
    pub fn chosen_model(&self) -> Option<String> {
        self.thread.read(|state| state.model.clone())
    }

    pub async fn until_another_than(&self, chosen: &Option<String>) {
        let mut changes = self.thread.changes();
        while self.chosen_model() == *chosen && changes.changed().await.is_ok() {}
    }

    /// A run keeps the model that it found in Ollama, so that Ollama's restart is an outage like any other.
    pub async fn model(&self, wanted: Option<String>) -> Result<String> {
        let (models, found) = (self.engine.models(), self.thread.read(|state| state.run.as_ref()?.local_model.clone()));
        models.choose(wanted.as_deref().or(models.default_model()).or(found.as_deref())).await
    }

    pub async fn wait_for_model(&self, none: Error) -> Result<()> {
        self.write(|pen| pen.put_for_run(Event::Parked { until: None, no_model: Some(none) }));
        // Parking ends this drive, so the news must outlive it.
        let thread = self.thread.clone();
        tokio::spawn(async move { thread.synced().await.map(|()| thread.engine.model_needed.notify_one()) });
        Ok(())
    }
}

pub async fn wake_for_model(engine: Arc<Engine>) {
    loop {
        match wake_if_there_is_one(&engine).await {
            Ok(false) => engine.model_needed.notified().await,
            Ok(true) | Err(_) => tokio::time::sleep(LOOK_EVERY).await,
        }
    }
}

/// Gives whether any run was waiting.
async fn wake_if_there_is_one(engine: &Arc<Engine>) -> Result<bool> {
    let waiting = engine.store.threads_needing_a_model().await?;
    if !waiting.is_empty() && engine.models().choose(None).await.is_ok() {
        for id in &waiting {
            let Ok(thread) = engine.open(id).await else { continue };
            thread.write(|pen| pen.run.as_ref().is_some_and(|run| run.needs_model).then(|| pen.unpark()));
        }
    }
    Ok(!waiting.is_empty())
}
