//! The course assignment as students and graders meet it.
//!
//! `reading` recovers what a program printed, and finds the faults of its text.
//! `diagnosis` explains its numbers. `pigsim check` does that with files, and
//! `grading` with programs that it runs.

pub(crate) mod diagnosis;
pub(crate) mod diff;
pub(crate) mod edition;
pub(crate) mod finding;
pub(crate) mod reading;
#[cfg(test)]
mod tests;

use self::edition::Edition;
use crate::crand::Libc;
use crate::engine::Turns;
use crate::pig::Hold;

/// More would take minutes to replay in every setting.
pub(crate) const MAX_TURNS: u64 = 100_000_000;

/// The run that the programs should have made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assignment {
    pub(crate) edition: Edition,
    pub(crate) libc: Libc,
    pub(crate) seed: u32,
    /// Where `None`, each file's typed answer counts.
    pub(crate) hold: Option<Hold>,
    pub(crate) turns: Option<Turns>,
    pub(crate) newlines: Option<u8>,
}

/// The answers that a program was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Input {
    pub(crate) hold: Hold,
    pub(crate) turns: Turns,
}

/// The items in their order, without repeats. For short lists.
pub(crate) fn distinct<T: PartialEq>(
    items: impl IntoIterator<Item = T>,
) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
