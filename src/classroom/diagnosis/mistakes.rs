//! The mistakes that are known: for each, how to replay it and what to say.

use crate::classroom::finding::Kind;
use crate::crand::{CRand, Libc};
use crate::pig::{Hold, die};

pub(super) struct Mistake {
    pub(super) kind: Kind,
    pub(super) replay: Replay,
    pub(super) message: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Replay {
    /// Plays a turn in its own way, and returns the score.
    Turn(fn(&mut Player) -> u32),
    /// The same, but every turn goes as the first does.
    SameTurn(fn(&mut Player) -> u32),
    /// From the count that was asked for: the turns played, and the divisor.
    Count(fn(u64) -> (u64, u64)),
    /// From a score's count and the divisor: the number that is printed.
    Divide(fn(u64, u64) -> f64),
    /// Prints the exact probabilities.
    Exact,
}

use Replay::{Count, Divide, Exact, SameTurn, Turn};

const fn mistake(kind: Kind, message: &'static str, replay: Replay) -> Mistake {
    Mistake { kind, replay, message }
}

const RESEEDS: &str = "the generator is seeded again and again, so every turn \
    is the same; seed it once, before the loop (in C++, with srand)";
const NO_RESET: &str =
    "the total is not set back to 0 at the start of each turn";
const ROLLS_ON: &str =
    "the turn goes on after a 1; a 1 must end it, with score 0";
const NO_PLUS_ONE: &str =
    "the die shows 0 to 5; it must show 1 to 6, as rand() % 6 + 1 does";
const ONE_MORE: &str =
    "it plays one turn too many; look for <= in place of < in the loop";
const ONE_FEWER: &str =
    "it plays one turn too few; check where the loop starts and ends";
const IGNORES_INPUT: &str = "it ignores its input, or was given another: these \
    are the numbers of a different count of turns than was asked for";

#[rustfmt::skip]
pub(super) static MISTAKES: &[Mistake] = &[
    mistake(Kind::Reseeding, RESEEDS, SameTurn(|p| p.turn(Player::roll))),
    mistake(Kind::Reseeding, RESEEDS, SameTurn(|p| {
        let first = p.roll();
        p.turn(|_| first)
    })),
    mistake(Kind::Reset, NO_RESET, Turn(|p| p.go_on(Player::roll))),
    mistake(Kind::Reset, NO_RESET, Turn(|p| {
        let first = p.roll();
        p.total = first.map_or(0, |gain| p.total + gain);
        first.map_or(0, |_| p.go_on(Player::roll))
    })),
    mistake(
        Kind::Float,
        "the last digits are those of a 32-bit division; divide with 64 bits \
         (in C++, use double and not float)",
        Divide(|count, turns| (count as f32 / turns as f32).into()),
    ),
    mistake(
        Kind::Division,
        "the counts are divided as whole numbers, which gives 0; the division \
         must keep the fraction (in C++, convert one number to double first)",
        Divide(|count, turns| (count / turns) as f64),
    ),
    mistake(
        Kind::DieMapping,
        "the die is 6.0 * rand() / (RAND_MAX + 1.0) plus 1; it must be \
         rand() % 6 + 1",
        Turn(|p| p.turn(|p| {
            let range = u64::from(p.libc.rand_max()) + 1;
            gain((6 * u64::from(p.rand()) / range) as u32 + 1)
        })),
    ),
    mistake(Kind::DieMapping, NO_PLUS_ONE,
        Turn(|p| p.turn(|p| gain(p.rand() % 6)))),
    mistake(Kind::DieMapping, NO_PLUS_ONE,
        Turn(|p| p.turn(|p| Some(p.rand() % 6).filter(|&face| face > 0)))),
    mistake(
        Kind::Hold,
        "the turn goes on at exactly the hold value, where it must stop; its \
         test has > for >=, or <= for <",
        Turn(|p| {
            let score = p.turn(Player::roll);
            if score == p.hold { p.roll().map_or(0, |gain| score + gain) }
            else { score }
        }),
    ),
    mistake(Kind::Pig, ROLLS_ON, Turn(|p| p.turn(|p| Some(p.die())))),
    mistake(Kind::Pig, ROLLS_ON, Turn(|p| p.turn(|p| p.roll().or(Some(0))))),
    mistake(Kind::Pig, ROLLS_ON, Turn(|p| {
        // At a high hold value, it would never end.
        (0..100).map(|_| p.turn(Player::roll)).find(|&s| s > 0).unwrap_or(1)
    })),
    mistake(
        Kind::Pig,
        "a 1 ends the turn but keeps the total; the score must then be 0",
        Turn(|p| {
            let mut kept = 0;
            p.turn(|p| p.roll().inspect(|gain| kept += gain));
            kept
        }),
    ),
    mistake(
        Kind::ExtraRand,
        "it calls rand() once to test for a 1 and again to add; roll once, and \
         keep that roll in a variable",
        Turn(|p| p.turn(|p| p.roll().map(|_| p.die()))),
    ),
    mistake(
        Kind::ExtraRand,
        "it rolls once more after a turn has held, and wastes that call of \
         rand(); roll only when the roll is needed",
        Turn(|p| {
            let score = p.turn(Player::roll);
            (score > 0).then(|| p.rand());
            score
        }),
    ),
    mistake(
        Kind::ExtraRand,
        "it wastes a call of rand() at the start of each turn; roll only when \
         the roll is needed",
        Turn(|p| {
            p.rand();
            p.turn(Player::roll)
        }),
    ),
    mistake(
        Kind::OneRoll,
        "it rolls once a turn, and adds that face again and again; the roll \
         belongs inside the turn's loop",
        Turn(|p| {
            let only = p.roll();
            p.turn(|_| only)
        }),
    ),
    mistake(Kind::Turns, ONE_MORE, Count(|n| (n + 1, n))),
    mistake(Kind::Turns, ONE_MORE, Count(|n| (n + 1, n + 1))),
    mistake(Kind::Turns, ONE_FEWER, Count(|n| (n - 1, n))),
    mistake(
        Kind::Turns,
        "it plays no turn, or counts none; check the loop's condition",
        Count(|n| (0, n)),
    ),
    mistake(Kind::Turns, IGNORES_INPUT, Count(|_| (100, 100))),
    mistake(Kind::Turns, IGNORES_INPUT, Count(|_| (1000, 1000))),
    mistake(Kind::Turns, IGNORES_INPUT, Count(|_| (10_000, 10_000))),
    mistake(Kind::Turns, IGNORES_INPUT, Count(|n| (10_000, n))),
    mistake(
        Kind::NoDice,
        "it prints the exact probabilities; it must estimate them, by playing \
         the turns",
        Exact,
    ),
];

/// What a face adds, or `None` for a pig.
fn gain(face: u32) -> Option<u32> {
    (face != 1).then_some(face)
}

/// The variables of a student's program.
pub(super) struct Player {
    rand: CRand,
    libc: Libc,
    hold: u32,
    total: u32,
}

impl Player {
    pub(super) fn new(libc: Libc, seed: u32, hold: Hold) -> Self {
        Self { rand: CRand::new(libc, seed), libc, hold: hold.get(), total: 0 }
    }

    fn rand(&mut self) -> u32 {
        self.rand.rand()
    }

    fn die(&mut self) -> u32 {
        die(self.rand())
    }

    fn roll(&mut self) -> Option<u32> {
        gain(self.die())
    }

    fn turn(&mut self, roll: impl FnMut(&mut Self) -> Option<u32>) -> u32 {
        self.total = 0;
        self.go_on(roll)
    }

    /// Plays from the total as it is.
    fn go_on(&mut self, mut roll: impl FnMut(&mut Self) -> Option<u32>) -> u32 {
        while self.total < self.hold {
            let Some(gain) = roll(self) else {
                self.total = 0;
                break;
            };
            self.total += gain;
        }
        self.total
    }
}
