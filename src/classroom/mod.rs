//! The course assignment as students and graders meet it.
//!
//! `reading` recovers what a program printed, and finds the faults of its text.
//! `diagnosis` explains its numbers. `pigsim check` does that with files, and
//! `grading` with programs that it runs.

pub mod diagnosis;
pub mod diff;
pub mod edition;
pub mod finding;
pub mod reading;
#[cfg(all(test, feature = "report"))]
mod tests;

use self::edition::Edition;
use crate::crand::Libc;
use crate::engine::Turns;
use crate::pig::Hold;

/// More would take minutes to replay in every setting.
pub const MAX_TURNS: u64 = 100_000_000;

/// The run that the programs should have made.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub edition: Edition,
    pub libc: Libc,
    pub seed: u32,
    /// Where `None`, each file's typed answer counts.
    pub hold: Option<Hold>,
    pub turns: Option<Turns>,
    pub newlines: Option<u8>,
}

/// The answers that a program was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    pub hold: Hold,
    pub turns: Turns,
}

/// The items in their order, without repeats. For short lists.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
