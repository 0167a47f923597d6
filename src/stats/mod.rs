//! Intervals and goodness of fit: numbers in, numbers out. The methods are
//! described in docs/statistics.md.

mod fit;
mod interval;
mod tally;

pub use fit::{Cell, Chance, Fit, REJECT_BELOW, chi_square};
pub use interval::{Confidence, Estimate, decimals_for, turns_for_precision};
