//! Judges numbers that no replay gives, by the exact distribution.

use super::Input;
use super::finding::{Cause, Kind, Verdict};
use super::numbers::{Entry, Numbers};
use crate::pig::Exact;
use crate::show::plural;
use crate::stats::{Cell, Chance, REJECT_BELOW, chi_square};

/// Microsoft's `rand()` itself fails the test in longer runs than this, so
/// there an error must also be large to count.
const LONG_RUN: u64 = 10_000_000;
const LARGE_ERROR: f64 = 0.0005;
/// A score is named as off from this many standard deviations.
const OFF: f64 = 3.0;

struct Comparison {
    entry: Entry,
    chance: Chance,
    cell: Cell,
}

impl Comparison {
    /// The distance in standard deviations, infinite for the impossible.
    fn distance(&self) -> f64 {
        let fallback =
            if self.cell.excess == 0.0 { 0.0 } else { f64::INFINITY };
        self.chance.z(self.cell).map_or(fallback, f64::abs)
    }
}

pub(super) fn judge(numbers: &Numbers, input: Input) -> (Verdict, Cause) {
    let turns = input.turns.get();
    let comparisons = compare(numbers, input);
    let entries = || numbers.entries.iter();
    let sum: f64 = entries().map(|entry| entry.value).sum();
    // A program that divides as `float` is off by a little more than rounding.
    let rounding = entries().map(|entry| entry.slack).sum::<f64>()
        + f64::from(f32::EPSILON);
    let fit = chi_square(comparisons.iter().map(|comparison| comparison.cell));
    let matters = |c: &Comparison| {
        turns <= LONG_RUN
            || c.distance().is_infinite()
            || c.cell.excess.abs() / turns as f64 > LARGE_ERROR
    };

    let fault = if !entries().all(|entry| (0.0..=1.0).contains(&entry.value)) {
        "not every number is a probability from 0 to 1".into()
    } else if (sum - 1.0).abs() > rounding {
        format!("the probabilities sum to {sum:.6}, not to 1")
    } else if fit.is_some_and(|fit| fit.p_value < REJECT_BELOW)
        && comparisons.iter().any(matters)
    {
        let turns = plural(turns, "turn");
        format!(
            "it does not fit the exact distribution for {turns} (p < \
             {REJECT_BELOW})"
        )
    } else {
        return (Verdict::Plausible, plausible(numbers, turns, fit.is_some()));
    };
    (
        Verdict::Wrong,
        Kind::Distribution.because(fault + &scores_that_are_off(&comparisons)),
    )
}

/// Gives each number the benefit of its rounding. A missing row counts as 0.
fn compare(numbers: &Numbers, input: Input) -> Vec<Comparison> {
    let (exact, turns) = (Exact::new(input.hold), input.turns.get() as f64);
    let missing =
        input.hold.scores().into_iter().filter(|&score| !numbers.has(score));
    let missing = missing.map(|score| Entry { score, value: 0.0, slack: 0.0 });
    let compare = |entry: Entry| {
        let chance = exact.chance(entry.score);
        let error = entry.value - chance.of;
        let excess =
            (error.abs() - entry.slack).max(0.0).copysign(error) * turns;
        Comparison {
            entry,
            chance,
            cell: Cell { expected: chance.of * turns, excess },
        }
    };
    numbers.entries.iter().copied().chain(missing).map(compare).collect()
}

fn scores_that_are_off(comparisons: &[Comparison]) -> String {
    let furthest =
        comparisons.iter().map(Comparison::distance).fold(1.0, f64::max);
    let off = comparisons.iter().filter(|c| c.distance() >= OFF.min(furthest));
    let describe = |Comparison { entry, chance, .. }: &Comparison| {
        let Entry { score, value, .. } = *entry;
        let value = if value.abs() < 1e9 {
            format!("{value:.6}")
        } else {
            format!("{value:e}")
        };
        format!("; score {score} has {value} for an exact {:.6}", chance.of)
    };
    off.take(8).map(describe).collect()
}

fn plausible(numbers: &Numbers, turns: u64, was_tested: bool) -> Cause {
    let evidence = if was_tested {
        "they fit the exact distribution"
    } else {
        "there are too few turns to test them"
    };
    let is_a_count = |entry: &Entry| {
        let count = entry.value * turns as f64;
        (count - count.round()).abs()
            <= (entry.slack + f64::from(f32::EPSILON)) * turns as f64
    };
    let hint = if numbers.entries.iter().all(is_a_count) {
        String::new()
    } else {
        format!(" (they are not fractions of {})", plural(turns, "turn"))
    };
    Kind::Seed.because(format!(
        "no nearby setting gives these numbers, but {evidence}; likely reasons \
         are a seed from the clock, an extra rand() call, or another turn \
         count{hint}"
    ))
}
