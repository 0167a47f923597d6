//! Rules in the form that a bit-sliced circuit needs, on a CPU or a device.
//!
//! A circuit keeps each lane's total, and perhaps its number of rolls, in a
//! counter of a few bits. A counter with a limit starts that far below a power
//! of two, so its carry means "hold". When a turn ends, the low bits of one
//! counter are its *value*, which stands for its outcome.
//!
//! The invariant is that a counter holds its start plus the true number, modulo
//! a power of two. The outcomes that can occur lie within 2^`value_bits` of
//! each other, so no two of them have the same value.
//!
//! With a d8 and hold 35, the total has 6 bits and starts at 64 − 35 = 29. The
//! scores are 35 to 42, so three bits tell them apart:
//!
//! ```text
//! true total      0   34   35   36   42
//! counter        29   63   64   65   71
//! carry           0    0    1    1    1    held
//! low three bits          000  001  111    its value
//! ```

use super::faces::{Tables, bits_for};
use super::{Outcome, Rules};
use crate::engine::Tally;

#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    /// The fewest bits that will do. More do no harm.
    pub(super) bits: u32,
    pub(super) limit: Option<u32>,
}

impl Counter {
    fn new(limit: Option<u32>, highest: u32, least_bits: u32) -> Self {
        let bits =
            bits_for(limit.unwrap_or(highest + 1)).max(least_bits).max(1);
        Self { bits, limit }
    }

    /// What a turn starts with, in a counter of `bits` bits.
    pub(super) fn start(self, bits: u32) -> u32 {
        self.limit.map_or(0, |limit| (1 << bits) - limit)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    #[cfg(feature = "gpu")]
    pub(super) is_d6: bool,
    pub(super) die: Tables,
    pub(super) total: Counter,
    pub(super) rolls: Option<Counter>,
    /// Every turn has a value, which is from `rolls`. Otherwise only a turn
    /// that holds has one, from `total`.
    pub(super) counts_rolls: bool,
    #[cfg(feature = "gpu")]
    pub(super) value_bits: u32,
    /// For each value up to the highest, the outcome that it stands for.
    outcomes: Vec<Option<u32>>,
    /// No lane gets two values within this many steps.
    pub(super) window: u32,
}

impl Layout {
    pub(super) fn new(rules: &Rules) -> Self {
        let die = rules.die;
        let tables = Tables::of(&Vec::from_iter(die.faces()));
        let gain_bits = tables.gain.len() as u32;

        let counts_rolls = rules.outcome == Outcome::Rolls;
        let mut possible = rules.possible_outcomes();
        possible.retain(|&outcome| outcome > 0);
        let lowest = possible.first().copied().unwrap_or(0);
        let highest = possible.last().copied().unwrap_or(0);
        let value_bits = bits_for(highest - lowest + 1);

        let hold = rules.hold_value().map(|hold| hold.get());
        let limit = rules.rolls.map(|rolls| rolls.get());
        let (score_bits, roll_bits) =
            if counts_rolls { (0, value_bits) } else { (value_bits, 0) };
        let total = Counter::new(
            hold,
            rules.highest_total(),
            gain_bits.max(score_bits),
        );
        let rolls = (counts_rolls || limit.is_some())
            .then(|| Counter::new(limit, highest, roll_bits));

        let source = rolls.filter(|_| counts_rolls).unwrap_or(total);
        let mut outcomes = vec![None];
        for outcome in possible {
            let value =
                (source.start(source.bits) + outcome) % (1 << value_bits);
            outcomes.resize(outcomes.len().max(value as usize + 1), None);
            outcomes[value as usize] = Some(outcome);
        }

        let to_hold = hold.map(|hold| hold.div_ceil(die.highest().max(1)));
        let to_hold = to_hold.into_iter().chain(limit).min().unwrap_or(1);
        Self {
            #[cfg(feature = "gpu")]
            is_d6: die == super::Die::default(),
            die: tables,
            total,
            rolls,
            counts_rolls,
            #[cfg(feature = "gpu")]
            value_bits,
            outcomes,
            window: if counts_rolls { lowest } else { to_hold },
        }
    }

    /// One more than the highest value.
    pub(super) fn values(&self) -> usize {
        self.outcomes.len()
    }

    /// The tally of `pigs` turns without a value, and of so many with each
    /// value. `None` if the rules do not allow them.
    pub(super) fn tally(&self, pigs: u64, values: &[u64]) -> Option<Tally> {
        let mut tally = Tally::of([(0, pigs)]);
        for (&count, outcome) in values.iter().zip(&self.outcomes) {
            if count > 0 {
                tally.record((*outcome)?, count);
            }
        }
        let allows_pigs = self.die.pig != 0 && !self.counts_rolls;
        (pigs == 0 || allows_pigs).then_some(tally)
    }
}
