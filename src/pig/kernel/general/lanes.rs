//! Every lane's total and number of rolls, advanced through a block of dice.

use super::decoder::Dice;
use super::{Advance, BLOCK, Row};
use crate::pig::kernel::vector::{Vector, full_adder, gate, select};
use crate::pig::layout::{Counter, Layout};

/// A score is at most 4095.
pub(in crate::pig::kernel) const MAX_BITS: usize = 12;

/// The sizes that have a loop of their own, so that the counters stay in
/// registers: bits of the gain and of the total.
const TOTAL_SIZES: [(u32, u32); 5] = [(3, 5), (4, 6), (5, 5), (6, 8), (7, 12)];

/// What a loop is compiled to do besides adding up the total.
struct Kind {
    roll_bits: u32,
    /// The value is the number of rolls.
    counts_rolls: bool,
    /// Without a hold value, the total starts at 0 and never carries.
    may_hold: bool,
}

/// The fastest first.
const KINDS: [Kind; 8] = [
    Kind { roll_bits: 0, counts_rolls: false, may_hold: true },
    Kind { roll_bits: 3, counts_rolls: false, may_hold: false },
    Kind { roll_bits: 4, counts_rolls: false, may_hold: true },
    Kind { roll_bits: 7, counts_rolls: false, may_hold: false },
    Kind { roll_bits: 7, counts_rolls: false, may_hold: true },
    Kind { roll_bits: 4, counts_rolls: true, may_hold: true },
    Kind { roll_bits: 7, counts_rolls: true, may_hold: true },
    Kind { roll_bits: 10, counts_rolls: true, may_hold: true },
];

/// The turns that ended in each step of a block.
pub(in crate::pig::kernel) struct Ends<V> {
    pub(in crate::pig::kernel) ended: Row<V>,
    /// Those that have a value.
    pub(in crate::pig::kernel) counted: Row<V>,
    /// The bits of that value.
    pub(in crate::pig::kernel) value: [Row<V>; MAX_BITS],
}

impl<V: Vector> Ends<V> {
    #[inline(always)]
    pub(in crate::pig::kernel) fn new() -> Self {
        let row = [V::splat(0); BLOCK];
        Self { ended: row, counted: row, value: [row; MAX_BITS] }
    }
}

/// A counter for every lane: vector j holds bit j of each.
struct Sliced<V> {
    bits: [V; MAX_BITS],
    start: [V; MAX_BITS],
}

impl<V: Vector> Sliced<V> {
    #[inline(always)]
    fn new(counter: Option<Counter>, size: u32) -> Self {
        let first = counter.map_or(0, |counter| counter.start(size));
        let mut start = [V::splat(0); MAX_BITS];
        for (j, bit) in start.iter_mut().enumerate() {
            *bit = V::splat((first >> j & 1).wrapping_neg());
        }
        Self { bits: start, start }
    }
}

pub(in crate::pig::kernel) struct Lanes<V> {
    total: Sliced<V>,
    rolls: Sliced<V>,
    /// Indices into [`TOTAL_SIZES`] and [`KINDS`].
    sizes: (usize, usize),
}

impl<V: Vector> Lanes<V> {
    #[inline(always)]
    pub(in crate::pig::kernel) fn new(layout: &Layout) -> Self {
        let (gain, total) = (layout.die.gain.len() as u32, layout.total.bits);
        let rolls = layout.rolls.map_or(0, |counter| counter.bits);
        let serves = |kind: &Kind| {
            kind.roll_bits >= rolls
                && kind.counts_rolls == layout.counts_rolls
                && (kind.may_hold || layout.total.limit.is_none())
        };
        let sizes = (
            TOTAL_SIZES
                .iter()
                .take_while(|s| s.0 < gain || s.1 < total)
                .count(),
            KINDS.iter().take_while(|kind| !serves(kind)).count(),
        );
        Self {
            total: Sliced::new(Some(layout.total), TOTAL_SIZES[sizes.0].1),
            rolls: Sliced::new(layout.rolls, KINDS[sizes.1].roll_bits),
            sizes,
        }
    }
}

impl<V: Vector> Advance<V> for Lanes<V> {
    #[inline(always)]
    fn advance(&mut self, dice: &Dice<'_, V>, ends: &mut Ends<V>) -> V {
        macro_rules! sized {
            ($($index:literal)*) => {
                match self.sizes {
                    $(
                        ($index, 0) => sized!($index, 0),
                        ($index, 1) => sized!($index, 1),
                        ($index, 2) => sized!($index, 2),
                        ($index, 3) => sized!($index, 3),
                        ($index, 4) => sized!($index, 4),
                        ($index, 5) => sized!($index, 5),
                        ($index, 6) => sized!($index, 6),
                        ($index, _) => sized!($index, 7),
                    )*
                    _ => unreachable!("the largest size holds any total"),
                }
            };
            ($total:literal, $kind:literal) => {
                self.steps::<
                    { TOTAL_SIZES[$total].0 as usize },
                    { TOTAL_SIZES[$total].1 as usize },
                    { KINDS[$kind].roll_bits as usize },
                    $kind,
                >(dice, ends)
            };
        }
        sized!(0 1 2 3 4)
    }
}

impl<V: Vector> Lanes<V> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "j is a bit's place")]
    fn steps<
        const GAIN: usize,
        const TOTAL: usize,
        const ROLLS: usize,
        const KIND: usize,
    >(
        &mut self,
        dice: &Dice<'_, V>,
        ends: &mut Ends<V>,
    ) -> V {
        let Kind { counts_rolls, may_hold, .. } = KINDS[KIND];
        let (mut total, mut rolls) =
            ([V::splat(0); TOTAL], [V::splat(0); ROLLS]);
        total.copy_from_slice(&self.total.bits[..TOTAL]);
        rolls.copy_from_slice(&self.rolls.bits[..ROLLS]);
        let mut count = V::splat(0);
        for i in 0..BLOCK {
            let mut carry = V::splat(0);
            for j in 0..TOTAL {
                let bit = total[j];
                (total[j], carry) = match j {
                    0 => (bit ^ dice.gain[0][i], bit & dice.gain[0][i]),
                    _ if j < GAIN => full_adder(bit, dice.gain[j][i], carry),
                    _ => (bit ^ carry, bit & carry),
                };
            }
            let mut last = if ROLLS > 0 { dice.rolled[i] } else { V::splat(0) };
            for bit in &mut rolls {
                (*bit, last) = (*bit ^ last, *bit & last);
            }
            let (pig, carry) =
                (dice.pig[i], if may_hold { carry } else { V::splat(0) });
            let ended = gate!(carry, last, pig => carry | (last | pig));
            count = count.add(ended.count_ones());
            ends.ended[i] = ended;
            if counts_rolls {
                ends.counted[i] = ended;
                for j in 0..ROLLS {
                    ends.value[j][i] = rolls[j];
                }
            } else {
                ends.counted[i] = ended ^ pig;
                for j in 0..TOTAL {
                    ends.value[j][i] = total[j];
                }
            }
            for j in 0..TOTAL {
                total[j] = match may_hold {
                    true => select(ended, self.total.start[j], total[j]),
                    false => total[j] & !ended,
                };
            }
            for j in 0..ROLLS {
                rolls[j] = select(ended, self.rolls.start[j], rolls[j]);
            }
        }
        self.total.bits[..TOTAL].copy_from_slice(&total);
        self.rolls.bits[..ROLLS].copy_from_slice(&rolls);
        count
    }
}
