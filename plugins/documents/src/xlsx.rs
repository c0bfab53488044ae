//! Each sheet as a table, of the values that were last calculated.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use calzone_plugin::Result;
use html_text::table;

use crate::{MOST_TEXT, damaged, over_limit, within_text_limit};

pub fn text(bytes: &[u8]) -> Result<String> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut text = String::new();
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|it| it.typ == SheetType::WorkSheet) {
        // The sheet is read cell by cell, since one stray value in the far corner would make a range take gigabytes.
        let mut reader = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let mut rows = BTreeMap::<u32, BTreeMap<u32, String>>::new();
        let mut size = 0;
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            // A program that calculates nothing saves a formula with no value, or with 0.
            let shown = match (shown(&cell.value), cell.formula) {
                (None, Some(formula)) => Some(format!("={formula}")),
                (Some(value), Some(formula)) if value == "0" => Some(format!("0 (={formula})")),
                (value, _) => value,
            };
            if let Some(shown) = shown.filter(|it| !it.is_empty()) {
                size += shown.len() + 8;
                rows.entry(cell.pos.0).or_default().insert(cell.pos.1, shown);
            }
            if size > MOST_TEXT {
                return Err(over_limit("its text is", MOST_TEXT));
            }
        }
        let columns: BTreeSet<u32> = rows.values().flat_map(BTreeMap::keys).copied().collect();
        // A guest's `usize` has 32 bits, and a sheet more cells than that.
        if rows.len().saturating_mul(columns.len()) > MOST_TEXT / 4 {
            return Err(over_limit("its text is", MOST_TEXT));
        }
        let row =
            |mut cells: BTreeMap<u32, String>| columns.iter().map(|it| cells.remove(it).unwrap_or_default()).collect();
        let rows: Vec<Vec<String>> = rows.into_values().map(row).collect();
        let hidden = if sheet.visible == SheetVisible::Visible { "" } else { " (hidden)" };
        let table = if rows.is_empty() { "(empty)\n".into() } else { table::markdown(&rows) };
        text += &format!("## {}{hidden}\n\n{table}\n", sheet.name);
        within_text_limit(&text)?;
    }
    Ok(text)
}

fn shown(value: &DataRef<'_>) -> Option<String> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Some(text.clone()).filter(|it| !it.is_empty())?
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        // Excel shows 15 digits, which hides that 0.1 + 0.2 is not quite 0.3.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(time) => moment(time),
        DataRef::Error(error) => error.to_string(),
    })
}

fn moment(time: &ExcelDateTime) -> String {
    let seconds = (time.as_f64() * 86_400.0).round() as i64;
    if time.is_duration() || (0.0..1.0).contains(&time.as_f64()) {
        let sign = if seconds < 0 { "-" } else { "" };
        let seconds = seconds.abs();
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
