//! `pigsim sweep`

use anyhow::{Context, Result, ensure};

use super::conclude;
use crate::cli::meter::Meter;
use crate::cli::options::{ConfidenceOption, Seed};
use crate::cli::plot_file::PlotOption;
use crate::cli::rules::RulesOptions;
use crate::cli::workers::{WorkerOptions, Workers};
use crate::cli::{Status, output, signals};
use crate::count;
use crate::engine::{Stream, Turns};
use crate::error::Error;
use crate::pig::{Hold, Kernel, Rolls, Rules};
use crate::report::{ListFormat, Over, Point, Simulation, SweepReport};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The hold values or numbers of rolls, both ends included
    #[arg(value_name = "FROM..TO")]
    range: String,
    /// Also simulate this many turns at each
    #[arg(value_parser = count::turns)]
    turns: Option<Turns>,
    /// What the range is of
    #[arg(
        long,
        value_name = "WHAT",
        default_value = "hold",
        ignore_case = true
    )]
    over: Over,
    /// A number below 2^64, or `random`
    #[arg(
        long,
        value_name = "N",
        default_value = "1000",
        value_parser = Seed::parse
    )]
    seed: Seed,
    #[command(flatten)]
    confidence: ConfidenceOption,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: ListFormat,
    #[command(flatten)]
    plot: PlotOption,
    /// Show no progress and no speed
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    rules: RulesOptions,
    #[command(flatten)]
    workers: WorkerOptions,
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let all_rules = all_rules(&args)?;
    let start = |_| args.workers.start(Kernel::fastest(), args.quiet);
    let mut workers = args.turns.map(start).transpose()?;
    if workers.is_none() {
        args.workers.find(Kernel::fastest())?;
    }
    let plot = args.plot.prepare(None)?;
    let mut simulation = match args.turns {
        Some(turns) => {
            let (seed, level) = (args.seed.resolve()?, args.confidence.level);
            Some(Simulation { seed, turns, level, tallies: Vec::new() })
        }
        None => None,
    };

    signals::catch()?;
    let points = work_out(&all_rules, args.quiet);
    let played = simulation.as_mut().zip(workers.as_mut()).map_or(
        Ok(()),
        |(simulation, workers)| {
            simulate(&all_rules, simulation, workers, args.quiet)
        },
    );
    let report =
        SweepReport::new(args.over, &points, all_rules.len(), simulation);
    let printed = output::print(|out| report.write(out, args.format));
    signals::say_if_stopped();
    Ok(conclude(
        [played, printed, plot.write(|| report.svg())],
        signals::status(),
    ))
}

/// The rules of each row.
fn all_rules(args: &Args) -> Result<Vec<Rules>> {
    let (from, to) =
        args.range.split_once("..").context("write FROM..TO, such as 1..40")?;
    let (RulesOptions { hold, rolls, .. }, over) =
        (&args.rules, args.over.name());
    let (end, is_fixed): (fn(&str) -> Result<u32>, _) = match args.over {
        Over::Hold => (|text| Ok(count::hold(text)?.get()), hold.is_some()),
        Over::Rolls => (|text| Ok(count::rolls(text)?.get()), rolls.is_some()),
    };
    ensure!(
        !is_fixed,
        "--{over} cannot go with a sweep over {over}; see --over"
    );
    let (from, to) = (end(from)?, end(to.strip_prefix('=').unwrap_or(to))?);
    ensure!(from <= to, "the range runs backwards; write {to}..{from}");

    let base = args.rules.over(Rules::default());
    let rules = |limit| match args.over {
        Over::Hold => base.limits(Some(Hold::new(limit)?), *rolls).checked(),
        Over::Rolls => base.limits(*hold, Some(Rolls::new(limit)?)).checked(),
    };
    Ok((from..=to).map(rules).collect::<Result<_, _>>()?)
}

/// The exact values, until a signal comes.
fn work_out(all_rules: &[Rules], quiet: bool) -> Vec<Point> {
    let mut meter = Meter::start(quiet).counting("row").for_short_waits();
    let mut points = Vec::new();
    for &rules in all_rules {
        points.push(Point::new(rules));
        meter.update(points.len() as f64, all_rules.len() as f64);
        if signals::caught().is_some() {
            break;
        }
    }
    points
}

/// Every row gets the same seed, so that `batch` repeats it.
fn simulate(
    all_rules: &[Rules],
    Simulation { seed, turns, tallies, .. }: &mut Simulation,
    workers: &mut Workers,
    quiet: bool,
) -> Result<()> {
    let stream = Stream { seed: *seed, turns: *turns };
    let mut meter = Meter::start(quiet);
    let (mut done, target) = (0.0, all_rules.len() as f64 * turns.get() as f64);
    let mut fault = None;
    for &rules in all_rules {
        if fault.is_some() || signals::caught().is_some() {
            break;
        }
        let mut crew = workers.crew(rules)?;
        let played = crew.drive(stream, turns.chunks(), |progress| {
            meter.warn(progress.warnings());
            meter.update(done + progress.done() as f64, target);
            signals::flow()
        });
        workers.dismiss(crew);
        done += played.tally.total() as f64;
        tallies.push(played.tally);
        fault = played.fault;
    }
    meter.close(done, &workers.credits());
    fault.map_or(Ok(()), |fault| Err(Error::from(fault).into()))
}
