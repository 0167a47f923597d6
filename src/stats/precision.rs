//! The number of turns that a precision takes. Each is rounded up to three
//! significant digits, and saturates.

use super::{Chance, Confidence};

fn rounded_up(turns: f64) -> u64 {
    let turns = (turns.ceil() as u64).max(1);
    let step = 10u64.pow(turns.ilog10().saturating_sub(2));
    turns.div_ceil(step).saturating_mul(step)
}

/// Keeps every proportion's interval within `half_width`: z²/(4E²).
pub fn turns_for_precision(half_width: f64, level: Confidence) -> u64 {
    rounded_up((level.z() / (2.0 * half_width)).powi(2))
}

/// Keeps the half-width of one proportion's interval within `share` of it.
pub fn turns_for_share(share: f64, chance: Chance, level: Confidence) -> u64 {
    let z = level.z();
    // Even a count that cannot vary has an interval.
    let hits = (z / share).powi(2) * chance.against.max(share);
    // An interval grows with its count, which may be four deviations too high.
    rounded_up((hits + 4.0 * hits.sqrt()) / chance.of)
}
