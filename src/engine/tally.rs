//! Counts per outcome.

use crate::stats::{self, Confidence, Estimate};

/// How often each outcome came up. For Pig, an outcome is a turn's score.
///
/// ```
/// let tally = pigsim::Reference::new(10_000).run()?;
/// assert_eq!(tally.count(0), 6291);
/// assert_eq!(tally.estimate(0).to_string(), "0.6291 (0.6196 to 0.6385)");
/// # Ok::<(), pigsim::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Indexed by outcome. Never ends in 0, so equal tallies compare equal.
    counts: Vec<u64>,
}

impl Tally {
    /// The number of turns or trials counted.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// How often `outcome` came up.
    pub fn count(&self, outcome: u32) -> u64 {
        self.counts.get(outcome as usize).copied().unwrap_or(0)
    }

    /// Each outcome that came up, in rising order, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u64)> + Clone + '_ {
        (0..).zip(self.counts.iter().copied()).filter(|&(_, count)| count > 0)
    }

    /// The probability of `outcome`, with its 95% Wilson interval.
    pub fn estimate(&self, outcome: u32) -> Estimate {
        self.estimate_at(outcome, Confidence::default())
    }

    /// The probability of `outcome`, with its Wilson interval at `level`.
    pub fn estimate_at(&self, outcome: u32, level: Confidence) -> Estimate {
        stats::proportion(self.count(outcome), self.total(), level)
    }

    /// The mean outcome, with its 95% interval.
    ///
    /// There is no interval when every outcome was the same.
    pub fn mean(&self) -> Estimate {
        self.mean_at(Confidence::default())
    }

    /// The mean outcome, with its interval at `level`.
    pub fn mean_at(&self, level: Confidence) -> Estimate {
        stats::mean(self.iter(), level)
    }

    /// Counts `outcome` another `count` times.
    #[inline]
    pub(crate) fn record(&mut self, outcome: u32, count: u64) {
        let index = outcome as usize;
        if let Some(counter) = self.counts.get_mut(index) {
            *counter += count;
        } else if count > 0 {
            self.counts.resize(index, 0);
            self.counts.push(count);
        }
    }

    pub(crate) fn from_counts(
        counts: impl IntoIterator<Item = (u32, u64)>,
    ) -> Self {
        let mut tally = Self::default();
        for (outcome, count) in counts {
            tally.record(outcome, count);
        }
        tally
    }

    /// These counts less those of `part`, if it is a part of them.
    #[cfg(feature = "cli")]
    pub(crate) fn without(&self, part: &Self) -> Option<Self> {
        let fits = part.iter().all(|(outcome, n)| n <= self.count(outcome));
        let rest =
            self.iter().map(|(outcome, n)| (outcome, n - part.count(outcome)));
        fits.then(|| Self::from_counts(rest))
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        if self.counts.len() < other.counts.len() {
            self.counts.resize(other.counts.len(), 0);
        }
        for (mine, theirs) in self.counts.iter_mut().zip(&other.counts) {
            *mine += theirs;
        }
    }
}
