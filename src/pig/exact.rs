//! The exact distribution of a turn's score. It is the yardstick for the
//! simulations, which never use it.

use std::fmt;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use crate::engine::Tally;
use crate::pig::Hold;
use crate::stats::{self, Chance, Fit};

/// An exact fraction of any size. It displays in lowest terms, as `10/3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(BigRational);

impl Fraction {
    /// The nearest `f64`, even where numerator and denominator fit none.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::NAN)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The true probability of each score, worked out from the rules.
///
/// ```
/// use pigsim::{Exact, Hold};
///
/// let exact = Exact::new(Hold::new(20)?);
/// assert_eq!(exact.probability(0).to_string(), "9440899/15116544");
/// assert_eq!(format!("{:.4}", exact.mean().to_f64()), "8.1418");
/// # Ok::<(), pigsim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Exact {
    hold: Hold,
    /// For each of `hold.scores()`, its probability times `scale`.
    weights: [BigInt; 7],
    scale: BigInt,
}

impl Exact {
    /// Works out the distribution for `hold`.
    pub fn new(hold: Hold) -> Self {
        // No turn has more rolls than this exponent, so each division by 6
        // below is exact and no fraction needs reducing on the way.
        let scale = BigInt::from(6).pow(hold.get().div_ceil(2));
        let goal = hold.get() as usize;
        let mut reaching = vec![BigInt::zero(); goal + 6];
        reaching[0] = scale.clone();
        let mut pig = BigInt::zero();
        for total in 0..goal {
            let each_face = &reaching[total] / 6;
            pig += &each_face;
            for die in 2..=6 {
                reaching[total + die] += &each_face;
            }
        }
        reaching[0] = pig;
        let weights =
            hold.scores().map(|score| reaching[score as usize].clone());
        Self { hold, weights, scale }
    }

    /// The probability that a turn scores `score`.
    pub fn probability(&self, score: u32) -> Fraction {
        let row = self.hold.scores().iter().position(|&row| row == score);
        self.fraction(
            row.map_or_else(BigInt::zero, |i| self.weights[i].clone()),
        )
    }

    /// The mean score of a turn.
    pub fn mean(&self) -> Fraction {
        let rows = self.weights.iter().zip(self.hold.scores());
        self.fraction(rows.map(|(weight, score)| weight * score).sum())
    }

    /// Tests `tally` against this distribution with Pearson's chi-square.
    ///
    /// Scores that are expected fewer than five times are pooled. `None` means
    /// that there are too few turns for a test even so.
    pub fn fit(&self, tally: &Tally) -> Option<Fit> {
        let rows = self.hold.scores();
        let strays = tally.iter().map(|(score, _)| score);
        let strays = strays.filter(|score| !rows.contains(score));
        stats::chi_square(rows.into_iter().chain(strays).map(|score| {
            self.chance(score).compare(tally.count(score), tally.total())
        }))
    }

    /// Each die is a 1 with probability 1/6, and a turn has one 1 or none. So
    /// the mean number of dice is six times the chance of a pig.
    pub(crate) fn dice_per_turn(&self) -> f64 {
        6.0 * self.probability(0).to_f64()
    }

    pub(crate) fn chance(&self, score: u32) -> Chance {
        let of = self.probability(score);
        let against = Fraction(BigRational::one() - &of.0);
        Chance { of: of.to_f64(), against: against.to_f64() }
    }

    fn fraction(&self, weight: BigInt) -> Fraction {
        Fraction(BigRational::new(weight, self.scale.clone()))
    }
}
