//! Text as people save it: UTF-8 with or without a BOM, UTF-16 and Windows-1252.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const SAMPLE: u64 = 8192;
const GUESS_SAMPLE: usize = 1 << 18;
const CHUNK: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Windows1252,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Windows1252 => "Windows-1252",
            Self::Utf16Le | Self::Utf16Be => "UTF-16",
        }
    }

    /// Absent when the text holds a character that this encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Self::Windows1252 => {
                let (bytes, _, lossy) = WINDOWS_1252.encode(text);
                (!lossy).then(|| bytes.into())
            }
        }
    }
}

/// The encoding that a file starts in and the length of its BOM. Absent for a binary file.
fn sniff(sample: &[u8]) -> Option<(Encoding, usize)> {
    let pairs = sample.len() / 2;
    let mostly_zero = |offset: usize| {
        let zeros = sample.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0);
        zeros.count() * 2 > pairs
    };
    let is_control = |unit: u16| unit < 0x20 && !matches!(unit, 0x08..=0x0d | 0x1a | 0x1b);
    let is_text = |unit: fn([u8; 2]) -> u16| !sample.as_chunks().0.iter().any(|pair| is_control(unit(*pair)));
    let controls = || sample.iter().filter(|&&byte| is_control(byte.into())).count();
    match sample {
        [0xef, 0xbb, 0xbf, ..] => Some((Encoding::Utf8, 3)),
        [0xff, 0xfe, ..] => is_text(u16::from_le_bytes).then_some((Encoding::Utf16Le, 2)),
        [0xfe, 0xff, ..] => is_text(u16::from_be_bytes).then_some((Encoding::Utf16Be, 2)),
        _ if mostly_zero(1) && is_text(u16::from_le_bytes) => Some((Encoding::Utf16Le, 0)),
        _ if pairs > 0 && mostly_zero(0) && is_text(u16::from_be_bytes) => Some((Encoding::Utf16Be, 0)),
        _ if sample.contains(&0) || sample.starts_with(b"%PDF-") || controls() > 1 + sample.len() / 20 => None,
        _ => Some((Encoding::Utf8, 0)),
    }
}

/// The file's text as UTF-8 without a BOM, in bounded memory. Absent for a binary file.
pub fn text_reader<'a>(mut file: impl Read + 'a) -> io::Result<Option<Box<dyn Read + 'a>>> {
    let mut sample = Vec::new();
    file.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
    let Some((encoding, bom)) = sniff(&sample) else {
        return Ok(None);
    };
    let bytes = Cursor::new(sample.split_off(bom)).chain(file);
    let wide = match encoding {
        Encoding::Utf16Le => UTF_16LE,
        Encoding::Utf16Be => UTF_16BE,
        Encoding::Utf8 | Encoding::Windows1252 => {
            let (carried, decoded) = Default::default();
            return Ok(Some(Box::new(Lenient { bytes, carried, decoded })));
        }
    };
    Ok(Some(Box::new(DecodeReaderBytesBuilder::new().encoding(Some(wide)).build(bytes))))
}

/// The text with line feeds, if its lines end in a lone carriage return, as Excel for Mac saved them.
pub fn by_lines<'a>(mut text: Box<dyn Read + 'a>) -> io::Result<impl Read + 'a> {
    let mut sample = Vec::new();
    text.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
    let lone_returns = has_lone_returns(sample.strip_suffix(b"\r").unwrap_or(&sample));
    Ok(Lines { text: Cursor::new(sample).chain(text), lone_returns })
}

pub fn has_lone_returns(text: &[u8]) -> bool {
    text.contains(&b'\r') && !text.contains(&b'\n')
}

struct Lines<R> {
    text: R,
    lone_returns: bool,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(into)?;
        if self.lone_returns {
            into[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(count)
    }
}

/// Reads UTF-8, and whatever is not UTF-8 as Windows-1252. A file can be plain ASCII for any
/// length before its first accent, so no sample could tell the two apart.
struct Lenient<R> {
    bytes: R,
    /// The start of a character that the last chunk cut off.
    carried: Vec<u8>,
    decoded: Cursor<String>,
}

impl<R: Read> Read for Lenient<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let mut chunk = std::mem::take(&mut self.carried);
            let goes_on = self.bytes.by_ref().take(CHUNK).read_to_end(&mut chunk)? == CHUNK as usize;
            let last_start = chunk.iter().rev().take(3).position(|&byte| byte >= 0xc0);
            if let (true, Some(back)) = (goes_on, last_start) {
                self.carried = chunk.split_off(chunk.len() - 1 - back);
            }
            self.decoded = Cursor::new(String::from_utf8(chunk).unwrap_or_else(|mixed| {
                let decode = |run: std::str::Utf8Chunk<'_>| {
                    run.valid().to_owned() + &WINDOWS_1252.decode_without_bom_handling(run.invalid()).0
                };
                mixed.as_bytes().utf8_chunks().map(decode).collect()
            }));
        }
        self.decoded.read(into)
    }
}

