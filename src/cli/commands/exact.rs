//! `pigsim exact`

use anyhow::Result;

use super::conclude;
use crate::cli::plot_file::PlotOption;
use crate::cli::rules::RulesOptions;
use crate::cli::{Status, output};
use crate::report::{ExactReport, Format};
use crate::run::Experiment;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: Format,
    #[command(flatten)]
    plot: PlotOption,
    #[command(flatten)]
    rules: RulesOptions,
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let rules = args.rules.rules()?;
    args.format.check(&Experiment::Pig(rules))?;
    let plot = args.plot.prepare(None)?;
    let report = ExactReport::new(rules);
    let printed = output::print(|out| report.write(out, args.format));
    Ok(conclude([printed, plot.write(|| report.svg())], Status::Done))
}
