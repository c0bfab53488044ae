//! Boa reads only its own spellings of a date. Near a clock change, it also takes the wrong offset for a local time.

use boa_engine::object::builtins::JsDate;
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};

use super::date_text::{Reading, read};
use super::{key, replace, replace_constructor, text};
use crate::hooks::offset_at;

const DAY: f64 = 86_400_000.0;

/// This holds the original `Date.UTC` function.
struct Utc(JsObject);

pub fn install(context: &mut Context) -> JsResult<()> {
    let date = context.intrinsics().constructors().date().clone();
    let utc = Utc(date.constructor().get(key("UTC"), context)?.to_object(context)?);
    context.insert_data(utc);
    replace(&date.constructor(), key("parse"), context, |_, _, arguments, context| {
        Ok(parse(&text::of(arguments.get_or_undefined(0), context)?).into())
    })?;
    replace_constructor("Date", context, construct)?;
    for part in ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"] {
        replace(&date.prototype(), key(&format!("set{part}")), context, move |_, this, arguments, context| {
            set_local(part, &JsDate::from_object(this.to_object(context)?)?, arguments, context)
        })?;
    }
    for name in ["toString", "toTimeString"] {
        replace(&date.prototype(), key(name), context, with_true_offset)?;
    }
    Ok(())
}

fn with_true_offset(original: &JsObject, this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let written = original.call(this, &[], context)?;
    let minutes = offset(JsDate::from_object(this.to_object(context)?)?.get_time(context)?.to_number(context)?) / 6e4;
    let sign = if minutes < 0.0 { '-' } else { '+' };
    let minutes = minutes.abs() as u32;
    Ok(match text::of(&written, context)?.split_once("GMT") {
        Some((start, _)) => JsString::from(format!("{start}GMT{sign}{:02}{:02}", minutes / 60, minutes % 60)).into(),
        None => written,
    })
}

fn construct(original: &JsObject, target: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(target) = target.as_object() else {
        return original.call(target, arguments, context);
    };
    let time = match arguments {
        [value] if value.as_object().is_none_or(|it| JsDate::from_object(it).is_err()) => {
            match value.to_primitive(context, PreferredType::Default)? {
                written if written.is_string() => parse(&text::of(&written, context)?),
                time => time.to_number(context)?,
            }
        }
        [_, _, ..] => {
            let utc = context.get_data::<Utc>().expect("it was installed").0.clone();
            from_local(utc.call(&JsValue::undefined(), arguments, context)?.to_number(context)?)
        }
        _ => return Ok(original.construct(arguments, Some(&target), context)?.into()),
    };
    Ok(original.construct(&[time.into()], Some(&target), context)?.into())
}

/// Uses the UTC setter on a date that shows the local time as UTC.
fn set_local(part: &str, date: &JsDate, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let time = date.get_time(context)?.to_number(context)?;
    let shifted = JsDate::new(context);
    shifted.set_time(time + offset(time), context)?;
    let setter = shifted.get(key(&format!("setUTC{part}")), context)?.to_object(context)?;
    let local = setter.call(&shifted.into(), arguments, context)?.to_number(context)?;
    date.set_time(from_local(local), context)
}

fn parse(written: &str) -> f64 {
    match read(written) {
        Some(Reading::Utc(time)) => time,
        Some(Reading::Local(time)) => from_local(time),
        None => f64::NAN,
    }
}

fn offset(time: f64) -> f64 {
    f64::from(offset_at((time / 1000.0).floor() as i64)) * 1000.0
}

/// A time that a clock change skips or repeats has the offset from before the change.
fn from_local(local: f64) -> f64 {
    let (before, after) = (offset(local - DAY), offset(local + DAY));
    let fits = |candidate: f64| offset(local - candidate) == candidate;
    local - if before == after || fits(before) || !fits(after) { before } else { after }
}
