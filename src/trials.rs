//! A user's own trial, run by the engine.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::engine::{
    Crew, DEFAULT_SEED, Dice, MAX_OUTCOME, Progress, Stream, Tally,
    TrialWorker, Turns, keep_going,
};
use crate::error::Error;

/// Runs your own trial many times, in parallel and reproducibly.
///
/// A trial is a function from [`Dice`] to an outcome from 0 to
/// [`MAX_OUTCOME`](Self::MAX_OUTCOME). If it depends on its dice alone, the
/// counts depend only on the seed and the number of trials. The work is done
/// on the current rayon pool.
///
/// ```
/// use pigsim::Trials;
///
/// let sums = Trials::new(1_000_000).run(|dice| dice.roll(6) + dice.roll(6))?;
/// assert!((sums.estimate(7).value - 1.0 / 6.0).abs() < 0.002);
/// # Ok::<(), pigsim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Trials {
    trials: u64,
    seed: u64,
}

impl Trials {
    /// The highest outcome that a trial may return.
    pub const MAX_OUTCOME: u32 = MAX_OUTCOME;

    /// Plans 1 to 10¹⁸ trials, with seed 1000.
    pub fn new(trials: u64) -> Self {
        Self { trials, seed: DEFAULT_SEED.into() }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs every trial.
    ///
    /// # Errors
    ///
    /// If the number of trials or an outcome is out of range, or a die has no
    /// sides.
    pub fn run(
        &self,
        trial: impl Fn(&mut Dice) -> u32 + Sync,
    ) -> Result<Tally, Error> {
        self.run_with(trial, keep_going)
    }

    /// Like [`run`](Self::run), but tells `watch` of the [`Progress`], and
    /// stops early if it breaks. Each worker first ends its chunk of 2²⁰
    /// trials, so the result equals a whole run of [`Tally::total`] trials.
    pub fn run_with(
        &self,
        trial: impl Fn(&mut Dice) -> u32 + Sync,
        watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let stream =
            Stream { seed: self.seed, turns: Turns::new(self.trials)? };
        let mut crew = Crew::new(Arc::new(TrialWorker(&trial)));
        Ok(crew.drive(stream, stream.turns.chunks(), watch).into_result()?)
    }
}