/// A whole file's text, and how to save it again.
pub struct Text<'a> {
    pub text: String,
    pub bom: &'a [u8],
    pub encoding: Encoding,
}

/// Bytes in any of these encodings as text. Absent if they are binary.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    decode(bytes).map(|decoded| decoded.text)
}

/// Like [`decode_text`], for a file that may be in any of the world's old encodings, with the name of
/// the one that was guessed. `country` is a code such as `pl`, which settles a close call.
pub fn decode_guessing(bytes: &[u8], country: &str) -> Option<(String, Option<&'static str>)> {
    let Text { mut text, encoding, .. } = decode(bytes)?;
    let (mut accents, mut strays, mut guessed) = (0, 0, None);
    for run in bytes.utf8_chunks().take_while(|_| encoding == Encoding::Windows1252) {
        accents += run.valid().bytes().filter(|byte| *byte >= 0xc0).count();
        strays += usize::from(!run.invalid().is_empty());
    }
    if strays > accents {
        let guess = guess_encoding(bytes, country);
        guessed = Some(guess.name());
        // For Windows-1252 the lenient text stands, which keeps whatever part is UTF-8.
        if guess != WINDOWS_1252 {
            text = guess.decode_without_bom_handling(bytes).0.into_owned();
        }
    }
    Some((if has_lone_returns(text.as_bytes()) { text.replace('\r', "\n") } else { text }, guessed))
}

fn guess_encoding(bytes: &[u8], country: &str) -> &'static encoding_rs::Encoding {
    let sample = &bytes[bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(100)..];
    let (is_whole, sample) = (sample.len() <= GUESS_SAMPLE, &sample[..sample.len().min(GUESS_SAMPLE)]);
    // The detector goes by letters, and so takes the £ in a column of prices for a Polish Ł.
    let is_a_sign = |at: usize| {
        let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| sample.get(at).copied().unwrap_or(b' '));
        let starts_a_word = sample.get(at + 1..at + 4).is_some_and(|rest| rest.iter().all(u8::is_ascii_lowercase));
        let is_in_a_word = starts_a_word || (before.is_ascii_alphabetic() && after.is_ascii_alphabetic());
        matches!(sample[at], 0x80 | 0x96 | 0xa0..=0xbf | 0xd7 | 0xd8)
            && before.is_ascii()
            && after.is_ascii()
            && !is_in_a_word
    };
    if (0..sample.len()).all(|at| sample[at].is_ascii() || is_a_sign(at)) {
        return WINDOWS_1252;
    }
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(sample, is_whole);
    let country = Some(country.as_bytes()).filter(|it| it.len() == 2 && it.iter().all(u8::is_ascii_lowercase));
    match detector.guess(country, chardetng::Utf8Detection::Deny) {
        // Excel for Mac ended lines so, and its accents are where Windows has quotes and dashes.
        guess
            if guess.is_single_byte()
                && has_lone_returns(sample)
                && sample.iter().any(|it| (0x81..=0x9f).contains(it)) =>
        {
            encoding_rs::MACINTOSH
        }
        guess => guess,
    }
}

/// Absent for a binary file.
pub fn decode(bytes: &[u8]) -> Option<Text<'_>> {
    let (sniffed, bom) = sniff(&bytes[..bytes.len().min(SAMPLE as usize)])?;
    let mut text = String::new();
    text_reader(bytes).ok()??.read_to_string(&mut text).ok()?;
    let (bom, body) = bytes.split_at(bom);
    let encoding = match sniffed {
        Encoding::Utf8 if text.as_bytes() != body => Encoding::Windows1252,
        other => other,
    };
    Some(Text { text, bom, encoding })
}
