//! What would become of each change, if all were put back in turn.

use std::collections::BTreeMap;

use calzone_core::{Change, Error, Place, err, rest_of};

use super::Undoer;
use super::sketch::Sketch;
use super::steps::{Seen, steps};

pub enum Prospect {
    Reversible,
    /// The user has got its file to an earlier state themselves.
    Overtaken,
    Stuck(Error),
}

fn places(change: &Change) -> impl Iterator<Item = &Place> {
    let source = if let Change::Move { from, .. } = change { Some(from) } else { None };
    source.into_iter().chain([change.target()])
}

fn touches(change: &Change, other: &str) -> bool {
    places(change).any(|it| rest_of(&it.host, other).or(rest_of(other, &it.host)).is_some())
}

impl Undoer {
    /// `changes` are single parts, newest first. Blocks.
    pub fn dry_run(&self, changes: &[Change]) -> Vec<Prospect> {
        let mut held = BTreeMap::new();
        loop {
            let prospects = self.rehearse_without(changes, &held);
            let known = held.len();
            // A file that is to be left as it is must also be left where it is.
            for (index, _) in prospects.iter().enumerate().filter(|(_, it)| matches!(it, Prospect::Stuck(_))) {
                let Change::Write { at, .. } = &changes[index] else { continue };
                let mut now = at.clone();
                let mut carriers = Vec::new();
                for (newer, change) in changes[..index].iter().enumerate().rev() {
                    if let Change::Move { from, to, .. } = change
                        && let Some(rest) = rest_of(&now.host, &from.host)
                    {
                        now = to.below(rest.trim_start_matches('/'));
                        carriers.extend(matches!(prospects[newer], Prospect::Reversible).then_some(newer));
                    }
                }
                held.extend(
                    carriers.into_iter().map(|newer| (newer, err!(Conflict, "{} has changed since.", now.path))),
                );
            }
            if held.len() == known {
                return prospects;
            }
        }
    }

    fn rehearse_without(&self, changes: &[Change], held: &BTreeMap<usize, Error>) -> Vec<Prospect> {
        let mut sketch = Sketch::of(self);
        let mut stuck = Vec::<(&str, Error)>::new();
        let mut prospects = Vec::new();
        for (index, change) in changes.iter().enumerate() {
            let earlier =
                held.get(&index).or_else(|| stuck.iter().find(|(host, _)| touches(change, host)).map(|(_, why)| why));
            let is_held = earlier.is_some();
            let reverse =
                || sketch.confirm_moved(change).and_then(|()| steps(change, &|host, deep| sketch.look(host, deep)));
            prospects.push(match earlier.cloned().map_or_else(reverse, Err) {
                Ok(steps) => {
                    steps.into_iter().for_each(|step| sketch.draw(step));
                    Prospect::Reversible
                }
                Err(_) if !is_held && is_overtaken(&changes[index..], &sketch) => Prospect::Overtaken,
                Err(why) => {
                    // A folder stays with what is in it, and holds up nothing else in there.
                    if !matches!(change, Change::MakeFolder { .. }) {
                        stuck.extend(places(change).map(|it| (&*it.host, why.clone())));
                    }
                    Prospect::Stuck(why)
                }
            });
        }
        prospects
    }
}

/// Whether the first change is a write, and its file is as an older write to it found it.
fn is_overtaken(changes: &[Change], sketch: &Sketch<'_>) -> bool {
    let host = &changes[0].target().host;
    let mut befores = changes.iter().filter(|it| touches(it, host)).map_while(|change| match change {
        Change::Write { at, before, .. } if at.host == *host => Some(Seen::of(before.as_ref())),
        _ => None,
    });
    sketch.look(host, true).is_ok_and(|now| befores.any(|before| before == now))
}
