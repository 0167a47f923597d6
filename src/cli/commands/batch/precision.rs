//! The two forms of `--precision`.

use std::fmt;

use anyhow::{Context, Result};

use crate::engine::Turns;
use crate::run::Experiment;
use crate::stats::{
    Confidence, scientific, turns_for_precision, turns_for_share,
};

/// How far an interval may reach to either side.
#[derive(Clone, Copy)]
pub(super) enum Precision {
    Absolute(f64),
    /// In percent of each outcome's own probability.
    Percent(f64),
}

impl Precision {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let below = |text: &str, limit: f64| {
            text.trim().parse().ok().filter(|&x| x > 0.0 && x < limit)
        };
        match text.trim().strip_suffix('%') {
            Some(percent) => below(percent, 100.0).map(Self::Percent),
            None => below(text, 1.0).map(Self::Absolute),
        }
        .context(
            "write a half-width between 0 and 1, such as 1e-6, or a share \
             between 0% and 100%, such as 1%",
        )
    }

    pub(super) fn turns(
        self,
        experiment: &Experiment,
        level: Confidence,
    ) -> Result<Turns> {
        let (turns, advice) = match self {
            Self::Absolute(width) => {
                (turns_for_precision(width, level), String::new())
            }
            Self::Percent(percent) => {
                let exact =
                    experiment.exact().context("it has no exact answer")?;
                let all = exact.outcomes().map(|x| (x, exact.chance(x)));
                let rarest = all.min_by(|a, b| a.1.of.total_cmp(&b.1.of));
                let (outcome, chance) = rarest.context("it has no outcome")?;
                let advice = format!(
                    ": the outcome \"{}\" is too rare, with a probability of \
                     {}.\nA half-width such as 1e-6 works for any outcome.",
                    experiment.event(outcome),
                    scientific(chance.of, 1)
                );
                (turns_for_share(percent / 100.0, chance, level), advice)
            }
        };
        Turns::new(turns).ok().with_context(|| {
            format!(
                "--precision {self} needs more than the limit of 10^18 \
                 {}s{advice}",
                experiment.noun()
            )
        })
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absolute(width) => write!(f, "{width:e}"),
            Self::Percent(percent @ ..1e-4) => write!(f, "{percent:e}%"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}
