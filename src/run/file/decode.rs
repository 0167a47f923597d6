//! Reads files as editors and shells really save them.

use std::io::{self, Read};

const MAX_FILE_MIB: u64 = 16;

/// Reads a whole file or pipe, unless it is past the size limit.
pub(crate) fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let limit = MAX_FILE_MIB << 20;
    let mut bytes = Vec::with_capacity(4096);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let message =
            format!("it is larger than the limit of {MAX_FILE_MIB} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// The byte order of UTF-16 text, which PowerShell's `>` writes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Utf16 {
    LittleEndian,
    BigEndian,
}

impl Utf16 {
    /// Goes by the byte-order mark, or else by the zero halves of ASCII.
    pub(crate) fn detect(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => {
                Some(Self::LittleEndian)
            }
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => {
                Some(Self::BigEndian)
            }
            _ => None,
        }
    }

    pub(crate) fn unit(self, pair: [u8; 2]) -> u16 {
        match self {
            Self::LittleEndian => u16::from_le_bytes(pair),
            Self::BigEndian => u16::from_be_bytes(pair),
        }
    }
}

/// A file's text, and how it was encoded.
pub(crate) struct Decoded {
    /// Bytes that stand for no character have become U+FFFD.
    pub(crate) text: String,
    pub(crate) is_utf16: bool,
}

impl Decoded {
    /// The text without byte-order marks, of which some tools stack two.
    pub(crate) fn without_mark(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    decode_as(bytes, Utf16::detect(bytes))
}

/// Reads UTF-8, or UTF-16 if there is a byte `order`.
pub(crate) fn decode_as(bytes: &[u8], order: Option<Utf16>) -> Decoded {
    let text = match order {
        None => from_utf8(bytes),
        Some(order) => {
            let units =
                bytes.as_chunks().0.iter().map(|&pair| order.unit(pair));
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        }
    };
    Decoded { text, is_utf16: order.is_some() }
}

/// Of all that is not UTF-8, only one byte can matter to a count or a table:
/// the no-break space of Windows-1252, which word processors put in.
fn from_utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        match chunk.invalid() {
            [] => {}
            [0xa0] => text.push('\u{a0}'),
            _ => text.push(char::REPLACEMENT_CHARACTER),
        }
    }
    text
}
