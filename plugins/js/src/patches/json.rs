//! Boa's `JSON.parse` compiles the text as a program, which is slow, and keeps every string of it for good.
//! `serde_json` won't do in its place, since it refuses half of a surrogate pair.

use std::collections::HashMap;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};

use super::text::{Builder, part, piece};
use super::{key, replace};

const DEPTH: usize = 1000;
const SHARED_KEYS: usize = 1000;

/// This holds `Object.create`. Its objects share their layouts, unlike those that Boa makes for Rust.
struct Create(JsObject);

pub fn install(context: &mut Context) -> JsResult<()> {
    let create = context.intrinsics().constructors().object().constructor().get(key("create"), context)?;
    let create = Create(create.to_object(context)?);
    context.insert_data(create);
    replace(&context.intrinsics().objects().json(), key("parse"), context, |_, _, arguments, context| {
        let value = parse(&arguments.get_or_undefined(0).to_string(context)?, context)?;
        let Some(reviver) = arguments.get_or_undefined(1).as_callable() else {
            return Ok(value);
        };
        let holder = new_object(context)?;
        holder.create_data_property_or_throw(key(""), value, context)?;
        revive(&holder, key(""), &reviver, context)
    })?;
    Ok(())
}

pub fn parse(text: &JsString, context: &mut Context) -> JsResult<JsValue> {
    match text.variant() {
        JsStrVariant::Latin1(units) => Reader { text, units, at: 0, keys: HashMap::new(), context }.all(),
        JsStrVariant::Utf16(units) => Reader { text, units, at: 0, keys: HashMap::new(), context }.all(),
    }
}

fn revive(holder: &JsObject, key: PropertyKey, reviver: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let value = holder.get(key.clone(), context)?;
    if let Some(object) = value.as_object() {
        let is_item = |key: &PropertyKey| !object.is_array() || matches!(key, PropertyKey::Index(_));
        for key in object.own_property_keys(context)?.into_iter().filter(is_item) {
            match revive(&object, key.clone(), reviver, context)? {
                revived if revived.is_undefined() => object.delete_property_or_throw(key, context)?,
                revived => object.create_data_property(key, revived, context)?,
            };
        }
    }
    reviver.call(&holder.clone().into(), &[JsValue::from(key).to_string(context)?.into(), value], context)
}

/// Makes an empty object that can share its layout. Use it where there will be many objects alike.
pub fn new_object(context: &mut Context) -> JsResult<JsObject> {
    let create = context.get_data::<Create>().expect("it was installed").0.clone();
    let prototype = context.intrinsics().constructors().object().prototype();
    create.call(&JsValue::undefined(), &[prototype.into()], context)?.to_object(context)
}

struct Reader<'a, Unit> {
    text: &'a JsString,
    units: &'a [Unit],
    at: usize,
    keys: HashMap<JsStr<'a>, PropertyKey>,
    context: &'a mut Context,
}

