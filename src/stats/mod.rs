//! Intervals and goodness of fit: numbers in, numbers out. The methods are
//! described in docs/statistics.md.

mod fit;
mod interval;

pub use fit::Fit;
#[cfg(feature = "cli")]
pub(crate) use fit::{Cell, REJECT_BELOW};
pub(crate) use fit::{Chance, chi_square};
pub use interval::{Confidence, Estimate};
#[cfg(feature = "cli")]
pub(crate) use interval::{decimals_for, turns_for_precision};
pub(crate) use interval::{mean, proportion};
