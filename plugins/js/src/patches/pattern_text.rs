//! Respells the parts of a regular expression that the library reads otherwise than the language does.

/// These are `ſ` and the Kelvin sign. In a class that ignores case, the library lets them stand for `s` and `k`.
const FOLDED: [u32; 2] = [0x17F, 0x212A];

/// An atom is a character or an escape. Its `value` is the character that it plainly means, if there is one.
struct Atom<'p> {
    text: &'p [u32],
    value: Option<u32>,
}

impl Atom<'_> {
    fn is(&self, text: &str) -> bool {
        self.text.iter().copied().eq(text.bytes().map(u32::from))
    }
}

fn atoms(mut points: &[u32]) -> Vec<Atom<'_>> {
    let mut atoms = Vec::new();
    while let [first, rest @ ..] = points {
        let hex = |letter: char, digits: usize| {
            let digits = rest.strip_prefix(&[letter.into()])?.get(..digits)?;
            let value = digits.iter().try_fold(0, |sum, it| Some(sum * 16 + char::from_u32(*it)?.to_digit(16)?))?;
            Some((2 + digits.len(), Some(value)))
        };
        let (length, value) = match *first == u32::from('\\') {
            true => hex('u', 4).or_else(|| hex('x', 2)).unwrap_or((points.len().min(2), None)),
            false => (1, Some(*first)),
        };
        atoms.push(Atom { text: &points[..length], value });
        points = &points[length..];
    }
    atoms
}

/// Spells the range from `low` to `high` for a class, and leaves out the [`FOLDED`] characters.
fn range(mut low: u32, high: u32) -> Vec<u32> {
    let spelled = |point: u32| match point {
        ..0x80 => format!("\\x{point:02x}").bytes().map(u32::from).collect(),
        _ => vec![point],
    };
    let mut text = Vec::new();
    for gap in FOLDED.into_iter().filter(|it| *it <= high).chain([high + 1]) {
        if low < gap {
            text.extend([spelled(low), vec!['-'.into()], spelled(gap - 1)].concat());
        }
        low = low.max(gap + 1);
    }
    text
}

pub fn respelled(points: &[u32], flags: &str) -> Vec<u32> {
    if flags.contains('v') {
        return points.to_vec();
    }
    let is_unicode = flags.contains('u');
    let ignores_case = flags.contains('i');
    let spelled = |atom: &Atom<'_>, in_class: bool| match atom.value {
        // The library would join two such escapes into one character.
        Some(half @ 0xD800..0xE000) if !is_unicode => vec![half],
        _ if in_class && ignores_case && atom.is("\\W") => {
            // `\W` includes `\s`, which stands at both ends here so that a `-` beside it can't make a range.
            let ascii = |text: &str| text.bytes().map(u32::from).collect();
            let others = range(0x7B, if is_unicode { char::MAX.into() } else { 0xFFFF });
            [ascii(r"\s\x00-\x2f\x3a-\x40\x5b-\x5e\x60"), others, ascii(r"\s")].concat()
        }
        _ => atom.text.to_vec(),
    };
    let atoms = atoms(points);
    let mut text = Vec::new();
    let mut in_class = false;
    let mut left = &atoms[..];
    while !left.is_empty() {
        let length = match left {
            [open, not, ..] if !in_class && open.is("[") && not.is("^") => 2,
            [low, dash, high, ..] if in_class && dash.is("-") && !low.is("]") && !high.is("]") => 3,
            _ => 1,
        };
        let part;
        (part, left) = left.split_at(length);
        match part {
            [Atom { value: Some(low), .. }, _, Atom { value: Some(high), .. }]
                if ignores_case && !is_unicode && low < high && FOLDED.iter().any(|it| (low..=high).contains(&it)) =>
            {
                text.extend(range(*low, *high));
            }
            _ => text.extend(part.iter().flat_map(|atom| spelled(atom, in_class))),
        }
        in_class = part[0].is("[") || (in_class && !part[0].is("]"));
    }
    text
}
