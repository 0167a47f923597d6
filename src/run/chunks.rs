//! Sets of chunk numbers.

use std::fmt;
use std::ops::Range;

use crate::show::range_list;

/// Rising ranges that neither touch nor are empty. Displays as `0-9,20`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChunkSet(Vec<Range<u64>>);

impl ChunkSet {
    pub(crate) fn ranges(&self) -> &[Range<u64>] {
        &self.0
    }

    /// One past the highest chunk.
    pub(crate) fn end(&self) -> u64 {
        self.0.last().map_or(0, |range| range.end)
    }

    /// Whether these are the first chunks of a run, with none left out.
    pub(crate) fn is_prefix(&self) -> bool {
        self.covers(&(0..self.end()))
    }

    pub(crate) fn covers(&self, chunks: &Range<u64>) -> bool {
        let first = self.0.partition_point(|range| range.end < chunks.end);
        chunks.is_empty()
            || self
                .0
                .get(first)
                .is_some_and(|range| range.start <= chunks.start)
    }

    pub(crate) fn includes(&self, other: &Self) -> bool {
        other.0.iter().all(|chunks| self.covers(chunks))
    }

    pub(crate) fn insert(&mut self, chunks: Range<u64>) {
        *self = self.0.drain(..).chain([chunks]).collect();
    }

    /// Drops the chunks from `end` on.
    pub(crate) fn truncate(&mut self, end: u64) {
        *self = self.0.drain(..).map(|r| r.start..r.end.min(end)).collect();
    }

    /// The chunks of `whole`, which covers this set, that are not in it.
    pub(crate) fn gaps(&self, whole: Range<u64>) -> Self {
        let starts =
            [whole.start].into_iter().chain(self.0.iter().map(|r| r.end));
        let ends = self.0.iter().map(|range| range.start).chain([whole.end]);
        starts.zip(ends).map(|(start, end)| start..end).collect()
    }
}

impl FromIterator<Range<u64>> for ChunkSet {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Self {
        let mut ranges: Vec<_> =
            ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touch = later.start <= earlier.end;
            if touch {
                earlier.end = earlier.end.max(later.end);
            }
            touch
        });
        Self(ranges)
    }
}

impl fmt::Display for ChunkSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&range_list(self.0.iter().map(|r| r.start..=r.end - 1)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn it_behaves_as_a_set_of_numbers(
            ends in prop::collection::vec((0..30u64, 0..30u64), 0..6),
            (from, to) in (0..30u64, 0..30u64),
        ) {
            let has =
                |chunk| ends.iter().any(|&(a, b)| (a..b).contains(&chunk));
            let set: ChunkSet = ends.iter().map(|&(a, b)| a..b).collect();
            prop_assert_eq!(set.covers(&(from..to)), (from..to).all(has));
            let gaps = set.gaps(0..30).0.into_iter().flatten();
            prop_assert!(gaps.eq((0..30).filter(|&chunk| !has(chunk))));
        }
    }
}
