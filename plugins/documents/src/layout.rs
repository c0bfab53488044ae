//! From glyphs at points to lines of text. A PDF knows no tables, so what stood in a column is
//! padded to stand in one again, and an empty cell stays empty.

/// One glyph. `y` is its baseline, and grows down the page.
pub struct Mark {
    pub text: String,
    /// Quarter turns. Text of each is laid out by itself.
    pub turn: u8,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub size: f64,
}

// In font sizes.
const SAME_LINE: f64 = 0.45;
const WORD_GAP: f64 = 0.15;
const COLUMN_GAP: f64 = 0.8;
const PARAGRAPH_GAP: f64 = 1.9;
/// Narrower than most letters, so that a cell's text seldom pushes the next column aside.
const CHARACTER: f64 = 0.45;

const WIDEST: usize = 400;

pub fn lines(mut marks: Vec<Mark>) -> String {
    marks.retain(|mark| (mark.x + mark.y + mark.width).is_finite() && mark.size > 0.0);
    marks.sort_by(|a, b| a.turn.cmp(&b.turn).then(a.y.total_cmp(&b.y)));
    marks.chunk_by_mut(|a, b| a.turn == b.turn).map(upright).collect()
}

fn upright(mut marks: &mut [Mark]) -> String {
    let mut sizes: Vec<f64> = marks.iter().map(|mark| mark.size).collect();
    sizes.sort_by(f64::total_cmp);
    let usual = sizes[sizes.len() / 2];
    let margin = marks.iter().map(|mark| mark.x).fold(f64::INFINITY, f64::min);
    let (mut text, mut above) = (String::new(), None);
    while let Some(&Mark { y, size, .. }) = marks.first() {
        let is_on_it = |mark: &&Mark| mark.y - y <= SAME_LINE * mark.size.max(size).min(2.0 * usual);
        let (row, rest) = marks.split_at_mut(marks.iter().take_while(is_on_it).count());
        row.sort_by(|a, b| a.x.total_cmp(&b.x));
        let line = line(row, |x| (((x - margin) / (CHARACTER * usual)).round() as usize).min(WIDEST));
        if !line.is_empty() {
            text += if above.replace(y).is_some_and(|above| y - above > PARAGRAPH_GAP * usual) { "\n" } else { "" };
            text += &(line + "\n");
        }
        marks = rest;
    }
    text
}

fn line(row: &[Mark], column_of: impl Fn(f64) -> usize) -> String {
    let (mut line, mut last, mut spaced) = (String::new(), None::<&Mark>, false);
    for mark in row {
        if mark.text.trim().is_empty() {
            spaced = true;
            continue;
        }
        // Some programs make bold type by drawing each glyph twice.
        if last.is_some_and(|last| last.text == mark.text && mark.x - last.x < 0.1 * mark.size) {
            continue;
        }
        let gap = last.map_or(f64::INFINITY, |last| (mark.x - last.x - last.width) / mark.size.max(last.size));
        let spaces = match gap > COLUMN_GAP {
            true => column_of(mark.x).saturating_sub(line.chars().count()).max(if last.is_some() { 2 } else { 0 }),
            false => usize::from(spaced || gap > WORD_GAP),
        };
        line += &" ".repeat(spaces);
        line.extend(mark.text.chars().flat_map(without_ligature));
        (last, spaced) = (Some(mark), false);
    }
    line
}

/// So that a search for "office" finds it.
fn without_ligature(letter: char) -> Vec<char> {
    let letters = ["ff", "fi", "fl", "ffi", "ffl"].get((letter as usize).wrapping_sub(0xfb00));
    letters.map_or_else(|| vec![letter], |letters| letters.chars().collect())
}
