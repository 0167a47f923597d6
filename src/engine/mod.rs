//! Reproducible parallel trials. Knows no game.

mod driver;
mod progress;
mod stream;
mod tally;

pub(crate) use driver::drive;
pub use progress::Progress;
pub(crate) use progress::{Pace, keep_going};
#[cfg(feature = "cli")]
pub(crate) use stream::STREAM_VERSION;
pub(crate) use stream::{CHUNK_TURNS, Chunk, Stream, Turns};
pub use tally::Tally;

/// The assignment's seed, which every kind of run uses unless told otherwise.
pub(crate) const DEFAULT_SEED: u32 = 1000;
