//! The options of `pigsim batch`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::options::{self, Seed};
use crate::cli::plot_file::PlotOption;
use crate::cli::pool;
use crate::cli::report::Format;
use crate::cli::text::count;
use crate::engine::Turns;
use crate::pig::{Hold, Kernel};
use crate::run::Shard;
use crate::stats::turns_for_precision;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The number of turns, from 1 to 10^18 [default: 10^9]
    #[arg(value_parser = count::turns)]
    turns: Option<Turns>,
    /// Play enough turns that every probability's interval is within ±E
    #[arg(
        long,
        value_name = "E",
        conflicts_with = "turns",
        value_parser = precision
    )]
    pub(super) precision: Option<f64>,
    /// Stop after this long, such as 30s, 10m or 2h
    #[arg(long = "for", value_name = "DURATION", value_parser = duration)]
    pub(super) budget: Option<Duration>,
    /// A number below 2^64, or `random` [default: 1000]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    pub(super) seed: Option<Seed>,
    /// Hold at this total, from 1 to 1000 [default: 20]
    #[arg(long, value_name = "N", value_parser = count::hold)]
    pub(super) hold: Option<Hold>,
    /// Worker threads [default: RAYON_NUM_THREADS, else SLURM_CPUS_PER_TASK,
    /// else all cores]
    #[arg(long, value_name = "N", value_parser = pool::parse)]
    pub(super) threads: Option<usize>,
    /// The turn loop; all give the same counts
    #[arg(
        long,
        value_name = "K",
        default_value = "auto",
        value_parser = kernel()
    )]
    pub(super) kernel: Kernel,
    #[command(flatten)]
    pub(super) confidence: options::ConfidenceOption,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) plot: PlotOption,
    /// Keep the run in this file, and resume it if the file exists
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// Play only part I of N, to be joined by `merge`; needs --save
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Show no progress and no speed
    #[arg(long, short)]
    pub(super) quiet: bool,
}

impl Args {
    /// The turn count, if the command gives one.
    pub(super) fn target(&self) -> Result<Option<Turns>> {
        let Some(precision) = self.precision else { return Ok(self.turns) };
        let turns =
            Turns::new(turns_for_precision(precision, self.confidence.level))
                .ok();
        turns.map(Some).with_context(|| {
            format!(
                "--precision {precision:e} needs more than the limit of \
                 10^18 turns"
            )
        })
    }
}

fn precision(text: &str) -> Result<f64> {
    let width =
        text.trim().parse().ok().filter(|&width| width > 0.0 && width < 1.0);
    width.context("write a half-width between 0 and 1, such as 1e-6")
}

fn duration(text: &str) -> Result<Duration> {
    const HINT: &str = "write a time with its unit, such as 30s, 10m or 1h30m";
    // To humantime a capital M is a month, which few who type it mean.
    let duration =
        humantime::parse_duration(&text.to_lowercase()).ok().context(HINT)?;
    ensure!(!duration.is_zero(), "the time must be above zero; {HINT}");
    Ok(duration)
}

fn kernel() -> impl TypedValueParser<Value = Kernel> {
    let names = ["auto"].into_iter().chain(Kernel::ALL.map(Kernel::name));
    PossibleValuesParser::new(names).map(|name| {
        let named =
            Kernel::ALL.into_iter().find(|kernel| kernel.name() == name);
        named.unwrap_or_else(Kernel::fastest)
    })
}
