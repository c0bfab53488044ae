//! What all runs share.

use std::sync::Arc;

use calzone_registry::{DataFolder, LiveRegistry};
use tokio_util::sync::CancellationToken;

use crate::guests::Guests;
use crate::ledger::Ledger;
use crate::payloads::Payloads;
use crate::test_doubles::TestDoubles;

pub struct Services {
    pub data: Arc<DataFolder>,
    pub registry: Arc<LiveRegistry>,
    pub payloads: Payloads,
    pub guests: Guests,
    pub ledger: Ledger,
    /// A call holds this lock for reading from its intent to its result. A clean stop takes it for writing.
    pub effects: Arc<tokio::sync::RwLock<()>>,
    /// A decision for always holds this lock until its switch is set, so that the very next call doesn't ask again.
    pub setting_a_switch: tokio::sync::RwLock<()>,
    /// The test doubles are present only in `calzone plugin test`.
    pub doubles: Option<Arc<TestDoubles>>,
    pub stopped: CancellationToken,
}
