//! What a run spends, and the card that it opens at a budget.

use std::time::Instant;

use calzone_core::{
    Allowance, Approval, ApprovalKind, Budget, Code, Event, Measure, Payload, Preferences, Result, Spent, Usage,
};
use calzone_store::{Store, day_of};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;

use crate::driver::Drive;
use crate::open_thread::Pen;
use crate::state::State;

/// Less work than this before a wait is not worth an entry.
const LEAST_NOTED_MS: u64 = 1000;

/// Today's row of the store, kept in memory so that a step needn't read it.
pub struct Ledger(Mutex<(String, Spent)>);

impl Ledger {
    pub async fn load(store: &Store) -> Result<Self> {
        let day = day_of(Timestamp::now());
        Ok(Self(Mutex::new((day.clone(), store.spent_on(day).await?))))
    }

    pub fn today(&self) -> (String, Spent) {
        self.on(day_of(Timestamp::now()), |_| ())
    }

    fn on(&self, day: String, change: impl FnOnce(&mut Spent)) -> (String, Spent) {
        let mut kept = self.0.lock();
        if kept.0 != day {
            *kept = (day, Spent::default());
        }
        change(&mut kept.1);
        kept.clone()
    }
}

impl Drive {
    /// Adds the time that the run has worked since its last usage, and counts it all for today.
    pub fn charged(&self, usage: Usage, is_step: bool) -> Usage {
        let since = std::mem::replace(&mut *self.charged_at.lock(), Instant::now());
        let usage = Usage { ms: since.elapsed().saturating_sub(self.seat.take_waited()).as_millis() as u64, ..usage };
        self.engine.ledger.on(day_of(Timestamp::now()), |spent| spent.add(&usage, is_step));
        usage
    }

    /// Before the run waits or ends.
    pub fn charge_time(&self, pen: &mut Pen<'_>) {
        if pen.listed && self.uncharged().ms >= LEAST_NOTED_MS {
            pen.put_for_run(Event::Spent { usage: self.charged(Usage::default(), false) });
        }
    }

    fn uncharged(&self) -> Usage {
        Usage { ms: self.charged_at.lock().elapsed().as_millis() as u64, ..Usage::default() }
    }

    /// Gives whether the run has reached a budget in one of these measures, and so now waits in Action.
    /// The run has one budget, so one card holds up all its specialists and scripts.
    pub fn asks_for_more(&self, measures: &[Measure]) -> Result<bool> {
        let reached = |state: &State| measures.iter().find_map(|measure| self.card(state, *measure));
        let Some(((spent, _), can_wait)) = self.thread.read(|state| Some((reached(state)?, state.listed))) else {
            return Ok(false);
        };
        if !can_wait {
            return Err(Code::Limit.because(spent).hint("Start it as a thread, which can ask for more."));
        }
        self.write(|pen| {
            if let Some((_, card)) = pen.run.as_ref().filter(|run| !run.asks_for_budget()).and_then(|_| reached(pen)) {
                pen.put_for_run(self.opening(card));
            }
        });
        Ok(true)
    }

    /// A sentence on what has been spent, and the card that asks for more.
    fn card(&self, state: &State, measure: Measure) -> Option<(String, Approval)> {
        let (run, registry) = (state.run.as_ref()?, self.engine.registry());
        let preferences = &registry.permits.preferences;
        let so_far = |mut spent: Spent| {
            spent.add(&self.uncharged(), false);
            spent.of(measure)
        };
        let (own, words) = (so_far(run.spent), |amount: f64| measure.in_words(amount));
        let is_allowed = |day: Option<&String>| {
            run.allowances.iter().any(|(it, until)| it.measure == measure && it.day.as_ref() == day && own < *until)
        };
        let (spent, question, more, day) = match run_budget(state, preferences).of(measure) {
            Some(budget) if own >= budget && !is_allowed(None) => {
                let verb = if measure == Measure::Steps { "The agent has taken" } else { "This run has used" };
                let more = if measure == Measure::Steps { budget.to_string() } else { words(budget) };
                (format!("{verb} {}.", words(own)), format!("Allow {more} more?"), budget, None)
            }
            _ => {
                let budget = preferences.day_budget.of(measure)?;
                let (day, today) = self.engine.ledger.today();
                if so_far(today) < budget || is_allowed(Some(&day)) {
                    return None;
                }
                let (used, more) = (words(so_far(today)), words(budget));
                (
                    format!("Today's runs have used {used}, of a daily budget of {more}."),
                    format!("Allow this run {more} more?"),
                    budget,
                    Some(day),
                )
            }
        };
        let mut card = Approval::new(ApprovalKind::Budget, format!("{spent} {question}"));
        card.card.notes.push(
            "If you stop it here, its work is kept. An agent goes on from there at a retry, and a skill starts over."
                .into(),
        );
        let amount = if own.fract() == 0.0 { json!(own as u64) } else { json!(own) };
        card.arguments = Payload::Json(json!({ measure.name(): amount }));
        Some((spent, Approval { allowance: Some(Allowance { measure, day, more }), ..card }))
    }

    /// Once in a run, with the first usage that a money budget can't count.
    pub fn warn_if_unpriced(&self, pen: &mut Pen<'_>, model: &str, usage: &Usage) {
        let is_first =
            usage.tokens() > 0 && usage.dollars.is_none() && pen.run.as_ref().is_some_and(|run| !run.spent.unpriced);
        let registry = self.engine.registry();
        let preferences = &registry.permits.preferences;
        if let Some(text) = is_first.then(|| unpriced(run_budget(pen, preferences), preferences, model)).flatten() {
            pen.put_for_run(Event::Notice { text });
        }
    }
}

/// An automation's own comes before that of the settings.
fn run_budget(state: &State, preferences: &Preferences) -> Budget {
    state.confines.as_ref().map_or(preferences.run_budget(), |it| it.budget.over(preferences.run_budget()))
}

/// Absent without a money budget.
pub fn unpriced(of_the_run: Budget, preferences: &Preferences, model: &str) -> Option<String> {
    let how = "Give it one for input and output, under Settings > Prices or with: calzone price";
    let warning = |_| format!("{model} has no price, so the money budget can't count what it costs. {how}");
    of_the_run.dollars.or(preferences.day_budget.dollars).map(warning)
}
