//! The estimates that a tally's counts give.

use super::interval::{mean, proportion};
use super::{Confidence, Estimate};
use crate::engine::Tally;

impl Tally {
    /// The probability of `outcome`, with its 95% Wilson interval.
    pub fn estimate(&self, outcome: u32) -> Estimate {
        self.estimate_at(outcome, Confidence::default())
    }

    /// The probability of `outcome`, with its Wilson interval at `level`.
    pub fn estimate_at(&self, outcome: u32, level: Confidence) -> Estimate {
        proportion(self.count(outcome), self.total(), level)
    }

    /// The mean outcome, with its 95% interval.
    ///
    /// There is no interval when every outcome was the same.
    pub fn mean(&self) -> Estimate {
        self.mean_at(Confidence::default())
    }

    /// The mean outcome, with its interval at `level`.
    pub fn mean_at(&self, level: Confidence) -> Estimate {
        mean(self.iter(), level)
    }
}
