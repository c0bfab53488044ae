//! Predicts what would happen to each change if all of them were reversed in turn.

use std::collections::BTreeMap;

use calzone_core::{Change, Error, Place, err, rest_of};

use super::Undoer;
use super::simulation::Simulation;
use super::steps::{Seen, steps};

pub enum Prospect {
    Reversible,
    /// The user has already restored the file to an earlier state.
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
    /// `changes` must be single parts of changes, newest first. This method blocks.
    pub fn dry_run(&self, changes: &[Change]) -> Vec<Prospect> {
        let mut held = BTreeMap::new();
        loop {
            let prospects = self.simulate_without(changes, &held);
            let known = held.len();
            // If a write can't be undone, the later moves of its file must not be undone either.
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
                let changed = || err!(Conflict, "{} has changed since.", now.path);
                held.extend(carriers.into_iter().map(|newer| (newer, changed())));
            }
            if held.len() == known {
                return prospects;
            }
        }
    }

    fn simulate_without(&self, changes: &[Change], held: &BTreeMap<usize, Error>) -> Vec<Prospect> {
        let mut simulation = Simulation::of(self);
        let mut stuck = Vec::<(&str, Error)>::new();
        let mut prospects = Vec::new();
        for (index, change) in changes.iter().enumerate() {
            let earlier =
                held.get(&index).or_else(|| stuck.iter().find(|(host, _)| touches(change, host)).map(|(_, why)| why));
            let is_held = earlier.is_some();
            let reverse = || {
                simulation.confirm_moved(change).and_then(|()| steps(change, &|host, deep| simulation.look(host, deep)))
            };
            prospects.push(match earlier.cloned().map_or_else(reverse, Err) {
                Ok(steps) => {
                    steps.into_iter().for_each(|step| simulation.apply(step));
                    Prospect::Reversible
                }
                Err(_) if !is_held && is_overtaken(&changes[index..], &simulation) => Prospect::Overtaken,
                Err(why) => {
                    // A folder that can't be removed keeps its contents, and blocks no other change in it.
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

/// Whether the first change is a write whose file is back in the state that it or an older write found.
fn is_overtaken(changes: &[Change], simulation: &Simulation<'_>) -> bool {
    let host = &changes[0].target().host;
    let mut befores = changes.iter().filter(|it| touches(it, host)).map_while(|change| match change {
        Change::Write { at, before, .. } if at.host == *host => Some(Seen::of(before.as_ref())),
        _ => None,
    });
    simulation.look(host, true).is_ok_and(|now| befores.any(|before| before == now))
}
