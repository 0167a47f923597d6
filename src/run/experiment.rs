//! What a run counts.

use std::fmt;

use crate::engine::{Tally, Workers};
use crate::error::Error;
use crate::pig::{Exact, Kernel, Rules};
use crate::show::visible;

/// An experiment's identity. With the seed and the length it fixes the counts,
/// so only runs of equal experiments can be joined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Experiment {
    Pig(Rules),
    /// A user's own trial, known only by the name that they gave it.
    Trial(String),
}

impl Experiment {
    pub const MAX_NAME: usize = 100;

    pub fn trial(name: &str) -> Result<Self, Error> {
        match name.chars().count() {
            1..=Self::MAX_NAME => Ok(Self::Trial(name.into())),
            length => Err(Error::NameOutOfRange(length)),
        }
    }

    pub fn rules(&self) -> Option<Rules> {
        match self {
            Self::Pig(rules) => Some(*rules),
            Self::Trial(_) => None,
        }
    }

    /// What plays it on the CPU.
    pub fn workers(&self, kernel: Kernel) -> Result<Workers<'static>, Error> {
        match self {
            Self::Pig(rules) => kernel.worker(*rules).map(Workers::new),
            Self::Trial(_) => Err(Error::RunFile(format!(
                "only its own program can play {self}; `pigsim merge` reports it"
            ))),
        }
    }

    pub fn exact(&self) -> Option<Exact> {
        self.rules().map(Exact::of_checked)
    }

    /// The outcomes that a report of `tally` lists.
    pub fn rows(&self, tally: &Tally) -> Vec<u32> {
        match self {
            Self::Pig(rules) => rules.rows(),
            Self::Trial(_) => {
                tally.iter().map(|(outcome, _)| outcome).collect()
            }
        }
    }

    /// What one repetition is called.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Pig(_) => "turn",
            Self::Trial(_) => "trial",
        }
    }
}

impl fmt::Display for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pig(rules) => match rules.as_plain() {
                Some(hold) => write!(f, "hold {hold}"),
                None => write!(f, "the rules \"{rules}\""),
            },
            Self::Trial(name) => write!(f, "the trial \"{}\"", visible(name)),
        }
    }
}
