//! Values that several subcommands take.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rand::TryRng;
use rand::rngs::SysRng;

use super::output;
use crate::count;
use crate::crand::Libc;
use crate::stats::Confidence;

/// The seed of a batch stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seed {
    Fixed(u64),
    Random,
}

impl Seed {
    pub(super) fn parse(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("random") {
            return Ok(Self::Random);
        }
        count::in_range(text, "the seed, unless it is `random`,", 0, u64::MAX)
            .map(Self::Fixed)
    }

    /// A random seed is printed at once, so that even a killed run can be
    /// repeated.
    pub(super) fn resolve(self) -> Result<u64> {
        if let Self::Fixed(seed) = self {
            return Ok(seed);
        }
        let seed = SysRng
            .try_next_u64()
            .ok()
            .context("the system gave no random seed")?;
        output::note(format!(
            "Random seed: repeat this run with --seed {seed}"
        ));
        Ok(seed)
    }
}

#[derive(clap::Args)]
pub(super) struct ConfidenceOption {
    /// The level of the intervals
    #[arg(
        long = "confidence",
        value_name = "C",
        default_value = "0.95",
        value_parser = confidence
    )]
    pub(super) level: Confidence,
}

fn confidence(text: &str) -> Result<Confidence> {
    let text = text.trim();
    // Shifting the exponent reads 99.9% exactly as 0.999 is read.
    let level = text
        .strip_suffix('%')
        .map_or(text.into(), |number| format!("{number}e-2"));
    let level = level
        .parse()
        .ok()
        .context("write a level between 0 and 1, such as 0.99")?;
    Ok(Confidence::new(level)?)
}

pub(super) fn duration(text: &str) -> Result<Duration> {
    const HINT: &str = "write a time with its unit, such as 30s, 10m or 1h30m";
    // To humantime a capital M is a month, which few who type it mean.
    let duration =
        humantime::parse_duration(&text.to_lowercase()).ok().context(HINT)?;
    ensure!(!duration.is_zero(), "the time must be above zero; {HINT}");
    Ok(duration)
}

pub(super) fn libc() -> impl TypedValueParser<Value = Libc> {
    PossibleValuesParser::new(Libc::ALL.map(Libc::name)).try_map(|name| {
        Libc::ALL
            .into_iter()
            .find(|libc| libc.name() == name)
            .ok_or("unknown library")
    })
}

pub(super) fn newlines() -> impl TypedValueParser<Value = u8> {
    PossibleValuesParser::new(["1", "2"]).try_map(|count| count.parse())
}
