//! `pigsim reference`

mod dialogue;
mod trace;

use std::io::Write;

use anyhow::{Result, ensure};
use dialogue::Dialogue;

use crate::cli::classroom::edition::Edition;
use crate::cli::meter::Meter;
use crate::cli::report::{Format, Summary, in_words};
use crate::cli::text::count;
use crate::cli::{Status, options, output, signals};
use crate::crand::{CRand, Libc};
use crate::engine::{Tally, Turns};
use crate::pig::{Exact, GradedTable, Hold, Reference};

/// The options that say which run of the assignment is meant.
#[derive(clap::Args)]
pub(super) struct AssignmentOptions {
    /// The argument of srand [default: 1000, or 333 for hold-at-n]
    #[arg(long, value_name = "N", value_parser = count::c_seed)]
    seed: Option<u32>,
    /// Hold at this total, from 1 to 1000 [default: 20]
    #[arg(long, value_name = "N", value_parser = count::hold)]
    pub(super) hold: Option<Hold>,
    /// Whose rand() rolls the dice
    #[arg(
        long,
        value_name = "L",
        default_value = "glibc",
        value_parser = options::libc()
    )]
    pub(super) libc: Libc,
    /// The edition of the assignment
    #[arg(long, value_name = "E", default_value = "hold-at-20")]
    pub(super) edition: Edition,
    /// Fix the number of newlines between the last prompt and the table
    #[arg(long, value_name = "N", value_parser = options::newlines())]
    pub(super) newlines: Option<u8>,
}

impl AssignmentOptions {
    pub(super) fn seed(&self) -> u32 {
        self.seed.unwrap_or(self.edition.seed())
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The number of turns; without it, pigsim asks as the assignment does
    #[arg(value_parser = count::turns)]
    turns: Option<Turns>,
    #[command(flatten)]
    assignment: AssignmentOptions,
    /// Show each turn's rand() values, rolls and score ahead of the table
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    confidence: options::ConfidenceOption,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "graded")]
    format: Format,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let is_data = matches!(args.format, Format::Csv | Format::Json);
    ensure!(
        !(args.trace && is_data),
        "--trace would spoil CSV or JSON; use it with --format graded or table"
    );
    let options = &args.assignment;
    let (hold, turns) = match args.turns {
        Some(turns) => (options.hold.unwrap_or_default(), turns),
        None => Dialogue::new(options, !is_data).ask()?,
    };
    let (libc, seed) = (options.libc, options.seed());
    warn_of_period(libc, hold, turns);

    let report = |out: &mut output::Out, tally: &Tally| match args.format {
        // A grader's many short runs need no statistics.
        Format::Graded => write!(out, "{}", GradedTable::new(hold, tally)),
        format => Summary::of_reference(
            (libc, seed),
            hold,
            turns,
            tally,
            args.confidence.level,
        )
        .write(out, format),
    };
    if args.trace {
        output::print(|out| {
            let tally = trace::play(out, CRand::new(libc, seed), hold, turns)?;
            report(out, &tally)
        })?;
        return Ok(Status::Done);
    }

    signals::catch()?;
    let mut meter = Meter::start(args.quiet);
    let tally =
        Reference::new(turns.get()).libc(libc).seed(seed).hold(hold).run_with(
            |progress| {
                meter.update(progress.done() as f64, progress.target() as f64);
                signals::flow()
            },
        )?;
    drop(meter);
    output::print(|out| report(out, &tally))?;
    if let Some(signal) =
        signals::caught().filter(|_| tally.total() < turns.get())
    {
        output::note(format!(
            "Stopped by {signal}, so the result is partial.\n\
             The same counts again: pigsim reference {} --seed {seed} \
             --hold {hold} --libc {libc}",
            tally.total()
        ));
    }
    Ok(signals::status())
}

fn warn_of_period(libc: Libc, hold: Hold, turns: Turns) {
    // No turn has more rolls than its hold value.
    if u128::from(turns.get()) * u128::from(hold.get()) <= libc.period() {
        return;
    }
    let turns_in_period =
        libc.period() as f64 / Exact::new(hold).dice_per_turn();
    if turns.get() as f64 > turns_in_period {
        output::note(format!(
            "warning: this run outlasts the period of {libc}'s rand(), about \
             {} turns.\n\
             Later turns repeat earlier ones and add no precision; `pigsim \
             batch` has no such limit.",
            in_words(turns_in_period)
        ));
    }
}
