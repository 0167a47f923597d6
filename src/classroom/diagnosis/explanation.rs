//! Puts the settings that print a table into words, and claims no more than a
//! match proves.

use statrs::function::factorial::ln_factorial;

use super::fit;
use super::setting::Setting;
use crate::classroom::distinct;
use crate::classroom::finding::{Cause, Kind};
use crate::classroom::reading::Output;
use crate::pig::Exact;

/// Among the settings that are tried, one may well print by chance a table that
/// is likelier than this.
const LIKELY: f64 = 1e-4;
/// Fair dice are not taken to have printed a table that is less likely.
const UNLIKELY: f64 = 1e-7;

/// The probability of the output's counts, if each score has this `chance`.
/// `None` if its numbers are not counts at all.
fn likelihood(
    output: &Output,
    chance: impl Fn(u32, u64) -> f64,
) -> Option<f64> {
    let counts = output.numbers.counts(output.input.turns)?;
    let term = |&(score, n): &(u32, u64)| {
        n as f64 * chance(score, n).ln() - ln_factorial(n)
    };
    let terms: f64 =
        counts.iter().filter(|(_, count)| *count > 0).map(term).sum();
    Some(
        (ln_factorial(counts.iter().map(|(_, count)| count).sum()) + terms)
            .exp(),
    )
}

/// Whether other dice could well give the same numbers: the turns or the digits
/// are few, or every turn went the same way.
pub(super) fn says_little_of_its_dice(output: &Output) -> bool {
    let (numbers, turns) = (&output.numbers, output.input.turns);
    let total = numbers.entries.iter().map(|entry| entry.value).sum::<f64>()
        * turns.get() as f64;
    numbers.are_coarse(turns)
        || likelihood(output, |_, count| count as f64 / total)
            .is_some_and(|p| p > LIKELY)
}

/// For an output that says little of its dice: whether a correct program with
/// other dice could well print it.
fn could_be_fair(output: &Output) -> bool {
    if fit::fault(output).is_some() {
        return false;
    } else if output.numbers.are_coarse(output.input.turns) {
        return true;
    }
    let exact = Exact::new(output.input.hold);
    likelihood(output, |score, _| exact.chance(score).of)
        .is_some_and(|p| p > UNLIKELY)
}

/// The causes of the simplest of `settings`, all of which print `outputs`.
/// There are none if that may be chance.
pub(super) fn explain(
    settings: &[Setting],
    right: Setting,
    outputs: &[&Output],
) -> Vec<Cause> {
    let mut all: Vec<_> =
        settings.iter().map(|setting| setting.causes(right)).collect();
    let mut is_in_doubt = false;
    if outputs.iter().all(|output| says_little_of_its_dice(output)) {
        // The match then tells nothing of the library or the seed.
        is_in_doubt =
            !settings.iter().any(|&s| Setting { mistake: None, ..s } == right);
        for causes in &mut all {
            causes.retain(|cause| {
                !matches!(cause.kind, Kind::Libc | Kind::Seed | Kind::Clock)
            });
        }
        if outputs.iter().all(|output| could_be_fair(output)) {
            return Vec::new();
        }
    }
    let adds_to_another = |own: &[Cause]| {
        all.iter().any(|other| other.len() < own.len() && is_part(other, own))
    };
    let simplest: Vec<_> =
        all.iter().filter(|own| !adds_to_another(own)).collect();
    let is_certain = |cause: &Cause| {
        !is_in_doubt && simplest.iter().all(|own| own.contains(cause))
    };
    let causes = distinct(simplest.iter().flat_map(|own| own.iter().cloned()));
    causes
        .into_iter()
        .map(|cause| if is_certain(&cause) { cause } else { cause.possibly() })
        .collect()
}

/// Whether `whole` has each difference of `part`, however it is worded.
fn is_part(part: &[Cause], whole: &[Cause]) -> bool {
    part.iter()
        .all(|a| whole.iter().any(|b| (a.kind, &a.which) == (b.kind, &b.which)))
}
