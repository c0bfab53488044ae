//! What today's runs have spent.

use calzone_core::{Result, Spent};
use calzone_store::{Store, day_of};
use jiff::Timestamp;
use parking_lot::Mutex;

/// A copy of today's spending from the store, kept in memory so that a step doesn't have to read it.
pub struct Ledger(Mutex<(String, Spent)>);

impl Ledger {
    pub async fn load(store: &Store) -> Result<Self> {
        let day = day_of(Timestamp::now());
        Ok(Self(Mutex::new((day.clone(), store.spent_on(day).await?))))
    }

    pub fn today(&self) -> (String, Spent) {
        self.on(day_of(Timestamp::now()), |_| ())
    }

    pub fn on(&self, day: String, change: impl FnOnce(&mut Spent)) -> (String, Spent) {
        let mut kept = self.0.lock();
        if kept.0 != day {
            *kept = (day, Spent::default());
        }
        change(&mut kept.1);
        kept.clone()
    }
}
