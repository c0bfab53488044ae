//! Boa's search steps from a string's start on every call, and its slices form chains.

use std::iter::successors;
use std::ops::Range;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use super::replacement::{Found, replace_each};
use super::text::{find, piece};
use super::{key, replace};

pub fn install(context: &mut Context) -> JsResult<()> {
    let string = &context.intrinsics().constructors().string().prototype();
    replace(string, key("indexOf"), context, |original, this, arguments, context| {
        search(original, this, arguments, context, |at| at.map_or((-1).into(), JsValue::from))
    })?;
    replace(string, key("includes"), context, |original, this, arguments, context| {
        search(original, this, arguments, context, |at| at.is_some().into())
    })?;
    replace(string, key("split"), context, split)?;
    replace(string, key("replaceAll"), context, replace_all)?;
    replace(string, key("slice"), context, |_, this, arguments, context| {
        cut(this, arguments, context, |length, from, to| from_end(from, length)..from_end(to, length))
    })?;
    replace(string, key("substring"), context, |_, this, arguments, context| {
        cut(this, arguments, context, |length, from, to| within(from.min(to), length)..within(from.max(to), length))
    })?;
    replace(string, key("substr"), context, |_, this, arguments, context| {
        cut(this, arguments, context, |length, from, count| {
            let from = from_end(from, length);
            from..from + within(count, length - from)
        })
    })?;
    Ok(())
}

/// Returns `this` and the first argument, if both are strings.
fn both(this: &JsValue, arguments: &[JsValue]) -> Option<(JsString, JsString)> {
    this.as_string().zip(arguments.first()?.as_string())
}

fn integer(value: &JsValue, context: &mut Context) -> JsResult<f64> {
    value.to_number(context).map(|number| if number.is_nan() { 0.0 } else { number.trunc() })
}

fn within(index: f64, length: usize) -> usize {
    (index as usize).min(length)
}

fn from_end(index: f64, length: usize) -> usize {
    within(if index < 0.0 { index + length as f64 } else { index }, length)
}

fn search(
    original: &JsObject,
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
    answer: impl Fn(Option<usize>) -> JsValue,
) -> JsResult<JsValue> {
    let Some((text, wanted)) = both(this, arguments) else {
        return original.call(this, arguments, context);
    };
    let from = within(integer(arguments.get_or_undefined(1), context)?, text.len());
    Ok(answer(find(text.as_str(), wanted.as_str(), from)))
}

/// `range` takes the length and the two arguments. The second is infinite if it was left out.
fn cut(
    this: &JsValue,
    arguments: &[JsValue],
    context: &mut Context,
    range: impl Fn(usize, f64, f64) -> Range<usize>,
) -> JsResult<JsValue> {
    let text = this.require_object_coercible()?.to_string(context)?;
    let first = integer(arguments.get_or_undefined(0), context)?;
    let second = arguments.get(1).filter(|it| !it.is_undefined()).map(|it| integer(it, context)).transpose()?;
    Ok(piece(&text, range(text.len(), first, second.unwrap_or(f64::INFINITY))).into())
}

fn occurrences<'a>(text: &'a JsString, wanted: &'a JsString) -> impl Iterator<Item = Range<usize>> + 'a {
    let from = |at| find(text.as_str(), wanted.as_str(), at);
    successors(from(0), move |at| from(at + wanted.len().max(1))).map(|at| at..at + wanted.len())
}

/// Returns the most pieces that `split` is asked for.
pub fn limit(arguments: &[JsValue], context: &mut Context) -> JsResult<usize> {
    let limit = arguments.get(1).filter(|it| !it.is_undefined());
    limit.map_or(Ok(usize::MAX), |it| Ok(it.to_u32(context)? as usize))
}

fn split(original: &JsObject, this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some((text, separator)) = both(this, arguments).filter(|(_, separator)| !separator.is_empty()) else {
        return original.call(this, arguments, context);
    };
    let mut from = 0;
    let ends = occurrences(&text, &separator).chain(std::iter::once(text.len()..text.len()));
    let pieces = ends.map(|end| piece(&text, std::mem::replace(&mut from, end.end)..end.start).into());
    Ok(JsArray::from_iter(pieces.take(limit(arguments, context)?), context).into())
}

fn replace_all(original: &JsObject, this: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some((text, wanted)) = both(this, arguments) else {
        return original.call(this, arguments, context);
    };
    replace_each(&text, occurrences(&text, &wanted).map(Found::from), arguments.get_or_undefined(1), context)
}
