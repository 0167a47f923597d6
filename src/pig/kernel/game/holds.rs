//! The bit-sliced circuit for a game between two hold values.
//!
//! A score starts at a power of two less the goal, so a carry means "won". The
//! turn total starts at a power of two less the hold value, so a carry means
//! "hold". Besides that total and whose turn it is, a lane keeps three numbers:
//!
//! ```text
//! sum       the score of the player on turn, with the turn total added
//! risked    that score without the total, XOR `sum`
//! other     that score without the total, XOR the other player's score
//! ```
//!
//! In this form the players change places with few gates. The other player's
//! score is `sum ^ risked ^ other`. A pig leaves `other` as it is, and a hold
//! XORs it with `risked`. Whatever gain a pig comes with changes `sum` and
//! `risked` alike, so it cancels out.

use crate::engine::{CheckIn, Chunk, Played, Tally};
use crate::pig::kernel::general::{
    Advance, BLOCK, Decoder, Dice, Ends, Histogram, play_blocks,
};
use crate::pig::kernel::vector::{Vector, gate, select};
use crate::pig::layout::bits_for;
use crate::pig::{Game, Hold};

pub(super) struct Holds {
    goal: u32,
    /// A turn that reaches the goal has won, so no hold value is above it.
    holds: [u32; 2],
    highest_gain: u32,
}

impl Holds {
    pub(super) fn new(game: &Game, holds: [Hold; 2]) -> Self {
        let goal = game.goal.get();
        let holds = holds.map(|hold| hold.get().min(goal));
        Self { goal, holds, highest_gain: game.die.highest() }
    }

    #[inline(always)]
    pub(super) fn play<V: Vector>(
        &self,
        decoder: &Decoder,
        chunks: &[Chunk],
        check_in: CheckIn<'_>,
    ) -> Played {
        let histogram =
            Histogram::new(2, self.goal.div_ceil(self.highest_gain));
        macro_rules! sized {
            ($gain:literal, $total:literal, $score:literal) => {{
                let lanes = Lanes::<V, $gain, $total, $score>::new(self);
                play_blocks(decoder, lanes, histogram, chunks, check_in)?
            }};
        }
        let hold = self.holds[0].max(self.holds[1]);
        let wins = match [self.highest_gain + 1, hold, self.goal].map(bits_for)
        {
            [..=3, ..=5, ..=7] => sized!(3, 5, 7),
            [..=3, ..] => sized!(3, 8, 8),
            [..=5, ..=6, ..=7] => sized!(5, 6, 7),
            _ => sized!(7, 8, 8),
        };
        Ok(Tally::of([(1, wins[0]), (2, wins[1])]))
    }
}

/// The constants are the bits of a gain, of a turn total and of a score.
#[derive(Clone, Copy)]
struct Lanes<V, const GAIN: usize, const TOTAL: usize, const SCORE: usize> {
    sum: [V; SCORE],
    risked: [V; SCORE],
    other: [V; SCORE],
    total: [V; TOTAL],
    /// The second player is on turn.
    seat: V,
    first_score: [V; SCORE],
    /// For each player.
    first_totals: [[V; TOTAL]; 2],
}

/// The bits of a counter that carries once it has gained `limit`.
#[inline(always)]
fn start<V: Vector, const BITS: usize>(limit: u32) -> [V; BITS] {
    let mut bits = [V::splat(0); BITS];
    for (j, bit) in bits.iter_mut().enumerate() {
        *bit = V::splat((((1 << BITS) - limit) >> j & 1u32).wrapping_neg());
    }
    bits
}

/// Which bits of `number` change if it gets `gain`, and where it carries.
#[inline(always)]
fn flips<V: Vector, const BITS: usize>(
    number: &[V; BITS],
    gain: &[V],
) -> ([V; BITS], V) {
    let mut flips = [gain[0]; BITS];
    let mut carry = number[0] & gain[0];
    for j in 1..BITS {
        let bit = number[j];
        (flips[j], carry) = match gain.get(j) {
            Some(&gain) => (
                gain ^ carry,
                gate!(gain, carry, bit => (gain & carry) | (bit & (gain ^ carry))),
            ),
            None => (carry, bit & carry),
        };
    }
    (flips, carry)
}

impl<V: Vector, const GAIN: usize, const TOTAL: usize, const SCORE: usize>
    Lanes<V, GAIN, TOTAL, SCORE>
{
    #[inline(always)]
    fn new(&Holds { goal, holds, .. }: &Holds) -> Self {
        let none = V::splat(0);
        Self {
            sum: start(goal),
            risked: [none; SCORE],
            other: [none; SCORE],
            total: start(holds[0]),
            seat: none,
            first_score: start(goal),
            first_totals: [start(holds[0]), start(holds[1])],
        }
    }

    /// Returns the lanes whose game is won.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "j is a bit's place")]
    fn step(&mut self, pig: V, gain: [V; GAIN]) -> V {
        let (sum_flips, wins) = flips(&self.sum, &gain);
        let (total_flips, holds) = flips(&self.total, &gain);
        let (won, held) = (wins & !pig, holds & !pig);
        let ended = gate!(pig, wins, holds => pig | wins | holds);
        let seat = self.seat;
        self.seat = gate!(seat, ended, won => (seat ^ ended) & !won);
        for j in 0..TOTAL {
            let [first, second] = &self.first_totals;
            let start = select(self.seat, second[j], first[j]);
            self.total[j] =
                select(ended, start, self.total[j] ^ total_flips[j]);
        }
        for j in 0..SCORE {
            let (flip, other) = (sum_flips[j], self.other[j]);
            let (sum, risked) = (self.sum[j] ^ flip, self.risked[j] ^ flip);
            let swap = gate!(risked, other, ended => (risked ^ other) & ended);
            let other = gate!(other, risked, held => other ^ (risked & held));
            self.sum[j] = select(won, self.first_score[j], sum ^ swap);
            self.risked[j] = risked & !ended;
            self.other[j] = other & !won;
        }
        won
    }
}

impl<V: Vector, const GAIN: usize, const TOTAL: usize, const SCORE: usize>
    Advance<V> for Lanes<V, GAIN, TOTAL, SCORE>
{
    #[inline(always)]
    fn advance(&mut self, dice: &Dice<'_, V>, ends: &mut Ends<V>) -> V {
        let mut count = V::splat(0);
        for i in 0..BLOCK {
            let mut gain = [V::splat(0); GAIN];
            for (bit, row) in gain.iter_mut().zip(dice.gain) {
                *bit = row[i];
            }
            ends.value[0][i] = self.seat;
            let won = self.step(dice.pig[i], gain);
            (ends.ended[i], ends.counted[i]) = (won, won);
            count = count.add(won.count_ones());
        }
        count
    }
}
