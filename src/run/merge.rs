//! Sums the parts of one run.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};

use super::{ChunkSet, Run, Shard, Split};
use crate::engine::Tally;

/// Merges named runs, given in any order. The result may have gaps.
pub(crate) fn merge(parts: &[(String, Run)]) -> Result<Run> {
    let (first_name, first) = parts.first().context("nothing to merge")?;
    for (name, run) in parts {
        if let Some(difference) = first.difference(run) {
            bail!(
                "{first_name} and {name} are of different runs: {difference}"
            );
        }
    }
    refuse_overlaps(parts)?;

    let runs = || parts.iter().map(|(_, run)| run);
    let mut tally = Tally::default();
    runs().for_each(|run| tally.absorb(&run.tally));
    let split = match first.shard_count() {
        Some(count) if runs().all(|run| run.shard_count() == Some(count)) => {
            Split::MergedFrom(count)
        }
        _ => Split::Whole,
    };
    let done = runs().flat_map(|run| run.done.ranges()).cloned().collect();
    Ok(Run { split, done, tally, ..*first })
}

fn refuse_overlaps(parts: &[(String, Run)]) -> Result<()> {
    // Two copies of a file share no chunk if they have none.
    let mut seen = HashMap::new();
    for (name, run) in parts {
        let identity = run.shard().ok_or(name);
        match (seen.insert(identity, name), identity) {
            (Some(other), Ok(shard)) => {
                bail!("{other} and {name} overlap: both are shard {shard}")
            }
            (Some(_), Err(_)) => {
                bail!("{name} is given twice, so it overlaps itself")
            }
            (None, _) => {}
        }
    }

    let mut ranges: Vec<_> = parts
        .iter()
        .flat_map(|(name, run)| {
            run.done.ranges().iter().map(move |r| (r, name))
        })
        .collect();
    ranges.sort_by_key(|(range, _)| range.start);
    for [(earlier, one), (later, other)] in ranges.array_windows() {
        if later.start < earlier.end {
            bail!(
                "{one} and {other} overlap: both count chunk {}",
                later.start
            );
        }
    }
    Ok(())
}

impl Run {
    /// Names what a merged run still lacks.
    pub(crate) fn missing(&self) -> String {
        let Split::MergedFrom(count) = self.split else {
            return format!("missing chunks: {}", self.gaps());
        };
        let numbers: ChunkSet = Shard::all(count)
            .filter(|shard| !self.done.covers(&shard.chunks(self.length())))
            .map(|shard| u64::from(shard.index()))
            .map(|number| number..number + 1)
            .collect();
        format!("missing or unfinished shards of {count}: {numbers}")
    }
}
