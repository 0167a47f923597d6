//! Grades programs by running them. A `process` is one run, of either the `pig`
//! or the `rps` assignment.

mod family;
mod pig;
mod probe;
mod process;
mod report;
mod rps;
mod wrong_turn;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) use self::family::OrphanCollector;
pub(crate) use self::process::Runner;
pub(crate) use self::report::{GradeFormat, GradeReport, Marked};
pub(crate) use self::rps::MAX_SHAPES;
pub(crate) use self::wrong_turn::WrongTurn;
use crate::classroom::Assignment;
use crate::classroom::finding::{Cause, Finding, Verdict};
use crate::engine::Turns;

/// Why a program has no grade.
#[derive(Clone, Debug)]
pub(crate) enum Interruption {
    Signal,
    /// That is no student's fault. The text says what went wrong.
    Interpreter(String),
}

pub(crate) struct Grade {
    pub(crate) finding: Finding,
    /// What each of the finding's runs was given.
    pub(crate) inputs: Vec<RunInput>,
    pub(crate) wrong_turn: Option<WrongTurn>,
}

#[derive(Clone)]
pub(crate) struct RunInput {
    /// The turns, or the shapes.
    pub(crate) count: u64,
    /// Such as `100 turns`.
    pub(crate) name: String,
    pub(crate) text: String,
}

pub(crate) struct Grader<'a> {
    pub(crate) runner: Runner,
    pub(crate) assignment: Assignment,
    /// The counts to ask for; the assignment's own if there are none.
    pub(crate) counts: Vec<Turns>,
    pub(crate) programs: &'a [PathBuf],
    /// Hears of how many programs are done, in fractions too.
    pub(crate) progress: &'a (dyn Fn(f64) + Sync),
}

impl Grader<'_> {
    /// Does `work` for each item, in parallel. For the progress, that is the
    /// `stage`-th of so many `stages` that a program goes through.
    fn for_each<T: Send, U: Send>(
        &self,
        (stage, stages): (usize, usize),
        items: Vec<T>,
        work: impl Fn(T) -> U + Sync,
    ) -> Vec<U> {
        use rayon::prelude::*;

        let done = AtomicUsize::new(stage * self.programs.len());
        let counted = |item| {
            let result = work(item);
            (self.progress)(
                (done.fetch_add(1, Relaxed) + 1) as f64 / stages as f64,
            );
            result
        };
        items.into_par_iter().with_max_len(1).map(counted).collect()
    }
}

impl Finding {
    /// Fails each run that had trouble, whatever it printed, and puts those
    /// causes first.
    fn add_troubles(
        &mut self,
        inputs: &[RunInput],
        troubles: &[Option<Cause>],
    ) {
        let mut causes: Vec<Cause> = Vec::new();
        for ((run, input), trouble) in
            self.runs.iter_mut().zip(inputs).zip(troubles)
        {
            let Some(trouble) = trouble else { continue };
            run.verdict = run.verdict.max(Verdict::Wrong);
            if causes.iter().all(|known| known.kind != trouble.kind) {
                let is_general = troubles
                    .iter()
                    .all(|other| other.as_ref() == Some(trouble));
                let when = if is_general {
                    String::new()
                } else {
                    format!("for {}, ", input.name)
                };
                causes.push(trouble.kind.because(when + &trouble.message));
            }
        }
        self.causes.splice(..0, causes);
    }
}
