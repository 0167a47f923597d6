//! Exact fractions, and their nearest floats.

use std::fmt;

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{ToPrimitive, Zero};

/// An exact fraction of any size. It displays in lowest terms, as `10/3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(pub(super) Ratio<BigUint>);

impl Fraction {
    /// The nearest `f64`, even where numerator and denominator fit none.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }

    /// See [`quotient`].
    #[doc(hidden)]
    pub fn for_report(&self) -> f64 {
        quotient(self.0.numer(), self.0.denom())
    }
}

/// The nearest `f64`, except that only 0 gives 0. A report must not call a very
/// rare outcome impossible.
pub(super) fn quotient(numerator: &BigUint, denominator: &BigUint) -> f64 {
    let ratio = Ratio::new_raw(numerator.clone(), denominator.clone());
    let least = if numerator.is_zero() { 0.0 } else { 0f64.next_up() };
    Fraction(ratio).to_f64().max(least)
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
