//! `pigsim exact`

use anyhow::{Context, Result};

use super::conclude;
use crate::cli::plot_file::PlotOption;
use crate::cli::rules::ExperimentOptions;
use crate::cli::{Status, output};
use crate::report::{ExactReport, Format};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: Format,
    #[command(flatten)]
    plot: PlotOption,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    rules: ExperimentOptions,
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let plot = args.plot.prepare(None)?;
    let experiment = args.rules.experiment(None, args.quiet)?;
    args.format.check(&experiment)?;
    let exact = experiment.exact().context("there is no exact answer")?;
    let report = ExactReport::new(experiment, &exact);
    let printed = output::print(|out| report.write(out, args.format));
    Ok(conclude([printed, plot.write(|| report.svg())], Status::Done))
}
