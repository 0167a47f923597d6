//! Intervals and goodness of fit: numbers in, numbers out. The methods are
//! described in docs/statistics.md.

mod fit;
mod interval;

#[cfg(feature = "cli")]
pub(crate) use fit::Cell;
pub use fit::Fit;
pub(crate) use fit::{Chance, chi_square};
#[cfg(feature = "cli")]
pub(crate) use interval::decimals_for;
pub use interval::{Confidence, Estimate};
pub(crate) use interval::{mean, proportion};
