//! `pigsim batch`, in pieces that the page hands to its Workers.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use pigsim::report::{Format, Summary, choose_score, in_words};
use pigsim::run::{CHUNK_TURNS, Experiment, Run, Turns, Workers};
use pigsim::typed::count;
use pigsim::typed::rules::{batch_command, die};
use pigsim::{Confidence, Exact, Kernel, Outcome, Rules, Tally};
use serde_json::json;

use crate::form::{Answer, Form, Refusal};

/// What takes a while to work out for a set of rules.
struct Setup {
    experiment: Experiment,
    workers: Workers<'static>,
    exact: OnceCell<Option<Exact>>,
}

/// A Worker keeps its last setup.
fn setup(form: &Form) -> Answer<Rc<Setup>> {
    thread_local!(static LAST: RefCell<Option<Rc<Setup>>> = RefCell::default());
    let outcome =
        Outcome::ALL.into_iter().find(|o| o.name() == form.text("outcome"));
    let rules = Rules::new(form.optional("die", die)?.unwrap_or_default())
        .limits(
            form.optional("hold", count::hold)?,
            form.optional("rolls", count::rolls)?,
        )
        .outcome(outcome.unwrap_or_default());
    let experiment = Experiment::Pig(rules);
    LAST.with_borrow_mut(|last| {
        if let Some(last) = last.as_ref().filter(|s| s.experiment == experiment)
        {
            return Ok(Rc::clone(last));
        }
        let workers = experiment.workers(Kernel::fastest());
        let workers = workers.map_err(|error| Refusal::new("rolls", error))?;
        let setup = Setup { experiment, workers, exact: OnceCell::new() };
        Ok(Rc::clone(last.insert(Rc::new(setup))))
    })
}

/// The run of `length` turns, with nothing played.
fn run(form: &Form, setup: &Setup) -> Answer<Run> {
    let seed = form.required("seed", |text| {
        count::in_range(text, "the seed", 0, u64::MAX)
    })?;
    let turns = form.0["length"].as_u64().and_then(|n| Turns::new(n).ok());
    Ok(Run::new(setup.experiment.clone(), seed, turns, None))
}

/// Checks the form, and says how to cut the run into pieces.
pub fn prepare(form: &Form) -> Answer {
    let setup = setup(form)?;
    run(form, &setup)?;
    // A script counts exactly up to 2^53.
    let target = form.optional("turns", |text| {
        count::in_range(text, "the number of turns", 1, 10u64.pow(15))
    })?;
    Ok(json!({
        "target": target.unwrap_or(10u64.pow(15)),
        "chunk": CHUNK_TURNS,
        "width": setup.workers.width(),
        "kernel": Kernel::fastest().to_string(),
    }))
}

/// The counts of the chunks from `first` up to `end`.
pub fn play(form: &Form) -> Answer {
    let setup = setup(form)?;
    let [first, end] =
        ["first", "end"].map(|key| form.0[key].as_u64().unwrap_or(0));
    let tally =
        setup.workers.play_here(run(form, &setup)?.stream(), first..end);
    Ok(json!(tally.unwrap_or_default().iter().collect::<Vec<_>>()))
}

/// The report of the `counts` so far, which came at this `rate` a second.
pub fn report(form: &Form) -> Answer {
    let setup = setup(form)?;
    let failure = |error: anyhow::Error| Refusal::new("", error);
    let counts: Vec<(u32, u64)> =
        serde_json::from_value(form.0["counts"].clone()).unwrap_or_default();
    let tally = Tally::from_counts(counts).map_err(|e| failure(e.into()))?;
    let run = run(form, &setup)?.with(0, &tally);
    let exact = setup.exact.get_or_init(|| setup.experiment.exact()).as_ref();
    let exact =
        exact.ok_or_else(|| Refusal::new("", "there is no exact answer"))?;
    let followed = choose_score(None, exact).map_err(failure)?;
    let chance = exact.chance(followed);

    let command = batch_command(&run);
    let summary = Summary::beside(Some(exact), run, Confidence::default());
    let mut csv = Vec::new();
    summary.write(&mut csv, Format::Csv).map_err(|e| failure(e.into()))?;
    let bars = summary.rows.iter().map(|row| {
        let (low, high) = row.estimate.interval.unwrap_or_default();
        json!({
            "outcome": row.outcome,
            "estimate": row.estimate.value,
            "low": low,
            "high": high,
            "exact": row.exact,
        })
    });
    let columns = summary.columns().into_iter().map(|column| column.cells);
    Ok(json!({
        "title": summary.title(),
        "bars": Vec::from_iter(bars),
        "columns": Vec::from_iter(columns),
        "conclusions": summary.conclusions(),
        "followed": followed,
        "point": {
            "turns": tally.total(),
            "error": (tally.estimate(followed).value - chance.of).abs(),
            "typical": chance.typical_error(tally.total()),
        },
        "rate": in_words(form.0["rate"].as_f64().unwrap_or(0.0)),
        "command": command,
        "csv": String::from_utf8_lossy(&csv),
    }))
}
