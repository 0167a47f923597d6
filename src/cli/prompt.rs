//! Reads the answers to a dialogue from standard input.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read, StdinLock};

use anyhow::{Result, anyhow, bail, ensure};

use crate::run::file::decode::{Utf16, decode_as};

const MAX_LINE_BYTES: usize = 4096;
/// A pipe of nothing but blank lines must not be read for ever.
const MAX_BLANK_LINES: usize = 4096;

/// How much of the input an answer takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Line,
    /// Up to the next white space, as with C++'s `cin`.
    Word,
}

pub(super) struct Answers {
    input: StdinLock<'static>,
    extent: Extent,
    /// `None` until the first bytes have been seen.
    utf16: Option<Option<Utf16>>,
    after_return: bool,
    words: VecDeque<String>,
}

impl Answers {
    pub(super) fn new(extent: Extent) -> Self {
        let input = io::stdin().lock();
        Self {
            input,
            extent,
            utf16: None,
            after_return: false,
            words: VecDeque::new(),
        }
    }

    pub(super) fn are_typed(&self) -> bool {
        self.input.is_terminal()
    }

    /// The next answer, or `None` at the end of the input. A blank line is an
    /// empty answer when typed, and is skipped in a pipe.
    pub(super) fn next(&mut self) -> Result<Option<String>> {
        for _ in 0..MAX_BLANK_LINES {
            if let Some(word) = self.words.pop_front() {
                return Ok(Some(word));
            }
            let Some(line) = self.line()? else { return Ok(None) };
            if line.trim().is_empty() {
                if self.are_typed() {
                    return Ok(Some(line));
                }
            } else if self.extent == Extent::Line {
                return Ok(Some(line));
            }
            self.words.extend(line.split_whitespace().map(String::from));
        }
        bail!(
            "the input has {MAX_BLANK_LINES} blank lines where an answer is due"
        )
    }

    /// After a bad answer, drops whatever else was typed on its line.
    pub(super) fn forget_typed_line(&mut self) {
        if self.are_typed() {
            self.words.clear();
        }
    }

    /// A line may end in LF, CRLF or CR.
    fn line(&mut self) -> Result<Option<String>> {
        // Not left an `io::Error`, which would pass for a failure to write.
        let unreadable = |error| anyhow!("cannot read standard input: {error}");
        let utf16 = match self.utf16 {
            Some(known) => known,
            None => {
                let first = self.input.fill_buf().map_err(unreadable)?;
                if first.is_empty() {
                    return Ok(None);
                }
                *self.utf16.insert(Utf16::detect(first))
            }
        };
        let mut bytes = Vec::new();
        loop {
            let mut pair = [0; 2];
            let unit = &mut pair[..if utf16.is_some() { 2 } else { 1 }];
            match self.input.read_exact(unit) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Ok((!bytes.is_empty()).then(|| text(&bytes, utf16)));
                }
                result => result.map_err(unreadable)?,
            }
            let length = unit.len();
            let code = utf16.map_or(pair[0].into(), |order| order.unit(pair));
            let after_return =
                std::mem::replace(&mut self.after_return, code == 0x0d);
            match code {
                0x0a if after_return => {}
                0x0a | 0x0d => return Ok(Some(text(&bytes, utf16))),
                _ => bytes.extend(&pair[..length]),
            }
            ensure!(
                bytes.len() <= MAX_LINE_BYTES,
                "an input line is longer than the limit of {} KiB",
                MAX_LINE_BYTES / 1024
            );
        }
    }
}

fn text(bytes: &[u8], utf16: Option<Utf16>) -> String {
    decode_as(bytes, utf16).without_mark().into()
}
