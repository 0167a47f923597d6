//! The settings near the assignment's, and what each says about a program.

use super::mistakes::{MISTAKES, Mistake, Replay};
use crate::classroom::edition::Edition;
use crate::classroom::finding::{Cause, Kind};
use crate::classroom::{Assignment, distinct};
use crate::crand::Libc;

/// The library that programs on this machine most likely use.
const HOST_LIBC: Libc = if cfg!(windows) {
    Libc::Msvc
} else if cfg!(target_os = "macos") {
    Libc::Macos
} else if cfg!(target_env = "musl") {
    Libc::Musl
} else {
    Libc::Glibc
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    pub(super) libc: Libc,
    pub(super) seed: u32,
    /// The seed is a second of the clock.
    pub(super) is_clock: bool,
    /// An index into [`MISTAKES`].
    pub(super) mistake: Option<usize>,
}

pub fn other_libc(found: Libc, right: Libc) -> Cause {
    Kind::Libc
        .because(format!("it ran on {found}'s rand(), not {right}'s"))
        .of(found)
}

impl Setting {
    pub(super) fn of(assignment: &Assignment) -> Self {
        let Assignment { libc, seed, .. } = *assignment;
        Self { libc, seed, is_clock: false, mistake: None }
    }

    pub(super) fn mistake(self) -> Option<&'static Mistake> {
        self.mistake.map(|index| &MISTAKES[index])
    }

    pub(super) fn replay(self) -> Option<Replay> {
        self.mistake().map(|mistake| mistake.replay)
    }

    /// Each library with each likely seed, and the likely libraries with each
    /// of these `seconds`: alone, and with each mistake.
    pub(super) fn neighbours(
        self,
        seconds: impl Iterator<Item = u32>,
    ) -> Vec<Self> {
        let seeds = distinct([
            self.seed,
            Edition::HoldAt20.seed(),
            Edition::HoldAtN.seed(),
            1,
        ]);
        let fixed = seeds
            .into_iter()
            .flat_map(|seed| Libc::ALL.map(|libc| Self { libc, seed, ..self }));
        let clocked = seconds.flat_map(|seed| {
            let libraries = distinct([self.libc, HOST_LIBC]).into_iter();
            libraries.map(move |libc| Self {
                libc,
                seed,
                is_clock: true,
                ..self
            })
        });
        let with_mistakes = |setting: Self| {
            let mistakes =
                [None].into_iter().chain((0..MISTAKES.len()).map(Some));
            mistakes.map(move |mistake| Self { mistake, ..setting })
        };
        fixed.chain(clocked).flat_map(with_mistakes).collect()
    }

    /// One cause for each way in which this setting differs from `right`.
    pub(super) fn causes(self, right: Self) -> Vec<Cause> {
        let Self { libc, seed, is_clock, mistake } = self;
        let mut causes = Vec::new();
        if libc != right.libc {
            let mut cause = other_libc(libc, right.libc);
            if (Self { libc: right.libc, ..self }) == right {
                cause.message += "; the logic is right, and the grader's \
                                  machine will print the reference table";
            }
            causes.push(cause);
        }
        if is_clock {
            causes.push(Kind::Clock.because(format!(
                "it seeds from the clock, and the seed must be {}; a replay of \
                 the seconds in which it ran shows that the rest {}",
                right.seed,
                if mistake.is_none() {
                    "of its logic is right"
                } else {
                    "has a mistake too"
                }
            )));
        } else if seed != right.seed {
            let hint =
                if seed == 1 { ", as when srand is never called" } else { "" };
            let message = format!(
                "the seed is {seed}{hint}; it should be {}",
                right.seed
            );
            causes.push(Kind::Seed.because(message).of(seed));
        }
        causes.extend(
            self.mistake().map(|mistake| mistake.kind.because(mistake.message)),
        );
        causes
    }
}
