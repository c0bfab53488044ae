//! The log and the metrics of runs, which both follow from the journal's entries.
//!
//! They get ids, kinds and counts. No text that a user, a model, a tool or a server wrote goes into either.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use calzone_core::{AutomationId, End, Error, Event, Outcome, Result, Status, ThreadId};
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::{Metric, Registry};
use serde::Serialize;

use crate::Engine;

/// Strangers decide how often these happen.
const BETWEEN_REFUSALS: Duration = Duration::from_secs(5);

type Label = [(&'static str, String); 1];
type Counters = Family<Label, Counter>;

#[derive(Default)]
pub struct Observer {
    runs: Counters,
    steps: Counter,
    tokens: Counters,
    dollars: Counter<f64, AtomicU64>,
    outages: Counter,
    calls: Counters,
    denials: Counter,
    approvals: Counters,
    decisions: Counters,
    occurrences: Counters,
    refused_deliveries: Counters,
    failed_sign_ins: Counter,
    last_refusal: Mutex<Option<Instant>>,
}

/// An enum's variant, as the API spells it.
fn name_of(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

fn count(counters: &Counters, label: &'static str, value: &str) {
    counters.get_or_create(&[(label, value.to_owned())]).inc();
}

impl Observer {
    pub fn see(&self, ThreadId(thread): &ThreadId, event: &Event) {
        if let Some((usage, is_step)) = event.usage() {
            self.steps.inc_by(is_step.into());
            self.dollars.inc_by(usage.dollars.unwrap_or_default());
            for (kind, tokens) in
                [("input", usage.input_tokens), ("output", usage.output_tokens), ("cached", usage.cached_tokens)]
            {
                self.tokens.get_or_create(&[("kind", kind.to_owned())]).inc_by(tokens);
            }
        }
        match event {
            Event::Triggered { automation, occurrence: Some(firing), .. } => {
                let cause = name_of(firing.cause);
                count(&self.occurrences, "cause", &cause);
                tracing::info!(automation = automation.0, thread, cause, "An automation started a thread.");
            }
            Event::RunStarted { .. } => tracing::info!(thread, "A run started."),
            Event::RunEnded { end: End::Failed { error } } => {
                count(&self.runs, "status", Status::Failed.name());
                tracing::warn!(thread, code = name_of(error.code), "A run failed. Its thread says why.");
            }
            Event::RunEnded { end } => {
                let status = if *end == End::Cancelled { Status::Cancelled } else { Status::Done }.name();
                count(&self.runs, "status", status);
                tracing::info!(thread, status, "A run ended.");
            }
            Event::Outage { until, .. } => {
                self.outages.inc();
                tracing::warn!(thread, %until, "A provider can't answer, so a run sleeps.");
            }
            Event::Result { outcome: Outcome::Ok { .. }, .. } => count(&self.calls, "outcome", "ok"),
            Event::Result { outcome: Outcome::Error(error), .. } => count(&self.calls, "outcome", &name_of(error.code)),
            Event::Reached { holder, denied: true, .. } => {
                self.denials.inc();
                tracing::warn!(
                    thread,
                    plugin = holder.as_ref().map(|it| &it.id),
                    "A call was denied something outside its reach."
                );
            }
            Event::Approval { approval } => {
                let kind = name_of(approval.kind);
                count(&self.approvals, "kind", &kind);
                tracing::info!(thread, approval = approval.id.0, kind, "A run asks for a decision.");
            }
            Event::Decision { approval, decision } => {
                let decision = if decision.expired { "expired" } else { decision.kind.name() };
                count(&self.decisions, "decision", decision);
                tracing::info!(thread, approval = approval.0, decision, "An approval was decided.");
            }
            _ => {}
        }
    }

    pub fn skipped(&self, AutomationId(automation): &AutomationId) {
        count(&self.occurrences, "cause", "skipped");
        tracing::info!(automation, "An occurrence was skipped, because the last one still runs.");
    }

    pub fn refused_delivery(&self, AutomationId(automation): &AutomationId, error: &Error) {
        count(&self.refused_deliveries, "code", &name_of(error.code));
        let mut last = self.last_refusal.lock();
        if last.is_none_or(|last| last.elapsed() > BETWEEN_REFUSALS) {
            *last = Some(Instant::now());
            tracing::warn!(automation, cause = error.message, "A webhook refused a delivery.");
        }
    }
}

fn gauges(label: &'static str, values: BTreeMap<String, u32>) -> impl Metric {
    let all = Family::<Label, Gauge>::default();
    for (name, value) in values {
        all.get_or_create(&[(label, name)]).set(value.into());
    }
    all
}

impl Engine {
    pub fn count_failed_sign_in(&self) {
        self.observer.failed_sign_ins.inc();
    }

    /// In the OpenMetrics text format. Counters start again with the server.
    pub async fn metrics(&self) -> Result<String> {
        let (mut all, it, mut text) = (Registry::with_prefix("calzone"), &self.observer, String::new());
        for (name, help, counters) in [
            ("runs", "Runs that ended", &it.runs),
            ("tokens", "Tokens that models took and gave; the cached ones are among the input", &it.tokens),
            ("calls", "Tool calls that ended", &it.calls),
            ("approvals", "Approvals that were opened", &it.approvals),
            ("decisions", "Approvals that were decided", &it.decisions),
            ("occurrences", "Times that an automation was due", &it.occurrences),
            ("refused_deliveries", "Requests that a webhook refused", &it.refused_deliveries),
        ] {
            all.register(name, help, counters.clone());
        }
        for (name, help, counter) in [
            ("steps", "Answers of models", &it.steps),
            ("outages", "Times that a run slept because its provider could not answer", &it.outages),
            ("denials", "Times that a thread was first denied some piece of reach", &it.denials),
            ("failed_sign_ins", "Requests with a wrong token or sign-in link", &it.failed_sign_ins),
        ] {
            all.register(name, help, counter.clone());
        }
        all.register("dollars", "What models with a price have cost", it.dollars.clone());

        let mut threads = self.store.count_threads().await?;
        for status in
            [Status::Running, Status::Waiting, Status::Sleeping, Status::Done, Status::Failed, Status::Cancelled]
        {
            threads.entry(status.name().to_owned()).or_default();
        }
        all.register("threads", "Threads in the inbox", gauges("status", threads));
        let mut servers = BTreeMap::new();
        self.registry()
            .servers
            .iter()
            .for_each(|it| *servers.entry(name_of(it.live.status().state())).or_default() += 1);
        all.register("mcp_servers", "MCP servers", gauges("state", servers));
        let (overview, storage) = (self.overview().await?, self.storage(None).await?);
        for (name, help, value) in [
            ("unread_threads", "Threads in Unread", Some(overview.unread.into())),
            ("paused", "1 while the data folder takes no writes", Some(overview.trouble.is_some().into())),
            ("database_bytes", "The size of the database and its log", Some(storage.database_bytes)),
            ("disk_free_bytes", "Free space on the disk of the data folder", storage.free_bytes),
        ] {
            value.into_iter().for_each(|value: u64| all.register(name, help, ConstGauge::new(value)));
        }
        prometheus_client::encoding::text::encode(&mut text, &all).map_err(Error::internal)?;
        Ok(text)
    }
}
