//! A batch run: what it is to play, and what it has played.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};

use super::{ChunkSet, Shard};
use crate::batch::Batch;
use crate::engine::{CHUNK_TURNS, DEFAULT_SEED, Tally, Turns, keep_going};
use crate::pig::Hold;
use crate::show::{grouped, plural};

/// How a run was divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Split {
    Whole,
    Shard(Shard),
    /// A whole run, put together from some of this many shards.
    MergedFrom(u32),
}

/// What a command says about a run. It may leave anything out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub(crate) seed: Option<u64>,
    pub(crate) hold: Option<Hold>,
    pub(crate) turns: Option<Turns>,
    pub(crate) shard: Option<Shard>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) seed: u64,
    pub(crate) hold: Hold,
    /// `None` for a run that only a time budget ends.
    pub(crate) turns: Option<Turns>,
    pub(crate) split: Split,
    pub(crate) done: ChunkSet,
    /// The counts of the chunks that are done.
    pub(crate) tally: Tally,
}

impl Run {
    pub(crate) fn new(request: Request) -> Self {
        Self {
            seed: request.seed.unwrap_or(DEFAULT_SEED.into()),
            hold: request.hold.unwrap_or_default(),
            turns: request.turns,
            split: request.shard.map_or(Split::Whole, Split::Shard),
            done: ChunkSet::default(),
            tally: Tally::default(),
        }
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

    pub(super) fn length(&self) -> Turns {
        self.turns.unwrap_or(Turns::MAX)
    }

    pub(crate) fn batch(&self) -> Batch {
        Batch::new(self.length().get()).seed(self.seed).hold(self.hold)
    }

    /// The chunks that are this run's to play.
    pub(crate) fn chunks(&self) -> Range<u64> {
        let turns = self.length();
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

    /// Adds the counts of an unbroken series of chunks from `first` on.
    pub(crate) fn record(&mut self, first: u64, tally: &Tally) {
        self.done.insert(first..first + tally.total().div_ceil(CHUNK_TURNS));
        self.tally.absorb(tally);
    }

    /// How `other` differs, unless both are parts of one run.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let target = |run: &Self| {
            run.turns.map_or("no target".into(), |t| plural(t.get(), "turn"))
        };
        if self.seed != other.seed {
            Some(format!("seed {} against seed {}", self.seed, other.seed))
        } else if self.hold != other.hold {
            Some(format!("hold {} against hold {}", self.hold, other.hold))
        } else {
            (self.turns != other.turns)
                .then(|| format!("{} against {}", target(self), target(other)))
        }
    }

    /// Takes up a stored run, which `request` may repeat or lengthen.
    pub(crate) fn resume(&mut self, request: Request) -> Result<()> {
        if let Some(seed) = request.seed {
            ensure!(seed == self.seed, "it has seed {}, not {seed}", self.seed);
        }
        if let Some(hold) = request.hold {
            ensure!(hold == self.hold, "it has hold {}, not {hold}", self.hold);
        }
        match (self.shard(), request.shard) {
            (Some(own), Some(shard)) if own != shard => {
                bail!("it is shard {own}, not {shard}")
            }
            (None, Some(shard)) => {
                bail!("it is a whole run, not shard {shard}")
            }
            _ => {}
        }
        match request.turns {
            Some(turns) if Some(turns) != self.turns => self.extend(turns),
            _ => Ok(()),
        }
    }

    fn extend(&mut self, turns: Turns) -> Result<()> {
        let least = self.turns.map_or(self.tally.total(), Turns::get);
        let (stored, asked) = (plural(least, "turn"), grouped(turns.get()));
        ensure!(
            self.shard().is_none(),
            "it is a shard of {stored}, not of {asked}, and only a whole run \
             can be extended"
        );
        ensure!(
            turns.get() >= least,
            "it is a run of {stored}, and cannot shrink to the fewer {asked}"
        );

        // A short chunk is no prefix of a longer one: its lanes go idle sooner.
        let whole_chunks = self.length().get() / CHUNK_TURNS;
        if self.done.end() > whole_chunks {
            let short = whole_chunks..self.done.end();
            let again = self.batch().run_chunks(short, keep_going)?;
            self.tally = (self.tally.without(&again))
                .context("its counts do not belong to its seed")?;
            self.done.truncate(whole_chunks);
        }
        (self.turns, self.split) = (Some(turns), Split::Whole);
        Ok(())
    }
}
