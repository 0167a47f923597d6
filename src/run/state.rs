//! A run: what it is to play, and what it has played.

use std::ops::{ControlFlow, Range};

use super::{ChunkSet, Experiment, Shard};
use crate::engine::{CHUNK_TURNS, Crew, Fault, Progress, Stream, Tally, Turns};

/// How a run was divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Whole,
    Shard(Shard),
    /// A whole run, put together from some of this many shards.
    MergedFrom(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) experiment: Experiment,
    pub(crate) seed: u64,
    /// `None` for a run that only a time budget ends.
    pub(crate) turns: Option<Turns>,
    pub(crate) split: Split,
    pub(crate) done: ChunkSet,
    /// The counts of the chunks that are done.
    pub(crate) tally: Tally,
}

impl Run {
    pub(crate) fn new(
        experiment: Experiment,
        seed: u64,
        turns: Option<Turns>,
        shard: Option<Shard>,
    ) -> Self {
        let split = shard.map_or(Split::Whole, Split::Shard);
        let (done, tally) = Default::default();
        Self { experiment, seed, turns, split, done, tally }
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        match self.split {
            Split::Shard(shard) => Some(shard),
            Split::Whole | Split::MergedFrom(_) => None,
        }
    }

    pub(super) fn shard_count(&self) -> Option<u32> {
        match self.split {
            Split::Whole => None,
            Split::Shard(shard) => Some(shard.count()),
            Split::MergedFrom(count) => Some(count),
        }
    }

    pub(super) fn stream(&self) -> Stream {
        Stream { seed: self.seed, turns: self.turns.unwrap_or(Turns::MAX) }
    }

    /// The chunks that are this run's to play.
    pub(crate) fn chunks(&self) -> Range<u64> {
        let turns = self.stream().turns;
        self.shard().map_or(turns.chunks(), |shard| shard.chunks(turns))
    }

    /// The turns in [`chunks`](Self::chunks), if there is a target.
    pub(crate) fn target(&self) -> Option<u64> {
        self.turns.map(|turns| turns.within(&self.chunks()))
    }

    /// Whether no turn that was asked for is left to play.
    pub(crate) fn is_complete(&self) -> bool {
        self.target().is_none_or(|target| self.tally.total() == target)
    }

    pub(crate) fn gaps(&self) -> ChunkSet {
        self.done.gaps(self.chunks())
    }

    pub(crate) fn progress<'a>(
        &'a self,
        warnings: &'a [String],
    ) -> Progress<'a> {
        let target = self.stream().turns.within(&self.chunks());
        Progress { tally: &self.tally, target, warnings }
    }

    /// Plays the chunks that the run lacks, until `watch` breaks. `watch` sees
    /// the run as it stands, and any new warnings. After a fault too, the run
    /// has all that `watch` has seen.
    pub(crate) fn play(
        &mut self,
        crew: &mut Crew<'_>,
        mut watch: impl FnMut(&Self, &[String]) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let gaps = self.gaps();
        if gaps.ranges().is_empty() {
            let _ = watch(self, &[]);
        }
        let mut goes_on = true;
        for gap in gaps.ranges() {
            let played = crew.drive(self.stream(), gap.clone(), |progress| {
                let now = self.with(gap.start, progress.tally());
                let flow = watch(&now, progress.warnings());
                goes_on &= flow.is_continue();
                flow
            });
            *self = self.with(gap.start, &played.tally);
            played.into_result()?;
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    /// This run with the counts of an unbroken series of chunks from `first`.
    fn with(&self, first: u64, tally: &Tally) -> Self {
        let mut run = self.clone();
        run.done.insert(first..first + tally.total().div_ceil(CHUNK_TURNS));
        run.tally.absorb(tally);
        run
    }
}
