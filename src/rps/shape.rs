//! The three shapes, and the system's sequence of them.

use std::fmt;

use crate::crand::{CRand, Libc};

/// A shape. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Beats scissors.
    Rock = 1,
    /// Beats rock.
    Paper = 2,
    /// Beats paper.
    Scissors = 3,
}

/// The result of a hand, for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player's shape beats the system's.
    Win,
    /// The system's shape beats the player's.
    Loss,
    /// The shapes are the same.
    Tie,
}

impl Shape {
    /// The shapes in the order of their values.
    pub const ALL: [Self; 3] = [Self::Rock, Self::Paper, Self::Scissors];

    /// 1 for rock, 2 for paper, 3 for scissors.
    pub fn value(self) -> u32 {
        self as u32
    }

    /// How this shape fares against `other`.
    pub fn against(self, other: Self) -> Outcome {
        match (self, other) {
            (Self::Rock, Self::Scissors)
            | (Self::Paper, Self::Rock)
            | (Self::Scissors, Self::Paper) => Outcome::Win,
            _ if self == other => Outcome::Tie,
            _ => Outcome::Loss,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rock => "Rock",
            Self::Paper => "Paper",
            Self::Scissors => "Scissors",
        })
    }
}

/// The system's endless sequence of shapes: `rand() % 3 + 1` after one
/// `srand(seed)`.
///
/// ```
/// use pigsim::Libc;
/// use pigsim::rps::{Sequence, Shape};
///
/// let shapes = Sequence::new(Libc::Msvc, 6).take(6);
/// assert!(shapes.map(Shape::value).eq([2, 2, 3, 2, 2, 1]));
/// ```
#[derive(Clone, Debug)]
pub struct Sequence(CRand);

impl Sequence {
    /// Seeds the sequence. The course uses [`Libc::Msvc`].
    pub fn new(libc: Libc, seed: u32) -> Self {
        Self(CRand::new(libc, seed))
    }

    /// The next shape.
    pub fn draw(&mut self) -> Shape {
        Shape::ALL[(self.0.rand() % 3) as usize]
    }
}

impl Iterator for Sequence {
    type Item = Shape;

    fn next(&mut self) -> Option<Shape> {
        Some(self.draw())
    }
}
