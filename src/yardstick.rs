//! What the benchmarks measure the turn loop against. Not part of the API.

use std::hint::black_box;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::engine::{
    CHUNK_TURNS, Chunk, Crew, Dice, Fault, Pulse, Stream, Tally, Turns, Worker,
    keep_going,
};
use crate::error::Error;
use crate::pig::{Exact, Hold, Kernel, Rules, play_turn};

/// The loop that a Rust programmer would write first: `Pcg32`,
/// `random_range`, one turn at a time. Returns the count of each score.
pub fn idiomatic(turns: u64, seed: u64) -> [u64; 26] {
    let mut rng = Pcg32::seed_from_u64(seed);
    let mut counts = [0; 26];
    for _ in 0..turns {
        let score = play_turn(Hold::default(), || rng.random_range(1..=6));
        counts[score as usize] += 1;
    }
    counts
}

/// Dice like those of a trial, for a loop outside the engine.
pub fn dice(seed: u64) -> Dice {
    Dice::new(Pcg32::seed_from_u64(seed))
}

/// The mean number of dice in a turn.
pub fn dice_per_turn(hold: Hold) -> f64 {
    Exact::new(hold).dice_per_turn()
}

/// Draws, with the widest vector PCG32, the random bits that `turns` turns at
/// hold 20 take on average, and plays nothing.
pub fn generator_limit(turns: u64) -> Result<Tally, Error> {
    // A step gives 32 lanes a value each, and 6 values in 8 are dice.
    let steps_per_turn = dice_per_turn(Hold::default()) / 24.0;
    drive_without_playing(turns, |chunks| {
        let steps = f64::from(chunks[0].turns) * steps_per_turn;
        black_box(Kernel::fastest().draw(steps as u32, chunks));
    })
}

/// Does all the driver's work for `chunks` chunks, and none of the kernel's.
pub fn driver_alone(chunks: u64) -> Result<Tally, Error> {
    drive_without_playing(chunks * CHUNK_TURNS, |chunks| {
        black_box(chunks);
    })
}

fn drive_without_playing(
    turns: u64,
    instead: impl Fn(&[Chunk]) + Send + Sync,
) -> Result<Tally, Error> {
    let stream = Stream { seed: 0, turns: Turns::new(turns)? };
    let width = Kernel::fastest().worker(Rules::default())?.width();
    let mut crew = Crew::new(Arc::new(StandIn { width, instead }));
    Ok(crew.drive(stream, stream.turns.chunks(), keep_going).into_result()?)
}

/// Takes a kernel's place in the driver.
struct StandIn<F> {
    width: usize,
    instead: F,
}

impl<F: Fn(&[Chunk]) + Send + Sync> Worker for StandIn<F> {
    fn width(&self) -> usize {
        self.width
    }

    fn play(&self, chunks: &[Chunk], _: Pulse<'_>) -> Result<Tally, Fault> {
        (self.instead)(chunks);
        Ok(Tally::of(Hold::default().scores().map(|score| (score, 1))))
    }
}
