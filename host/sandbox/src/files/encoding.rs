//! Reads a file of any size as a stream of UTF-8 lines.

use std::io::{self, Cursor, Read};

use calzone_core::encoding::{HEAD_BYTES, detect, is_binary};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a file's start decides its encoding.
const SAMPLE_BYTES: usize = 1 << 20;

/// Reads the file's text in bounded memory, without its byte order mark. Returns nothing for a binary file.
pub fn text_reader(mut file: impl Read) -> io::Result<Option<impl Read>> {
    let mut sample = Vec::new();
    file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut sample)?;
    if is_binary(&sample) {
        return Ok(None);
    }
    file.by_ref().take((SAMPLE_BYTES - sample.len()) as u64).read_to_end(&mut sample)?;
    let encoding = detect(&sample, sample.len() < SAMPLE_BYTES);
    let lone_returns = has_lone_returns(sample.strip_suffix(b"\r").unwrap_or(&sample));
    let bytes = Cursor::new(sample).chain(file);
    Ok(Some(Lines { text: DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes), lone_returns }))
}

/// Whether the lines end in a carriage return alone, as Excel for Mac saved them.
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
