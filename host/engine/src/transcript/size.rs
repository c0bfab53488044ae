//! Estimates sizes in tokens. Every model counts differently, so the provider's count corrects these at each step.

use calzone_core::{Enclosure, Exchange, Message, Part, ToolSpec};

pub const PICTURE: u64 = 1600;

const FRAME: u64 = 8;

pub fn of_text(text: &str) -> u64 {
    calzone_core::text::weight(text) as u64 / 4
}

pub fn of_tool(tool: &ToolSpec) -> u64 {
    2 * FRAME + of_text(&tool.description) + of_text(&tool.schema.to_string())
}

pub fn of_result(it: &Exchange) -> u64 {
    2 * FRAME + of_text(&it.result) + PICTURE * it.pictures.len() as u64
}

/// A provider reads each page of a PDF as text and as a picture.
pub fn of_file(it: &Enclosure) -> u64 {
    let pictures = if it.media.is_some() { it.pages.into() } else { 0 };
    of_text(&it.label) + it.text.as_deref().map_or(0, of_text) + PICTURE * pictures
}

pub fn of_message(message: &Message) -> u64 {
    let of_part = |part: &Part| match part {
        Part::Text { text, .. } | Part::Reasoning { text, .. } => of_text(text),
        Part::Call { .. } => 2 * FRAME,
    };
    let of_call = |it: &Exchange| of_text(&it.arguments.to_string()) + of_result(it);
    FRAME
        + match message {
            Message::User(text) => of_text(text),
            Message::File(file) => of_file(file),
            Message::Assistant(answer, calls) => {
                answer.parts.iter().map(of_part).chain(calls.iter().map(of_call)).sum()
            }
        }
}

/// Returns how many of the leading sizes fit in `token_budget` together.
pub fn fitting(sizes: impl Iterator<Item = u64>, mut token_budget: u64) -> usize {
    sizes.map_while(|size| token_budget.checked_sub(size).map(|left| token_budget = left)).count()
}
