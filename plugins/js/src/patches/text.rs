//! Searching, cutting and joining Boa's strings, which hold Latin-1 bytes or UTF-16 units.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsResult, JsString, JsValue};

/// A slice takes as much memory as a copy of this length, and keeps the whole string alive besides.
const COPIED: usize = 32;
/// Below this length, a string isn't worth remembering.
const LONG: usize = 512;
const REMEMBERED: usize = 8;

/// A whole is a long string that was cut or searched lately, and that is not known to be a slice of another.
struct Whole {
    text: JsString,
    widened: OnceCell<Vec<u16>>,
}

thread_local! {
    static WHOLES: RefCell<Vec<Rc<Whole>>> = const { RefCell::new(Vec::new()) };
}

pub fn of(value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(utf8(&value.to_string(context)?))
}

pub fn utf8(text: &JsString) -> String {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => encoding_rs::mem::decode_latin1(bytes).into_owned(),
        JsStrVariant::Utf16(units) => String::from_utf16_lossy(units),
    }
}

pub fn part(text: &JsString, range: Range<usize>) -> JsStr<'_> {
    text.as_str().get(range).unwrap_or(JsStr::EMPTY)
}

pub fn find(text: JsStr<'_>, wanted: JsStr<'_>, from: usize) -> Option<usize> {
    let starts = (text.len() + 1).checked_sub(wanted.len())?;
    let Some(first) = wanted.get(0) else {
        return (from < starts).then_some(from);
    };
    let mut at = from;
    loop {
        at += match text.get(at..starts)?.variant() {
            JsStrVariant::Latin1(bytes) => memchr::memchr(first.try_into().ok()?, bytes)?,
            JsStrVariant::Utf16(units) => units.iter().position(|unit| *unit == first)?,
        };
        if wanted.len() == 1 || text.get(at..at + wanted.len()) == Some(wanted) {
            return Some(at);
        }
        at += 1;
    }
}

/// Boa's slice of a slice holds on to it. A loop like `rest = rest.slice(1)` would so build a chain whose drop
/// overflows the stack. This cuts from the whole instead.
pub fn piece(text: &JsString, range: Range<usize>) -> JsString {
    if range.len() == text.len() {
        text.clone()
    } else if range.len() <= COPIED {
        part(text, range).into()
    } else if text.len() < LONG {
        text.slice(range.start, range.end)
    } else {
        let (whole, offset) = whole_of(text);
        whole.text.slice(offset + range.start, offset + range.end)
    }
}

/// A long Latin-1 string is widened once, for itself and its slices.
pub fn as_utf16<T>(text: &JsString, read: impl FnOnce(&[u16]) -> T) -> T {
    match text.variant() {
        JsStrVariant::Utf16(units) => read(units),
        JsStrVariant::Latin1(bytes) if bytes.len() < LONG => read(&text.to_vec()),
        JsStrVariant::Latin1(bytes) => {
            let (whole, offset) = whole_of(text);
            read(&whole.widened.get_or_init(|| whole.text.to_vec())[offset..][..bytes.len()])
        }
    }
}

/// Returns the addresses at which a string's units lie in memory.
pub fn addresses(text: &JsString) -> Range<usize> {
    match text.variant() {
        JsStrVariant::Latin1(bytes) => bytes.as_ptr().addr()..bytes.as_ptr_range().end.addr(),
        JsStrVariant::Utf16(units) => units.as_ptr().addr()..units.as_ptr_range().end.addr(),
    }
}

/// Returns the index at which `text` begins in `whole`, if it is a slice of `whole`.
pub fn place_in(whole: &JsString, text: &JsString) -> Option<usize> {
    let outer = addresses(whole);
    let inner = addresses(text);
    let bytes = inner.start.checked_sub(outer.start).filter(|_| inner.end <= outer.end)?;
    Some(if whole.as_str().is_latin1() { bytes } else { bytes / 2 })
}

/// Returns the whole that `text` is a slice of, or else remembers it as one, with the index at which `text` begins.
fn whole_of(text: &JsString) -> (Rc<Whole>, usize) {
    WHOLES.with_borrow_mut(|wholes| {
        match wholes.iter().position(|whole| place_in(&whole.text, text).is_some()) {
            Some(index) => wholes[..=index].rotate_right(1),
            None => {
                wholes.retain(|whole| whole.text.refcount() != Some(1));
                wholes.truncate(REMEMBERED - 1);
                wholes.insert(0, Rc::new(Whole { text: text.clone(), widened: OnceCell::new() }));
            }
        }
        (wholes[0].clone(), place_in(&wholes[0].text, text).unwrap_or_default())
    })
}

/// A builder keeps its string in Latin-1 for as long as it can.
pub enum Builder {
    Latin1(Vec<u8>),
    Utf16(Vec<u16>),
}

impl Default for Builder {
    fn default() -> Self {
        Self::Latin1(Vec::new())
    }
}

impl Builder {
    pub fn push(&mut self, text: JsStr<'_>) {
        match (&mut *self, text.variant()) {
            (Self::Latin1(built), JsStrVariant::Latin1(bytes)) => built.extend_from_slice(bytes),
            (Self::Utf16(built), JsStrVariant::Utf16(units)) => built.extend_from_slice(units),
            (Self::Utf16(built), JsStrVariant::Latin1(bytes)) => built.extend(bytes.iter().copied().map(u16::from)),
            (Self::Latin1(_), JsStrVariant::Utf16(units)) => units.iter().for_each(|unit| self.push_unit(*unit)),
        }
    }

    pub fn push_unit(&mut self, unit: u16) {
        match (&mut *self, u8::try_from(unit)) {
            (Self::Latin1(built), Ok(byte)) => built.push(byte),
            (Self::Latin1(built), Err(_)) => {
                *self = Self::Utf16(built.iter().copied().map(u16::from).chain([unit]).collect());
            }
            (Self::Utf16(built), _) => built.push(unit),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Latin1(built) if built.is_empty())
    }

    pub fn build(self) -> JsString {
        match &self {
            Self::Latin1(bytes) => JsStr::latin1(bytes).into(),
            Self::Utf16(units) => JsStr::utf16(units).into(),
        }
    }
}
