//! Results as tables, CSV, JSON and SVG. The keys of the CSV and the JSON are
//! part of the interface, and must not change.

mod bench;
mod check;
mod converge;
pub(crate) mod data;
mod devices;
mod exact;
pub(crate) mod finding;
pub(crate) mod layout;
mod plot;
mod subject;
mod summary;
mod summary_table;
mod sweep;
mod sweep_table;

pub(crate) use bench::{Baseline, BenchReport, Machine, Rates, Speed};
pub(crate) use check::CheckReport;
pub(crate) use converge::ConvergeReport;
pub(crate) use devices::write_devices;
pub(crate) use exact::ExactReport;
pub(crate) use layout::in_words;
pub(crate) use summary::Summary;
pub(crate) use sweep::{Over, Point, Simulation, SweepReport};

use crate::run::Experiment;

/// The formats of a distribution of outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Table,
    Graded,
    Csv,
    Json,
}

impl Format {
    /// Fails if `experiment` cannot be shown this way.
    pub(crate) fn check(self, experiment: &Experiment) -> anyhow::Result<()> {
        let is_plain =
            experiment.rules().is_some_and(|r| r.as_plain().is_some());
        anyhow::ensure!(
            self != Self::Graded || is_plain,
            "--format graded is the assignment's table, which has no room for \
             {experiment}; use table, csv or json"
        );
        Ok(())
    }
}

/// The formats of any other list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ListFormat {
    Table,
    Csv,
    Json,
}
