//! Reproducible parallel trials. Knows no game.
//!
//! A run is a `stream` of chunks. The `driver` hands them to the `worker`s of
//! a `crew` by way of a shared `board`, and sums their counts in a `ledger`.

mod board;
mod crew;
mod dice;
mod driver;
mod ledger;
mod progress;
mod stream;
mod tally;
#[cfg(test)]
mod tests;
mod threads;
mod watcher;
mod worker;

pub(crate) use crew::{Crew, Roster};
pub use dice::Dice;
pub(crate) use dice::TrialWorker;
pub use progress::Progress;
pub(crate) use progress::{Pace, keep_going};
pub(crate) use stream::{
    CHUNK_TURNS, Chunk, STREAM_VERSION, Stream, Turns, TurnsOutOfRange,
};
pub(crate) use tally::MAX_OUTCOME;
pub use tally::{Tally, TallyError};
pub(crate) use worker::{Fault, Pulse, Worker};

/// The assignment's seed, which every kind of run uses unless told otherwise.
pub(crate) const DEFAULT_SEED: u32 = 1000;
