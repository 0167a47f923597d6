//! Reads a program's output, and explains how it differs from the reference.
//!
//! `submission` recovers what the program printed (`saving`, `row`) and finds
//! the faults of its text (`layout`). `diagnosis` then sets its `numbers`
//! against `replay`s of nearby `setting`s, or else tests their `fit`.

mod diagnosis;
mod diff;
mod explanation;
mod finding;
mod fit;
mod layout;
mod numbers;
mod replay;
mod row;
mod saving;
mod setting;
mod submission;
#[cfg(test)]
mod tests;

pub(crate) use diagnosis::diagnose;
pub(crate) use finding::{Cause, Finding, Verdict};
pub(crate) use submission::Submission;

use crate::cli::classroom::edition::Edition;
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
    /// Where `None`, each file's echoed answer counts.
    pub(crate) hold: Option<Hold>,
    pub(crate) turns: Option<Turns>,
    pub(crate) newlines: Option<u8>,
}

/// The answers that a program was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Input {
    hold: Hold,
    turns: Turns,
}

impl Assignment {
    /// The prompts, without the newlines after the last.
    fn prompts(&self, hold: Hold) -> String {
        let first =
            self.edition.hold_prompt().map(|prompt| format!("{prompt}\n"));
        first.unwrap_or_default() + &self.edition.turns_prompt(hold)
    }
}

/// The items in their order, without repeats. For short lists.
pub(crate) fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
