//! `parseCsv`. It refuses a text of which a lenient reader would drop a part.

use std::collections::HashSet;
use std::io::Read;

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsResult, JsValue};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::natives::{string, text_at};
use crate::mends::{json, key};

/// Of two that fit alike, the later is taken: a comma may also be a decimal mark.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLED_ROWS: usize = 100;
/// A last row of our own. A quote that is never closed swallows it.
const END: &str = "\n\0end";

/// Takes the text, whether it has a header, and the delimiter if it is known.
pub fn parse(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let whole = text_at(0, arguments, context)?;
    let (declared, text) = declared_delimiter(whole.trim_start_matches('\u{feff}'));
    let given = arguments.get_or_undefined(2).as_string().and_then(|it| it.code_unit_at(0)?.try_into().ok());
    let mut reader = reader(text, given.or(declared).unwrap_or_else(|| likeliest_delimiter(text)));
    let has_header = arguments.get_or_undefined(1).to_boolean();
    let (mut record, mut names, mut rows) = (StringRecord::new(), None, Vec::<JsValue>::new());
    let fault = |record: &StringRecord, what: &str| -> JsError {
        let from = record.position().map_or(0, |it| it.byte() as usize).min(text.len());
        let before = &text[..text.len() - text[from..].trim_start_matches(['\r', '\n']).len()];
        let line = 1 + usize::from(declared.is_some()) + before.matches('\n').count();
        JsNativeError::syntax().with_message(format!("The CSV's row at line {line} {what}")).into()
    };
    while reader.read_record(&mut record).map_err(JsError::from_rust)? && record.as_slice() != &END[1..] {
        if record.as_slice().ends_with(END) {
            return Err(fault(&record, "opens a quote that is never closed"));
        }
        let Some(names) = &names else {
            match has_header {
                true => names = Some(distinct(&record)),
                false => rows.push(JsArray::from_iter(record.iter().map(string), context).into()),
            }
            continue;
        };
        if record.iter().skip(names.len()).any(|field| !field.is_empty()) {
            let (fields, columns) = (record.len(), names.len());
            let what = format!("has {fields} fields, and its header {columns}. Try a delimiter, or header: false");
            return Err(fault(&record, &what));
        }
        let row = json::new_object(context)?;
        for (index, name) in names.iter().enumerate() {
            row.create_data_property_or_throw(name.clone(), string(record.get(index).unwrap_or_default()), context)?;
        }
        rows.push(row.into());
    }
    Ok(JsArray::from_iter(rows, context).into())
}

fn reader(text: &str, delimiter: u8) -> Reader<impl Read> {
    let text = text.as_bytes().chain(END.as_bytes());
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// Excel's first line, like `sep=;`.
fn declared_delimiter(text: &str) -> (Option<u8>, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    match first.trim_end_matches('\r').trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter] => (Some(*delimiter), rest),
        _ => (None, text),
    }
}

/// The one that gives the most rows as many fields as the first has, and then the most fields.
fn likeliest_delimiter(text: &str) -> u8 {
    let fit = |delimiter: &u8| {
        let rows = reader(text, *delimiter).into_byte_records().take(SAMPLED_ROWS).flatten();
        let widths: Vec<usize> = rows.map(|row| row.len()).collect();
        let first = widths.first().filter(|width| **width > 1)?;
        Some((widths.iter().filter(|width| *width == first).count(), *first))
    };
    // A single column may hold numbers like 12,50.
    DELIMITERS.into_iter().filter(|it| fit(it).is_some()).max_by_key(fit).unwrap_or(b'\t')
}

/// A name that is taken gets a number, so that no column hides another.
fn distinct(header: &StringRecord) -> Vec<PropertyKey> {
    let mut taken = HashSet::new();
    let free = |(index, name): (usize, &str)| {
        let mut name = name.trim().to_owned();
        while !taken.insert(name.clone()) {
            name += &format!("_{}", index + 1);
        }
        key(&name)
    };
    header.iter().enumerate().map(free).collect()
}
