//! The settings near the assignment's, and what each says about a program.

use super::Assignment;
use super::finding::{Cause, Kind};
use crate::cli::classroom::edition::Edition;
use crate::crand::Libc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mistake {
    ReseedsEachTurn,
    ReseedsEachRoll,
    FloatDivision,
    IntegerDivision,
    ScaledDie,
    HoldsLate,
}

impl Mistake {
    const ALL: [Self; 6] = [
        Self::ReseedsEachTurn,
        Self::ReseedsEachRoll,
        Self::FloatDivision,
        Self::IntegerDivision,
        Self::ScaledDie,
        Self::HoldsLate,
    ];

    /// Whether it changes the distribution, and so shows in any digits.
    pub(super) fn is_gross(self) -> bool {
        !matches!(self, Self::FloatDivision | Self::ScaledDie)
    }

    fn cause(self) -> Cause {
        let (kind, message) = match self {
            Self::ReseedsEachTurn | Self::ReseedsEachRoll => (
                Kind::Reseeding,
                "srand is called inside the loop, so every turn is the same; \
                 call it once",
            ),
            Self::FloatDivision => (
                Kind::Float,
                "the counts are divided as 32-bit float, which changes last \
                 digits; use double",
            ),
            Self::IntegerDivision => (
                Kind::Division,
                "the counts are divided as integers, which gives 0; convert \
                 one to double first",
            ),
            Self::ScaledDie => (
                Kind::DieMapping,
                "the die is 6.0 * rand() / (RAND_MAX + 1.0) plus 1; it should \
                 be rand() % 6 + 1",
            ),
            Self::HoldsLate => (
                Kind::Hold,
                "the turn goes on at exactly the hold value: its test has > \
                 for >=, or <= for <",
            ),
        };
        kind.because(message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    pub(super) libc: Libc,
    pub(super) seed: u32,
    pub(super) mistake: Option<Mistake>,
}

impl Setting {
    pub(super) fn of(assignment: &Assignment) -> Self {
        Self { libc: assignment.libc, seed: assignment.seed, mistake: None }
    }

    /// Each library with each likely seed, alone and with each mistake.
    pub(super) fn neighbours(self) -> Vec<Self> {
        let mut seeds = vec![
            self.seed,
            Edition::HoldAt20.seed(),
            Edition::HoldAtN.seed(),
            1,
        ];
        seeds.sort_unstable();
        seeds.dedup();
        let mut settings = Vec::new();
        for libc in Libc::ALL {
            for &seed in &seeds {
                let mistakes = [None].into_iter().chain(Mistake::ALL.map(Some));
                settings.extend(mistakes.map(|mistake| Self {
                    libc,
                    seed,
                    mistake,
                }));
            }
        }
        settings.retain(|&setting| setting != self);
        settings
    }

    /// One cause for each way in which this setting differs from `right`.
    pub(super) fn causes(self, right: Self) -> Vec<Cause> {
        let Self { libc, seed, mistake } = self;
        let mut causes = Vec::new();
        if libc != right.libc {
            let mut message =
                format!("it ran on {libc}'s rand(), not {}'s", right.libc);
            if seed == right.seed && mistake.is_none() {
                message += "; the logic is right, and the grader's machine \
                            will print the reference table";
            }
            causes.push(Cause {
                which: Some(libc.to_string()),
                ..Kind::Libc.because(message)
            });
        }
        if seed != right.seed {
            let hint =
                if seed == 1 { ", as when srand is never called" } else { "" };
            let message = format!(
                "the seed is {seed}{hint}; it should be {}",
                right.seed
            );
            causes.push(Cause {
                which: Some(seed.to_string()),
                ..Kind::Seed.because(message)
            });
        }
        causes.extend(mistake.map(Mistake::cause));
        causes
    }
}
