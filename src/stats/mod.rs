//! Intervals and goodness of fit: numbers in, numbers out. The methods are
//! described in docs/statistics.md.

mod fit;
mod interval;
mod tally;

pub use fit::Fit;
pub(crate) use fit::{Cell, Chance, REJECT_BELOW, chi_square};
pub use interval::{Confidence, Estimate};
pub(crate) use interval::{decimals_for, turns_for_precision};
