//! A user's own trial, run by the engine.

use std::ops::ControlFlow;

use rand::Rng;
use rand_pcg::Pcg32;

use crate::engine::{
    Chunk, DEFAULT_SEED, Progress, Stream, Tally, Turns, drive, keep_going,
};
use crate::error::Error;

/// Fair dice for a trial. They roll the same on every machine and release.
#[derive(Debug)]
pub struct Dice {
    rng: Pcg32,
    rolled_without_sides: bool,
}

impl Dice {
    /// Rolls a die: each of 1 to `sides` is exactly as likely.
    ///
    /// With 0 sides, the run ends with [`Error::DieWithoutSides`].
    #[inline]
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.rolled_without_sides |= sides == 0;
        // Lemire's method: scale by a multiplication, and reject the
        // 2³² mod `sides` values that would favour some faces.
        loop {
            let scaled = u64::from(self.rng.next_u32()) * u64::from(sides);
            let fraction = scaled as u32;
            if fraction >= sides || fraction >= sides.wrapping_neg() % sides {
                return (scaled >> 32) as u32 + 1;
            }
        }
    }
}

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
    pub const MAX_OUTCOME: u32 = 4095;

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
        let play = |group: &[Chunk]| play_chunk(&group[0], &trial);
        drive(stream, stream.turns.chunks(), 1, play, watch)
    }
}

fn play_chunk(
    chunk: &Chunk,
    trial: impl Fn(&mut Dice) -> u32,
) -> Result<Tally, Error> {
    let mut dice = Dice { rng: chunk.rng.clone(), rolled_without_sides: false };
    let mut tally = Tally::default();
    for _ in 0..chunk.turns {
        let outcome = trial(&mut dice);
        if dice.rolled_without_sides {
            return Err(Error::DieWithoutSides);
        }
        if outcome > Trials::MAX_OUTCOME {
            return Err(Error::OutcomeOutOfRange(outcome));
        }
        tally.record(outcome, 1);
    }
    Ok(tally)
}
