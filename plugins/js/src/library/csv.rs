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
const ADVICE: &str = "Cut off any title above the header, or try a delimiter or header: false";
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
    // Whether the header has a space after each delimiter.
    let mut is_spaced = false;
    let from_of = |record: &StringRecord| record.position().map_or(0, |it| it.byte() as usize).min(text.len());
    let fault = |record: &StringRecord, what: &str| -> JsError {
        let from = from_of(record);
        let before = &text[..text.len() - text[from..].trim_start_matches(['\r', '\n']).len()];
        let line = 1 + usize::from(declared.is_some()) + before.matches('\n').count();
        JsNativeError::syntax().with_message(format!("The CSV's row at line {line} {what}")).into()
    };
    while reader.read_record(&mut record).map_err(JsError::from_rust)? && record.as_slice() != &END[1..] {
        if record.as_slice().ends_with(END) {
            return Err(fault(&record, "opens a quote that is never closed"));
        }
        let written = || &text[from_of(&record)..(reader.position().byte() as usize).min(text.len())];
        let is_whole = |field: &str| written().contains(&format!("\"{}\"", field.replace('"', "\"\"")));
        if record.as_slice().contains('\n') && !record.iter().filter(|it| it.contains('\n')).all(is_whole) {
            return Err(fault(&record, "has a stray quote, which would join it to the next"));
        }
        // A lone empty field was written as "", and so is meant.
        if has_header && record.as_slice().trim().is_empty() && record != [""][..] {
            continue;
        }
        let Some(names) = &names else {
            is_spaced = record.len() > 1 && record.iter().skip(1).all(|name| name.starts_with(' '));
            match has_header {
                true if record.len() > 2 && record.iter().skip(1).all(str::is_empty) => {
                    return Err(fault(&record, "looks like a title. Cut it off, or try header: false"));
                }
                true => names = Some(distinct(&record)),
                false => rows.push(JsArray::from_iter(record.iter().map(string), context).into()),
            }
            continue;
        };
        if record.iter().skip(names.len()).any(|field| !field.is_empty()) {
            let (fields, columns) = (record.len(), names.len());
            let what = format!("has {fields} fields, and its header {columns}. {ADVICE}");
            return Err(fault(&record, &what));
        }
        let row = json::new_object(context)?;
        for (index, name) in names.iter().enumerate() {
            let field = record.get(index).unwrap_or_default();
            let field = field.strip_prefix(' ').filter(|_| is_spaced && index > 0).unwrap_or(field);
            row.create_data_property_or_throw(name.clone(), string(field), context)?;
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
    let sample = |delimiter: u8| reader(text, delimiter).into_records().take(SAMPLED_ROWS).flatten();
    let fit = |delimiter: &u8| {
        let widths: Vec<usize> = sample(*delimiter).map(|row| row.len()).collect();
        let first = widths.first().filter(|width| **width > 1)?;
        Some((widths.iter().filter(|width| *width == first).count(), *first))
    };
    // The first line may be a title. But a single column may hold numbers like 12,50.
    let parts_the_rest = |delimiter: &u8| {
        let is_number = |row: &StringRecord| row.as_slice().chars().all(|it| !it.is_alphabetic()) && row.len() == 2;
        let is_parted = |row: &StringRecord| row.len() > 1 && !(*delimiter == b',' && is_number(row));
        let (parted, whole): (Vec<_>, Vec<_>) = sample(*delimiter).partition(is_parted);
        !parted.is_empty() && parted.len() + 2 >= whole.len()
    };
    let best = DELIMITERS.into_iter().filter(|it| fit(it).is_some()).max_by_key(fit);
    best.or_else(|| DELIMITERS.into_iter().rfind(parts_the_rest)).unwrap_or(b'\t')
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
