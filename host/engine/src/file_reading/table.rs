//! Detects a CSV's dialect, since Excel writes in its user's locale. The data stays as it is, and a note explains it.

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const SAMPLED_ROWS: usize = 200;

/// Returns the text without Excel's `sep=` line, and a note on anything unusual about its dialect.
pub fn read(mut text: String) -> (String, Option<String>) {
    let first = first_line(&text);
    let unquoted = first.trim_end_matches(['\r', '\n']).trim_matches('"');
    let declared = unquoted.strip_prefix("sep=").and_then(|it| it.parse::<char>().ok());
    if declared.is_some() {
        text.drain(..first.len());
    }
    // The best separator gives the most rows as many fields as the header. A title may come before the header.
    let fit = |separator: &char| {
        let widths: Vec<usize> = rows(&text, *separator).iter().map(Vec::len).collect();
        let agreeing = |width: &usize| (widths.iter().filter(|it| *it == width).count(), *width);
        widths.iter().take(5).filter(|width| **width > 1).map(agreeing).max()
    };
    let separator = declared.or_else(|| SEPARATORS.into_iter().filter(|it| fit(it).is_some()).max_by_key(fit));
    // A header with no separator above numbers like 12,50 is a single column.
    let is_one_field = |line: &str| !line.contains([';', '\t', '|']) && line.matches(',').count() <= 1;
    let is_one_column =
        !first_line(&text).contains(SEPARATORS) && text.lines().skip(1).take(SAMPLED_ROWS).all(is_one_field);
    let (separator, shown) = match separator.filter(|_| !is_one_column || declared.is_some()) {
        Some(separator) => (separator, separator != ','),
        None => (';', false),
    };
    let marks: Vec<_> = rows(&text, separator).iter().flatten().filter_map(|field| decimal_mark(field)).collect();
    let sure = |mark: char| marks.iter().filter(|it| **it == Some(mark)).count();
    let numbers = match (sure(','), sure('.')) {
        (commas, points) if commas > points => Some("numbers have a decimal comma, so 1.234,5 is 1234.5"),
        // Excel separates fields with semicolons in locales that use a decimal comma.
        (0, 0) if shown && separator == ';' && !marks.is_empty() => {
            Some("numbers probably have a decimal comma, so 1,234 is 1.234 and 1.234 is 1234")
        }
        _ => None,
    };
    let name = if separator == '\t' { "tabs".to_owned() } else { format!("\"{separator}\"") };
    let notes = [shown.then(|| format!("fields are parted by {name}")), numbers.map(str::to_owned)];
    (text, Some(notes.into_iter().flatten().collect::<Vec<_>>().join(", and ")).filter(|it| !it.is_empty()))
}

fn first_line(text: &str) -> &str {
    text.split_inclusive('\n').next().unwrap_or_default()
}

fn rows(text: &str, separator: char) -> Vec<Vec<String>> {
    let sample = &text.as_bytes()[..text.len().min(1 << 18)];
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator as u8).has_headers(false).flexible(true).from_reader(sample);
    reader.records().take(SAMPLED_ROWS).flatten().map(|row| row.iter().map(str::to_owned).collect()).collect()
}

/// Returns `None` unless the field is a number with a mark, and `Some(None)` if it is ambiguous, like 1,234.
fn decimal_mark(field: &str) -> Option<Option<char>> {
    let number = field.trim_matches(|it: char| !it.is_ascii_digit() && !it.is_alphabetic());
    let (whole, fraction) = number.rsplit_once([',', '.'])?;
    let mark = number[whole.len()..].chars().next()?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let is_number = is_digits(fraction)
        && !whole.contains(mark)
        && is_digits(&whole.replace([',', '.', ' ', '\u{a0}', '\u{202f}', '\''], ""));
    is_number.then(|| (fraction.len() != 3 || whole.contains([',', '.']) || whole == "0").then_some(mark))
}

#[test]
fn the_dialect_is_told_from_the_rows() {
    let semicolons = "fields are parted by \";\"";
    let commas = "numbers have a decimal comma, so 1.234,5 is 1234.5";
    let both = format!("{semicolons}, and {commas}");
    for (csv, note) in [
        ("a,b\n1.5,2\n", None),
        ("a,b\n\"1,234\",2\n", None),
        ("name\nx\n", None),
        ("Betrag\n12,50\n3,75\n", Some(commas)),
        (
            "a;b\nx;1,789\n",
            Some(&*format!(
                "{semicolons}, and numbers probably have a decimal comma, so 1,234 is 1.234 and 1.234 is 1234"
            )),
        ),
        ("a;b\n1,5;2,25\n3,5;1.000,00 €\n", Some(&*both)),
        ("1,5;2,5\n3,5;4,5\nx;y\n", Some(&both)),
        ("Report\na;b;date\nx, y;1.5;25.12.2026\n", Some(semicolons)),
        ("a,b\n\"1,5\",\"x;y\"\n", Some(commas)),
        ("a\tb\n1\t2\n", Some("fields are parted by tabs")),
    ] {
        assert_eq!(read(csv.into()), (csv.to_owned(), note.map(str::to_owned)), "{csv}");
    }
    assert_eq!(read("sep=;\r\na;b\r\n".into()), ("a;b\r\n".to_owned(), Some(semicolons.to_owned())));
}
