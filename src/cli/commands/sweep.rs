//! `pigsim sweep`

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::conclude;
use crate::batch::Batch;
use crate::cli::meter::Meter;
use crate::cli::options::{self, Seed};
use crate::cli::plot_file::PlotOption;
use crate::cli::report::{ListFormat, Simulation, SweepReport};
use crate::cli::text::count;
use crate::cli::{Status, output, pool, signals};
use crate::engine::Turns;
use crate::pig::{Hold, Kernel};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The hold values, both ends included
    #[arg(value_name = "FROM..TO", value_parser = holds)]
    holds: RangeInclusive<Hold>,
    /// Also simulate this many turns at each hold value
    #[arg(value_parser = count::turns)]
    turns: Option<Turns>,
    /// A number below 2^64, or `random`
    #[arg(
        long,
        value_name = "N",
        default_value = "1000",
        value_parser = Seed::parse
    )]
    seed: Seed,
    /// Worker threads [default: as for `batch`]
    #[arg(long, value_name = "N", value_parser = pool::parse)]
    threads: Option<usize>,
    #[command(flatten)]
    confidence: options::ConfidenceOption,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: ListFormat,
    #[command(flatten)]
    plot: PlotOption,
    /// Show no progress and no speed
    #[arg(long, short)]
    quiet: bool,
}

fn holds(text: &str) -> Result<RangeInclusive<Hold>> {
    let (from, to) =
        text.split_once("..").context("write FROM..TO, such as 1..40")?;
    let (from, to) =
        (count::hold(from)?, count::hold(to.strip_prefix('=').unwrap_or(to))?);
    ensure!(from <= to, "the range runs backwards; write {to}..{from}");
    Ok(from..=to)
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let plot = args.plot.prepare([])?;
    let values = args.holds.start().get()..=args.holds.end().get();
    let holds = values.map(Hold::new).collect::<Result<Vec<_>, _>>()?;
    let simulation =
        args.turns.map(|turns| simulate(&args, &holds, turns)).transpose()?;
    let report = SweepReport::new(&holds, simulation);
    let printed = output::print(|out| report.write(out, args.format));
    if let Some(signal) = signals::caught() {
        output::note(format!("Stopped by {signal}, so the result is partial."));
    }
    Ok(conclude([printed, plot.write(|| report.svg())], signals::status()))
}

/// Every hold value gets the same seed, so `batch --hold` repeats its row.
fn simulate(args: &Args, holds: &[Hold], turns: Turns) -> Result<Simulation> {
    let threads = pool::start(args.threads, args.quiet)?;
    let seed = args.seed.resolve()?;
    signals::catch()?;
    let mut meter = Meter::start(args.quiet);
    let (mut played, target) = (0.0, holds.len() as f64 * turns.get() as f64);
    let mut tallies = Vec::new();
    for &hold in holds.iter().take_while(|_| signals::caught().is_none()) {
        let tally = Batch::new(turns.get()).seed(seed).hold(hold).run_with(
            |progress| {
                meter.update(played + progress.done() as f64, target);
                signals::flow()
            },
        )?;
        played += tally.total() as f64;
        tallies.push(tally);
    }
    meter.close(played, Kernel::fastest(), threads);
    Ok(Simulation { seed, turns, level: args.confidence.level, tallies })
}
