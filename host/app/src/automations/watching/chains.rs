//! Stops automations that start themselves, or each other, without end.
//!
//! A chain is a row of runs, each started by files that the one before may have made. What an MCP server writes is not
//! journaled, so any file that appears while such a run works continues its chain. Any other file begins a new one.

use std::collections::HashMap;

use calzone_core::{AutomationId, Item, Result, err, limits};
use jiff::Timestamp;

#[derive(Default)]
pub struct Chains(HashMap<AutomationId, Chain>);

#[derive(Default)]
struct Chain {
    looked_at: Option<Timestamp>,
    /// For each file that waits for a run, how many runs led up to it.
    runs_before: HashMap<String, u32>,
    /// The place of the automation's latest run in its chain, from 1.
    length: u32,
}

impl Chains {
    pub fn retain(&mut self, is_watching: impl Fn(&AutomationId) -> bool) {
        self.0.retain(|id, _| is_watching(id));
    }

    /// Returns when the last look began, if this one has found a file which that one did not.
    pub fn arrivals_since(&self, id: &AutomationId, new: &[Item]) -> Option<Timestamp> {
        let chain = self.0.get(id)?;
        chain.looked_at.filter(|_| new.iter().any(|it| !chain.runs_before.contains_key(&it.key)))
    }

    /// Records a look. `at_work` names the automations whose runs have worked since the last one.
    pub fn note_look(&mut self, id: &AutomationId, new: &[Item], at_work: &[AutomationId], began: Timestamp) {
        let shortest = at_work.iter().filter_map(|it| Some(self.0.get(it)?.length)).min().unwrap_or(0);
        let chain = self.0.entry(id.clone()).or_default();
        let runs_before = |it: &Item| chain.runs_before.get(&it.key).copied().unwrap_or(shortest);
        chain.runs_before = new.iter().map(|it| (it.key.clone(), runs_before(it))).collect();
        chain.looked_at = Some(began);
    }

    /// Returns the place that a run for these files would have in its chain, and fails if that is over the limit.
    pub fn next_length(&self, id: &AutomationId, ready: &[Item]) -> Result<u32> {
        let most = limits::CHAINED_RUNS;
        let runs_before = ready.iter().filter_map(|it| self.0.get(id)?.runs_before.get(&it.key).copied()).min();
        if runs_before >= Some(most) {
            let what = err!(Limit, "New files wait, since {most} runs in a row seem to have started each other.");
            return Err(what.hint(
                "Have the runs keep their results out of the watched folders. Then add a new file to go on with \
                 those that wait, or switch this automation off and on to skip them.",
            ));
        }
        Ok(runs_before.unwrap_or(0) + 1)
    }

    pub fn note_run(&mut self, id: &AutomationId, length: u32) {
        self.0.entry(id.clone()).or_default().length = length;
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// A look is written as its automation, how many files have arrived for it, and the automations that were at work.
    /// A run takes at most two files.
    #[rstest]
    #[case::files_from_outside(&[("a 1", 30)], 30)]
    #[case::one_that_starts_itself(&[("a 1", 1), ("a 1 a", 30)], 10)]
    #[case::two_that_start_each_other(&[("a 1", 1), ("b 1 a, a 1 b", 5)], 10)]
    #[case::two_that_start_each_other_at_once(&[("a 1, b 1", 1), ("a 1 a b, b 1 a b", 30)], 20)]
    #[case::one_that_hands_on_to_another(&[("a 1, b 1 a", 30)], 60)]
    #[case::many_files_that_arrive_during_one_run(&[("a 1", 1), ("a 60 a", 1), ("a 0 a", 40)], 31)]
    #[case::a_file_from_outside_begins_a_new_chain(&[("a 1", 1), ("a 1 a", 10), ("a 1", 1), ("a 1 a", 30)], 20)]
    #[case::a_run_that_watches_nothing_any_more(&[("a 1 gone", 30)], 30)]
    fn how_many_runs_start(#[case] rounds: &[(&str, usize)], #[case] expected: usize) {
        let mut chains = Chains::default();
        let mut waiting = HashMap::<AutomationId, Vec<Item>>::new();
        let mut files = (0..).map(|number| Item { key: format!("/w/{number}"), stamp: String::new() });
        let mut runs = 0;
        for look in rounds.iter().flat_map(|(looks, times)| vec![looks; *times]).flat_map(|it| it.split(", ")) {
            let words = Vec::from_iter(look.split(' '));
            let id = AutomationId(words[0].into());
            let at_work = Vec::from_iter(words[2..].iter().map(|it| AutomationId((*it).into())));
            let new = waiting.entry(id.clone()).or_default();
            new.extend(files.by_ref().take(words[1].parse().unwrap()));
            chains.note_look(&id, new, &at_work, Timestamp::now());
            if let Some(length) = chains.next_length(&id, new).ok().filter(|_| !new.is_empty()) {
                chains.note_run(&id, length);
                new.drain(..new.len().min(2));
                runs += 1;
            }
        }
        assert_eq!(runs, expected);
    }
}
