//! One of N near-equal parts of a run.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::cli::text::count;
use crate::engine::Turns;

/// Shard `index` of `count`, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    const MAX_COUNT: u32 = 10_000;

    pub(super) fn new(index: u32, count: u32) -> Result<Self> {
        ensure!(
            (1..=count).contains(&index) && count <= Self::MAX_COUNT,
            "there is no shard {index}/{count}"
        );
        Ok(Self { index, count })
    }

    pub(super) fn all(count: u32) -> impl Iterator<Item = Self> {
        (1..=count).map(move |index| Self { index, count })
    }

    pub(crate) fn index(self) -> u32 {
        self.index
    }

    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// Empty for some shards if the run has fewer chunks than shards.
    pub(super) fn chunks(self, turns: Turns) -> Range<u64> {
        // Under 2⁴⁰ chunks times 10,000 shards cannot overflow.
        let edge = |index| {
            u64::from(index) * turns.chunks().end / u64::from(self.count)
        };
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (index, total) = text
            .split_once('/')
            .context("write I/N, such as 3/8 for the third of eight shards")?;
        let max = Self::MAX_COUNT.into();
        let total = count::in_range(total, "the number of shards", 1, max)?;
        let index = count::in_range(index, "the shard's number", 1, total)?;
        Self::new(index as u32, total as u32)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_tile_a_run_in_near_equal_parts() {
        for turns in [1, 5 << 20, 35_000_001, Turns::MAX.get()] {
            let turns = Turns::new(turns).unwrap();
            for count in [1, 3, 7, Shard::MAX_COUNT] {
                let fair = turns.chunks().end / u64::from(count);
                let end = Shard::all(count).fold(0, |start, shard| {
                    let chunks = shard.chunks(turns);
                    assert_eq!(chunks.start, start);
                    assert!((fair..=fair + 1).contains(&(chunks.end - start)));
                    chunks.end
                });
                assert_eq!(end, turns.chunks().end);
            }
        }
    }
}
