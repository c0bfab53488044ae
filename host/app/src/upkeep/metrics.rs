//! The metrics, for Prometheus and its like.

use std::collections::BTreeMap;

use calzone_core::{Error, Result, Status, name_of};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::{Metric, Registry};

use super::Upkeep;

impl Upkeep {
    /// In the OpenMetrics text format. Counters start again with the server.
    pub async fn metrics(&self) -> Result<String> {
        let mut all = Registry::with_prefix("calzone");
        let mut text = String::new();
        self.engine.threads.observer.register(&mut all);
        let mut threads = self.data.store.count_threads().await?;
        for status in
            [Status::Running, Status::Waiting, Status::Sleeping, Status::Done, Status::Failed, Status::Cancelled]
        {
            threads.entry(name_of(status)).or_default();
        }
        all.register("threads", "Threads in the inbox", gauges("status", threads));
        let mut servers = BTreeMap::new();
        for server in &self.registry.current().servers {
            *servers.entry(name_of(server.live.status().state())).or_default() += 1;
        }
        all.register("mcp_servers", "MCP servers", gauges("state", servers));
        let overview = self.data.store.overview().await?;
        let storage = self.storage(None).await?;
        let is_paused = self.engine.services.payloads.trouble().is_some();
        for (name, help, value) in [
            ("unread_threads", "Threads in Unread", Some(overview.unread.into())),
            ("paused", "1 while the data folder takes no writes", Some(is_paused.into())),
            ("database_bytes", "The size of the database and its log", Some(storage.database_bytes)),
            ("disk_free_bytes", "Free space on the disk of the data folder", storage.free_bytes),
        ] {
            value.into_iter().for_each(|value: u64| all.register(name, help, ConstGauge::new(value)));
        }
        prometheus_client::encoding::text::encode(&mut text, &all).map_err(Error::internal)?;
        Ok(text)
    }
}

fn gauges(label: &'static str, values: BTreeMap<String, u32>) -> impl Metric {
    let all = Family::<[(&'static str, String); 1], Gauge>::default();
    for (name, value) in values {
        all.get_or_create(&[(label, name)]).set(value.into());
    }
    all
}
