//! The mistakes that are known. Each is a wrong choice in one part of the
//! `model` program, so mistakes in different parts combine.

use crate::classroom::finding::{Cause, Kind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Seeding,
    Reset,
    Die,
    Calls,
    Pig,
    HoldTest,
    // The parts from here on do not change how a turn is played.
    Loop,
    Counters,
    Division,
}

macro_rules! mistakes {
    ($($name:ident: $part:ident, $kind:ident, $message:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Mistake { $($name),* }

        static ALL: &[(Mistake, Part, Kind, &str)] =
            &[$((Mistake::$name, Part::$part, Kind::$kind, $message)),*];
    };
}

const RESEEDS: &str = "the generator is seeded again and again, so every turn \
    is the same; seed it once, before the loop (in C++, with srand)";
const NO_RESET: &str =
    "the total is not set back to 0 at the start of each turn";
const ROLLS_ON: &str =
    "the turn goes on after a 1; a 1 must end it, with score 0";
const FIRST_ROLL: &str = "a 1 on the first roll of a turn is added as a point; \
    it must end the turn, as any other 1 does";
const NO_PLUS_ONE: &str =
    "the die shows 0 to 5; it must show 1 to 6, as rand() % 6 + 1 does";
const ONE_MORE: &str =
    "it plays one turn too many; look for <= in place of < in the loop";
const IGNORES_INPUT: &str = "it ignores its input, or was given another: these \
    are the numbers of a different count of turns than was asked for";

mistakes! {
    ReseedsEachTurn: Seeding, Reseeding, RESEEDS;
    ReseedsEachRoll: Seeding, Reseeding, RESEEDS;
    WastesOneCall: Seeding, ExtraRand, "it wastes one call of rand() between \
        srand and its first turn, as when a variable gets a roll where it is \
        declared; roll only when the roll is needed";

    KeepsTotal: Reset, Reset, NO_RESET;
    KeepsTotalAndRolls: Reset, Reset, NO_RESET;

    ScaledDie: Die, DieMapping, "the die is 6.0 * rand() / (RAND_MAX + 1.0) \
        plus 1; it must be rand() % 6 + 1";
    ZeroToFive: Die, DieMapping, NO_PLUS_ONE;
    ZeroIsThePig: Die, DieMapping, NO_PLUS_ONE;
    ZeroToSix: Die, DieMapping, "the die shows 0 to 6, as rand() % 7 and \
        rand() % (6 + 1) do; it must be rand() % 6 + 1";
    OneToFive: Die, DieMapping,
        "the die shows 1 to 5; it must show 1 to 6, as rand() % 6 + 1 does";
    OneToSeven: Die, DieMapping,
        "the die shows 1 to 7; it must show 1 to 6, as rand() % 6 + 1 does";

    RollsTwice: Calls, ExtraRand, "it calls rand() once to test for a 1 and \
        again to add; roll once, and keep that roll in a variable";
    RollsAfterHolding: Calls, ExtraRand, "it rolls once more after a turn has \
        held, and wastes that call of rand(); roll only when the roll is \
        needed";
    WastesFirstRoll: Calls, ExtraRand, "it wastes a call of rand() at the \
        start of each turn; roll only when the roll is needed";
    RollsOnce: Calls, OneRoll, "it rolls once a turn, and adds that face again \
        and again; the roll belongs inside the turn's loop";

    AddsThePig: Pig, Pig, ROLLS_ON;
    SkipsThePig: Pig, Pig, ROLLS_ON;
    StartsOverAtThePig: Pig, Pig, ROLLS_ON;
    ScoresAtThePig: Pig, Pig,
        "a 1 ends the turn but keeps the total; the score must then be 0";
    SparesFirstRoll: Pig, Pig, FIRST_ROLL;
    SparesFirstRollOfLaterTurns: Pig, Pig, FIRST_ROLL;
    AlwaysPigs: Pig, Pig, "every turn scores 0, as when the test for a 1 has \
        = in place of ==";

    HoldsLate: HoldTest, Hold, "the turn goes on at exactly the hold value, \
        where it must stop; its test has > for >=, or <= for <";
    HoldsEarly: HoldTest, Hold, "the turn stops one point below the hold \
        value, where it must roll again; check the number in its test";

    OneTurnMore: Loop, Turns, ONE_MORE;
    OneTurnMoreCounted: Loop, Turns, ONE_MORE;
    OneTurnFewer: Loop, Turns,
        "it plays one turn too few; check where the loop starts and ends";
    NoTurn: Loop, Turns,
        "it plays no turn, or counts none; check the loop's condition";
    Always100: Loop, Turns, IGNORES_INPUT;
    Always1000: Loop, Turns, IGNORES_INPUT;
    Always10000: Loop, Turns, IGNORES_INPUT;
    Plays10000: Loop, Turns, IGNORES_INPUT;

    FallsThrough: Counters, Counters, "each turn is also counted for all \
        higher scores, as when the cases of a switch have no break";
    CountsToOne: Counters, Counters, "no count gets past 1, as when it is \
        written =+ 1 in place of += 1";

    DividesAsFloat: Division, Float, "the last digits are those of a 32-bit \
        division; divide with 64 bits (in C++, use double and not float)";
    DividesAsIntegers: Division, Division, "the counts are divided as whole \
        numbers, which gives 0; the division must keep the fraction (in C++, \
        convert one number to double first)";
    DividesUpsideDown: Division, Division, "it divides the turns by each \
        count; it must divide each count by the turns";
    PrintsExact: Division, NoDice, "it prints the exact probabilities; it must \
        estimate them, by playing the turns";
}

/// The mistakes of one program, as one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Mistakes(u64);

impl Mistakes {
    #[inline]
    pub(super) fn has(self, mistake: Mistake) -> bool {
        self.0 >> mistake as u32 & 1 == 1
    }

    pub(super) fn without(self, mistake: Mistake) -> Self {
        Self(self.0 & !(1 << mistake as u32))
    }

    pub(super) fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// No mistake, each one alone, and each two in different parts.
    pub(super) fn up_to_two() -> impl Iterator<Item = Self> {
        let with_others = |&(first, part, ..): &(Mistake, Part, _, _)| {
            let others = ALL.iter().filter(move |other| other.1 > part);
            let others = others.map(|other| 1 << other.0 as u32).chain([0]);
            others.map(move |other| Self(1 << first as u32 | other))
        };
        ALL.iter().flat_map(with_others).chain([Self(0)])
    }

    /// Those that change how a turn is played.
    pub(super) fn in_a_turn(self) -> Self {
        Self(self.0 & ((1 << Mistake::OneTurnMore as u32) - 1))
    }

    pub(super) fn causes(self) -> impl Iterator<Item = Cause> {
        let own = ALL.iter().filter(move |known| self.has(known.0));
        own.map(|&(.., kind, message)| kind.because(message))
    }
}
