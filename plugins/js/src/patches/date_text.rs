//! Reads a date in the spellings that Node takes. No library has its rules, such as that `2026-12-25` is in UTC
//! and `2026/12/25` is local, or that `02/03/2026` is in February.

use jiff::civil::Date;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// Each zone's name comes with its offset, in hours east of UTC.
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];
const LATEST: i64 = 8_640_000_000_000_000;

/// A reading is a time in milliseconds since 1970.
pub enum Reading {
    Utc(f64),
    Local(f64),
}

#[derive(Default)]
struct Parts {
    /// These are the numbers of the date, in the order in which they were written.
    numbers: Vec<i64>,
    /// The month is set only if it was written as a name.
    month: Option<i64>,
    /// The time consists of hours, minutes, seconds and milliseconds.
    time: Option<[i64; 4]>,
    is_afternoon: Option<bool>,
    /// The offset is in minutes east of UTC.
    offset: Option<i64>,
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn take(&mut self, mark: char) -> bool {
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn run(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let run;
        (run, self.0) = self.0.split_at(self.0.find(|it| !fits(it)).unwrap_or(self.0.len()));
        run
    }

    fn digits(&mut self) -> &'a str {
        self.run(|it| it.is_ascii_digit())
    }

    fn number(&mut self) -> Option<i64> {
        self.digits().parse::<i32>().ok().map(i64::from)
    }

    fn number_of(&mut self, length: usize) -> Option<i64> {
        Some(self.digits()).filter(|it| it.len() == length)?.parse().ok()
    }

    fn sign(&mut self) -> Option<i64> {
        if self.take('+') { Some(1) } else { self.take('-').then_some(-1) }
    }

    /// Reads the rest of a time. The cursor must stand just after the first colon.
    fn time(&mut self, hours: i64) -> Option<[i64; 4]> {
        let mut time = [hours, self.number()?, 0, 0];
        if self.take(':') {
            time[2] = self.number()?;
            if self.take('.') {
                time[3] = format!("{:0<3.3}", Some(self.digits()).filter(|it| !it.is_empty())?).parse().ok()?;
            }
        }
        Some(time)
    }

    /// Reads an offset such as `1`, `01`, `0130` or `01:30`, and returns it in minutes.
    fn offset(&mut self) -> Option<i64> {
        let digits = self.digits();
        let number: i64 = digits.parse().ok()?;
        match digits.len() {
            1 | 2 if self.take(':') => Some(60 * number + self.number_of(2).filter(|it| *it < 60)?),
            1 | 2 => Some(60 * number),
            3 | 4 => Some(number / 100 * 60 + number % 100),
            _ => None,
        }
    }
}

pub fn read(written: &str) -> Option<Reading> {
    let written = written.to_ascii_lowercase();
    let (date, parts) = iso(Cursor(&written)).or_else(|| {
        let parts = loose(Cursor(&written))?;
        Some((parts.date()?, parts))
    })?;
    let local = days(date)? * 86_400_000 + parts.milliseconds()?;
    let time = local - 60_000 * parts.offset.unwrap_or(0);
    (time.abs() <= LATEST).then(|| if parts.offset.is_some() { Reading::Utc } else { Reading::Local }(time as f64))
}

fn iso(mut cursor: Cursor<'_>) -> Option<([i64; 3], Parts)> {
    let year = match cursor.sign() {
        Some(sign) => sign * cursor.number_of(6).filter(|year| (sign, *year) != (-1, 0))?,
        None => cursor.number_of(4)?,
    };
    let mut next = || if cursor.take('-') { cursor.number_of(2) } else { Some(1) };
    let date = [year, next()?, next()?];
    let mut parts = Parts { offset: Some(0), ..Parts::default() };
    if cursor.take('t') {
        let hours = cursor.number_of(2).filter(|_| cursor.take(':'))?;
        parts.time = Some(cursor.time(hours)?);
        parts.offset = match cursor.sign() {
            Some(sign) if cursor.0.len() >= 4 => Some(sign * cursor.offset().filter(|it| *it < 24 * 60)?),
            Some(_) => return None,
            None => cursor.take('z').then_some(0),
        };
    }
    cursor.0.is_empty().then_some((date, parts))
}

fn loose(mut cursor: Cursor<'_>) -> Option<Parts> {
    let mut parts = Parts::default();
    while let Some(next) = cursor.0.chars().next() {
        match next {
            '0'..='9' => match cursor.number()? {
                hours if cursor.take(':') && parts.time.is_none() => parts.time = Some(cursor.time(hours)?),
                number => parts.numbers.push(number),
            },
            '+' | '-' if parts.time.is_some() || parts.offset == Some(0) => {
                parts.offset = Some(cursor.sign()? * cursor.offset()?);
            }
            '(' => {
                cursor.run(|it| it != ')');
                cursor.take(')');
            }
            _ if next.is_alphabetic() => parts.word(cursor.run(char::is_alphabetic))?,
            _ if next.is_whitespace() || ",./-".contains(next) => drop(cursor.take(next)),
            _ => return None,
        }
    }
    Some(parts)
}

impl Parts {
    fn word(&mut self, word: &str) -> Option<()> {
        if let Some(index) = MONTHS.iter().position(|month| word.starts_with(month)) {
            self.month = Some(index as i64 + 1);
        } else if matches!(word, "am" | "pm") && self.time.is_some() {
            self.is_afternoon = Some(word == "pm");
        } else if let Some((_, hours)) = ZONES.iter().find(|(zone, _)| *zone == word) {
            self.offset = Some(60 * hours);
        } else if !self.numbers.is_empty() || !WEEKDAYS.iter().any(|day| word.starts_with(day)) {
            return None;
        }
        Some(())
    }

    /// Returns the year, month and day. A number that can't be a day is the year.
    fn date(&self) -> Option<[i64; 3]> {
        let is_day = |number: i64| (1..=31).contains(&number);
        let [year, month, day] = match (self.month, &self.numbers[..]) {
            (None, &[year, month, day]) if !is_day(year) => [year, month, day],
            (None, &[month, day, year]) => [year, month, day],
            (None, &[year, month]) | (Some(month), &[year]) if !is_day(year) => [year, month, 1],
            (Some(month), &[year, day]) if !is_day(year) => [year, month, day],
            (Some(month), &[day, year]) => [year, month, day],
            _ => return None,
        };
        let century = match year {
            0..50 => 2000,
            50..100 => 1900,
            _ => 0,
        };
        Some([century + year, month, day])
    }

    fn milliseconds(&self) -> Option<i64> {
        let [hours, minutes, seconds, fraction] = self.time.unwrap_or_default();
        let hours = match self.is_afternoon {
            Some(_) if hours > 12 => return None,
            Some(is_afternoon) => hours % 12 + 12 * i64::from(is_afternoon),
            None => hours,
        };
        let all = ((hours * 60 + minutes) * 60 + seconds) * 1000 + fraction;
        (minutes < 60 && seconds < 60 && all <= 86_400_000).then_some(all)
    }
}

/// Returns the number of days since 1970. As in Node, 30 February is a day in March.
fn days([year, month, day]: [i64; 3]) -> Option<i64> {
    // The calendar repeats every 400 years, and JavaScript's goes further than the library's.
    let first = Date::new(year.rem_euclid(400) as i16, month.try_into().ok()?, 1).ok()?;
    let since = first.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24;
    ((1..=31).contains(&day) && year.abs() < 1_000_000).then(|| since + year.div_euclid(400) * 146_097 + day - 1)
}
