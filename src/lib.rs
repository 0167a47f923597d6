//! Fast, reproducible simulation of turns of the dice game Pig.
//!
//! In a hold-at-20 turn you roll a die until you get a 1, and score nothing,
//! or reach a total of 20 or more, and score that.
//!
//! | To get | Use |
//! |---|---|
//! | the course assignment's table | [`Reference`], [`GradedTable`] |
//! | a tight estimate, from billions of turns a second | [`Batch`] |
//! | the true probabilities, as fractions | [`Exact`] |
//! | the same parallel engine for a trial of your own | [`Trials`] |
//! | the Rock-Paper-Scissors assignment | [`rps`] |
//!
//! Every simulation returns a [`Tally`], which gives counts and intervals.
//!
//! ```
//! use pigsim::{Batch, Exact, Hold};
//!
//! let hold = Hold::new(25)?;
//! let tally = Batch::new(10_000_000).seed(7).hold(hold).run()?;
//! println!("a pig: {}", tally.estimate(0));
//!
//! let truth = Exact::new(hold).probability(0).to_f64();
//! assert!((tally.estimate(0).value - truth).abs() < 0.001);
//! # Ok::<(), pigsim::Error>(())
//! ```
//!
//! For progress and cancellation, see [`Batch::run_with`]. The default `cli`
//! feature only builds the `pigsim` program; turn it off with
//! `default-features = false`.

// What only the program needs.
#[cfg(feature = "cli")]
mod atomic_file;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod store;
#[cfg(feature = "cli")]
mod text;

mod crand;
mod engine;
mod error;
mod pig;
pub mod rps;
mod stats;
#[doc(hidden)]
pub mod yardstick;

pub use crand::{CRand, Libc};
pub use engine::{Dice, Progress, Tally, Trials};
pub use error::Error;
pub use pig::{
    Batch, Exact, Fraction, GradedTable, Hold, Kernel, Reference, play_turn,
};
pub use stats::{Confidence, Estimate, Fit};

#[cfg(test)]
#[path = "../tests/support/seeded.rs"]
mod seeded;
#[cfg(test)]
use seeded::seeded;
