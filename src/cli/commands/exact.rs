//! `pigsim exact`

use anyhow::Result;

use super::conclude;
use crate::cli::plot_file::PlotOption;
use crate::cli::report::{ExactReport, Format};
use crate::cli::text::count;
use crate::cli::{Status, output};
use crate::pig::Hold;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Hold at this total, from 1 to 1000
    #[arg(long, value_name = "N", default_value_t, value_parser = count::hold)]
    hold: Hold,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: Format,
    #[command(flatten)]
    plot: PlotOption,
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let plot = args.plot.prepare([])?;
    let report = ExactReport::new(args.hold);
    let printed = output::print(|out| report.write(out, args.format));
    Ok(conclude([printed, plot.write(|| report.svg())], Status::Done))
}
