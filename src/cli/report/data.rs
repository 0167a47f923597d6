//! CSV and JSON. Both print each float with every digit that it needs.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::show::visible;
use crate::stats::Confidence;

pub(super) fn write_csv(
    out: &mut impl Write,
    rows: impl IntoIterator<Item = impl Serialize>,
) -> io::Result<()> {
    // Through a buffer, since the csv crate would hide a closed pipe's error.
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

/// A user's text as a CSV cell that no spreadsheet takes for a formula.
pub(super) fn text_cell(text: &str) -> String {
    let mut cell = visible(text);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) {
        cell.insert(0, '\'');
    }
    cell
}

pub(super) fn write_json(
    out: &mut impl Write,
    value: &impl Serialize,
) -> io::Result<()> {
    // JSON lets DEL and the C1 controls stand raw, so escape all but ASCII.
    for unit in serde_json::to_string_pretty(value)?.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => out.write_all(&[byte])?,
            _ => write!(out, "\\u{unit:04x}")?,
        }
    }
    writeln!(out)
}

/// For `serialize_with`: a level as a plain number.
pub(super) fn level<S: Serializer>(
    level: &Confidence,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    level.get().serialize(serializer)
}
