//! Boa's `localeCompare` compares code units, which puts `Z` before `a`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use boa_engine::{Context, JsArgs, JsNativeError, JsResult, JsString, JsValue, js_string};
use calzone_plugin::bindings::calls;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_locale_core::Locale;

use super::{key, replace, text};

#[derive(Default, PartialEq, Eq, Hash)]
struct Order {
    locale: Option<JsString>,
    is_numeric: bool,
    sensitivity: Option<JsString>,
    case_first: Option<JsString>,
    ignores_punctuation: bool,
}

thread_local! {
    static COLLATORS: RefCell<HashMap<Order, CollatorBorrowed<'static>>> = RefCell::default();
}

pub fn install(context: &mut Context) -> JsResult<()> {
    let string = context.intrinsics().constructors().string().prototype();
    replace(&string, key("localeCompare"), context, |_, this, arguments, context| {
        let locale = match arguments.get_or_undefined(1).as_object() {
            Some(list) => list.get(0, context)?,
            None => arguments.get_or_undefined(1).clone(),
        };
        let mut all = vec![this.require_object_coercible()?.clone(), arguments.get_or_undefined(0).clone(), locale];
        if let Some(options) = arguments.get_or_undefined(2).as_object() {
            let names = [
                js_string!("numeric"),
                js_string!("sensitivity"),
                js_string!("caseFirst"),
                js_string!("ignorePunctuation"),
            ];
            for name in names {
                all.push(options.get(name, context)?);
            }
        }
        compare(this, &all, context)
    })?;
    Ok(())
}

/// Compares two strings. The arguments are the strings, and then the fields of an [`Order`].
pub fn compare(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let argument = |index| arguments.get_or_undefined(index);
    let (left, right) = (argument(0).to_string(context)?, argument(1).to_string(context)?);
    let order = Order {
        locale: argument(2).as_string(),
        is_numeric: argument(3).to_boolean(),
        sensitivity: argument(4).as_string(),
        case_first: argument(5).as_string(),
        ignores_punctuation: argument(6).to_boolean(),
    };
    COLLATORS.with_borrow_mut(|collators| {
        let collator = match collators.entry(order) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let collator = new.key().collator().map_err(|why| JsNativeError::range().with_message(why))?;
                new.insert(collator)
            }
        };
        let order = text::as_utf16(&left, |left| text::as_utf16(&right, |right| collator.compare_utf16(left, right)));
        Ok((order as i32).into())
    })
}

impl Order {
    fn collator(&self) -> Result<CollatorBorrowed<'static>, String> {
        let locale: Locale = match self.locale.as_ref().map(text::utf8) {
            Some(tag) => tag.parse().map_err(|_| format!("{tag:?} is no locale. Give one like \"en-US\""))?,
            None => calls::get_setting().locale.parse().unwrap_or(Locale::UNKNOWN),
        };
        let mut preferences = CollatorPreferences::from(locale);
        let mut options = CollatorOptions::default();
        if self.is_numeric {
            preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        }
        preferences.case_first = match self.case_first.as_ref().map(text::utf8).as_deref() {
            None => preferences.case_first,
            Some("upper") => Some(CollationCaseFirst::Upper),
            Some("lower") => Some(CollationCaseFirst::Lower),
            Some("false") => Some(CollationCaseFirst::False),
            Some(other) => return Err(format!("caseFirst is {other:?}. Use upper, lower or false")),
        };
        (options.strength, options.case_level) = match self.sensitivity.as_ref().map(text::utf8).as_deref() {
            None | Some("variant") => (None, None),
            Some("base") => (Some(Strength::Primary), None),
            Some("accent") => (Some(Strength::Secondary), None),
            Some("case") => (Some(Strength::Primary), Some(CaseLevel::On)),
            Some(other) => return Err(format!("sensitivity is {other:?}. Use base, accent, case or variant")),
        };
        options.alternate_handling = self.ignores_punctuation.then_some(AlternateHandling::Shifted);
        Collator::try_new(preferences, options).map_err(|error| error.to_string())
    }
}
