//! What `replace` and `replaceAll` put in place of a match.

use std::ops::Range;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};

use super::text::{Builder, find, part, piece};

pub type Capture = Option<Range<usize>>;

pub struct Found {
    pub range: Range<usize>,
    pub captures: Vec<Capture>,
    pub named: Vec<(JsString, Capture)>,
}

impl From<Range<usize>> for Found {
    fn from(range: Range<usize>) -> Self {
        Self { range, captures: Vec::new(), named: Vec::new() }
    }
}

impl Found {
    /// Returns the whole match, and then each capture.
    pub fn all(&self) -> impl Iterator<Item = Capture> {
        [Some(self.range.clone())].into_iter().chain(self.captures.iter().cloned())
    }

    /// Returns the match's `groups` object, or undefined if no capture has a name.
    pub fn groups(&self, context: &mut Context, value: impl Fn(Capture, &mut Context) -> JsValue) -> JsResult<JsValue> {
        if self.named.is_empty() {
            return Ok(JsValue::undefined());
        }
        let groups = JsObject::with_null_proto();
        for (name, capture) in &self.named {
            groups.create_data_property_or_throw(name.clone(), value(capture.clone(), context), context)?;
        }
        Ok(groups.into())
    }
}

pub fn captured(text: &JsString, capture: Capture) -> JsValue {
    capture.map_or_else(JsValue::undefined, |range| piece(text, range).into())
}

/// `with` is a function or a template.
pub fn replace_each(
    text: &JsString,
    matches: impl Iterator<Item = Found>,
    with: &JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let function = with.as_callable();
    let template = if function.is_some() { JsString::default() } else { with.to_string(context)? };
    let mut matches = matches.peekable();
    if matches.peek().is_none() {
        return Ok(text.clone().into());
    }
    let mut built = Builder::default();
    let mut from = 0;
    for found in matches {
        built.push(part(text, from..found.range.start));
        from = found.range.end;
        let Some(function) = &function else {
            fill_in(&template, text, &found, &mut built);
            continue;
        };
        let mut arguments: Vec<JsValue> = found.all().map(|capture| captured(text, capture)).collect();
        arguments.extend([found.range.start.into(), text.clone().into()]);
        let groups = found.groups(context, |capture, _| captured(text, capture))?;
        arguments.extend(Some(groups).filter(JsValue::is_object));
        built.push(function.call(&JsValue::undefined(), &arguments, context)?.to_string(context)?.as_str());
    }
    if from < text.len() && built.is_empty() {
        return Ok(piece(text, from..text.len()).into());
    }
    built.push(part(text, from..text.len()));
    Ok(built.build().into())
}

fn fill_in(template: &JsString, text: &JsString, found: &Found, built: &mut Builder) {
    let mut at = 0;
    while let Some(unit) = template.code_unit_at(at) {
        at += 1;
        let is_dollar = |unit| unit == u16::from(b'$');
        match is_dollar(unit).then(|| reference(template, at, text.len(), found)).flatten() {
            Some((length, capture)) => {
                built.push(part(text, capture.unwrap_or_default()));
                at += length;
            }
            None => {
                built.push_unit(unit);
                at += usize::from(is_dollar(unit) && template.code_unit_at(at).is_some_and(is_dollar));
            }
        }
    }
}

/// Reads the reference after a `$`, and returns its length and the part of the text that it stands for.
fn reference(template: &JsString, at: usize, length: usize, found: &Found) -> Option<(usize, Capture)> {
    let character = |at| char::from_u32(template.code_unit_at(at)?.into());
    let numbered = |number: u32| found.captures.get((number as usize).checked_sub(1)?).cloned();
    match character(at)? {
        '&' => Some((1, Some(found.range.clone()))),
        '`' => Some((1, Some(0..found.range.start))),
        '\'' => Some((1, Some(found.range.end..length))),
        '<' if !found.named.is_empty() => {
            let end = find(template.as_str(), JsString::from(">").as_str(), at)?;
            let named = found.named.iter().find(|(name, _)| name.as_str() == part(template, at + 1..end));
            Some((end + 1 - at, named.and_then(|(_, capture)| capture.clone())))
        }
        first => {
            let first = first.to_digit(10)?;
            let second = character(at + 1).and_then(|it| it.to_digit(10));
            let two_digits = second.and_then(|second| Some((2, numbered(10 * first + second)?)));
            two_digits.or_else(|| Some((1, numbered(first)?)))
        }
    }
}
