//! Chooses the model that a run asks, and parks the run while there is none.

use calzone_core::{Error, Event, Result};

use super::ActiveRun;

impl ActiveRun {
    pub fn chosen_model(&self) -> Option<String> {
        self.thread.read(|state| state.model.clone())
    }

    pub async fn until_model_changes_from(&self, chosen: &Option<String>) {
        let mut changes = self.thread.changes();
        while self.chosen_model() == *chosen && changes.changed().await.is_ok() {}
    }

    /// A run keeps the model that it found in Ollama, so that Ollama's restart is an outage like any other.
    pub async fn model(&self, wanted: Option<String>) -> Result<String> {
        let models = self.registry().models.clone();
        let found = self.thread.read(|state| state.run.as_ref()?.local_model.clone());
        models.choose(wanted.as_deref().or(models.default_model()).or(found.as_deref())).await
    }

    pub async fn wait_for_model(&self, none: Error) -> Result<()> {
        self.write(|writer| writer.put_for_run(Event::Parked { until: None, no_model: Some(none) }));
        // Parking ends this `ActiveRun`, so the notification is sent from a task that outlives it.
        let thread = self.thread.clone();
        tokio::spawn(async move { thread.synced().await.map(|()| thread.threads.model_needed.notify_one()) });
        Ok(())
    }
}
