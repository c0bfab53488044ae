//! Boa's `+` copies both strings, so a text that is built by `+=` takes time with the square of its length.
//!
//! Here a long result is a slice of a buffer with room to spare. Adding to a slice that borders on that room writes
//! into it, and gives a longer slice. No unit that a script can see ever changes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, NativeFunction};

use super::text::{addresses, place_in};
use super::{key, replace};

/// [`crate::rewrite`] puts the global function with this name in place of `+`.
pub const ADD: &str = "$calzone$add";
/// A string that is shorter than this is cheaper to copy than to put in a buffer.
const LONG: usize = 256;

struct Buffer {
    units: JsString,
    used: Range<usize>,
}

#[derive(Default)]
struct Buffers {
    /// The buffers are keyed by the address of their first unit.
    all: BTreeMap<usize, Buffer>,
    /// This is the total size of the buffers that were made since the unused ones were last freed.
    made: usize,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

pub fn install(context: &mut Context) -> JsResult<()> {
    let function = NativeFunction::from_fn_ptr(|_, arguments, context| {
        add(arguments.get_or_undefined(0), arguments.get_or_undefined(1), context)
    });
    context.register_global_builtin_callable(ADD.into(), 2, function)?;
    let string = context.intrinsics().constructors().string().prototype();
    replace(&string, key("concat"), context, |_, this, arguments, context| {
        let first = this.require_object_coercible()?.to_string(context)?;
        let all = arguments.iter().try_fold(first, |all, it| it.to_string(context).map(|it| append(&all, &it)));
        all.map(JsValue::from)
    })?;
    Ok(())
}

fn add(left: &JsValue, right: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    match left.as_string().filter(|_| !right.is_object()) {
        Some(left) => Ok(append(&left, &right.to_string(context)?).into()),
        None => left.add(right, context),
    }
}

fn append(left: &JsString, right: &JsString) -> JsString {
    match (left.len(), right.len()) {
        (0, _) => right.clone(),
        (..LONG, ..LONG) => JsString::concat(left.as_str(), right.as_str()),
        _ => {
            BUFFERS.with_borrow_mut(|buffers| buffers.extend(left, right).unwrap_or_else(|| buffers.begin(left, right)))
        }
    }
}

impl Buffers {
    /// Adds the shorter string in place, if the longer one lies in a buffer and borders on the free room on that side.
    fn extend(&mut self, left: &JsString, right: &JsString) -> Option<JsString> {
        let appends = left.len() >= right.len();
        let long = if appends { left } else { right };
        let (_, buffer) = self.all.range_mut(..=addresses(long).start).next_back()?;
        let start = place_in(&buffer.units, long)?;
        match appends {
            true if start + left.len() == buffer.used.end => {
                buffer.write(buffer.used.end, right).then(|| buffer.units.slice(start, buffer.used.end))
            }
            false if start == buffer.used.start => buffer
                .write(start.checked_sub(left.len())?, left)
                .then(|| buffer.units.slice(buffer.used.start, start + right.len())),
            _ => None,
        }
    }

    /// Joins the strings in a new buffer, whose spare room is on the side of the shorter string.
    fn begin(&mut self, left: &JsString, right: &JsString) -> JsString {
        let length = left.len() + right.len();
        let size = length + length / 2;
        self.made += size;
        if self.made > LONG * self.all.len() {
            self.all.retain(|_, buffer| buffer.units.refcount() != Some(1));
            self.made = 0;
        }
        let units = match left.as_str().is_latin1() && right.as_str().is_latin1() {
            true => JsStr::latin1(&vec![0; size]).into(),
            false => JsStr::utf16(&vec![0; size]).into(),
        };
        let start = if left.len() >= right.len() { 0 } else { size - length };
        let buffer = self.all.entry(addresses(&units).start).or_insert(Buffer { units, used: start..start });
        assert!(buffer.write(start, left) && buffer.write(start + left.len(), right), "it was made to fit");
        buffer.units.slice(start, start + length)
    }
}

impl Buffer {
    /// Writes `text` at `at` and returns true, unless that place is not free or the buffer's units are too narrow.
    fn write(&mut self, at: usize, text: &JsString) -> bool {
        let end = at + text.len();
        let is_wide = !self.units.as_str().is_latin1();
        let is_free = end <= self.used.start || (self.used.end <= at && end <= self.units.len());
        if !is_free || !(is_wide || text.as_str().is_latin1()) {
            return false;
        }
        let first = addresses(&self.units).start;
        let allocation = self.units.clone().into_raw();
        // SAFETY: the units lie in the string's own allocation, and `at..end` is within them. The string itself
        // never leaves this module, and its slices all lie within `used`, so nothing refers to that range.
        unsafe {
            let units = allocation.as_ptr().with_addr(first);
            match text.variant() {
                JsStrVariant::Latin1(bytes) if !is_wide => {
                    units.cast::<u8>().add(at).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                }
                _ => (at..).zip(text.iter()).for_each(|(at, unit)| units.cast::<u16>().add(at).write(unit)),
            }
            drop(JsString::from_raw(allocation));
        }
        self.used = self.used.start.min(at)..self.used.end.max(end);
        true
    }
}
