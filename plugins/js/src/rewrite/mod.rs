//! Edits a script's text before Boa runs it. No edit moves a line, so errors name the right one.
//!
//! Boa's own syntax tree has no positions for statements, hence a second parser.

mod console;
mod operator_rewrites;

use std::borrow::Cow;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::{SourceType, Span};

pub use self::console::Script;
use self::operator_rewrites::OperatorRewrites;
pub use self::operator_rewrites::install;

/// An edit is a span of the code, and the text that takes its place.
type Edit = (Span, String);

#[derive(Default)]
pub struct Rewriter(OperatorRewrites);

impl Rewriter {
    pub fn rewrite(&mut self, code: &str) -> Result<Script, String> {
        let code = code.strip_prefix('\u{feff}').unwrap_or(code);
        let code = &*with_final_object(code).map_or(Cow::Borrowed(code), Cow::Owned);
        let allocator = Allocator::default();
        let parsed = parse(&allocator, code);
        if let Some(error) = parsed.diagnostics.iter().next() {
            let at = error.labels.first().map_or(0, |label| label.offset() as usize);
            let line = 1 + code.bytes().take(at).filter(|&byte| byte == b'\n').count();
            return Err(format!("SyntaxError: {} (line {line})", error.message));
        }
        let edits = self.0.find(&parsed.program);
        if edits.is_empty() {
            return console::split(code, &parsed.program);
        }
        let code = apply(code, edits);
        console::split(&code, &parse(&allocator, &code).program)
    }
}

fn parse<'a>(allocator: &'a Allocator, code: &'a str) -> ParserReturn<'a> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    Parser::new(allocator, code, SourceType::mjs()).with_options(options).parse()
}

/// A script that ends in `{ total, count }` means an object, though the language reads a block.
fn with_final_object(code: &str) -> Option<String> {
    let code = code.trim_end().trim_end_matches(';');
    let parses = |code: &str| parse(&Allocator::default(), code).diagnostics.is_empty();
    let starts_a_statement =
        |before: &&str| before.is_empty() || before.ends_with('\n') || before.trim_end().ends_with(';');
    let before = code.strip_suffix('}')?.rmatch_indices('{').map(|(at, _)| &code[..at]).find(starts_a_statement)?;
    let wrapped = format!("{before};({})", &code[before.len()..]);
    // The code before the object must be complete by itself, which `if (x)`, for example, is not.
    (parses(before) && parses(&wrapped)).then_some(wrapped)
}

/// Insertions at one place keep their order.
fn apply(code: &str, mut edits: Vec<Edit>) -> String {
    let mut edited = String::new();
    let mut from = 0;
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    for (span, text) in edits {
        edited.extend([Span::new(from, span.start).source_text(code), &text, &line_breaks(span.source_text(code))]);
        from = span.end;
    }
    edited + &code[from as usize..]
}

fn line_breaks(text: &str) -> String {
    text.matches('\n').collect()
}
