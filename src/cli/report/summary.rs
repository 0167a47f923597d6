//! A simulation's counts with their statistics. The field names are the keys
//! of the JSON and CSV, and must not change.

use std::io::{self, Write};

use serde::Serialize;

use super::{Format, data};
use crate::crand::Libc;
use crate::engine::{STREAM_VERSION, Tally, Turns};
use crate::pig::{Exact, GradedTable, Hold};
use crate::run::Run;
use crate::stats::{Confidence, Estimate};

#[derive(Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    pub(super) source: Source,
    pub(super) hold: u32,
    pub(super) seed: String,
    pub(super) turns: u64,
    pub(super) complete: bool,
    #[serde(rename = "confidence", serialize_with = "data::level")]
    pub(super) level: Confidence,
    pub(super) outcomes: [Outcome; 7],
    pub(super) mean: Mean,
    pub(super) fit: FitResult,
    /// The turns that were asked for.
    #[serde(skip)]
    pub(super) target: Option<u64>,
    #[serde(skip)]
    graded: GradedTable,
}

#[derive(Serialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
pub(super) enum Source {
    Reference {
        libc: &'static str,
    },
    Batch {
        stream_version: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        shard: Option<String>,
        /// Given where the number of turns alone does not say which they are.
        #[serde(skip_serializing_if = "Option::is_none")]
        chunks: Option<String>,
    },
}

#[derive(Serialize)]
pub(super) struct Outcome {
    pub(super) score: u32,
    pub(super) count: u64,
    pub(super) estimate: Option<f64>,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
    pub(super) exact: f64,
    pub(super) z: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Mean {
    pub(super) estimate: Option<f64>,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
    pub(super) exact: f64,
}

/// All `None` if there are too few turns for the test.
#[derive(Serialize)]
pub(super) struct FitResult {
    pub(super) chi_square: Option<f64>,
    pub(super) degrees_of_freedom: Option<u32>,
    pub(super) p_value: Option<f64>,
}

/// The value, the low end and the high end, where they are defined.
pub(super) fn parts(estimate: Estimate) -> [Option<f64>; 3] {
    let (low, high) = estimate.interval.unzip();
    [Some(estimate.value).filter(|value| !value.is_nan()), low, high]
}

impl Summary {
    pub(crate) fn of_reference(
        (libc, seed): (Libc, u32),
        hold: Hold,
        turns: Turns,
        tally: &Tally,
        level: Confidence,
    ) -> Self {
        let source = Source::Reference { libc: libc.name() };
        Self::new(source, seed.into(), hold, Some(turns.get()), tally, level)
    }

    pub(crate) fn of_batch(run: &Run, level: Confidence) -> Self {
        let shard = run.shard().map(|shard| shard.to_string());
        let chunks = (shard.is_some() || !run.done.is_prefix())
            .then(|| run.done.to_string());
        let source =
            Source::Batch { stream_version: STREAM_VERSION, shard, chunks };
        Self::new(source, run.seed, run.hold, run.target(), &run.tally, level)
    }

    /// Marks a run without a target as cut short of its time budget.
    pub(crate) fn interrupted(self) -> Self {
        Self { complete: self.complete && self.target.is_some(), ..self }
    }

    fn new(
        source: Source,
        seed: u64,
        hold: Hold,
        target: Option<u64>,
        tally: &Tally,
        level: Confidence,
    ) -> Self {
        let (exact, turns) = (Exact::new(hold), tally.total());
        let outcomes = hold.scores().map(|score| {
            let (count, chance) = (tally.count(score), exact.chance(score));
            let [estimate, low, high] = parts(tally.estimate_at(score, level));
            let z = chance.z(chance.compare(count, turns));
            Outcome { score, count, estimate, low, high, exact: chance.of, z }
        });
        let [estimate, low, high] = parts(tally.mean_at(level));
        let fit = exact.fit(tally);
        Self {
            source,
            hold: hold.get(),
            seed: seed.to_string(),
            turns,
            complete: target.is_none_or(|target| turns == target),
            outcomes,
            mean: Mean { estimate, low, high, exact: exact.mean().to_f64() },
            fit: FitResult {
                chi_square: fit.map(|fit| fit.chi_square),
                degrees_of_freedom: fit.map(|fit| fit.degrees_of_freedom),
                p_value: fit.map(|fit| fit.p_value),
            },
            target,
            level,
            graded: GradedTable::new(hold, tally),
        }
    }

    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: Format,
    ) -> io::Result<()> {
        match format {
            Format::Table => self.write_table(out),
            Format::Graded => write!(out, "{}", self.graded),
            Format::Csv => data::write_csv(out, &self.outcomes),
            Format::Json => data::write_json(out, self),
        }
    }
}
