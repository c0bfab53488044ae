//! The changes that a thread's entries hold, as a pure fold.

use std::collections::HashMap;

use calzone_core::{CallId, Change, Code, Entry, Event, Outcome};
use jiff::Timestamp;

/// One part of a change on record.
pub struct Made {
    /// Counts the thread's entries that hold a change.
    pub number: usize,
    pub part: usize,
    pub change: Change,
    /// An undo has begun to put it back.
    pub undoing: bool,
    pub undone: bool,
}

#[derive(Default)]
pub struct Record {
    /// By their numbers.
    changes: Vec<Vec<Made>>,
    /// A built-in tool's change is its whole call. A WASI tool's stands whatever becomes of its call.
    by_call: HashMap<CallId, usize>,
    /// When the thread was opened, for as long as its entries are older. Those are a fork's copies of another thread's.
    copies_before: Option<Timestamp>,
}

impl Record {
    pub fn apply(&mut self, Entry { at, event, .. }: Entry) {
        self.copies_before = self.copies_before.filter(|opened| at < *opened);
        match event {
            Event::Opened { .. } => self.copies_before = Some(at),
            Event::Intent { call, change: Some(change) } => {
                self.by_call.insert(call, self.changes.len());
                self.add(*change);
            }
            Event::Change { change, .. } => self.add(*change),
            Event::Result { call, outcome: Outcome::Error(error), .. } if error.code != Code::OutcomeUnknown => {
                // A delete that fails may have got some way.
                if let Some(&number) = self.by_call.get(&call) {
                    self.changes[number].retain(|it| matches!(it.change, Change::Delete { .. }));
                }
            }
            Event::Undoing { change, part, .. } | Event::Undone { change, part, .. } => {
                if let Some(made) = self.changes.get_mut(change).and_then(|parts| parts.get_mut(part)) {
                    made.undoing = true;
                    made.undone = matches!(event, Event::Undone { .. });
                }
            }
            _ => {}
        }
    }

    pub fn into_made(self) -> Vec<Made> {
        self.changes.into_iter().flatten().collect()
    }

    fn add(&mut self, change: Change) {
        let number = self.changes.len();
        let is_own = |it: &Change| it.target().is_the_users() && self.copies_before.is_none();
        let parts = change.parts().into_iter().enumerate().filter(|(_, it)| is_own(it));
        self.changes
            .push(parts.map(|(part, change)| Made { number, part, change, undoing: false, undone: false }).collect());
    }
}
