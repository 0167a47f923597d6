//! `pigsim batch`

mod args;

use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
pub(in crate::cli) use args::Args;

use super::conclude;
use crate::cli::meter::Meter;
use crate::cli::options::Seed;
use crate::cli::report::{Format, Summary};
use crate::cli::{Status, output, pool, signals};
use crate::engine::Turns;
use crate::pig::Kernel;
use crate::run::file::RunFile;
use crate::run::file::saver::Saver;
use crate::run::{Request, Run};
use crate::show::{grouped, plural};

const DEFAULT_TURNS: u64 = 1_000_000_000;

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    // Whatever can be refused is, before any work and before any file changes.
    let request = request(&args)?;
    args.kernel.check()?;
    let plot = args.plot.prepare(&args.save)?;
    let threads = pool::start(args.threads, args.quiet)?;
    let (file, stored) =
        args.save.as_deref().map(RunFile::open).transpose()?.unzip();
    let stored = stored.flatten();
    let mut run = match (&file, stored.clone()) {
        (Some(file), Some(mut run)) => {
            run.resume(request)
                .with_context(|| format!("cannot resume {}", file.name))?;
            run
        }
        _ => new_run(&args, request)?,
    };
    if !args.quiet {
        announce(&args, &run, stored.is_some());
    }

    signals::catch()?;
    let has_work = !run.gaps().ranges().is_empty()
        && (run.turns.is_some() || args.budget.is_some());
    if let Some(file) =
        file.as_ref().filter(|_| has_work || stored.as_ref() != Some(&run))
    {
        file.save(&run)?;
    }
    let mut saved = Ok(());
    if has_work {
        let before = run.tally.total();
        let mut meter =
            Meter::start(args.quiet).continuing(before, args.budget);
        play(&mut run, args.kernel, file.as_ref(), &mut meter)?;
        meter.close((run.tally.total() - before) as f64, args.kernel, threads);
        saved = file.as_ref().map_or(Ok(()), |file| file.save(&run));
    }

    let mut summary = Summary::of_batch(&run, args.confidence.level);
    if signals::caught().is_some() {
        summary = summary.interrupted();
    }
    let printed = output::print(|out| summary.write(out, args.format));
    say_how_it_ended(&args, &run, file.as_ref().filter(|_| saved.is_ok()));
    Ok(conclude(
        [saved, printed, plot.write(|| summary.svg())],
        signals::status(),
    ))
}

fn request(args: &Args) -> Result<Request> {
    if args.shard.is_some() {
        ensure!(
            args.save.is_some(),
            "--shard needs --save FILE, since `merge` reads run files"
        );
        ensure!(
            args.seed != Some(Seed::Random),
            "--shard cannot go with --seed random: all shards need the same \
             seed"
        );
    }
    let seed = args.seed.and_then(Seed::fixed);
    Ok(Request {
        seed,
        hold: args.hold,
        turns: args.target()?,
        shard: args.shard,
    })
}

fn new_run(args: &Args, mut request: Request) -> Result<Run> {
    ensure!(
        request.shard.is_none() || request.turns.is_some(),
        "--shard needs the size of the whole run: give TURNS or --precision"
    );
    if request.turns.is_none() && args.budget.is_none() {
        request.turns = Some(Turns::new(DEFAULT_TURNS)?);
    }
    request.seed = args.seed.map(Seed::resolve).transpose()?;
    Ok(Run::new(request))
}

fn announce(args: &Args, run: &Run, is_resumed: bool) {
    if let Some((precision, turns)) = args.precision.zip(run.turns) {
        output::note(format!(
            "A precision of ±{precision:e} takes {}.",
            plural(turns.get(), "turn")
        ));
    }
    if is_resumed {
        let done = plural(run.tally.total(), "turn");
        output::note(match run.target() {
            Some(_) if run.is_complete() => "The saved run is finished.".into(),
            Some(target) => format!(
                "Resuming seed {} at {done} of {}.",
                run.seed,
                grouped(target)
            ),
            None => format!(
                "The saved run of seed {} has {done} and no target.",
                run.seed
            ),
        });
    }
}

/// Plays the chunks that `run` lacks, until a signal or the end of the budget.
fn play(
    run: &mut Run,
    kernel: Kernel,
    file: Option<&RunFile>,
    meter: &mut Meter,
) -> Result<()> {
    let batch = run.batch().kernel(kernel);
    let target = run.target().unwrap_or(Turns::MAX.get()) as f64;
    let must_stop =
        |meter: &Meter| signals::caught().is_some() || meter.is_out_of_time();
    std::thread::scope(|scope| {
        let mut saver = file.map(|file| Saver::new(scope, file));
        for gap in run.gaps().ranges() {
            let tally = batch.run_chunks(gap.clone(), |progress| {
                meter.update(
                    (run.tally.total() + progress.done()) as f64,
                    target,
                );
                let snapshot = || {
                    let mut snapshot = run.clone();
                    snapshot.record(gap.start, progress.tally());
                    snapshot
                };
                if let Some(error) =
                    saver.as_mut().and_then(|saver| saver.poll(snapshot))
                {
                    meter.aside(|| {
                        output::note(format!(
                            "warning: {error:#}; playing on, and trying again"
                        ));
                    });
                }
                if must_stop(meter) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            run.record(gap.start, &tally);
            if must_stop(meter) {
                break;
            }
        }
        Ok(())
    })
}

/// Tells how to repeat and how to continue a run that no turn count ended.
fn say_how_it_ended(args: &Args, run: &Run, saved_to: Option<&RunFile>) {
    let shows_turns = matches!(args.format, Format::Table | Format::Json);
    let reason = match signals::caught() {
        _ if run.turns.is_some() && run.is_complete() => return,
        Some(signal) => {
            format!("Stopped by {signal}, so the result is partial.")
        }
        None if args.budget.is_none() || (args.quiet && shows_turns) => return,
        None if run.is_complete() => "The time is up.".into(),
        None => "The time is up, so the result is partial.".into(),
    };
    output::note(reason);
    let Run { seed, hold, done, tally, .. } = run;
    if tally.total() > 0 {
        output::note(if done.is_prefix() && run.shard().is_none() {
            format!(
                "The same counts again: pigsim batch {} --seed {seed} \
                 --hold {hold}",
                tally.total()
            )
        } else {
            format!("It covers chunks {done} of seed {seed}.")
        });
    }
    if let Some(file) = saved_to {
        output::note(format!(
            "Saved in {}; the same command goes on from there.",
            file.name
        ));
    }
}
