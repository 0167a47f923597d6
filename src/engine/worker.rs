//! The seam between the driver and whatever plays chunks.

use std::time::Duration;

use super::{Chunk, Tally};

/// Plays chunks: a kernel or a user's trial on the CPU's threads, a device on
/// threads of its own, or a test's mock.
pub(crate) trait Worker: Send + Sync {
    /// How many chunks it would like to play next. At least 1.
    fn width(&self) -> usize;

    /// Plays 1 to [`width`](Self::width) chunks to their end.
    fn play(&self, chunks: &[Chunk], pulse: Pulse<'_>) -> Result<Tally, Fault>;

    /// For a device: the time after which others take over its chunks.
    fn patience(&self) -> Duration {
        Duration::from_secs(2)
    }
}

/// Work that can last calls this every few milliseconds. That keeps progress
/// and saves going, and fails once the run no longer waits for the work.
pub(crate) type Pulse<'a> = &'a mut dyn FnMut() -> Result<(), Fault>;

/// Why chunks were not played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    OutcomeOutOfRange(u32),
    DieWithoutSides,
    /// A device failed or gave wrong counts, for this reason.
    Device(String),
    /// With the warning about the last device to be dropped.
    NoWorkerLeft(String),
    /// The run has stopped, and does not wait for this work.
    GivenUp,
}
