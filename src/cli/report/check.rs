//! The findings of a check. The field names are the keys of the JSON and CSV.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::layout::{Column, write_grid, write_wrapped};
use super::{ListFormat, data};
use crate::cli::classroom::check::{Cause, Finding, distinct};
use crate::show::{plural, visible};

#[derive(Serialize)]
pub(crate) struct CheckReport {
    pub(crate) files: Vec<Finding>,
    pub(crate) errors: Vec<FileError>,
}

/// A file that could not be checked.
#[derive(Serialize)]
pub(crate) struct FileError {
    pub(crate) file: String,
    pub(crate) message: String,
}

#[derive(Serialize)]
struct CsvRow {
    file: String,
    verdict: &'static str,
    causes: String,
    messages: String,
    notes: String,
}

impl CheckReport {
    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: ListFormat,
    ) -> io::Result<()> {
        match (format, &self.files[..]) {
            (ListFormat::Json, _) => data::write_json(out, self),
            (_, []) => Ok(()),
            (ListFormat::Csv, files) => {
                data::write_csv(out, files.iter().map(csv_row))
            }
            (ListFormat::Table, [only]) if self.errors.is_empty() => {
                write_details(out, only)
            }
            (ListFormat::Table, files) => write_class(out, files),
        }
    }
}

fn csv_row(finding: &Finding) -> CsvRow {
    let causes = || finding.causes.iter();
    let messages: Vec<_> = causes().map(|cause| &*cause.message).collect();
    CsvRow {
        file: data::text_cell(&finding.file),
        verdict: finding.verdict.name(),
        causes: distinct(causes().map(|cause| cause.kind.name())).join(" "),
        messages: data::text_cell(&messages.join(" | ")),
        notes: data::text_cell(&finding.notes.join(" | ")),
    }
}

fn write_details(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let Finding { file, verdict, causes, notes, diff, .. } = finding;
    writeln!(
        out,
        "{}: {}\n{}",
        visible(file),
        verdict.name(),
        verdict.meaning()
    )?;
    if !causes.is_empty() || !notes.is_empty() {
        writeln!(out)?;
    }
    for cause in causes {
        write_wrapped(
            out,
            &format!("{}: {}", cause.kind.name(), cause.message),
            "  ",
        )?;
    }
    for note in notes {
        write_wrapped(out, &format!("note: {note}"), "  ")?;
    }
    if !diff.is_empty() {
        writeln!(out, "\nLines that differ (- expected, + found, · a space):")?;
    }
    diff.iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn write_class(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
    let causes = |finding: &Finding| {
        distinct(finding.causes.iter().map(Cause::brief)).join(", ")
    };
    write_grid(
        out,
        &[
            &Column::left(
                "File",
                findings.iter().map(|finding| visible(&finding.file)),
            ),
            &Column::left(
                "Verdict",
                findings.iter().map(|finding| finding.verdict.name()),
            ),
            &Column::left("Causes", findings.iter().map(causes)),
        ],
    )?;

    let mut verdicts = BTreeMap::new();
    let mut notes = BTreeMap::new();
    for finding in findings {
        *verdicts.entry(finding.verdict).or_insert(0) += 1;
        for note in &finding.notes {
            notes.entry(note).or_insert((&finding.file, 0)).1 += 1;
        }
    }
    let counts: Vec<_> = verdicts
        .iter()
        .map(|(verdict, count)| format!("{count} {}", verdict.name()))
        .collect();
    let files = plural(findings.len() as u64, "file");
    write_wrapped(out, &format!("\n{files}: {}.", counts.join(", ")), "")?;
    for (note, (first, count)) in notes {
        let whose =
            if count == 1 { visible(first) } else { plural(count, "file") };
        write_wrapped(out, &format!("note on {whose}: {note}"), "  ")?;
    }
    Ok(())
}
