//! The findings of a check.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::ListFormat;
use super::data::{self, Record};
use super::layout::{Column, write_grid, write_wrapped};
use crate::cli::classroom::check::{Cause, Finding, distinct};
use crate::show::{plural, visible};

pub(crate) struct CheckReport {
    pub(crate) files: Vec<Finding>,
    pub(crate) errors: Vec<FileError>,
}

/// A file that could not be checked.
pub(crate) struct FileError {
    pub(crate) file: String,
    pub(crate) message: String,
}

impl CheckReport {
    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: ListFormat,
    ) -> io::Result<()> {
        match (format, &self.files[..]) {
            (ListFormat::Json, _) => data::write_json(out, &self.record()),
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

impl CheckReport {
    fn record(&self) -> Record {
        let cause = |c: &Cause| {
            Record::new()
                .with("kind", c.kind.name())
                .with("message", &*c.message)
        };
        let file = |finding: &Finding| {
            Record::new()
                .with("file", &*finding.file)
                .with("verdict", finding.verdict.name())
                .with_list("causes", finding.causes.iter().map(cause))
                .with("turns", finding.turns)
                .with("notes", finding.notes.clone())
        };
        let error = |e: &FileError| {
            Record::new().with("file", &*e.file).with("message", &*e.message)
        };
        Record::new()
            .with_list("files", self.files.iter().map(file))
            .with_list("errors", self.errors.iter().map(error))
    }
}

fn csv_row(finding: &Finding) -> Record {
    let causes = || finding.causes.iter();
    let messages: Vec<_> = causes().map(|cause| &*cause.message).collect();
    Record::new()
        .with("file", &*finding.file)
        .with("verdict", finding.verdict.name())
        .with(
            "causes",
            distinct(causes().map(|cause| cause.kind.name())).join(" "),
        )
        .with("messages", messages.join(" | "))
        .with("notes", finding.notes.join(" | "))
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
