//! `pigsim batch`

mod args;
mod notes;

use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};
pub(in crate::cli) use args::Args;

use super::{conclude, print_summary};
use crate::cli::meter::Meter;
use crate::cli::options::Seed;
use crate::cli::workers::Workers;
use crate::cli::{Status, signals};
use crate::engine::{Crew, DEFAULT_SEED, Turns};
use crate::error::Error;
use crate::pig::Rules;
use crate::report::Summary;
use crate::run::file::{Ending, RunFile};
use crate::run::{Experiment, Run};

const DEFAULT_TURNS: u64 = 1_000_000_000;

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    // Whatever can be refused is, before any work and before any file changes.
    args.check()?;
    let mut workers = args.workers.start(args.kernel, args.quiet)?;
    let plot = args.plot.prepare(args.save.as_deref())?;
    let file = args.save.as_deref().map(RunFile::open).transpose()?;
    let (wanted, rules) = wanted(&args, file.as_ref())?;

    signals::catch()?;
    let crew = workers.crew(rules)?;
    let has_work = |run: &Run| {
        !run.gaps().ranges().is_empty()
            && (run.turns.is_some() || args.budget.is_some())
    };
    let mut run = match &file {
        Some(file) => file.begin(wanted, &crew, has_work)?,
        None => wanted,
    };
    notes::announce(&args, &run, file.as_ref());
    let Ending { played, saved } = match has_work(&run) {
        true => play(&args, &mut run, file.as_ref(), crew, &mut workers),
        false => Ending { played: Ok(()), saved: Ok(()) },
    };

    let mut summary = Summary::new(run.clone(), args.confidence.level);
    if signals::caught().is_some() || played.is_err() {
        summary = summary.interrupted();
    }
    let printed = print_summary(&summary, args.format);
    let saved_to = file.as_ref().filter(|_| saved.is_ok());
    notes::say_how_it_ended(&args, &run, &rules, played.is_err(), saved_to);
    let [played, saved] =
        [played.map_err(Error::from), saved].map(|step| Ok(step?));
    let plotted = plot.write(|| summary.svg());
    Ok(conclude([played, saved, printed, plotted], signals::status()))
}

/// The run that the command asks for, and its rules. What the command leaves
/// out comes from the file, or else is the default.
fn wanted(args: &Args, file: Option<&RunFile>) -> Result<(Run, Rules)> {
    let stored = file.and_then(|file| file.stored.as_ref());
    let base = match file.zip(stored.map(|run| &run.experiment)) {
        Some((_, Experiment::Pig(rules))) => *rules,
        Some((file, trial)) => bail!(
            "cannot resume {}: it holds {trial}, which only its own program \
             can play; `pigsim merge` reports it",
            file.name()
        ),
        None => Rules::default(),
    };
    let rules = args.rules.over(base).checked()?;
    let experiment = Experiment::Pig(rules);
    args.format.check(&experiment)?;

    let mut turns = args.target()?;
    if stored.is_none() && turns.is_none() {
        ensure!(
            args.shard.is_none(),
            "--shard needs the size of the whole run: give TURNS or --precision"
        );
        turns = args.budget.is_none().then_some(Turns::new(DEFAULT_TURNS)?);
    }
    let seed = match (args.seed, stored) {
        (None | Some(Seed::Random), Some(stored)) => stored.seed,
        (Some(seed), _) => seed.resolve()?,
        (None, None) => DEFAULT_SEED.into(),
    };
    let shard = args.shard.or(stored.and_then(Run::shard));
    let wanted = Run::new(experiment, seed, turns, shard);
    file.map_or(Ok(()), |file| file.check(&wanted))?;
    Ok((wanted, rules))
}

/// Plays the chunks that `run` lacks, until a signal or the end of the budget.
fn play(
    args: &Args,
    run: &mut Run,
    file: Option<&RunFile>,
    mut crew: Crew<'_>,
    workers: &mut Workers,
) -> Ending {
    let before = run.tally.total();
    let mut meter = Meter::start(args.quiet).continuing(before, args.budget);
    let watch = |now: &Run, warnings: &[String]| {
        let progress = now.progress(warnings);
        meter.warn(warnings);
        meter.update(progress.done() as f64, progress.target() as f64);
        if meter.is_out_of_time() {
            ControlFlow::Break(())
        } else {
            signals::flow()
        }
    };
    let ending = match file {
        Some(file) => file.play(run, &mut crew, watch),
        None => Ending { played: run.play(&mut crew, watch), saved: Ok(()) },
    };
    workers.dismiss(crew);
    meter.close((run.tally.total() - before) as f64, &workers.credits());
    ending
}
