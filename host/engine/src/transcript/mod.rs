//! What a model is sent, kept between steps, and whether that still fits its window.

pub mod size;

use std::ops::Range;

use calzone_core::{ContextUsage, Error, Message, Result, ToolSpec};
use calzone_models::{Memo, Tools};

use self::size::fitting;
use crate::state::Turn;

/// A refusal of less than this says nothing about the window.
const SMALLEST_LIKELY_WINDOW: u64 = 8192;
pub const LEAST_BUDGET: usize = 1024;

/// Between two summaries only its end grows, so providers can cache the rest.
#[derive(Default)]
pub struct Transcript {
    pub system: String,
    pub tools: Tools,
    /// A specialist's task.
    pub opening: Option<Turn>,
    pub messages: Vec<Message>,
    pub memo: Memo,
    /// What `messages` were written for: the model, its window, the room, and how many summaries there were.
    pub basis: (String, u64, usize, usize),
    /// The first turn that no summary stands for.
    pub first: usize,
    /// For that turn and each later one: where its messages start, and their tokens.
    pub turns: Vec<(usize, u64)>,
    /// How many messages stand for the journal's turns. Those that no answer has taken in follow them.
    pub settled: usize,
    /// The tokens of the system prompt, the tools and those messages.
    pub tokens: u64,
    /// The tokens of the last request, as they were estimated.
    pub sent: u64,
    /// The provider has found a request too long, and taken none since.
    was_refused: bool,
    /// That refusal has not led to a summary yet.
    is_urgent: bool,
    /// A smaller window than was known, which a refusal has named. It is journaled.
    pub stated_window: Option<u64>,
    /// One that a refusal only suggests. It is forgotten when the run parks.
    pub guessed_window: Option<u64>,
    /// How often the room has been halved, because some text takes far more tokens than was guessed.
    pub halvings: u32,
}

impl Transcript {
    pub fn new(system: String, tools: Vec<ToolSpec>, opening: Option<Turn>) -> Self {
        Self { system, tools: Tools::new(tools), opening, ..Self::default() }
    }

    fn window(&self) -> u64 {
        self.basis.1
    }

    /// The tokens of the messages that no answer has taken in.
    fn pending(&self) -> u64 {
        self.messages[self.settled..].iter().map(size::of_message).sum()
    }

    /// The provider's own count as of the last answer, and a high guess at what has come since.
    pub fn estimate(&self, counted: Option<ContextUsage>) -> u64 {
        let pending = self.pending();
        let guessed = self.tokens + pending;
        let Some(counted) = counted.filter(|it| it.window == self.window()) else { return guessed };
        let results = match self.messages[..self.settled].last() {
            Some(Message::Assistant(_, calls)) => calls.iter().map(size::of_result).sum(),
            _ => 0,
        };
        (counted.tokens + (results + pending) * 4 / 3).max(guessed * 2 / 3)
    }

    /// Some servers count nothing, or only what they didn't have cached.
    pub fn was_answered(&mut self, counted: u64, written: u64) -> ContextUsage {
        self.was_refused = false;
        self.is_urgent = false;
        let guessed = self.tokens + self.pending() + written;
        ContextUsage { tokens: if counted * 3 >= guessed { counted } else { guessed }, window: self.window() }
    }

    /// Each refusal leads to a summary. One that tells nothing new of the window also halves the room, unless it is
    /// the first. Gives the error back once there is no room left.
    pub fn was_too_long(&mut self, error: Error, stated: Option<u64>) -> Result<()> {
        match stated {
            Some(window) if window < self.window() => self.stated_window = stated,
            None if (SMALLEST_LIKELY_WINDOW..self.window()).contains(&self.sent) => {
                self.guessed_window = Some(self.sent)
            }
            _ if !self.was_refused && !self.turns.is_empty() => {}
            _ if self.basis.2 > LEAST_BUDGET => self.halvings += 1,
            _ => {
                let hint =
                    "It no longer fits the model's window, even when summarised. Choose a model with a larger one.";
                return Err(error.hint(hint));
            }
        }
        self.was_refused = true;
        self.is_urgent = true;
        Ok(())
    }

    /// The turns to summarise: all but the newest, and no more than fit in one request. A turn holds an
    /// answer with all its results, so no call is parted from its result.
    pub fn due_for_a_summary(&self, tokens: u64) -> Option<Range<usize>> {
        let window = self.window();
        let must = self.is_urgent || tokens > self.window();
        if !must && tokens <= window * 3 / 4 {
            return None;
        }
        let sizes = || self.turns.iter().map(|(_, tokens)| *tokens);
        let kept = fitting(sizes().rev(), (window / 5).min(tokens / 4)).max(1);
        let old = match self.turns.len().saturating_sub(kept) {
            old if must && sizes().take(old).sum::<u64>() < tokens / 8 => self.turns.len(),
            old => old,
        };
        let count = fitting(sizes().take(old), self.basis.2 as u64 / 2).max(old.min(1));
        // Otherwise a large prefix would have every step summarised.
        let is_worth_it = count < old || sizes().take(count).sum::<u64>() >= window / 10;
        (count > 0 && (must || is_worth_it)).then_some(self.first..self.first + count)
    }

    pub fn was_summarised(&mut self) {
        self.is_urgent = false;
    }

    pub fn messages_of(&self, turns: &Range<usize>) -> &[Message] {
        let start = |turn: usize| self.turns.get(turn - self.first).map_or(self.settled, |(start, _)| *start);
        &self.messages[start(turns.start)..start(turns.end)]
    }

    pub fn settle(&mut self, messages: Vec<Message>) -> u64 {
        let tokens = messages.iter().map(size::of_message).sum();
        self.messages.extend(messages);
        self.settled = self.messages.len();
        self.tokens += tokens;
        tokens
    }
}
