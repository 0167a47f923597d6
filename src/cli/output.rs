//! Standard output and standard error, without the panics of `println!`.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::{Context, Result};

pub(super) type Out = BufWriter<StdoutLock<'static>>;

/// Runs `write` on standard output. A closed pipe ends it quietly.
pub(super) fn print<E: Into<anyhow::Error>>(
    write: impl FnOnce(&mut Out) -> Result<(), E>,
) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = write(&mut out).map_err(Into::into);
    let Err(error) = written.and(out.flush().map_err(Into::into)) else {
        return Ok(());
    };
    match error.downcast::<io::Error>() {
        Ok(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Ok(error) => Err(error).context("cannot write to standard output"),
        Err(other) => Err(other),
    }
}

/// Writes a line to standard error, which has nowhere to report a failure.
pub(super) fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(super) fn warning(text: impl Display) {
    note(format!("warning: {text}"));
}

pub(super) fn error(error: &anyhow::Error) {
    note(format!("error: {error:#}"));
}