impl<Unit: Copy + Into<u16>> Reader<'_, Unit> {
    fn all(mut self) -> JsResult<JsValue> {
        let value = self.value(0)?;
        self.skip_space();
        if self.peek().is_some() { Err(self.unexpected()) } else { Ok(value) }
    }

    /// The grammar treats all units beyond ASCII alike, so one byte is enough to stand for the next unit.
    fn peek(&self) -> Option<u8> {
        self.units.get(self.at).map(|unit| (*unit).into().min(0xFF) as u8)
    }

    fn skip_while(&mut self, fits: impl Fn(u8) -> bool) -> bool {
        let from = self.at;
        while self.peek().is_some_and(&fits) {
            self.at += 1;
        }
        self.at > from
    }

    fn skip_space(&mut self) {
        self.skip_while(|it| matches!(it, b' ' | b'\n' | b'\r' | b'\t'));
    }

    fn take(&mut self, one_of: &[u8]) -> bool {
        let fits = self.peek().is_some_and(|it| one_of.contains(&it));
        self.at += usize::from(fits);
        fits
    }

    fn require(&self, holds: bool) -> JsResult<()> {
        if holds { Ok(()) } else { Err(self.unexpected()) }
    }

    fn expect(&mut self, mark: u8) -> JsResult<()> {
        let is_there = self.take(&[mark]);
        self.require(is_there)
    }

    fn value(&mut self, depth: usize) -> JsResult<JsValue> {
        if depth > DEPTH {
            let message = format!("The JSON is nested deeper than the limit of {DEPTH}");
            return Err(JsNativeError::range().with_message(message).into());
        }
        self.skip_space();
        match self.peek() {
            Some(b'"') => self.string().map(JsValue::from),
            Some(b't') => self.word("true", true.into()),
            Some(b'f') => self.word("false", false.into()),
            Some(b'n') => self.word("null", JsValue::null()),
            Some(b'[') => {
                let mut items = Vec::new();
                self.list(b']', |this| this.value(depth + 1).map(|item| items.push(item)))?;
                Ok(JsArray::from_iter(items, self.context).into())
            }
            Some(b'{') => {
                let object = new_object(self.context)?;
                self.list(b'}', |this| {
                    let key = this.key()?;
                    let value = this.value(depth + 1)?;
                    object.create_data_property_or_throw(key, value, this.context).map(drop)
                })?;
                Ok(object.into())
            }
            _ => self.number(),
        }
    }

    fn word(&mut self, word: &str, value: JsValue) -> JsResult<JsValue> {
        word.bytes().try_for_each(|letter| self.expect(letter)).map(|()| value)
    }

    fn list(&mut self, end: u8, mut item: impl FnMut(&mut Self) -> JsResult<()>) -> JsResult<()> {
        self.at += 1;
        self.skip_space();
        let mut has_more = self.peek() != Some(end);
        while has_more {
            item(self)?;
            self.skip_space();
            has_more = self.take(b",");
        }
        self.expect(end)
    }

    fn key(&mut self) -> JsResult<PropertyKey> {
        self.skip_space();
        let from = self.at;
        let name = self.string()?;
        let written = part(self.text, from..self.at);
        self.skip_space();
        self.expect(b':')?;
        Ok(match self.keys.len() < SHARED_KEYS {
            true => self.keys.entry(written).or_insert_with(|| name.into()).clone(),
            false => name.into(),
        })
    }

    fn number(&mut self) -> JsResult<JsValue> {
        let from = self.at;
        let digits = |this: &mut Self| this.skip_while(|it| it.is_ascii_digit());
        self.take(b"-");
        let mut is_number = self.take(b"0") || digits(self);
        if is_number && self.take(b".") {
            is_number = digits(self);
        }
        if is_number && self.take(b"eE") {
            self.take(b"+-");
            is_number = digits(self);
        }
        self.require(is_number)?;
        let number = part(self.text, from..self.at).to_number();
        // Boa computes faster with a number that it holds as an integer.
        let whole = number as i32;
        Ok(if f64::from(whole).to_bits() == number.to_bits() { whole.into() } else { number.into() })
    }

    fn string(&mut self) -> JsResult<JsString> {
        self.expect(b'"')?;
        let mut built = Builder::default();
        loop {
            let from = self.at;
            self.skip_while(|it| it >= b' ' && it != b'"' && it != b'\\');
            let plain = from..self.at;
            let is_over = self.take(b"\"");
            if is_over && built.is_empty() {
                return Ok(piece(self.text, plain));
            }
            built.push(part(self.text, plain));
            if is_over {
                return Ok(built.build());
            }
            self.expect(b'\\')?;
            built.push_unit(self.escaped()?);
        }
    }

    fn escaped(&mut self) -> JsResult<u16> {
        if self.take(b"u") {
            return (0..4).try_fold(0, |unit, _| {
                let digit = self.peek().and_then(|it| char::from(it).to_digit(16)).ok_or_else(|| self.unexpected())?;
                self.at += 1;
                Ok(unit << 4 | digit as u16)
            });
        }
        let meant = match self.peek() {
            Some(mark @ (b'"' | b'\\' | b'/')) => mark,
            Some(b'b') => 8,
            Some(b'f') => 12,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            _ => return Err(self.unexpected()),
        };
        self.at += 1;
        Ok(meant.into())
    }

    fn unexpected(&self) -> JsError {
        let line = 1 + self.units[..self.at].iter().filter(|unit| (**unit).into() == u16::from(b'\n')).count();
        let message = match part(self.text, self.at..self.text.len()).code_points_lossy().next() {
            Some(found) => format!("Unexpected {found:?} in JSON at position {}, in its line {line}", self.at),
            None => "Unexpected end of JSON input".to_owned(),
        };
        JsNativeError::syntax().with_message(message).into()
    }
}
