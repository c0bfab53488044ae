//! `parseCsv`. It refuses a text of which a lenient reader would drop a part.

use std::collections::HashSet;
use std::io::{Chain, Read};

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsResult, JsValue};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::natives::{string, text_at};
use crate::patches::{json, key};

/// If two delimiters fit equally well, the later one is taken, since a comma may also be a decimal mark.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLED_ROWS: usize = 100;
const ADVICE: &str = "Cut off any title above the header, or try a delimiter or header: false";
/// This row is added to the text, so that an unclosed quote swallows it. It is not ASCII, so no delimiter splits it.
const END: &str = "\n\u{fdd0}\u{fdd1}";

/// Parses a CSV. The arguments are the text, whether it has a header, and the delimiter if it is known.
pub fn parse(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let whole = text_at(0, arguments, context)?;
    let (declared, text) = declared_delimiter(whole.trim_start_matches('\u{feff}'));
    let given = arguments.get_or_undefined(2).as_string().and_then(|it| it.code_unit_at(0)?.try_into().ok());
    let reader = reader(text, given.or(declared).unwrap_or_else(|| likeliest_delimiter(text)));
    let rows = Rows { text, first_line: 1 + usize::from(declared.is_some()), reader, record: StringRecord::new() };
    let has_header = arguments.get_or_undefined(1).to_boolean();
    let values = if has_header { objects(rows, context)? } else { lists(rows, context)? };
    Ok(JsArray::from_iter(values, context).into())
}

fn lists(mut rows: Rows<'_>, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let mut lists = Vec::<JsValue>::new();
    while rows.advance()? {
        lists.push(JsArray::from_iter(rows.record.iter().map(string), context).into());
    }
    Ok(lists)
}

fn objects(mut rows: Rows<'_>, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let mut objects = Vec::<JsValue>::new();
    if !rows.advance_past_blanks()? {
        return Ok(objects);
    }
    let header = &rows.record;
    if header.len() > 2 && header.iter().skip(1).all(str::is_empty) {
        return Err(rows.fault("looks like a title. Cut it off, or try header: false"));
    }
    // Where the header has a space after each delimiter, that space is no part of a field.
    let is_spaced = header.iter().skip(1).all(|name| name.starts_with(' '));
    let names = distinct(header);
    while rows.advance_past_blanks()? {
        let record = &rows.record;
        if record.iter().skip(names.len()).any(|field| !field.is_empty()) {
            let fields = record.len();
            let columns = names.len();
            return Err(rows.fault(&format!("has {fields} fields, and its header {columns}. {ADVICE}")));
        }
        let object = json::new_object(context)?;
        for (index, name) in names.iter().enumerate() {
            let field = record.get(index).unwrap_or_default();
            let field = field.strip_prefix(' ').filter(|_| is_spaced && index > 0).unwrap_or(field);
            object.create_data_property_or_throw(name.clone(), string(field), context)?;
        }
        objects.push(object.into());
    }
    Ok(objects)
}

/// Reads one row after another into `record`, and refuses a quote that would swallow the next.
struct Rows<'a> {
    text: &'a str,
    /// The text's first line has this number in the file.
    first_line: usize,
    reader: Reader<Ended<'a>>,
    record: StringRecord,
}

impl Rows<'_> {
    /// Reads the next row, and returns whether there was one.
    fn advance(&mut self) -> JsResult<bool> {
        let is_read = self.reader.read_record(&mut self.record).map_err(JsError::from_rust)?;
        let all = self.record.as_slice();
        if !is_read || all == &END[1..] {
            return Ok(false);
        }
        if all.ends_with(END) {
            return Err(self.fault("opens a quote that is never closed"));
        }
        if all.contains('\n') && !self.record.iter().filter(|it| it.contains('\n')).all(|it| self.is_quoted(it)) {
            return Err(self.fault("has a stray quote, which would join it to the next"));
        }
        Ok(true)
    }

    fn advance_past_blanks(&mut self) -> JsResult<bool> {
        while self.advance()? {
            // A lone empty field was written as "", so its row is intended and is not a blank line.
            if !self.record.as_slice().trim().is_empty() || self.record == [""][..] {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether the row has the whole of this field between two quotes.
    fn is_quoted(&self, field: &str) -> bool {
        let end = (self.reader.position().byte() as usize).min(self.text.len());
        self.text[self.start()..end].contains(&format!("\"{}\"", field.replace('"', "\"\"")))
    }

    /// Returns the offset at which the row begins, including any empty lines before it.
    fn start(&self) -> usize {
        self.record.position().map_or(0, |it| it.byte() as usize).min(self.text.len())
    }

    fn fault(&self, what: &str) -> JsError {
        let rest = self.text[self.start()..].trim_start_matches(['\r', '\n']);
        let line = self.first_line + self.text[..self.text.len() - rest.len()].matches('\n').count();
        JsNativeError::syntax().with_message(format!("The CSV's row at line {line} {what}")).into()
    }
}

/// This reads a text, and then [`END`].
type Ended<'a> = Chain<&'a [u8], &'static [u8]>;

fn reader(text: &str, delimiter: u8) -> Reader<Ended<'_>> {
    let text = text.as_bytes().chain(END.as_bytes());
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// Splits off Excel's first line, such as `sep=;`, and returns its delimiter and the rest of the text.
fn declared_delimiter(text: &str) -> (Option<u8>, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    match first.trim_end_matches('\r').trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter] => (Some(*delimiter), rest),
        _ => (None, text),
    }
}

/// Returns the delimiter that gives the most rows as many fields as the first row. A tie goes to the most fields.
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
