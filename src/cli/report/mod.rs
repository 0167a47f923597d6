//! Results as tables, CSV, JSON and SVG.

mod bench;
mod check;
mod data;
mod exact;
mod layout;
mod plot;
mod summary;
mod summary_table;
mod sweep;

pub(crate) use bench::{BenchReport, Speed};
pub(crate) use check::{CheckReport, FileError};
pub(crate) use exact::ExactReport;
pub(crate) use layout::in_words;
pub(crate) use summary::Summary;
pub(crate) use sweep::{Simulation, SweepReport};

/// The formats of a distribution of scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Table,
    Graded,
    Csv,
    Json,
}

/// The formats of any other list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ListFormat {
    Table,
    Csv,
    Json,
}
